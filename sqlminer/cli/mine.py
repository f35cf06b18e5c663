import time
from typing import Any

import click

from sqlminer.cli.common import (
    mining_options,
    output_options,
    progress,
    source_db_option,
    tell,
)
from sqlminer.cli.help import command, option
from sqlminer.options import Options


@command(
    "basket", "item", "label", "layout", "where", "time", "value", "customer", "by", "min_support", "out",
    "format",
)  # fmt: skip
@click.argument("source")
@source_db_option
@mining_options()
@option("--db", metavar="FILE", topic="Output",
              help="The DuckDB file that holds the source and receives the model.")  # fmt: skip
@option("--out", metavar="FILE", topic="Output",
              help="Store the model in this DuckDB file instead; --db is only read.")  # fmt: skip
@option("--into", metavar="NAME", default="mining", topic="Output",
              help="The model's schema. Default: mining.")  # fmt: skip
@option("--spark", metavar="URL", topic="Output",
              help="Mine in Spark, given its master or sc://host; without --out, the model goes to its catalog.")  # fmt: skip
@output_options()
@option("--all", "everything", is_flag=True, topic="Output",
              help="Show all rules in the table, not the findings.")  # fmt: skip
def mine(source: str, format: str, limit: int | None, everything: bool, **options: Any) -> None:
    """Find the rules in a file, table or SELECT.

    \b
    sqlminer mine orders.csv     (suggests a command for this file)
    sqlminer mine orders.csv --basket order_id --item sku --out shop.duckdb
    sqlminer mine order_lines --db shop.duckdb --basket order_id --item sku
    sqlminer mine groceries.csv --layout baskets --format csv
    sqlminer mine access.log --layout weblog --sequences
    """
    from sqlminer.api import mining
    from sqlminer.cli.output import print_rows, print_screen, tell_wrapped
    from sqlminer.db import spark

    started, url = time.perf_counter(), options.pop("spark")
    places = {name: options.pop(name) for name in ("db", "out", "source_db", "into")}
    file, rules_only = places["out"] or places["db"], format != "table" or everything
    with progress(shown=not options["show_sql"]):
        if url:
            parsed, home = Options.parse(options), file or "Spark's catalog"
            model = mining.mine_in_spark(source, spark.connect(url), **places, options=parsed)
        elif places["out"] is None and places["db"] is None:
            home = None
            model = mining.mine_unstored(
                source, places["source_db"], Options.parse(options), rules_only
            )
        else:
            model, home = mining.mine(source, **places, **options), file
    with model:
        if rules_only:
            view = model.stored().main_view
            print_rows(model.con, model.query(view), format, limit, view)
        else:
            print_screen(model.first_screen(), limit)
        stored = f"Stored in {home}, schema {model.schema}" if home else "Not stored (see --out)"
        tell_wrapped(f"\n{model.summary()}")
        tell(f"{stored}. Took {time.perf_counter() - started:.1f} s.")
