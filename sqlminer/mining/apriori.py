"""The level loop. Every count is made by a file in sql/apriori; Python only decides to go on."""

from collections.abc import Iterator
from itertools import count
from math import ceil, comb

from sqlminer.db.base import Database
from sqlminer.db.templates import Table
from sqlminer.errors import counted, log
from sqlminer.mining import measures, prepare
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
    pairs = _Pairs(db)
    if anchors := db.names["anchored"]:
        pairs.count(room=None)
        db.table(anchors, "classes")
        measures.set_limits(db)
        level = db.table("apriori/reaching")
    else:
        level = pairs.count(budget.room + 1)
    spent: list[Table] = []
    budget.spend(level, 2)
    for size in count(3):
        yield level
        if size - 1 == budget.max_size:
            break
        db.bind(anchoring=anchors and size == 3)
        growing = db.table("apriori/growing")
        if db.live and not growing.rows:
            break
        candidates = _look_ahead(db, budget, size, patience) if db.live else 1
        words = pairs.words() if size == 3 else [db.table("apriori/words")]
        db.drop(*spent)
        spent = [db.union("words", words), *words, growing]
        level = db.union("level", list(_count(db, budget, size, candidates)))
    db.drop(*spent, *pairs.stored.values())


class _Pairs:
    """Two passes over the pairs in each basket: to count them, then for the frequent ones' bitmaps."""

    def __init__(self, db: Database) -> None:
        self.db = db
        #: The candidates of those slices that there is room to keep between the passes.
        self.stored: dict[int, Table] = {}
        db.bind(many_items=not db.live or db.names["ranked"].rows ** 2 >= 2**31)

    def count(self, room: int | None) -> Table:
        db, parts, volume = self.db, [], 0
        for slice in prepare.slices(db):
            held = db.table("apriori/held")
            if db.has_room(volume):  # otherwise nothing more is stored, so there is no need to ask
                volume += db.row("apriori/pair_volume").pairs
            if db.has_room(volume * _BYTES_PER_PAIR):
                self.stored[slice] = db.table("apriori/pair_candidates")
            else:
                db.view("apriori/pair_candidates")
            with db.counting_in_arrays():
                parts.append(db.table("apriori/pair_counts"))
            db.drop(held)
        db.union("pair_counts", parts)
        level = db.table("apriori/pairs", "level", room=room)
        db.drop(*parts)
        return level

    def words(self) -> list[Table]:
        db, parts = self.db, []
        for slice in prepare.slices(db):
            if slice in self.stored:
                db.bind(pair_candidates=(spent := self.stored.pop(slice)))
            else:
                spent = db.table("apriori/held")
                db.view("apriori/pair_candidates")
            parts.append(db.table("apriori/pair_words"))
            db.drop(spent)
        return parts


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
        budget.spend(part, size)
        yield part
        first = last + 1
