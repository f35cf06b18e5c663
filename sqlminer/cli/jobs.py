"""The commands for mining from SQL and on a schedule."""

from typing import IO, Any

import click

from sqlminer.cli import common
from sqlminer.cli.help import command, option
from sqlminer.errors import SqlminerError
from sqlminer.options import LIMITS


@command()
@click.argument("script", type=click.File(encoding="utf-8-sig"), default="-")
@option("--db", metavar="FILE", help="The DuckDB file to run it in; memory if omitted.")
@common.mining_options(*LIMITS)
@common.output_options()
def run(script: IO[str], db: str | None, format: str, limit: int | None, **limits: Any) -> None:
    """Run a file of SQL, or standard input, with CREATE MODEL and DROP MODEL.

    \b
    echo "CREATE OR REPLACE MODEL baskets OPTIONS (basket = 'order_id', item = 'sku')
          AS SELECT * FROM order_lines" | sqlminer run --db shop.duckdb
    """
    from sqlminer.api import jobs
    from sqlminer.api.model import Model
    from sqlminer.cli.output import print_rows

    try:
        text = script.read()
    except UnicodeError as error:
        raise SqlminerError(f"{script.name} must be saved as UTF-8: {error}") from error
    with common.connected(db, limits) as con, common.progress(shown=False):
        for result in jobs.run(con, text):
            if isinstance(result, Model):
                common.tell(f"Model {result.schema}\n{result.summary()}")
            elif result is not None:
                print_rows(con, result, format, limit, all_columns=True)


@command("basket", "item", "label", "where", "max_size", "min_support", "into", "view")
@click.argument("source")
@common.mining_options()
@common.into_option
@option("--view", metavar="NAME", help="Print one SELECT that gives this view, and writes nothing.")
def compile(source: str, **options: Any) -> None:
    """Print a script that builds the model in stock DuckDB, with no Python.

    \b
    sqlminer compile order_lines --basket order_id --item sku --max-size 3 > mine.sql
    duckdb shop.duckdb < mine.sql
    """
    from sqlminer.api import compiler

    print(compiler.compile(source, **options), end="")


@command()
@option(
    "--db", metavar="FILE", help="The DuckDB file to store them in. Without it, the SQL is printed."
)
@common.mining_options(*LIMITS)
def install(db: str | None, **limits: Any) -> None:
    """Store the SQL functions, which mine in one SELECT with no Python.

    \b
    sqlminer install --db shop.duckdb
    duckdb shop.duckdb "FROM sqlminer.findings('order_lines', 'order_id', 'sku')"
    """
    from sqlminer.api import functions

    if db is None:
        return print(functions.script(), end="")
    with common.connected(db, limits) as con:
        functions.install(con)
    names = ", ".join(function.name for function in functions.FUNCTIONS)
    common.tell(f"Stored in {db}, schema {functions.SCHEMA}: {names}.")


@command()
@common.model_options()
@option(
    "--source-db", metavar="URL|FILE", help="Where the source's tables are, if they have moved."
)
@option(
    "--spark", metavar="URL", help="For a model that was mined in Spark: its master, or sc://host."
)
@option("--export-to", metavar="URL|DIR", help="Export there afterwards.")
def refresh(db: str, into: str, spark: str | None, **options: Any) -> None:
    """Repeat a stored run, and record the changes in the view rule_changes.

    \b
    sqlminer refresh --db shop.duckdb
    """
    from sqlminer.api import mining
    from sqlminer.db.spark import connect

    session = connect(spark) if spark else None
    with common.progress(), mining.refresh(db, into, spark=session, **options) as model:
        summary = model.summary()
    common.tell(summary)
