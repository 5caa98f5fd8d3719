"""The bridge to esper: each row of a table is an esper entity, whose components are live views of that row."""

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


def register(table: Table, ids: Array) -> Array:
    """Makes an esper entity for each id, and returns them. Of named components, esper holds the first."""
    entities, families = [], table.families.items()
    for permanent_id in ids.tolist():
        entities.append(entity := esper.create_entity())
        for family, path in families:
            live: Any = Live()
            _place(live, (table, path, permanent_id))
            esper.add_component(entity, live, family)
    return np.array(entities, np.int64)


def unregister(entities: Array) -> None:
    for entity in entities.tolist():
        esper.delete_entity(entity, immediate=True)
