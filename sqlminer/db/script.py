"""A database that writes its statements down, to be run later without sqlminer.

Each statement also runs, on no rows, in a database of its own. That checks it, and tells the
columns of the views, which need their comments.
"""

from collections.abc import Collection, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import Any

import duckdb

from sqlminer.db import statements, templates
from sqlminer.db.base import MARK, Publisher
from sqlminer.db.duck import DuckDB
from sqlminer.db.duck_publisher import SchemaPublisher
from sqlminer.db.statements import Kind
from sqlminer.db.templates import Table, Verbatim, fragment, parenthesised


class Script(DuckDB):
    live = False
    pretty = True
    prefix = "sqlminer_step"

    def __init__(self) -> None:
        self.statements: list[str] = []
        self._stand_in: str | None = None
        super().__init__(duckdb.connect())

    @contextmanager
    def unseen(self, **columns: Any) -> Iterator[None]:
        """Within the block, steps read the user's tables: they are written down, but not run."""
        self._stand_in = self.render("script/stand_in", **columns)
        yield
        self._stand_in = None

    def check(self, step: str, problem: str, /, **bindings: Any) -> None:
        examples = parenthesised(self.render(step, **bindings))
        query = self.render("script/raise", examples=examples, problem=problem)
        table = self._reserve("TABLE", "check")
        self._write(
            step, statements.create("TABLE", table, query, temporary=True).sql(self.dialect)
        )

    def keys_differ(self, table: Table) -> bool:
        keys = parenthesised(self.render("model/same_key", source=table))
        self.check("script/same_key", "Two itemsets have the same 63-bit id.", keys=keys)
        return True

    def place(self, *names: str) -> Table:
        return Table(names)

    def has_room(self, size: int) -> bool:
        return False

    def counting_in_arrays(self) -> AbstractContextManager[None]:
        return nullcontext()

    @contextmanager
    def publishing(self, schema: str, replacing: Collection[str]) -> Iterator[Publisher]:
        catalog = fragment("script/current_database")
        self.bind(
            objects=parenthesised(self.render("duckdb/objects", catalog=catalog, schema=schema))
        )
        problem = "The schema has {examples}, which sqlminer did not make and will not replace."
        self.check("script/objects", problem, names=tuple(sorted(replacing)), mark=MARK)
        self.execute("", statements.create("SCHEMA", self.place(schema), None))
        start = len(self.statements)
        yield (publisher := SchemaPublisher(self, schema))
        publisher.comment()

        kinds: dict[str, Kind] = {name: "TABLE" if name[0] == "_" else "VIEW" for name in replacing}
        kinds["_rule_keys"] = "VIEW"
        kinds |= {name: kind for name, (kind, *_) in publisher.published.items()}
        drops = (statements.drop(kinds[name], self.place(schema, name)) for name in sorted(kinds))
        self.statements.insert(start, "".join(drop.sql(self.dialect) + ";\n" for drop in drops))
        # A client may go on after a statement that did not bind. This error stops the commit.
        expected = tuple(f"{kinds[name]} {name}".lower() for name in publisher.published)
        problem = "An earlier statement failed, so the model is left as it was."
        self.check("script/incomplete", problem, expected=expected, mark=MARK)

    def _run(self, step: str, sql: str) -> tuple[list[str], list[tuple[Any, ...]]]:
        if sql.startswith(("CREATE", "COMMENT")):
            self._write(step, sql)
        return super()._run(step, sql)

    def _store(self, kind: Kind, table: Table, step: str, query: str) -> int:
        if self._stand_in is None:
            super()._store(kind, table, step, query)
        else:
            self._write(
                step, statements.create(kind, table, query, temporary=True).sql(self.dialect)
            )
            self.con.execute(
                statements.create(kind, table, self._stand_in, temporary=True).sql(self.dialect)
            )
        return 0

    def _discard(self, kind: Kind, table: Table) -> None:
        self._write("", statements.drop(kind, table).sql(self.dialect))

    def _write(self, step: str, sql: str) -> None:
        header = f"\n-- {step}.sql\n{templates.header(step)}\n" if step else ""
        self.statements.append(f"{header}{sql};\n")

    def setting(self, name: str, value: object) -> str:
        return self.render("duckdb/set", name=Verbatim(name), value=str(value)) + ";\n"
