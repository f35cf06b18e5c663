"""A stored model in words."""

import json
from collections.abc import Iterator
from types import SimpleNamespace

from sqlminer.db.base import Database
from sqlminer.errors import counted
from sqlminer.options import DEFAULT_TOP


def describe(db: Database, run: SimpleNamespace) -> Iterator[str]:
    options = json.loads(run.options)
    yield (
        f"Read {counted(run.rows_read, 'row')}: "
        f"{counted(run.baskets, 'basket')}, {counted(run.items, 'item')}."
    )
    if skipped := db.rows("sources/everything", source=db.names["_skipped"]):
        reasons = ", ".join(sorted(f"{row.reason} {row.row_count:,}" for row in skipped))
        yield f"Skipped {counted(run.rows_skipped, 'row')}: {reasons}."
    if not run.baskets:
        yield "There is nothing to mine. Check the source" + (
            " and --where." if "where" in options else "."
        )
        return

    threshold = f"support {run.min_support:.4g} ({counted(run.min_count, 'basket')})"
    top = options.get("top") or (not {"min_support", "min_count"} & options.keys() and DEFAULT_TOP)
    if top and options.get("max_size") != 1:
        threshold += f", chosen for the top {top:,} of two or more items"
    yield f"Found {counted(run.itemsets, 'itemset')} at {threshold}."
    if db.row("model/ties").tied:
        yield f"Ties would have given over {10 * top:,}, so the next higher support was taken."
    yield f"Engine: {run.engine}, {run.engine_reason}."

    rules = db.row("model/count_rows", source=db.names["rules"]).row_count
    confidence = options.get("min_confidence", 0.1)
    lift = f" and lift {options['min_lift']:g}" if "min_lift" in options else ""
    yield f"{counted(rules, 'rule')} at confidence {confidence:g}{lift}."
    if not rules:
        yield _hint(db, run)


def _hint(db: Database, run: SimpleNamespace) -> str:
    if any(row.size > 1 for row in db.rows("model/sizes")):
        return "Lower the rule thresholds, or look at the view all_rules."
    if run.min_count <= 2:
        return (
            "No items occur together often enough. Check that the basket column is the right one."
        )
    return "No two items reach that support together. Lower it, or leave it out to have one chosen."
