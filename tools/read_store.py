#!/usr/bin/env python3
"""Recovers every item of a store from its primary columns, and prints it all as lines of JSON.

It follows FORMAT.md, needs only the standard library, and never opens the catalog. The first line has the
space, then comes a line for each item, and the last has what a person decided. Exits with 3 if the columns
go on past their last whole batch, as they do after a crash or damage.
"""

import argparse
import json
import mmap
import re
import struct
import sys
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
Json = dict[str, Any]

VERSION = 1
UNIT = 16
SEAL, SPACE, CONTENT, ROOT, OCCURRENCE, REMOVAL, RETIREMENT, VERDICT = 1, 16, 20, 21, 22, 23, 24, 25
RESERVED_KINDS = range(27, 128)
ELEMENTS = {"f32": "f", "f16": "e", "i8": "b"}
METRICS = ["l1", "l2", "cosine", "l1-no-dominant"]
SIDE = 32
PIXELS = SIDE * SIDE


class Fields:
    """Takes values off the front of a payload."""

    def __init__(self, payload: bytes) -> None:
        self.payload, self.at = payload, 0

    def raw(self, count: int) -> bytes:
        self.at += count
        return self.payload[self.at - count : self.at]

    def uint(self) -> int:
        first = self.raw(1)[0]
        return first if first < 251 else int.from_bytes(self.raw(2 << (first - 251)), "little")

    def signed(self) -> int:
        number = self.uint()
        return -(number + 1) // 2 if number % 2 else number // 2

    def flag(self) -> bool:
        return self.uint() == 1

    def real(self, code: str = "f") -> float:
        return float(struct.unpack("<" + code, self.raw(struct.calcsize(code)))[0])

    def digest(self) -> str:
        return self.raw(32).hex()

    def text(self) -> str:
        return self.raw(self.uint()).decode()

    def name(self) -> str | Json:
        name = self.raw(self.uint())
        try:
            return name.decode()
        except UnicodeDecodeError:
            return {"hex": name.hex()}

    def maybe(self, read: Callable[[], T]) -> T | None:
        return read() if self.flag() else None

    def many(self, read: Callable[[], T]) -> list[T]:
        return [read() for _ in range(self.uint())]

    def value(self) -> object:
        variants: list[Callable[[], object]] = [self.flag, self.signed, lambda: self.real("d"), self.text]
        return variants[self.uint()]()

    def facts(self) -> Json:
        facts: Json = {"hash": self.digest(), "size_bytes": self.uint()}
        facts |= {
            "width": self.uint(),
            "height": self.uint(),
            "seconds": self.real(),
            "frame_rate": self.real(),
        }
        return facts | {"codec": self.text(), "has_sound": self.flag(), "partial": self.flag()}

    def place(self) -> Json:
        return {"root": self.uint(), "path": self.name(), "inside": self.maybe(self.inside)}

    def inside(self) -> Json:
        inside: Json = {"offset_bytes": self.uint(), "pieces": self.many(self.piece)}
        return inside | {"sound": self.maybe(lambda: [list(self.raw(32)), self.many(self.piece)])}

    def piece(self) -> Json:
        codings = ["Gzip", "Zlib", "Deflate", "Brotli", "Chunked"]
        spot = {"offset_bytes": self.uint(), "layers": self.many(lambda: [codings[self.uint()], self.uint()])}
        return {"spot": spot, "len_bytes": self.uint()}

    def stamp(self) -> Json:
        stamp: Json = {"size_bytes": self.uint(), "modified_ns": self.signed()}
        return stamp | {"file_id": self.maybe(lambda: [self.uint(), self.uint()])}


class Column:
    """A column file, up to its first invalid record."""

    def __init__(self, path: Path) -> None:
        with path.open("rb") as file:
            self.data = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        magic, version, checksum = struct.unpack_from("<8sII", self.data)
        if magic != b"simdbcol" or checksum != zlib.crc32(self.data[:12]):
            sys.exit(f"error: {path} has a damaged header; run `simdb repair` on a copy of the store")
        if version > VERSION:
            sys.exit(f"error: {path} has format version {version}; use a newer reader")
        # For the start of each record, and for the end of the last: the checksum of all that lies before.
        self.checksums = {UNIT: 0}
        self.records: list[tuple[int, int]] = []
        at = UNIT
        while at + UNIT <= len(self.data):
            kind, length, checksum = struct.unpack_from("<IQI", self.data, at)
            end = at + UNIT + length + -length % UNIT
            if end > len(self.data) or checksum != zlib.crc32(self.data[at : at + 12] + self.payload(at)):
                break
            self.records.append((kind, at))
            self.checksums[end] = zlib.crc32(self.data[at + 12 : at + UNIT], self.checksums[at])
            at = end

    def payload(self, at: int) -> bytes:
        return self.data[at + UNIT : at + UNIT + struct.unpack_from("<Q", self.data, at + 4)[0]]

    def numbers(self, at: int, code: str) -> list[float]:
        return [number for (number,) in struct.iter_unpack("<" + code, self.payload(at))]


@dataclass
class Store:
    """What the records of one generation add up to."""

    points: Column
    thumbnails: Column | None
    space: Json = field(default_factory=dict)
    contents: dict[int, int] = field(default_factory=dict)
    roots: dict[int, Json] = field(default_factory=dict)
    occurrences: dict[int, tuple[int, Json]] = field(default_factory=dict)
    retired: dict[str, bool] = field(default_factory=dict)
    pairs: dict[tuple[str, ...], list[str]] = field(default_factory=dict)
    kept: list[tuple[str, str | Json]] = field(default_factory=list)

    def last_seal(self) -> tuple[int, int]:
        """The batch number of the last seal that fits every column, and the count of records up to it."""
        for count, (kind, at) in reversed(list(enumerate(self.points.records, 1))):
            if kind == SEAL and (number := self.batch_number(Fields(self.points.payload(at)))) is not None:
                return number, count
        return -1, 0

    def batch_number(self, seal: Fields) -> int | None:
        _generation, number = seal.uint(), seal.uint()
        extents = seal.many(lambda: (seal.text(), seal.uint(), seal.uint()))
        columns = zip([self.points, self.thumbnails], extents, strict=False)
        fits = all(column and column.checksums.get(length) == sum_ for column, (_, length, sum_) in columns)
        return number if fits else None

    def replay(self, kind: int, at: int) -> None:
        fields = Fields(self.points.payload(at))
        if kind == SPACE:
            self.space = {"dimension": fields.uint(), "element": list(ELEMENTS)[fields.uint()]}
            self.space |= {"metric": METRICS[fields.uint()], "tag": fields.text()}
        elif kind == CONTENT:
            self.contents[fields.uint()] = at
        elif kind == ROOT:
            root = fields.uint()
            self.roots[root] = {"path": fields.name(), "volume": fields.maybe(fields.text)}
        elif kind == OCCURRENCE:
            occurrence, content, name = fields.uint(), fields.uint(), fields.name()
            item: Json = {
                "name": name,
                "metadata": dict(fields.many(lambda: (fields.text(), fields.value()))),
            }
            item |= {"place": fields.maybe(fields.place), "stamp": fields.maybe(fields.stamp)}
            self.occurrences[occurrence] = content, item
        elif kind == REMOVAL:
            del self.occurrences[fields.uint()]
        elif kind == RETIREMENT:
            digest = fields.digest()
            self.retired[digest] = fields.flag()
        elif kind == VERDICT:
            self.decide(fields)
        elif kind in RESERVED_KINDS:
            sys.exit(f"error: the points column has a record of kind {kind}; use a newer reader")

    def decide(self, fields: Fields) -> None:
        variant, digest = ["pair", "keep", "undo pair", "undo keep"][fields.uint()], fields.digest()
        if variant == "keep":
            self.kept.append((digest, fields.name()))
        elif variant == "undo keep":
            for place in [place for place, (kept, _) in enumerate(self.kept) if kept == digest][-1:]:
                del self.kept[place]
        else:
            verdicts = self.pairs.setdefault(tuple(sorted([digest, fields.digest()])), [])
            if variant == "pair":
                verdicts.append(["same", "different"][fields.uint()])
            else:
                del verdicts[-1:]

    def items(self) -> Iterator[Json]:
        for content, item in self.occurrences.values():
            place = item["place"] and item["place"] | {"root": self.roots[item["place"]["root"]]}
            yield item | {"place": place} | self.content(Fields(self.points.payload(self.contents[content])))

    def content(self, fields: Fields) -> Json:
        _id, digest, count, points_at = fields.uint(), fields.digest(), fields.uint(), fields.uint()
        numbers, width = (
            self.points.numbers(points_at, ELEMENTS[self.space["element"]]),
            self.space["dimension"],
        )
        content: Json = {
            "hash": digest,
            "points": [numbers[row * width : (row + 1) * width] for row in range(count)],
        }
        content["times"] = fields.maybe(lambda: self.points.numbers(fields.uint(), "f"))
        video = fields.uint()
        if video == 1 and self.thumbnails:
            content["tracks"] = tracks(Fields(self.thumbnails.payload(fields.uint())))
        return content | {"facts": fields.facts() if video else None}

    def decisions(self) -> Json:
        latest: dict[str, str | Json] = {}
        for digest, name in reversed(self.kept):
            latest.setdefault(digest, name)
        return {
            "verdicts": [[*pair, given[-1]] for pair, given in sorted(self.pairs.items()) if given],
            "kept": list(reversed(latest.items())),
            "retired": sorted(digest for digest, is_retired in self.retired.items() if is_retired),
        }


def tracks(fields: Fields) -> list[Json]:
    """A video's tracks in the order of its points, with each thumbnail as the hex of its grey levels."""
    found: list[Json] = []
    before: dict[bytes, Json] = {}
    sample = 0
    while fields.at < len(fields.payload):
        sample_count, layer_count = fields.raw(2)
        window = {}
        for _ in range(layer_count):
            shape, step, length = struct.unpack("<5sBI", fields.raw(10))
            track = before.pop(shape, None)
            if not track:
                track = {"rectangle": list(shape[:4]), "surround": shape[4], "first_sample": sample}
                found.append(track)
            data = zlib.decompress(fields.raw(length), -zlib.MAX_WBITS)
            track.setdefault("thumbnails", []).extend(thumbnails(data, step))
            window[shape] = track
        before, sample = window, sample + sample_count
    return found


def thumbnails(data: bytes, step: int) -> Iterator[str]:
    previous = [0] * PIXELS
    for start in range(0, len(data), 1 + PIXELS):
        bits, *values = data[start : start + 1 + PIXELS]
        if bits & 4:
            values = list(accumulate(values))
        if bits & 2:
            for at in range(SIDE, PIXELS):
                values[at] += values[at - SIDE]
        if bits & 1:
            values = [value + earlier for value, earlier in zip(values, previous, strict=True)]
        previous = [value % 256 for value in values]
        yield bytes(min(255, value * step) for value in previous).hex()


def latest_store(folder: Path) -> Store:
    """The generation whose last seal has the highest batch number, and of two such the older."""
    names = (re.fullmatch(r"points-(\d+)\.col", path.name) for path in folder.glob("*"))
    stores = []
    for number in sorted((name[1] for name in names if name), key=int):
        pictures = folder / f"thumbnails-{number}.col"
        thumbnails = Column(pictures) if pictures.exists() else None
        stores.append(Store(Column(folder / f"points-{number}.col"), thumbnails))
    if not stores:
        sys.exit(f"error: {folder} has no points column; give the folder of a store")
    return max(stores, key=lambda store: store.last_seal()[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("store", type=Path, help="the store's folder")
    store = latest_store(parser.parse_args().store)
    sealed = store.points.records[: store.last_seal()[1]]
    for kind, at in sealed:
        store.replay(kind, at)

    print(json.dumps(store.space))
    for item in store.items():
        print(json.dumps(item))
    print(json.dumps(store.decisions()))

    end = list(store.points.checksums)[len(sealed)]
    if end < len(store.points.data):
        print(f"warning: the points column is damaged or unfinished from byte {end} on", file=sys.stderr)
        sys.exit(3)


if __name__ == "__main__":
    main()
