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


def build(bench: str) -> dict[str, Path]:
    """Release builds of a benchmark, the tool and Python's extension, by name. They share one library."""
    subprocess.run([ROOT / "tools/setup", "python"], check=True)
    command = "cargo build --release --locked --workspace --all-features --lib --message-format json --bench"
    environment = os.environ | {"PYO3_BUILD_EXTENSION_MODULE": "1"}
    lines = subprocess.check_output([*command.split(), bench], cwd=ROOT, env=environment).splitlines()
    built = [it for it in map(json.loads, lines) if it["reason"] == "compiler-artifact"]
    programs = (it for it in built if it["executable"] or it["target"]["kind"] == ["cdylib"])
    return {it["target"]["name"]: Path(it["filenames"][0]) for it in programs}


def build_simdb() -> Path:
    return build("interfaces")["simdb"]


def build_bench(name: str) -> str:
    return str(build(name)[name])


def peers_environment() -> dict[str, str]:
    return {name: value for name, value in os.environ.items() if name not in BLAS_OVERRIDES} | KEEP_MEMORY


def python_with(venv: Path, packages: list[str], needs: str = "python") -> Path:
    """Returns a Python that has these packages from PyPI. `needs` is what tools/setup installs first."""
    subprocess.run([ROOT / "tools/setup", needs], check=True)
    subprocess.run([ROOT / "tools/venv", venv, *packages], check=True)
    return venv / "bin/python"
