"""A stored model, from Python."""

import json
from types import SimpleNamespace
from typing import Any, Self

from sqlminer.db.duck import Connection, DuckDB, Relation, translated
from sqlminer.db.templates import Table
from sqlminer.errors import QueryError, SqlminerError, did_you_mean, listing
from sqlminer.publish import summary
from sqlminer.publish.schema import FORMAT_VERSION, object_names

# A view is sorted by those of these columns that it has; True is descending.
_BEST_FIRST = (
    *(("rank", False), ("lift", True), ("confidence", True), ("count", True)),
    *((name, False) for name in ("antecedent", "consequent", "itemset", "rule_id", "side", "item")),
)


class Model:
    """The views of one model. Each is an attribute, and a DuckDB relation: `model.rules.df()`."""

    def __init__(self, db: DuckDB, schema: str, owns_connection: bool) -> None:
        self._db = db
        self._owns_connection = owns_connection
        try:
            self.schema = self._locate(schema)
            self._bind()
        except SqlminerError:
            self.close()
            raise

    @property
    def con(self) -> Connection:
        return self._db.con

    @property
    def views(self) -> list[str]:
        return sorted(name for name in self._objects() if not name.startswith("_"))

    @property
    def options(self) -> dict[str, Any]:
        """The options that the model was mined with."""
        return json.loads(self._run().options)  # type: ignore[no-any-return]

    def view(self, name: str) -> Relation:
        if name not in (views := self.views):
            raise SqlminerError(
                f"This model has no view {name!r}.{did_you_mean(name, views)} "
                f"It has {listing(views)}."
            )
        return self._db.relation("sources/everything", source=self._table(name))

    def query(
        self,
        view: str,
        where: str | None = None,
        sort: str | None = None,
        columns: str | None = None,
    ) -> Relation:
        """A view's rows, filtered and sorted by SQL; best first unless `sort` says otherwise."""
        rows = self.view(view)
        names = rows.columns
        best_first = [
            f"{name} DESC" if descending else name
            for name, descending in _BEST_FIRST
            if name in names
        ]
        try:
            with translated("query"):
                rows = rows.filter(where) if where else rows
                order = ", ".join(filter(None, [sort, *best_first]))
                rows = rows.order(order) if order else rows
                return rows.project(columns) if columns else rows
        except QueryError as error:
            raise SqlminerError(
                f"{error.reason}\nThe columns of {view} are {listing(names)}."
            ) from error

    def summary(self) -> str:
        """What was read and what was found, in a few lines."""
        return "\n".join(summary.describe(self._db, self._run()))

    def close(self) -> None:
        """Close the connection, if sqlminer opened it."""
        if self._owns_connection:
            self._db.con.close()

    def __getattr__(self, name: str) -> Relation:
        if name.startswith("_") or name not in object_names():
            raise AttributeError(f"A model has no attribute {name!r}.")
        return self.view(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.views]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __repr__(self) -> str:
        return f"<sqlminer.Model {self.schema!r}>"

    def _locate(self, schema: str) -> str:
        models = self._db.rows("duckdb/models")
        for model in sorted(models, key=lambda model: model.catalog != self._db.catalog):
            here = model.catalog == self._db.catalog
            names = [f"{model.catalog}.{model.schema}", *([model.schema] if here else [])]
            if schema.lower() in map(str.lower, names):
                self._db.catalog = model.catalog
                return str(model.schema)
        known = [
            model.schema if model.catalog == self._db.catalog else f"{model.catalog}.{model.schema}"
            for model in models
        ]
        there = f"There are models in {listing(known)}." if known else "This database has none."
        raise SqlminerError(f"There is no model in schema {schema!r}. {there}")

    def _bind(self) -> None:
        self._db.names = {name: self._table(name) for name in self._objects()}
        run = self._run()
        if run.format_version > FORMAT_VERSION:
            raise SqlminerError(
                f"This model was stored by sqlminer {run.sqlminer_version}, in a newer format. "
                "Upgrade sqlminer, or query its views directly."
            )

    def _objects(self) -> list[str]:
        return [name for name, (_, ours) in self._db.objects(self.schema).items() if ours]

    def _table(self, name: str) -> Table:
        return Table((self._db.catalog, self.schema, name))

    def _run(self) -> SimpleNamespace:
        return self._db.row("sources/everything", source=self._table("_run"))
