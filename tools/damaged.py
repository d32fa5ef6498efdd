#!/usr/bin/env python3
"""Ingest damaged videos and archives beside good ones, and check that they do no harm.

The originals are made here, in every common container and kind of archive. Those of ../shared/data
are added if it is there. Each variant depends only on the seed, its number and its original.
The run fails on a panic, a hang, a process or temporary file that is left behind, an input that gets
no report, a good video that is not stored whole, or a store that does not verify.
"""

import argparse
import contextlib
import gzip
import io
import json
import os
import random
import resource
import signal
import struct
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import Any

from harness import ROOT, build_simdb, files_in, say

CLIP_SECONDS = 2
# One good file for this many variants, so that nearly every batch has both.
GOOD_EVERY = 5
HEADER_BYTES = 1024
PATIENCE_SECONDS = 300
PATIENCE_SECONDS_PER_VARIANT = 5
# All went well, or some inputs failed.
FINE_STATUSES = (0, 3)

MPEG4 = "-c:v mpeg4 -bf 2 -q:v 6"
CLIPS = {
    "fast.mp4": f"{MPEG4} -movflags faststart",
    "slow.mov": MPEG4,
    "fragments.mp4": f"{MPEG4} -movflags empty_moov -frag_duration 400000",
    "clip.mkv": f"{MPEG4} -c:a mp2",
    "clip.avi": f"{MPEG4} -c:a mp2",
    "clip.ts": "-bf 2",
    "clip.mpg": "-bf 2",
    "clip.flv": "-c:a aac",
    "clip.wmv": "-q:v 6",
    "clip.gif": "-r 10",
}

Members = dict[str, bytes]
Line = dict[str, Any]


def clip(folder: Path, name: str) -> bytes:
    sources = f"-f lavfi -i testsrc2=s=96x64:d={CLIP_SECONDS} -f lavfi -i sine=d={CLIP_SECONDS}"
    options = f"-nostdin -v error {sources} -threads 1 -bitexact {CLIPS[name]}"
    subprocess.run(["ffmpeg", *options.split(), folder / name], check=True)
    return (folder / name).read_bytes()


def numbered(mp4: bytes, number: int) -> bytes:
    """The same video in other bytes, so that it has to be decoded."""
    return mp4 + struct.pack(">I4sI", 12, b"free", number)


def warc_records(members: Members) -> list[bytes]:
    """The bodies take turns to be plain, chunked and compressed."""
    records = []
    for number, (name, video) in enumerate(members.items()):
        chunks = [video[start : start + 9000] for start in range(0, len(video), 9000)] + [b""]
        header, body = [
            (f"Content-Length: {len(video)}", video),
            ("Transfer-Encoding: chunked", b"".join(b"%x\r\n%b\r\n" % (len(it), it) for it in chunks)),
            ("Content-Encoding: gzip", gzip.compress(video, mtime=0)),
        ][number % 3]
        response = f"HTTP/1.1 200 OK\r\n{header}\r\n\r\n".encode() + body
        fields = [
            "WARC/1.1",
            "WARC-Type: response",
            f"WARC-Record-ID: <urn:example:{number}>",
            f"WARC-Target-URI: https://example.org/{name}",
            "WARC-Date: 2020-01-02T03:04:05Z",
            "Content-Type: application/http; msgtype=response",
            f"Content-Length: {len(response)}",
        ]
        records.append("\r\n".join(fields).encode() + b"\r\n\r\n" + response + b"\r\n\r\n")
    return records


def tarred(members: Members) -> bytes:
    file = io.BytesIO()
    with tarfile.open(fileobj=file, mode="w") as archive:
        for name, content in members.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    return file.getvalue()


def zipped(members: Members) -> bytes:
    """The members take turns to be stored and compressed."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for number, (name, content) in enumerate(members.items()):
            archive.writestr(
                zipfile.ZipInfo(name), content, [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED][number % 2]
            )
    return file.getvalue()


def archives(members: Members) -> Members:
    records = warc_records(members)
    warc_gz = b"".join(gzip.compress(record, mtime=0) for record in records)
    return {
        "crawl.warc": b"".join(records),
        "crawl.warc.gz": warc_gz,
        "crawl.wacz": zipped({"archive/data.warc.gz": warc_gz, "datapackage.json": b"{}"}),
        "shard.tar": tarred(members),
        "shard.tar.gz": gzip.compress(tarred(members), mtime=0),
        "bundle.zip": zipped(members),
    }


def stretch(data: bytearray, dice: random.Random) -> slice:
    start = dice.randrange(len(data))
    return slice(start, start + dice.choice([16, 512, 4096, 65536]))


def cut(data: bytearray, dice: random.Random) -> None:
    del data[dice.randrange(len(data)) :]


def flipped(data: bytearray, dice: random.Random) -> None:
    for _ in range(dice.choice([1, 10, 100])):
        data[dice.randrange(len(data))] ^= 1 << dice.randrange(8)


def zeroed(data: bytearray, dice: random.Random) -> None:
    part = stretch(data, dice)
    data[part] = bytes(len(data[part]))


def repeated(data: bytearray, dice: random.Random) -> None:
    part = stretch(data, dice)
    data[part] = data[part] * dice.randint(2, 8)


def header(data: bytearray, dice: random.Random) -> None:
    """Writes extreme numbers near either end, since many formats have their index last."""
    for _ in range(dice.randint(1, 6)):
        offset = dice.randrange(min(HEADER_BYTES, len(data)))
        start = dice.choice([offset, offset, len(data) - 1 - offset])
        data[start : start + 4] = dice.choice(
            [bytes(4), b"\xff" * 4, b"\x7f\xff\xff\xff", b"9999", dice.randbytes(4)]
        )


DAMAGES: list[Callable[[bytearray, random.Random], None]] = [cut, flipped, zeroed, repeated, header]


def prepare(work: Path, count: int, seed: int, shared: Path) -> dict[Path, int]:
    """Fills the folder `inputs`, and returns how many good videos each file there holds."""
    clips = {name: clip(work, name) for name in CLIPS}
    groups = [clips, archives({name: clips[name] for name in ["fast.mp4", "clip.mkv", "clip.ts"]})]
    for folder in [shared / "formats", shared / "crawl"]:
        real = {
            path.name: path.read_bytes() for path in files_in(folder) if path.suffix not in (".tsv", ".json")
        }
        groups += [real] if real else []

    good = {f"{count - 1:04}-good-{name}": 3 for name in groups[1]}
    whole = archives({f"{number}.mp4": numbered(clips["fast.mp4"], count + number) for number in range(3)})
    files = dict(zip(good, whole.values(), strict=True))
    for number in range(count):
        dice = random.Random(f"{seed} {number}")
        name, original = dice.choice(list(groups[number % len(groups)].items()))
        damage, data = dice.choice(DAMAGES), bytearray(original)
        damage(data, dice)
        files[f"{number:04}-{damage.__name__}-{name}"] = bytes(data)
        if number % GOOD_EVERY == 0:
            files[f"{number:04}-good.mp4"] = numbered(clips["fast.mp4"], number)
            good[f"{number:04}-good.mp4"] = 1
    for name, content in files.items():
        (work / "inputs" / name).write_bytes(content)
    return {work / "inputs" / name: good.get(name, 0) for name in files}


def processes_in(session: int) -> list[int]:
    """Only Linux tells."""
    found = []
    for path in Path("/proc").glob("[0-9]*/stat"):
        with contextlib.suppress(OSError, ValueError):
            state, _, _, its_session, *_ = path.read_bytes().rpartition(b") ")[2].split()
            if int(its_session) == session and state != b"Z":
                found.append(int(path.parent.name))
    return found


class Trial:
    """Runs simdb, and collects what is wrong."""

    def __init__(self, simdb: Path, work: Path, patience_seconds: int) -> None:
        self.simdb, self.work, self.patience_seconds = simdb, work, patience_seconds
        self.faults: list[str] = []

    def run(self, command: str, *paths: Path, fine: tuple[int, ...] = (0,)) -> list[Line]:
        """Runs in a session of its own, with an empty folder to work and to keep temporary files in."""
        scratch = self.work / "scratch"
        with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
            process = subprocess.Popen(
                [self.simdb, command, "--json", self.work / "store", *paths],
                cwd=scratch,
                env=os.environ | {"TMPDIR": str(scratch)},
                stdout=output,
                stderr=errors,
                start_new_session=True,
            )
            try:
                process.wait(self.patience_seconds)
            except subprocess.TimeoutExpired:
                self.faults.append(f"{command} hung")
            finally:
                process.kill()
                process.wait()
            for number in processes_in(process.pid):
                self.faults.append(f"{command} left process {number}")
                with contextlib.suppress(ProcessLookupError):
                    os.kill(number, signal.SIGKILL)
            output.seek(0)
            errors.seek(0)
            lines, messages = output.read().splitlines(), errors.read().decode(errors="replace")
        if process.returncode not in fine or "panicked" in messages:
            self.faults.append(f"{command} ended with status {process.returncode}: {messages[-2000:]}")
        self.faults += [f"{command} left {path}" for path in scratch.iterdir()]
        return [json.loads(line) for line in lines]

    def check(self, inputs: dict[Path, int]) -> list[Line]:
        """Returns the reports of the first ingest."""
        reports = self.run("ingest", self.work / "inputs", fine=FINE_STATUSES)
        reported = {file_of(line) for line in reports}
        self.faults += [f"{path} got no report" for path in inputs if path not in reported]
        self.faults += [
            f"{line['name']} hung ffmpeg" for line in reports if "timed out" in str(line["reason"])
        ]

        items = self.run("list")
        whole = Counter(file_of(it) for it in items if not it["partial"] and it["seconds"] == CLIP_SECONDS)
        self.faults += [f"{path} is not stored whole" for path, good in inputs.items() if whole[path] < good]
        again = self.run("ingest", self.work / "inputs", fine=FINE_STATUSES)
        self.faults += [
            f"{it['name']} was stored again" for it in again if it["status"] in ("added", "updated")
        ]
        self.run("verify")
        return reports


def file_of(line: Line) -> Path:
    name = str(line["name"])
    member = name.find("#", name.find("/inputs/"))
    return Path(name if member < 0 else name[:member])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=1000, help="how many variants to make")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--simdb", type=Path, help="the program to try; by default a release build is made")
    parser.add_argument(
        "--shared", type=Path, default=ROOT.parent / "shared/data", help="has formats/ and crawl/"
    )
    parser.add_argument("--keep", type=Path, help="a new folder to leave the files and the store in")
    arguments = parser.parse_args()
    # So that the simdb that is running is ended too.
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("stopped"))
    simdb = (arguments.simdb or build_simdb()).resolve()

    with tempfile.TemporaryDirectory() as temporary:
        work = (arguments.keep or Path(temporary)).resolve()
        for name in ["inputs", "scratch"]:
            (work / name).mkdir(parents=True)
        inputs = prepare(work, arguments.count, arguments.seed, arguments.shared)
        trial = Trial(simdb, work, PATIENCE_SECONDS + PATIENCE_SECONDS_PER_VARIANT * arguments.count)
        reports = trial.check(inputs)

    outcomes = Counter(", ".join(filter(None, [it["status"], it["cause"]])) for it in reports)
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    rows = [
        ("Damaged files and archives", arguments.count),
        ("Good videos beside them", sum(inputs.values())),
        *((f"Reported as {outcome}", number) for outcome, number in sorted(outcomes.items())),
        ("CPU seconds", round(usage.ru_utime + usage.ru_stime)),
        ("Faults", len(trial.faults)),
    ]
    print("| What | Number |\n| --- | --- |")
    for what, number in rows:
        print(f"| {what} | {number:,} |")
    for fault in trial.faults:
        say(fault)
    sys.exit(bool(trial.faults))


if __name__ == "__main__":
    main()
