"""From a source in any layout to Lines."""

from dataclasses import replace

from sqlminer.db.base import Database
from sqlminer.db.steps import ANY, Topic
from sqlminer.db.values import Struct, Table
from sqlminer.errors import log
from sqlminer.options import Options
from sqlminer.records import Clock, Lines, Shape
from sqlminer.sources import (
    baskets,
    catalog,
    checks,
    facts,
    items,
    locate,
    strays,
    survey,
    tabular,
    times,
    weblog,
)
from sqlminer.sources.advice import Unclear, advised
from sqlminer.sources.frames import is_list
from sqlminer.sources.layout import Layout, expression
from sqlminer.sources.names import ROLES
from sqlminer.sources.reader import Reader
from sqlminer.sources.readers import reader_for

LINES, FUZZY = Topic("lines"), Topic("fuzzy")
_LAYOUTS = {
    "long": tabular.long,
    "baskets": baskets.baskets,
    "onehot": tabular.onehot,
    "wide": tabular.wide,
}


def read(
    db: Database,
    source: object,
    options: Options,
    shape: Shape,
    verb: str | None = "mine",
    is_mined: bool = True,
    describes: bool = True,
) -> Lines:
    """`verb` is the command to suggest. Unless they are to be mined, all baskets may have one item.

    Unless it `describes` the items, the catalog is opened only for an item that the source lacks.
    """
    log.info("Reading the source")
    source = locate.resolved(db, source)
    try:
        with reader_for(db, options, shape) as reader:
            return reader.retrying(lambda: _read(reader, source, is_mined, describes))
    except Unclear as stop:
        raise advised(db, verb, source, options, stop) from None


def _read(reader: Reader, source: object, is_mined: bool, describes: bool) -> Lines:
    options, shape, clock = reader.options, reader.shape, Clock()
    with reader.explaining():
        reader, source, lookup = catalog.plan(reader, source)
        if options.layout == "weblog" and not is_list(source):
            layout = weblog.weblog(reader, source)
        else:
            found, reading = survey.decide(reader, source)
            reader.notes.extend(reading.notes)
            layout = _LAYOUTS[reading.layout](reader, found, reading)
        with strays.explaining(reader, layout.opened):
            table = _store(reader, layout)
        table = reader.db.view(FUZZY.lines(lines=table)) if shape.fuzzy else table
        checks.refuse_odd_lines(reader, layout, table)
        table = items.tidied(reader, layout, table, is_mined)
        table, listed = catalog.joined(reader, table, lookup, describes)
        about_items = replace(facts.read(reader, table), catalog=listed)
        if shape.timed:
            table, scale = times.settled(reader, layout, table)
            clock = times.clock(reader, scale, "utc" in layout.roles)
            shelf_dates = facts.availability(reader, table, scale)
            about_items = replace(about_items, availability=shelf_dates)
    if options.last:
        table = times.latest(reader, table, clock, scale)
    if shape.valued:
        reader.notes.append(ANY.everything(source=reader.db.table(LINES.valueless(lines=table))))
    reader.refuse_unused_options()
    notes = tuple(dict.fromkeys(reader.notes))
    settled = layout.settled | ({} if "customer" in layout.roles else {"customer": None})
    return Lines(
        table=table,
        by=tuple(layout.by),
        clock=clock,
        facts=about_items,
        tally=layout.tally,
        notes=notes,
        settled=settled,
        span=reader.db.gather(LINES.span(lines=table)) if layout.roles.get("moment") else None,
        likely_customer=survey.likely_customer(reader, source, layout),
    )


def _store(reader: Reader, layout: Layout) -> Table:
    db, options = reader.db, reader.options
    # The user's own SQL may be slow, or give other rows each time.
    in_place = layout.rereadable and layout.keys and not (options.where or options.value)
    return (db.view if in_place else db.read)(
        LINES.lines(
            reader.shape,
            source=layout.table,
            basket=_basket(layout),
            item=layout.item,
            listed=layout.listed,
            utc=layout.roles.get("utc"),
            group_key=Struct(tuple((f"by{at}", by) for at, by in enumerate(layout.by.values(), 1))),
            where=expression(db, layout, "--where", options.where),
            **{role.column: layout.roles.get(role.column) for role in ROLES},
        )
    )


def _basket(layout: Layout) -> object:
    keys = list(layout.keys.values())
    if len(keys) < 2:
        return keys[0] if keys else LINES.row_key()
    present = tuple(LINES.present(column=column) for column in keys)
    return LINES.composite_key(key=Struct(tuple(layout.keys.items())), present=present)
