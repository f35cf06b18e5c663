import click

from sqlminer.cli.common import loaded, mining_options, model_options, output_options
from sqlminer.cli.help import command, option
from sqlminer.options import INDIRECT_OPTIONS


@command()
@click.argument("view", required=False)
@model_options()
@option("--where", metavar="SQL", help="Only the rows that meet this condition.")
@option("--sort", "--order-by", metavar="SQL", help="Their order, as in 'confidence DESC'.")
@option("--columns", metavar="SQL", help="The columns to print, as in 'rule_id, lift'.")
@mining_options(*INDIRECT_OPTIONS)
@output_options()
def show(view: str | None, format: str, limit: int | None, **clauses: str) -> None:
    """Print a view of a stored model.

    Without a view, the table shows the families and findings. CSV, JSON and any clause give rules; to filter
    the findings, name them.

    \b
    sqlminer show --db shop.duckdb --where "consequent = 'milk'" --sort "lift DESC"
    sqlminer show itemsets --db shop.duckdb --format csv
    """
    from sqlminer.cli.output import print_rows, print_screen

    with loaded(clauses) as model:
        model.tune(store=False, **{name: clauses.pop(name) for name in INDIRECT_OPTIONS})
        if view or format != "table" or any(clauses.values()):
            whole = format != "table" and limit is None and not clauses["where"]
            view = view or model.stored().main_view
            rows = model.query(view, copied=whole, **clauses)
            print_rows(model.con, rows, format, limit, view, all_columns=bool(clauses["columns"]))
        else:
            print_screen(model.first_screen(), limit)
