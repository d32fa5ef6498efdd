"""The types of arguments and of keyword options. Only type checkers import this."""

from collections.abc import Callable, Iterable, Mapping
from datetime import date
from os import PathLike
from typing import Literal, TypeAlias, TypedDict

from numpy.typing import ArrayLike

from simdb._native import Snapshot, Store, Video
from simdb.records import PointSet, Progress, Report

StrPath: TypeAlias = str | PathLike[str]
Name: TypeAlias = str | bytes | PathLike[str]
Metadata: TypeAlias = Mapping[str, bool | int | float | str]
OtherStore: TypeAlias = Store | Snapshot | StrPath
Content: TypeAlias = ArrayLike | PointSet | Video | StrPath | bytes


class MeasureOptions(TypedDict, total=False):
    metric: str | None
    normalize: str | None
    sample: int | None
    sample_random: int | None
    every: int | None
    kernel: str | None
    width: float | None
    unbiased: bool
    permutations: int | None
    epsilon: float | None
    band: int | None


class CompareOptions(MeasureOptions, total=False):
    descriptor: str | None


class FilterOptions(TypedDict, total=False):
    where: Metadata | None
    words: str | None
    site: str | Iterable[str] | None
    since: str | date | None
    until: str | date | None
    under: StrPath | Iterable[StrPath] | None
    drive: str | None
    min_length: float | None
    max_length: float | None


class SearchOptions(MeasureOptions, FilterOptions, total=False):
    measure: str | None
    top: int | None
    within: float | None
    near_misses: bool
    common: bool
    exhaustive: bool
    recall: float | None
    explain: bool
    also: OtherStore | Iterable[OtherStore] | None


class ClusterOptions(FilterOptions, total=False):
    keep: Literal["best", "earliest"]
    protect: StrPath | Iterable[StrPath] | None
    threshold: float | None
    sort: Literal["gain", "size"]
    top: int | None


class DecoderOptions(TypedDict, total=False):
    ffmpeg: StrPath | None
    timeout: float | None
    max_seconds: float | None
    max_pixels: int | None
    max_frames: int | None
    max_memory: int | None


class DecodeOptions(DecoderOptions, total=False):
    descriptor: str | None


class RedundancyOptions(ClusterOptions, DecoderOptions, total=False):
    progress: Callable[[Progress], object] | None


class IngestOptions(DecodeOptions, total=False):
    metadata: Metadata | None
    listed: StrPath | Iterable[StrPath] | None
    exclude: str | Iterable[str] | None
    dry_run: bool
    defer: bool
    retry_failed: bool
    watch: float | None
    progress: Callable[[Progress], object] | None
    on_report: Callable[[Report], object] | None
    metric: str | None
    element: str | None
    tag: str | None
    id_column: str | None
    time_column: str | None
    columns: str | Iterable[str] | None
    ignore_columns: str | Iterable[str] | None
    delimiter: str | None
    decimal: Literal["point", "comma"] | None
    header: bool | None
