"""Sources for a compiled script, which must be read without having been seen."""

import os
from typing import Any

from sqlminer.db.script import Script
from sqlminer.db.templates import (
    Alias,
    Column,
    Struct,
    Table,
    Verbatim,
    fragment,
    parenthesised,
    table_named,
)
from sqlminer.errors import SqlminerError
from sqlminer.options import Options
from sqlminer.sources import columns, facts, lines, locate, times
from sqlminer.sources.layout import Layout
from sqlminer.specs import flag


def read(db: Script, source: object, options: Options) -> None:
    """Make `lines`, and the tables of facts about items."""
    if not (options.basket and options.item):
        raise SqlminerError("A script needs --basket and --item.")
    if options.time:
        _bind_time(db, options)
    for option in facts.NUMBERS:
        if getattr(options, option) is not None:
            _list(db, options, option)
            facts.store_numbers(db, option, fragment("sources/double", column=Column("fact1")))

    keys, by = columns.split(options.basket), columns.split(options.by)
    table, format = _source(db, source, [*keys, *by, options.item, *filter(None, [options.label])])

    def cell(name: str) -> Any:
        return _trimmed(Column(name)) if format == "text" else Column(name)

    layout = Layout(table, [], {key: cell(key) for key in keys}, {}, cell(options.item))  # type: ignore[arg-type]
    layout.by = {name: cell(name) for name in by}
    if options.label:
        layout.roles["label"] = Column(options.label)
    if options.basket_weight:
        layout.roles["weight"] = fragment("sources/double", column=Column(options.basket_weight))
    if options.time:
        layout.roles["moment"] = fragment("script/call", column=Column(options.time))
    with db.unseen(group_key=by and Struct(tuple((f"by{at + 1}", "") for at in range(len(by))))):
        lines.store(db, layout, lines.user_expressions(db, options))


def _trimmed(column: object) -> object:
    return fragment("sources/cell", column=column)


def _source(db: Script, source: object, as_text: list[str]) -> tuple[Table | Verbatim, str | None]:
    if not isinstance(source, str | os.PathLike) or source == "-":
        raise SqlminerError("A script can read only tables, queries and files that are named.")
    name = os.fspath(source)
    if locate.QUERY.match(name):
        return db.user_query(name), None
    match format := locate.format_of(name):
        case None:
            return table_named(name, db.dialect) or Table((name,)), None
        case "workbook":
            raise SqlminerError(f"A script cannot read the workbook {name}.")
        case "text":
            types = as_text and Struct(
                tuple((column, "VARCHAR") for column in dict.fromkeys(as_text))
            )
            return parenthesised(db.render("script/csv", files=(name,), types=types)), format
    return parenthesised(db.render(f"sources/{format}", files=(name,))), format


def _list(db: Script, options: Options, option: str) -> None:
    try:
        table, format = _source(db, getattr(options, option), [])
    except SqlminerError as error:
        raise SqlminerError(f"{flag(option)}: {error}") from error
    item: object = fragment("sources/item_text", item=Column("item"))
    with db.unseen(group_key=None):
        text = _trimmed(item) if format else item
        db.table(
            "script/listed", source=table, text_of_item=text, two_facts=option == "availability"
        )


def _bind_time(db: Script, options: Options) -> None:
    t, zone = Column("t"), options.time_zone or "UTC"
    db.rows(
        "script/moment",
        plain=fragment("temporal/local_time", column=t),
        zoned=fragment("temporal/local_time", column=t, zoned=True, time_zone=zone),
        written=columns.time_in_order(options, options.date_format or "day-first", t),
        has_format=bool(options.date_format),
        whole_numbers=not (options.granularity or options.period),
    )
    db.rows("script/of_moment", cut=times.cut(options, False, t))
    db.rows("script/of_moment", cut=None, granule=times.granule(options, False, t))

    def cut(column: object) -> object:
        return fragment("script/call", column=column, cut=True)

    def granule(column: object) -> object:
        return fragment("script/call", column=column, granule=True)

    moment, start, end = map(Column, ("moment", "fact1", "fact2"))
    db.bind(lifespan=options.lifespan, cut_time=cut(moment), granule=granule(moment))
    times.bind_period(db, options)
    if options.obsolete_before is not None:
        table = db.table("sources/value", value=options.obsolete)
        numbered = Alias(granule(Column("value")), "granule")
        db.table("sources/project", "obsolete_before", source=table, columns=(numbered,))
    if options.availability is not None:
        _list(db, options, "availability")
        db.view(
            "temporal/availability",
            cut_from=cut(start),
            cut_to=cut(end),
            first=granule(start),
            last=granule(end),
        )
