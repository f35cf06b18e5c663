"""Mining in Spark: the same pipeline, with a SparkSession for a connection."""

import json
import re
from typing import Any

from sqlminer import pipeline
from sqlminer.db.spark import Spark
from sqlminer.db.templates import Table
from sqlminer.errors import SqlminerError
from sqlminer.options import Options
from sqlminer.publish import schema, summary
from sqlminer.publish.writer import find_view, object_names, view_names
from sqlminer.specs import flag

# Options for reading files, and DuckDB's resources.
_REFUSED = (
    "header",
    "bins",
    "sheet",
    "separator",
    "decimal",
    "date_format",
    "encoding",
    "memory_limit",
    "threads",
)


def mine(session: Any, source: object, options: Options, into: str) -> "SparkModel":
    refused = [flag(name) for name in _REFUSED if name in options.given()]
    refused += [f"--layout {options.layout}"] * (options.layout not in (None, "long"))
    refused += ["--engine fpgrowth"] * (options.engine == "fpgrowth")
    if refused:
        raise SqlminerError(f"{' and '.join(refused)} cannot be used with Spark.")
    if not re.fullmatch(r"\w+", into, re.ASCII):
        raise SqlminerError(f"In Spark, a schema's name is letters, digits and _, not {into!r}.")
    db = Spark(session)
    db.show_sql = options.show_sql
    db.refuse_to_replace(into, object_names())
    with db.mining(into, uses_time=bool(options.time)):
        pipeline.read(db, source, options)
        pipeline.finish(db, source, options, into)
    return SparkModel(session, into)


class SparkModel:
    """The views of one model in Spark's catalog. Each is an attribute, and a DataFrame."""

    def __init__(self, session: Any, schema: str) -> None:
        self._db, self.schema = Spark(session), schema
        stored = self._db.objects(schema).items()
        self._objects = {name: Table((schema, name)) for name, (_, ours) in stored if ours}
        if "_run" not in self._objects:
            raise SqlminerError(f"There is no model in schema {schema!r}.")

    @property
    def views(self) -> list[str]:
        return view_names(self._objects)

    def view(self, name: str) -> Any:
        return self._db.frame("sources/everything", source=find_view(self._objects, name))

    def summary(self) -> str:
        run = self._db.row("sources/everything", source=self._objects["_run"])
        schema.bind_stored(self._db, self._objects, Options.parse(json.loads(run.options)))
        return "\n".join(summary.describe(self._db, run))

    def __getattr__(self, name: str) -> Any:
        if name in ("recommend", "tune", "export", "report", "query", "shortlist"):
            raise SqlminerError(
                f"{name}() cannot be used with Spark. Query the model's views instead."
            )
        if name.startswith("_") or name not in object_names():
            raise AttributeError(f"A model has no attribute {name!r}.")
        return self.view(name)

    def __repr__(self) -> str:
        return f"<sqlminer.SparkModel {self.schema!r}>"
