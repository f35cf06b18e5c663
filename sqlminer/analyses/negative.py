"""--negative: who buys this does not buy that."""

from sqlminer.analyses.base import Analysis, Counts, Run
from sqlminer.counts import in_sql
from sqlminer.counts.counter import WAYS_OUT
from sqlminer.db.steps import Topic
from sqlminer.errors import counted, log
from sqlminer.store.views import View

NEGATIVE = Topic("model/negative")


def count(run: Run) -> Counts:
    db, options, frequent = run.db, run.options, run.found.frequent
    problem = f"--negative would test {{examples}} pairs of an itemset and an item, over twice --max-itemsets. {WAYS_OUT}"
    db.check(NEGATIVE.volume(frequent=frequent, most=2.0 * options.max_itemsets), problem)
    log.info("Counting for negative rules")
    matched = in_sql.match(db, run.baskets, frequent, None, run.shape)
    counts = NEGATIVE.counts(
        run.shape,
        frequent=frequent,
        matches=db.table(matched.matches),
        item_words=matched.item_words,
        groups=run.baskets.groups,
        min_chi_square=3.841 if options.min_chi_square is None else options.min_chi_square,
    )
    return {"_negative_counts": counts}


ANALYSIS = Analysis(
    wanted=lambda run: run.options.negative,
    tables={"_negative_counts": "Stored counts of itemsets with items that they depend on."},
    count=count,
    views=[
        View(
            "negative_rules",
            NEGATIVE.negative_rules,
            "One row per rule with a negated side.",
            {
                "form": "a=>!b, !a=>b or !a=>!b, where !a is: not all of the antecedent.",
                "count": "Baskets that fit the form.",
                "support": "Their share of all baskets, or of all weight.",
                "confidence": "Their share of the baskets, or the weight, that fit the form's left side.",
                "interest": "How far the sides' joint support is from that of independent sides.",
            },
            exported=True,
        )
    ],
    summary=lambda model: [
        f"{counted(model.db.count(model['negative_rules']), 'negative rule')}, in the view negative_rules."
    ],
)
