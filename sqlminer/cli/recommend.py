"""The commands between a log and its recommendations."""

from typing import Any

import click

from sqlminer.cli import common
from sqlminer.cli.help import command, option
from sqlminer.db.paths import expanded
from sqlminer.errors import SqlminerError
from sqlminer.options import INDIRECT_OPTIONS, INPUT_OPTIONS, WEBLOG_OPTIONS


@command()
@click.argument("logs")
@common.mining_options(*WEBLOG_OPTIONS)
@option("--db", "--out", metavar="FILE", help="The DuckDB file to store the table in.")
@option("--table", metavar="NAME", default="visits", help="Its name. Default: visits.")
@common.output_options()
def sessions(logs: str, format: str, limit: int | None, **options: Any) -> None:
    """Clean web server logs into a table of visits.

    \b
    sqlminer sessions 'logs/access.log*' --db web.duckdb --exclude-page '/admin/*'
    """
    from sqlminer.api.visits import sessions as clean
    from sqlminer.cli.output import print_rows
    from sqlminer.db.connections import workplace

    with (
        workplace(None, expanded(options.pop("db")), None) as db,
        db.con,
        common.limited(db.con, options),
    ):
        with common.progress():
            visits = clean(logs, con=db.con, **options)
        print_rows(db.con, visits.order("visit, time, page"), format, limit)


@command()
@click.argument("items", nargs=-1)
@common.model_options()
@option("-k", "--k", "--top", "k", default=5, help="Suggestions per basket. Default: 5.")
@option("--baskets", metavar="SOURCE", help="Score a whole file, table or SELECT of baskets.")
@option("--group", multiple=True, help="In a model mined with --by, the group's value(s).")
@option("--method", type=click.Choice(["partners", "rules", "popular"]),
              help="Default: partners if the model has them, otherwise rules.")  # fmt: skip
@option("--fill/--no-fill", default=True, help="Whether to fill a short list with popular items.")
@common.mining_options(*INPUT_OPTIONS, *INDIRECT_OPTIONS)
@common.output_options()
def recommend(
    items: tuple[str, ...], baskets: str | None, format: str, limit: int | None, **options: Any
) -> None:
    """Suggest what goes with a basket of ITEMS, and say why.

    \b
    sqlminer recommend gin limes --db shop.duckdb
    sqlminer recommend --db shop.duckdb --baskets carts --basket cart_id --item sku --format csv
    """
    from sqlminer.cli.output import print_rows

    if bool(items) == bool(baskets):
        raise SqlminerError("Give the items of one basket, or --baskets with a table of them.")
    if bool(baskets) != bool(options["item"] or options["layout"]):
        raise SqlminerError("--baskets goes with --basket and --item, or with --layout.")
    with common.loaded(options) as model:
        with common.progress():
            model.tune(store=False, **{name: options.pop(name) for name in INDIRECT_OPTIONS})
            rows = model.recommend(baskets or items, **options)
        print_rows(model.con, rows, format, limit)


@command()
@common.model_options()
@common.mining_options(*INDIRECT_OPTIONS)
def tune(**options: Any) -> None:
    """Change a stored model's indirect rules, without mining again.

    \b
    sqlminer tune --db web.duckdb --alpha 0.8 --indirect-norm max
    """
    with common.loaded(options, read_only=False) as model:
        model.tune(**options)
        now = model.settings
        common.tell(
            f"alpha {now.alpha:g}, indirect norm {now.indirect_norm}, "
            f"least indirect confidence {now.min_indirect_confidence:g}."
        )


@command(
    "basket",
    "item",
    "where",
    "partners",
    "min_support",
    "k",
    "holdout",
    "question",
    "holdout_by",
    "time",
)
@click.argument("source")
@option("--db", metavar="FILE", help="The DuckDB file that holds the source; only read.")
@option("-k", "--k", "k", default=5, help="How many suggestions count. Default: 5.")
@option("--holdout", metavar="N", default=5, help="Hold out one basket in N. Default: 5.")
@option("--alpha", "alphas", type=float, multiple=True, default=(0, 0.2, 0.5, 0.8, 1),
              help="A value to try; may be repeated. Default: 0, 0.2, 0.5, 0.8 and 1.")  # fmt: skip
@option("--question", type=click.Choice(["item", "hidden"]),
              help="What goes with one item, or which item of a basket is hidden. Default: hidden with --partners, otherwise item.")  # fmt: skip
@option("--holdout-by", type=click.Choice(["key", "time"]), default="key",
              help="With time, hold out the latest baskets. Default: key.")  # fmt: skip
@common.source_db_option
@common.mining_options(without=("alpha", "indirect_norm"))
@common.output_options()
def evaluate(source: str, db: str | None, format: str, limit: int | None, **options: Any) -> None:
    """Compare rankings on held-out baskets with the bestsellers.

    A hit is a basket's hidden item among the top k; or, given one item, any other of the basket.

    \b
    sqlminer evaluate visits.csv --basket visit --item page --partners 100 -k 10
    """
    from sqlminer.api import questions
    from sqlminer.cli.output import print_rows

    with common.connected(db, options, read_only=True) as con:
        with common.progress():
            rows = questions.evaluate(source, con=con, **options)
        print_rows(con, rows, format, limit)
