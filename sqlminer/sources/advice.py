"""Where a source can be read in two ways: stop, name the cause, and print a command."""

import json
import os
import re
import shlex
from collections.abc import Iterator, Mapping
from typing import Any

from sqlminer.db.base import Database
from sqlminer.db.render import Renderer
from sqlminer.errors import SqlminerError
from sqlminer.options import SPECS, Options
from sqlminer.sources import locate
from sqlminer.specs import SYNTAX, flag

#: Text in quotes is the user's own, and holds no options.
_FLAG = re.compile(
    r"""(?<!\w)'[^'\n]*'|"[^"\n]*"|--(no-)?([a-z]+(?:-[a-z]+)*)( [a-z]+\b| [.,](?!\S))?"""
)


class Unclear(SqlminerError):
    """`changes` are the options that would probably read it rightly."""

    #: Whether --as-is lifts the stop.
    is_guess = True
    #: Options to add for mining, unless the user has given them.
    extras: Mapping[str, Any] = {}

    def __init__(self, cause: str, **changes: Any) -> None:
        super().__init__(cause)
        self.changes = changes


class Undecided(Unclear):
    """The source cannot be read until the user says how, so --as-is does not help."""

    is_guess = False


def advised(
    db: Database, verb: str | None, source: object, options: Options, stop: Unclear
) -> SqlminerError:
    """Without a verb, the options alone."""
    given, message = options.given(), str(stop)
    if stop.is_guess and not options.as_is and "--as-is" not in message:
        message += "\nIf the source is right as it stands, add --as-is."
    if SYNTAX.get() != "shell":
        message = _FLAG.sub(_respelt, message)
    changed = given | stop.changes
    if _as_run(changed) == _as_run(given):
        return SqlminerError(message)
    file = isinstance(source, str) and not locate.files_in(source) and db.source_file()
    place = {"source_db": db.foreign.where.name} if db.foreign else {"db": file} if file else {}
    if verb == "mine":
        changed = {**stop.extras, **changed}
    line = command(verb, source, place, changed) if verb else _spelt(stop.changes)
    return SqlminerError(f"{message}\nThis may fit: {line}")


def command(verb: str, source: object, place: Mapping[str, Any], options: Mapping[str, Any]) -> str:
    """`place` has the options that name databases."""
    name, syntax = str(source) if isinstance(source, str | os.PathLike) else None, SYNTAX.get()
    if syntax == "shell":
        places = (word for key, file in place.items() for word in (flag(key), str(file)))
        return shlex.join(["sqlminer", verb, name or "SOURCE", *places, *_words(options)])
    if syntax == "sql":
        return f"OPTIONS ({_spelt(options)})"
    # A file that is open as the caller's connection cannot be opened again.
    places = ("..." if key == "db" else _keyword(key, str(file)) for key, file in place.items())
    arguments = [_literal(name) if name else "source", *places, _spelt(options)]
    return f"sqlminer.{verb}({', '.join(filter(None, arguments))})"


def _as_run(options: Mapping[str, Any]) -> list[str]:
    """What tells two commands apart. The case of a column's name does not."""
    return [
        word.casefold() if SPECS[name].kind in ("COL", "COLS") else word
        for name in sorted(options)
        for word in _words({name: options[name]})
    ]


def _spelt(options: Mapping[str, Any]) -> str:
    if SYNTAX.get() == "shell":
        return shlex.join(_words(options))
    return ", ".join(_keyword(name, value) for name, value in _set(options))


def _set(options: Mapping[str, Any]) -> Iterator[tuple[str, Any]]:
    for name, spec in SPECS.items():
        value = options.get(name)
        if value is not None and (spec.kind not in ("COLS", "ITEM") or len(value)):
            yield name, value


def _words(options: Mapping[str, Any]) -> Iterator[str]:
    for name, value in _set(options):
        kind = SPECS[name].kind
        if kind == "FLAG":
            yield flag(name if value else f"no_{name}")
        elif kind == "SOURCE" and not isinstance(value, str | os.PathLike):
            yield from (flag(name), "SOURCE")
        elif kind == "COLS" and not any("," in column for column in value):
            yield from (flag(name), ",".join(value))
        else:
            for one in value if kind in ("COLS", "ITEM") else [value]:
                yield from (flag(name), str(one))


def _keyword(name: str, value: object) -> str:
    kind = SPECS[name].kind if name in SPECS else "TEXT"
    is_frame = kind == "SOURCE" and not isinstance(value, str | os.PathLike)
    return _equals(name) + (name if is_frame else _literal(value))


def _equals(name: str) -> str:
    return f"{name} = " if SYNTAX.get() == "sql" else f"{name}="


def _literal(value: object) -> str:
    if isinstance(value, list | tuple):
        return _literal(value[0]) if len(value) == 1 else f"[{', '.join(map(_literal, value))}]"
    value = value if isinstance(value, int | float) else str(value)
    if SYNTAX.get() == "sql":
        return Renderer("duckdb").literal(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, str) else repr(value)


def _respelt(found: re.Match[str]) -> str:
    """An option that a message names, as a keyword."""
    negated, name, after = found[1], (found[2] or "").replace("-", "_"), found[3] or ""
    if name not in SPECS:
        return found[0]
    if SPECS[name].kind == "FLAG":
        return _keyword(name, not negated) + after
    if after.strip() in (*SPECS[name].choices, "none"):
        return _keyword(name, after.strip())
    return _equals(name).strip() + after
