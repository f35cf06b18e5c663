"""The wider catalogue of measures, and the rules that are significant and not redundant."""

from sqlminer.analyses.base import Analysis
from sqlminer.db.steps import Call, Topic
from sqlminer.store.stored import Stored
from sqlminer.store.views import View

QUALITY = Topic("model/quality")


def _best_sub_rules(model: Stored) -> Call:
    recursive = model.db.has_recursion
    return model.bind(QUALITY.best_sub_rules if recursive else QUALITY.best_of_every_sub_rule)


ANALYSIS = Analysis(
    # Redundancy needs every sub-rule, which closed and maximal itemsets do not give.
    wanted=lambda run: run.options.max_consequent and not run.shape.condensed,
    views=[
        View(
            "_best_sub_rules",
            _best_sub_rules,
            "Each rule's best rule with a smaller antecedent; behind improvement.",
        ),
        View(
            "rule_measures",
            QUALITY.rule_measures,
            "One row per rule, with the wider catalogue of measures.",
            {
                "lift_lower": "Lower end of a 95% interval for lift, from Wilson's interval for the confidence.",
                "coverage": "The antecedent's support.",
                "jaccard": "Baskets with both sides, over baskets with either.",
                "cosine": "Geometric mean of the confidences in both directions.",
                "kulczynski": "Mean of the confidences in both directions.",
                "imbalance": "Difference of the sides' counts, over baskets with either.",
                "certainty": "Added value, over the most that it could be.",
                "added_value": "Confidence minus the consequent's support.",
                "odds_ratio": "Odds of the consequent with the antecedent, over its odds without.",
                "yule_q": "The odds ratio on a scale from -1 to 1.",
                "phi": "Correlation of the two sides.",
                "kappa": "Cohen's agreement of the two sides.",
                "zhang": "Zhang's metric, from -1 (they avoid each other) to 1.",
                "improvement": "Confidence minus the best of any rule with a smaller antecedent.",
                "is_redundant": "A rule with the same consequent and a smaller antecedent is at least as confident.",
                "p_value": "Of Fisher's exact test, one-sided.",
                "is_significant": "p_value, times the number of rules tested, is within the significance level.",
            },
            exported=True,
        ),
        View(
            "key_rules",
            lambda model: model.bind(QUALITY.key_rules),
            "One row per rule that is significant and not redundant.",
            exported=True,
        ),
    ],
)
