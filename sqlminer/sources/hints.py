"""The options that would fit a source whose columns have not been named, or named wrongly."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any

from sqlminer.sources import guess, items, locate, logformats, nested, text
from sqlminer.sources.reader import Opened, Reader

_YES_OR_NO = {"", "0", "1", "true", "false"}
_NO_ITEM = re.compile(
    r"quantity|qty|price|cost|amount|total|categor|type|group|count|status|sales|discount|tax", re.I
)
_NO_KEY = re.compile(r"date|time|day|status|total|line|detail|row|type|priority", re.I)
_CUSTOMER = re.compile(r"member|customer|user|client", re.I)


def options_for(reader: Reader, source: object, opened: Opened) -> dict[str, Any]:
    """Nothing, if nothing seems to fit."""
    names, file, fresh = list(opened.columns), opened.file, {"basket": None, "item": None}
    files = locate.files_in(source, reader.db.live)
    is_json = reader.db.live and files and files.format == "json"
    first = text.sampled("", files.paths[0]) if files and is_json else file
    if first and logformats.is_log(first):
        return fresh | {"layout": "weblog"}
    if not file:
        return (
            _long(reader, opened, names, reader.first_rows(opened, names))
            if reader.db.reads_files
            else {}
        )
    rows = [row for _, row in file.rows(opened.separator or ",")]
    start = next(
        (at for at, row in enumerate(rows) if {*filter(None, row)} <= {*names} and row[1:]), 0
    )
    top, lower = rows[start], rows[start + 1 :]
    if lower and names[2:] and {cell.lower() for row in lower for cell in row[1:]} <= _YES_OR_NO:
        with_id = any(row[0].lower() not in _YES_OR_NO for row in lower)
        return fresh | {"layout": "onehot", "basket": names[:1] if with_id else None}
    if re.fullmatch(r"column\d+", reader.options.item or "") and reader.options.header is None:
        return {"header": False}
    even = len(set(map(len, lower))) == 1 and len(lower[0]) == len(names)
    if even and (reader.options.header is False or guess.is_data(top, lower)):
        numbered = list(text.Header.numbered("", 0, len(names)).names)
        if found := _long(reader, opened, numbered, rows[start:]):
            return found | {"header": False}
    series = sum(bool(guess.HEADING.fullmatch(name)) for name in names) > 2
    if even and not series and (found := _long(reader, opened, names, lower)):
        return found
    if header := guess.header_row(rows):
        ragged = series or not even or not names[1:]
        return fresh | {"layout": "baskets", **guess.with_header(rows, header)} if ragged else {}
    numbers = text.Header.numbered("", 0, max(map(len, rows)))
    split = (
        not names[1:]
        and not re.fullmatch(r"[\d\s]*", file.sample)
        and items.packed_by([row[0] for row in rows])
    )
    return fresh | {
        "layout": "baskets",
        "split": split or None,
        **guess.other_columns(rows, numbers),
    }


def _long(
    reader: Reader, opened: Opened, names: list[str], rows: Sequence[Sequence[str]]
) -> dict[str, Any]:
    """The key is what repeats in runs, and the item what tells a run's rows apart."""
    cells = {name: [row[at] for row in rows] for at, name in enumerate(names)}
    given = {name.casefold() for name in (*reader.options.basket, reader.options.item or "")}
    dated = {name for name, values in cells.items() if values and guess.DATE.fullmatch(values[0])}
    is_list = {
        name
        for name, values in cells.items()
        if opened.columns.get(name, "").endswith("]") or items.are_lists(values)
    }

    def as_key(name: str) -> tuple[object, ...]:
        values = [value for value in cells[name] if value]
        distinct = len(set(values))
        runs = 1 + sum(a != b for a, b in pairwise(values))
        coded = all(
            re.search(r"\d", value) and not re.fullmatch(r"\W?\d+[.,]\d+", value)
            for value in values
        )
        named = bool(guess.BASKET.search(name)) and not _NO_KEY.search(name)
        repeats = 1 < distinct < len(rows)
        fits = named or (
            coded
            and repeats
            and (runs == distinct or _CUSTOMER.search(name))
            and not guess.ITEM.search(name)
        )
        return (
            bool(fits),
            name.casefold() in given,
            named and (coded or not rows),
            repeats,
            len(values),
            distinct,
        )

    rounded = {name for name, values in cells.items() if any("E+" in value for value in values)}
    candidates = [
        name
        for name in names
        if name not in dated | is_list | rounded and not _NO_ITEM.search(name)
    ]
    key = max(candidates, key=as_key, default=None)
    if not key or not as_key(key)[0]:
        return (
            {"basket": None, "item": min(is_list)}
            if len(is_list) == 1 and not nested.fields_in_lists(reader, opened)
            else {}
        )

    def as_item(name: str) -> tuple[object, ...]:
        values = cells.get(name, [])
        named = bool(guess.ITEM.search(name.rpartition(".")[2]))
        lines = len({pair for pair in zip(cells[key], values, strict=False) if pair[1]})
        recurs = len(set(values)) < len(values) or name not in cells
        runs = (
            list(run) for _, run in groupby(zip(cells[key], values, strict=False), itemgetter(0))
        )
        numbers_lines = bool(values) and all(
            v == str(at) for run in runs for at, (_, v) in enumerate(run, 1)
        )
        return (
            name.casefold() in given,
            not numbers_lines,
            named,
            name not in cells,
            round(lines / max(1, len(rows)), 1),
            recurs,
            not guess.are_figures(values) or named,
        )

    others = [
        n
        for n in names
        if n != key and n not in dated and not opened.columns.get(n, "").startswith("STRUCT")
    ]
    others = [
        n for n in (*others, *nested.fields_in_lists(reader, opened)) if not _NO_ITEM.search(n)
    ]
    if not (item := max(others, key=as_item, default=None)):
        return {}
    found: dict[str, Any] = {
        "basket": (key, *sorted(dated)[:1]) if _CUSTOMER.search(key) else (key,),
        "item": ".".join(filter(None, (item, items.field_of(cells.get(item, ()))))),
    }
    keys = [value for value in cells[key] if value]
    if len(set(keys)) == len(keys) and item in cells and item not in is_list:
        found |= (
            {"fill_down": True}
            if len(keys) < len(rows)
            else {"split": items.packed_by(cells[item])}
        )
    return found
