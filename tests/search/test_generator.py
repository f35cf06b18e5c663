"""The property tests bite only if their examples have something to find."""

import oracle
from hypothesis import given, settings
from planted import confidences, planted, supports


def test_most_examples_have_rules_and_some_are_awkward():
    seen = []

    @settings(max_examples=100)
    @given(data=planted, support=supports, confidence=confidences)
    def look(data, support, confidence):
        frequent = oracle.frequent(data, support)
        pairs = [itemset for itemset in frequent if len(itemset) == 2]
        has_rule = bool(oracle.rules(pairs, lambda _: data, confidence))
        second_word = any(count > 64 for itemset, count in frequent.items() if len(itemset) == 3)
        seen.append(
            (
                has_rule,
                max(map(len, frequent)) >= 4,
                second_word,
                data.sliced,
                data.text_keys,
                data.shuffled,
            )
        )

    look()
    rule, four_items, *awkward = (sum(column) / len(seen) for column in zip(*seen, strict=True))
    assert rule >= 0.75
    assert four_items >= 0.25
    assert min(awkward) >= 0.1
