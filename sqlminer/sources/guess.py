"""What a file looks like. Guesses go into messages only; they never decide how a file is read."""

import os
import re
import shlex
from collections import Counter
from itertools import pairwise

from sqlminer.errors import SqlminerError, listing
from sqlminer.sources.reader import Opened, Reader
from sqlminer.sources.text import Header, TextFile

_BASKET = re.compile(
    r"order|invoice|basket|transaction|receipt|ticket|visit|session|cart|member|bill|^t?id$", re.I
)
_ITEM = re.compile(r"item|sku|product|stock|article|page|url", re.I)
_ID = re.compile(r"(.*[ _])?(t?id|no|nr|number)|index|unnamed.*|column1", re.I)
_HEADING = re.compile(r"(item|product|sku|article|col(umn)?)s?(\(s\))?[ _]?\d*", re.I)
_YES_OR_NO = {"", "0", "1", "true", "false"}

quoted = shlex.quote


def is_id(name: str) -> bool:
    return bool(_ID.fullmatch(name))


def command(reader: Reader, source: object, opened: Opened) -> str:
    """The command that would fit a source that the given columns do not."""
    names, options = list(opened.columns), reader.options
    rows = [row for _, row in opened.file.rows(opened.separator or ",")] if opened.file else []
    lower = [row for row in rows if row != names]
    given = {name.casefold() for name in (*options.basket, options.item or "")}
    basket, item = (
        next(
            (n for n in sorted(names, key=lambda n: n.casefold() not in given) if kind.search(n)),
            None,
        )
        for kind in (_BASKET, _ITEM)
    )
    if lower and names[2:] and {cell.lower() for row in lower for cell in row[1:]} <= _YES_OR_NO:
        with_id = any(row[0].lower() not in _YES_OR_NO for row in lower)
        advice = "--layout onehot" + (f" --basket {quoted(names[0])}" if with_id else "")
    elif rows and not _header_row(rows) and (len(set(map(len, rows))) > 1 or not (basket and item)):
        advice = "--layout baskets"
    elif sum(bool(_HEADING.fullmatch(name)) for name in names) > 2:
        advice = "--layout baskets --header" + (f" --basket {quoted(basket)}" if basket else "")
    elif basket and item and basket != item:
        advice = f"--basket {quoted(basket)} --item {quoted(item)}"
    else:
        return "\nIf each row is a basket, give --layout baskets, onehot or wide."
    name = quoted(str(source)) if isinstance(source, str | os.PathLike) else "SOURCE"
    if isinstance(source, str) and not opened.file and (file := reader.db.source_file()):
        name += f" --db {quoted(file)}"
    return f"\nThis may fit: sqlminer mine {name} {advice}"


def refuse_header(file: TextFile, separator: str) -> None:
    numbered = file.rows(separator)[file.sample.startswith("sep=") :]
    rows = [row for _, row in numbered]
    if header := _header_row(rows):
        raise SqlminerError(
            f"{file.name} seems to have a header: {listing(filter(None, header), 5)}. Add --header, "
            "and --basket if a column holds ids; or --no-header if that row is a basket."
        )
    gaps = [below - above > 1 for (above, _), (below, _) in pairwise(numbered)]
    for at in range(min(3, len(gaps) - 1)):
        above = [cell for row in rows[: at + 1] for cell in row if cell]
        is_apart = gaps[at] and not any(gaps[at + 1 :]) and len(above) == at + 1
        if is_apart and not any(cell in row for cell in above for row in rows[at + 1 :]):
            raise SqlminerError(
                f"{file.name} seems to start with a title: {above[0]!r}. Remove it, or add "
                "--no-header if it is a basket."
            )


def refuse_ids(file: TextFile, header: Header) -> None:
    rows = [row for above, row in file.rows(header.separator) if above >= header.skip]
    firsts = [row[0] for row in rows]
    stems = {re.sub(r"\d+$", "#", first) for first in firsts}
    others = {re.sub(r"\d+$", "#", cell) for row in rows for cell in row[1:] if cell}
    numbered = (
        len(set(firsts)) == len(rows) > 2 and len(stems) == 1 and others and not stems & others
    )
    if header.names[0] != "column1":
        numbered = numbered or is_id(header.names[0])
    if numbered:
        raise SqlminerError(
            f"The first column of {file.name} seems to hold ids ({listing(firsts[:2])}, ...), not "
            f"items. Add --basket {quoted(header.names[0])}."
        )


def _header_row(rows: list[list[str]]) -> list[str] | None:
    """A row near the top whose cells are names of columns, or never occur again while others do."""
    seen = Counter(cell for row in rows for cell in set(row) if cell)
    for row in rows[:5]:
        cells = [cell for cell in row if cell]
        alone = len(rows) > 1 and cells[1:] and all(seen[cell] == 1 for cell in cells)
        headings = all(
            _HEADING.fullmatch(cell) or _BASKET.search(cell) or is_id(cell) for cell in cells
        )
        counting = cells[2:] and cells in (
            [str(n + first) for n in range(len(cells))] for first in (0, 1)
        )
        mostly_words = sum(cell.isdigit() for cell in seen) - len(cells) < len(seen) / 4
        others_like = any(_HEADING.fullmatch(cell) for cell in seen if cell not in cells)
        if alone and (
            (headings and not others_like) or (counting and mostly_words and len(seen) > len(cells))
        ):
            return row
        if cells[1:]:
            widest = len(cells) >= max(sum(map(bool, other)) for other in rows)
            recurring = sum(any(seen[cell] > 1 for cell in other) for other in rows) >= 0.9 * len(
                rows
            )
            return row if alone and widest and recurring else None
    return None
