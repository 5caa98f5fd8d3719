"""The bridge to esper: each row of a table is an esper entity, whose components are live views of that row.

Most rows come and go unread, so they are registered only when a query or a lookup reaches esper's own records.
"""

from collections.abc import Callable, Collection
from typing import Any

import esper
import numpy as np

from components.component import Array
from components.storage.table import Table


class Live:
    """One entity's component. It finds its row by permanent id at each use, so it follows the row as others die."""

    __slots__ = ("_where",)
    _where: tuple[Table, str, int]

    @property
    def id(self) -> int:
        return self._where[2]

    @property
    def kind(self) -> str:
        return self._where[0].name

    def __repr__(self) -> str:
        table, path, _ = self._where
        if table.row_of(self.id) is None:
            return f"<{path} of {self.kind} {self.id}: gone>"
        fields = [*table.components[path].columns(), *dict(table.components[path].states())]
        values = ", ".join(
            f"{field}={np.array2string(np.asarray(getattr(self, field)), threshold=8)}" for field in fields
        )
        return f"<{path} of {self.kind} {self.id}: {values}>"

    def __getattr__(self, field: str) -> Any:
        table, path, _ = self._where
        if f"{path}.{field}" in table.columns:
            return table.columns[f"{path}.{field}"][self._row()]
        return getattr(table.components[path], field)

    def __setattr__(self, field: str, value: Any) -> None:
        table, path, _ = self._where
        if f"{path}.{field}" not in table.columns:
            raise AttributeError(f"{path}.{field} is not a per-entity value")
        table.columns[f"{path}.{field}"][self._row()] = value

    def _row(self) -> int:
        row = self._where[0].row_of(self.id)
        if row is None:
            raise LookupError(f"{self.kind} {self.id} is no longer in the world")
        return row


_place = vars(Live)["_where"].__set__


class Views:
    """Keeps esper's current world in step with some tables. A row's `entity` is 0 until it is registered."""

    def __init__(self, tables: Collection[Table]) -> None:
        self._tables, self._stale = tables, False
        self._registered: dict[Table, Array] = {}
        # esper has no hook for a query, but all its functions read these two.
        vars(esper).update(_entities=Records(self.refresh), _components=Records(self.refresh))

    def outdate(self) -> None:
        """Notes that rows have come or gone."""
        self._stale = True
        esper.clear_cache()

    def refresh(self) -> None:
        if self._stale:
            self._stale = False
            for table in self._tables:
                entities = table.columns["entity"]
                for gone in np.setdiff1d(self._registered.get(table, entities[:0]), entities).tolist():
                    esper.delete_entity(gone, immediate=True)
                new = np.flatnonzero(entities == 0)
                entities[new] = [_register(table, permanent_id) for permanent_id in table.id[new].tolist()]
                self._registered[table] = entities.copy()


def _refreshing(method: Callable[..., Any]) -> Callable[..., Any]:
    def read(records: "Records", *arguments: Any) -> Any:
        records.refresh()
        return method(records, *arguments)

    return read


class Records(dict[Any, Any]):
    """One of esper's dictionaries, which is brought up to date whenever it is read."""

    def __init__(self, refresh: Callable[[], None]) -> None:
        self.refresh = refresh

    __getitem__, __contains__ = _refreshing(dict.__getitem__), _refreshing(dict.__contains__)
    __iter__, get = _refreshing(dict.__iter__), _refreshing(dict.get)


def _register(table: Table, permanent_id: int) -> int:
    """Makes a row an esper entity. Of several components of one class, such as eyes, esper gets only the first."""
    entity = esper.create_entity()
    for family, path in table.families.items():
        live: Any = Live()
        _place(live, (table, path, permanent_id))
        esper.add_component(entity, live, family)
    return entity
