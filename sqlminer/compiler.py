"""A run as a standalone SQL script, made by the same pipeline from the same files."""

from dataclasses import replace
from typing import Any

from sqlminer import __version__, pipeline
from sqlminer.db.script import Script
from sqlminer.errors import SqlminerError
from sqlminer.options import Options
from sqlminer.sources import unseen
from sqlminer.specs import flag

# Each of these needs a look at the data, or Python, while the script runs.
_REFUSED = (
    "layout",
    "header",
    "separator",
    "decimal",
    "encoding",
    "sheet",
    "fold_case",
    "hierarchy",
    "show_sql",
)
_MOST_LEVELS = 30


def compile(source: object, *, into: str = "mining", **options: Any) -> str:
    """A script that builds the model in stock DuckDB 1.4 or later. It needs no data to write."""
    parsed = Options.parse({k: v for k, v in options.items() if (k, v) != ("layout", "long")})
    refused = [flag(name) for name in _REFUSED if name in parsed.given()]
    if refused := refused + ["--engine fpgrowth"] * (parsed.engine == "fpgrowth"):
        raise SqlminerError(f"A script cannot express {' or '.join(refused)}.")
    if not 1 <= (parsed.max_size or 0) <= _MOST_LEVELS:
        raise SqlminerError(
            f"A script has no loop, so it needs --max-size, of at most {_MOST_LEVELS}."
        )

    db = Script()
    with db.con, db.scratch():
        unseen.read(db, source, parsed)
        pipeline.finish(db, source, replace(parsed, engine="sql"), into)
    settings = {"memory_limit": parsed.memory_limit, "threads": parsed.threads}
    return "".join(
        [
            f"-- Made by sqlminer {__version__}. It replaces the model in one transaction.\n",
            *(db.setting(name, value) for name, value in settings.items() if value),
            "BEGIN;\n",
            *db.statements,
            "COMMIT;\n",
        ]
    )
