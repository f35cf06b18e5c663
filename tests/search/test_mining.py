"""Itemsets and rules against the oracle, and the inputs that other miners get wrong."""

import logging
import random
from fractions import Fraction

import oracle
import pytest
from helpers import baskets, cli, itemsets, one, rules, spelt
from hypothesis import assume, given
from hypothesis import strategies as st
from planted import confidences, planted, supports

import sqlminer
from sqlminer import SqlminerError
from sqlminer.db.duck import DuckDB
from sqlminer.search import apriori


@given(
    data=planted,
    support=supports,
    count=st.integers(1, 3),
    max_size=st.sampled_from([None, None, None, 1, 2, 3, 4]),
    confidence=confidences,
    lift=st.sampled_from([0, 1, 1.5]),
    max_consequent=st.integers(1, 4),
)
def test_agrees_with_oracle(
    engine, data, support, count, max_size, confidence, lift, max_consequent
):
    thresholds = {"min_support": support, "min_count": count, "max_size": max_size}
    for_rules = {"min_confidence": confidence, "min_lift": lift, "max_consequent": max_consequent}
    model = data.mine(engine=engine, **thresholds, **for_rules)
    expected = oracle.frequent(data, **thresholds)
    assert itemsets(model) == expected
    assert rules(model) == oracle.rules(expected, lambda _: data, **for_rules)


@given(data=planted, k=st.integers(1, 30))
def test_top_agrees_with_oracle(engine, data, k):
    counts = oracle.counts(data)
    assert itemsets(data.mine(top=k, engine=engine)) == oracle.top(counts, counts, k, len(data))


def test_bitmaps_of_many_words_in_slices_and_batches(engine, monkeypatch):
    monkeypatch.setattr(DuckDB, "slices", lambda self, rows: 3)
    monkeypatch.setattr(apriori, "_BATCH_CANDIDATES", 20)
    rng = random.Random(1)
    data = [rng.choices(range(14), range(1, 15), k=rng.randrange(10)) for _ in range(900)]
    model = sqlminer.mine(data, min_count=4, engine=engine)
    assert itemsets(model) == oracle.frequent(data, min_count=4)


def test_top_steps_above_too_many_ties():
    model = sqlminer.mine(baskets("2*ABCDEFGH 5*XY"), top=2)
    assert spelt(itemsets(model)) == {"X": 5, "Y": 5, "XY": 5}
    assert "next higher" in model.summary()


def test_without_a_threshold_the_chosen_support_is_reported_and_repeats_the_run():
    rng = random.Random(2)
    data = [rng.choices(range(120), range(120, 0, -1), k=12) for _ in range(1500)]
    model = sqlminer.mine(data)
    found = itemsets(model)
    support, count = one(model.run, "min_support, min_count")
    larger = [n for itemset, n in found.items() if len(itemset) > 1]
    assert sum(n > count for n in larger) < 1000 <= len(larger)
    assert itemsets(sqlminer.mine(data, min_support=support)) == found
    assert f"({count} baskets)" in model.summary()


def test_measures_and_derived_views():
    model = sqlminer.mine(baskets("3*AB A 2*B 4*C"), min_count=1)
    rule = model.rules.filter("antecedent = 'A'")
    expected = (0.3, 0.75, 1.5, 0.1, 2.0)
    assert one(rule, "support, confidence, lift, leverage, conviction") == expected
    sides = model.rule_items.filter(f"rule_id = '{one(rule, 'rule_id')}'").project("side, item")
    assert sorted(sides.fetchall()) == [("antecedent", "A"), ("consequent", "B")]
    assert one(model.items.filter("item = 'C'"), "count, support") == (4, 0.4)


def test_pairs_are_ranked_by_confidence_then_partner():
    model = sqlminer.mine(baskets("2*AD AB AC"), min_count=1)
    ranked = model.pairs.filter("item = 'A'").order("rank").project("partner, rank")
    assert ranked.fetchall() == [("D", 1), ("B", 2), ("C", 3)]


def test_ids_depend_on_the_items_alone(engine):
    def ids(text):
        model = sqlminer.mine(baskets(text), min_count=1, engine=engine)
        return one(model.rules.filter("antecedent = 'M' AND consequent = 'N'"), "rule_id")

    assert ids("MN") == ids("3*AB NAM Z")


@pytest.mark.parametrize(
    ("data", "support"), [("7*AB 18*C", 0.28), ("7*AB 93*C", 0.07), ("5*AB C", Fraction(5, 6))]
)
def test_support_equal_to_the_threshold_passes(engine, data, support):
    def found(support):
        return spelt(itemsets(sqlminer.mine(baskets(data), min_support=support, engine=engine)))

    assert "AB" in found(support)
    assert "AB" not in found(support + 1e-13)


def test_confidence_equal_to_the_threshold_passes():
    model = sqlminer.mine(baskets("3*AB A 6*C"), min_count=1, min_confidence=0.75)
    assert (("A",), ("B",)) in rules(model)


def test_repeats_count_once(engine):
    model = sqlminer.mine(baskets("AAB AB C C"), min_count=1, engine=engine)
    assert spelt(itemsets(model)) == {"A": 2, "B": 2, "C": 2, "AB": 2}


def test_null_is_not_an_item_but_its_basket_counts():
    model = sqlminer.mine([["A", None], ["A", None], ["B"], ["A", "B"]], min_count=1)
    assert spelt(itemsets(model)) == {"A": 3, "B": 2, "AB": 1}
    assert one(model.run, "baskets, rows_skipped") == (4, 2)


def test_item_in_every_basket(engine):
    model = sqlminer.mine(baskets("AB AB AC A"), min_support=0.5, engine=engine)
    assert itemsets(model)[("A",)] == 4
    assert rules(model, "lift, conviction")[("B",), ("A",)] == (1, None)


def test_conviction_without_exceptions_is_null():
    model = sqlminer.mine(baskets("AB AB B C"), min_count=1)
    assert rules(model, "conviction")[("A",), ("B",)] == (None,)


@pytest.mark.parametrize(("data", "expected"), [("ABCD", 15), ("5*ABCDEFGHIJKL", 4095)])
def test_every_subset_of_equal_baskets(engine, data, expected):
    model = sqlminer.mine(baskets(data), min_count=1, engine=engine, max_itemsets=expected)
    assert len(itemsets(model)) == expected
    with pytest.raises(SqlminerError, match="--max-itemsets"):
        sqlminer.mine(baskets(data), min_count=1, engine=engine, max_itemsets=expected - 1)


@pytest.mark.parametrize(("max_consequent", "expected"), [(1, 9), (2, 12)])
def test_consequent_sizes(max_consequent, expected):
    model = sqlminer.mine(baskets("5*ABC"), min_count=1, max_consequent=max_consequent)
    assert len(rules(model)) == expected


def test_warns_before_millions_of_rules(engine, caplog):
    with caplog.at_level(logging.WARNING):
        model = sqlminer.mine([range(15)] * 10, min_count=1, max_consequent=14, engine=engine)
    assert one(model.run, "itemsets") == 32767
    assert "14,283,372 rules" in caplog.text


def test_explosion_is_refused_with_its_cause(con, engine):
    source = """
        SELECT range // 5 AS basket, hash(range) % 5000 AS item FROM range(500000)
        UNION ALL SELECT -1 - b.range, i.range FROM range(30) b, range(60) i"""
    with pytest.raises(SqlminerError, match=r"3\d baskets share \d\d or more items.*--max-size"):
        sqlminer.mine(source, con=con, basket="basket", item="item", min_count=20, engine=engine)


@pytest.mark.parametrize("data", [baskets("A B C"), []])
def test_nothing_frequent_gives_empty_views_and_a_hint(engine, data):
    model = sqlminer.mine(data, min_support=0.9, engine=engine)
    assert model.itemsets.fetchall() == model.rules.fetchall() == model.pairs.fetchall() == []
    assert "confidence" in model.rules.columns
    assert ("Lower it" if data else "nothing to mine") in model.summary()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_support": 0}, "above 0"),
        ({"min_support": -1}, "above 0"),
        ({"min_support": float("nan")}, r"not nan\.$"),
        ({"min_support": 10}, "--min-count 10"),
        ({"min_count": 0.5}, "--min-support"),
        ({"min_confidence": 50}, "write 0.5"),
        ({"min_suport": 0.1}, "Did you mean 'min_support'"),
        ({"engine": "eclat"}, "one of"),
        ({"memory_limit": "lots"}, "memory_limit"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(SqlminerError, match=message):
        sqlminer.mine(baskets("AB"), **options)


def test_two_huge_equal_baskets_do_not_defeat_the_default():
    model = sqlminer.mine([range(6000)] * 2 + [[-1, -2]] * 3)
    assert itemsets(model) == {(-2,): 3, (-1,): 3, (-2, -1): 3}


def test_items_in_every_basket_are_set_aside_if_they_would_leave_nothing(con, engine):
    constants = ", ".join(f"'k' AS c{at}" for at in range(14))
    source = f"SELECT range % 3 AS x, range % 3 AS y, {constants} FROM range(300)"
    model = sqlminer.mine(source, con=con, layout="wide", engine=engine)
    assert rules(model, "count, confidence")[("x=0",), ("y=0",)] == (100, 1)
    assert "Set aside 14 items in every basket" in model.summary()
    assert "'c13=k'" in model.summary()


def test_ties_that_leave_nothing_are_named_as_the_cause():
    model = sqlminer.mine([range(15)] * 10 + [[99]])
    assert one(model.run, "min_support") <= 1
    assert "all tie" in model.summary()


@given(
    data=planted,
    k=st.integers(1, 12),
    require=st.sets(st.sampled_from("ABC"), min_size=1),
    max_size=st.sampled_from([None, 2, 4]),
)
def test_top_with_required_items_agrees_with_oracle(engine, data, k, require, max_size):
    assume(require <= {item for basket in data for item in basket})
    counts = {x: n for x, n in oracle.counts(data, max_size).items() if require <= set(x)}
    model = data.mine(top=k, require=require, max_size=max_size, engine=engine)
    assert itemsets(model) == oracle.top(counts, counts, k)


def test_one_row_of_millions_of_rules_is_printed_without_deriving_them_all():
    result = cli("mine", "-", "--layout", "baskets", "--min-count", 1, "--max-consequent", 14, "--limit", 1,
                 input=",".join("ABCDEFGHIJKLMNO").join(["", "\n"]) * 10)  # fmt: skip
    assert "Up to 14,283,372 rules" in result.stderr
    assert len(result.stdout.splitlines()) == 3
