"""A stored model, from Python."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, Self, TypeVar, overload

from sqlminer import analyses
from sqlminer.analyses import description, indirect
from sqlminer.db import connections, foreign, user_sql
from sqlminer.db.base import MARK, Database
from sqlminer.db.connections import File
from sqlminer.db.duck import DUCKDB, Connection, DuckDB, Relation
from sqlminer.db.failures import translated
from sqlminer.db.limits import Limits
from sqlminer.db.paths import expanded
from sqlminer.db.steps import ANY, Rows
from sqlminer.deliver import display, summary
from sqlminer.deliver.shortlist import Screen, first_screen
from sqlminer.errors import QueryError, SqlminerError, listing, log
from sqlminer.options import INDIRECT_OPTIONS, Options
from sqlminer.signals import unwinding_on_sigterm
from sqlminer.store.stored import Stored
from sqlminer.store.views import Writer

if TYPE_CHECKING:
    from sqlminer.deliver.report import Page

Frame = TypeVar("Frame")


class _Views(Generic[Frame]):
    """What a model offers in any database. Each view is an attribute."""

    def __init__(self, db: Database, schema: str) -> None:
        self._db, self.schema = db, schema

    @property
    def views(self) -> list[str]:
        return self.stored().views

    @property
    def settings(self) -> Options:
        """The options that the model was mined, or tuned, with."""
        return self.stored().options

    def view(self, name: str) -> Frame:
        return self._db.relation(ANY.everything(source=self.stored().view(name)))  # type: ignore[no-any-return]

    def summary(self) -> str:
        """What was read and what was found, in a few lines."""
        with self._working() as stored:
            return summary.describe(stored)

    def stored(self) -> Stored:
        """The model as it is now."""
        return analyses.open_model(self._db, self.schema)

    @contextmanager
    def _working(self) -> Iterator[Stored]:
        yield self.stored()

    def __getattr__(self, name: str) -> Frame:
        if name.startswith("_") or name not in analyses.NAMES:
            raise AttributeError(f"A model has no attribute {name!r}.")
        return self.view(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.views]

    def __repr__(self) -> str:
        return f"<sqlminer.{type(self).__name__} {self.schema!r}>"


class SparkModel(_Views[Any]):
    """The views of one model in Spark's catalog, as DataFrames."""

    def __init__(self, db: Database, schema: str) -> None:
        super().__init__(db, schema)
        self._opened = super().stored()  # Spark's catalog is slow to ask

    def stored(self) -> Stored:
        return self._opened

    def __getattr__(self, name: str) -> Any:
        if name in ("recommend", "tune", "export", "report", "query", "shortlist"):
            raise SqlminerError(
                f"{name}() cannot be used with a model in Spark's catalog. Mine with out=FILE for one that can."
            )
        return super().__getattr__(name)


class Model(_Views[Relation]):
    """The views of one model. Each is an attribute, and a DuckDB relation: `model.rules.df()`."""

    _db: DuckDB

    def __init__(
        self, db: DuckDB, schema: str, owns_connection: bool, limits: Limits | None = None
    ) -> None:
        super().__init__(db, schema)
        # Our own connection keeps the limits. The caller's has them only while a method works.
        limits = limits or Limits()
        self._lasting = limits.hold(db.con) if owns_connection else ExitStack()
        self._limits = Limits() if owns_connection else limits
        self._owns_connection, self._advised = owns_connection, False
        #: Indirect options, and their views, that hold for this object alone.
        self._tuned: dict[str, Any] = {}
        self._overrides: dict[str, Rows] = {}

    @classmethod
    def find(cls, db: DuckDB, name: str, owns_connection: bool) -> Self:
        """The model in a schema, or in `database.schema`."""
        model, known = cls(db, name, owns_connection), []
        try:
            for place in db.rows(DUCKDB.schemas_with(name="_run", mark=MARK)):
                full = f"{place.catalog}.{place.schema}"
                known.append(place.schema if place.catalog == db.catalog else full)
                if name.lower() in (known[-1].lower(), full.lower()):
                    db.catalog, model.schema = place.catalog, place.schema
                    model.stored()  # which refuses a newer format
                    return model
            there = f"There are models in {listing(known)}." if known else "This database has none."
            raise SqlminerError(f"There is no model in schema {name!r}. {there}")
        except SqlminerError:
            model.close()
            raise

    @property
    def con(self) -> Connection:
        return self._db.con

    def query(
        self,
        view: str,
        where: str | None = None,
        sort: str | None = None,
        columns: str | None = None,
        *,
        copied: bool = False,
    ) -> Relation:
        """A view's rows, filtered and sorted by SQL; best first unless `sort` says otherwise.

        copied: work them out now, into a temporary table, so that sorting them all needs less memory.
        """
        rows = self.view(view)
        if copied:
            copy = self._db.table(ANY.everything(source=self.stored().view(view)))
            rows = self._db.relation(ANY.everything(source=copy))
        names = rows.columns
        order = [*filter(None, [sort]), *display.best_first(view, names)]
        try:
            with translated("query"):
                rows = rows.filter(where) if where else rows
                rows = rows.order(", ".join(order)) if order else rows
                return rows.project(columns) if columns else rows
        except QueryError as error:
            raise SqlminerError(
                f"{error.reason}\nThe columns of {view} are {listing(names)}."
            ) from error

    def shortlist(self) -> tuple[Relation, str]:
        """The findings, or else the rules to read first; and a few words on what they are."""
        screen = self.first_screen()
        return screen.rows, screen.note

    def first_screen(self) -> Screen:
        """What to show first: a view's name, its rows, a note and the columns."""
        with self._working() as stored:
            return first_screen(self._db, stored)

    def recommend(
        self,
        baskets: object,
        /,
        k: int = 5,
        *,
        group: object = None,
        fill: bool = True,
        method: str | None = None,
        **options: Any,
    ) -> Relation:
        """The top `k` items to suggest, each with its reason.

        baskets: one item, one basket, a list of baskets, or any source with `basket=` and `item=`.
        group: in a model mined with `by=`, the value or values of the group whose rules apply.
        fill: whether to fill a short list with popular items.
        method: 'partners' (if the model has them), 'rules' (otherwise) or 'popular'.
        """
        from sqlminer.questions import recommend

        with self._working() as stored:
            asked = recommend.request(stored, k, method, fill, group)
            if not (
                method or self._advised or asked.method == "partners" or stored.options.hierarchy
            ):
                log.warning(
                    "These suggestions come from rules. For better ones, mine with --partners 100."
                )
                self._advised = True
            with user_sql.keeping_secrets(baskets, *options.values()):
                return recommend.suggest(self._db, stored, baskets, asked, options)

    def tune(self, *, store: bool = True, **changes: Any) -> Self:
        """Change `alpha`, `indirect_norm` or `min_indirect_confidence`, without mining again.

        With `store=False` only this object changes, which also works on a read-only database.
        """
        for name in changes.keys() - INDIRECT_OPTIONS:
            raise SqlminerError(f"Only {listing(INDIRECT_OPTIONS)} can be tuned, not {name!r}.")
        if tuned := self._tuned | {
            name: value for name, value in changes.items() if value is not None
        }:
            stored = analyses.open_model(self._db, self.schema)
            stored = replace(stored, options=Options.parse(stored.options.given() | tuned))
            with self._limits.on(self.con), self._db.session():
                self._overrides = self._store_tuning(stored) if store else self._try_tuning(stored)
            self._tuned = {} if store else tuned
        return self

    def export(
        self,
        to: File,
        format: str | None = None,
        views: Sequence[str] = (),
        *,
        overwrite: bool = False,
    ) -> list[Path] | list[str]:
        """Write views, without their list columns, as parquet (the default), csv or xlsx; or, given
        a postgresql:// URL, as tables there.
        """
        from sqlminer.deliver import export

        to = expanded(to)
        server = foreign.address(to) if foreign.is_server(to) else None
        if server and (format or overwrite or server.kind != "postgresql"):
            raise SqlminerError(
                "An export to a URL goes to PostgreSQL, and takes no --format or --overwrite."
            )
        with (
            self._db.transaction(),
            self._working() as stored,
        ):  # one run's rows, even during a refresh
            if server:
                return export.to_postgresql(self._db, stored, views, self.schema, server)
            return export.write(self._db, stored, views, self.schema, format, Path(to), overwrite)

    def export_again(self, to: File) -> None:
        """Export the formats and views that are there already, and say so."""
        from sqlminer.deliver import export

        to = expanded(to)
        server = foreign.address(to) if foreign.is_server(to) else None
        for format, there in export.earlier(server or Path(to), self.schema).items():
            self.export(to, format, export.as_before(there, self.views))
        log.warning(f"Exported to {server.name if server else to}.")

    @overload
    def report(self) -> "Page": ...

    @overload
    def report(self, to: File, *, overwrite: bool = False) -> Path: ...

    def report(self, to: File | None = None, *, overwrite: bool = False) -> "Path | Page":
        """Write a page to look at, which works offline. Without a file, return it for a notebook."""
        from sqlminer.deliver import report

        with self._working() as stored:
            if to is None:
                return report.page(self._db, stored)
            return report.write(self._db, stored, Path(expanded(to)), overwrite)

    def close(self) -> None:
        """Close the connection, if sqlminer opened it."""
        self._lasting.close()
        if self._owns_connection:
            connections.close(self.con)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _repr_html_(self) -> str:
        from sqlminer.deliver import notebook

        return notebook.html(self.first_screen(), self.summary())

    def _store_tuning(self, stored: Stored) -> dict[str, Rows]:
        self._db.check_writable("Open it with read_only=False, or pass store=False.")
        names = {view.name for view in indirect.ANALYSIS.views}
        self._db.refuse_to_replace(self.schema, names)
        with self._db.publishing(self.schema, names) as publish:
            Writer(self._db, publish).views(stored, indirect.ANALYSIS.views)
            description.store_options(stored)
        return {}

    def _try_tuning(self, stored: Stored) -> dict[str, Rows]:
        tuned = Writer(self._db).views(stored, indirect.ANALYSIS.views).objects
        return {name: table for name, table in tuned.items() if table != stored.objects.get(name)}

    def stored(self) -> Stored:
        if self._owns_connection:  # a relation made from it may outlive the model
            connections.keep(self.con)
        stored = super().stored()
        if not self._tuned:
            return stored
        return replace(
            stored,
            options=Options.parse(stored.options.given() | self._tuned),
            objects={**stored.objects, **self._overrides},
        )

    @contextmanager
    def _working(self) -> Iterator[Stored]:
        with unwinding_on_sigterm(), self._limits.on(self.con), self._db.working():
            yield self.stored()


class UnstoredModel(Model):
    """One that is only to be printed. It has no views in the database."""

    def __init__(self, db: DuckDB, model: Stored, limits: Limits) -> None:
        super().__init__(db, "", True, limits)
        self._model = model

    def stored(self) -> Stored:
        return self._model
