"""Generated videos for the benchmarks."""

import subprocess
from pathlib import Path

# Blotches that drift into new ones, unlike those of any other seed.
BLOTCHES = (
    "color=size=16x12:rate=2,format=yuv420p,"
    "geq=lum='255*mod(abs(sin(X*12.9898+Y*78.233+N*37.719+{seed}*4.581))*43758.5453,1)':cb=128:cr=128,"
    "scale=160:120"
)

PAIR = (
    BLOTCHES + ",framerate=24:scene=100,trim=duration=10,split[a][b];[a]scale=640:360[a];[b]scale=426:240[b]"
)


def make_pairs(folder: Path, pair_count: int, seed: int = 0) -> None:
    """Originals, each with a smaller copy."""
    folder.mkdir(parents=True)
    for number in range(pair_count):
        command: list[str | Path] = ["ffmpeg", "-nostdin", "-v", "error"]
        command += ["-filter_complex", PAIR.format(seed=seed % 10_000 + number)]
        for label in "ab":
            command += ["-map", f"[{label}]", "-c:v", "libx264", "-preset", "superfast"]
            command += [folder / f"{number}-{label}.mp4"]
        subprocess.run(command, check=True)
