"""The goals of speed, and where each is found in the tables that the benchmarks print."""

import itertools
import re
from dataclasses import dataclass

Table = list[list[str]]


def tables_in(markdown: str) -> list[Table]:
    """Each as its heading and its rows."""
    runs = itertools.groupby(markdown.splitlines(), lambda line: line.startswith("|"))
    tables = [
        [[it.strip() for it in line.split("|")[1:-1]] for line in run] for is_table, run in runs if is_table
    ]
    return [[heading, *rows] for heading, _, *rows in tables]


@dataclass(frozen=True)
class Goal:
    name: str
    bound: str
    """Such as `≥ 2`."""
    column: str
    """How its heading starts. The figure is the last number in a cell."""
    rows: str = ""
    """A regular expression, searched for in the cells of a row joined by `|`."""
    last_table: bool = False
    """Whether only the last table with that column counts, which is of the largest size."""

    def figures(self, tables: list[Table]) -> list[float]:
        found = []
        for heading, *rows in tables:
            if places := [place for place, title in enumerate(heading) if title.startswith(self.column)]:
                cells = [row[places[0]] for row in rows if re.search(self.rows, "|".join(row))]
                found.append([float(it[-1]) for cell in cells if (it := re.findall(r"\d+\.?\d*", cell))])
        figures = list(itertools.chain(*(found[-1:] if self.last_table else found)))
        if not figures:
            raise SystemExit(f"error: the report has no figure for: {self.name}")
        return figures

    def is_met(self, figure: float) -> bool:
        sign, limit = self.bound.split()
        return figure >= float(limit) if sign == "≥" else figure <= float(limit)


GOALS = {
    "interfaces": [
        Goal("Python's time over the library's, from a millisecond up", "≤ 1.1", "Python ÷"),
    ],
    "serve": [
        Goal(
            "A page of clusters among 50,000 videos, over one among 500",
            "≤ 2",
            "Ratio",
            "^(A page|The next|By size)",
        ),
        Goal("The same, asked the moment that the server has started", "≤ 2", "Ratio", "^The first page"),
        Goal("Errors of 32 clients during an ingest", "≤ 0", "Figure", "^Requests"),
        Goal("The server's memory at their end, over that halfway", "≤ 1.2", "Figure", "^Its growth"),
    ],
    "ingest": [
        Goal("CPU time of ingest over vPDQ's, H.264 at x264's defaults", "≤ 0.5", "Ratio", "^h264-crf23"),
    ],
    "rescan": [Goal("A second ingest's time over `find`'s", "≤ 3", "Ratio", "^Elapsed")],
    "crawl": [
        Goal("A WARC's time over that of its loose files", "≤ 1.2", "÷ loose", "warc"),
        Goal("Memory for a WARC of 10 GB, MB", "≤ 500", "Peak memory"),
    ],
    "measure": [
        Goal("DTW's speed over dtaidistance's or aeon's", "≥ 2", "DTW"),
        Goal("MMD's speed over NumPy's, up to 64 dimensions", "≥ 2", "MMD", r"^[^|]*\|(3|22|64)\|"),
        Goal("The same in 712 dimensions", "≥ 1", "MMD", r"^[^|]*\|712\|"),
        Goal("Friedman-Rafsky's speed over SciPy's", "≥ 10", "FR"),
    ],
    "exact": [Goal("The exact top 10's speed over the exhaustive search's", "≥ 5", "Ratio")],
    "sqlite": [
        Goal("Batches' speed over SQLite's", "≥ 4", "SQLite ÷", "^Batch"),
        Goal("Reads' speed over SQLite's", "≥ 2", "SQLite ÷", "^Read"),
        Goal("A one-item commit's speed over SQLite's", "≥ 0.286", "SQLite ÷", "^Commit"),
    ],
    "index": [
        Goal("The index's speed over FAISS's best", "≥ 2", "simdb's speed", "^FAISS"),
        Goal("The same over USearch's", "≥ 2", "simdb's speed", "^USearch"),
    ],
    "signatures": [
        Goal(
            "`hsv712` against a scan, at 99% of its matches",
            "≥ 100",
            "Against the scan",
            r"0\.9[6-8]\|.*neither",
            True,
        ),
    ],
    "videos": [
        Goal("Ten times the videos: a search's time", "≤ 3", "Ratio", "^Search"),
        Goal("An insertion's", "≤ 3", "Ratio", "^Insertion"),
        Goal("Opening's", "≤ 1.5", "Ratio", "^Opening"),
    ],
    "sets": [
        Goal("Ten times the sets: a search's time", "≤ 3", "Ratio", "^Query(?!.*exact)"),
        Goal("An insertion's", "≤ 3", "Ratio", "^Insertion"),
        Goal("Opening's", "≤ 1.5", "Ratio", "^Opening, ms"),
        Goal("Memory to search a million sets, MB", "≤ 500", "Own memory"),
    ],
    "crowd": [Goal("5,000 copies' time over that of different videos", "≤ 3", "Ratio", "^copies")],
}
