#!/usr/bin/env python3
"""Time the index of videos against FAISS and USearch, on the same points and queries.

Prints Markdown tables. The peers are installed from PyPI, once, in the work folder. index_peers.py says how
each is set up.
"""

import argparse
import subprocess
from pathlib import Path

from harness import ROOT, build_bench, peers_environment, python_with

PEERS = ["faiss-cpu==1.16.1", "numpy==2.3.5", "usearch==2.26.6"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--items", type=int, default=5000, help="the number of generated videos")
    parser.add_argument("--only", default="", help="only the peers whose names match this regular expression")
    parser.add_argument("--work", type=Path, default=ROOT / "target/index-speed", help="the work folder")
    arguments = parser.parse_args()
    python = python_with(arguments.work / "venv", PEERS)
    own = [build_bench("scale"), "glance", str(arguments.items), str(arguments.work)]
    with (arguments.work / "simdb.md").open("w") as table:
        subprocess.run(own, stdout=table, check=True)
    peers = [str(python), str(ROOT / "tools/index_peers.py"), str(arguments.work), arguments.only]
    subprocess.run(peers, env=peers_environment(), check=True)


if __name__ == "__main__":
    main()
