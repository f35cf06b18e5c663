"""From a source in any layout to the `lines` table."""

from sqlminer.db import duck
from sqlminer.db.templates import Struct, Table, fragment
from sqlminer.errors import QueryError, SqlminerError, listing
from sqlminer.sources import layouts, times
from sqlminer.sources.reader import Reader


def read_lines(reader: Reader, source: object) -> Table:
    db, options = reader.db, reader.options
    name = options.layout or ("baskets" if layouts.is_list_of_baskets(source) else "long")
    if layouts.is_list_of_baskets(source) and name != "baskets":
        raise SqlminerError(f"A list of baskets has the layout 'baskets', not {name!r}.")
    if layouts.is_list_of_baskets(source) and (options.item or options.basket):
        raise SqlminerError("A list of baskets has no columns for basket= or item= to name.")
    where = options.where and duck.expression(options.where, "--where")
    layout = getattr(layouts, name)(reader, source)

    basket: object = layout.keys[0] if layout.keys else fragment("sources/row_number")
    if len(layout.keys) > 1:
        key = Struct(tuple((f"k{at}", column) for at, column in enumerate(layout.keys)))
        present = tuple(fragment("sources/present", column=column) for column in layout.keys)
        basket = fragment("sources/composite_key", key=key, present=present)
    db.bind(labelled="label" in layout.roles, timed="moment" in layout.roles)
    db.bind(basket_weighted="weight" in layout.roles)
    if "moment" in layout.roles:
        times.bind_time(reader, layout.counted_time)
    bindings = layout.roles | {
        "source": layout.table,
        "basket": basket,
        "item": layout.item,
        "listed": layout.listed,
    }
    if where:
        try:
            db.relation("sources/condition", source=layout.table, where=where)
        except QueryError as error:
            raise SqlminerError(
                f"--where does not fit the source: {error.reason}\n"
                f"The columns are {listing(layout.columns)}."
            ) from error
    lines = db.table("prepare/lines", where=where, **bindings)
    item_type = db.columns(lines)["item"]
    if item_type.endswith("]") or item_type.startswith(("STRUCT", "MAP", "UNION", "BLOB")):
        raise SqlminerError(f"An item must be text, a number or a date, not {item_type}.")
    return lines
