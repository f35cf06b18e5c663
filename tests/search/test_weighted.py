"""Item and basket weights, supports per item, negative rules and hierarchies."""

from fractions import Fraction

import oracle
import pyarrow as pa
import pytest
from helpers import baskets, itemsets, rules, shares, spelt
from hypothesis import given, settings
from hypothesis import strategies as st
from planted import confidences, planted
from planted import supports as low_shares
from pytest import approx

import sqlminer
from sqlminer import SqlminerError

LIU = baskets("1245 145 245 1245 135 245 2345")
WEIGHTS = dict(zip("12345", (0.1, 0.3, 0.4, 0.8, 0.9), strict=True))
tenths = st.integers(1, 10).map(lambda n: n / 10)
trees = st.lists(
    st.tuples(
        st.sampled_from("ABCDE"), st.sampled_from([None, *"Axy"]), st.sampled_from([None, *"pq"])
    ),
    min_size=1,
    max_size=6,
)


def frame(data, **columns):
    return pa.table({"i": pa.array(data, pa.list_(pa.string())), **columns})


def assert_weighted(model, data, supports, expected, min_weighted_confidence=0):
    assert itemsets(model) == expected
    assert itemsets(model, "weighted_support") == approx({x: supports[x] for x in expected})
    assert rules(model, view="all_rules") == oracle.rules(expected, lambda _: data)
    weighted = {
        (a, c): supports[tuple(sorted(a + c))] / supports[a]
        for a, c in oracle.rules(expected, lambda _: data, 0.1)
    }
    least = oracle.exact(min_weighted_confidence)
    found = {rule: value for rule, (value,) in rules(model, "weighted_confidence").items()}
    assert found == approx({rule: value for rule, value in weighted.items() if value >= least})


@pytest.mark.parametrize(
    ("weighting", "threshold", "expected"),
    [
        ("sum", 1, "45 245"),
        ("sum", 0.4, "4 5 15 24 25 45 145 245 1245"),
        ("mean", 0.45, "4 5 45 245"),
        ("max", 0.5, "4 5 15 24 25 45 245"),
        ("itw", 0.15, "1 2 3 4 5 24 25 45"),
    ],
)
def test_worked_item_weights(engine, weighting, threshold, expected):
    options = {"weighting": weighting, "min_weighted_support": threshold, "engine": engine}
    model = sqlminer.mine(LIU, item_weights=WEIGHTS, **options)
    assert set(spelt(itemsets(model))) == set(expected.split())


def test_worked_basket_weights(engine):
    source = frame(baskets("ABCDE CFG AB A CFGH AGH"), w=[5, 10, 6, 7, 5, 1])
    model = sqlminer.mine(
        source, item="i", basket_weight="w", min_weighted_support=0.3, engine=engine
    )
    expected = dict(A=19, B=11, C=20, F=15, G=16, AB=11, CF=15, CG=15, FG=15, CFG=15)  # noqa: C408
    assert spelt(itemsets(model, "weighted_support")) == {x: n / 34 for x, n in expected.items()}


@pytest.mark.parametrize("weighting", ["mean", "max", "sum", "itw", "warm"])
@settings(max_examples=settings().max_examples // 2)
@given(
    data=planted,
    weights=st.fixed_dictionaries(dict.fromkeys("ABCDEFG", tenths)),
    threshold=low_shares.map(lambda share: share / 2),
    support=st.sampled_from([None, 0.1]),
    max_size=st.sampled_from([None, 2, 4]),
    confidence=st.sampled_from([0, 0.5, 1]),
)
def test_item_weights_agree_with_oracle(
    engine, weighting, data, weights, threshold, support, max_size, confidence
):
    model = data.mine(
        item_weights=weights,
        weighting=weighting,
        min_weighted_support=threshold,
        min_weighted_confidence=confidence,
        min_support=support,
        max_size=max_size,
        engine=engine,
    )
    supports = oracle.item_weighted(data, weights, weighting)
    counts = oracle.frequent(data, support or 0, max_size=max_size)
    expected = {x: n for x, n in counts.items() if supports[x] >= oracle.exact(threshold)}
    assert_weighted(model, data, supports, expected, confidence)


@given(
    data=planted,
    weights=st.fixed_dictionaries(dict.fromkeys("ABCDEFG", st.integers(0, 4))),
    weighting=st.sampled_from(["mean", "max", "sum", "warm"]),
    k=st.integers(4, 20),
)
def test_top_ranks_by_weighted_support(engine, data, weights, weighting, k):
    model = data.mine(item_weights=weights, weighting=weighting, top=k, engine=engine)
    supports = oracle.item_weighted(data, weights, weighting)
    assert itemsets(model) == oracle.top(oracle.counts(data), supports, k, len(data))


@given(data=planted, threshold=low_shares, tree=st.none() | trees)
def test_basket_weights_agree_with_oracle(engine, data, threshold, tree):
    weights = data.weights
    options = {"min_weighted_support": threshold, "hierarchy": tree, "engine": engine}
    model = data.mine(basket_weight="w", **options)
    data, allowed = oracle.with_ancestors(data, tree or [])
    supports = oracle.basket_weighted(data, weights)
    least = oracle.exact(threshold)
    expected = {x: n for x, n in oracle.counts(data).items() if supports[x] >= least and allowed(x)}
    assert_weighted(model, data, supports, expected)


def test_worked_item_supports(engine):
    supports = dict(zip("12345678", (0.2, 0.4, 0.6, 0.6, 0.4, 0.6, 0.4, 0.2), strict=True))
    model = sqlminer.mine(baskets("1346 13567 12368 267 23"), item_supports=supports, engine=engine)
    assert len(itemsets(model)) == 48


@given(
    data=planted,
    listed=st.dictionaries(st.sampled_from([*"ABCD", "level1=x"]), shares, min_size=1),
    relative=st.none() | shares,
    support=low_shares,
    tree=st.none() | trees,
)
def test_supports_per_item_agree_with_oracle(engine, data, listed, relative, support, tree):
    options = {"relative_support": relative} if relative else {"item_supports": listed}
    model = data.mine(min_support=support, hierarchy=tree, engine=engine, **options)
    data, allowed = oracle.with_ancestors(data, tree or [])
    counts = oracle.counts(data)

    def needs(item):
        if relative:
            return max(oracle.exact(relative) * counts[item,], oracle.exact(support) * len(data))
        return oracle.exact(listed.get(item, support)) * len(data)

    expected = {x: n for x, n in counts.items() if n >= min(map(needs, x)) and allowed(x)}
    assert itemsets(model) == expected
    assert rules(model) == oracle.rules(expected, lambda _: data, 0.1)


def test_a_hierarchy_with_its_items_in_a_later_column_is_refused(file):
    tree = file("category,sku\nfruit,A\nfruit,B\n")
    with pytest.raises(SqlminerError, match=r"items in its first column.*'sku=A', 'sku=B'"):
        sqlminer.mine(baskets("AB A"), hierarchy=tree)


@pytest.mark.parametrize(("item", "warns"), [("A", False), ("Z", True)])
@pytest.mark.parametrize(
    ("option", "fact", "others"),
    [
        ("item_weights", 2, {"default_weight": 1}),
        ("item_supports", 0.5, {"min_support": 0.5}),
        ("availability", (1, 2), {"time": "t", "lifespan": True}),
    ],
)
def test_a_table_about_other_items_is_pointed_out(caplog, option, fact, others, item, warns):
    sqlminer.mine(frame(baskets("AB A"), t=[1, 2]), item="i", **{option: {item: fact}}, **others)
    assert ("has none of the data's items" in caplog.text) == warns


def test_worked_hierarchy(engine):
    data = [b.split("+") for b in "Shirt Jacket+Boots SkiPants+Boots Shoes Shoes Jacket".split()]  # noqa: SIM905
    tree = {
        **dict.fromkeys(["Jacket", "SkiPants"], ("Outerwear", "Clothes")),
        **dict.fromkeys(["Boots", "Shoes"], (None, "Footwear")),
        "Shirt": (None, "Clothes"),
    }
    model = sqlminer.mine(data, hierarchy=tree, min_count=2, min_confidence=0.6, engine=engine)
    assert len(itemsets(model)) == 10
    assert set(model.rules.project("antecedent, consequent, confidence").fetchall()) == {
        ("level1=Outerwear", "Boots", 2 / 3),
        ("level1=Outerwear", "level2=Footwear", 2 / 3),
        ("Boots", "level1=Outerwear", 1),
        ("Boots", "level2=Clothes", 1),
    }


@given(data=planted, tree=trees, support=low_shares, lifespan=st.booleans())
def test_hierarchies_agree_with_oracle(engine, data, tree, support, lifespan):
    times = data.times
    timed = {"time": "t", "lifespan": True, "min_duration": 1, "availability": {"A": (1, 9)}}
    options = {"hierarchy": tree, "min_support": support, "engine": engine} | (
        timed if lifespan else {}
    )
    model = data.mine(**options)
    if lifespan:
        data = [[i for i in b if i != "A" or 1 <= t <= 9] for t, b in zip(times, data, strict=True)]
    data, allowed = oracle.with_ancestors(data, tree)
    spans = oracle.Lifespans(zip(times, data, strict=True), {"A": (1, 9)})
    baskets_of = spans.baskets if lifespan else lambda _: data
    counts = {x: n for x, n in oracle.counts(data).items() if allowed(x)}
    expected = {
        x: n for x, n in counts.items() if Fraction(n, len(baskets_of(x))) >= oracle.exact(support)
    }
    assert itemsets(model) == expected
    assert rules(model) == oracle.rules(expected, baskets_of, 0.1)


def negatives(model):
    columns = "form, antecedent_items, consequent_items, support, confidence, chi_square"
    rows = model.negative_rules.project(columns).fetchall()
    return {(form, tuple(a), tuple(b)): tuple(rest) for form, a, b, *rest in rows}


@given(
    data=planted,
    weighted=st.booleans(),
    support=low_shares,
    confidence=confidences,
    chi_square=st.sampled_from([0, 1, 3.841]),
    interest=st.sampled_from([0, 0.05]),
)
def test_negative_rules_agree_with_oracle(
    engine, data, weighted, support, confidence, chi_square, interest
):
    weights = data.weights
    options = (
        {"basket_weight": "w", "min_weighted_support": support}
        if weighted
        else {"min_support": support}
    )
    options |= {
        "min_confidence": confidence,
        "min_chi_square": chi_square,
        "min_interest": interest,
    }
    model = data.mine(negative=True, engine=engine, **options)
    weights = weights if weighted else [1] * len(data)
    expected = oracle.negative_rules(data, weights, support, confidence, chi_square, interest)
    assert negatives(model) == {rule: approx(values) for rule, values in expected.items()}


def test_items_that_never_meet_make_negative_rules():
    found = negatives(sqlminer.mine(baskets("5*A 5*B"), min_support=0.2, negative=True))
    assert found["a=>!b", ("A",), ("B",)] == (0.5, 1, 10)
    assert len(found) == 4


@pytest.mark.parametrize(
    "content", ["sku;w\nA;0,5\n B ;1,5\n", "A,0.5\nB,1.5\n", "Prices\n\nsku,w\nA,.5\nB,1.5"]
)
def test_weights_from_files(tmp_path, content):
    (tmp_path / "w.csv").write_text(content)
    model = sqlminer.mine(baskets("AB"), item_weights=tmp_path / "w.csv", min_count=1)
    assert spelt(itemsets(model, "weighted_support")) == {"A": 0.5, "B": 1.5, "AB": 1}


def test_default_weight():
    model = sqlminer.mine(baskets("AB"), item_weights={"A": 1}, default_weight=3, min_count=1)
    assert itemsets(model, "weighted_support")["A", "B"] == 2


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"item_weights": {"A": 1, "B": -1}}, "B: -1"),
        ({"item_weights": {"A": 1, "B": None}}, "B: NULL"),
        ({"item_weights": {"A": 1, "B": float("nan")}}, "B: nan"),
        ({"item_weights": {"A": 1, "B": float("inf")}}, "B: inf"),
        ({"item_weights": {"A": "1", "B": "heavy"}}, "'heavy'"),
        ({"item_weights": [("A", 1), ("A", 2), ("B", 1)]}, "A: 1.0 and 2.0"),
        ({"item_weights": {"A": 1}}, "no weight for 'B'.*--default-weight"),
        ({"item_weights": {"A": 1, "B": 2}, "weighting": "itw"}, "at most 1.*B: 2"),
        ({"item_weights": "SELECT 'A'"}, "needs 2 columns"),
        ({"basket_weight": "differs"}, "basket 1: 1.0 and 2.0"),
        ({"basket_weight": "missing"}, "basket 1: NULL"),
        ({"basket_weight": "negative"}, "basket 1: -1"),
        ({"item_supports": {"A": 0.5}}, "no support for 'B'"),
        ({"item_supports": {"A": 5, "B": 1}}, "at most 1"),
        ({"weighting": "sum"}, "--weighting needs --item-weights"),
        ({"min_interest": 0.1}, "needs --negative"),
        ({"basket_weight": "b", "time": "b", "lifespan": True}, "--lifespan and --basket-weight"),
        ({"item_weights": {}, "negative": True}, "--negative and --item-weights"),
        ({"relative_support": 0.5, "top": 5}, "--top and --relative-support"),
    ],
)
def test_refusals(options, message):
    rows = {
        "b": [1, 1],
        "i": ["A", "B"],
        "differs": [1, 2],
        "missing": [1, None],
        "negative": [-1, -1],
    }
    with pytest.raises(SqlminerError, match=message):
        sqlminer.mine(pa.table(rows), basket="b", item="i", **options)


def test_the_top_is_taken_among_those_that_reach_the_count(engine):
    options = {"item_weights": {"A": 1, "B": 1, "C": 50}, "require": "A", "engine": engine}
    model = sqlminer.mine(baskets("3*AB 2*AC"), top=1, min_count=3, **options)
    assert itemsets(model) == {("A",): 5, ("A", "B"): 3}
