"""The view `run`: what was mined, how, and what the run decided for itself."""

import json
from collections.abc import Iterator

from sqlminer import __version__
from sqlminer.analyses.base import Analysis, Counts, Run
from sqlminer.db.steps import ANY, Topic
from sqlminer.errors import counted
from sqlminer.store.formats import FORMAT_VERSION
from sqlminer.store.stored import Stored
from sqlminer.store.views import View

RUN = Topic("model/run")


def count(run: Run, model: Stored) -> Counts:
    described = model.bind(
        RUN.run,
        format_version=FORMAT_VERSION,
        version=__version__,
        rows_read=run.baskets.rows_read,
        engine=run.baskets.engine.name,
        engine_reason=run.baskets.engine.reason,
        span=run.span,
        notes=tuple(run.notes) or None,
        **vars(run.origin),
    )
    return {"_run": described}


def folder(model: Stored) -> str | None:
    """Where the run was made. Scripts, and models before format 3, do not say."""
    return getattr(model.db.row(ANY.everything(source=model["_run"])), "folder", None)


def store_options(model: Stored) -> None:
    model.db.run(model.bind(RUN.set_options, options=json.dumps(model.options.given())))


def what_was_read(model: Stored) -> Iterator[str]:
    run, options = model.run, model.options
    found = f"{counted(run.baskets, 'basket')}, {counted(run.items, 'item')}"
    unit = "line" if options.layout == "weblog" else "row"
    if unit == "line":
        kept = run.rows_read - run.rows_skipped
        found = f"kept {kept:,}, in {counted(run.baskets, 'visit')} to {counted(run.items, 'page')}"
    yield f"Read {counted(run.rows_read, unit)}: {found}."
    if run.rows_skipped:
        reasons = ", ".join(
            sorted(f"{row.reason} {row.row_count:,}" for row in model.rows(RUN.skipped))
        )
        yield f"Skipped {counted(run.rows_skipped, unit)}: {reasons}."
    if twins := model.rows(RUN.case_twins):
        yield (
            f"Some items differ only by case, such as {twins[0].one!r} and {twins[0].other!r} "
            f"({twins[0].sets:,} in all). --fold-case merges them."
        )
    if timeless := getattr(run, "baskets_without_time", 0):
        fate = "left out" if options.lifespan else "mined, but in no period"
        yield f"{counted(timeless, 'basket')} without a time: {fate}."


ANALYSIS = Analysis(
    tables={"_run": "Stored facts behind the view run."},
    count_from_model=count,
    views=[
        View(
            "run",
            lambda model: model.bind(RUN.public_run),
            "One row that describes the run.",
            {
                "min_weighted_support": "The least weighted support that was applied.",
                "format_version": "The format that the model is stored in.",
                "sqlminer_version": "The release that made the model.",
                "run_id": "Identifies this run.",
                "created_at": "When the model was made, in UTC.",
                "source": "What was mined.",
                "source_db": "The database file that holds the source, if not the model's own.",
                "options": "The options given, as JSON.",
                "engine": "The engine that searched.",
                "engine_reason": "Why that engine.",
                "baskets": "Baskets in the source.",
                "baskets_without_time": "Baskets that are in no lifespan and no period.",
                "items": "Distinct items.",
                "itemsets": "Frequent itemsets.",
                "rows_read": "Rows that passed the filter.",
                "rows_skipped": "Those of them that could not be used.",
                "min_count": "The least count that was applied.",
                "min_support": "The least support that was applied.",
                "notes": "What the run decided for itself, a line each.",
                "floor": "The least count of a pair that was tested for findings.",
                "first_time": "The data's earliest time, as text, if it has times.",
                "last_time": "Its latest.",
                "min_value": "The least value that was applied.",
            },
        )
    ],
)
