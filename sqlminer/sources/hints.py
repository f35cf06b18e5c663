"""The options that would fit a source whose columns have not been named, or named wrongly."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Any

from sqlminer.options import Options
from sqlminer.sources import guess, items, logformats, text
from sqlminer.sources.sample import Sample

_YES_OR_NO = {"", "0", "1", "true", "false"}
_NO_ITEM = re.compile(
    r"quantity|qty|price|cost|amount|total|categor|type|group|count|status|sales|discount|tax", re.I
)
_NO_KEY = re.compile(r"date|time|day|status|total|line|detail|row|type|priority", re.I)
_CUSTOMER = re.compile(r"member|customer|user|client", re.I)


def options_for(sample: Sample, options: Options, separator: str | None) -> dict[str, Any]:
    """Nothing, if nothing seems to fit."""
    names, fresh = list(sample.columns), {"basket": None, "item": None}
    file = next(iter(sample.texts), None)
    if (first := file or sample.as_text()) and logformats.is_log(first):
        return fresh | {"layout": "weblog"}
    if not file:
        return _long(sample, options, names, sample.rows(names)) if sample.rows else {}
    rows = file.cells(separator)
    start = next(
        (at for at, row in enumerate(rows) if {*filter(None, row)} <= {*names} and row[1:]), 0
    )
    top, lower = rows[start], rows[start + 1 :]
    if lower and names[2:] and {cell.lower() for row in lower for cell in row[1:]} <= _YES_OR_NO:
        with_id = any(row[0].lower() not in _YES_OR_NO for row in lower)
        return fresh | {"layout": "onehot", "basket": names[:1] if with_id else None}
    if re.fullmatch(r"column\d+", options.item or "") and options.header is None:
        return {"header": False}
    even = len(set(map(len, lower))) == 1 and len(lower[0]) == len(names)
    if even and (options.header is False or guess.is_data(top, lower)):
        numbered = list(text.Header.numbered("", 0, len(names)).names)
        if found := _long(sample, options, numbered, rows[start:]):
            return found | {"header": False}
    series = sum(bool(guess.HEADING.fullmatch(name)) for name in names) > 2
    if even and not series and (found := _long(sample, options, names, lower)):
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
    sample: Sample, options: Options, names: list[str], rows: Sequence[Sequence[str]]
) -> dict[str, Any]:
    """The key is what repeats in runs, and the item what tells a run's rows apart."""
    cells = {name: [row[at] for row in rows] for at, name in enumerate(names)}
    given = {name.casefold() for name in (*options.basket, options.item or "")}
    dated = {name for name, values in cells.items() if values and guess.DATE.fullmatch(values[0])}
    is_list = {
        name
        for name, values in cells.items()
        if sample.columns.get(name, "").endswith("]") or items.are_lists(values)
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
            if len(is_list) == 1 and not sample.fields()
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

    flat = [n for n in names if not sample.columns.get(n, "").startswith("STRUCT")]
    others = [
        n for n in (*flat, *sample.fields()) if n not in (key, *dated) and not _NO_ITEM.search(n)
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
