"""A run as a standalone SQL script, made by the same pipeline from the same files."""

from dataclasses import replace
from typing import Any

from sqlminer import __version__, pipeline
from sqlminer.db.script import Script
from sqlminer.errors import SqlminerError
from sqlminer.options import LIMITS, Options
from sqlminer.sources import names

_MOST_LEVELS = 30


def compile(source: object, *, into: str = "mining", **options: Any) -> str:
    """A script that builds the model in stock DuckDB 1.4 or later. It needs no data to write."""
    parsed = Options.parse(options)
    parsed.refuse_for("a script")
    if not 1 <= (parsed.max_size or 0) <= _MOST_LEVELS:
        raise SqlminerError(
            f"A script has no loop, so it needs --max-size, of at most {_MOST_LEVELS}."
        )
    if not (parsed.basket and parsed.item):
        raise SqlminerError("A script needs --basket and --item.")
    if "." in into:
        raise SqlminerError(
            f"A script's model goes to a schema of the database in use, not to {into!r}."
        )
    db = Script(group_columns=len(names.split(parsed.by)))
    with db.working(
        **{name: str(value) for name, value in parsed.given().items() if name in LIMITS}
    ):
        pipeline.run(db, source, replace(parsed, engine="sql"), into)
    return (
        f"-- Made by sqlminer {__version__}. It replaces the model in one transaction.\n"
        + "".join(db.statements)
    )
