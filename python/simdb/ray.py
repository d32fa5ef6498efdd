"""Ingest and search on many machines, as tasks on Ray: `pip install "simdb[ray]"`.

Call `ray.init` first. Every machine needs simdb and ffmpeg, and must find the files at the same paths.
"""

from __future__ import annotations

import os
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

import ray

from simdb import _native
from simdb.errors import InputError, StateError
from simdb.records import Progress
from simdb.rows import Hits, Reports

if TYPE_CHECKING:
    from typing_extensions import TypeIs, Unpack

    from simdb._options import Content, IngestOptions, SearchOptions, StrPath

__all__ = ["ingest", "search"]

# Several for each worker, so that a slow one does not keep the rest waiting.
_TASKS_PER_WORKER = 4
# The options of an ingest that are no business of its workers.
_CALLER_ONLY = {"listed", "progress", "on_report"}


def ingest(
    store: StrPath,
    paths: StrPath | Iterable[StrPath],
    *,
    scratch: StrPath,
    shares: int | None = None,
    cpus: int = 1,
    retries: int = 3,
    **options: Unpack[IngestOptions],
) -> Reports:
    """Like `simdb.ingest`, but workers read the new files into stores of their own, which are merged here.

    scratch: a folder for those stores, which every machine can write. After an interruption, the same call
        takes up what it finds there.
    shares: about how many tasks to cut the files into; by default four for each worker.
    cpus: the cores of each worker.
    retries: how often Ray starts a share again whose worker died. After that, what is left of it is reported
        as failed, and the next call reads it.
    """
    if options.get("watch") is not None:
        raise InputError("workers cannot watch a folder; call this again to read what is new")
    settings = {name: _reusable(value) for name, value in options.items()}
    for_workers = {name: value for name, value in settings.items() if name not in _CALLER_ONLY}
    progress, count = options.get("progress"), _task_count(shares, cpus)

    def work(files: list[Path]) -> dict[Path, str]:
        losses = {}
        with _tasks(_ingest_share, files, for_workers, cpus=cpus, retries=retries) as tasks:
            for done, (share, task) in enumerate(zip(files, tasks, strict=True)):
                if progress:
                    progress(Progress("shares", done, len(files)))
                try:
                    ray.get(task)
                except ray.exceptions.RayError as error:
                    losses[share] = _reason(error)
        return losses

    return _native.ingest_in_shares(store, _reusable(paths), scratch, count, work, **settings)


def search(
    stores: StrPath | Iterable[StrPath],
    queries: Iterable[Content] | Mapping[Any, Content],
    *,
    cpus: int = 1,
    retries: int = 3,
    **options: Unpack[SearchOptions],
) -> Hits:
    """Like `Store.search_many`, in one ranking over all the stores. Each worker takes some of the queries."""
    paths = [Path(path).absolute() for path in ([stores] if _is_path(stores) else stores)]
    if not paths or options.get("also") is not None:
        raise InputError("give all the stores, one or more, as `stores`")
    if _is_path(queries) or isinstance(queries, bytes | _native.Reader):
        raise TypeError("give the queries as a list or a dictionary")
    if not isinstance(queries, Mapping):
        queries = {os.fspath(it) if _is_path(it) else place: it for place, it in enumerate(queries)}
    # A worker has a current folder of its own.
    entries = [(key, Path(it).absolute() if _is_path(it) else it) for key, it in queries.items()]
    size = len(entries) // _task_count(None, cpus) + 1
    parts = [dict(entries[start : start + size]) for start in range(0, len(entries), size)]
    settings = {name: _reusable(value) for name, value in options.items()}
    with _tasks(_search, parts, {**settings, "also": paths}, cpus=cpus, retries=retries) as tasks:
        # A mistake fails all the tasks at about one moment, which is no safe one to cancel them.
        ray.wait(tasks, num_returns=len(tasks))
        answers: list[Hits] = ray.get(tasks)
    return Hits(
        [hit for hits in answers for hit in hits],
        list(queries),
        {key: error for hits in answers for key, error in hits.failed.items()},
        [stage for hits in answers for stage in hits.stages],
    )


def _ingest_share(share: Path, options: dict[str, Any], cpus: int) -> None:
    _native.set_threads(cpus)
    _native.ingest_share(share, **options)


def _search(queries: dict[Hashable, Content], options: dict[str, Any], cpus: int) -> Hits:
    _native.set_threads(cpus)
    first, *others = options["also"]
    with _native.open(first) as store:
        return store.search_many(queries, **{**options, "also": others})


@contextmanager
def _tasks(
    job: Callable[..., object], parts: Sequence[object], options: dict[str, Any], *, cpus: int, retries: int
) -> Iterator[list[Any]]:
    """Starts a task for each part. After Ctrl-C or an error, none is left running."""
    remote = ray.remote(num_cpus=cpus, max_retries=retries)(job)
    tasks = [remote.remote(part, options, cpus) for part in parts]
    try:
        yield tasks
    except BaseException:
        # Ray can abort the whole process if a task is cancelled as its result comes in.
        _, unfinished = ray.wait(tasks, num_returns=len(tasks), timeout=0, fetch_local=False)
        for task in unfinished:
            ray.cancel(task)
        raise


def _task_count(given: int | None, cpus: int) -> int:
    if cpus < 1 or (given is not None and given < 1):
        raise InputError("`cpus` and `shares` must be 1 or more")
    # Ray would otherwise start a cluster on this machine alone, which hides the mistake.
    if not ray.is_initialized():
        raise StateError("there is no Ray cluster; call `ray.init` first")
    return given or _TASKS_PER_WORKER * max(1, int(ray.cluster_resources().get("CPU", 0)) // cpus)


def _reason(error: Exception) -> str:
    return str(error.cause) if isinstance(error, ray.exceptions.RayTaskError) else type(error).__name__


def _reusable(value: Any) -> Any:
    return list(value) if isinstance(value, Iterator) else value


def _is_path(value: object) -> TypeIs[StrPath]:
    return isinstance(value, str | os.PathLike)
