"""Columns such as line_items.sku, in JSON and other nested sources."""

import json
import re
from ast import literal_eval
from dataclasses import replace

from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Alias, Column
from sqlminer.errors import SqlminerError
from sqlminer.sources import names
from sqlminer.sources.reader import Opened, Reader

LAYOUTS, FILES, LINES = Topic("layouts"), Topic("files"), Topic("lines")
#: Where --item leads through a list and no key is named, each of the source's rows is a basket.
ROW = "row of the source"
_TEXT = ("VARCHAR", "JSON")


def opened_up(reader: Reader, opened: Opened) -> Opened:
    """The source with a column for each path that an option names. --item's lists become rows."""
    db, options = reader.db, reader.options
    for path in filter(None, (options.item, *names.named(options))):
        while step := _next_step(path, opened):
            (outer, rest), table = step, opened.table
            if opened.columns[outer] in _TEXT:
                opened = _parsed(reader, opened, outer, path)
                continue
            if opened.columns[outer].endswith("]"):
                if path != options.item:
                    raise SqlminerError(f"{path!r} is inside a list that does not hold the items.")
                _refuse_value_of_whole(reader, opened, outer)
                table = _one_each(table if options.basket else _keyed(opened), outer)
            fields = db.columns(LAYOUTS.fields(source=table, column=Column(outer)))
            name = names.find(rest if rest in fields else rest.partition(".")[0], fields, outer)
            value: object = LAYOUTS.field(column=Column(outer), name=name)
            if fields[name] in ("VARCHAR", "JSON"):
                value = FILES.clean(column=value, json=fields[name] == "JSON")
            table = LAYOUTS.widened(source=table, more=Alias(value, f"{outer}.{name}"))
            opened = replace(opened, table=table, columns=db.columns(table))
    if ROW in opened.columns and opened.columns.get(options.item or "", "").endswith("]"):
        return replace(opened, table=_keyed(opened))
    return opened


def _keyed(opened: Opened) -> Call:
    """Each row is a basket, even if it was an element of an outer list."""
    if ROW in opened.columns:
        return _with(opened.table, ROW, LINES.row_key())
    return LAYOUTS.numbered(source=opened.table, line=Column(ROW))


def _refuse_value_of_whole(reader: Reader, opened: Opened, outer: str) -> None:
    used = reader.mentioned(opened.columns, "value")
    if used and outer.partition(".")[0] not in used and outer not in used:
        raise SqlminerError(
            f"--value is what one line is worth, but {used[0]!r} is outside {outer!r}, and would count "
            f"once for each of its lines. Use their own fields, as in {outer}.price."
        )


def lists_of_objects(reader: Reader, opened: Opened) -> dict[str, list[str]]:
    """The first cells of each such column, as JSON."""
    names = [n for n, type in opened.columns.items() if re.fullmatch(r"STRUCT.*\)\[\]", type, re.S)]
    if not names:
        return {}
    as_json = tuple(Alias(FILES.as_json(column=Column(name)), name) for name in names)
    rows = reader.first_rows(ANY.project(source=opened.table, columns=as_json), names)
    return {name: [row[at] for row in rows if row[at]] for at, name in enumerate(names)}


def _parsed(reader: Reader, opened: Opened, name: str, path: str) -> Opened:
    """With a column of JSON text as nested values."""
    if any(re.match(r"\[?\{'", cell) for [cell] in reader.first_rows(opened.table, [name])):
        opened = _from_python(reader, opened, name)
    structure = reader.db.row(LAYOUTS.structure(source=opened.table, column=Column(name))).structure
    if "{" not in (structure or ""):
        raise names.NoSuchColumn(
            f"There is no column {path!r}, and {name!r} holds no JSON objects."
        )
    table = _with(opened.table, name, LAYOUTS.parsed(column=Column(name), structure=structure))
    return replace(opened, table=table, columns=reader.db.columns(table))


def _from_python(reader: Reader, opened: Opened, name: str) -> Opened:
    """With a column of dicts, as pandas saves them, as JSON."""
    import pyarrow as pa

    cells = Alias(Column(name), "text")
    texts = [
        row.text
        for row in reader.db.rows(ANY.distinct(source=opened.table, columns=cells))
        if row.text
    ]
    try:
        written = [json.dumps(literal_eval(text), default=str) for text in texts]
    except (ValueError, SyntaxError, TypeError, RecursionError) as error:
        raise SqlminerError(
            f"{name!r} has cells that are neither JSON nor plain Python: {error}"
        ) from error
    both = reader.db.register(pa.table({"as written": texts, "as JSON": written}))
    as_json = LAYOUTS.as_json(both=both, column=Column(name))
    return replace(opened, table=_with(opened.table, name, as_json))


def _one_each(table: Rows, name: str) -> Call:
    return _with(table, name, LAYOUTS.elements(column=Column(name)))


def _with(table: Rows, name: str, value: object) -> Call:
    return LAYOUTS.replaced(source=table, columns=Alias(value, name), more=None)


def _next_step(path: str, opened: Opened) -> tuple[str, str] | None:
    """The deepest nested column that the path leads through, and the rest of the path."""
    if path.casefold() in map(str.casefold, opened.columns):
        return None
    leading = [name for name in opened.columns if path.casefold().startswith(name.casefold() + ".")]
    outer = max(leading, key=len, default=None)
    return (
        (outer, path[len(outer) + 1 :])
        if outer and opened.columns[outer].startswith(("STRUCT", *_TEXT))
        else None
    )
