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


def python_with(venv: Path, packages: list[str], needs: str = "python") -> Path:
    """Returns a Python that has these packages from PyPI. `needs` is what tools/setup installs first."""
    python, installed = venv / "bin/python", venv / "installed"
    if not installed.exists() or installed.read_text().split() != packages:
        subprocess.run([ROOT / "tools/setup", needs], check=True)
        subprocess.run([sys.executable, "-m", "venv", venv], check=True)
        subprocess.run([python, "-m", "pip", "install", "--quiet", *packages], stdout=sys.stderr, check=True)
        installed.write_text(" ".join(packages))
    return python
