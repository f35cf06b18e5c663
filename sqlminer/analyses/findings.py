"""Findings: the pairs that meet more often than basket size, and the month, explain."""

from sqlminer.analyses.base import Analysis, Counts, Run
from sqlminer.counts.strata import stratum_counts
from sqlminer.db.steps import Topic
from sqlminer.store.views import View

STRATA, FINDINGS = Topic("strata"), Topic("model/findings")


def count(run: Run) -> Counts:
    baskets, found = run.baskets, run.found
    paired = run.db.table(STRATA.paired(frequent=found.frequent))
    counts = stratum_counts(run.db, baskets, paired, run.clock.month)
    classes = found.measure.order(item_counts=baskets.item_counts)
    floors = STRATA.floors(classes=classes, thresholds=found.thresholds)
    return {
        "_expected": STRATA.expected(paired=paired, counts=counts, groups=baskets.groups),
        "_floors": STRATA.tested(floors=floors, item_counts=baskets.item_counts),
    }


ANALYSIS = Analysis(
    wanted=lambda run: run.shape.has_findings,
    tables={
        "_expected": "Stored count that the sizes and months of baskets would give each pair.",
        "_floors": "Stored least count of a pair that is tested, and the items that reach it.",
    },
    count=count,
    views=[
        View(
            "findings",
            FINDINGS.findings,
            "One row per pair that meets more often than basket size, and the month, explain.",
            {
                "rank": "The finding's place by score, in its group; 1 is best.",
                "item_label": "The item's readable name; with the item itself, if others share that.",
                "expected": "The count that basket size, and the month if there is a time, would explain.",
                "adjusted_lift": "count / expected.",
                "score": "count - expected, over the product of its places among each of its items' findings.",
                "missed_baskets": "Baskets that hold the item but not the partner.",
                "pair_value": "What the two items' own lines were worth, in the baskets that hold both.",
                "value_at_stake": "missed_baskets times the partner's mean value there: a ceiling, not a forecast.",
            },
            order="rank ASC, score DESC, rule_id ASC",
            details=("score",),
            exported=True,
        )
    ],
)
