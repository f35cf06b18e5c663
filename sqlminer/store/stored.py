"""A model's objects by name, and the steps that read them."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from types import SimpleNamespace as Row

from sqlminer.db.base import Database
from sqlminer.db.steps import ANY, Call, Rows, Step, Topic
from sqlminer.db.values import Alias, Column
from sqlminer.errors import SqlminerError, did_you_mean, listing
from sqlminer.options import SPECS, Options
from sqlminer.records import Shape
from sqlminer.store import formats

STORE = Topic("model/store")


@dataclass(frozen=True)
class Stored:
    db: Database
    options: Options
    #: The names of the groups' columns.
    by: tuple[str, ...] = ()
    objects: Mapping[str, Rows] = field(default_factory=dict)
    #: For a model of an earlier format, some views as they would be today.
    adapted: Mapping[str, Rows] = field(default_factory=dict)

    @classmethod
    def open(cls, db: Database, schema: str, names: Collection[str]) -> "Stored":
        """`names` are all that a model's objects may have."""
        found = db.objects(schema).items()
        objects = {n: db.place(schema, n) for n, (_, ours) in found if ours and n in names}
        if "_run" not in objects:
            raise SqlminerError(f"There is no model in schema {schema!r}.")
        if (home := db.home(schema)) != schema:
            objects = {name: db.place(home, name) for name in names if name[0] == "_"} | objects
        run = db.row(ANY.everything(source=objects["_run"]))
        adapted = formats.adapted(run, objects)
        columns = list(db.columns(objects["groups"])) if "groups" in objects else []
        by = columns[1 : columns.index("baskets")] if columns else []
        return cls(db, formats.options_of(run), tuple(by), objects, adapted)

    def __getitem__(self, name: str) -> Rows:
        return self.get(name) or self.view(name)  # which says what there is

    def get(self, name: str) -> Rows | None:
        if name in ("_sides", "_wider_itemsets") and name not in self.objects:
            name = "_itemsets"  # without counts of their own, these are the frequent itemsets
        return self.adapted.get(name) or self.objects.get(name)

    def view(self, name: str) -> Rows:
        """A view as it is stored."""
        if name not in (views := self.views):
            why = "" if self.options.max_consequent else " It was mined with --max-consequent 0."
            raise SqlminerError(
                f"This model has no view {name!r}.{why or did_you_mean(name, views)} It has {listing(views)}."
            )
        return self.objects[name]

    def bind(self, step: Step, **given: object) -> Call:
        """A parameter that is not given is the model's object or option of that name."""
        missing = step.parameters - given.keys()
        return step(self.shape, **{name: self._argument(step, name) for name in missing}, **given)

    def rows(self, step: Step, **given: object) -> list[Row]:
        return self.db.rows(self.bind(step, **given))

    def derive(self, step: Step, **given: object) -> Call:
        """A view's rows. Its step reads and makes a group_id, whether or not the model has groups."""
        call = self.bind(step, **given)
        views = call.arguments.keys() & self.views
        rows = self.bind(step, **given | {n: self.with_group(call.arguments[n]) for n in views})
        if not self.shape.grouped:
            return STORE.ungrouped(rows=rows)
        names = tuple(Alias(Column(f"by{at}", "g"), name) for at, name in enumerate(self.by, 1))
        return self.bind(STORE.named, rows=rows, names=names)

    def with_group(self, rows: object) -> object:
        return rows if self.shape.grouped else STORE.one_group(rows=rows)

    def _argument(self, step: Step, name: str) -> object:
        if name == "by":
            return self.by_columns
        if name in SPECS and name not in self.objects:
            return getattr(self.options, name)
        return self.get(name) if name[0] == "_" or f"${name}" in step.conditions else self[name]

    @property
    def views(self) -> list[str]:
        return sorted(name for name in self.objects if not name.startswith("_"))

    @property
    def main_view(self) -> str:
        return "rules" if "rules" in self.objects else "itemsets"

    @cached_property
    def run(self) -> Row:
        return self.db.row(ANY.everything(source=self["run"]))

    @cached_property
    def shape(self) -> Shape:
        return Shape.of(self.options)

    @property
    def by_columns(self) -> tuple[Column, ...]:
        return tuple(map(Column, self.by))

    def in_group(self, row: Row) -> str:
        """Words that name a row's group, to go after others."""
        values = ((name, getattr(row, name)) for name in self.by)
        return "".join(f", in {n} {'NULL' if value is None else value}" for n, value in values)
