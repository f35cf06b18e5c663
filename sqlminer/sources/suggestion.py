"""The options for a source whose columns are not named: its sample is read in each plausible way."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from sqlminer.errors import listing
from sqlminer.options import Options
from sqlminer.sources import (
    alphabets,
    extras,
    guess,
    items,
    logformats,
    names,
    objects,
    pairing,
    text,
)
from sqlminer.sources.advice import Unclear, Undecided
from sqlminer.sources.evidence import (
    Cells,
    columns_of,
    first_rows,
    grouped,
    key_of,
    last_rows,
    mixing,
)
from sqlminer.sources.header import Header, find_header
from sqlminer.sources.sample import Sample

Rows = list[list[str]]
#: The time to suggest grows with these two, and not with the source.
_CELLS, _COLUMNS = 60_000, 80
_ABSENT = re.compile(r"|0+([.,]0+)?|f(alse|alsch|aux)?|n(on?|ein)?|n/?an?|\?|-", re.I)
_PRESENT = r"(?i)1(\.0+)?|t(rue)?|wahr|vrai|y(es)?|ja|oui|s[ií]|x"


class HeaderIsData(names.NoSuchColumn):
    """The columns are named, but by what seems to be the first row of data."""


@dataclass(frozen=True)
class Suggestion:
    options: dict[str, Any]
    #: As those options read the sample.
    baskets: Sequence[Sequence[str]] = ()
    #: Options that mining gains by, and other commands have no use for.
    extras: dict[str, str] = field(default_factory=dict)

    def plus(self, **options: Any) -> "Suggestion":
        return replace(self, options=options | self.options)


def stop(error: Exception, sample: Sample, options: Options, separator: str | None) -> Exception:
    """The error, with the best reading and its first baskets."""
    found = _suggest(sample, options, separator)
    kind = Unclear if isinstance(error, HeaderIsData) else Undecided
    if not found:
        return kind(
            f"{error}\nNo reading of the first rows gives good baskets. If each row is one, give "
            "--layout baskets, --layout onehot or --layout wide."
        )
    known = {
        name.casefold()
        for name in (*sample.columns, *names.split(options.basket), options.item or "")
    }
    lacking = [n for n in names.named(options, sample.columns) if n.casefold() not in known]
    if lacking and found.options.keys().isdisjoint({"header", "encoding"}):
        return kind(str(error))  # the suggestion would stop at the same column
    several = (list(dict.fromkeys(basket)) for basket in found.baskets[:200] if basket)
    shown = dict.fromkeys(f"[{listing(b, 5)}]" for b in sorted(several, key=lambda b: len(b) < 2))
    examples = f"\nBaskets would be read as {' and '.join(list(shown)[:2])}." if shown else ""
    unclear = kind(f"{error}{examples}", **found.options)
    unclear.extras = found.extras
    return unclear


def _suggest(sample: Sample, options: Options, separator: str | None) -> Suggestion | None:
    """None, if no reading gives good baskets."""
    if any(file and _is_log(file) for file in [*sample.texts[:20], sample.as_text()]):
        found: Suggestion | None = Suggestion({"layout": "weblog"})
    elif sample.texts:
        found = _of_text(sample.texts[0], options, separator or ",")
    else:
        found = _of_typed(sample, options)
    return found and found.plus(basket=None, item=None)


def _is_log(file: text.TextFile) -> bool:
    """A server may log its start before the first request."""
    lines = file.sample[:100_000].splitlines(keepends=True)[:99]
    starts = ("".join(lines[at : at + 4]) for at in range(0, len(lines), 3))
    return any(logformats.is_log(replace(file, sample=start)) for start in starts)


def _of_typed(sample: Sample, options: Options) -> Suggestion | None:
    flat = [name for name, type in sample.columns.items() if not type.startswith("STRUCT")]
    if not sample.many_rows:
        return None
    rows = sample.many_rows(flat, _CELLS) if flat else []
    plain = _of_table(flat, rows, options, []) or _a_basket_a_row(rows, {})
    lists = [
        Suggestion({"item": f"{name}.{inner.name}"}, inner.baskets)
        for name, cells in sample.objects().items()
        if (inner := objects.item_field(cells))
    ]
    if plain and sample.columns.get(plain.options.get("item", ""), "").endswith("]"):
        lists.append(plain)
    return max(lists, key=_variety, default=plain)


def _variety(found: Suggestion) -> tuple[int, bool]:
    """An order's taxes and payments are lists too, but of few kinds."""
    return len(set().union(*found.baskets)), bool(guess.ITEM.search(found.options["item"]))


def _of_text(file: text.TextFile, options: Options, separator: str) -> Suggestion | None:
    written = file.sample.encode("cp1252", "replace") if file.assumed_encoding else b""
    if encoding := alphabets.encoding_of(written):
        decoded = written.decode(encoding, "replace")
        file = replace(file, sample=decoded, assumed_encoding=False)
        return (_of_text(file, options, separator) or Suggestion({})).plus(encoding=encoding)
    first = file.cells(separator)
    if all(len(row) == 1 for row in first):
        return _one_column(file, [row[0] for row in first])
    header = find_header(file, separator, ())
    top, *rows = first_rows(file, separator, header.skip - 1, _CELLS) or [[]]
    heading = guess.header_row(first) if options.header is not False else None
    below = first[first.index(heading) + 1 :] if heading else first
    numbered = Header.numbered("", 0, max(map(len, first)))
    told = guess.with_header(first, heading) if heading else guess.other_columns(first, numbered)
    if found := _a_basket_a_row(
        below,
        told,
        [cell or name for cell, name in zip(heading or (), numbered.names, strict=False)]
        or numbered.names,
    ):
        return found
    if sum(len(row) != len(header.names) for row in rows) > len(rows) / 10 + (len(rows) > 10):
        return None
    last = last_rows(file, separator, len(top))
    if options.header or (options.header is None and not _is_data(top, rows[:200])):
        return _of_table(header.names, [row for row in rows if row != top], options, last)
    found = _of_table(numbered.names[: len(top)], [top, *rows], options, last)
    return found and found.plus(header=False)


def _is_data(top: list[str], rows: Rows) -> bool:
    """Whether the first row is no header. One word above a column of codes makes it one."""
    columns = [
        (top[c.place], c)
        for c in columns_of(top, [row for row in rows if row != top])
        if top[c.place]
    ]
    if any(c.are(r".*\d.*") and not re.search(r"\d", name) for name, c in columns):
        return False
    return any(name in c.counts for name, c in columns) or guess.is_data(top, rows)


def _one_column(file: text.TextFile, cells: list[str]) -> Suggestion | None:
    is_numbers = bool(re.fullmatch(r"[\d\s]*", file.sample))
    has_header = bool(guess.header_row([[cell] for cell in cells]))
    found = _packed(Cells("", 0, cells[has_header:]), trusted=is_numbers)
    split = None if is_numbers or not found else found.options["split"]
    changes = {"layout": "baskets", "split": split, "header": has_header or None}
    return found and Suggestion(changes, found.baskets)


def _a_basket_a_row(
    rows: Rows, told: dict[str, Any], titles: Sequence[str] = ()
) -> Suggestion | None:
    left_out = {*told.get("basket", ()), *told.get("ignore", ())}
    taken = {at for at, name in enumerate(titles) if name in left_out}
    taken |= {0} if guess.counts_items(rows) else set()
    cells = [[cell for at, cell in enumerate(row) if at not in taken] for row in rows]
    baskets = [[cell for cell in row if cell] for row in cells]
    if not any(baskets):
        return None
    sizes = set(map(len, baskets))
    is_tidy = sum(
        row[: len(b)] == b and len({*b}) == len(b) for row, b in zip(cells, baskets, strict=True)
    )
    padding = guess.padding(rows)
    has_figures = any(
        c.is_amount or c.is_date or c.are(r"\d+") for c in columns_of(["", "", ""], cells)
    )
    firsts = {basket[0] for basket in baskets if basket}
    is_good = (
        (padding or is_tidy >= 0.8 * len(rows))
        and (len(sizes) > 2 or not has_figures)
        and (len(sizes) > 1 or not taken)
        and (len(firsts) < len(rows) or len(rows) < 4)
        and mixing(baskets) >= 0.3
    )
    shown = [[cell for cell in basket if cell != padding] for basket in baskets]
    return Suggestion({"layout": "baskets", **told}, shown) if is_good else None


def _of_table(titles: Sequence[str], rows: Rows, options: Options, last: Rows) -> Suggestion | None:
    if not (columns := columns_of(titles, rows)):
        return None
    if found := _onehot(columns):
        return found
    columns, by_name = columns[:_COLUMNS], {c.name.casefold(): c for c in columns}
    keys = [
        by_name[n]
        for name in names.split(options.basket, titles)
        if (n := name.casefold()) in by_name
    ]
    item = by_name.get((options.item or "").casefold())
    pair = pairing.best(columns, keys, item)
    for column in [item] if item else columns:
        if (found := _packed(column)) and not (pair and _is_beside(pair, column, found)):
            more = extras.found(
                [c for c in columns if c is not column], key_of(keys, len(rows)), None
            )
            return replace(found, extras=more).plus(basket=tuple(key.name for key in keys))
    filled, gappy = {}, [c for c in columns if c.cells[0] and not (c.shared or c.is_unique)]
    if gappy and not pair:  # a key that stands on its basket's first row only
        above = ""
        cells = [above := cell or above for cell in gappy[0].cells]
        down = replace(gappy[0], cells=cells)
        columns = [down if c is gappy[0] else c for c in columns]
        pair, filled = pairing.best(columns, [down], item), {"fill_down": True}
    if not pair:
        return None
    if not keys:
        pair = pairing.sorted_within(pair, columns, columns_of(titles, last))
    # A member and a day make a basket. The parts of other keys are no customers.
    spare = [c for c in columns if c not in pair.keys or any(key.is_date for key in pair.keys)]
    more = extras.found(spare, pair.key, pair.item)
    shown = by_name[more["label"].casefold()] if "label" in more else pair.item
    changes = {"basket": tuple(key.name for key in pair.keys), "item": pair.item.name, **filled}
    return Suggestion(changes, grouped(pair.key, shown), more)


def _is_beside(pair: pairing.Pair, column: Cells, packed: Suggestion) -> bool:
    """Whether a packed column only says more of these lines: tags, or a few extras to choose from."""
    if column in (pair.item, *pair.keys) or not pair.item.shared or pair.key.in_runs <= 0.9:
        return False
    if pair.item.fixes(column) == 1:
        return True
    are_few = len(set().union(*packed.baskets)) < len(pair.item.counts) / 2
    return not pair.key.is_date and (are_few or pair.key.fixes(column) == 1)


def _onehot(columns: list[Cells]) -> Suggestion | None:
    def is_item(column: Cells) -> bool:
        marks = Cells("", 0, [cell for cell in column.counts if not _ABSENT.fullmatch(cell)])
        is_index = column.is_unique and list(column.cells[:3]) == ["0", "1", "2"]
        absent = 1 - sum(column.counts[cell] for cell in marks.cells) / len(column.cells)
        return (
            not marks.cells
            or marks.are(_PRESENT)
            or (absent > 0.1 and not is_index and marks.are(r"\d+([.,]\d+)?"))
        )

    marked = list(filter(is_item, columns))
    others = [column for column in columns if not is_item(column)]
    if len(marked) < max(len(others), 3 if others else 2):
        return None
    rows = range(min(50, len(columns[0].cells)))
    baskets = [[c.name for c in marked if not _ABSENT.fullmatch(c.cells[at])] for at in rows]
    if not any(basket[1:] for basket in baskets) and len(marked) < 10:
        return None
    option = "basket" if len(others) == 1 and others[0].is_unique else "ignore"
    left_out = {option: tuple(column.name for column in others)} if others else {}
    return Suggestion({"layout": "onehot", **left_out}, baskets)


def _packed(column: Cells, trusted: bool = False) -> Suggestion | None:
    """A column whose cells hold several items."""
    cells = [cell[:5000] for cell in column.cells if cell][:500]
    if cells and items.are_lists(cells):
        if inner := objects.item_field(cells):
            return Suggestion({"item": f"{column.name}.{inner.name}", "split": None}, inner.baskets)
        baskets = [re.findall(r"""[^\s,'"\[\]{}()][^,'"\[\]{}()]*""", cell) for cell in cells]
        return Suggestion({"item": column.name, "split": None}, baskets)
    if len(cells) < len(column.cells[:500]) / 2 or not (split := items.packed_by(cells)):
        return None
    if not trusted and (column.is_date or (column.is_amount and "." in "".join(cells))):
        return None
    baskets = [items.parts_of(cell, split) for cell in cells]
    has_fields = all(re.search(r"\w:.*\|\w+:", cell) for cell in cells)
    several = sum(len(basket) > 1 for basket in baskets) / len(baskets)
    is_good = (
        several > 0.2 and not has_fields and mixing(baskets) > (0.7 if split == "space" else 0.4)
    )
    return (
        Suggestion({"item": column.name, "split": split}, baskets) if trusted or is_good else None
    )
