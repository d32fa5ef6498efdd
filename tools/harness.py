"""What the benchmark scripts share."""

import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def files_in(folder: Path) -> list[Path]:
    return sorted(path.resolve() for path in folder.rglob("*") if path.is_file())


def build_simdb() -> Path:
    target = ROOT / "target"
    subprocess.run([ROOT / "tools/setup"], check=True)
    subprocess.run(["cargo", "build", "--release", "--locked", "--target-dir", target], cwd=ROOT, check=True)
    return target / "release/simdb"
