"""A database that writes its statements down, to be run later without sqlminer.

Each statement also runs, on no rows, in a database of its own. That checks it, and tells the
columns of the views, which need their comments. A step that reads the user's tables cannot run
there, so an empty table stands in for what it makes.
"""

from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import duckdb

from sqlminer.db import settings
from sqlminer.db.base import MARK, Database, Publish
from sqlminer.db.duck import DUCKDB, DuckDB
from sqlminer.db.publisher import SchemaPublisher
from sqlminer.db.steps import Call, Topic
from sqlminer.db.values import Struct, Table, Verbatim

SCRIPT = Topic("script")


class Script(DuckDB):
    live = False
    # What DuckDB knows of the connection at hand does not hold for the one that runs the script.
    place, is_stored, snapshot = Database.place, Database.is_stored, Database.snapshot
    memory, has_room = Database.memory, Database.has_room
    counting_in_arrays = Database.counting_in_arrays

    def __init__(self, group_columns: int, views: Collection[str] = ()) -> None:
        """Of the names that a model may have, all but the `views` are those of tables."""
        super().__init__(duckdb.connect())
        self._views = views
        self.prefix = "sqlminer_step"
        self.statements: list[str] = []
        group_key = Struct(tuple((f"by{at + 1}", "") for at in range(group_columns or 1)))
        self._stand_in = SCRIPT.stand_in(group_key=group_key)

    @contextmanager
    def working(self, **limits: str) -> Iterator[None]:
        self._write(
            *(DUCKDB.set(name=Verbatim(n), value=v, session=False) for n, v in limits.items())
        )
        self._write(
            *(
                SCRIPT.pin(name=Verbatim(n), setting=n, value=v)
                for n, v in settings.MEANINGS.items()
            )
        )
        self.statements.append("BEGIN;\n")
        with self.con, self.scratch():
            self.check(
                SCRIPT.divides_wholly(),
                "Turn the setting {examples} off, and run this script again.",
            )
            yield
        self.statements.append("COMMIT;\n")
        self._write(
            *(SCRIPT.unpin(name=Verbatim(n), variable=f"sqlminer_{n}") for n in settings.MEANINGS)
        )

    def check(self, call: Call, problem: str) -> None:
        self._write_table("check", SCRIPT.fail(examples=call, problem=problem), about=call)

    @contextmanager
    def publishing(self, schema: str, replacing: Collection[str]) -> Iterator[Publish]:
        objects = DUCKDB.objects(catalog=SCRIPT.current_database(), schema=schema)
        problem = "The schema has {examples}, which sqlminer did not make and will not replace."
        self.check(
            SCRIPT.not_ours(objects=objects, names=tuple(sorted(replacing)), mark=MARK), problem
        )
        self.run(DUCKDB.create_schema(name=self.place(schema)))
        start = len(self.statements)
        yield (publisher := SchemaPublisher(self, schema))
        publisher.comment()

        kinds = {name: "VIEW" if name in self._views else "TABLE" for name in replacing}
        kinds |= {name: kind for name, (kind, _) in publisher.published.items()}
        later, self.statements = self.statements[start:], self.statements[:start]
        dropped = tuple(f"{kinds[name]} {name}".lower() for name in sorted(kinds))
        self.check(
            SCRIPT.other_kind(objects=objects, names=tuple(sorted(kinds)), dropped=dropped),
            "The model that is there has {examples} in another form, as --materialize decides. "
            "A script cannot replace those, so drop them first.",
        )
        for name in sorted(kinds):
            self._write(DUCKDB.drop(kind=Verbatim(kinds[name]), name=self.place(schema, name)))
        self.statements += later
        # A client may go on after a statement that did not bind. This error stops the commit.
        expected = tuple(f"{kinds[name]} {name}".lower() for name in publisher.published)
        problem = "An earlier statement failed, so the model is left as it was."
        self.check(SCRIPT.incomplete(objects=objects, expected=expected, mark=MARK), problem)

    def run(self, call: Call, about: Call | None = None) -> tuple[list[str], list[tuple[Any, ...]]]:
        if call.step.text.startswith("CREATE"):
            self._write(call, about=about)
        return super().run(call, about)

    def run_quietly(self, calls: Iterable[Call]) -> None:
        self._write(*calls)

    def read(self, call: Call, stand_in: Call | None = None) -> Table:
        table, kind = self._write_table(call.step.name, call, call), Verbatim("TEMPORARY TABLE")
        super().run(DUCKDB.create(kind=kind, name=table, query=stand_in or self._stand_in))
        return table

    def _write_table(self, name: str, call: Call, about: Call) -> Table:
        table, query = self._reserve("TABLE", name), Verbatim(self.render(call))
        create = DUCKDB.create(kind=Verbatim("TEMPORARY TABLE"), name=table, query=query)
        self._write(create, about=about)
        return table

    def _write(self, *calls: Call, about: Call | None = None) -> None:
        header = f"\n-- {about.step}\n{about.step.about}\n" if about else ""
        self.statements += (f"{header}{self.render(call)};\n" for call in calls)
