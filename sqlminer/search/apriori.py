"""The level loop. All counting is in sql/pairs.sql and apriori.sql; Python only decides to go on."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import count
from math import ceil, comb, isqrt

from sqlminer.counts import long_baskets
from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Table
from sqlminer.errors import counted, log
from sqlminer.search.budget import Budget
from sqlminer.search.space import Classes, Rise, Space

APRIORI, PAIRS = Topic("apriori"), Topic("pairs")
# A level with more candidates is counted in batches, so that the budget can stop it early.
_BATCH_CANDIDATES = 4_000_000
#: With more pairs in the baskets than this, it pays to start again in the kernel.
MANY_PAIRS = 40_000_000
_BYTES_PER_PAIR = 8
_BUCKETS = 2**21
# A level is large if it joins more words than this, and more than this for each row.
_MANY_WORDS, _WORDS_PER_ROW = 10_000_000, 10
# Keeping an itemset costs about as much as joining this many words.
_WORDS_PER_ITEMSET = 50


class LargeLevel(Exception):
    """The next level is more work than SQL should do, if the kernel may."""


def levels(space: Space, classes: Classes, budget: Budget, rise: Rise | None) -> list[Call]:
    if budget.max_size == 1:
        return []
    db, shape, pairs = space.db, space.shape, Pairs(space, classes.ranked)
    # A search for the top itemsets raises its threshold faster than its levels grow.
    on_trial = space.baskets.engine.on_trial and not rise
    level: Rows  # the itemsets of the size before
    level, reaching, classes = level_two(space, pairs.counts(), classes, budget)
    found = [APRIORI.found(shape, level=reaching)]
    bitmaps: list[Table] = []  # those that the last join read
    for size in count(3):
        if rise:
            classes = space.limited(classes, rise(found[-1]))
        if size - 1 == budget.max_size:
            break
        step = PAIRS.growing if shape.anchored and size == 3 else APRIORI.growing
        growing = db.table(
            budget.within_size(step(shape, level=level, limits=classes.limits), size)
        )
        if not db.may_exceed(growing, 0):
            break
        expected = _look_ahead(space, level, growing, budget, size, on_trial) if db.live else 1
        if size == 3:
            words = pairs.words(growing)
        else:
            words = [db.table(APRIORI.words(shape, growing=growing, words=db.union(bitmaps)))]
        db.drop(*bitmaps)
        level = db.union([*_join(space, level, growing, db.union(words), budget, size, expected)])
        found.append(APRIORI.found(shape, level=level))
        db.drop(growing)
        bitmaps = words
    db.drop(*bitmaps, *pairs.stored.values())
    return found


def _look_ahead(
    space: Space, level: Rows, growing: Table, budget: Budget, size: int, on_trial: bool
) -> float:
    """Stop here if the next level calls for it; otherwise return its number of candidates."""
    if size > 3 and (few := comb(growing.rows, 2)) < _BATCH_CANDIDATES // 4:
        log.info("Level %d: %s so far", size, counted(budget.spent, "itemset"))
        return few
    outlook = space.db.row(APRIORI.outlook(space.shape, growing=growing))
    if not budget.affords_subsets(outlook.inseparable, beside=size - 2):
        rows = space.db.rows(APRIORI.inseparable(level=level, parent=outlook.parent))
        items, item_ids = outlook.inseparable + size - 2, [row.item_id for row in rows]
        raise budget.shared_items(rows[0].count, items, item_ids, rows[0].group_id)
    candidates = counted(int(outlook.candidates), "candidate")
    patience = max(_MANY_WORDS, _WORDS_PER_ROW * space.occurrences.table.rows) if on_trial else 0
    if patience and outlook.joined_words + _WORDS_PER_ITEMSET * budget.spent > patience:
        raise LargeLevel(f"{candidates} at level {size}")
    log.info("Level %d: %s, %s so far", size, candidates, counted(budget.spent, "itemset"))
    return float(outlook.candidates)


def _join(
    space: Space,
    level: Rows,
    growing: Table,
    words: Rows,
    budget: Budget,
    size: int,
    expected: float,
) -> Iterator[Table]:
    shape, batches, first = space.shape, ceil(expected / _BATCH_CANDIDATES), 0
    frequent = partial(
        APRIORI.frequent, shape, growing=growing, level=level, clashes=space.baskets.clashes
    )
    while first < batches:
        last = 2 * first  # doubling keeps the passes over the words few
        candidates = APRIORI.candidates(
            shape, words=words, anchoring=shape.anchored and size == 3,
            batches=batches > 1 and batches, first_batch=first, last_batch=last,
        )  # fmt: skip
        part = space.db.gather(frequent(candidates=candidates, room=budget.most_rows))
        budget.spend(part, size)
        yield part
        first = last + 1


def level_two(
    space: Space, pair_counts: list[Table], classes: Classes, budget: Budget
) -> tuple[Table, Table, Classes]:
    """The pairs; those of them that reach their limit; and the classes from here on."""
    db, ranked, room = space.db, classes.ranked, None if space.shape.anchored else budget.most_rows
    counts, clashes = db.union(pair_counts), space.baskets.clashes
    step = PAIRS.frequent(
        space.shape, pair_counts=counts, ranked=ranked, clashes=clashes, room=room
    )
    level = reaching = db.gather(budget.within_size(step, 2))
    db.drop(*pair_counts)
    if space.shape.anchored and space.measure.anchors:
        anchors = db.table(space.measure.anchors(level, ranked))
        classes = space.limited(replace(classes, classes=anchors), classes.thresholds)
        reaching = db.table(PAIRS.reaching(level=level, limits=classes.limits))
    budget.spend(reaching, 2)
    return level, reaching, classes


def refuse_long_baskets(space: Space, ranked: Table, asker: str) -> None:
    """Only the ranked items are paired, so a long basket of rare ones does no harm."""
    if space.db.may_exceed(ranked, long_baskets.MOST_ITEMS):
        long_baskets.refuse(
            space.db, space.baskets, space.shape, asker, ranked, space.occurrences.table,
            remedy="Or raise the support: items that are too rare do not count.",
        )  # fmt: skip


class Pairs:
    """Two passes over the pairs in each basket: to count them, then for the frequent ones' bitmaps."""

    def __init__(self, space: Space, ranked: Table) -> None:
        self.space, self.ranked = space, ranked
        #: The candidates of those slices that there is room to keep between the passes.
        self.stored: dict[int, Table] = {}

    def words(self, growing: Table) -> list[Table]:
        db, shape, parts = self.space.db, self.space.shape, []
        for first, slice in self.space.occurrences.slices():
            spent = self.stored.get(first) or self._held(slice)
            candidates = self.stored.pop(first, None) or self._candidates(spent, first)
            step = PAIRS.words(
                shape, pair_candidates=candidates, growing=growing, anchoring=shape.anchored
            )
            parts.append(db.table(step))
            db.drop(spent)
        return parts

    def counts(self) -> list[Table]:
        log.info("Level 2: counting pairs of %s", counted(self.ranked.rows, "item"))
        space, db, parts, volume = self.space, self.space.db, [], 0
        if not space.baskets.engine.on_trial:  # on trial, too many pairs go to the kernel
            refuse_long_baskets(space, self.ranked, "The SQL engine")
        for first, slice in space.occurrences.slices():
            held = self._held(slice)
            candidates: Rows = self._candidates(held, first)
            if db.has_room(volume) or space.baskets.engine.on_trial:  # otherwise it decides nothing
                volume += db.row(PAIRS.volume(held=held)).pairs
            if volume > MANY_PAIRS and space.baskets.engine.on_trial:
                raise LargeLevel(f"{volume:,} pairs in the baskets")
            if db.has_room(volume * _BYTES_PER_PAIR):
                candidates = self.stored[first] = db.table(self._candidates(held, first))
                if self.ranked.rows**2 > 8 * _BUCKETS and not space.occurrences.sliced:
                    sifted = PAIRS.sifted(
                        pair_candidates=candidates, buckets=_BUCKETS, ranked=self.ranked
                    )
                    with db.counting_in_arrays():
                        candidates = self.stored[first] = db.table(sifted)
            counts = PAIRS.counts(
                space.shape,
                pair_candidates=candidates,
                ranked=self.ranked,
                sliced=space.occurrences.sliced,
            )
            with db.counting_in_arrays():
                parts.append(db.table(counts))
            db.drop(held)
        return parts

    def _held(self, slice: Rows) -> Table:
        shape, repeats = self.space.shape, self.space.baskets.repeats
        return self.space.db.table(
            PAIRS.held(shape, slice=slice, ranked=self.ranked, repeats=repeats)
        )

    def _candidates(self, held: Table, first: int) -> Call:
        many_items = self.space.db.may_exceed(self.ranked, isqrt(2**31))
        return PAIRS.candidates(
            self.space.shape, held=held, first_basket=first, many_items=many_items
        )
