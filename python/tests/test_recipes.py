"""The recipe of docs/data-sets.md as it is printed, and examples/embeddings.py."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas

ROOT = Path(__file__).resolve().parents[2]


def run(command, folder):
    path = os.pathsep.join([str(Path(sys.executable).parent), os.environ["PATH"]])
    environment = {**os.environ, "PATH": path, "HF_HUB_DISABLE_TELEMETRY": "1"}
    return subprocess.check_output(command, cwd=folder, env=environment, text=True)


def stems(names):
    return [Path(name).stem for name in names]


def test_the_recipe_finds_leaks_and_splits_without_any(samples, tmp_path):
    sides = {
        "train": ["seahorses.mp4", "lava.mp4", "spirals.mp4", "colonies.mp4", "colonies-framed.mp4"],
        "test": ["seahorses-excerpt.mp4", "lava-turned.mov", "lightning.mp4"],
    }
    for side, names in sides.items():
        (tmp_path / side).mkdir()
        for name in names:
            shutil.copy(samples / name, tmp_path / side)
    for language, code in re.findall(r"```(\w+)\n(.*?)```", (ROOT / "docs/data-sets.md").read_text(), re.S):
        run({"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}[language] + [code], tmp_path)

    leaks = pandas.read_csv(tmp_path / "leaks.csv")
    assert (stems(leaks["query"]), stems(leaks["item"])) == (
        ["lava-turned", "seahorses-excerpt"],
        ["lava", "seahorses"],
    )
    items = pandas.read_csv(tmp_path / "split.csv")
    items["original"] = [stem.split("-")[0] for stem in stems(items["name"])]
    assert len(items) == 8
    assert set(items["side"]) == {"train", "test"}
    assert items["group"].nunique() == items["cluster"].nunique() == 5
    assert len(items[["original", "cluster", "group", "side"]].drop_duplicates()) == 5


def test_a_models_vectors_are_clustered_and_aligned(samples, tmp_path):
    stored = ["seahorses.mp4", "seahorses-small.mp4", "lava.mp4", "lava-faster.mp4", "colonies.mp4"]
    example = [sys.executable, ROOT / "examples/embeddings.py", tmp_path / "frames.simdb"]
    options = ["--model", "timm/resnet18.a1_in1k", "--add", *stored, "absent.mp4"]
    printed = run([*example, *options, "--search", "seahorses-excerpt.mp4", "lightning.mp4"], samples)
    # Four seconds may be too few for this small model to know in the poor copy.
    optional = {"seahorses-excerpt.mp4 from 0 s is seahorses-small.mp4 from 5 s"}
    assert sorted(set(printed.splitlines()) - optional) == [
        "cluster: lava-faster.mp4 lava.mp4",
        "cluster: seahorses-small.mp4 seahorses.mp4",
        "seahorses-excerpt.mp4 from 0 s is seahorses.mp4 from 5 s",
    ]
