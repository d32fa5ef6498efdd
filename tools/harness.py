"""What the benchmark scripts share."""

import json
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent

# With these set, OpenBLAS does not pick the best kernel for the CPU.
BLAS_OVERRIDES = {"OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE"}

# Else glibc returns freed memory by a rule that depends on what the process has freed before.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(32 << 20), "MALLOC_TRIM_THRESHOLD_": str(64 << 20)}


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def files_in(folder: Path) -> list[Path]:
    return sorted(path.resolve() for path in folder.rglob("*") if path.is_file())


def build_simdb() -> Path:
    target = ROOT / "target"
    subprocess.run([ROOT / "tools/setup"], check=True)
    subprocess.run(["cargo", "build", "--release", "--locked", "--target-dir", target], cwd=ROOT, check=True)
    return target / "release/simdb"


def build_bench(name: str, features: str = "") -> str:
    command = f"cargo bench --locked --no-default-features --bench {name} --no-run --message-format json"
    arguments = [*command.split(), "--features", features]
    lines = subprocess.run(arguments, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    return str(next(path for line in lines if (path := json.loads(line).get("executable"))))


def peers_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in BLAS_OVERRIDES} | KEEP_MEMORY


def python_with(venv: Path, packages: list[str], needs: str = "python") -> Path:
    """Returns a Python that has these packages from PyPI. `needs` is what tools/setup installs first."""
    subprocess.run([ROOT / "tools/setup", needs], check=True)
    subprocess.run([ROOT / "tools/venv", venv, *packages], check=True)
    return venv / "bin/python"
