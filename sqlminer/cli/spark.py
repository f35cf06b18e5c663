"""`sqlminer mine --spark URL`."""

from typing import Any

from sqlminer.api import mining
from sqlminer.cli.common import progress, tell
from sqlminer.cli.output import TABLE_ROWS, print_rows, print_screen
from sqlminer.db import connections, spark
from sqlminer.deliver import shortlist


def mine(
    url: str, source: str, format: str, limit: int | None, everything: bool, options: dict[str, Any]
) -> None:
    with progress(shown=not options["show_sql"]):
        model: Any = mining.mine(source, con=spark.connect(url), **options)
    stored, note = model.stored(), ""
    columns: tuple[str, ...] = ()
    view, best = (
        stored.main_view,
        ["leverage", "rule_id"] if "rules" in model.views else ["count", "itemset_id"],
    )
    rows = model.view(view).orderBy(best, ascending=[False, True])
    if format == "table" and not everything and "findings" in model.views:
        if note := shortlist.about_findings(stored):
            view, rows = "findings", model.findings.orderBy("rank", "rule_id")
            columns = shortlist.columns_of_findings(stored)
        note = note or shortlist.nothing_stands_out(stored)
    if format == "table" or limit is not None:
        rows = rows.limit((TABLE_ROWS if limit is None else limit) + 1)
    with connections.connect(None) as con:
        fetched = con.from_arrow(rows.toArrow())
        if format == "table":
            print_screen(shortlist.Screen(view, fetched, note, columns), limit)
        else:
            print_rows(con, fetched, format, limit)
    tell(f"\n{model.summary()}\nStored in Spark's catalog, schema {model.schema}.")
