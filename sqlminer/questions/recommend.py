"""The top suggestions for one basket, or for a table of them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlminer import sources
from sqlminer.analyses import indirect
from sqlminer.db.duck import DuckDB, Relation
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Column, Table
from sqlminer.errors import SHARED_LABEL, SqlminerError, counted, listing, log
from sqlminer.options import INPUT_OPTIONS, Options
from sqlminer.records import Shape
from sqlminer.sources.advice import Unclear, advised
from sqlminer.sources.as_is import guesswork
from sqlminer.sources.frames import is_list
from sqlminer.sources.items import SEPARATORS, parts_of, without_quantity
from sqlminer.specs import whole_number
from sqlminer.store.stored import Stored

RECOMMEND, CONSTRAINTS = Topic("recommend"), Topic("constraints")
ITEMSETS, PARTNERS = Topic("model/itemsets"), Topic("model/partners")
CHECKS = Topic("checks")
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
            db, items if is_list(source) else source, options, Shape(), None, is_mined=False
        ).table
        if not (is_list(source) or options.split) and (stop := _packed(options, db, model, lines)):
            raise advised(db, None, source, options, stop)
    elif hasattr(source, "columns"):
        raise SqlminerError("Name the basket and item columns with basket= and item=.")
    else:
        lines = RECOMMEND.one_basket(
            items=(None, *(str(item) for item in items if item is not None))
        )
    return db.result(for_lines(db, model, lines, asked, several, warns=True))


@guesswork
def _packed(options: Options, db: DuckDB, model: Stored, lines: Rows) -> Unclear | None:
    """A stop, if many cells that the model does not know are several items that it does."""
    if db.columns(lines)["item"] != "VARCHAR" or options.layout not in (None, "long", "baskets"):
        return None
    cells = sorted({line.item for line in db.rows(CHECKS.sample(lines=lines))})
    split = {
        (cell, separator): set(map(without_quantity, parts))
        for cell in cells
        for separator in SEPARATORS
        if (parts := parts_of(cell, separator))[1:]
    }
    if not split:
        return None
    spellings = RECOMMEND.spellings(
        model.shape,
        lines=RECOMMEND.one_basket(items=tuple(sorted(set(cells).union(*split.values())))),
        catalog=model.bind(RECOMMEND.catalog, group_id=1, excluded=(), consequents=()),
    )
    known = {row.item for row in db.rows(spellings) if row.item_id is not None}
    unknown = [cell for cell in cells if cell not in known]
    for separator in SEPARATORS:
        packed = [cell for cell in unknown if len(split.get((cell, separator), set()) & known) > 1]
        if len(packed) > len(unknown) / 3:
            return Unclear(
                f"The model does not know {packed[0][:80]!r}, but knows its parts. If that is several "
                "items, give --split; if it is one, --split none.",
                split=separator,
            )
    return None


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
        model.bind(
            RECOMMEND.catalog, group_id=asked.group_id,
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
    ancestry = None if options.hierarchy is None else model.bind(ITEMSETS.ancestry)
    known = RECOMMEND.basket_items(lines=lines, spellings=spellings, ancestry=ancestry)
    basket_items = db.table(known)
    lists = db.table(RECOMMEND.lists(lines=lines, basket_items=basket_items))
    evidence, reasons = None, RECOMMEND.of_nothing()
    if asked.method == "rules":
        evidence = _evidence(db, model, catalog, basket_items, asked)
        reasons = RECOMMEND.of_rules(evidence=evidence)
    elif asked.method == "partners":
        reasons = RECOMMEND.of_partners(
            partner_weights=model.bind(PARTNERS.weights),
            group_id=asked.group_id,
            basket_items=basket_items,
            catalog=catalog,
        )
    suggestions = RECOMMEND.suggestions(
        kernel_rows=_best(db, lists, reasons, catalog, asked),
        lists=lists,
        catalog=catalog,
        evidence=evidence,
    )
    return RECOMMEND.shown(suggestions=suggestions, several_baskets=several)


def _evidence(
    db: DuckDB, model: Stored, catalog: Table, basket_items: Table, asked: Request
) -> Table:
    held = db.table(RECOMMEND.held(catalog=catalog, basket_items=basket_items))
    applicable = db.table(model.bind(RECOMMEND.applicable, held=held, group_id=asked.group_id))
    # Only the paths that start in a basket are followed.
    paths = db.table(indirect.paths(model, RECOMMEND.first_hops(applicable=applicable)))
    evidence = RECOMMEND.evidence(
        applicable=applicable, held=held, partial_indirect_rules=paths,
        indirect_rules=indirect.indirect_rules(model, paths), catalog=catalog, alpha=model.options.alpha,
    )  # fmt: skip
    return db.table(evidence)


def _best(db: DuckDB, lists: Table, reasons: Call, catalog: Table, asked: Request) -> Table:
    import numpy as np
    import pyarrow as pa

    from sqlminer.kernel import scoring
    from sqlminer.kernel.resources import Resources

    def flat(column: Any) -> scoring.Lists:
        whole = column.combine_chunks()
        starts = np.append(0, np.array(whole.value_lengths(), np.int64).cumsum())
        return scoring.Lists(starts, np.array(whole.flatten(), np.int64))

    # One basket takes no memory to speak of, and its caller is waiting.
    resources = Resources(*(db.share_with_kernel() if lists.rows > 1 else db.resources))
    baskets = db.arrow(ANY.project(source=lists, columns=(Column("number"), Column("items"))))
    rows, items = db.arrow(reasons), db.row(RECOMMEND.last_id(catalog=catalog)).item_id + 1
    evidence = scoring.Evidence(
        np.searchsorted(rows["item_id"], np.arange(items + 1)),
        np.array(rows["partner_id"], np.int64),
        np.array(rows["score"]),
        np.array(rows["part"]),
        np.array(rows["strength"]),
        flat(rows["needs"]),
    )
    popular = np.array(db.arrow(RECOMMEND.popular(catalog=catalog, fill=asked.fill))[0], np.int64)
    found, scores = scoring.best(flat(baskets["items"]), evidence, popular, asked.k, resources)
    ids = np.append(np.array(rows["id"], np.int64), -1)[found[:, 3]]
    columns = [np.array(baskets["number"], np.int64)[found[:, 0]], *found.T[1:3], ids, scores]
    return db.register(pa.table(columns, ["number", "rank", "item_id", "id", "score"]))


def _group_id(model: Stored, group: object) -> int:
    if not model.by:
        if group not in (None, ()):
            raise SqlminerError("--group is for a model mined with --by.")
        return 1
    texts = tuple(ANY.text(column=column) for column in model.by_columns)
    rows = model.rows(RECOMMEND.groups, texts=texts)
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
