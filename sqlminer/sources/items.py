"""The lines' items, one to a row and in one spelling."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from functools import partial
from itertools import pairwise
from types import SimpleNamespace as Row

from sqlminer.db.steps import Call, Topic
from sqlminer.db.values import Column, Table
from sqlminer.errors import SqlminerError
from sqlminer.sources import names, objects, text
from sqlminer.sources.advice import Unclear
from sqlminer.sources.as_is import guesswork
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import Origin, Reader

LINES, CHECKS, FILES, LAYOUTS = map(Topic, ("lines", "checks", "files", "layouts"))
#: What may stand between the items of one cell, as --split names it.
SEPARATORS = ("newline", ",", ";", "|", " + ", " / ", "tab", "space")
_NAMED = text.SPELT_OUT | {"newline": "\n"}
# A bracket closes the list, unless it is in quotes.
_LIST = re.compile(r"""(frozenset\()?[\[({]([^\])}]*|.*['"].*)[\])}]\)?|(frozen)?set\(\)""", re.S)
# R writes a vector of one item bare.
_R_VECTOR = re.compile(r'c\(".*"\)', re.S)
_SO_MANY = "[0-9]+ ?[x\u00d7] +"
_QUANTITY = f"^{_SO_MANY}| +[x\u00d7] ?[0-9]+$"
_BRACKETED = " *\\([x\u00d7]?[0-9]{1,3}\\)$"
# As in tea=2, which Orange writes. An address with a query is no such thing.
_WEIGHED = re.compile(r"([^=:?/]*[^\d=:?/ ]) *([=:]) *\d+(?:\.\d+)?")
_FIELD = re.compile(r"(?:^|[|;,\n]) *(\w[\w ]*)[:=]")


def tidied(reader: Reader, layout: Layout, lines: Table, is_mined: bool) -> Table:
    db, options = reader.db, reader.options
    type = db.columns(lines)["item"]
    changes: list[Callable[..., Call]] = []
    if (
        type == "VARCHAR"
        and layout.opened.origin.has_sample
        and options.layout in (None, "long", "baskets")
    ):
        sample = db.rows(CHECKS.sample(lines=lines))
        if options.split != "none":
            _refuse_records(reader, [line.item for line in sample])
        if cells := _several(reader, lines, sample, is_mined):
            names.refuse_roles_of_item(options, "the items' cells hold several")
        if not (cells or layout.keys or layout.listed):
            raise SqlminerError(
                f"{options.item!r} holds one item a row, so name the baskets' column with --basket."
            )
        is_packed = (
            options.split if cells else options.layout == "baskets" and layout.opened.separator
        )
        quantity = _quantity(reader, sample) if is_packed else None
        if cells or quantity:
            items = cells or LAYOUTS.filled(cells=(Column("item"),))
            changes.append(partial(FILES.unpacked, items=items, quantity=quantity))
    elif options.split:
        raise SqlminerError(f"--split needs items that are text, not {type}.")
    # A frame, or a file made from one, holds whole numbers as fractions if one is missing.
    may_be_whole = type == "DOUBLE" and layout.opened.origin in (Origin.FRAME, Origin.FILE)
    if may_be_whole and not db.rows(CHECKS.fractional_item(lines=lines)):
        changes.append(LINES.whole_items)
    if reader.shape.fold_case and type == "VARCHAR":
        changes.append(LINES.folded)
    for change in changes:
        before, lines = lines, db.table(change(lines=lines))
        db.drop(before)
    return lines


def packed_by(cells: Sequence[str]) -> str | None:
    """The separator, as --split names it, whose parts of one cell turn up in others."""
    distinct = {re.sub(r"\b" + _SO_MANY, "", cell) for cell in cells}
    for name in SEPARATORS:
        parts = [
            {p.strip() for p in cell.split(_NAMED.get(name, name))} - {""} for cell in distinct
        ]
        several = [some for some in parts if len(some) > 1]
        if name == "space":  # names have spaces, so it takes more: words that are also whole cells
            if sum(len(some & distinct) > 0 for some in several) > len(several) / 2 or (
                several and all(part.isdigit() for some in parts for part in some)
            ):
                return name
        elif len(set().union(*parts)) < sum(map(len, parts)):
            return name
    return None


def are_lists(cells: Sequence[str]) -> bool:
    if any(map(_R_VECTOR.fullmatch, cells)):
        return True
    return all(map(_LIST.fullmatch, cells)) and any(
        re.search(r"""[,'"]|\d \d""", cell) for cell in cells
    )


def parts_of(cell: str, split: str | None) -> list[str]:
    """A cell's items, as --split would give them."""
    separator = _NAMED.get(split or "", split or "none")
    pattern = _part(re.escape(separator))
    parts = [cell] if separator == "none" else re.findall(pattern, cell + separator)
    return [part.strip() for part in parts if part.strip()]


def _part(separator: str) -> str:
    """The pattern of an item and the separator after it. 'Latte (large, hot)' is one item."""
    return rf"(?s)((?:\([^()]*\)|.)*?){separator}"


def without_quantity(item: str) -> str:
    return re.sub(_QUANTITY, "", item)


@guesswork
def _quantity(reader: Reader, sample: Sequence[Row]) -> str | None:
    """The pattern of a quantity, if an item comes as '2 x tea' or 'tea=2' here and as 'tea' there."""
    baskets = defaultdict(set)
    for line in sample:
        baskets[line.basket].update(parts_of(line.item, reader.options.split))
    parts = set().union(*baskets.values())
    # In cells of their own, a few names such as 'eggs x6' and 'eggs x12' are sizes of packs.
    counted = sum(without_quantity(part) != part for part in parts)
    is_usual = reader.options.split or counted > len(parts) / 2
    if is_usual and len(set(map(without_quantity, parts))) < len(parts):
        reader.notes.append("A quantity, as in '2 x', is no part of an item's name.")
        return _QUANTITY
    if all(re.search(_BRACKETED, part) for part in parts) and (
        len({re.sub(_BRACKETED, "", part) for part in parts}) < len(parts)
    ):
        reader.notes.append("A quantity, as in '(2)', is no part of an item's name.")
        return _BRACKETED
    weighed = {part: found for part in sorted(parts) if (found := _WEIGHED.fullmatch(part))}
    stems, example = {found[1] for found in weighed.values()}, next(iter(weighed), "")
    if (
        stems
        and len(stems & parts) >= len(stems) / 2
        and all(f[2] == "=" for f in weighed.values())
    ):
        reader.notes.append(f"A quantity, as in {example!r}, is no part of an item's name.")
        return r" *= *[0-9]+(\.[0-9]+)?$"
    if len(stems & parts) > len(stems) / 10 or (
        len(weighed) == len(parts) > len(stems)
        # Attributes, as in age=2, are the same in every basket. The sample may cut one short.
        and len({frozenset(weighed[part][1] for part in some) for some in baskets.values()}) > 2
    ):
        raise Unclear(
            f"Items such as {example!r} seem to end in a quantity, as in Orange's basket files, so that "
            "one item would count as several. Save the file without the quantities."
        )
    return None


@guesswork
def _refuse_records(reader: Reader, cells: Collection[str]) -> None:
    """Cells such as name:tea|quantity:1;name:milk|quantity:2, which no one separator turns into items."""
    fields = {cell: _FIELD.findall(cell) for cell in cells if not _LIST.fullmatch(cell)}
    if sum(len(set(some)) > 1 for some in fields.values()) <= len(set(cells)) / 2:
        return
    for cell, some in fields.items():
        repeats = len(set(some[:2])) > 1 and list(pairwise(some)).count((some[0], some[1])) > 1
        if repeats or {"quantity", "qty"} & set(map(str.lower, some)):
            raise Unclear(
                f"The cells hold records with fields, as WooCommerce packs an order's lines: {cell[:80]!r}. "
                "Export a row for each line, or take out the items in a SELECT, with regexp_extract_all."
            )


def _several(reader: Reader, lines: Table, sample: Sequence[Row], is_mined: bool) -> Call | None:
    """Each cell as a list of items, if that is what the cells are."""
    db, split = reader.db, reader.options.split
    if split:
        separator = _NAMED.get(split, split)
        part = _part("".join(map(text.escaped, separator)))
        return None if split == "none" else FILES.split_cell(separator=separator, part=part)
    cells, alone = [row.item for row in sample], len({row.basket for row in sample}) == len(sample)
    _refuse_objects(reader, cells)
    if any(map(_R_VECTOR.fullmatch, cells)):
        reader.notes.append("Each cell of items is read as a vector of R.")
        return FILES.vector_cell()
    quoted = any(cell[1:2] in ("'", '"') for cell in cells)
    if are_lists(cells) and (alone or quoted) and not db.rows(CHECKS.not_a_list(lines=lines)):
        reader.notes.append("Each cell of items is read as a list.")
        return FILES.list_cell()
    if is_mined and alone:
        _refuse_packed(reader, lines, cells)
    return None


@guesswork
def _refuse_objects(reader: Reader, cells: Sequence[str]) -> None:
    if reader.options.item and (field := objects.item_field(cells)):
        raise Unclear(
            "The cells hold lists of objects. Name the field that has the item.",
            item=f"{reader.options.item}.{field.name}",
        )


@guesswork
def _refuse_packed(reader: Reader, lines: Table, cells: Sequence[str]) -> None:
    separator = packed_by(cells)
    if separator and not reader.db.row(CHECKS.repeated_keys(lines=lines)).repeats:
        example = max(cells, key=lambda cell: cell.count(_NAMED.get(separator, separator)))
        raise Unclear(
            f"Every basket has one cell of items, such as {example[:80]!r}. If that is several items, "
            "give --split; if it is one, --split none.",
            split=separator,
        )
