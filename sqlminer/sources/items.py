"""The lines' items, one to a row and in one spelling."""

import re
from collections.abc import Callable, Sequence
from functools import partial

from sqlminer.db.steps import Call, Topic
from sqlminer.db.values import Table
from sqlminer.errors import SqlminerError
from sqlminer.sources import guess, names, text
from sqlminer.sources.advice import Unclear
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import Origin, Reader

LINES, CHECKS, FILES = Topic("lines"), Topic("checks"), Topic("files")
_NAMED = text.SPELT_OUT | {"newline": "\n"}
# A bracket closes the list, unless it is in quotes.
_LIST = re.compile(r"""(frozenset\()?[\[({]([^\])}]*|.*['"].*)[\])}]\)?|(frozen)?set\(\)""", re.S)
# R writes a vector of one item bare.
_R_VECTOR = re.compile(r'c\(".*"\)', re.S)
_SO_MANY = "[0-9]+ ?[x\u00d7] +"
_QUANTITY = f"^{_SO_MANY}| +[x\u00d7] ?[0-9]+$"


def tidied(reader: Reader, layout: Layout, lines: Table, is_mined: bool) -> Table:
    db, options = reader.db, reader.options
    type = db.columns(lines)["item"]
    changes: list[Callable[..., Call]] = []
    if (
        type == "VARCHAR"
        and layout.opened.origin.has_sample
        and options.layout in (None, "long", "baskets")
    ):
        if cells := _several(reader, lines, is_mined):
            names.refuse_roles_of_item(options, "the items' cells hold several")
        if not (cells or layout.keys or layout.listed):
            raise SqlminerError(
                f"{options.item!r} holds one item a row, so name the baskets' column with --basket."
            )
        if cells:
            quantity = _QUANTITY if options.split and _have_quantities(reader, lines) else None
            changes.append(partial(FILES.unpacked, items=cells, quantity=quantity))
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
    for name in ("newline", ",", ";", "|", " + ", " / ", "tab", "space"):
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


def field_of(cells: Sequence[str]) -> str | None:
    """If the cells are lists of objects, the field that seems to have the item."""
    if not all(re.match(r"""\[\s*(\{\s*['"]|\])""", cell) for cell in cells):
        return None
    fields = re.findall(r"""['"]([^'"]+)['"]\s*:""", "".join(cells[:20]))
    return next(filter(guess.ITEM.search, fields), next(iter(fields), None))


def _have_quantities(reader: Reader, lines: Table) -> bool:
    """Whether one item comes as '2 x tea' here and as 'tea' or '1 x tea' there."""
    split = reader.options.split or ""
    cells = (row.item for row in reader.db.rows(CHECKS.sample(lines=lines)))
    parts = {part.strip() for cell in cells for part in cell.split(_NAMED.get(split, split))}
    if found := len({re.sub(_QUANTITY, "", part) for part in parts}) < len(parts):
        reader.notes.append("A quantity, as in '2 x', is no part of an item's name.")
    return found


def _several(reader: Reader, lines: Table, is_mined: bool) -> Call | None:
    """Each cell as a list of items, if that is what the cells are."""
    db, split = reader.db, reader.options.split
    if split:
        return None if split == "none" else FILES.split_cell(separator=_NAMED.get(split, split))
    sample = db.rows(CHECKS.sample(lines=lines))
    cells, alone = [row.item for row in sample], len({row.basket for row in sample}) == len(sample)
    if reader.options.item and (field := field_of(cells)):
        raise Unclear(
            "The cells hold lists of objects. Name the field that has the item.",
            item=f"{reader.options.item}.{field}",
        )
    if any(map(_R_VECTOR.fullmatch, cells)):
        reader.notes.append("Each cell of items is read as a vector of R.")
        return FILES.vector_cell()
    quoted = any(cell[1:2] in ("'", '"') for cell in cells)
    if are_lists(cells) and (alone or quoted) and not db.rows(CHECKS.not_a_list(lines=lines)):
        reader.notes.append("Each cell of items is read as a list.")
        return FILES.list_cell()
    separator = is_mined and alone and packed_by(cells)
    if separator and not db.row(CHECKS.repeated_keys(lines=lines)).repeats:
        example = max(cells, key=lambda cell: cell.count(_NAMED.get(separator, separator)))
        raise Unclear(
            f"Every basket has one cell of items, such as {example[:80]!r}. If that is several items, "
            "give --split; if it is one, --split none.",
            split=separator,
        )
    return None
