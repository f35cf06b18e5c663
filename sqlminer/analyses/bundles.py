"""--bundles: three items that go together beyond what their pairs explain."""

from collections.abc import Iterator

from sqlminer.analyses import families, findings
from sqlminer.analyses.base import Analysis, Counts, Run
from sqlminer.db.steps import ANY, Topic
from sqlminer.db.values import Alias, Column
from sqlminer.errors import counted, log
from sqlminer.store.stored import Stored
from sqlminer.store.views import View

BUNDLES, COUNTING = Topic("model/bundles"), Topic("counting")


def count(run: Run) -> Counts:
    log.info("Testing bundles")
    db, items, options, found = run.db, run.baskets.items, run.options, run.once(findings.find)
    candidates = db.table(BUNDLES.candidates(partners=run.once(families.partners), items=items))
    tested = db.table(
        BUNDLES.tested(
            candidates=candidates,
            tallies=run.counter(candidates).tally(),
            floors=found.floors,
            significance=options.significance,
        )
    )
    splits = db.table(BUNDLES.splits(tested=tested, items=items))
    pairs = db.table(BUNDLES.pairs(found=found.pairs, splits=splits))
    strata = COUNTING.cells(baskets=run.strata.of_baskets, cell=Column("stratum"))
    members = ANY.project(source=splits, columns=Alias(Column("b"), "item_id"))
    counts = BUNDLES.counts(
        item_counts=run.strata.counts(members),
        tallies=run.counter(pairs).tally(strata),
        pairs=pairs,
    )
    expected = run.strata.expected(splits, db.table(counts))
    customers = run.counter(tested).distinct(run.buyers) if options.customer else None
    sound = db.table(
        BUNDLES.sound(run.shape, tested=tested, expected=expected, customers=customers)
    )
    if not options.value:
        return {"_bundles": sound}
    return {"_bundles": BUNDLES.valued(sound=sound, values=run.counter(sound).values())}


def summary(model: Stored) -> Iterator[str]:
    if not (rows := model.rows(BUNDLES.first, rows=model["bundles"])):
        yield "No three items stand out beyond their pairs."
        return
    best = rows[0]
    yield (
        f"{counted(vars(best)['all bundles'], 'bundle')}, in the view bundles. The first{model.in_group(best)}: "
        f"{best.itemset}, in {counted(best.count, 'basket')}, not {best.expected:,.1f}."
    )


ANALYSIS = Analysis(
    wanted=lambda run: run.options.bundles,
    tables={"_bundles": "Stored counts of the bundles."},
    count=count,
    views=[
        View(
            "bundles",
            BUNDLES.bundles,
            "One row per three items that meet more often than their pairs explain.",
            {
                "rank": "The bundle's place by score, in its group; 1 is best.",
                "expected": "The most that any of its pairs, with the third item, would explain.",
                "score": "count - expected, over the product of its places among each of its items' bundles.",
                "value": "What its items' own lines were worth, in the baskets that hold it.",
            },
            order="rank ASC, score DESC, itemset_id ASC",
            details=("score",),
            exported=True,
        )
    ],
    summary=summary,
)
