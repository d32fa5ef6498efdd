#!/usr/bin/env python3
"""Finds copies of videos by a pretrained model's vector for each frame, in place of simdb's thumbnails.

pip install torch transformers timm
embeddings.py frames.simdb --add Videos/*.mp4 --search clip.mp4
"""

import argparse
import subprocess
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import torch
import transformers
from numpy.typing import NDArray

import simdb

DEFAULT_MODEL = "facebook/dinov2-small"
FRAMES_PER_SECOND = 2
# Half of what the models were trained on, for a quarter of the cost.
SIDE_PIXELS = 112
BATCH_FRAMES = 32
# Black and flat frames are alike in all videos. They vary by fewer levels than this.
BLANK_LEVELS = 3
# ImageNet's, which most image models expect.
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])


class UnusableError(Exception):
    """A file gives no vectors."""


def frame_batches(path: Path) -> Iterator[NDArray[np.uint8]]:
    """A video's frames, a few at a time, so that a long one needs little memory."""
    scale = f"fps={FRAMES_PER_SECOND},scale={SIDE_PIXELS}:{SIDE_PIXELS}:flags=area"
    command = ["ffmpeg", "-nostdin", "-v", "quiet", "-i", f"file:{path}", "-vf", scale]
    with subprocess.Popen(
        [*command, "-f", "rawvideo", "-pix_fmt", "rgb24", "-"], stdout=subprocess.PIPE
    ) as it:
        while it.stdout and (data := it.stdout.read(BATCH_FRAMES * SIDE_PIXELS**2 * 3)):
            yield np.frombuffer(data, np.uint8).reshape(-1, SIDE_PIXELS, SIDE_PIXELS, 3)
    if it.returncode != 0:
        raise UnusableError("ffmpeg cannot read it")


class Embedder:
    """An image model, by its name on Hugging Face or its folder."""

    def __init__(self, name: str) -> None:
        self.model = transformers.AutoModel.from_pretrained(name).eval()
        # A store refuses vectors with another tag, which would not be comparable.
        self.tag = f"{name}@{SIDE_PIXELS}"
        self.dimension = self.vectors(np.zeros((1, SIDE_PIXELS, SIDE_PIXELS, 3), np.uint8)).shape[1]

    def vectors(self, frames: NDArray[np.uint8]) -> NDArray[np.float32]:
        pixels = torch.from_numpy((frames / 255 - MEAN) / DEVIATION).float().permute(0, 3, 1, 2)
        with torch.inference_mode():
            return np.asarray(self.model(pixel_values=pixels).pooler_output.flatten(1).float())

    def embed(self, path: Path) -> simdb.PointSet:
        """A vector for each frame that is not blank, with its time."""
        vectors, shown = [], []
        for frames in frame_batches(path):
            vectors.append(self.vectors(frames))
            shown.extend(frames.std(axis=(1, 2)).max(axis=1) >= BLANK_LEVELS)
        if sum(shown) < 2:
            raise UnusableError("it is blank, or too short to align")
        return simdb.PointSet(np.concatenate(vectors)[shown], times=np.flatnonzero(shown) / FRAMES_PER_SECOND)

    def embed_all(self, paths: Iterable[Path]) -> Iterator[tuple[Path, simdb.PointSet]]:
        for path in paths:
            try:
                yield path, self.embed(path)
            except UnusableError as error:
                print(f"skipped {path}: {error}", file=sys.stderr)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("store", type=Path)
    parser.add_argument("--add", type=Path, nargs="+", default=[], metavar="VIDEO")
    parser.add_argument("--search", type=Path, nargs="+", default=[], metavar="VIDEO")
    parser.add_argument("--model", default=DEFAULT_MODEL)
    arguments = parser.parse_args()

    model = Embedder(arguments.model)
    with simdb.create(
        arguments.store, model.dimension, metric="cosine", tag=model.tag, exist_ok=True
    ) as store:
        for path, points in model.embed_all(path for path in arguments.add if path not in store):
            with store.write(defer=True) as batch:
                batch.insert(path, points)
        store.maintain()
        for cluster in store.clusters():
            print("cluster:", *sorted(member.name for member in cluster.items))

        for path, points in model.embed_all(arguments.search):
            for hit in store.search(points, measure="copy"):
                print(f"{path} from {hit.query_start:.0f} s is {hit.item} from {hit.item_start:.0f} s")


if __name__ == "__main__":
    main()
