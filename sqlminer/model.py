"""A stored model, from Python."""

import json
import secrets
from collections.abc import Sequence
from pathlib import Path
from types import SimpleNamespace
from typing import Any, Self

from sqlminer.db import connections
from sqlminer.db.connections import File
from sqlminer.db.duck import Connection, DuckDB, Relation, translated
from sqlminer.db.templates import Table
from sqlminer.errors import QueryError, SqlminerError, listing
from sqlminer.options import INDIRECT_OPTIONS, Options
from sqlminer.publish import export, indirect, notebook, report, summary
from sqlminer.publish.schema import FORMAT_VERSION, bind_stored
from sqlminer.publish.shortlist import shortlist
from sqlminer.publish.writer import ScratchPublisher, Writer, find_view, object_names, view_names
from sqlminer.recommend.suggest import suggest
from sqlminer.specs import whole_number

# A view is sorted by those of these columns that it has.
_BEST_FIRST = (
    *(
        "leverage DESC",
        "lift DESC",
        "chi_square DESC",
        "confidence DESC",
        "count DESC",
        "antecedent",
        "consequent",
    ),
    *("itemset", "rule_id", "side", "item", "partner"),
)


class Model:
    """The views of one model. Each is an attribute, and a DuckDB relation: `model.rules.df()`."""

    def __init__(self, db: DuckDB, schema: str, owns_connection: bool) -> None:
        self._db = db
        self._owns_connection = owns_connection
        #: Indirect options, and their temporary views, that hold for this object alone.
        self._tuned: dict[str, Any] = {}
        self._overrides: dict[str, Table] = {}
        try:
            self.schema = self._locate(schema)
            if (run := self._run()).format_version > FORMAT_VERSION:
                raise SqlminerError(
                    f"This model was stored by sqlminer {run.sqlminer_version}, in a newer format. "
                    "Upgrade sqlminer, or query its views directly."
                )
        except SqlminerError:
            self.close()
            raise

    @property
    def con(self) -> Connection:
        return self._db.con

    @property
    def views(self) -> list[str]:
        return view_names(self._objects())

    @property
    def settings(self) -> Options:
        """The options that the model was mined, or tuned, with."""
        return Options.parse(json.loads(self._run().options) | self._tuned)

    def view(self, name: str) -> Relation:
        return self._db.relation("sources/everything", source=find_view(self._objects(), name))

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
        order = [sort] if sort else []
        order += [key for key in _BEST_FIRST if key.split()[0] in names]
        try:
            with translated("query"):
                rows = rows.filter(where) if where else rows
                rows = rows.order(", ".join(order)) if order else rows
                return rows.project(columns) if columns else rows
        except QueryError as error:
            raise SqlminerError(
                f"{error.reason}\nThe columns of {view} are {listing(names)}."
            ) from error

    def summary(self) -> str:
        """What was read and what was found, in a few lines."""
        return "\n".join(summary.describe(self._bound(), self._run()))

    def shortlist(self) -> tuple[Relation, str]:
        """The rules to read first, and a line that says which they are."""
        return shortlist(self._bound(), self.settings)

    def ranked_pages(self) -> Relation:
        """The three best partners of each item, the commonest item first."""
        return self._bound().relation("recommend/ranked_pages")

    def recommend(
        self, baskets: object, /, k: int = 5, *, group: object = None, **options: Any
    ) -> Relation:
        """The top `k` items to suggest, each with its reason.

        baskets: one item, one basket, a list of baskets, or any source with `basket=` and `item=`.
        group: in a model mined with `by=`, the value or values of the group whose rules apply.
        """
        return suggest(
            self._bound(), self.settings, baskets, whole_number("k", k, 1), group, options
        )

    def tune(self, *, store: bool = True, **changes: Any) -> Self:
        """Change `alpha`, `indirect_norm` or `min_indirect_confidence`, without mining again.

        With `store=False` only this object changes, which also works on a read-only database.
        """
        for name in changes.keys() - INDIRECT_OPTIONS:
            raise SqlminerError(f"Only {listing(INDIRECT_OPTIONS)} can be tuned, not {name!r}.")
        tuned = self._tuned | {name: value for name, value in changes.items() if value is not None}
        if not tuned:
            return self
        db, options = self._bound(), Options.parse(json.loads(self._run().options) | tuned)
        stale = list(self._overrides.values())
        if store:
            db.check_writable("Open it with read_only=False, or pass store=False.")
            db.refuse_to_replace(self.schema, set(indirect.OBJECTS))
            with db.publishing(self.schema, indirect.OBJECTS) as publisher:
                indirect.write_views(Writer(db, publisher), options)
                db.rows("duckdb/set_options", options=json.dumps(options.given()))
            self._tuned, self._overrides = {}, {}
        else:
            db.prefix = (
                f"sqlminer_{secrets.token_hex(4)}"  # these outlive the call, beside other runs'
            )
            indirect.write_views(Writer(db, ScratchPublisher(db)), options)
            self._tuned = tuned
            self._overrides = {
                name: db.names[name] for name in indirect.OBJECTS if name in db.names
            }
        db.drop(*(table for table in stale if table not in self._overrides.values()))
        return self

    def export(
        self,
        to: File,
        format: str = "parquet",
        views: Sequence[str] = (),
        *,
        overwrite: bool = False,
    ) -> list[Path]:
        """Write views, without their list columns, as parquet, csv or xlsx files in a folder."""
        chosen = views or [name for name in export.VIEWS if name in self.views]
        rows = {name: self.view(name) for name in (*chosen, "run")}
        with self._db.transaction():  # one run's rows, even during a refresh
            absent, run_id = object_names() - set(self.views), self._run().run_id
            return export.write(
                self._db, rows, absent, run_id, self.schema, format, Path(to), overwrite
            )

    def report(self, to: File, *, overwrite: bool = False) -> Path:
        """Write a page to look at, which works offline."""
        return report.write(self._bound(), self.settings, self.summary(), Path(to), overwrite)

    def keep_rules(self) -> None:
        """Copy the rules to scratch, for the run that replaces this model to compare with."""
        db = self._bound()
        db.names = {"previous_rules": db.table("model/previous_rules")}

    def close(self) -> None:
        """Close the connection, if sqlminer opened it."""
        self._db.drop(*self._overrides.values())
        if self._owns_connection:
            connections.close(self.con)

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

    def _repr_html_(self) -> str:
        rows, note = self.shortlist()
        return notebook.html(f"{self.summary()}\n{note}", rows)

    def _locate(self, schema: str) -> str:
        known = {}
        for model in self._db.rows("duckdb/models"):
            full = f"{model.catalog}.{model.schema}"
            short = model.schema if model.catalog == self._db.catalog else full
            known[short] = model
            if schema.lower() in (short.lower(), full.lower()):
                self._db.catalog = model.catalog
                return str(model.schema)
        there = f"There are models in {listing(known)}." if known else "This database has none."
        raise SqlminerError(f"There is no model in schema {schema!r}. {there}")

    def _objects(self) -> dict[str, Table]:
        if self._owns_connection:  # a relation made from these may outlive the model
            connections.keep(self.con)
        stored = self._db.objects(self.schema).items()
        ours = (name for name, (_, ours) in stored if ours and name in object_names())
        return {name: self._table(name) for name in ours} | self._overrides

    def _bound(self) -> DuckDB:
        """The database, with the model's objects as they are now bound by their names."""
        bind_stored(self._db, self._objects(), self.settings)
        return self._db

    def _table(self, name: str) -> Table:
        return Table((self._db.catalog, self.schema, name))

    def _run(self) -> SimpleNamespace:
        return self._db.row("sources/everything", source=self._table("_run"))
