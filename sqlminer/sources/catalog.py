"""The product table: its columns about each item, and an --item or --label that only it has."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlminer.db.steps import Topic
from sqlminer.db.values import Alias, Column, Table
from sqlminer.errors import SqlminerError, listing
from sqlminer.options import FAMILY, Options
from sqlminer.sources import checks, columns, facts, frames, names, sniff
from sqlminer.sources.reader import UNSEEN, Opened, Origin, Reader, Source
from sqlminer.sources.readers import ScriptReader

CATALOG, CELLS, SCRIPT = Topic("catalog"), Topic("cells"), Topic("script")
_OF_ITEMS = ("item", "item_id", "item_text", "label", "count", "support", "group_id", "across", "valid_from", "valid_to", "run_id")  # fmt: skip
_TWICE = "--catalog has rows that differ for one item. See {examples}."


@dataclass(frozen=True)
class Lookup:
    """The catalog's columns that stand for --item and --label."""

    item: str | None = None
    label: str | None = None
    #: The columns of the source.
    own: Sequence[str] = ()


def plan(reader: Reader, source: object) -> tuple[Reader, object, Lookup]:
    """How to read the source if it lacks --item or --label: with the catalog's key as its item."""
    options = reader.options
    wanted = {o: name for o in ("item", "label") if (name := getattr(options, o))}
    if options.catalog is None or not options.item or frames.is_list(source):
        return reader, source, Lookup()
    if isinstance(reader, ScriptReader):
        _refuse_in_script(reader, source, wanted)
        return reader, source, Lookup()
    found = reader.find(source)
    own = _columns(found, options)
    lacking = {o: name for o, name in wanted.items() if not _leads_into(name, own)}
    listed = facts.columns_of(reader, "catalog") if lacking else []
    taken = {o: column for o, name in lacking.items() if (column := _among(name, listed))}
    changes: dict[str, str | None] = dict.fromkeys(taken)
    if "item" in taken:
        if not (key := _among(listed[0], own)):
            raise SqlminerError(
                f"--item {taken['item']!r} is a column of --catalog, whose first column is {listed[0]!r}. "
                f"The source needs a column of that name to look up, but has {listing(own)}. "
                "Rename one in a SELECT."
            )
        changes["item"] = key
    # Of a table or frame, only the columns that the options named may have been fetched.
    is_whole = not found.opened or found.opened.origin is Origin.FILE
    reader = replace(reader, options=replace(options, **changes))  # type: ignore[arg-type]
    is_kept = is_whole or (found.opened and found.opened.origin.has_sample and not taken)
    return reader, found if is_kept else source, Lookup(**taken, own=own)


def _columns(source: Source, options: Options) -> list[str]:
    if source.opened:
        return list(source.opened.columns)
    return list(sniff.headers(source.texts[:1], replace(options, item=None, label=None))[0].names)


def _among(name: str, columns: Sequence[str]) -> str | None:
    try:
        return names.find(name, columns, "")
    except names.NoSuchColumn:
        return None


def _leads_into(path: str, columns: list[str]) -> bool:
    return bool(_among(path, columns) or _among(path.partition(".")[0], columns))


def _refuse_in_script(reader: Reader, source: object, wanted: dict[str, str]) -> None:
    opened = replace(reader, options=Options()).find(source).opened
    assert opened
    reader.db.check(
        CATALOG.not_in_source(source=opened.table, names=tuple(wanted.values())),
        "The source has no column {examples}. A script cannot take --item or --label from "
        "--catalog: join the two in a SELECT.",
    )


def joined(
    reader: Reader, lines: Table, lookup: Lookup, describes: bool
) -> tuple[Table, Table | None]:
    """The lines with what they look up; and, if it `describes` them, the catalog's rows by item."""
    db, options = reader.db, reader.options
    if options.catalog is None or not (describes or lookup.item or lookup.label):
        return lines, None
    with facts.opening(reader, lines, "catalog", None) as opened:
        key, *others = opened.columns
        if opened.columns[key] != UNSEEN and not others:
            raise SqlminerError(f"It needs columns after the item, but has only {key!r}.")
        wanted = {"item": lookup.item, "label": lookup.label}
        asked = {o: names.find(n, opened.columns, f"--{o}") for o, n in wanted.items() if n}
        if "item" in asked or _lists_parts(reader, opened, lookup):
            others = _of_whole_item(reader, opened, asked.get("item", key))
        rows = _rows(reader, opened, asked.get("item", key), others) if describes else None
        entries = _entries(reader, opened, asked) if asked else None
    for listed in filter(None, (entries, rows)):
        db.check(CATALOG.listed_twice(listed=listed), _TWICE)
    if not entries:
        return lines, rows
    if lookup.item:
        _report_unmatched(reader, lines, entries)
    looked_up = CATALOG.looked_up(
        reader.shape, lines=lines, entries=entries, item=lookup.item, label=lookup.label
    )
    before, lines = lines, db.table(looked_up)
    db.drop(before)
    return lines, rows


def _lists_parts(reader: Reader, opened: Opened, lookup: Lookup) -> bool:
    """Whether both tables have the item, a type say, and the catalog a row for each of its products."""
    if not lookup.own:
        return False
    first = next(iter(reader.db.columns(opened.table)))
    return first != next(iter(opened.columns)) and bool(_among(first, lookup.own))


def _entries(reader: Reader, opened: Opened, asked: dict[str, str]) -> Table:
    type = opened.columns.get(asked.get("item", ""), "")
    checks.refuse_odd_item_type(type)
    return reader.db.table(
        CATALOG.entries(
            reader.shape,
            source=opened.table,
            key=opened.cell(next(iter(opened.columns))),
            item=Column(asked["item"]) if "item" in asked else None,
            is_text=type.startswith(("VARCHAR", "ENUM")),
            label=Column(asked["label"]) if "label" in asked else None,
        )
    )


def _report_unmatched(reader: Reader, lines: Table, entries: Table) -> None:
    db, key = reader.db, reader.options.item
    found = db.row(CATALOG.unmatched(reader.shape, lines=lines, entries=entries))
    if found.lines and not found.matched:
        raise SqlminerError(f"--catalog has no {key!r} of the source, such as {found.example!r}.")
    if found.lines:
        reader.notes.append(
            f"--catalog lacks the {key!r} of {found.lines:,} of the rows, such as {found.example!r}. "
            "They are skipped."
        )


def _of_whole_item(reader: Reader, opened: Opened, item: str) -> list[str]:
    """The columns that are the same in all of an item's rows."""
    same = [
        name
        for name in opened.columns
        if not reader.db.rows(
            CATALOG.varying(
                reader.shape, source=opened.table, item=Column(item), column=Column(name)
            )
        )
    ]
    across = _among(reader.options.across or "", list(opened.columns))
    if across and across not in same:
        raise SqlminerError(
            f"--across needs one {across!r} for each {item!r}, and some have several."
        )
    return same


def _rows(reader: Reader, opened: Opened, item: str, others: list[str]) -> Table | None:
    options, is_unseen = reader.options, opened.columns[item] == UNSEEN
    across: object = None
    if options.across and is_unseen and options.across.casefold() == FAMILY:
        across = CATALOG.if_present(name=FAMILY)
    elif options.across and is_unseen:
        across = opened.cell(options.across)
    elif options.across and (options.across.casefold() != FAMILY or _among(FAMILY, others)):
        across = opened.cell(names.find(options.across, others, "--across"))
    across = across and CELLS.unless_blank(column=across)
    if not (others or is_unseen):
        return None
    taken = {*_OF_ITEMS, *(name.casefold() for name in names.split(options.by))}
    cells = (
        Alias(
            columns.typed_if_plain(reader, opened, name),
            f"catalog_{name}" if name.casefold() in taken else name,
        )
        for name in others
    )
    rows = CATALOG.rows(
        reader.shape,
        source=opened.table,
        item=opened.cell(item),
        columns=tuple(cells),
        across=across,
    )
    return reader.db.read(rows, SCRIPT.catalog_stand_in())
