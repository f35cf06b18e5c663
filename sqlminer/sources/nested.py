"""Columns such as line_items.sku, in JSON and other nested sources."""

from dataclasses import replace

from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Alias, Column
from sqlminer.errors import SqlminerError
from sqlminer.sources import names
from sqlminer.sources.reader import Opened, Reader

LAYOUTS, FILES = Topic("layouts"), Topic("files")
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
                if not options.basket and ROW not in opened.columns:
                    table = LAYOUTS.numbered(source=table, line=Column(ROW))
                table = _one_each(table, outer)
            fields = db.columns(LAYOUTS.fields(source=table, column=Column(outer)))
            name = names.find(rest if rest in fields else rest.partition(".")[0], fields, outer)
            value: object = LAYOUTS.field(column=Column(outer), name=name)
            if fields[name] in ("VARCHAR", "JSON"):
                value = FILES.cell(column=value, json=fields[name] == "JSON")
            table = LAYOUTS.widened(source=table, more=Alias(value, f"{outer}.{name}"))
            opened = replace(opened, table=table, columns=db.columns(table))
    return opened


def fields_in_lists(reader: Reader, opened: Opened) -> list[str]:
    return [
        f"{name}.{field}"
        for name, type in opened.columns.items()
        if type.startswith("STRUCT") and type.endswith(")[]")
        for field in reader.db.columns(
            LAYOUTS.fields(source=_one_each(opened.table, name), column=Column(name))
        )
    ]


def _parsed(reader: Reader, opened: Opened, name: str, path: str) -> Opened:
    """With a column of JSON text as nested values."""
    structure = reader.db.row(LAYOUTS.structure(source=opened.table, column=Column(name))).structure
    if "{" not in (structure or ""):
        raise names.NoSuchColumn(
            f"There is no column {path!r}, and {name!r} holds no JSON objects."
        )
    value = Alias(LAYOUTS.parsed(column=Column(name), structure=structure), name)
    table = LAYOUTS.replaced(source=opened.table, columns=value, more=None)
    return replace(opened, table=table, columns=reader.db.columns(table))


def _one_each(table: Rows, name: str) -> Call:
    elements = Alias(LAYOUTS.elements(column=Column(name)), name)
    return LAYOUTS.replaced(source=table, columns=elements, more=None)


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
