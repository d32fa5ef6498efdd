#!/usr/bin/env python3
"""Time DTW, MMD and Friedman-Rafsky against dtaidistance, aeon, NumPy and SciPy, on one thread.

Prints a Markdown table, and fails if the values disagree. The peers are installed from PyPI, once,
in the work folder. measure_peers.py says how each is set up.
"""

import argparse
import subprocess
from pathlib import Path

from harness import ROOT, build_bench, peers_environment, python_with

PEERS = ["aeon==1.6.0", "dtaidistance==2.5.1", "numpy==2.3.5", "scipy==1.17.1", "threadpoolctl==3.8.0"]

ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "NUMBA_NUM_THREADS": "1"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--work", type=Path, default=ROOT / "target/measure-speed", help="the work folder")
    arguments = parser.parse_args()
    python = python_with(arguments.work / "venv", PEERS)
    peers = [str(python), str(ROOT / "tools/measure_peers.py"), build_bench("measures")]
    subprocess.run(peers, env=peers_environment() | ONE_THREAD, check=True)


if __name__ == "__main__":
    main()
