#!/usr/bin/env python3
"""Show that crawled videos give the same clusters as loose ones, and in what time and memory.

The videos are served from a loopback server of this script's own, and crawled by wget and by warcio, which is
installed from PyPI. Each is ingested into a new store, in turns; the least wall time is shown. The large
archive is deleted afterwards. Its memory is that of simdb itself, without its ffmpeg processes.
"""

import argparse
import contextlib
import functools
import gzip
import http.server
import json
import os
import random
import shutil
import struct
import subprocess
import sys
import tempfile
import threading
import time
import urllib.parse
from collections.abc import Iterator
from pathlib import Path

from footage import make_pairs
from harness import ROOT, build_simdb, files_in, python_with, say

WARCIO = ["warcio==1.7.5", "requests"]

CRAWL_WITH_WARCIO = """
import sys
from warcio.capture_http import capture_http
import requests
session = requests.Session()
session.trust_env = False
with capture_http(sys.argv[1]):
    for url in sys.stdin.read().split():
        session.get(url).raise_for_status()
"""

# Of the large archive, for each gigabyte.
PAGES_PER_GB = 100_000
VIDEOS_PER_GB = 30

Clusters = set[frozenset[str]]


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_: object) -> None:
        pass


@contextlib.contextmanager
def serving(folder: Path) -> Iterator[str]:
    handler = functools.partial(QuietHandler, directory=str(folder))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def crawl(urls: list[str], work: Path) -> dict[str, Path]:
    python = python_with(ROOT / "target/warcio-venv", WARCIO)
    wget = [
        "wget",
        "--no-config",
        "--no-proxy",
        "--quiet",
        "--input-file=-",
        f"--output-document={work}/last",
    ]
    commands = {
        "wget.warc.gz": [*wget, f"--warc-file={work}/wget"],
        "wget.warc": [*wget, f"--warc-file={work}/wget", "--no-warc-compression"],
        "warcio.warc.gz": [str(python), "-c", CRAWL_WITH_WARCIO, f"{work}/warcio.warc.gz"],
    }
    for command in commands.values():
        subprocess.run(command, input="\n".join(urls), text=True, check=True)
    return {name: work / name for name in commands}


def ingest(simdb: Path, store: Path, source: Path) -> tuple[float, int]:
    """The wall time, and the peak of resident bytes where the system shows it."""
    shutil.rmtree(store, ignore_errors=True)
    start, peak_bytes = time.perf_counter(), 0
    with subprocess.Popen([simdb, "ingest", store, source], stdout=subprocess.DEVNULL) as process:
        waiter = threading.Thread(target=process.wait)
        waiter.start()
        while waiter.is_alive():
            with contextlib.suppress(OSError, IndexError):
                status = Path(f"/proc/{process.pid}/status").read_text()
                peak_bytes = int(status.split("VmHWM:")[1].split()[0]) * 1024
            waiter.join(0.05)
    if process.returncode not in (0, 3):
        sys.exit(f"error: the ingest of {source} failed")
    return time.perf_counter() - start, peak_bytes


def lines(simdb: Path, command: str, store: Path) -> list[bytes]:
    return subprocess.run(
        [simdb, command, store, "--json"], stdout=subprocess.PIPE, check=True
    ).stdout.splitlines()


def clusters(simdb: Path, store: Path, folder: Path, site: str) -> Clusters:
    """Each as the paths of its files within the folder."""

    def path(name: str) -> str:
        _, is_url, rest = name.partition(f"#{site}")
        return urllib.parse.unquote(rest) if is_url else os.path.relpath(name, folder)

    groups = (json.loads(line)["items"] for line in lines(simdb, "clusters", store))
    return {frozenset(path(item["name"]) for item in items) for items in groups}


def compare(simdb: Path, folder: Path, work: Path, run_count: int) -> bool:
    with serving(folder) as site:
        paths = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
        sources = {"loose files": folder} | crawl([site + urllib.parse.quote(str(it)) for it in paths], work)
    stores = {name: work / f"{number}.simdb" for number, name in enumerate(sources)}
    runs = [
        {name: ingest(simdb, stores[name], sources[name])[0] for name in sources} for _ in range(run_count)
    ]
    seconds = {name: min(run[name] for run in runs) for name in sources}
    found = {name: clusters(simdb, store, folder, site) for name, store in stores.items()}
    print("| Input | Videos | Clusters | Same as loose | Seconds | ÷ loose |")
    print("| --- | --- | --- | --- | --- | --- |")
    for name, store in stores.items():
        cells = [name, len(lines(simdb, "list", store)), len(found[name])]
        cells += ["yes" if found[name] == found["loose files"] else "NO", f"{seconds[name]:.2f}"]
        print("|", " | ".join(map(str, cells)), f"| {seconds[name] / seconds['loose files']:.2f} |")
    return all(each == found["loose files"] for each in found.values())


def member(url: str, body: bytes) -> bytes:
    block = b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%b" % (len(body), body)
    head = (
        f"WARC/1.1\r\nWARC-Type: response\r\nWARC-Target-URI: {url}\r\nContent-Length: {len(block)}\r\n\r\n"
    )
    return gzip.compress(head.encode() + block + b"\r\n\r\n", compresslevel=0)


def write_large_archive(path: Path, videos: list[Path], gigabytes: float) -> tuple[int, int]:
    """Pages, and MP4 files that are padded to differ and to fill the size. Returns the counts of both."""
    video_count = max(1, round(gigabytes * VIDEOS_PER_GB))
    noise, page_count = random.Random(0), PAGES_PER_GB // VIDEOS_PER_GB
    pages = b"".join(
        member(f"http://example.org/{n}", b"<html>" + noise.randbytes(999)) for n in range(page_count)
    )
    share_bytes = int(gigabytes * 1e9 / video_count) - len(pages)
    padding = noise.randbytes(share_bytes)
    with path.open("wb") as file:
        for number in range(video_count):
            video = videos[number % len(videos)].read_bytes()
            free = struct.pack(">Q", number) + padding[len(video) :]
            body = video + struct.pack(">I4s", len(free) + 8, b"free") + free
            file.write(pages)
            file.write(member(f"http://example.org/{number}.mp4", body))
    return video_count, video_count * page_count


def measure_memory(simdb: Path, folder: Path, work: Path, gigabytes: float) -> bool:
    archive, store = work / "large.warc.gz", work / "large.simdb"
    videos = [path for path in files_in(folder) if path.suffix == ".mp4"]
    if not videos:
        sys.exit(
            "error: the large archive is made from .mp4 files; give a folder with some, or --gigabytes 0"
        )
    video_count, page_count = write_large_archive(archive, videos, gigabytes)
    seconds, peak_bytes = ingest(simdb, store, archive)
    stored_count = len(lines(simdb, "list", store))
    print("\n| Archive | Other records | Videos stored | Seconds | Peak memory |")
    print("| --- | --- | --- | --- | --- |")
    cells = f"{archive.stat().st_size / 1e9:.1f} GB | {page_count:,} | {stored_count} of {video_count}"
    print(f"| {cells} | {seconds:.1f} | {peak_bytes / 1e6:.0f} MB |")
    return stored_count == video_count


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, help="videos to crawl, in place of generated ones")
    parser.add_argument("--pairs", type=int, default=30, help="generated originals, each with a copy")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--gigabytes", type=float, default=10, help="of the large archive; 0 for none")
    parser.add_argument("--simdb", type=Path, help="a build to use, in place of a new release build")
    arguments = parser.parse_args()
    if not shutil.which("wget"):
        sys.exit("error: this needs wget; install it with your package manager")
    simdb = arguments.simdb or build_simdb()
    (ROOT / "target").mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=ROOT / "target") as name:
        work = Path(name).resolve()
        folder = (arguments.folder or work / "videos").resolve()
        if not arguments.folder:
            say("making videos")
            make_pairs(folder, arguments.pairs, int(os.environ.get("SIMDB_SEED", "0")))
        is_right = compare(simdb, folder, work, arguments.runs)
        if arguments.gigabytes:
            is_right &= measure_memory(simdb, folder, work, arguments.gigabytes)
    if not is_right:
        sys.exit("error: an archive did not give what its videos give")


if __name__ == "__main__":
    main()
