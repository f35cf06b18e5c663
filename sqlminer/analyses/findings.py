"""Findings: the pairs that meet more often than basket size, and the month, explain."""

from collections.abc import Iterator
from dataclasses import dataclass

from sqlminer.analyses.base import Analysis, Counts, Run
from sqlminer.analyses.itemsets import below_threshold
from sqlminer.analyses.values import of_itemsets
from sqlminer.counts import all_pairs
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Table
from sqlminer.errors import counted
from sqlminer.store.stored import Stored
from sqlminer.store.views import View

STRATA, FINDINGS, CONSTRAINTS = Topic("strata"), Topic("model/findings"), Topic("constraints")
# Past this many frequent pairs, the kernel counts all pairs again sooner than each gets the exact
# test. SQL gains by that only in a single SELECT, which can then leave the search out.
_MANY_PAIRS = 100_000


@dataclass(frozen=True)
class Findings:
    #: A row per finding, from `a` to `b`.
    pairs: Table
    floors: Table
    #: Those pairs and their items.
    itemsets: Call


def find(run: Run) -> Findings:
    db, baskets, found, options = run.db, run.baskets, run.found, run.options
    floors, tested, pairs, counts = _candidates(run)
    directed = db.table(
        FINDINGS.directed(
            pairs=pairs,
            tested=tested,
            clashes=baskets.clashes,
            required=found.required,
            consequents=found.consequents,
            min_confidence=options.min_confidence,
            min_lift=options.min_lift,
        )
    )
    expected = run.strata.expected(directed, counts)
    sound = db.table(FINDINGS.sound(directed=directed, expected=expected))
    if options.customer:
        customers, least = run.counter(sound).distinct(run.buyers), options.min_customers
        sound = db.gather(
            FINDINGS.among_customers(sound=sound, customers=customers, min_customers=least)
        )
    itemsets = FINDINGS.itemsets(found=sound, item_counts=baskets.item_counts)
    return Findings(sound, floors, itemsets)


def values(run: Run) -> Table | None:
    """What the findings and their items were worth, if the run has values."""
    if not run.options.value:
        return None
    # The model's itemsets then include them. A single SELECT would need its search only for that.
    if run.shape.plain and not run.shape.constrained and run.db.runs_every_step:
        return run.once(of_itemsets)
    return run.db.gather(ANY.everything(source=run.counter(run.once(find).itemsets).values()))


def _candidates(run: Run) -> tuple[Table, Table, Rows, Table | None]:
    """The floors; the items that reach them; pairs, among which are all findings; and the items'
    counts by stratum, if those were needed already.
    """
    db, item_counts, found, shape = run.db, run.baskets.item_counts, run.found, run.shape
    classes = found.measure.order(item_counts=item_counts)
    least_counts = FINDINGS.least_counts(classes=classes, thresholds=found.thresholds)

    def floors_at(floor: object) -> Table:
        return db.table(
            FINDINGS.floors(least_counts=least_counts, floor=floor, item_counts=item_counts)
        )

    def reaching(floors: Table) -> Table:
        given = {"excluded": found.excluded, "significance": run.options.significance}
        return db.table(FINDINGS.tested(item_counts=item_counts, floors=floors, **given))

    tested = reaching(floors := floors_at(all_pairs.LOWEST_FLOOR if shape.is_open else None))
    if not shape.is_open:
        frequent = db.table(STRATA.paired(itemsets=found.frequent))
        are_many = run.baskets.engine.is_kernel and frequent.rows > _MANY_PAIRS
        # Under supports per item, a pair that reaches the floor need not be frequent.
        if shape.per_item or (db.runs_every_step and not are_many):
            return floors, tested, frequent, None
    counts = run.strata.counts(tested)
    if shape.is_open and (floor := all_pairs.raised_floor(run.strata, counts, least_counts, shape)):
        tested = reaching(floors := floors_at(floor))
        run.notes.append(FINDINGS.raised_floor(floors=floors, lowest=all_pairs.LOWEST_FLOOR))
    pairs = all_pairs.promising(run.strata, tested, counts, run.options, shape)
    return floors, tested, db.gather(ANY.everything(source=pairs)), counts


def rare_itemsets(run: Run) -> Table | None:
    """An open run keeps every finding as an itemset, so that all else covers it."""
    if not run.shape.is_open:
        return None
    found, most = run.found, run.options.max_itemsets
    rare = FINDINGS.rare(itemsets=run.once(find).itemsets, frequent=found.frequent)
    if run.shape.constrained:
        rare = CONSTRAINTS.wanted(
            found=rare, required=found.required, consequents=found.consequents
        )
    table = run.db.table(rare)
    problem = f"With its findings the run would have {{examples}} itemsets, over {most:,}. Give --top or a support, or raise --max-itemsets."
    run.db.check(FINDINGS.too_many(frequent=found.frequent, rare=table, most=most), problem)
    return table


def count(run: Run) -> Counts:
    found = run.once(find)
    if run.likely_customer:
        text = f"Findings may be one household's habit. If {run.likely_customer!r} is the customer, give it as --customer."
        run.notes.append(FINDINGS.warning(found=found.pairs, text=text))
    stored = FINDINGS.stored(run.shape, found=found.pairs, values=run.once(values))
    return {"_findings": stored, "_floors": found.floors}


def _findings(model: Stored) -> Call:
    return model.derive(FINDINGS.findings, by_family=model.options.across_families)


def summary(model: Stored) -> Iterator[str]:
    if rare := below_threshold(model):
        yield f"Every pair in {counted(model.run.floor, 'basket')} or more was tested: the findings add {counted(rare, 'rarer itemset')}."


ANALYSIS = Analysis(
    wanted=lambda run: run.shape.has_findings,
    itemsets=rare_itemsets,
    tables={
        "_findings": "Stored counts of the findings.",
        "_floors": "Stored least count of a pair that is tested, and the items that reach it.",
    },
    count=count,
    views=[
        View(
            "findings",
            _findings,
            "One row per pair that meets more often than basket size, and the month, explain.",
            {
                "rank": "The finding's place by score, in its group; 1 is best.",
                "score": "count - expected, over the product of its places among each of its items' findings.",
                "missed_baskets": "Baskets that hold the item but not the partner.",
                "pair_value": "What the two items' own lines were worth, in the baskets that hold both.",
                "value_at_stake": "missed_baskets times the partner's mean value there: a ceiling, not a forecast.",
                "item_family_id": "The item's family.",
                "partner_family_id": "The partner's family.",
                "excess_value": "count - expected, times the partner's mean value there: what the link brought in beyond chance.",
            },
            order="rank ASC, score DESC, rule_id ASC",
            details=("score", "item_family_id", "partner_family_id", "value_at_stake"),
            exported=True,
        ),
    ],
    summary=summary,
)
