"""A database that writes its steps down as the CTEs of one SELECT, and keeps those that a view needs."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlminer.db.base import Kind, Publish
from sqlminer.db.render import Renderer, inside
from sqlminer.db.script import SCRIPT, Script
from sqlminer.db.steps import ANY, Call, Rows, Topic, named_in
from sqlminer.db.values import Alias, Column, Cte, Table, Verbatim

SELECT = Topic("select")
# DuckDB 1.4 keeps a copy of a whole WITH clause for each of its steps, which makes gigabytes of a
# long one. So each clause is short, and the later steps stand in a subquery.
_STEPS_PER_WITH = 3


@dataclass(frozen=True)
class _Step:
    call: Call
    materialized: bool
    #: The steps that it reads, each with the one that stands in for it behind its guards.
    reads: Mapping[Table, Table]


class Select(Script):
    runs_every_step = False

    def __init__(self, group_columns: int) -> None:
        super().__init__(group_columns)
        self._steps: dict[Table, _Step] = {}
        self._guarded: dict[Table, Table] = {}
        #: Guards that read no step, and so stand before the next one.
        self._waiting: list[Table] = []

    @contextmanager
    def working(self, **limits: str) -> Iterator[None]:
        with self.con:
            self.check(SCRIPT.divides_wholly(), "Turn the setting {examples} off.")
            yield

    def check(self, call: Call, problem: str) -> None:
        """A CTE that nothing reads is never run. So later steps read what was checked through its
        guard, which thus comes before them, and is left out with them.
        """
        guard = self._reserve("TABLE", "check")
        self._record(guard, SCRIPT.fail(examples=call, problem=problem), materialized=True)
        if reads := self._steps[guard].reads:
            self._put_behind(guard, max(reads, key=list(self._steps).index))
        else:
            self._waiting.append(guard)

    @contextmanager
    def publishing(self, schema: str, replacing: Collection[str]) -> Iterator[Publish]:
        def publish(kind: Kind, name: str, call: Call, comments: Mapping[str, str]) -> Table:
            self._store(kind, table := self._reserve(kind, name.strip("_")), call)
            return table

        yield publish

    def read(self, call: Call, stand_in: Call | None = None) -> Table:
        return self._add(super().read(call, stand_in), call, materialized=True)

    def drop(self, *tables: object) -> None:
        """A step can be read until the query ends."""

    def statement(
        self,
        view: Rows,
        first: Sequence[Cte] = (),
        parameters: frozenset[str] = frozenset(),
        replaced: Mapping[str, Any] | None = None,
    ) -> str:
        """A view's query. For the body of a macro, give the macro's `parameters`, the steps that come
        `first`, and for each column that is to be `replaced` a function of it.
        """
        assert isinstance(view, Table)  # as it was published here
        needed, plain = {last := self._guarded.get(view, view)}, Renderer(self.dialect, pretty=True)
        steps = []
        for name, step in reversed(self._steps.items()):
            if name in needed:
                needed.update(step.reads.values())
                text = Renderer(self.dialect, True, step.reads, parameters).value(step.call)
                steps.append(Cte(name, Verbatim(text), step.materialized))
        inner = {name: Column(inside(name, parameters)) for name in self.columns(view)}
        columns = (Alias((replaced or {}).get(n, lambda c: c)(c), n) for n, c in inner.items())
        # Outside a macro no column was renamed, and a catalog may add some that are not known here.
        shown = tuple(columns) if parameters else Verbatim("*")
        query, ordered = ANY.project(source=last, columns=shown), (*first, *reversed(steps))
        for start in reversed(range(0, len(ordered), _STEPS_PER_WITH)):
            some = ordered[start : start + _STEPS_PER_WITH]
            query = SELECT.query(steps=some, rows=Verbatim(plain.statement(query)))
            query = ANY.everything(source=query) if start else query
        return plain.statement(query)

    def _store(self, kind: Kind, table: Table, call: Call) -> int:
        self._add(table, call, materialized=kind == "TABLE")
        return super()._store(kind, table, call)

    def _write(self, *calls: Call, about: Call | None = None) -> None:
        """There are no statements."""

    def _add(self, table: Table, call: Call, materialized: bool) -> Table:
        self._record(table, call, materialized)
        while self._waiting:
            self._put_behind(self._waiting.pop(), table)
        return table

    def _record(self, table: Table, call: Call, materialized: bool) -> None:
        reads = {t: self._guarded.get(t, t) for t in named_in(call, Table) if t in self._steps}
        self._steps[table] = _Step(call, materialized, reads)

    def _put_behind(self, guard: Table, table: Table) -> None:
        checked = self._reserve("VIEW", "checked")
        self._record(checked, SELECT.guarded(rows=table, guard=guard), materialized=False)
        self._guarded[table] = checked
