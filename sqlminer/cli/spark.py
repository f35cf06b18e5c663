"""`sqlminer mine --spark URL`."""

from typing import Any

from sqlminer.api import mining
from sqlminer.cli.common import progress, tell
from sqlminer.cli.output import TABLE_ROWS, print_rows
from sqlminer.db import connections, spark
from sqlminer.deliver import shortlist


def mine(
    url: str, source: str, format: str, limit: int | None, everything: bool, options: dict[str, Any]
) -> None:
    with progress(shown=not options["show_sql"]):
        model: Any = mining.mine(source, con=spark.connect(url), **options)
    tell(f"{model.summary()}\nStored in Spark's catalog, schema {model.schema}.\n")
    best = ["leverage", "rule_id"] if "rules" in model.views else ["count", "itemset_id"]
    view = model.stored().main_view
    rules = model.view(view).orderBy(best, ascending=[False, True])
    if format == "table" and not everything and "findings" in model.views:
        note = shortlist.about_findings(stored := model.stored())
        tell(f"{note or shortlist.nothing_stands_out(stored)}\n")
        if note:
            view, rules = "findings", model.findings.orderBy("rank", "rule_id")
    if format == "table" or limit is not None:
        rules = rules.limit((TABLE_ROWS if limit is None else limit) + 1)
    with connections.connect(None) as con:
        print_rows(con, con.from_arrow(rules.toArrow()), format, limit, view)
