"""Has the installed Python package find a copy among the sample videos."""

import sys
from pathlib import Path

import simdb

samples, package = Path(sys.argv[1]), Path(simdb.__file__).parent
assert package.is_relative_to(sys.prefix), package
assert (package / "py.typed").exists() and (package / "_native.pyi").exists()

simdb.ingest("python.simdb", [samples / "colonies.mp4", samples / "lava.mp4"])
with simdb.open("python.simdb") as store:
    hits = store.search(simdb.Video.from_path(samples / "colonies-cropped.mkv"))
assert [Path(hit.item).name for hit in hits] == ["colonies.mp4"], hits
