"""A run's source and options, as a later run can find them again."""

import json
import os
from collections.abc import Mapping
from pathlib import Path

from sqlminer.db import secrets, user_sql
from sqlminer.db.base import Database
from sqlminer.db.paths import current_folder
from sqlminer.options import SPECS, Options
from sqlminer.records import Origin
from sqlminer.sources import locate


def origin(db: Database, source: object, source_db: str | None, options: Options) -> Origin:
    given = {name: value for name, value in options.given().items() if name != "show_sql"}
    for name, value in given.items():
        if SPECS[name].kind == "SQL":
            given[name] = _as_stored(db, value)
        elif isinstance(value, Mapping):
            given[name] = {str(item): fact for item, fact in value.items()}
        elif SPECS[name].kind == "SOURCE" and not isinstance(value, list | tuple):
            given[name] = _repeatable(db, value)
    return Origin(
        source=_repeatable(db, source),
        source_db=source_db,
        options=json.dumps(given, default=str),
        folder=current_folder() if _runs_here(db) else None,
    )


def _repeatable(db: Database, source: object) -> str:
    """A source as a later run can find it again, from any folder; or `<its type>` if none can."""
    if not isinstance(source, str | os.PathLike) or source == "-":
        return "<standard input>" if isinstance(source, str) else f"<{type(source).__name__}>"
    if _runs_here(db) and locate.files_in(source):
        return str(Path(source).expanduser().absolute())
    text = str(source)
    return _as_stored(db, text) if locate.QUERY.match(text) else secrets.masked(text)


def _as_stored(db: Database, sql: str) -> str:
    """A model's file goes to dashboards, so it holds no secret."""
    is_local = _runs_here(db) and not db.foreign
    return user_sql.without_secrets(user_sql.with_absolute_files(sql) if is_local else sql)


def _runs_here(db: Database) -> bool:
    return db.live and db.reads_files
