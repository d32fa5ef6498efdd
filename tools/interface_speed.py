#!/usr/bin/env python3
"""Time each feature through the library, the command line, Python and HTTP, on a small and a large input.

This puts the Python package in the work folder, and runs interface_race.py with it, which has the method.
"""

import argparse
import os
import shutil
import subprocess
import time
from pathlib import Path

from harness import ROOT, build, python_with


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=int(time.time()), help="default: a new one")
    parser.add_argument("--only", default="", help="only the jobs whose names match this regular expression")
    parser.add_argument("--work", type=Path, default=ROOT / "target/interface-speed", help="the work folder")
    arguments = parser.parse_args()
    python = python_with(arguments.work / "venv", ["numpy==2.3.5"])
    built, package = build("interfaces"), arguments.work.resolve() / "package"
    shutil.rmtree(package, ignore_errors=True)
    shutil.copytree(ROOT / "python/simdb", package / "simdb")
    shutil.copy(built["simdb_native"], package / "simdb/_native.abi3.so")
    race = [
        python,
        ROOT / "tools/interface_race.py",
        built["simdb"],
        built["interfaces"],
        arguments.work.resolve(),
    ]
    environment = os.environ | {"PYTHONPATH": str(package)}
    subprocess.run([*race, str(arguments.seed), arguments.only], env=environment, check=True)


if __name__ == "__main__":
    main()
