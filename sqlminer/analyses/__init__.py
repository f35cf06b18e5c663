"""What a model holds: a module for each analysis. No other code keeps a list of them or their views."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, ExitStack
from importlib import import_module

from sqlminer.analyses.base import Analysis, Run
from sqlminer.db.base import Database, Publish
from sqlminer.errors import SqlminerError, log
from sqlminer.store import formats
from sqlminer.store.stored import Stored
from sqlminer.store.views import View, Writer, glossary

#: In the order that they are stored and summed up. A view may read any that comes before it.
_MODULES = """sequences values itemsets customers rules indirect quality families findings bundles
    substitutes periods changes groups negative next_purchases partners description"""
ANALYSES: list[Analysis] = [import_module(f"{__name__}.{m}").ANALYSIS for m in _MODULES.split()]
VIEWS: dict[str, View] = {view.name: view for analysis in ANALYSES for view in analysis.views}
#: Every name that a model, of any format, may take in its schema.
NAMES = frozenset({*VIEWS, *formats.RETIRED}.union(*(analysis.tables for analysis in ANALYSES)))


def open_model(db: Database, schema: str) -> Stored:
    return Stored.open(db, schema, NAMES)


def held_by(model: Stored) -> list[Analysis]:
    return [each for each in ANALYSES if any(view.name in model.views for view in each.views)]


def write_model(
    run: Run,
    publishing: AbstractContextManager[Publish | None],
    among: Sequence[Analysis] = ANALYSES,
) -> Stored:
    """What can be counted first is, so that a refusal comes before any model is replaced."""
    wanted = [analysis for analysis in among if analysis.wanted(run)]
    for name in run.by:
        if name.lower() in column_names(run, wanted):
            raise SqlminerError(
                f"--by {name!r} has the name of a column of the model. Rename it in a SELECT."
            )
    run.added.extend(rows for analysis in wanted if (rows := analysis.itemsets(run)))
    counts = [analysis.count(run) for analysis in wanted]
    log.info("Storing the model")
    with publishing as publish, ExitStack() as checks:
        write, model = Writer(run.db, publish), Stored(run.db, run.options, run.by)
        for analysis, tables in zip(wanted, counts, strict=True):
            model = write.tables(model, tables, analysis.tables)
        for analysis in wanted:
            model = write.tables(model, analysis.count_from_model(run, model), analysis.tables)
            checks.enter_context(analysis.checking(model))
            model = write.views(model, analysis.views)
    return model


def column_names(run: Run, analyses: Sequence[Analysis]) -> set[str]:
    """Every name that a column may have beside those of the groups."""
    views = [view for analysis in analyses for view in analysis.views if view.name != "run"]
    names = set(glossary()).union(*(view.columns for view in views))
    # Users' own columns often have these two names, so they are taken only when they are needed.
    needed = {"value": run.options.value, "customers": run.options.customer}
    return {name for name in names if needed.get(name, True)}
