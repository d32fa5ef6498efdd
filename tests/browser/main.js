// All tests of the page, in one process, so that they share one browser and one set of videos.

import "./browsing.js";
import "./words.js";
import "./finding.js";
import "./players.js";
import "./verdicts.js";
import "./markup.js";
import "./point-sets.js";
import "./report.js";
