"""What every model has: its groups, its items and its frequent itemsets."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from functools import partial
from types import SimpleNamespace as Row
from typing import cast

from sqlminer.analyses.base import Analysis, Counts, Run
from sqlminer.db.steps import Topic
from sqlminer.db.values import Alias, Column, Table
from sqlminer.errors import counted
from sqlminer.options import Options
from sqlminer.store.stored import Stored
from sqlminer.store.views import View

TABLES, ITEMSETS = Topic("model/tables"), Topic("model/itemsets")
_COLUMNS = {"value": "What its items' own lines were worth, in the baskets that hold it."}


def count(run: Run) -> Counts:
    baskets, found, shape = run.baskets, run.found, run.shape
    fields = tuple(
        Alias(Column(f"by{at + 1}", "group_key"), f"by{at + 1}") for at in range(len(run.by))
    )
    return {
        "_groups": run.groups,
        "_group_names": baskets.group_names
        and TABLES.group_names(group_names=baskets.group_names, fields=fields),
        "_items": TABLES.items(items=run.items, consequents=found.consequents),
        "_item_counts": TABLES.item_counts(
            shape, item_counts=baskets.item_counts, lifespans=found.measure.lifespans
        ),
        "_skipped": TABLES.skipped(skipped=baskets.skipped),
        "_itemsets": run.as_stored(run.itemsets, found.named and not run.added),
        "_catalog": baskets.catalog,
        "_ancestry": baskets.ancestors,
    }


def checking_ids(model: Stored) -> AbstractContextManager[None]:
    problem = "Two itemsets have the same 63-bit id. Raise the threshold a little."
    return model.db.checking_keys(cast(Table, model["_itemsets"]), problem)


def catalog_columns(model: Stored) -> list[str]:
    """Those that the view items has from the user's catalog."""
    columns = list(model.db.columns(model["items"]))
    return columns[columns.index("valid_to" if model.shape.lifespan else "support") + 1 :]


def below_threshold(model: Stored) -> int:
    """How many itemsets are kept although they are not frequent."""
    return int(model.rows(ITEMSETS.rare)[0].itemsets) if model.shape.is_open else 0


def stopped_above_ties(model: Stored) -> bool:
    return bool(model.rows(ITEMSETS.ties)[0].tied)


def summary(model: Stored) -> Iterator[str]:
    run, options = model.run, model.options
    threshold = _threshold(run, options)
    if options.by:
        threshold += f" or more, in {counted(model.db.count(model['groups']), 'group')} (see the view groups)"
    if top := options.top_k:
        threshold += f", chosen for the top {top:,} of two or more items"
    frequent = run.itemsets - below_threshold(model)
    yield f"Found {counted(frequent, f'{options.keep} itemset'.removeprefix('all '))} at {threshold}."
    if top and stopped_above_ties(model):
        yield f"Ties would have given over {10 * top:,}, so the next higher support was taken."
    if options.lifespan and run.min_support:
        yield f"Plain support would have missed {model.rows(ITEMSETS.missed)[0].itemsets:,} of them."
    yield f"Engine: {run.engine}; {run.engine_reason}."


def _threshold(run: Row, options: Options) -> str:
    if options.item_supports is not None or options.relative_support is not None:
        return "a support per item"
    if options.by_value:
        value = f"value {run.min_value:,.2f} and " if run.min_value else ""
        return f"{value}count {run.min_count:,}"
    if not (options.lifespan or options.weighted):
        return f"support {run.min_support:.4g} ({counted(run.min_count, 'basket')})"
    name, cut = (
        ("lifespan", run.min_support)
        if options.lifespan
        else ("weighted", run.min_weighted_support)
    )
    parts = [f"{name} support {cut:.4g}"] if cut else []
    parts += [f"count {run.min_count:,}"] if run.min_count > 1 or not parts else []
    return " and ".join(parts)


def _unextended(name: str, same_count: bool, about: str) -> View:
    """It takes all frequent itemsets to tell the closed and the maximal ones."""
    rows = partial(Stored.bind, step=ITEMSETS.unextended, same_count=same_count)
    return View(name, rows, about, _COLUMNS, wanted=lambda model: not model.shape.condensed)


ANALYSIS = Analysis(
    tables={
        "_groups": "Stored size and thresholds of each group of baskets.",
        "_group_names": "Stored values of each group.",
        "_items": "Stored items.",
        "_item_counts": "Stored count of each item.",
        "_skipped": "Stored tally of the rows that could not be used.",
        "_itemsets": "Stored frequent itemsets and their counts.",
        "_catalog": "Stored rows of the catalog.",
        "_ancestry": "Stored ancestors of each item.",
    },
    count=count,
    checking=checking_ids,
    views=[
        View(
            "groups",
            ITEMSETS.groups,
            "One row per group.",
            {
                "floor": "The least count of a pair that was tested for findings.",
                "min_count": "The least count that applied in this group.",
                "min_score": "The least support, of the run's kind, that applied in this group.",
            },
            wanted=lambda model: model.by,
            exported=True,
        ),
        View("items", ITEMSETS.items, "One row per item, frequent or not.", exported=True),
        View(
            "itemsets", ITEMSETS.itemsets, "One row per frequent itemset.", _COLUMNS, exported=True
        ),
        _unextended(
            "closed_itemsets",
            True,
            "One row per itemset that has no frequent superset of the same count.",
        ),
        _unextended(
            "maximal_itemsets", False, "One row per itemset that has no frequent superset."
        ),
    ],
    summary=summary,
)
