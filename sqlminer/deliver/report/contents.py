"""What the page is told of a model: a list for each question that the model can answer."""

from collections.abc import Iterator
from typing import Any

from sqlminer.analyses import indirect
from sqlminer.db.steps import Call, Topic
from sqlminer.db.values import Table
from sqlminer.deliver import shortlist
from sqlminer.store.stored import Stored

REPORT, DELIVER = Topic("report"), Topic("deliver")
MOST_ROWS = 5000
_MOST_POINTS = 100_000
# Indirect rules are worked out for this many pages.
_MOST_PAGES = 1000
_FAMILY_LINKS, _MOST_FAMILIES, _FAMILY_SIZE = 300, 24, 12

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
    data["families"] = _families(data["rules"], data.get("findings"))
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


def _families(rules: Records, findings: Records | None) -> Records:
    """Communities among the best findings or, where a model has no such view, the strongest pairs."""
    import networkx

    by_id = {rule["id"]: rule for rule in rules}
    best = rules if findings is None else [by_id[finding["id"]] for finding in findings]
    pairs = [(*rule["if"], *rule["then"], rule["count"]) for rule in best if rule["lift"] > 1]
    graph = networkx.Graph()
    graph.add_weighted_edges_from([pair for pair in pairs if len(pair) == 3][:_FAMILY_LINKS])
    found = networkx.community.louvain_communities(graph, seed=1) if graph else []
    families = []
    for members in sorted(
        found, key=lambda some: (-graph.subgraph(some).size("weight"), min(some))
    )[:_MOST_FAMILIES]:
        shown = sorted(members, key=lambda item: (-graph.degree(item, "weight"), item))[
            :_FAMILY_SIZE
        ]
        families.append(
            {
                "items": shown,
                "links": list(graph.subgraph(shown).edges),
                "more": len(members) - len(shown),
            }
        )
    return families
