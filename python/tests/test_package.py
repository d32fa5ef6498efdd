"""The command, the stubs and the manual."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import simdb

# These only put other fields into another form.
FOR_DISPLAY = {"key", "origin", "changes", "role", "remarks"}


def run(module, *arguments, **options):
    return subprocess.run(
        [sys.executable, "-m", module, *arguments], capture_output=True, text=True, **options
    )


def test_the_command_has_the_tools_output_and_exit_status(tmp_path):
    assert run("simdb", "--version").stdout == f"simdb {simdb.__version__}\n"
    assert run("simdb", "frobnicate").returncode == 2
    failed = run("simdb", "list", tmp_path / "absent")
    assert failed.returncode == 1 and "absent" in failed.stderr and "Traceback" not in failed.stderr


@pytest.mark.parametrize("command", ["list", "search", "clusters"])
def test_results_have_the_fields_of_the_commands_json(videos, footage, command):
    query = footage / "seahorses-excerpt.mp4"
    rows, arguments = {
        "list": lambda: (videos.items(), []),
        "search": lambda: (videos.search(query), [query]),
        "clusters": lambda: (videos.clusters(), []),
    }[command]()
    lines = run("simdb", command, videos.path, *arguments, "--json", check=True).stdout.splitlines()
    assert_holds(rows.to_dicts(), [json.loads(line) for line in lines])


def assert_holds(ours, theirs):
    if isinstance(theirs, dict):
        assert theirs.keys() - FOR_DISPLAY <= ours.keys()
        for key in theirs.keys() & ours.keys():
            assert_holds(ours[key], theirs[key])
    elif isinstance(theirs, list):
        for pair in zip(ours, theirs, strict=True):
            assert_holds(*pair)
    else:
        assert ours == (pytest.approx(theirs, abs=1e-3) if isinstance(theirs, float) else theirs)


def test_the_stubs_agree_with_the_module(tmp_path):
    checked = run("mypy.stubtest", "simdb._native", cwd=tmp_path)
    assert checked.returncode == 0, checked.stdout + checked.stderr


def test_importing_needs_neither_pandas_nor_numpy_yet():
    code = "import simdb, sys; sys.exit('numpy' in sys.modules or 'pandas' in sys.modules)"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_manuals_code_prints_what_it_says(footage, samples, tmp_path, monkeypatch, capsys):
    page = (Path(__file__).parents[2] / "docs/python.md").read_text()
    code = "\n".join(re.findall(r"```python\n(.*?)```", page, re.DOTALL))
    monkeypatch.chdir(tmp_path)
    Path("Videos").symlink_to(footage)
    Path("clip.mp4").symlink_to(samples / "seahorses-mirrored.mp4")
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"print\(.*\)  # (.*)", code) != []
