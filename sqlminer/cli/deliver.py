"""The commands that hand a model to other tools and to people."""

from pathlib import Path
from typing import Any

import click

from sqlminer.cli.common import loaded, model_options, tell
from sqlminer.cli.help import command, option

_overwrite = option(
    "--overwrite", is_flag=True, help="Also replace files that are not as sqlminer wrote them."
)


@command()
@model_options()
@option(
    "--to",
    required=True,
    metavar="DIR|URL",
    help="The folder, .xlsx file or postgresql:// URL to write to.",
)
@option(
    "--format",
    type=click.Choice(["parquet", "csv", "xlsx"]),
    help="Default: parquet, or xlsx if --to says so.",
)
@option("--view", "views", multiple=True, metavar="NAME", help="Only this view; may be repeated.")
@_overwrite
def export(
    to: str, format: str | None, views: tuple[str, ...], overwrite: bool, **options: Any
) -> None:
    """Write a model as a star schema, for BI tools and spreadsheets.

    \b
    sqlminer export --db shop.duckdb --to exports --format csv
    """
    with loaded(options) as model:
        written = model.export(to, format, views, overwrite=overwrite)
    names = ", ".join(each.name if isinstance(each, Path) else each for each in written)
    place = str(written[0].parent) if isinstance(written[0], Path) else "PostgreSQL"
    tell(f"Wrote {names} in {'this folder' if place == '.' else place}.")


@command()
@model_options()
@option("--to", default="report.html", metavar="FILE", help="Default: report.html.")
@_overwrite
def report(to: str, overwrite: bool, **options: Any) -> None:
    """Write one page to look at, which works offline.

    \b
    sqlminer report --db shop.duckdb --to report.html
    """
    with loaded(options) as model:
        tell(f"Wrote {model.report(to, overwrite=overwrite)}.")
