"""The step runner: what mining needs from any database."""

import secrets
import sys
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, contextmanager, nullcontext
from types import SimpleNamespace as Row
from typing import Any

from sqlglot.dialects.dialect import DialectType

from sqlminer.db import statements, templates
from sqlminer.db.statements import Kind, Statement
from sqlminer.db.templates import Table, Verbatim
from sqlminer.errors import SqlminerError, listing

# Scratch names differ from any user's, and stay the same within a process so that rendered
# statements can be reused.
_SCRATCH = f"sqlminer_{secrets.token_hex(3)}"
#: Ends the comment of every object that sqlminer made, and may therefore replace.
MARK = "(sqlminer)"


class Database(ABC):
    """Runs steps. What a step makes is bound, for later steps, under the name of its file."""

    dialect: DialectType
    #: False while writing a script: there are no rows to plan by, so every level is written out.
    live = True
    #: Whether it can read files, and the numbers and dates that people write in them.
    reads_files = True
    pretty = False
    prefix = _SCRATCH

    def __init__(self) -> None:
        self.show_sql = False
        self.names: dict[str, Any] = {}
        self._scratch: dict[Table, Kind] = {}
        self._made: Counter[str] = Counter()

    def bind(self, **bindings: Any) -> None:
        self.names.update(bindings)

    def table(self, step: str, name: str | None = None, /, **bindings: Any) -> Table:
        """Store the step's rows in a scratch table."""
        return self._make("TABLE", step, name, self.render(step, **bindings))

    def view(self, step: str, name: str | None = None, /, **bindings: Any) -> Table:
        """Name the step's rows without computing them."""
        return self._make("VIEW", step, name, self.render(step, **bindings))

    def union(self, name: str, parts: Sequence[Table]) -> Table:
        if len(parts) == 1:
            self.names[name] = parts[0]
        else:
            view = self._make(
                "VIEW", "", name, statements.union(parts, self.columns(parts[0])).sql(self.dialect)
            )
            self.names[name] = Table(view.parts, lambda: sum(part.rows for part in parts))
        return self.names[name]  # type: ignore[no-any-return]

    def rows(self, step: str, /, **bindings: Any) -> list[Row]:
        """A few rows for Python to stop, guard, plan or report by."""
        names, rows = self.run(step, self.render(step, **bindings))
        return [Row(**dict(zip(names, row, strict=True))) for row in rows]

    def row(self, step: str, /, **bindings: Any) -> Row:
        return self.rows(step, **bindings)[0]

    def check(self, step: str, problem: str, /, **bindings: Any) -> None:
        """Refuse to go on if the step finds any `example` of the problem."""
        if rows := self.rows(step, **bindings):
            examples = listing(row.example for row in rows)
            raise SqlminerError(problem.replace("{examples}", examples))

    def columns(self, table: Table) -> dict[str, str]:
        return self.describe("sources/everything", source=table)

    def drop(self, *tables: Table) -> None:
        for table in tables:
            if table in self._scratch:
                self._discard(self._scratch.pop(table), table)

    def render(self, step: str, /, **bindings: Any) -> str:
        return templates.render(
            step, self.names | bindings, self.dialect, self.show_sql or self.pretty
        )

    def execute(self, step: str, statement: Statement) -> list[tuple[Any, ...]]:
        return self.run(step, statement.sql(self.dialect, copy=False))[1]

    def run(self, step: str, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        self._show(step, sql)
        return self._run(step, sql)

    def _show(self, step: str, sql: str) -> None:
        if self.show_sql and step:
            print(f"-- {step}.sql\n{templates.header(step)}\n{sql};\n", file=sys.stderr)
        elif self.show_sql:
            print(f"{sql};\n", file=sys.stderr)

    @contextmanager
    def scratch(self, only_on_failure: bool = False) -> Iterator[None]:
        """When the block ends, drop what it made and forget what it bound."""
        kept, names = set(self._scratch), dict(self.names)
        try:
            yield
            if only_on_failure:
                kept, names = set(self._scratch), self.names
        finally:
            self.names = names
            self.drop(*(table for table in reversed(self._scratch) if table not in kept))

    def refuse_to_replace(self, schema: str, names: Collection[str]) -> None:
        objects = self.objects(schema).items()
        if taken := sorted(
            name for name, (_, ours) in objects if not ours and name.lower() in names
        ):
            raise SqlminerError(
                f"Schema {schema!r} has {listing(taken)}, which sqlminer did not make and will "
                "not replace. Choose another name."
            )

    def keys_differ(self, table: Table) -> bool:
        """Whether no two rows have the same `key`."""
        return not self.rows("model/same_key", source=table)

    def counting_in_arrays(self) -> AbstractContextManager[None]:
        """Around a step that groups many rows by one small integer."""
        return nullcontext()

    def _make(self, kind: Kind, step: str, name: str | None, query: str) -> Table:
        name = name or step.rpartition("/")[2]
        table = self._reserve(kind, name)
        self.names[name] = made = Table(table.parts, self._store(kind, table, step, query))
        return made

    def _reserve(self, kind: Kind, name: str) -> Table:
        self._made[name] += 1
        table = Table((f"{self.prefix}_{name}_{self._made[name]}",))
        self._scratch[table] = kind
        return table

    @abstractmethod
    def _run(self, step: str, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        """Execute one statement; return its column names and rows."""

    @abstractmethod
    def _store(self, kind: Kind, table: Table, step: str, query: str) -> int | Callable[[], int]:
        """Make a scratch table or view; return a table's number of rows."""

    @abstractmethod
    def _discard(self, kind: Kind, table: Table) -> None: ...

    @abstractmethod
    def describe(self, step: str, /, **bindings: Any) -> dict[str, str]:
        """The name and type, in DuckDB's spelling, of each column that a step would make."""

    @abstractmethod
    def register(self, name: str, data: object) -> Table:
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
    def slices(self, table: Table) -> int:
        """Into how many parts to cut a step over this table that cannot spill to disk."""

    @abstractmethod
    def has_room(self, size: int) -> bool:
        """Whether a scratch table of this many bytes is cheaper than making its rows twice."""

    @abstractmethod
    def publishing(
        self, schema: str, replacing: Collection[str]
    ) -> AbstractContextManager["Publisher"]:
        """Replace our objects of these names by what the block publishes: all of it, or nothing."""


class Publisher(ABC):
    """Stores a model's tables and views."""

    def portable(self, bindings: dict[str, Any]) -> dict[str, Any]:
        """The bindings as the text of a stored view should name them."""
        return bindings

    @abstractmethod
    def publish(
        self, kind: Kind, name: str, step: str, comments: Mapping[str, str], **bindings: Any
    ) -> Table:
        """Store a step as `name`; return how later steps refer to it.

        `comments` describes columns by name, and the object itself under "".
        """
