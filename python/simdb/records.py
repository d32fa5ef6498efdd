"""Results, with the field names that the command line has in `--json`. Times are in seconds."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import asdict, dataclass, fields
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from numpy.typing import ArrayLike


@dataclass(frozen=True, repr=False)
class Record:
    """The base of all results. A field that does not apply is None."""

    def to_dict(self) -> dict[str, Any]:
        """The fields as a dictionary, with those of any records within."""
        return asdict(self)

    def __repr__(self) -> str:
        values = ((field.name, getattr(self, field.name)) for field in fields(self))
        return f"{type(self).__name__}({', '.join(f'{k}={v!r}' for k, v in values if v is not None)})"


@dataclass(frozen=True, eq=False)
class PointSet:
    """Points, one a row, with the time of each if there is one. It goes wherever an array does."""

    points: ArrayLike
    times: ArrayLike | None = None


@dataclass(frozen=True, repr=False)
class Space(Record):
    """The kind of point that a store holds. `simdb.create(path, **space.to_dict())` makes another like it."""

    dimension: int
    element: str
    metric: str
    tag: str
    descriptor: str | None


@dataclass(frozen=True, repr=False)
class Info(Record):
    """The size and state of a store. `pending` items wait for `Store.maintain` to join clusters."""

    store: str
    space: Space
    items: int
    contents: int
    points: int
    seconds: float
    size_bytes: int
    points_bytes: int
    thumbnails_bytes: int
    index_bytes: int
    catalog_bytes: int
    segments: int
    unindexed: int
    pending: int


@dataclass(frozen=True, repr=False, kw_only=True)
class Item(Record):
    """A stored video or point set. Identical items have one `hash`."""

    name: str
    points: int
    seconds: float | None = None
    width: int | None = None
    height: int | None = None
    frame_rate: float | None = None
    codec: str | None = None
    has_sound: bool | None = None
    partial: bool | None = None
    size_bytes: int | None = None
    hash: str
    metadata: dict[str, bool | int | float | str]


@dataclass(frozen=True, repr=False)
class Transform(Record):
    """What was done to the item to give the query. Regions are left, top, width and height, from 0 to 1."""

    mirrored: bool
    degrees: float
    speed: float
    query_region: list[float]
    item_region: list[float]


@dataclass(frozen=True, repr=False)
class Segment(Record):
    """A stretch that a query shares with an item."""

    score: float
    query_start: float
    query_end: float
    item_start: float
    item_end: float
    transform: Transform


@dataclass(frozen=True, repr=False, kw_only=True)
class Pair(Record):
    """How a query stands to an item. The times and the transform are those of the best segment."""

    query: Hashable
    item: str | None
    distance: float
    score: float | None = None
    match: bool | None = None
    statistic: float | None = None
    p_value: float | None = None
    relation: str | None = None
    query_coverage: float | None = None
    item_coverage: float | None = None
    query_start: float | None = None
    query_end: float | None = None
    item_start: float | None = None
    item_end: float | None = None
    transform: Transform | None = None
    segments: list[Segment] | None = None


@dataclass(frozen=True, repr=False, kw_only=True)
class Hit(Pair):
    """A stored item that a search found. `query` is the query's key, name, path or position."""

    item: str
    score: float
    match: bool
    common: bool
    verdict: str | None
    metadata: dict[str, bool | int | float | str]
    store: str


@dataclass(frozen=True, repr=False, kw_only=True)
class Comparison(Pair):
    """How alike two videos or point sets are. A lower distance is more alike."""

    measure: str
    descriptor: str | None
    blank: bool
    query_points: int
    item_points: int


@dataclass(frozen=True, repr=False)
class Stage(Record):
    """What one stage of a search examined, kept and cost."""

    query: Hashable
    stage: str
    unit: str
    examined: int
    kept: int
    seconds: float


@dataclass(frozen=True, repr=False, kw_only=True)
class Member(Item):
    """An item of the cluster whose id is `cluster`. `relation` is how it stands to the copy to `keep`."""

    cluster: str
    keep: bool
    relation: str
    presence: str
    chosen: bool
    retired: bool
    protected: bool
    link: bool
    selected: bool
    gain_bytes: int


@dataclass(frozen=True, repr=False)
class Cluster(Record):
    """Copies of one video, or point sets that lie close together. The first item is the copy to keep."""

    id: str
    size: int
    density: float
    keep: str
    reason: str
    gain_bytes: int
    earliest: str | None
    earliest_date: str | None
    sites: list[str]
    items: list[Member]


@dataclass(frozen=True, repr=False)
class Edge(Record):
    """One of the pairs that clusters are made from."""

    a: str
    b: str
    distance: float


@dataclass(frozen=True, repr=False)
class Sighting(Record):
    """One place where common footage occurs."""

    name: str
    start: float
    end: float


@dataclass(frozen=True, repr=False)
class CommonFootage(Record):
    """Footage that many otherwise different videos share, such as an intro."""

    seconds: float
    videos: int
    items: list[Sighting]


@dataclass(frozen=True, repr=False)
class Finding(Record):
    """Whether the copy to `keep` makes a file needless. If not, `reason` says why."""

    name: str
    keep: str
    size_bytes: int
    redundant: bool
    reason: str | None


@dataclass(frozen=True, repr=False)
class Evaluation(Record):
    """How well a measure ranks items of one label first. `curve` has pairs of recall and precision."""

    measure: str
    map: float
    queries: int
    seconds_per_comparison: float
    seconds_per_item: float
    curve: list[tuple[float, float]]


@dataclass(frozen=True, repr=False)
class Report(Record):
    """What became of one input: added, updated, moved, unchanged, skipped or failed."""

    name: str
    status: str
    cause: str | None
    reason: str | None
    points: int
    seconds: float


@dataclass(frozen=True, repr=False)
class Progress(Record):
    """How far a stage of a long call has come. `total` is 0 if it is not known."""

    stage: str
    done: int
    total: int


@dataclass(frozen=True, repr=False)
class Merger(Record):
    """What a merge did. `renamed` gives the new name of each item whose own was taken."""

    source: str
    added: int
    unchanged: int
    renamed: dict[str, str]
    marks: int
    overruled: int


@dataclass(frozen=True, repr=False)
class Relocation(Record):
    """What a relocation did. `moved` gives each item's new name, and `left` why each other one stayed."""

    moved: dict[str, str]
    left: dict[str, str]


@dataclass(frozen=True, repr=False)
class Compaction(Record):
    """What a compaction did. The paths in `left_behind` may still hold removed items."""

    before_bytes: int
    after_bytes: int
    left_behind: list[str]


@dataclass(frozen=True, repr=False)
class Damage(Record):
    """A damaged place in a store's files."""

    file: str
    offset_bytes: int | None
    cause: str


@dataclass(frozen=True, repr=False)
class Loss(Record):
    """An item whose records are damaged, and what of it is `lost`."""

    name: str
    lost: str


@dataclass(frozen=True, repr=False)
class Verification(Record):
    """What a check of a store found."""

    sound: bool
    items: int
    damage: list[Damage]
    affected: list[Loss]


@dataclass(frozen=True, repr=False)
class Repair(Record):
    """What a repair did. Damaged files are in the folders of `set_aside`."""

    repaired: bool
    items: int
    damage: list[Damage]
    losses: list[Loss]
    unknown_losses: bool
    set_aside: list[str]
