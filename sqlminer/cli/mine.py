import time
from typing import Any

import rich_click as click

from sqlminer.cli.common import mining_options, output_options, progress, tell


@click.command()
@click.argument("source")
@mining_options()
@click.option("--db", metavar="FILE", panel="Output",
              help="The DuckDB file that holds the source and receives the model.")  # fmt: skip
@click.option("--out", metavar="FILE", panel="Output",
              help="Store the model in this DuckDB file instead; --db is only read.")  # fmt: skip
@click.option("--into", metavar="NAME", default="mining", panel="Output",
              help="The model's schema. Default: mining.")  # fmt: skip
@output_options()
def mine(source: str, format: str, limit: int | None, **options: Any) -> None:
    """Find the rules in a file, table or SELECT.

    \b
    sqlminer mine orders.csv --basket order_id --item sku
    sqlminer mine 'sales/*.parquet' --basket store,receipt --item sku --out rules.duckdb
    sqlminer mine order_lines --db shop.duckdb --basket order_id --item sku --min-support 0.001
    sqlminer mine groceries.csv --layout baskets --min-confidence 0.5 --format csv
    """
    from sqlminer import api
    from sqlminer.cli.output import print_rows

    started = time.perf_counter()
    with progress(shown=not options["show_sql"]):
        model = api.mine(source, **options)
    with model:
        tell(model.summary())
        file = options["out"] or options["db"]
        stored = f"Stored in {file}, schema {model.schema}" if file else "Not stored (see --out)"
        tell(f"{stored}. Took {time.perf_counter() - started:.1f} s.\n")
        pages = options["layout"] == "weblog" and format == "table"
        print_rows(model.con, model.query("complex_rules" if pages else "rules"), format, limit)
