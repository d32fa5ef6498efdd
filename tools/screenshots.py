"""Screenshots of a video as people take them, as ffmpeg filters. Each kind draws its sizes and colours."""

from collections.abc import Callable
from random import Random

# From a clean JPEG to one that a chat program has passed on.
JPEG_QUANTISERS = (3, 12)
PHRASE = "the best of how we made this live full match review part two official new trip home"


def text(rng: Random, x: float, y: float, size: int, colour: str, words: int) -> str:
    line = " ".join(rng.choices(PHRASE.split(), k=words))
    return f"drawtext=text='{line}':x={x:.0f}:y={y:.0f}:fontsize={size}:fontcolor={colour}"


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f"drawbox={x:.0f}:{y:.0f}:{width:.0f}:{height:.0f}:{colour}:t=fill"


def fitted(width: int, height: int) -> str:
    scale = f"scale={width}:{height}:force_original_aspect_ratio=decrease"
    return f"{scale},format=yuv444p,pad={width}:{height}:-1:-1"


def controls(rng: Random, width: int, height: int) -> str:
    """A shade over the bottom, a progress bar and buttons; at times a title and a sign in the middle."""
    top = height * rng.uniform(0.84, 0.9)
    steps = [top - height * 0.03 * step for step in range(rng.choice([1, 4]))]
    parts = [box(0, y, width, height, f"black@{0.55 / len(steps)}") for y in steps]
    parts += [box(10, top + 4, width - 20, 4, "gray"), box(10, top + 4, width * rng.random(), 4, "red")]
    parts += [box(x, top + 16, 16, 16, "white") for x in (16, 50, 84, width - 100, width - 66, width - 32)]
    parts.append(text(rng, 120, top + 17, 14, "white", 2))
    if rng.random() < 0.3:
        parts.append(text(rng, 14, 14, 18, "white", 5))
    if rng.random() < 0.3:
        parts.append(box(width / 2 - 30, height / 2 - 22, 60, 44, "black@0.7"))
        parts.append(box(width / 2 - 8, height / 2 - 10, 16, 20, "white"))
    return ",".join(parts)


def scaled(rng: Random) -> str:
    return f"scale={rng.randrange(240, 1000)}:-1"


def bars(rng: Random) -> str:
    return fitted(*rng.choice([(960, 600), (800, 600), (1170, 540), (450, 975)]))


def player(rng: Random) -> str:
    return f"{fitted(864, 486)},{controls(rng, 864, 486)}"


def page(rng: Random, width: int, height: int, left: int, top: int, canvas: tuple[int, int]) -> str:
    """A player with a title under it, a toolbar above, and a list of other videos beside it."""
    paper, ink, toolbar = rng.choice([("white", "black", "0xdee1e6"), ("0x0f0f0f", "white", "0x35363a")])
    parts = [fitted(width, height), *[controls(rng, width, height)] * (rng.random() < 0.7)]
    parts += [f"pad={canvas[0]}:{canvas[1]}:{left}:{top}:{paper}", box(0, 0, canvas[0], top * 0.6, toolbar)]
    parts += [text(rng, 90, top * 0.6 - 22, 13, ink, 6), text(rng, left, top + height + 12, 20, ink, 7)]
    parts.append(text(rng, left, top + height + 46, 13, "gray", 9))
    for y in range(top, canvas[1], 84):
        parts.append(box(left + width + 20, y, 132, 74, f"0x{rng.getrandbits(24):06x}"))
        parts.append(text(rng, left + width + 160, y + 4, 13, ink, 4))
    return ",".join(parts)


def snippet(rng: Random) -> str:
    """The player, cut out by hand with some of the page."""
    left, top, right, bottom = (rng.randrange(8, 90) for _ in range(4))
    return page(rng, 640, 360, left, top, (left + 640 + right, top + 360 + bottom))


def window(rng: Random) -> str:
    width = 16 * rng.randrange(36, 56)
    return page(rng, width, width * 9 // 16, rng.randrange(16, 90), rng.randrange(90, 140), (1280, 720))


KINDS: dict[str, Callable[[Random], str]] = {
    it.__name__: it for it in (scaled, bars, player, snippet, window)
}
