"""The command line: arguments in, text out. Heavy imports wait until a command runs."""

import gc
import sys

import click

from sqlminer import __version__
from sqlminer.cli import check, deliver, jobs, mine, recommend, show
from sqlminer.cli.common import Commands


@click.group(
    cls=Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100}
)
@click.version_option(__version__, prog_name="sqlminer")
def main() -> None:
    """Association-rule mining inside the database.

    \b
    sqlminer mine orders.csv --basket order_id --item sku --out shop.duckdb
    sqlminer check later.csv --db shop.duckdb
    """


for module in (mine, show, check, recommend, jobs, deliver):
    for command in vars(module).values():
        if isinstance(command, click.Command):
            main.add_command(command)


class _WithoutPandas:
    """PyArrow imports pandas wherever it is installed, which takes longer than a small run does."""

    @staticmethod
    def find_spec(name: str, *_: object, **__: object) -> None:
        if name == "pandas":
            raise ModuleNotFoundError("sqlminer's commands do without pandas.", name=name)


def run() -> None:
    """As a process of its own. Most objects are modules', which the collector would visit in vain,
    again and again and once more at exit.
    """
    gc.set_threshold(200_000)
    if not any(argument.startswith("--spark") for argument in sys.argv):  # PySpark needs it
        sys.meta_path.insert(0, _WithoutPandas)
    try:
        # On Windows, Click would expand even a quoted glob into several arguments.
        main(prog_name="sqlminer", windows_expand_args=False)
    finally:
        gc.freeze()
