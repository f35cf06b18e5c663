"""From a source in any layout to the `lines` table."""

from sqlminer.db.base import Database
from sqlminer.db.templates import Column, Struct, Table, Verbatim, fragment
from sqlminer.errors import QueryError, SqlminerError, listing
from sqlminer.options import Options
from sqlminer.sources import baskets, locate, tabular, times, weblog
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import Reader

_LAYOUTS = {
    "long": tabular.long,
    "baskets": baskets.baskets,
    "onehot": tabular.onehot,
    "wide": tabular.wide,
    "weblog": weblog.weblog,
}


def read_lines(reader: Reader, source: object) -> Table:
    db, options = reader.db, reader.options
    name = options.layout or ("baskets" if baskets.is_list(source) else "long")
    if baskets.is_list(source) and (name != "baskets" or options.item):
        raise SqlminerError("A list of baskets has no columns, and no other layout than 'baskets'.")
    expressions = user_expressions(db, options)
    layout = _LAYOUTS[name](reader, source)
    for option, sql in expressions.items():
        try:
            db.describe("sources/project", source=layout.table, columns=sql)
        except QueryError as error:
            raise SqlminerError(
                f"--{option} does not fit the source: {error.reason}\n"
                f"The columns are {listing(layout.columns)}."
            ) from error

    if "moment" in layout.roles:
        times.bind_time(reader, layout.counted_time)
    lines = store(db, layout, expressions)
    types = db.columns(lines)
    item_type = types["item"]
    if types["basket"] == "VARCHAR" and locate.files_in(source):
        db.check(
            "sources/total_rows",
            "The row {examples} looks like a sum, not a basket. Remove it, or leave it out with --where.",
        )
    if item_type.endswith("]") or item_type.startswith(("STRUCT", "MAP", "UNION", "BLOB")):
        raise SqlminerError(f"An item must be text, a number or a date, not {item_type}.")
    db.bind(floating_items=item_type in ("FLOAT", "DOUBLE"))  # there, NaN is a missing value
    if options.fold_case and item_type == "VARCHAR":
        db.table("prepare/fold_case", "lines")
        db.drop(lines)
    return db.names["lines"]  # type: ignore[no-any-return]


def user_expressions(db: Database, options: Options) -> dict[str, Verbatim]:
    given = {"where": options.where, "value": options.value}
    return {name: db.user_expression(sql, f"--{name}") for name, sql in given.items() if sql}


def store(db: Database, layout: Layout, expressions: dict[str, Verbatim]) -> Table:
    db.bind(
        labelled="label" in layout.roles,
        timed="moment" in layout.roles,
        basket_weighted="weight" in layout.roles,
        valued="value" in expressions,
        grouped=bool(layout.by),
        by_names=tuple(layout.by),
    )
    return db.table(
        "prepare/lines",
        source=layout.table,
        basket=_basket(layout),
        group_key=Struct(
            tuple((f"by{at}", column) for at, column in enumerate(layout.by.values(), 1))
        ),
        item=layout.item,
        listed=layout.listed,
        **layout.roles,
        **expressions,
    )


def _basket(layout: Layout) -> object:
    keys: list[Column] = list(layout.keys.values())
    if len(keys) < 2:
        return keys[0] if keys else fragment("sources/row_number")
    present = tuple(fragment("sources/present", column=column) for column in keys)
    return fragment(
        "sources/composite_key", key=Struct(tuple(layout.keys.items())), present=present
    )
