"""Where a source can be read in two ways: stop, name the cause, and print a command."""

import os
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from sqlminer.db.base import Database
from sqlminer.errors import SqlminerError
from sqlminer.options import SPECS, Options
from sqlminer.sources import locate
from sqlminer.specs import flag


class Unclear(SqlminerError):
    """`changes` are the options that would probably read it rightly."""

    def __init__(self, cause: str, **changes: Any) -> None:
        super().__init__(cause)
        self.changes = changes


def advised(
    db: Database, verb: str | None, source: object, options: Options, stop: Unclear
) -> SqlminerError:
    """Without a verb, the options alone."""
    if not stop.changes:
        return SqlminerError(str(stop))
    file = isinstance(source, str) and not locate.files_in(source) and db.source_file()
    place = ["--source-db", db.foreign.where.name] if db.foreign else ["--db", file] if file else []
    line = (
        command(verb, source, place, options.given() | stop.changes)
        if verb
        else shlex.join(_words(stop.changes))
    )
    return SqlminerError(f"{stop}\nThis may fit: {line}")


def command(verb: str, source: object, place: list[str], options: Mapping[str, Any]) -> str:
    name = str(source) if isinstance(source, str | os.PathLike) else "SOURCE"
    return shlex.join(["sqlminer", verb, name, *place, *_words(options)])


def _words(options: Mapping[str, Any]) -> Iterator[str]:
    for name, spec in SPECS.items():
        if (value := options.get(name)) is None:
            continue
        if spec.kind == "FLAG":
            yield flag(name if value else f"no_{name}")
        elif spec.kind == "SOURCE" and not isinstance(value, str | os.PathLike):
            yield from (flag(name), "SOURCE")
        else:
            for one in value if spec.kind in ("COLS", "ITEM") else [value]:
                yield from (flag(name), str(one))
