"""From a source in any layout to Lines."""

from dataclasses import replace

from sqlminer.db.base import Database
from sqlminer.db.steps import ANY, Topic
from sqlminer.db.values import Struct, Table
from sqlminer.errors import SqlminerError, log
from sqlminer.options import Options
from sqlminer.records import Clock, Lines, Shape
from sqlminer.sources import baskets, checks, facts, frames, items, locate, tabular, times, weblog
from sqlminer.sources.advice import Unclear, advised
from sqlminer.sources.layout import Layout, expression
from sqlminer.sources.reader import Reader, reading

LINES, FUZZY = Topic("lines"), Topic("fuzzy")
_LAYOUTS = {
    "long": tabular.long,
    "baskets": baskets.baskets,
    "onehot": tabular.onehot,
    "wide": tabular.wide,
    "weblog": weblog.weblog,
}


def read(
    db: Database,
    source: object,
    options: Options,
    shape: Shape,
    verb: str | None = "mine",
    is_mined: bool = True,
) -> Lines:
    """`verb` is the command to suggest. Unless they are to be mined, all baskets may have one item."""
    log.info("Reading the source")
    source = locate.resolved(db, source)
    try:
        with reading(db, options, shape) as reader:
            return _read(reader, source, is_mined)
    except Unclear as stop:
        raise advised(db, verb, source, options, stop) from None


def _read(reader: Reader, source: object, is_mined: bool) -> Lines:
    options, shape, clock = reader.options, reader.shape, Clock()
    name = options.layout or "long"
    if frames.is_matrix(source, options):
        source, name = frames.matrix_baskets(reader, source), "baskets"
    elif baskets.is_list(source):
        if options.layout not in (None, "baskets") or options.item:
            raise SqlminerError(
                "A list of baskets has no columns, and no other layout than 'baskets'."
            )
        name = "baskets"
    with reader.explaining():
        layout = _LAYOUTS[name](reader, source)
        if shape.timed and layout.counted_time is None:
            times.define_macros(reader)
        table = _store(reader, layout)
        table = reader.db.view(FUZZY.lines(lines=table)) if shape.fuzzy else table
        checks.refuse_odd_lines(reader, source, layout, table)
        table = items.tidied(reader, source, layout, table, is_mined)
        about_items = facts.read(reader, table)
        if shape.timed:
            table, counted = times.settled(reader, layout, table)
            clock = times.clock(reader, counted)
            about_items = replace(
                about_items, availability=facts.availability(reader, table, counted)
            )
    if options.last:
        table = times.latest(reader, table, clock, counted)
    if shape.valued:
        reader.notes.append(ANY.everything(source=reader.db.table(LINES.valueless(lines=table))))
    reader.refuse_unused_options()
    notes = tuple(dict.fromkeys(reader.notes))
    settled = layout.settled | ({} if layout.customer else {"customer": None})
    return Lines(table, tuple(layout.by), clock, about_items, layout.tally, notes, settled)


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
            label=layout.label,
            moment=layout.moment,
            weight=layout.weight,
            customer=layout.customer,
            group_key=Struct(tuple((f"by{at}", by) for at, by in enumerate(layout.by.values(), 1))),
            where=expression(db, layout, "--where", options.where),
            value=layout.value or expression(db, layout, "--value", options.value),
        )
    )


def _basket(layout: Layout) -> object:
    keys = list(layout.keys.values())
    if len(keys) < 2:
        return keys[0] if keys else LINES.row_key()
    present = tuple(LINES.present(column=column) for column in keys)
    return LINES.composite_key(key=Struct(tuple(layout.keys.items())), present=present)
