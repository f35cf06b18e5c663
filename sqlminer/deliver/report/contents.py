"""What the page is told of a model: facts about the run, and a list for each view that it can show."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from types import SimpleNamespace as Row
from typing import Any

from sqlminer.analyses import changes, customers, indirect, itemsets, periods
from sqlminer.db.duck import DuckDB
from sqlminer.db.steps import ANY, Call, Rows, Step, Topic
from sqlminer.db.values import Column, Table
from sqlminer.deliver import shortlist
from sqlminer.store.stored import Stored

REPORT = Topic("report")
#: The rows of one list. Those of suggestions and of items by group are short, and may be twice as many.
MOST_ROWS = 200_000
#: The counts in all trends, and in all comparisons of groups.
MOST_POINTS = 1_000_000
#: Indirect rules are worked out for this many pages.
MOST_PAGES = 1000

#: A list goes to the page column by column, which is half the size of row by row.
Columns = dict[str, list[Any]]


@dataclass(frozen=True)
class _List:
    name: str
    rows: Call
    most: int
    #: Adds what is dear to work out to the rows that are kept.
    completed: Callable[[Table], Rows] = lambda kept: kept


def of(db: DuckDB, model: Stored) -> dict[str, Any]:
    """Each part of the page's data, by name."""
    facts = itemsets.catalog_columns(model)
    texts = tuple(ANY.text(column=Column(name)) for name in facts)
    items = db.table(model.bind(REPORT.items, facts=texts))
    parts: dict[str, Any] = {"items": _columns(db, REPORT.item_list(items=items))}
    values, cuts = tuple(REPORT.group_value(column=column) for column in model.by_columns), {}
    if model.by:
        parts["groups"] = _columns(db, model.bind(REPORT.group_names, by=values))
    if model.options.period and "rule_periods" in model.views:
        parts["periods"] = _columns(db, model.bind(periods.PERIODS.sizes))
    for each in _lists(model, items, parts.get("periods")):
        kept = db.table(REPORT.kept(rows=each.rows, most=each.most))
        numbered = db.table(REPORT.numbered(kept=each.completed(kept)))
        parts[each.name] = _columns(db, REPORT.sent(numbered=numbered, items=items))
        if kept.rows == each.most and (total := db.count(each.rows)) > each.most:
            left_out = db.rows(REPORT.left_out(rows=each.rows, kept=kept, items=items))
            cuts[each.name] = {"total": total, "byItem": {row.id: row.rows for row in left_out}}
    if "rule_changes" in model.views:
        parts["changes"] = _columns(db, model.bind(REPORT.changes, by=values, most=MOST_ROWS))
        if (total := max(parts["changes"].pop("total"), default=0)) > MOST_ROWS:
            cuts["changes"] = {"total": total, "byItem": {}}
    return parts | {"about": _about(model) | {"facts": facts, "cuts": cuts}}


def _about(model: Stored) -> dict[str, Any]:
    options, run, before = model.options, model.run, changes.run_before(model)
    return {
        "visits": options.layout == "weblog",
        "now": _data_of(run),
        "before": before and _data_of(before),
        "by": ", ".join(model.by),
        "explainedBy": shortlist.explained_by(model),
        "across": options.across,
        "isNarrow": bool(options.require or options.exclude or options.consequent),
        "hasHierarchy": options.hierarchy is not None,
        "period": options.period,
        "within": options.within,
        "lifespan": options.lifespan,
        "compared": options.compare,
        "minCount": run.min_count if model.shape.plain else None,
        "floor": getattr(run, "floor", None),
        "minConfidence": options.min_confidence,
        "alpha": options.alpha,
        "mostPages": MOST_PAGES,
    }


def _data_of(run: Row) -> dict[str, Any]:
    day = str(run.created_at.date())
    return {"baskets": run.baskets, "first": run.first_time, "last": run.last_time, "day": day}


def _lists(model: Stored, items: Table, sizes: Columns | None) -> Iterator[_List]:
    def of_view(name: str, step: Step, most: int = MOST_ROWS, **given: object) -> _List:
        views = {view: model.with_group(model[view]) for view in step.parameters & {*model.views}}
        return _List(name, model.bind(step, **views | given), most)

    anonymous = customers.anonymous_counts(model)
    yield of_view("stock", REPORT.stock, 2 * MOST_ROWS)
    if model.main_view == "rules":
        yield of_view("rules", REPORT.rules, anonymous=anonymous)
    else:
        yield of_view("itemsets", REPORT.itemsets)
    if "findings" in model.views:
        yield of_view("findings", REPORT.findings, anonymous=anonymous)
    for view, name, step in (
        ("families", "families", REPORT.families),
        ("bundles", "bundles", REPORT.bundles),
        ("substitutes", "substitutes", REPORT.substitutes),
        ("sequences", "sequences", REPORT.sequences),
        ("negative_rules", "negative", REPORT.negative),
        ("next_rules", "next", REPORT.next),
    ):
        if view in model.views:
            yield of_view(name, step)
    if "partners" in model.views:
        yield of_view("partners", REPORT.partners, 2 * MOST_ROWS)
    elif model.options.layout == "weblog" and "pairs" in model.views:
        hops = REPORT.commonest(rows=model.with_group(model["pairs"]), items=items, most=MOST_PAGES)
        rules = indirect.indirect_rules(model, indirect.paths(model, hops))
        yield _List("indirect", REPORT.indirect(indirect_rules=model.with_group(rules)), MOST_ROWS)
    if model.get("group_differences"):
        yield of_view(
            "byGroup", REPORT.by_group, MOST_POINTS // 3 // max(1, model.db.count(model["groups"]))
        )
    if sizes:

        def with_counts(kept: Table) -> Call:
            return REPORT.with_counts(
                kept=kept, trends=model.bind(periods.PERIODS.trends, wanted=kept)
            )

        counted = REPORT.trends(counted=model.bind(periods.PERIODS.counted))
        longest = max(map(len, sizes["periods"]), default=1)
        yield _List("trends", counted, min(MOST_ROWS, MOST_POINTS // longest), with_counts)


def _columns(db: DuckDB, call: Call) -> Columns:
    table = db.arrow(call)
    return {name: _short(table[name].to_pylist()) for name in table.column_names}


def _short(values: list[Any]) -> list[Any]:
    return [round(value, 7) if isinstance(value, float) else value for value in values]
