"""What the page is told of a model: a list for each question that the model can answer."""

from collections.abc import Iterator
from typing import Any

from sqlminer.analyses import families, indirect
from sqlminer.db.steps import Call, Topic
from sqlminer.db.values import Table
from sqlminer.deliver import shortlist
from sqlminer.store.stored import Stored

REPORT, DELIVER = Topic("report"), Topic("deliver")
MOST_ROWS = 5000
_MOST_POINTS = 100_000
# Indirect rules are worked out for this many pages.
_MOST_PAGES = 1000
_MOST_FAMILIES, _FAMILY_SIZE = 24, 12

Records = list[dict[str, Any]]


def of(model: Stored) -> dict[str, Any]:
    db, run = model.db, model.run
    items = db.table(model.bind(REPORT.items))
    data: dict[str, Any] = {
        "about": {
            "visits": model.options.layout == "weblog",
            "baskets": run.baskets,
            "items": run.items,
            "day": str(run.created_at.date()),
            "explainedBy": shortlist.explained_by(model),
            "across": model.options.across,
            "period": model.options.period,
        },
        "totals": {"itemsets": run.itemsets},
    }
    if model.by:
        data["groups"] = _records(model, model.bind(REPORT.group_names, by=_group_values(model)))
    if model.main_view == "rules":
        _add_rules(data, model, items)
    else:
        data["itemsets"] = _records(model, model.bind(REPORT.itemsets, items=items, most=MOST_ROWS))
    for name, call in _lists(model, items):
        data[name] = _records(model, call)
        data["totals"][name] = max((row.pop("total", 0) for row in data[name]), default=0)
    rows = (
        row for name in ("rules", "itemsets", "next", "suggestions") for row in data.get(name, ())
    )
    mentioned = {item for row in rows for item in (*row["if"], *row["then"])}
    mentioned.update(item for family in data.get("families", ()) for item in family["items"])
    return data | {"items": _records(model, REPORT.item_list(items=items, ids=(0, *mentioned)))}


def _records(model: Stored, call: Call) -> Records:
    return [vars(row) for row in model.db.rows(call)]


def _group_values(model: Stored) -> tuple[Call, ...]:
    return tuple(REPORT.group_value(column=column) for column in model.by_columns)


def _add_rules(data: dict[str, Any], model: Stored, items: Table) -> None:
    db, shape, rules, findings = model.db, model.shape, model["rules"], None
    if "findings" in model.views:
        findings = db.table(model.bind(REPORT.best_findings, most=MOST_ROWS))
        data["findings"] = _records(model, REPORT.findings(shape, findings=findings))
        data["totals"]["findings"] = (
            findings.rows if findings.rows < MOST_ROWS else db.count(model["findings"])
        )
    strongest = DELIVER.strongest(rules=rules, size=None, most=MOST_ROWS)
    chosen = db.table(
        REPORT.chosen(strongest=strongest, rules=rules, findings=findings, most=MOST_ROWS)
    )
    data["rules"], data["totals"]["rules"] = (
        _records(model, REPORT.rules(shape, rules=chosen, items=items)),
        db.count(rules),
    )
    data["families"] = _families(model)
    if model.options.period:
        data["trends"] = _records(
            model, model.bind(REPORT.trends, rules=chosen, points=_MOST_POINTS)
        )
    if model.by:
        # A lifespan rule holds in its own window, which rule_groups does not keep to.
        figures = model["all_rules" if shape.lifespan else "group_differences"]
        by_group = model.bind(
            REPORT.by_group, rules=chosen, figures=figures, points=_MOST_POINTS // 3
        )
        data["byGroup"] = _records(model, by_group)


def _lists(model: Stored, items: Table) -> Iterator[tuple[str, Call]]:
    if "rule_changes" in model.views:
        yield "changes", model.bind(REPORT.changes, by=_group_values(model), most=MOST_ROWS)
    if "next_rules" in model.views:
        yield "next", model.bind(REPORT.next, items=items, most=MOST_ROWS)
    rows = model.get("partners")
    if not rows and model.options.layout == "weblog" and "pairs" in model.views:
        hops = REPORT.commonest(
            rows=model.with_group(model["pairs"]), items=items, most=_MOST_PAGES
        )
        complete = indirect.indirect_rules(model, indirect.paths(model, hops))
        both = model.derive(indirect.INDIRECT.complex, indirect_rules=complete)
        rows = REPORT.commonest(rows=both, items=items, most=_MOST_PAGES)
    if rows:
        by_weight = "partners" in model.views
        yield (
            "suggestions",
            REPORT.suggestions(
                model.shape, rows=rows, items=items, by_weight=by_weight, most=4 * MOST_ROWS
            ),
        )


def _families(model: Stored) -> Records:
    found = []
    for family in families.best(model, _MOST_FAMILIES):
        links = {member["id"]: member["link"] for member in family.listed[:_FAMILY_SIZE]}
        arcs = {(min(link), max(link)) for link in links.items() if link[1] in links}
        found.append({"items": [*links], "links": sorted(arcs), "more": family.size - len(links)})
    return found
