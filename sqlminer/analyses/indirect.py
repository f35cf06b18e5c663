"""Indirect rules: two items that each go with a third. They can be tuned without a new run."""

from sqlminer.analyses.base import Analysis
from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.store.stored import Stored
from sqlminer.store.views import View

INDIRECT = Topic("model/indirect")


def paths(model: Stored, first_hops: object) -> Call:
    """The paths that start with some of the pairs, which have a group_id."""
    return model.derive(INDIRECT.partial, first_hops=first_hops)


def indirect_rules(model: Stored, paths: Rows) -> Call:
    by_most = model.options.indirect_norm == "max"
    return model.derive(INDIRECT.complete, partial_indirect_rules=paths, by_most=by_most)


def _most_paths(model: Stored) -> Call:
    return INDIRECT.most_paths(paths=model.with_group(model["partial_indirect_rules"]))


ANALYSIS = Analysis(
    wanted=lambda run: run.options.max_consequent,
    views=[
        View(
            "partial_indirect_rules",
            lambda model: paths(model, model.with_group(model["pairs"])),
            "One row per path from an item, via another, to a partner.",
            {
                "via": "The item in between.",
                "via_label": "Its readable name.",
                "confidence": "The product of the two direct rules' confidences.",
            },
        ),
        View(
            "_most_paths",
            _most_paths,
            "Stored greatest number of paths between two items.",
            wanted=lambda model: model.options.indirect_norm == "max",
            as_table=lambda model: True,
        ),
        View(
            "indirect_rules",
            lambda model: indirect_rules(model, model["partial_indirect_rules"]),
            "One row per pair of items with a path between them.",
            {
                "paths": "How many items lie between the two.",
                "confidence": "The sum of the paths' confidences, over their number or the most of any pair.",
            },
        ),
        View(
            "complex_rules",
            INDIRECT.complex,
            "One row per pair with a direct or an indirect rule, ranked.",
            {
                "direct_confidence": "The direct rule's confidence, or 0.",
                "indirect_confidence": "The indirect rule's confidence, or 0.",
                "confidence": "alpha times the direct confidence, plus the rest of the indirect.",
            },
        ),
    ],
)
