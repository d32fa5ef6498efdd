// Tells, in every view, of marks that the server does not have.

import { fill, html, landmark } from "../dom.js";
import { button } from "../parts/button.js";
import { foreign } from "../parts/foreign.js";
import { count, plain } from "../text.js";
import { ledger } from "./ledger.js";

export function watchUnsaved() {
  let shown = "";
  ledger.addEventListener("change", () => {
    const { trouble, unsaved } = ledger;
    const [first] = unsaved;
    const words =
      trouble && first ? `${count(unsaved.length, "verdict")} not saved yet. ${plain(trouble.words)}` : "";
    // An alert is read out each time that it is filled.
    if (words === shown) return;
    shown = words;
    const notice = html(
      "div",
      { class: "notice bad" },
      html(
        "span",
        {},
        words,
        trouble?.mayPass ? " This tab keeps trying." : [" Stuck at ", foreign(first?.words ?? "")],
      ),
      button({}, "Try again", () => ledger.send()),
      !trouble?.mayPass && button({}, "Give this one up", () => ledger.discard()),
    );
    fill(landmark("unsaved"), words && notice);
  });
  addEventListener("beforeunload", (event) => ledger.unsaved.length > 0 && event.preventDefault());
}
