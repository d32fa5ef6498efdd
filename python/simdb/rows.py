"""Lists of results, which turn into a DataFrame in one call."""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import fields
from typing import TYPE_CHECKING, Any, TypeVar, overload

from simdb.errors import Error
from simdb.records import Cluster, Hit, Member, Record, Report, Stage

if TYPE_CHECKING:
    import pandas
    from typing_extensions import Self

R = TypeVar("R", bound=Record)

_SHOWN_ROWS = 10
_SHOWN_CHARACTERS = 240


class Rows(Sequence[R]):
    """A read-only list of records. Each becomes a Python object only when it is asked for."""

    def __init__(self, kind: type[R], records: Sequence[R]) -> None:
        self._kind = kind
        self._records = records

    @property
    def columns(self) -> list[str]:
        """The names of the records' fields."""
        return [field.name for field in fields(self._kind)]

    def to_dicts(self) -> list[dict[str, Any]]:
        """A dictionary for each record, as `json.dumps` and `polars.DataFrame` take them."""
        columns = self.columns
        return [{name: _plain(getattr(record, name)) for name in columns} for record in self]

    def to_pandas(self) -> pandas.DataFrame:
        """A row for each record, and a column for each field, even if there are no records."""
        import pandas

        def column(values: list[Any]) -> pandas.Series[Any]:
            try:
                return pandas.Series(values)
            except UnicodeEncodeError:
                # Arrow's strings cannot hold a name that is not UTF-8.
                return pandas.Series(values, dtype=object)

        rows = self.to_dicts()
        return pandas.DataFrame({name: column([row[name] for row in rows]) for name in self.columns})

    def __len__(self) -> int:
        return len(self._records)

    def __iter__(self) -> Iterator[R]:
        return map(self._records.__getitem__, range(len(self)))

    @overload
    def __getitem__(self, index: int) -> R: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> R | Self:
        if not isinstance(index, slice):
            return self._records[range(len(self))[index]]
        part = object.__new__(type(self))
        vars(part).update(vars(self), _records=[self._records[row] for row in range(len(self))[index]])
        return part

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, Rows | list) else NotImplemented

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_records": list(self)}

    def __repr__(self) -> str:
        lines = [repr(record) for record in self[:_SHOWN_ROWS]]
        lines = [line if len(line) <= _SHOWN_CHARACTERS else f"{line[:_SHOWN_CHARACTERS]}…" for line in lines]
        if len(self) > len(lines):
            lines.append(f"… and {len(self) - len(lines):,} more")
        return "[" + ",\n ".join(lines) + "]"


class Hits(Rows[Hit]):
    """What a search found: query after query, and for each the best first.

    `queries` lists all that were given. `failed` has the error of each that was blank or unreadable, and
    `stages` what `explain=True` gathered.
    """

    def __init__(
        self,
        records: Sequence[Hit],
        queries: Sequence[Hashable],
        failed: Mapping[Hashable, Error],
        stages: Sequence[Stage],
    ) -> None:
        super().__init__(Hit, records)
        self.queries = queries
        self.failed = failed
        self.stages = stages

    def by_query(self) -> dict[Hashable, Rows[Hit]]:
        """The hits of each query that did not fail, even if it has none."""
        found: dict[Hashable, list[Hit]] = {query: [] for query in self.queries if query not in self.failed}
        for hit in self:
            found[hit.query].append(hit)
        return {query: Rows(Hit, hits) for query, hits in found.items()}


class Clusters(Rows[Cluster]):
    """Groups of two or more items."""

    def __init__(self, records: Sequence[Cluster]) -> None:
        super().__init__(Cluster, records)

    def members(self) -> Rows[Member]:
        """The items of all clusters, each with its cluster's id."""
        return Rows(Member, [member for cluster in self for member in cluster.items])


class Reports(Rows[Report]):
    """What became of each input of an ingest."""

    def __init__(self, records: Sequence[Report]) -> None:
        super().__init__(Report, records)

    def counts(self) -> Counter[str]:
        """The number of inputs of each status."""
        return Counter(report.status for report in self)


def _plain(value: Any) -> Any:
    if isinstance(value, list):
        return [_plain(part) for part in value]
    return value.to_dict() if isinstance(value, Record) else value
