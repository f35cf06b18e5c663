"""Finds the threshold that gives the top K itemsets, by raising it after every level."""

from dataclasses import dataclass, replace
from math import ceil, sqrt

from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Table
from sqlminer.errors import counted, listing
from sqlminer.options import Options
from sqlminer.search.budget import Budget
from sqlminer.search.space import Space

TOP, VALUE = Topic("top"), Topic("value")
# The patience of a search by value in SQL, where a line costs far more than in the kernel.
_LINES_PER_ITEMSET, _PASSES = 3, 10


@dataclass(frozen=True)
class Top:
    space: Space
    thresholds: Table
    #: The levels searched: every frequent itemset of two or more items that occurs twice.
    larger: list[Call]
    notes: tuple[str, ...] = ()


def find(space: Space, given: Table, k: int, max_itemsets: int) -> Top:
    db, top = space.db, _find(space, given, k, max_itemsets)
    constants = TOP.in_every_basket(
        item_counts=space.item_counts, thresholds=top.thresholds, items=space.baskets.items,
        required=space.required, consequents=space.consequents,
    )  # fmt: skip
    if not db.live:
        db.check(
            constants, "Items in every basket leave --top nothing. Give --exclude for {examples}."
        )
    elif rows := db.rows(constants):
        labels = dict.fromkeys(row.example for row in rows)
        others = db.table(TOP.others(item_counts=space.item_counts, set_aside=constants))
        note = (
            f"Set aside {counted(len(labels), 'item')} in every basket, whose ties would fill the "
            f"top: {listing(labels, 20)}."
        )
        return replace(
            _find(replace(space, item_counts=others), given, k, max_itemsets), notes=(note,)
        )
    return top


def _find(space: Space, given: Table, k: int, max_itemsets: int) -> Top:
    db, thresholds = space.db, space.db.table(TOP.start(thresholds=given))
    # Most of what a level finds is dropped when the threshold rises, so it is not held against
    # a low --max-itemsets; the result is.
    budget = Budget(space, max(max_itemsets, Options.max_itemsets), space.depth, foresees=False)
    # The pairs of the commonest items give a first threshold cheaply. There are over 12 K
    # of them, so that too many ties show here, before all pairs are counted.
    commonest = ceil(sqrt(25 * k)) + 1
    if shortcut := space.searcher.top(space, thresholds, budget, k, commonest):
        larger, thresholds = shortcut
        best, thresholds = _raise(space, space.with_singles(larger), None, thresholds, k)
    else:
        if space.required or db.may_exceed(space.baskets.item_counts, commonest):
            first = space.without_required()
            pairs_only = replace(budget, max_size=min(2, first.depth or 2))
            thresholds, *_ = _climb(first, thresholds, k, pairs_only, commonest)
        thresholds, best, larger = _climb(space, thresholds, k, budget, None)
    swamped = space.shape.by_value and TOP.swamped(
        space.shape, baskets=space.baskets.baskets, groups=space.baskets.groups, thresholds=thresholds,
        max_size=space.max_size or 2**31, most=max_itemsets,
    )  # fmt: skip
    settled = TOP.settled(thresholds=thresholds, best=best, given=given, swamped=swamped)
    return Top(space, db.gather(settled), larger)


def _climb(
    space: Space, thresholds: Table, k: int, budget: Budget, commonest: int | None
) -> tuple[Table, Table | None, list[Call]]:
    best = None

    def raise_to(found: Call) -> Table:
        nonlocal best, thresholds
        if space.shape.by_value and not space.occurrences.scale:
            _refuse_laborious(space, found, budget)
        best, thresholds = _raise(space, found, best, thresholds, k)
        return thresholds

    if space.required_sets:
        raise_to(space.singles())
    classes = space.rank(thresholds, commonest)
    larger = space.searcher.levels(
        space, classes, budget, lambda new: raise_to(space.completed(new))
    )
    if best is None:  # the search had no level to show
        raise_to(space.singles())
    return thresholds, best, larger


def _refuse_laborious(space: Space, found: Call, budget: Budget) -> None:
    patience, longest = budget.patience(_LINES_PER_ITEMSET, _PASSES), budget.max_size or 2**31
    laborious = VALUE.too_laborious(found=found, patience=patience, max_size=longest)
    space.db.check(laborious, str(budget.loose_bounds()))


def _raise(
    space: Space, found: Rows, best: Table | None, thresholds: Table, k: int
) -> tuple[Table | None, Table]:
    scored = space.scored(found)
    best = space.db.gather(TOP.best(space.shape, scored=scored, best=best, thresholds=thresholds))
    return best, space.db.table(TOP.raised(best=best, thresholds=thresholds, top=k))
