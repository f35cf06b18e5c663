import time
from typing import Any

import rich_click as click

from sqlminer.cli.common import mining_options, output_options, progress, source_db_option, tell
from sqlminer.options import Options


@click.command()
@click.argument("source")
@source_db_option
@mining_options()
@click.option("--db", metavar="FILE", panel="Output",
              help="The DuckDB file that holds the source and receives the model.")  # fmt: skip
@click.option("--out", metavar="FILE", panel="Output",
              help="Store the model in this DuckDB file instead; --db is only read.")  # fmt: skip
@click.option("--into", metavar="NAME", default="mining", panel="Output",
              help="The model's schema. Default: mining.")  # fmt: skip
@click.option("--spark", metavar="URL", panel="Output",
              help="Mine in Spark, given its master or sc://host; without --out, the model goes to its catalog.")  # fmt: skip
@output_options()
@click.option("--all", "everything", is_flag=True, panel="Output",
              help="Show all rules in the table, not the findings.")  # fmt: skip
def mine(source: str, format: str, limit: int | None, everything: bool, **options: Any) -> None:
    """Find the rules in a file, table or SELECT.

    \b
    sqlminer mine orders.csv --basket order_id --item sku
    sqlminer mine 'sales/*.parquet' --basket store,receipt --item sku --out rules.duckdb
    sqlminer mine order_lines --db shop.duckdb --basket order_id --item sku --min-support 0.001
    sqlminer mine order_lines --source-db postgresql://localhost/shop --basket order_id --item sku
    sqlminer mine groceries.csv --layout baskets --min-confidence 0.5 --format csv
    """
    from sqlminer.api import mining
    from sqlminer.cli.output import print_rows, print_screen, tell_wrapped
    from sqlminer.db import spark

    started, url = time.perf_counter(), options.pop("spark")
    places = {name: options.pop(name) for name in ("db", "out", "source_db", "into")}
    file = places["out"] or places["db"]
    with progress(shown=not options["show_sql"]):
        if url:
            parsed, home = Options.parse(options), file or "Spark's catalog"
            model = mining.mine_in_spark(source, spark.connect(url), **places, options=parsed)
        elif places["out"] is None and places["db"] is None:
            home = None
            model = mining.mine_unstored(source, places["source_db"], Options.parse(options))
        else:
            model, home = mining.mine(source, **places, **options), file
    with model:
        if format == "table" and not everything:
            print_screen(model.first_screen(), limit)
        else:
            view = model.stored().main_view
            print_rows(model.con, model.query(view), format, limit, view)
        stored = f"Stored in {home}, schema {model.schema}" if home else "Not stored (see --out)"
        tell_wrapped(f"\n{model.summary()}")
        tell(f"{stored}. Took {time.perf_counter() - started:.1f} s.")
