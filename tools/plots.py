#!/usr/bin/env python3
"""Draw series from NAME.tsv as docs/plots/NAME.svg. matplotlib is installed from PyPI, once, if it is missing.

A line `# title<TAB>x label<TAB>y label` starts a panel, and each `series<TAB>x<TAB>y` after it adds a point.
An axis whose label ends in " (log)" is logarithmic. benches/scale/plot.rs writes such files.
"""

import argparse
import importlib
import importlib.util
import os
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness import ROOT, python_with

PACKAGES = ["matplotlib==3.11.2"]
LOG = " (log)"
COLUMNS = 3
PANEL_INCHES = (3.1, 2.6)

# A series of so few points is measurements, not a curve, and gets markers.
MARKED_POINTS = 8

# Mid-tones on a clear ground, which can be read on light and on dark pages. Dashes repeat the difference.
INK = "#7d848c"
COLOURS = ["#2f8fd9", "#e07b22", "#27a376", "#c765a8", "#b39b12", "#8a78e0", "#e05555", INK]
DASHES = ["-", "--", "-.", ":"]
STYLE = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "grid.alpha": 0.25,
    "legend.frameon": False,
    "svg.fonttype": "none",
    # With a fixed salt, the same series give the same bytes.
    "svg.hashsalt": "simdb",
} | dict.fromkeys(
    ["text.color", "axes.edgecolor", "axes.labelcolor", "xtick.color", "ytick.color", "grid.color"], INK
)


@dataclass
class Panel:
    title: str
    x_label: str
    y_label: str
    series: dict[str, list[tuple[float, float]]] = field(default_factory=dict)


def read_panels(table: Path) -> list[Panel]:
    panels: list[Panel] = []
    for number, line in enumerate(table.read_text(encoding="utf-8").splitlines(), 1):
        try:
            name, x, y = line.split("\t")
            if name.startswith("#"):
                panels.append(Panel(name[1:].strip(), x, y))
            else:
                panels[-1].series.setdefault(name, []).append((float(x), float(y)))
        except (ValueError, IndexError):
            sys.exit(f"error: line {number} of {table} is no panel, and no point of one; see --help")
    return panels or sys.exit(f"error: {table} is empty; see --help")


def draw_panel(axes: Any, panel: Panel, names: list[str]) -> dict[str, Any]:
    """Returns the line of each series. A series looks the same in every panel."""
    lines = {}
    for name, points in panel.series.items():
        place = names.index(name)
        (lines[name],) = axes.plot(
            *zip(*points, strict=True),
            color=COLOURS[place % len(COLOURS)],
            linestyle=DASHES[place % len(DASHES)],
            marker="o" if len(points) <= MARKED_POINTS else "",
            markersize=3,
        )
    axes.set_title(panel.title)
    for axis, label in [("x", panel.x_label), ("y", panel.y_label)]:
        scale = "log" if label.endswith(LOG) else "linear"
        axes.set(**{f"{axis}label": label.removesuffix(LOG), f"{axis}scale": scale})
        if scale == "log":
            ticks = getattr(axes, f"{axis}axis")
            ticks.set_major_formatter("{x:,.10g}")
            low, high = ticks.get_view_interval()
            if high > 100 * low:
                ticks.set_minor_locator(importlib.import_module("matplotlib.ticker").NullLocator())
            else:
                ticks.set_major_locator(importlib.import_module("matplotlib.ticker").LogLocator(subs=[1, 2, 5]))
                ticks.set_minor_formatter("")
    return lines


def draw(panels: list[Panel], picture: Path) -> None:
    matplotlib = importlib.import_module("matplotlib")
    matplotlib.rcParams.update(STYLE)
    columns = 2 if len(panels) == COLUMNS + 1 else min(len(panels), COLUMNS)
    rows = -(-len(panels) // columns)
    size = (PANEL_INCHES[0] * max(columns, 1.6), PANEL_INCHES[1] * rows + 0.3)
    figure = importlib.import_module("matplotlib.figure").Figure(figsize=size, layout="constrained")
    names = list(dict.fromkeys(name for panel in panels for name in panel.series))
    lines: dict[str, Any] = {}
    for place, panel in enumerate(panels, 1):
        lines |= draw_panel(figure.add_subplot(rows, columns, place), panel, names)
    figure.legend(lines.values(), lines, loc="outside lower center", ncols=min(len(lines), 2 * columns + 1))
    picture.parent.mkdir(parents=True, exist_ok=True)
    figure.savefig(picture, transparent=True, metadata={"Date": None, "Creator": None})


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("tables", type=Path, nargs="+", help="files of series")
    parser.add_argument("--out", type=Path, default=ROOT / "docs/plots", help="default: docs/plots")
    arguments = parser.parse_args()
    if not importlib.util.find_spec("matplotlib"):
        python = python_with(ROOT / "target/plots-venv", PACKAGES)
        os.execv(python, [str(python), *sys.argv])
    for table in arguments.tables:
        draw(read_panels(table), arguments.out / f"{table.stem}.svg")


if __name__ == "__main__":
    main()
