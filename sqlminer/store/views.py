"""Makes a model's views: all that is derived from its counts."""

from sqlminer.db.base import Kind
from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Alias, Column
from sqlminer.records import Previous, RuleCounts
from sqlminer.store.stored import Stored, Writer

ITEMSETS, RULES, QUALITY = Topic("model/itemsets"), Topic("model/rules"), Topic("model/quality")
INDIRECT, COMPARISONS = Topic("model/indirect"), Topic("model/comparisons")
FINDINGS = Topic("model/findings")
INDIRECT_OBJECTS = ("complex_rules", "indirect_rules", "_most_paths", "partial_indirect_rules")


def write_itemsets(write: Writer, m: Stored) -> Stored:
    shape, naming = m.shape, m.naming
    if shape.grouped:
        m = write.view(m, "groups", ITEMSETS.groups(_groups=m["_groups"], **naming))
    m = write.view(
        m,
        "items",
        ITEMSETS.items(
            shape,
            _items=m["_items"],
            _item_counts=m["_item_counts"],
            _catalog=m.get("_catalog"),
            _groups=m["_groups"],
            **naming,
        ),
    )
    m = write.view(
        m,
        "itemsets",
        ITEMSETS.itemsets(
            shape,
            _itemsets=m["_itemsets"],
            _values=m.get("_values"),
            _groups=m["_groups"],
            **naming,
        ),
    )
    if shape.condensed:  # it takes all frequent itemsets to tell
        return m
    for name, same_count in (("closed_itemsets", True), ("maximal_itemsets", False)):
        kept = ITEMSETS.unextended(
            shape,
            itemsets=m["itemsets"],
            _itemsets=m["_itemsets"],
            _items=m["_items"],
            same_count=same_count,
        )
        m = write.view(m, name, kept)
    return m


def write_rules(write: Writer, m: Stored) -> Stored:
    shape, options, naming = m.shape, m.options, m.naming
    kind: Kind = "TABLE" if options.materialize else "VIEW"
    members = {
        "_itemsets": m["_itemsets"],
        "_items": m["_items"],
        "_values": m.get("_values"),
        "some_follow": bool(options.consequent),
    }
    splits = (
        RULES.wide_splits(shape, _masks=m["_masks"], **members)
        if shape.wide_consequents
        else RULES.splits(shape, **members)
    )
    m = write.view(m, "_rule_keys", splits)
    every = RULES.all_rules(
        shape,
        _rule_keys=m["_rule_keys"],
        _sides=m["_sides"],
        _item_counts=None if shape.lifespan or shape.wide_consequents else m["_item_counts"],
        _groups=m["_groups"],
        _customers=m.get("_customers"),
        max_consequent=options.max_consequent,
        **naming,
    )
    m = write.view(m, "all_rules", every)
    passing = RULES.rules(
        shape, all_rules=m["all_rules"], min_confidence=options.min_confidence, min_lift=options.min_lift,
        min_weighted_confidence=options.min_weighted_confidence, min_customers=options.min_customers,
    )  # fmt: skip
    m = write.write(m, kind, "rules", passing)
    m = write.write(
        m,
        kind,
        "rule_items",
        RULES.rule_items(shape, rules=m["rules"], _items=m["_items"], **naming),
    )
    m = write.write(m, kind, "pairs", RULES.pairs(shape, rules=m["rules"], **naming))
    if options.negative:
        negative = RULES.negative_rules(
            shape, _negative_counts=m["_negative_counts"], _itemsets=m["_itemsets"], _groups=m["_groups"],
            min_confidence=options.min_confidence, min_interest=options.min_interest or 0.0, **naming,
        )  # fmt: skip
        m = write.view(m, "negative_rules", negative)
    return m


def write_quality(write: Writer, m: Stored) -> Stored:
    best = QUALITY.best_of_every_sub_rule if m.shape.distributed else QUALITY.best_sub_rules
    m = write.view(
        m,
        "_best_sub_rules",
        best(
            m.shape,
            rules=m["rules"],
            _items=m["_items"],
            _wider_itemsets=m["_wider_itemsets"],
            _sides=m["_sides"],
        ),
    )
    measures = QUALITY.rule_measures(
        m.shape, rules=m["rules"], _rule_keys=m["_rule_keys"], _best_sub_rules=m["_best_sub_rules"],
        significance=m.options.significance, **m.naming,
    )  # fmt: skip
    return write.view(
        write.view(m, "rule_measures", measures), "key_rules", key_rules(m, m["rules"])
    )


def write_findings(write: Writer, m: Stored) -> Stored:
    if counts := m.get("_next_counts"):
        rules = FINDINGS.next_rules(
            m.shape,
            _next_counts=counts,
            _items=m["_items"],
            min_confidence=m.options.min_confidence,
            **m.naming,
        )
        m = write.view(m, "next_rules", rules)
    if weights := m.get("_partners"):
        m = write.view(
            m,
            "partners",
            FINDINGS.partners(m.shape, _partners=weights, _items=m["_items"], **m.naming),
        )
    if "_expected" not in m.objects:
        return m
    findings = FINDINGS.findings(
        m.shape, rules=m["rules"], _items=m["_items"], _expected=m["_expected"], _floors=m["_floors"], _catalog=m.get("_catalog"),
        across=bool(m.options.across), significance=m.options.significance, **m.naming,
    )  # fmt: skip
    return write.view(m, "findings", findings)


def key_rules(m: Stored, rules: Rows) -> Call:
    """Those of some rules that are significant and not redundant."""
    return QUALITY.key_rules(
        m.shape, rules=rules, _items=m["_items"], _wider_itemsets=m["_wider_itemsets"], _sides=m["_sides"],
        _rule_keys=m["_rule_keys"], significance=m.options.significance,
    )  # fmt: skip


def write_indirect(write: Writer, m: Stored) -> Stored:
    m = write.view(m, "partial_indirect_rules", paths(m, m["pairs"]))
    if m.options.indirect_norm == "max":
        m = write.table(
            m,
            "_most_paths",
            INDIRECT.most_paths(m.shape, partial_indirect_rules=m["partial_indirect_rules"]),
        )
    m = write.view(m, "indirect_rules", indirect_rules(m, m["partial_indirect_rules"]))
    return write.view(m, "complex_rules", complex_rules(m, m["indirect_rules"], m.options.alpha))


def paths(m: Stored, first_hops: Rows) -> Call:
    return INDIRECT.partial(m.shape, first_hops=first_hops, pairs=m["pairs"], **m.naming)


def indirect_rules(m: Stored, paths: Rows) -> Call:
    return INDIRECT.complete(
        m.shape,
        partial_indirect_rules=paths,
        _most_paths=m["_most_paths"] if m.options.indirect_norm == "max" else None,
        min_indirect_confidence=m.options.min_indirect_confidence,
        **m.naming,
    )


def complex_rules(m: Stored, indirect: Rows, alpha: float) -> Call:
    return INDIRECT.complex(
        m.shape, pairs=m["pairs"], indirect_rules=indirect, alpha=alpha, **m.naming
    )


def write_comparisons(write: Writer, m: Stored, counts: RuleCounts) -> Stored:
    shape, naming = m.shape, m.naming
    if counts.periods and counts.by_period:
        m = write.table(
            write.table(m, "_periods", counts.periods), "_period_counts", counts.by_period
        )
        by_period = COMPARISONS.rule_periods(
            shape,
            rules=m["rules"],
            _groups=m["_groups"],
            _periods=m["_periods"],
            _period_counts=m["_period_counts"],
            **naming,
        )
        m = write.view(m, "rule_periods", by_period)
    if counts.compared and counts.by_group:
        m = write.table(
            write.table(m, "_compared_rules", counts.compared), "_group_counts", counts.by_group
        )
        by_group = COMPARISONS.rule_groups(
            _compared_rules=m["_compared_rules"],
            _groups=m["_groups"],
            _group_counts=m["_group_counts"],
            **naming,
        )
        m = write.view(m, "rule_groups", by_group)
        if counts.habits:
            m = write.table(m, "_habits", counts.habits)
        differences = COMPARISONS.group_differences(
            shape,
            _habits=m.get("_habits"),
            rule_groups=m["rule_groups"],
            significance=m.options.significance,
            **naming,
        )
        m = write.view(m, "group_differences", differences)
    return m


def is_unchanged(m: Stored, previous: Rows) -> bool:
    return not m.db.rows(COMPARISONS.any_change(rules=m["rules"], previous=previous))


def recounts(m: Stored, previous: Previous, gone: Rows) -> Call:
    return COMPARISONS.recounts(
        gone=gone,
        rules=m["rules"],
        previous=previous.rules,
        counts=previous.counts,
        ceilings=previous.ceilings,
    )


def write_changes(write: Writer, m: Stored, previous_rules: Rows, recounts: Rows) -> Stored:
    m = write.table(write.table(m, "_previous_rules", previous_rules), "_recounts", recounts)
    now, before = m.db.columns(m["rules"]), m.db.columns(previous_rules)
    either = tuple(
        Alias(
            COMPARISONS.either(
                now=Column(name, "r"),
                before=Column(name, "p"),
                retyped=now[name] != before.get(name),
            ),
            name,
        )
        for name in m.by
    )
    changes = COMPARISONS.rule_changes(
        m.shape, rules=m["rules"], _previous_rules=m["_previous_rules"], _recounts=m["_recounts"],
        either_group=either, significance=m.options.significance,
    )  # fmt: skip
    return write.view(m, "rule_changes", changes)
