from collections import Counter
from typing import Any

import click

from sqlminer.cli import common
from sqlminer.cli.help import command, option
from sqlminer.errors import counted
from sqlminer.options import CHECK_OPTIONS


@command("rules", "db", "into", "where", "basket", "item", "customer", "format", "limit")
@click.argument("source")
@option("--rules", metavar="SOURCE",
              help="A model's file, or a table of antecedents and consequents. Default: the model in --db.")  # fmt: skip
@option(
    "--db", metavar="FILE", help="The DuckDB file that holds the model or the source; only read."
)
@common.into_option
@common.source_db_option
@common.mining_options(*CHECK_OPTIONS)
@common.output_options()
def check(source: str, db: str | None, format: str, limit: int | None, **options: Any) -> None:
    """Count a model's rules, or your own, on any source: do they still hold?

    \b
    sqlminer check april.csv --db shop.duckdb
    sqlminer check orders.csv --basket order_id --item product --rules beliefs.csv
    """
    from sqlminer.api import questions
    from sqlminer.cli.output import print_rows

    with common.connected(db, options, read_only=True) as con:
        with common.progress():
            rows = questions.check(source, con=con, **options)
        said = ""
        if "verdict" in rows.columns:
            verdicts = Counter(verdict for (verdict,) in rows.project("verdict").fetchall())
            said = ": " + ", ".join(
                f"{verdicts[v]:,} {v}" for v in ("steady", "stronger", "weaker", "unseen")
            )
            if format == "table":  # what changed comes first
                rows = rows.order(
                    "verdict NOT IN ('stronger', 'weaker'), model_count * (1 - 1 / model_lift) DESC, rule_id"
                )
        common.tell(f"Checked {counted(len(rows), 'rule')}{said}.\n")
        print_rows(con, rows, format, limit)
