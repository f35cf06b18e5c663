"""--sequences: the orders in which baskets hold the items of frequent itemsets."""

from collections.abc import Iterator
from itertools import count as sizes

from sqlminer.analyses.base import Analysis, Counts, Lead, Run
from sqlminer.counts import long_baskets, sides
from sqlminer.counts.counter import WAYS_OUT, is_for_kernel
from sqlminer.db.steps import ANY, Rows, Topic
from sqlminer.db.values import Column, Table
from sqlminer.errors import counted, log
from sqlminer.options import Options
from sqlminer.records import Occurrences
from sqlminer.store.stored import Stored
from sqlminer.store.views import View

SEQUENCES, SCRIPT = Topic("model/sequences"), Topic("script")
_NO_ORDER = (
    " basket has just one time, so there is no order. For the order in which customers buy, give "
    "the customer as --basket."
)


def count(run: Run) -> Counts:
    db, baskets, options, frequent = run.db, run.baskets, run.options, run.found.frequent
    # Under constraints, the start of a sequence need not be one of the frequent itemsets.
    itemsets = (
        sides.with_subsets(db, baskets, frequent, options) if run.shape.constrained else frequent
    )
    level = db.table(SEQUENCES.singles(item_counts=baskets.item_counts, itemsets=itemsets))
    counter = (_InKernel if is_for_kernel(db, baskets, frequent) else _InSql)(run, level)
    listed: list[Rows] = []
    for size in sizes(2):
        log.info("Counting sequences of %d items", size)
        step = SEQUENCES.candidates(level=level, itemsets=itemsets, items=baskets.items, size=size)
        _refuse_over(
            run, [step], 2 * max(options.max_itemsets, Options.max_itemsets), "orders to count"
        )
        candidates = db.table(step)
        counts = counter.counts(level, candidates)
        level = db.table(
            SEQUENCES.frequent(candidates=candidates, counts=counts, groups=run.groups)
        )
        listed.append(SEQUENCES.listed(level=level, frequent=frequent))
        _refuse_over(run, [frequent, *listed], options.max_itemsets, "itemsets and sequences")
        if size >= (options.max_size or size + 1) or not db.may_exceed(level, 0):
            break
    _note_lack_of_order(run, listed[0])
    stored = SEQUENCES.stored(
        run.shape, listed=db.union(listed), frequent=frequent, dictionary=run.dictionary
    )
    return {"_sequences": stored}


def _note_lack_of_order(run: Run, pairs: Rows) -> None:
    if (seen := run.db.peek(ANY.count_rows(source=pairs))) and seen.row_count:
        return
    note = SEQUENCES.orderless(
        pairs=pairs,
        occurrences=run.baskets.occurrences.table,
        baskets=run.baskets.baskets,
        text=_NO_ORDER,
    )
    run.notes.append(ANY.everything(source=run.db.gather(note)))


def _refuse_over(run: Run, parts: list[Rows], most: int, what: str) -> None:
    counts = tuple(ANY.count_rows(source=part) for part in parts)
    problem = f"--sequences would give over {most:,} {what}. {WAYS_OUT}"
    run.db.check(SCRIPT.over_budget(counts=counts, most=most), problem)


def _lines(run: Run, singles: Table, occurrences: Rows) -> Rows:
    return SEQUENCES.lines(
        run.shape, occurrences=occurrences, singles=singles, instant=run.clock.order
    )


class _InSql:
    """It keeps the last level's matches, a table for each slice of the baskets."""

    def __init__(self, run: Run, singles: Table) -> None:
        self.db = run.db
        long_baskets.refuse(run.db, run.baskets, run.shape, "--sequences in SQL", singles)
        self.matches = [
            run.db.table(SEQUENCES.first_matches(lines=_lines(run, singles, slice)))
            for _, slice in run.baskets.occurrences.slices()
        ]

    def counts(self, level: Table, candidates: Table) -> Table:
        for at, before in enumerate(self.matches):
            step = SEQUENCES.matches(matches=before, level=level, candidates=candidates)
            self.matches[at] = self.db.table(step)
            self.db.drop(before)
        return self.db.gather(SEQUENCES.counts(matches=self.db.union(self.matches)))


class _InKernel:
    def __init__(self, run: Run, singles: Table) -> None:
        from sqlminer.encode import flat
        from sqlminer.kernel import sequences

        self.db, held = run.db, run.baskets.occurrences.table
        columns = tuple(map(Column, ("sequence_id", "group_id", "item_id")))
        self.tree = sequences.Tree(
            **flat.arrays(run.db, ANY.project(source=singles, columns=columns))
        )
        lines = run.db.view(SEQUENCES.for_kernel(lines=_lines(run, singles, held)))
        timed = Occurrences(Table(lines.parts, held.rows), scale=1)
        self.baskets = flat.add(run.db, timed, run.baskets.baskets, run.shape, self.tree.lay_out)

    def counts(self, level: Table, candidates: Table) -> Table:
        import pyarrow as pa

        from sqlminer.encode import flat

        columns = tuple(map(Column, ("sequence_id", "parent", "group_id", "item_id")))
        self.tree.grow(**flat.arrays(self.db, ANY.project(source=candidates, columns=columns)))
        names = ["sequence_id", "count", "reverse_count"]
        return self.db.register(pa.table(self.tree.counts(self.baskets), names))


def _headline(model: Stored) -> tuple[bool, str]:
    """Whether any sequence is directed, and that in words."""
    if not (rows := model.rows(SEQUENCES.best, directed=model.bind(SEQUENCES.directed))):
        total = model.db.count(model["sequences"])
        among = f", among {counted(total, 'sequence')}" if total else ": no sequence is frequent"
        return False, f"No order stands out{among}."
    best, basket = rows[0], "visit" if model.options.layout == "weblog" else "basket"
    return True, (
        f"{counted(vars(best)['all directed'], 'directed sequence')}, in the view sequences. The "
        f"first{model.in_group(best)}: {best.sequence} in {counted(best.count, basket)}, and the "
        f"reverse in {best.reverse_count:,}."
    )


def lead(model: Stored) -> Lead:
    if note := next((line for line in model.run.notes.splitlines() if _NO_ORDER in line), ""):
        return Lead(note)
    is_directed, note = _headline(model)
    if not is_directed:
        return Lead(note)
    columns = (*model.by, "rank", "sequence", "count", "reverse_count", "confidence", "in_order")
    note = "Sequences that are more often in this order than in the reverse, beyond chance."
    return Lead(note, "sequences", model.bind(SEQUENCES.directed), columns)


def summary(model: Stored) -> Iterator[str]:
    yield _headline(model)[1]


ANALYSIS = Analysis(
    wanted=lambda run: run.options.sequences,
    tables={"_sequences": "Stored counts of the sequences."},
    count=count,
    views=[
        View(
            "sequences",
            SEQUENCES.sequences,
            "One row per order of two or more items that enough baskets hold, with anything in between.",
            {
                "sequence": "The items' labels, in order.",
                "items": "The items, in order.",
                "count": "Baskets that have the items at strictly rising times.",
                "confidence": "count, over that of the sequence without its last item.",
                "in_order": "count, over the baskets that hold the items in any order.",
                "reverse_count": "Baskets that have the items in the opposite order.",
                "is_directed": "count is above reverse_count by more than chance.",
                "rank": "The sequence's place by count - reverse_count, in its group; 1 is best.",
            },
            order="rank ASC, count - reverse_count DESC, sequence ASC",
            details=("items", "size"),
            exported=True,
        )
    ],
    summary=summary,
    lead=lead,
)
