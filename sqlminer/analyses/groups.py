"""--by: the strongest rules in every group, and whether a group differs from the others."""

from collections.abc import Iterator

from sqlminer.analyses.base import Analysis, Counts, Run
from sqlminer.analyses.rules import rule_count
from sqlminer.counts import customers
from sqlminer.counts.counter import cells
from sqlminer.db.steps import Topic
from sqlminer.db.values import Column
from sqlminer.errors import counted, log
from sqlminer.store.stored import Stored
from sqlminer.store.views import View

GROUPS, SIDES = Topic("model/groups"), Topic("sides")
# A verdict for each rule in each group: past this many, counting them would keep the user waiting.
_MOST_COMPARISONS = 1_000_000


def count(run: Run, model: Stored) -> Counts:
    log.info("Comparing the groups")
    db, baskets = run.db, run.baskets
    compared = db.table(model.bind(SIDES.compared, most=run.options.compare))
    wanted = db.table(SIDES.of_no_group(itemsets=run.parts_of(compared), groups=baskets.groups))
    run.notes.append(SIDES.coverage(compared=compared))
    groups = cells(baskets, Column("group_id"))
    tallies, habits = run.counter(wanted).tally(groups, in_all_groups=True), None
    if run.options.customer:
        habits = customers.squares(db, baskets, compared, wanted, run.shape, in_all_groups=True)
    return {"_compared_rules": compared, "_group_counts": tallies, "_habits": habits}


def summary(model: Stored) -> Iterator[str]:
    if "group_differences" not in model.views:
        return
    compared = min(model.options.compare, rule_count(model)[0])
    if compared * model.db.count(model["groups"]) > _MOST_COMPARISONS:
        yield "The view group_differences sets each group against the others."
        return
    found = {row.verdict: row.rules for row in model.rows(GROUPS.verdicts)}
    yield (
        f"Against the other groups: {counted(found.get('stronger', 0), 'rule')} stronger, "
        f"{found.get('weaker', 0):,} weaker; see the view group_differences."
    )


ANALYSIS = Analysis(
    wanted=lambda run: run.by and run.options.max_consequent,
    tables={
        "_compared_rules": "Stored rules that are counted in every group.",
        "_group_counts": "Stored counts by group.",
        "_habits": "Stored sums of squares over customers, for each compared rule and group.",
    },
    count_from_model=count,
    views=[
        View(
            "rule_groups",
            GROUPS.rule_groups,
            "One row per group and rule among the --compare strongest, zeros included.",
        ),
        View(
            "group_differences",
            GROUPS.group_differences,
            "One row per group and compared rule, against all other groups.",
            {
                "other_count": "The count in all other groups.",
                "other_antecedent_count": "Their baskets that hold the antecedent.",
                "other_confidence": "The confidence there.",
            },
        ),
    ],
    summary=summary,
)
