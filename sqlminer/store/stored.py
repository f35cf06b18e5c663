"""A model in a database: its objects by name, and how to add to them."""

import json
import tomllib
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import cache, cached_property
from importlib.resources import files
from types import SimpleNamespace as Row
from typing import Any

from sqlminer.db.base import Database, Kind, Publish
from sqlminer.db.steps import ANY, Call, Rows
from sqlminer.db.values import Alias, Column, Table
from sqlminer.errors import SqlminerError, did_you_mean, listing
from sqlminer.options import Options
from sqlminer.records import Shape

FORMAT_VERSION = 3


@cache
def comments() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("comments.toml").read_text(encoding="utf-8"))


def object_names() -> set[str]:
    """Every name that a model, of any format, may take in its schema."""
    return set(comments()["objects"])


def column_names(lacking: Collection[str]) -> set[str]:
    """Every name that a column of a view other than `run` may have, unless the view is `lacking`."""
    return set().union(
        *(names for view, names in comments().items() if view not in ("objects", "run", *lacking))
    )


@dataclass(frozen=True)
class Stored:
    db: Database
    options: Options
    #: The names of the groups' columns.
    by: tuple[str, ...]
    objects: Mapping[str, Table]

    @classmethod
    def open(cls, db: Database, schema: str) -> "Stored":
        names = [
            name
            for name, (_, ours) in db.objects(schema).items()
            if ours and name in object_names()
        ]
        if "_run" not in names:
            raise SqlminerError(f"There is no model in schema {schema!r}.")
        objects = {name: db.place(schema, name) for name in names}
        if (home := db.home(schema)) != schema:
            objects = {
                name: db.place(home, name) for name in object_names() if name[0] == "_"
            } | objects
        run = db.row(ANY.everything(source=objects["_run"]))
        if run.format_version > FORMAT_VERSION:
            raise SqlminerError(
                f"This model was stored by sqlminer {run.sqlminer_version}, in a newer format. "
                "Upgrade sqlminer, or query its views directly."
            )
        columns = list(db.columns(objects["groups"])) if "groups" in objects else []
        by = columns[1 : columns.index("baskets")] if columns else []
        return cls(db, Options.parse(json.loads(run.options)), tuple(by), objects)

    def __getitem__(self, name: str) -> Table:
        if name in ("_sides", "_wider_itemsets") and name not in self.objects:
            return self["_itemsets"]  # without counts of their own, these are the frequent itemsets
        return self.objects.get(name) or self.view(name)  # which says what there is

    def get(self, name: str) -> Table | None:
        return self.objects.get(name)

    @property
    def views(self) -> list[str]:
        return sorted(name for name in self.objects if not name.startswith("_"))

    def view(self, name: str) -> Table:
        if name not in (views := self.views):
            why = "" if self.options.max_consequent else " It was mined with --max-consequent 0."
            raise SqlminerError(
                f"This model has no view {name!r}.{why or did_you_mean(name, views)} It has {listing(views)}."
            )
        return self.objects[name]

    @property
    def main_view(self) -> str:
        return "rules" if "rules" in self.objects else "itemsets"

    @cached_property
    def run(self) -> Row:
        return self.db.row(ANY.everything(source=self["run"]))

    @cached_property
    def shape(self) -> Shape:
        return Shape.of(self.options, self.db.distributed)

    @property
    def by_columns(self) -> tuple[Column, ...]:
        return tuple(map(Column, self.by))

    @property
    def naming(self) -> dict[str, object]:
        """The two arguments with which a view names its groups."""
        by = tuple(Alias(Column(f"by{at}", "g"), name) for at, name in enumerate(self.by, 1))
        return {"by": by, "_group_names": self.get("_group_names")}


@dataclass(frozen=True)
class Writer:
    """Adds objects to a model. Without `publish` they are scratch, and nothing is stored."""

    db: Database
    publish: Publish | None = None

    def table(self, model: Stored, name: str, rows: Rows) -> Stored:
        return self.write(model, "TABLE", name, rows)

    def view(self, model: Stored, name: str, rows: Rows) -> Stored:
        return self.write(model, "VIEW", name, rows)

    def write(self, model: Stored, kind: Kind, name: str, rows: Rows) -> Stored:
        call = rows if isinstance(rows, Call) else ANY.everything(source=rows)
        texts = {"": comments()["objects"][name]}
        if not name.startswith("_"):
            texts |= comments()["columns"] | comments().get(name, {})
        if self.publish:
            table = self.publish(kind, name, call, texts)
        else:
            table = self.db.table(call) if kind == "TABLE" else self.db.view(call)
        return replace(model, objects={**model.objects, name: table})
