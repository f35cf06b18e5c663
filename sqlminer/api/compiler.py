"""A run as a standalone SQL script or a single SELECT, made by the same pipeline from the same files."""

from dataclasses import replace
from typing import Any

from sqlminer import __version__, analyses, pipeline
from sqlminer.db.script import Script
from sqlminer.db.select import Select
from sqlminer.errors import SqlminerError
from sqlminer.options import LIMITS, Options
from sqlminer.sources import names

_MOST_LEVELS = 30


def compile(
    source: object, *, into: str = "mining", view: str | None = None, **options: Any
) -> str:
    """A script that builds the model in stock DuckDB 1.4 or later. It needs no data to write.

    view: instead, one SELECT that gives this view's rows, and writes nothing.
    """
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
    parsed, groups = replace(parsed, engine="sql"), len(names.split(parsed.by))
    limits = {name: str(value) for name, value in parsed.given().items() if name in LIMITS}
    if view is not None:
        if limits or into != "mining":
            raise SqlminerError(
                "A SELECT stores and sets nothing, so --view takes no --into, --memory-limit or --threads."
            )
        with (select := Select(groups)).working():
            model = pipeline.run(select, source, parsed, select.publishing(into, analyses.NAMES))
            query = select.statement(model.view(view))
        return f"-- Made by sqlminer {__version__}.\n{query}\n"
    with (db := Script(groups, analyses.VIEWS)).working(**limits):
        pipeline.run(db, source, parsed, db.publishing(into, analyses.NAMES))
    return (
        f"-- Made by sqlminer {__version__}. It replaces the model in one transaction.\n"
        + "".join(db.statements)
    )
