"""The level loop. Every count is made by a file in sql/apriori; Python only decides to go on."""

from collections.abc import Iterator
from itertools import count
from math import ceil, comb

from sqlminer.db.base import Database
from sqlminer.db.templates import Table
from sqlminer.errors import counted, log
from sqlminer.mining.budget import Budget

# A level with more candidates is counted in batches, so that the budget can stop it early.
_BATCH_CANDIDATES = 4_000_000
_BYTES_PER_PAIR = 8
# Keeping an itemset costs about as much as joining this many words.
_WORDS_PER_ITEMSET = 50


class LargeLevel(Exception):
    """The next level would join more words than the caller has patience for."""


def levels(db: Database, budget: Budget, patience: int | None = None) -> Iterator[Table]:
    """Yield the itemsets of 2, 3, ... ranked items. The caller may raise `limits` in between."""
    if budget.max_size == 1:
        return
    log.info("Level 2: counting pairs of %s", counted(db.names["ranked"].rows, "item"))
    spent = _pair_candidates(db)
    with db.counting_in_arrays():
        level = db.table("apriori/pairs", "level", room=budget.room + 1)
    budget.spend(level.rows, 2)
    for size in count(3):
        yield level
        if size - 1 == budget.max_size:
            break
        growing = db.table("apriori/growing")
        if not growing.rows:
            break
        candidates = _look_ahead(db, budget, size, patience)
        words = db.table("apriori/pair_words" if size == 3 else "apriori/words", "words")
        db.drop(*spent)
        spent = [words, growing]
        level = db.union("level", list(_count(db, budget, size, candidates)))
    db.drop(*spent)


def _pair_candidates(db: Database) -> list[Table]:
    """Make `pair_candidates`; return the tables that it needs."""
    slices = db.slices(db.names["occurrences"].rows)
    db.bind(slices=slices, sliced=slices > 1, many_items=db.names["ranked"].rows ** 2 >= 2**31)
    parts, needed, volume = [], [], 0
    for slice in range(slices):
        held = db.table("apriori/held", slice=slice)
        lists = db.table("apriori/basket_lists")
        volume += db.row("apriori/pair_volume").pairs
        # The candidates are read twice: to count the pairs, then for the frequent ones' bitmaps.
        if db.has_room(volume * _BYTES_PER_PAIR):
            db.view("apriori/leaders", slice=slice)
            parts.append(db.table("apriori/pair_candidates"))
            db.drop(lists)
        else:
            needed += [lists, db.table("apriori/leaders", slice=slice)]
            parts.append(db.view("apriori/pair_candidates"))
        db.drop(held)
    return [db.union("pair_candidates", parts), *parts, *needed]


def _look_ahead(db: Database, budget: Budget, size: int, patience: int | None) -> float:
    """Stop here if the next level calls for it; otherwise return its number of candidates."""
    if size > 3 and (few := comb(db.names["growing"].rows, 2)) < _BATCH_CANDIDATES // 4:
        log.info("Level %d: %s so far", size, counted(budget.spent, "itemset"))
        return few
    outlook = db.row("apriori/outlook")
    if not budget.affords_subsets(outlook.inseparable, beside=size - 2):
        rows = db.rows("apriori/inseparable", parent=outlook.parent)
        items, item_ids = outlook.inseparable + size - 2, [row.item_id for row in rows]
        raise budget.shared_items(rows[0].count, items, item_ids, rows[0].group_id)
    candidates = counted(int(outlook.candidates), "candidate")
    if patience and outlook.joined_words + _WORDS_PER_ITEMSET * budget.spent > patience:
        raise LargeLevel(f"{candidates} at level {size}")
    log.info("Level %d: %s, %s so far", size, candidates, counted(budget.spent, "itemset"))
    return float(outlook.candidates)


def _count(db: Database, budget: Budget, size: int, candidates: float) -> Iterator[Table]:
    batches = ceil(candidates / _BATCH_CANDIDATES)
    first = 0
    while first < batches:
        last = 2 * first  # doubling keeps the passes over the words few
        db.view(
            "apriori/candidates",
            batched=batches > 1,
            batches=batches,
            first_batch=first,
            last_batch=last,
        )
        part = db.table("apriori/count", room=budget.room + 1)
        budget.spend(part.rows, size)
        yield part
        first = last + 1
