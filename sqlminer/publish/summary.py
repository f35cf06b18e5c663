"""A stored model in words."""

import json
from collections.abc import Iterator
from types import SimpleNamespace as Row

from sqlminer.db.base import Database
from sqlminer.errors import counted
from sqlminer.options import Options


def describe(db: Database, run: Row) -> Iterator[str]:
    options = Options.parse(json.loads(run.options))
    yield from _input(db, run, options)
    if not run.baskets:
        yield f"There is nothing to mine. Check the source{' and --where' if options.where else ''}."
        return
    yield from _itemsets(db, run, options)
    yield f"Engine: {run.engine}; {run.engine_reason}."
    yield from _rules(db, run, options)


def _input(db: Database, run: Row, options: Options) -> Iterator[str]:
    found = f"{counted(run.baskets, 'basket')}, {counted(run.items, 'item')}"
    unit = "line" if options.layout == "weblog" else "row"
    if unit == "line":
        kept = run.rows_read - run.rows_skipped
        found = f"kept {kept:,}, in {counted(run.baskets, 'visit')} to {counted(run.items, 'page')}"
    yield f"Read {counted(run.rows_read, unit)}: {found}."
    if skipped := db.rows("sources/everything", source=db.names["_skipped"]):
        reasons = ", ".join(sorted(f"{row.reason} {row.row_count:,}" for row in skipped))
        yield f"Skipped {counted(run.rows_skipped, unit)}: {reasons}."
    if twins := db.rows("model/case_twins"):
        yield (
            f"Some items differ only by case, such as {twins[0].one!r} and {twins[0].other!r} "
            f"({twins[0].sets:,} in all). --fold-case merges them."
        )
    if timeless := getattr(run, "baskets_without_time", 0):
        fate = "left out" if options.lifespan else "mined, but in no period"
        yield f"{counted(timeless, 'basket')} without a time: {fate}."


def _itemsets(db: Database, run: Row, options: Options) -> Iterator[str]:
    threshold = _threshold(run, options)
    if options.by:
        groups = counted(db.row("model/count_rows", source=db.names["groups"]).row_count, "group")
        threshold = f"{threshold} or more, in {groups} (see the view groups)"
    if top := options.top_k:
        threshold += f", chosen for the top {top:,} of two or more items"
    yield f"Found {counted(run.itemsets, 'itemset')} at {threshold}."
    if top and db.row("model/ties").tied:
        yield f"Ties would have given over {10 * top:,}, so the next higher support was taken."
    if options.lifespan and run.min_support:
        yield f"Plain support would have missed {db.row('temporal/missed').itemsets:,} of them."


def _threshold(run: Row, options: Options) -> str:
    if options.item_supports is not None or options.relative_support is not None:
        return "a support per item"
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


def _rules(db: Database, run: Row, options: Options) -> Iterator[str]:
    rules = db.row("model/count_rows", source=db.names["rules"]).row_count
    lift = f" and lift {options.min_lift:g}" if options.min_lift else ""
    yield f"{counted(rules, 'rule')} at confidence {options.min_confidence:g}{lift}."
    if "rule_changes" in db.names:
        changes = {row.change: row.rules for row in db.rows("model/changes")}
        listed = ", ".join(
            f"{changes.get(kind, 0):,} {kind}" for kind in ("new", "gone", "changed")
        )
        yield f"Since the run before: {listed}; see the view rule_changes."
    if options.negative:
        negative = db.row("model/count_rows", source=db.names["negative_rules"]).row_count
        yield f"{counted(negative, 'negative rule')}, in the view negative_rules."
    if rules or options.max_size == 1:
        return
    if any(row.size > 1 for row in db.rows("model/sizes")):
        yield "Lower the rule thresholds, or look at the view all_rules."
    elif options.top_k and not options.min_support:
        yield "No items occur together twice. Check that the basket column is the right one."
    else:
        yield "No two items reach that threshold together. Lower it, or leave it out to have one chosen."
