"""Rules: every split of a frequent itemset, and those that pass the thresholds."""

from collections.abc import Iterator
from math import comb
from operator import attrgetter

from sqlminer.analyses.base import Analysis, Counts, Run
from sqlminer.analyses.itemsets import stopped_above_ties
from sqlminer.counts.sides import masks
from sqlminer.db.steps import Call, Topic
from sqlminer.errors import counted, log
from sqlminer.store.stored import Stored
from sqlminer.store.views import View

TABLES, RULES = Topic("model/tables"), Topic("model/rules")
MANY_RULES = 10_000_000
_MATERIALIZED = attrgetter("options.materialize")


def count(run: Run) -> Counts:
    return {
        "_sides": run.sides and run.as_stored(run.sides),
        "_wider_itemsets": run.wider and run.as_stored(run.wider),
    }


def count_masks(run: Run, model: Stored) -> Counts:
    wide = run.shape.wide_consequents
    if (rules := splits(model)) > MANY_RULES:
        log.warning(
            f"These itemsets split into {rules:,} rules, which will be slow to derive. Raise the "
            f"support or lower {'--max-consequent or --max-size' if wide else '--max-size'}."
        )
    return {"_masks": masks(model["_itemsets"], run.options) if wide else None}


def splits(model: Stored) -> int:
    """How many rules the itemsets split into, whatever their confidence."""
    return sum(
        row.itemsets * comb(row.size, side)
        for row in model.rows(TABLES.sizes)
        for side in range(1, min(model.options.max_consequent, row.size - 1) + 1)
    )


def rule_count(model: Stored) -> tuple[int, bool]:
    """The number of rules, and whether it is exact. Wide consequents can make too many to count."""
    if model.shape.wide_consequents and (most := splits(model)) > MANY_RULES:
        return most, False
    return model.db.count(model["rules"]), True


def _rule_keys(model: Stored) -> Call:
    return model.bind(RULES.wide_splits if model.shape.wide_consequents else RULES.splits)


def _all_rules(model: Stored) -> Call:
    by_item = not (model.shape.lifespan or model.shape.wide_consequents)
    return model.derive(RULES.all_rules, counts=model.bind(RULES.counts, by_item=by_item))


def summary(model: Stored) -> Iterator[str]:
    options, (rules, exact) = model.options, rule_count(model)
    lift = f" and lift {options.min_lift:g}" if options.min_lift else ""
    yield f"{'' if exact else 'Up to '}{counted(rules, 'rule')} at confidence {options.min_confidence:g}{lift}."
    if not rules and options.max_size != 1:
        yield _why_no_rule(model)


def _why_no_rule(model: Stored) -> str:
    options = model.options
    if splits(model):
        return "Lower the rule thresholds, or look at the view all_rules."
    if options.top_k and (stopped_above_ties(model) or "Set aside" in model.run.notes):
        return "The best itemsets are too many, and all tie. Give --max-size, or a --min-support."
    if options.lifespan:
        return "No two items reach the threshold in a window as long as --min-duration. Lower that, or the threshold."
    if options.require or options.consequent or options.exclude:
        return "No two of the items asked for reach the threshold together."
    if options.top_k and options.by_value:
        return "No two items are worth anything together."
    if options.top_k and not options.min_support:
        hint = " Check that the basket column is the right one." if options.basket else ""
        return f"No items occur together twice.{hint}"
    return (
        "No two items reach that threshold together. Lower it, or leave it out to have one chosen."
    )


ANALYSIS = Analysis(
    wanted=lambda run: run.options.max_consequent,
    tables={
        "_sides": "Stored counts of antecedents and consequents.",
        "_wider_itemsets": "Stored itemsets with and without the required items; behind is_redundant.",
        "_masks": "Stored ways to choose a consequent.",
    },
    count=count,
    count_from_model=count_masks,
    views=[
        View(
            "_rule_keys",
            _rule_keys,
            "Each itemset with each of its consequents; behind the rule views.",
        ),
        View(
            "all_rules",
            _all_rules,
            "One row per split of a frequent itemset, whatever its confidence.",
        ),
        View(
            "rules",
            lambda model: model.bind(RULES.rules),
            "One row per rule that passes the run's thresholds.",
            as_table=_MATERIALIZED,
            exported=True,
        ),
        View(
            "rule_items",
            RULES.rule_items,
            "One row per rule, side and item.",
            {"side": "antecedent or consequent."},
            as_table=_MATERIALIZED,
            exported=True,
        ),
        View(
            "pairs",
            RULES.pairs,
            "One row per rule between two single items.",
            as_table=_MATERIALIZED,
            exported=True,
        ),
    ],
    summary=summary,
)
