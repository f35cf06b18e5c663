"""The top suggestions for one basket, or for a table of them."""

from collections.abc import Sequence
from typing import Any

from sqlminer import sources, store
from sqlminer.db.duck import DuckDB, Relation
from sqlminer.db.steps import ANY, Topic
from sqlminer.errors import SHARED_LABEL, SqlminerError, counted, listing, log
from sqlminer.options import INPUT_OPTIONS, Options
from sqlminer.records import Shape
from sqlminer.sources.baskets import is_list
from sqlminer.store import views
from sqlminer.store.stored import Stored

RECOMMEND, CONSTRAINTS = Topic("recommend"), Topic("constraints")


def suggest(
    db: DuckDB, model: Stored, source: object, k: int, group: object, given: dict[str, Any]
) -> Relation:
    for name in given.keys() - INPUT_OPTIONS:
        raise SqlminerError(f"recommend has no option {name!r}. It has {listing(INPUT_OPTIONS)}.")
    options, shape, group_id = Options.parse(given), model.shape, _group_id(model, group)
    several = bool(options.given())
    if not several:
        items = list(source) if is_list(source) else [source]
        several = any(is_list(item) for item in items)
        if len(items) == 1 and hasattr(source, "columns"):
            raise SqlminerError("Name the basket and item columns with basket= and item=.")
        source = items if several else [[None if item is None else str(item) for item in items]]

    lines = sources.read(db, source, options, Shape(), None).table
    catalog = db.table(RECOMMEND.catalog(items=model["items"]))
    spellings = db.table(RECOMMEND.spellings(shape, lines=lines, catalog=catalog))
    db.check(CONSTRAINTS.shared_label(named=spellings), SHARED_LABEL.capitalize())
    if unknown := db.rows(RECOMMEND.unknown(spellings=spellings)):
        examples = listing(row.name for row in unknown)
        log.warning(f"The model does not know {counted(unknown[0].items, 'item')}: {examples}.")
    ancestry = store.ancestry(model)
    basket_items = db.table(
        RECOMMEND.basket_items(lines=lines, spellings=spellings, ancestry=ancestry)
    )
    held = db.table(RECOMMEND.held(catalog=catalog, basket_items=basket_items))
    applicable = db.table(
        RECOMMEND.applicable(shape, rules=model["rules"], held=held, group_id=group_id)
    )
    # Only the paths that start in a basket are followed.
    paths = db.table(views.paths(model, RECOMMEND.first_hops(applicable=applicable)))
    evidence = RECOMMEND.evidence(
        applicable=applicable, held=held, partial_indirect_rules=paths,
        indirect_rules=views.indirect_rules(model, paths), catalog=catalog, alpha=model.options.alpha,
    )  # fmt: skip
    return db.result(
        RECOMMEND.suggestions(
            basket_items=basket_items, evidence=db.table(evidence), k=k, several_baskets=several
        )
    )


def _group_id(model: Stored, group: object) -> int:
    if not model.by:
        if group not in (None, ()):
            raise SqlminerError("--group is for a model mined with --by.")
        return 1
    texts = tuple(ANY.text(column=column) for column in model.by_columns)
    rows = model.db.rows(RECOMMEND.groups(groups=model["groups"], texts=texts))
    known = {tuple(row.texts): int(row.group_id) for row in rows}
    values: Sequence[object] = list(group) if isinstance(group, list | tuple) else [group]
    if (wanted := tuple(map(str, values))) not in known:
        names = sorted(", ".join(map(str, texts)) for texts in known)
        raise SqlminerError(
            f"This model has groups. Choose one with --group: {listing(names, 10)}."
        )
    return known[wanted]
