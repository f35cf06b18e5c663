"""How a view is declared, and how it and the stored counts are added to a model."""

import tomllib
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from importlib.resources import files

from sqlminer.db.base import Database, Kind, Publish
from sqlminer.db.steps import ANY, Call, Rows, Step
from sqlminer.store.stored import Stored


@cache
def glossary() -> dict[str, str]:
    """The comments of the columns that several views have."""
    return tomllib.loads(files(__package__).joinpath("columns.toml").read_text(encoding="utf-8"))


@dataclass(frozen=True)
class View:
    name: str
    #: A step, which `Stored.derive` completes; or a function that gives the finished rows.
    rows: Step | Callable[[Stored], Rows]
    about: str
    #: The comments of its columns, where the glossary has none or another.
    columns: Mapping[str, str] = field(default_factory=dict)
    wanted: Callable[[Stored], object] = lambda model: True
    as_table: Callable[[Stored], object] = lambda model: False
    #: Best first, where the usual measures do not say.
    order: str = ""
    #: The columns that a table for people leaves out.
    details: tuple[str, ...] = ()
    #: Whether an export has it unless asked otherwise. Those left out can be far larger than the rules.
    exported: bool = False

    @property
    def comments(self) -> dict[str, str]:
        """By column; its own is under the empty name."""
        return (
            {"": self.about}
            if self.name[0] == "_"
            else {"": self.about, **glossary(), **self.columns}
        )


@dataclass(frozen=True)
class Writer:
    """Adds objects to a model. Without `publish`, its tables are scratch and its views stay queries."""

    db: Database
    publish: Publish | None = None

    def tables(
        self, model: Stored, tables: Mapping[str, Rows | None], about: Mapping[str, str]
    ) -> Stored:
        for name, rows in tables.items():
            if rows:
                model = self._write(model, "TABLE", name, rows, {"": about[name]})
        return model

    def views(self, model: Stored, views: Iterable[View]) -> Stored:
        for view in views:
            if view.wanted(model):
                rows = model.derive(view.rows) if isinstance(view.rows, Step) else view.rows(model)
                kind: Kind = "TABLE" if view.as_table(model) else "VIEW"
                model = self._write(model, kind, view.name, rows, view.comments)
        return model

    def _write(
        self, model: Stored, kind: Kind, name: str, rows: Rows, comments: Mapping[str, str]
    ) -> Stored:
        call = rows if isinstance(rows, Call) else ANY.everything(source=rows)
        if self.publish:
            table = self.publish(kind, name, call, comments)
        else:
            table = self.db.table(call) if kind == "TABLE" else call
        return replace(model, objects={**model.objects, name: table})
