"""The top suggestions for one basket, or for a table of them."""

from collections.abc import Iterable, Sequence
from typing import Any

from sqlminer.db.duck import DuckDB, Relation
from sqlminer.db.templates import Column, fragment
from sqlminer.errors import SqlminerError, counted, listing, log
from sqlminer.options import INPUT_OPTIONS, Options
from sqlminer.publish import indirect
from sqlminer.sources import baskets, lines
from sqlminer.sources.reader import reading


def suggest(
    db: DuckDB, mined: Options, source: object, k: int, group: object, given: dict[str, Any]
) -> Relation:
    for name in given.keys() - INPUT_OPTIONS:
        raise SqlminerError(f"recommend has no option {name!r}. It has {listing(INPUT_OPTIONS)}.")
    options = Options.parse(given)
    several = bool(options.given())
    if not several:
        items = list(source) if baskets.is_list(source) else [source]
        several = any(baskets.is_list(item) for item in items)
        if len(items) == 1 and hasattr(source, "columns"):
            raise SqlminerError("Name the basket and item columns with basket= and item=.")
        source = items if several else [[None if item is None else str(item) for item in items]]

    with db.scratch(), reading(db, options) as reader:
        db.bind(group_id=_group_id(db, group))
        of_model = {"grouped": db.names.get("grouped")}
        with reader.explaining():
            lines.read_lines(reader, source)
        db.bind(**of_model)
        text = fragment("sources/item_text", item=Column("item"), fold_case=mined.fold_case)
        db.table("recommend/spellings", text_of_value=text)
        if unknown := db.rows("recommend/unknown"):
            examples = listing(row.text for row in unknown)
            log.warning(f"The model does not know {counted(unknown[0].items, 'item')}: {examples}.")
        db.table("recommend/basket_items")
        # Only the paths that start in a basket are followed.
        indirect.bind(db, mined)
        db.table("views/partial_indirect_rules", first_hops=db.view("recommend/first_hops"))
        db.view("views/indirect_rules")
        db.table("recommend/evidence")
        return db.result("recommend/suggestions", k=k, several_baskets=several)


def _group_id(db: DuckDB, group: object) -> int:
    if not db.names.get("grouped"):
        if group not in (None, ()):
            raise SqlminerError("--group is for a model mined with --by.")
        return 1
    columns = [name for name in db.columns(db.names["_group_names"]) if name != "group_id"]
    texts = tuple(fragment("sources/text", column=Column(name)) for name in columns)
    known = {
        tuple(row.texts): int(row.group_id) for row in db.rows("recommend/groups", texts=texts)
    }
    values: Sequence[object] = list(group) if isinstance(group, list | tuple) else [group]
    if (wanted := tuple(map(str, values))) not in known:
        names: Iterable[str] = sorted(", ".join(map(str, texts)) for texts in known)
        raise SqlminerError(
            f"This model has groups. Choose one with --group: {listing(names, 10)}."
        )
    return known[wanted]
