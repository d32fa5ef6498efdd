#!/usr/bin/env python3
"""Draw series from NAME.tsv as docs/plots/NAME.svg. If matplotlib is missing, it is installed from PyPI.

A line `# title<TAB>x label<TAB>y label` starts a panel, and each `series<TAB>x<TAB>y` after it adds a point.
An axis whose label ends in " (log)" is logarithmic. benches/scale/plot.rs writes such files.
"""

import argparse
import importlib
import importlib.util
import io
import os
import re
import sys
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from harness import ROOT, python_with

PACKAGES = ["matplotlib==3.11.2"]
LOG = " (log)"
COLUMNS = 3
PANEL_INCHES = (3.1, 2.6)

# For the legend: how many letters fit in an inch, and how many a sample of the line takes.
LETTERS_PER_INCH = 14
KEY_LETTERS = 8

# A series of so few points is measurements, not a curve, and gets markers.
MARKED_POINTS = 8

# Mid-tones on a clear ground, which can be read on light and on dark pages. Dashes repeat the difference.
INK = "#7d848c"
COLOURS = ["#2f8fd9", "#e07b22", "#27a376", "#c765a8", "#b39b12", "#8a78e0", "#e05555", INK]
DASHES = ["-", "--", "-.", ":"]
STYLE = {
    "font.size": 9,
    "font.sans-serif": ["DejaVu Sans"],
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


def mark_decades(axis: Any) -> None:
    """Short labels at the powers of ten, and at 2 and 5 times those if the axis has few."""
    ticker = importlib.import_module("matplotlib.ticker")
    low, high = axis.get_view_interval()
    axis.set_major_locator(ticker.LogLocator(subs=[1] if high > 100 * low else [1, 2, 5]))
    axis.set_minor_locator(ticker.NullLocator())
    axis.set_major_formatter(
        lambda at, _: f"{at:,.10g}" if 1e-3 <= at < 1e5 else re.sub(r"\+?0(?=.$)", "", f"{at:.0e}")
    )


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
            mark_decades(getattr(axes, f"{axis}axis"))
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
    across = max(1, int(size[0] * LETTERS_PER_INCH / (max(map(len, names), default=0) + KEY_LETTERS)))
    figure.legend(lines.values(), lines, loc="outside lower center", ncols=across)
    svg = io.StringIO()
    figure.savefig(svg, format="svg", transparent=True, metadata={"Date": None, "Creator": None})
    picture.parent.mkdir(parents=True, exist_ok=True)
    picture.write_text(shortened(svg.getvalue()), encoding="utf-8")


def shortened(svg: str) -> str:
    """Without indentation, and with places to a tenth of a point. The words between tags stay as they are."""
    rounded = re.sub(r"<[^>]*>", lambda tag: re.sub(r"(\.\d)\d{3,}", r"\1", tag[0]), svg)
    return re.sub(r"\n +", "\n", rounded).replace(" \n", " ")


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
