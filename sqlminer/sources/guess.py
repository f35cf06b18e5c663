"""What rows and columns look like: a header, ids, a count, a total."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise
from typing import Any

from sqlminer.errors import listing
from sqlminer.options import Options
from sqlminer.sources.advice import Unclear
from sqlminer.sources.as_is import guesswork
from sqlminer.sources.header import Header
from sqlminer.sources.missing import is_missing
from sqlminer.sources.text import TextFile

BASKET = re.compile(
    r"order|invoice|basket|transaction|receipt|ticket|visit|session|cart|member|bill(?!ing)|^t?id$",
    re.I,
)
ITEM = re.compile(r"item|sku|product|stock|article|page|url", re.I)
CUSTOMER = re.compile(r"cust|client|member|user|buyer|reviewer|kund|klant|顧客|客户|клиент", re.I)
HEADING = re.compile(
    r"(item|produ[ck]t[eo]?|produit|sku|article|artikel|basket|transaction|col(umn)?)s?(\(s\))?[ _]?"
    r"(list|names?|purchased|bought|ordered|sold|\d*)|(?-i:V\d+)",
    re.I,
)
TOTAL = re.compile(r"(grand |row |sub)?totals?:?|sum:?|count|(n|num|total)[ _]?items|all", re.I)
DATE = re.compile(r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}\b.*|\d\d?:\d\d.*")
_ID = re.compile(r"(.*[ _])?(t?id|no|nr|number)|index|unnamed.*|column1", re.I)


def is_id(name: str) -> bool:
    return bool(_ID.fullmatch(name))


def is_name(cell: str) -> bool:
    """Whether a column might be called this."""
    words = (
        BASKET.search(cell) or ITEM.search(cell) or is_id(cell) or cell.lower() in ("name", "code")
    )
    return bool(words) and not re.search(r"\d", cell)


def are_figures(cells: Iterable[str]) -> bool:
    """Whether the cells that are not empty are all numbers, amounts or dates, and there are some."""
    filled = [cell for cell in cells if cell]
    return bool(filled) and all(
        re.fullmatch(r"\W{0,2}\d[-\d.,:/+ TeE]*\W{0,2}", cell) for cell in filled
    )


def is_data(first: Sequence[str], below: Sequence[Sequence[str]]) -> bool:
    """Whether a table's first row, which should name its columns, is like the rows below."""
    if any(map(is_name, first)) or not below:
        return False
    if any(
        re.fullmatch(r"\D+", top) and are_figures(cells)
        for top, *cells in zip(first, *below, strict=False)
    ):
        return False  # a word above figures names them
    shapes = (re.sub(r"\d+", "0", cell) for cell in first)
    return any(
        "0" in shape
        and all(re.sub(r"\d+", "0", row[at]) == shape for row in below if row[at:] and row[at])
        and any(row[at:] and row[at] for row in below)
        for at, shape in enumerate(shapes)
    )


def second_header(rows: Sequence[Sequence[str]]) -> Sequence[str] | None:
    """The first row, if it has no figure and no cell that recurs, above columns of nothing but figures."""
    if not rows[3:] or any(are_figures([cell]) for cell in rows[0]):
        return None
    columns = list(zip(*rows, strict=False))
    above_figures = [top for top, *cells in columns if top and are_figures(cells)]
    recurs = any(top and top in cells for top, *cells in columns)
    return rows[0] if above_figures and not recurs else None


def sum_column(rows: Sequence[Sequence[str]]) -> int | None:
    """The place of a column that adds up, or counts, the others in every row."""
    numbers = [[_quantity(cell) for cell in row] for row in rows]
    for at in range(len(numbers[0]) if numbers[2:] and numbers[0][2:] else 0):
        sums = all(abs(2 * row[at] - sum(row)) < 1e-6 for row in numbers)
        counts = not sums and all(row[at] == sum(map(bool, row)) - bool(row[at]) for row in numbers)
        if (sums or counts) and any(row[at] > 1 for row in numbers):
            return at
    return None


def total_column(names: Sequence[str], rows: Sequence[Sequence[str]]) -> str | None:
    """A column that is named as a total, and has a figure other than 0 or 1 in every row."""
    for name, *cells in zip(names, *rows, strict=False) if rows[2:] else ():
        if TOTAL.fullmatch(name) and are_figures(cells) and {"", "0", "1"}.isdisjoint(cells):
            return str(name)
    return None


def runs_on(cells: Sequence[str]) -> bool:
    """Whether these numbers rise and never fall, or the reverse, as days and running numbers do."""
    numbers = [_quantity(cell) for cell in cells]
    return len(set(numbers)) > 1 and sorted(numbers) in (numbers, numbers[::-1])


def numbers_rows(cells: Sequence[str]) -> bool:
    """Whether these are too many of 0, 1, 2, ... or 1, 2, 3, ... to be chance."""
    return len(cells) > 9 and _counts_up(cells)


def _counts_up(cells: Sequence[str]) -> bool:
    return any(list(cells) == [str(n + start) for n in range(len(cells))] for start in (0, 1))


def sums_the_others(rows: Sequence[Sequence[str]]) -> list[int]:
    """The columns of numbers, if the last row has the total of each."""
    columns = {
        at: [_quantity(row[at]) for row in rows] for at in range(len(rows[0]) if rows[4:] else 0)
    }
    numeric = {
        at: cells for at, cells in columns.items() if cells[-1] and sum(map(bool, cells)) > 2
    }
    return list(numeric) if all(abs(2 * c[-1] - sum(c)) < 1e-6 for c in numeric.values()) else []


def _quantity(cell: str) -> float:
    number = re.sub(r"^\W(?=\d)", "", cell).replace(",", ".")
    return (
        float(number)
        if re.fullmatch(r"\d+(\.\d+)?", number)
        else cell.lower() in ("true", "yes", "x")
    )


def counts_items(rows: Sequence[Sequence[str]]) -> bool:
    """Whether each basket starts with the number of its items."""
    return (
        len({row[0] for row in rows}) > 1
        and len(rows) > 2
        and all(row[0] == str(sum(map(bool, row[1:]))) for row in rows)
    )


def padding(rows: Sequence[Sequence[str]]) -> str | None:
    """The mark of a missing value that fills rows up to one width. No basket would repeat an item so."""
    if len(set(map(len, rows))) != 1:
        return None
    cells = {cell for row in rows for cell in row}
    for mark in sorted({row[-1] for row in rows if is_missing(row[-1]) or row[-1] == "0"} - {""}):
        at_ends = all(set(row[row.index(mark) :]) == {mark} for row in rows if mark in row)
        among_numbers = mark != "0" and are_figures(cells - {mark})
        if at_ends and (among_numbers or any(row.count(mark) > 1 for row in rows)):
            return mark
    return None


@guesswork
def refuse_header(options: Options, file: TextFile, separator: str) -> None:
    """In the baskets layout."""
    numbered = file.rows(separator)[file.sample.startswith("sep=") :]
    rows = [row for _, row in numbered]
    if header := header_row(rows):
        raise Unclear(
            f"{file.name} seems to have a header: {listing(filter(None, header), 5)}. Add --header, "
            "or --no-header if that row is a basket.",
            **with_header(rows, header),
        )
    gaps = [below - above > 1 for (above, _), (below, _) in pairwise(numbered)]
    for at in range(min(3, len(gaps) - 1)):
        above = [cell for row in rows[: at + 1] for cell in row if cell]
        is_apart = gaps[at] and not any(gaps[at + 1 :])
        is_apart = is_apart or bool(
            at == 0
            and re.match(r"```|# |[\w ]+:( |$)", above[0])
            and not any(":" in row[0] for row in rows[4:])
        )
        if is_apart and not any(cell in row for cell in above for row in rows[at + 1 :]):
            raise Unclear(
                f"{file.name} seems to start with a title: {above[0]!r}. Remove it, or add "
                "--no-header if it is a basket."
            )


@guesswork
def refuse_keys_with_colons(options: Options, file: TextFile, separator: str) -> None:
    """In the baskets layout."""
    rows = file.cells(separator, file.sample.startswith("sep="))
    keys = [re.match(r"\w*\d+: ", row[0]) for row in rows]
    if rows[2:] and len({key[0] for key in keys if key}) == len(rows):
        raise Unclear(
            f"Each line of {file.name} starts with a key and a colon, as in {rows[0][0]!r}. Put the "
            "file's separator in the colon's place."
        )


def with_header(rows: list[list[str]], header: list[str]) -> dict[str, Any]:
    """The options for baskets below this header."""
    names = tuple(name or f"column{at}" for at, name in enumerate(header, 1))
    return {"header": True, **other_columns(rows[rows.index(header) + 1 :], Header("", 0, names))}


def other_columns(rows: list[list[str]], header: Header) -> dict[str, Any]:
    """The options for those of a basket's cells that seem to be no items."""
    if counts_items(rows):
        return {}
    firsts, names = [row[0] for row in rows], header.names
    stems = {re.sub(r"\d+$", "#", first) for first in firsts}
    others = {re.sub(r"\d+$", "#", cell) for row in rows for cell in row[1:] if cell}
    coded = len(set(firsts)) == len(rows) > 2 and len(stems) == 1 and not stems & others
    is_key = bool(others) and (
        numbers_rows(firsts) or coded or (header.written and is_id(names[0]))
    )
    series = [name for name in names if HEADING.fullmatch(name)]
    series = series if series[1:] else _numbered_series(rows, names)
    odd = [
        name
        for at, name in enumerate(names)
        if (header.written and series and name not in series and not name.startswith("column"))
        or (at < 8 and _is_apart(rows, at))
    ]
    ignored = tuple(name for name in odd if not (is_key and name == names[0]))
    return ({"basket": names[:1]} if is_key else {}) | ({"ignore": ignored} if ignored else {})


def _numbered_series(rows: list[list[str]], names: Sequence[str]) -> list[str]:
    """Of columns such as Name 1, Quantity 1, Name 2 and Quantity 2, the longest series that holds words."""
    kinds = defaultdict(list)
    for at, name in enumerate(names):
        kinds[re.sub(r"\d+", "#", name)].append(at)
    for places in sorted(kinds.values(), key=len, reverse=True):
        if places[1:] and not are_figures(row[places[0]] for row in rows if row[places[0] :]):
            return [names[at] for at in places]
    return []


def _is_apart(rows: list[list[str]], at: int) -> bool:
    """Whether every row has a figure here, and ends in a word."""
    cells = [row[at] if row[at:] else "" for row in rows]
    varies = len(set(cells)) > 2 or all(map(DATE.fullmatch, cells))
    if len(rows) < 5 or not all(cells) or not varies or not are_figures(cells):
        return False
    later = [row[-1] for row in ([cell for cell in row[at + 1 :] if cell] for row in rows) if row]
    return len(later) == len(rows) and not any(are_figures([cell]) for cell in later)


def _numbers_columns(rows: list[list[str]]) -> bool:
    """Whether the first row is a frame's 0, 1, 2, ..., perhaps after its index's name."""
    if not rows[1:] or not rows[0][2:] or len(set(map(len, rows))) > 1:
        return False
    top, *below = rows
    has_index = not top[0].isdigit() and len({row[0] for row in below}) == len(below)
    is_padded = any(is_missing(row[-1]) for row in below)
    return _counts_up(top[has_index:]) and (is_padded or not top[0])


def header_row(rows: list[list[str]]) -> list[str] | None:
    """A row near the top whose cells are names of columns, or never occur again while others do."""
    if _numbers_columns(rows):
        return rows[0]
    seen = Counter(cell for row in rows for cell in set(row) if cell)
    for row in rows[:5]:
        cells = [cell for cell in row if cell]
        alone = len(rows) > 1 and cells[1:] and all(seen[cell] == 1 for cell in cells)
        if rows[1:] and cells == row[-1:] and HEADING.fullmatch(cells[0]) and seen[cells[0]] == 1:
            alone = not re.search(r"\d", cells[0])
        headings = sum(bool(HEADING.fullmatch(cell)) for cell in cells) > 2 or all(
            HEADING.fullmatch(cell) or BASKET.search(cell) or is_id(cell) for cell in cells
        )
        counting = cells[2:] and _counts_up(cells)
        mostly_words = sum(cell.isdigit() for cell in seen) - len(cells) < len(seen) / 4
        others_like = any(HEADING.fullmatch(cell) for cell in seen if cell not in cells)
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
