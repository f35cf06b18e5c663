"""One self-contained page about a model. Plotly draws; NetworkX places the network's nodes."""

import json
from importlib.resources import files
from pathlib import Path
from string import Template
from typing import Any

from sqlminer.db.steps import Call, Topic
from sqlminer.deliver import ownership, summary
from sqlminer.errors import SqlminerError
from sqlminer.store import views
from sqlminer.store.stored import Stored

REPORT, DELIVER = Topic("report"), Topic("deliver")
MOST_RULES = 5000
_MOST_POINTS = 150_000
_MOST_LINKS = 80
_MOST_CLUSTERS = 10


def write(model: Stored, path: Path, overwrite: bool) -> Path:
    from plotly.offline import get_plotlyjs

    if path.suffix.lower() not in (".html", ".htm"):
        raise SqlminerError(f"A report is an .html file, not {path}.")
    data = _data(model) | {"summary": summary.describe(model)}
    page = Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        plotly=get_plotlyjs(),
        # No item name can end the script element.
        data=json.dumps(data, allow_nan=False).replace("<", "\\u003c"),
        script=_asset("page.js"),
    )
    with ownership.one_file(path, overwrite) as draft:
        draft.write_bytes(page.encode() + ownership.SEAL)
    return path


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text(encoding="utf-8")


def _data(model: Stored) -> dict[str, Any]:
    db, shape, by = model.db, model.shape, model.by_columns

    def records(call: Call) -> list[dict[str, Any]]:
        return [vars(row) for row in db.rows(call)]

    chosen = db.table(DELIVER.strongest(rules=model["rules"], size=None, most=MOST_RULES))
    rules = records(
        REPORT.rules(
            shape,
            rules=chosen,
            key_rules=views.key_rules(model, chosen),
            items=model["items"],
            by=by,
        )
    )
    items = records(REPORT.items(shape, rules=chosen, items=model["items"]))
    data = {"total": db.count(model["rules"]), "rules": rules, "items": items, **_network(rules)}
    if model.options.period:
        data["trends"] = records(
            REPORT.trends(rule_periods=model["rule_periods"], rules=chosen, points=_MOST_POINTS)
        )
    if by and rules:
        data["groups"] = records(
            REPORT.groups(
                rule_groups=model["rule_groups"],
                groups=model["groups"],
                rules=chosen,
                by=by,
                points=_MOST_POINTS,
            )
        )
    return data


def _network(rules: list[dict[str, Any]]) -> dict[str, Any]:
    """Places for the items of the strongest pairs."""
    import networkx

    pairs = [rule for rule in rules if len(rule["items"]) == 2 and rule["lift"] > 1]
    links = dict.fromkeys(tuple(rule["items"]) for rule in [r for r in pairs if r["key"]] or pairs)
    graph = networkx.Graph(list(links)[:_MOST_LINKS])
    # Each cluster gets a square by its size, in rows across a unit square, so none is crushed.
    clusters = sorted(networkx.connected_components(graph), key=len, reverse=True)[:_MOST_CLUSTERS]
    sides = [len(cluster) ** 0.4 for cluster in clusters]
    width = max([*sides, 1.4 * sum(side**2 for side in sides) ** 0.5])
    places: dict[int, Any] = {}
    left = top = bottom = 0.0
    for cluster, side in zip(clusters, sides, strict=True):
        if left + side > width:
            left, top = 0.0, bottom
        middle = (left + side / 2, top + side / 2)
        places |= networkx.spring_layout(
            graph.subgraph(cluster), scale=0.36 * side, center=middle, seed=1
        )
        left, bottom = left + side, max(bottom, top + side)
    return {
        "places": {
            item: [round(x / width, 3), round(-y / bottom, 3)] for item, (x, y) in places.items()
        },
        "links": list(graph.subgraph(places).edges),
    }
