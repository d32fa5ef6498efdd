"""A running `simdb serve`, and a client of it."""

import json
import signal
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.client import HTTPConnection
from pathlib import Path
from typing import Any


class RefusedError(Exception):
    """An answer whose status is not 200."""


class Client:
    def __init__(self, port: int) -> None:
        self.connection = HTTPConnection("127.0.0.1", port, timeout=60)

    def fetch(self, route: str, body: str | bytes | None = None) -> bytes:
        self.connection.request("GET" if body is None else "POST", route, body)
        response = self.connection.getresponse()
        answer = response.read()
        if response.status != 200:
            raise RefusedError(f"{route}: {response.status} {answer!r}")
        return answer

    def json(self, route: str) -> dict[str, Any]:
        return dict(json.loads(self.fetch(route)))

    def time_ms(self, routes: list[str]) -> float:
        start = time.perf_counter()
        for route in routes:
            self.fetch(route)
        return (time.perf_counter() - start) * 1e3


@contextmanager
def running(command: list[str | Path], stdout: int = subprocess.PIPE) -> Iterator[subprocess.Popen[bytes]]:
    with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=stdout) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            process.communicate()


@contextmanager
def serving(simdb: Path, store: Path) -> Iterator[tuple[int, int]]:
    """Gives the port and the process id."""
    with running([simdb, "serve", store, "--port", "0", "--json"]) as server:
        assert server.stdout
        yield json.loads(server.stdout.readline())["port"], server.pid
