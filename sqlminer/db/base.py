"""The step runner: what mining needs from any database."""

import secrets
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from itertools import count
from types import SimpleNamespace as Row
from typing import Any, Literal

from sqlminer.db.foreign import Foreign
from sqlminer.db.render import Renderer, ViewRenderer
from sqlminer.db.steps import ANY, Call, Rows
from sqlminer.db.values import Column, Table, Union, Verbatim
from sqlminer.errors import SqlminerError, listing

Kind = Literal["TABLE", "VIEW"]
#: Ends the comment of every object that sqlminer made, and may therefore replace.
MARK = "(sqlminer)"


class Database(ABC):
    dialect: str
    #: False while writing a script: there are no rows to plan by, so every level is written out.
    live = True
    #: Whether it can read files, and the numbers and dates that people write in them.
    reads_files = True
    distributed = False
    #: Whether the model's views may be recursive.
    has_recursion = True
    #: False where a step is run only if the result needs it.
    runs_every_step = True
    #: Where the source's tables and queries are, if in PostgreSQL or SQLite.
    foreign: Foreign | None = None

    def __init__(self) -> None:
        self.show_sql = False
        self.prefix = f"sqlminer_{secrets.token_hex(3)}"
        self._scratch: dict[Table, Kind] = {}
        self._numbers = count(1)

    def table(self, call: Call) -> Table:
        """Store a step's rows in a scratch table."""
        table = self._reserve("TABLE", call.step.name)
        return Table(table.parts, self._store("TABLE", table, call))

    def gather(self, call: Call) -> Table:
        """The same, for rows that do not grow with the baskets. A cluster hands them to its driver."""
        return self.table(call)

    def read(self, call: Call, stand_in: Call | None = None) -> Table:
        """The same, for a step over the user's own tables, which a script cannot see."""
        return self.table(call)

    def view(self, call: Call) -> Table:
        """Name a step's rows without computing them."""
        table = self._reserve("VIEW", call.step.name)
        self._store("VIEW", table, call)
        return Table(table.parts, lambda: self.count(table))

    def is_scratch(self, table: Table) -> bool:
        return table in self._scratch

    def is_stored(self, rows: Rows) -> bool:
        """Whether these are a table's own rows, which are quick to read and the same each time."""
        return False

    def snapshot(self) -> AbstractContextManager[None]:
        """Within it, no step sees what other connections write meanwhile."""
        return nullcontext()

    def union(self, parts: Sequence[Rows]) -> Rows:
        """By name: after a join with USING, Spark puts the columns of `t.*` in another order."""
        if len(parts) == 1:
            return parts[0]
        names = tuple(map(Column, self.columns(parts[0]))) if self.distributed else Verbatim("*")
        return ANY.union(
            queries=Union(tuple(ANY.project(columns=names, source=part) for part in parts))
        )

    def rows(self, call: Call) -> list[Row]:
        """A few rows for Python to stop, guard, plan or report by."""
        names, rows = self.run(call)
        return [Row(**dict(zip(names, row, strict=True))) for row in rows]

    def row(self, call: Call) -> Row:
        return self.rows(call)[0]

    def peek(self, call: Call) -> Row | None:
        """A row to warn or plan by, if steps are run now."""
        return self.row(call) if self.live else None

    def may_exceed(self, table: Table, rows: int) -> bool:
        """Whether a table has more rows than these, or may have when its step is run."""
        return not self.live or table.rows > rows

    def count(self, rows: Rows) -> int:
        return int(self.row(ANY.count_rows(source=rows)).row_count)

    def check(self, call: Call, problem: str) -> None:
        """Refuse to go on if the step finds any `example` of the problem."""
        if rows := self.rows(call):
            examples = listing(row.example for row in rows)
            raise SqlminerError(problem.replace("{examples}", examples))

    @contextmanager
    def checking_keys(self, table: Table, problem: str) -> Iterator[None]:
        """By the end of the block, refuse to go on if two rows have the same `key`."""
        self.check(ANY.same_key(source=table), problem)
        yield

    def drop(self, *tables: object) -> None:
        """Drop those that are scratch tables."""
        ours = (table for table in tables if isinstance(table, Table) and table in self._scratch)
        self._discard([(self._scratch.pop(table), table) for table in ours])

    def render(
        self, call: Call, renamed: Mapping[Table, Table] | None = None, as_view: bool = False
    ) -> str:
        how = self.dialect, self.show_sql or not self.live, renamed or {}
        return ViewRenderer(*how).view(call) if as_view else Renderer(*how).statement(call)

    def run(self, call: Call, about: Call | None = None) -> tuple[list[str], list[tuple[Any, ...]]]:
        """Execute a statement. One that only stores a step's rows goes by the name of that step."""
        return self._run(str((about or call).step), self._shown(call, about or call))

    def _shown(self, call: Call, about: Call) -> str:
        sql = self.render(call)
        if self.show_sql:
            print(f"-- {about.step}\n{about.step.about}\n{sql};\n", file=sys.stderr)
        return sql

    @contextmanager
    def scratch(self, only_on_failure: bool = False) -> Iterator[None]:
        """When the block ends, drop what it made."""
        kept = set(self._scratch)
        try:
            yield
            if only_on_failure:
                kept = set(self._scratch)
        finally:
            self.drop(*[table for table in reversed(self._scratch) if table not in kept])

    def refuse_to_replace(self, schema: str, names: Collection[str]) -> None:
        objects = self.objects(schema).items()
        if taken := sorted(
            name for name, (_, ours) in objects if not ours and name.lower() in names
        ):
            raise SqlminerError(
                f"Schema {schema!r} has {listing(taken)}, which sqlminer did not make and will "
                "not replace. Choose another name."
            )

    def unpublished(self, schema: str) -> AbstractContextManager["Publish"]:
        """For a model that only this process reads: its views stay queries, and it has no comments."""

        def keep(kind: Kind, name: str, call: Call, comments: Mapping[str, str]) -> Rows:
            if kind == "VIEW":
                return call
            table = self.place(schema, name)
            return Table(table.parts, self._keep(table, call))

        return nullcontext(keep)

    def _keep(self, table: Table, call: Call) -> int | Callable[[], int]:
        """Make a table that outlasts the scratch ones."""
        return self._store("TABLE", table, call)

    def place(self, *names: str) -> Table:
        """A schema, or an object in one, in the database that holds the model."""
        return Table(names)

    def source_file(self) -> str | None:
        """The file of the database in which the source's names resolve, if it has one."""
        return None

    def home(self, schema: str) -> str:
        """The schema that holds the tables behind a model's views."""
        return schema

    def slices(self, rows: int) -> int:
        """Into how many parts to cut a step over this many rows that cannot spill to disk."""
        return 1

    def memory(self) -> int:
        """The limit in bytes, where it is known."""
        return 2**62

    def has_room(self, size: int) -> bool:
        """Whether a scratch table of this many bytes is cheaper than making its rows twice."""
        return False

    def counting_in_arrays(self) -> AbstractContextManager[None]:
        """Around a step that groups many rows by one small integer."""
        return nullcontext()

    def _reserve(self, kind: Kind, name: str) -> Table:
        table = Table((f"{self.prefix}_{name}_{next(self._numbers)}",))
        self._scratch[table] = kind
        return table

    @abstractmethod
    def _run(self, step: str, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        """Execute one statement; return its column names and rows."""

    @abstractmethod
    def _store(self, kind: Kind, table: Table, call: Call) -> int | Callable[[], int]:
        """Make a scratch table or view; return a table's number of rows."""

    @abstractmethod
    def _discard(self, tables: list[tuple[Kind, Table]]) -> None: ...

    @abstractmethod
    def relation(self, call: Call) -> Any:
        """A step's rows, in the database's own kind of lazy frame."""

    @abstractmethod
    def columns(self, rows: Rows) -> dict[str, str]:
        """The name and type, in DuckDB's spelling, of each column."""

    @abstractmethod
    def register(self, data: object) -> Table:
        """Make a frame or an Arrow table readable as a scratch view."""

    @abstractmethod
    def user_expression(self, text: str, option: str) -> Verbatim: ...

    @abstractmethod
    def user_query(self, text: str) -> Verbatim: ...

    @abstractmethod
    def table_names(self) -> list[str]:
        """The tables that a user might mean, for a message."""

    @abstractmethod
    def objects(self, schema: str) -> dict[str, tuple[Kind, bool]]:
        """The tables and views in a schema: their kind, and whether sqlminer made them."""

    @abstractmethod
    def publishing(
        self, schema: str, replacing: Collection[str]
    ) -> AbstractContextManager["Publish"]:
        """Replace our objects of these names by what the block publishes: all of it, or nothing."""


#: Stores a step as a table or view of a name, with comments on its columns and, under "", on itself.
Publish = Callable[[Kind, str, Call, Mapping[str, str]], Rows]
