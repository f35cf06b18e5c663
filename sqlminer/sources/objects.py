"""Lists of objects, as an order holds its lines: which of their fields is the item."""

import json
import re
from ast import literal_eval
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from sqlminer.sources import guess, pairing
from sqlminer.sources.evidence import Cells, columns_of, grouped


@dataclass(frozen=True)
class Field:
    name: str
    #: Empty if only its name speaks for it.
    baskets: Sequence[Sequence[str]] = ()


def item_field(cells: Sequence[str]) -> Field | None:
    """If the cells are lists of objects, in JSON or as Python writes them."""
    if not all(re.match(r"""\[\s*(\{\s*['"]|\])""", cell) for cell in cells):
        return None
    lines = [(str(at), line) for at, cell in enumerate(cells) for line in _objects(cell)][:2000]
    names = list(dict.fromkeys(name for _, line in lines for name in line))[:80]
    columns = columns_of(names, [[line.get(name, "") for name in names] for _, line in lines])
    key = Cells("", -1, [row for row, _ in lines])
    if columns and (pair := pairing.best(columns, [key], None)):
        return Field(pair.item.name, grouped(key, pair.item))
    names = names or re.findall(r"""['"]([^'"]+)['"]\s*:""", "".join(cells[:20]))
    name = next(filter(guess.ITEM.search, names), next(iter(names), None))
    return Field(name) if name else None


def _objects(cell: str) -> list[dict[str, str]]:
    for parse in (json.loads, literal_eval):
        with suppress(ValueError, SyntaxError, TypeError, RecursionError):
            return [dict(_fields(each)) for each in parse(cell) if isinstance(each, dict)]
    return []


def _fields(record: dict[str, object], prefix: str = "") -> Iterator[tuple[str, str]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _fields(value, f"{prefix}{name}.")
        elif not isinstance(value, list):
            yield f"{prefix}{name}", "" if value is None else str(value)
