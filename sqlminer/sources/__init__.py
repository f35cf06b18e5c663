"""From a source in any layout to Lines."""

from dataclasses import replace

from sqlminer.db.base import Database
from sqlminer.db.steps import ANY, Topic
from sqlminer.db.values import Struct, Table
from sqlminer.errors import QueryError, SqlminerError, listing, log
from sqlminer.options import Options
from sqlminer.records import Clock, Lines, Shape
from sqlminer.sources import baskets, facts, locate, tabular, times, weblog
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import Reader, reading

LINES = Topic("lines")
_LAYOUTS = {
    "long": tabular.long,
    "baskets": baskets.baskets,
    "onehot": tabular.onehot,
    "wide": tabular.wide,
    "weblog": weblog.weblog,
}


def read(db: Database, source: object, options: Options, shape: Shape) -> Lines:
    log.info("Reading the source")
    name = options.layout or ("baskets" if baskets.is_list(source) else "long")
    if baskets.is_list(source) and (name != "baskets" or options.item):
        raise SqlminerError("A list of baskets has no columns, and no other layout than 'baskets'.")
    with reading(db, options, shape) as reader:
        about_items, clock = facts.read(reader), Clock()
        with reader.explaining():
            layout = _LAYOUTS[name](reader, source)
            if shape.timed:
                clock = times.clock(reader, layout.counted_time)
                about_items = replace(
                    about_items, availability=facts.availability(reader, layout.counted_time)
                )
            table = _checked(db, _store(reader, layout), source, shape)
        reader.refuse_unused_options()
    return Lines(table, tuple(layout.by), clock, about_items, layout.tally)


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
            group_key=Struct(tuple((f"by{at}", by) for at, by in enumerate(layout.by.values(), 1))),
            where=_expression(db, layout, "--where", reader.options.where),
            value=_expression(db, layout, "--value", reader.options.value),
        )
    )


def _expression(db: Database, layout: Layout, option: str, text: str | None) -> object:
    sql = text and db.user_expression(text, option)
    if sql and db.live:
        try:
            db.columns(ANY.project(source=layout.table, columns=sql))
        except QueryError as error:
            raise SqlminerError(
                f"{option} does not fit the source: {error.reason}\n"
                f"The columns are {listing(layout.columns)}."
            ) from error
    return sql


def _basket(layout: Layout) -> object:
    keys = list(layout.keys.values())
    if len(keys) < 2:
        return keys[0] if keys else LINES.row_key()
    present = tuple(LINES.present(column=column) for column in keys)
    return LINES.composite_key(key=Struct(tuple(layout.keys.items())), present=present)


def _checked(db: Database, lines: Table, source: object, shape: Shape) -> Table:
    types = db.columns(lines)
    if types["basket"] == "VARCHAR" and locate.files_in(source, db.live):
        problem = "The row {examples} looks like a sum, not a basket. Remove it, or leave it out with --where."
        db.check(LINES.total_row(lines=lines), problem)
    problem = "An item must be text, a number or a date, not {examples}."
    if not db.live:
        db.check(LINES.odd_item(lines=lines), f"{problem} Unnest or cast it in a SELECT.")
    elif types["item"].endswith("]") or types["item"].startswith(
        ("STRUCT", "MAP", "UNION", "BLOB")
    ):
        raise SqlminerError(problem.format(examples=types["item"]))
    if shape.fold_case and types["item"] == "VARCHAR":
        folded = db.table(LINES.folded(lines=lines))
        db.drop(lines)
        return folded
    return lines
