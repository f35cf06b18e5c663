"""The top suggestions for one basket, or for a table of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlminer import sources, store
from sqlminer.db.duck import DuckDB, Relation
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Column, Table
from sqlminer.errors import SHARED_LABEL, SqlminerError, counted, listing, log
from sqlminer.options import INPUT_OPTIONS, Options
from sqlminer.records import Shape
from sqlminer.sources.baskets import is_list
from sqlminer.specs import whole_number
from sqlminer.store import views
from sqlminer.store.stored import Stored

RECOMMEND, CONSTRAINTS = Topic("recommend"), Topic("constraints")
METHODS = ("partners", "rules", "popular")


@dataclass(frozen=True)
class Request:
    k: int
    #: One of METHODS.
    method: str
    fill: bool = True
    group_id: int = 1


def request(model: Stored, k: object, method: str | None, fill: bool, group: object) -> Request:
    if method not in (None, *METHODS):
        raise SqlminerError(f"--method must be one of {listing(METHODS)}, not {method!r}.")
    has_partners = "partners" in model.views
    if method == "partners" and not has_partners:
        raise SqlminerError("This model has no partners. Mine it with --partners 100.")
    method = method or ("partners" if has_partners else "rules")
    if method == "rules":
        model.view("rules")  # which says why there are none
    return Request(
        whole_number("k", k, 1), method, fill or method == "popular", _group_id(model, group)
    )


def suggest(
    db: DuckDB, model: Stored, source: object, asked: Request, given: dict[str, Any]
) -> Relation:
    for name in given.keys() - INPUT_OPTIONS:
        raise SqlminerError(f"recommend has no option {name!r}. It has {listing(INPUT_OPTIONS)}.")
    options = Options.parse(given)
    items = list(source) if is_list(source) else [source]
    if several := bool(options.given()) or any(map(is_list, items)):
        lines: Rows = sources.read(
            db, items if is_list(source) else source, options, Shape(), None
        ).table
    elif hasattr(source, "columns"):
        raise SqlminerError("Name the basket and item columns with basket= and item=.")
    else:
        lines = RECOMMEND.one_basket(
            items=(None, *(str(item) for item in items if item is not None))
        )
    return db.result(for_lines(db, model, lines, asked, several, warns=True))


def for_lines(
    db: DuckDB,
    model: Stored,
    lines: Rows,
    asked: Request,
    several: bool = True,
    warns: bool = False,
) -> Call:
    shape, options = model.shape, model.options
    catalog = db.table(
        RECOMMEND.catalog(
            shape, items=model["items"], group_id=asked.group_id,
            excluded=tuple(map(str, options.exclude)), consequents=tuple(map(str, options.consequent)),
        )
    )  # fmt: skip
    spellings = db.table(RECOMMEND.spellings(shape, lines=lines, catalog=catalog))
    if warns:
        db.check(CONSTRAINTS.shared_label(named=spellings), SHARED_LABEL.capitalize())
        for first in (unknown := db.rows(RECOMMEND.unknown(spellings=spellings)))[:1]:
            log.warning(
                f"The model does not know {counted(first.items, 'item')}: {listing(row.name for row in unknown)}."
            )
    basket_items = db.table(
        RECOMMEND.basket_items(lines=lines, spellings=spellings, ancestry=store.ancestry(model))
    )
    only_rules = asked.method == "rules" and not asked.fill  # which have no use for the lists
    lists = (db.view if only_rules else db.table)(
        RECOMMEND.lists(lines=lines, basket_items=basket_items)
    )
    suggestions: Rows = RECOMMEND.none(lists=lists)
    if asked.method == "partners":
        suggestions = _by_partners(db, model, catalog, basket_items, lists, asked)
    elif asked.method == "rules":
        suggestions = _by_rules(db, model, catalog, basket_items, asked)
    if asked.fill and (
        not isinstance(suggestions, Table) or suggestions.rows < asked.k * lists.rows
    ):
        suggestions = RECOMMEND.filled(
            suggestions=suggestions,
            lists=lists,
            catalog=catalog,
            k=min(asked.k, catalog.rows),
            items=catalog.rows,
        )
    return RECOMMEND.shown(suggestions=suggestions, catalog=catalog, several_baskets=several)


def _by_rules(
    db: DuckDB, model: Stored, catalog: Table, basket_items: Table, asked: Request
) -> Table:
    held = db.table(RECOMMEND.held(catalog=catalog, basket_items=basket_items))
    applicable = db.table(
        RECOMMEND.applicable(model.shape, rules=model["rules"], held=held, group_id=asked.group_id)
    )
    # Only the paths that start in a basket are followed.
    paths = db.table(views.paths(model, RECOMMEND.first_hops(applicable=applicable)))
    evidence = RECOMMEND.evidence(
        applicable=applicable, held=held, partial_indirect_rules=paths,
        indirect_rules=views.indirect_rules(model, paths), catalog=catalog, alpha=model.options.alpha,
    )  # fmt: skip
    return db.table(
        RECOMMEND.suggestions(basket_items=basket_items, evidence=db.table(evidence), k=asked.k)
    )


def _by_partners(
    db: DuckDB, model: Stored, catalog: Table, basket_items: Table, lists: Table, asked: Request
) -> Table:
    """As a join and a sum, this would group a hundred rows for each line of a basket."""
    import numpy as np
    import pyarrow as pa

    from sqlminer.kernel import ease
    from sqlminer.kernel.resources import Resources

    rows = db.arrow(ANY.project(source=lists, columns=(Column("number"), Column("items"))))
    held = rows["items"].combine_chunks()
    ends = np.append(0, np.array(held.value_lengths(), np.int64).cumsum())
    baskets = ease.Matrix(ends, np.array(held.flatten(), np.int32), np.zeros(0))
    weights = RECOMMEND.weights(
        partner_weights=store.partner_weights(model),
        group_id=asked.group_id,
        basket_items=basket_items,
        catalog=catalog,
    )
    items, partners, values = map(np.array, db.arrow(weights))
    order, most = np.argsort(items), max(baskets.columns.max(initial=0), partners.max(initial=0))
    by_item = ease.Matrix(
        np.searchsorted(items[order], np.arange(most + 2)), partners[order], values[order]
    )
    found, scores = ease.best(baskets, by_item, asked.k, Resources(*db.resources))
    columns = [np.array(rows["number"], np.int64)[found[:, 0]], *found.T[1:], scores]
    best = db.register(pa.table(columns, ["number", "rank", "item_id", "reason_id", "score"]))
    return db.table(RECOMMEND.by_partners(kernel_rows=best, lists=lists, catalog=catalog))


def _group_id(model: Stored, group: object) -> int:
    if not model.by:
        if group not in (None, ()):
            raise SqlminerError("--group is for a model mined with --by.")
        return 1
    texts = tuple(ANY.text(column=column) for column in model.by_columns)
    rows = model.db.rows(RECOMMEND.groups(groups=model["groups"], texts=texts))
    known = {tuple(row.texts): int(row.group_id) for row in rows}
    values: Sequence[object] = list(group) if isinstance(group, list | tuple) else [group]
    wanted = tuple(None if value is None else str(value) for value in values)
    if wanted not in known:
        wanted = tuple(None if text == "NULL" else text for text in wanted)
    if group is None or wanted not in known:
        names = sorted(", ".join("NULL" if t is None else t for t in texts) for texts in known)
        raise SqlminerError(
            f"This model has groups. Choose one with --group: {listing(names, 10)}."
        )
    return known[wanted]
