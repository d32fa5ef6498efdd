"""Has an installed `simdb` find a copy among the sample videos, and serve its page."""

import json
import re
import subprocess
import sys
import urllib.request
from pathlib import Path
from urllib.parse import urljoin

simdb, samples = sys.argv[1], Path(sys.argv[2])
COPIES = {"colonies.mp4", "colonies-cropped.mkv"}


def run(*arguments):
    printed = subprocess.run([simdb, *arguments, "--json"], stdout=subprocess.PIPE, check=True).stdout
    return [json.loads(line) for line in printed.splitlines()]


def fetch(url):
    with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(url, timeout=120) as response:
        return response.read()


run("ingest", "tool.simdb", *(samples / name for name in [*COPIES, "lava.mp4"]))
[cluster] = run("clusters", "tool.simdb")
assert {Path(item["name"]).name for item in cluster["items"]} == COPIES, cluster

with subprocess.Popen(
    [simdb, "serve", "tool.simdb", "--port", "0", "--json"], stdout=subprocess.PIPE
) as server:
    try:
        url = json.loads(server.stdout.readline())["url"]
        assets = re.findall(r'(?:src|href)="(/[^"]+\.(?:js|css))"', fetch(url).decode())
        assert {Path(asset).suffix for asset in assets} == {".js", ".css"}, assets
        assert all(fetch(urljoin(url, asset)) for asset in assets)
        assert cluster["id"].encode() in fetch(urljoin(url, "/api/clusters"))
    finally:
        server.terminate()
