"""Indirect rules, recommendations and their evaluation."""

import json
from fractions import Fraction

import oracle
import pyarrow as pa
import pytest
from helpers import ORDERS, baskets, cli, one
from hypothesis import given
from hypothesis import strategies as st
from planted import confidences as least_confidences
from planted import planted
from pytest import approx

import sqlminer
from sqlminer import SqlminerError
from sqlminer.analyses import indirect
from sqlminer.db.duck import DuckDB
from sqlminer.db.steps import ANY
from sqlminer.options import Options
from sqlminer.store.stored import Stored
from sqlminer.store.views import Writer

VISITS = baskets("124 14 124 13 2456 24 456 2456 16 13")
THRESHOLDS = {"min_support": 0.2, "min_confidence": 0.4}


def confidences(view, key="item, partner"):
    return {row[:-1]: row[-1] for row in view.project(f"{key}, confidence").fetchall()}


def ranking(model, item):
    return "".join(
        p for (p,) in model.query("complex_rules", f"item = '{item}'", "rank", "partner").fetchall()
    )


def by_rules(model, *basket, **options):
    return model.recommend(*basket, fill=False, method="rules", **options)


def test_worked_answers():
    model = sqlminer.mine(VISITS, **THRESHOLDS)
    views = ("itemsets", "pairs", "partial_indirect_rules", "indirect_rules", "complex_rules")
    assert [len(model.view(view)) for view in views] == [21, 16, 35, 20, 22]
    pairs = [tuple(pair) for pair in ("12", "24", "45", "51", "62")]

    def of_pairs(view):
        return approx([confidences(view)[pair] for pair in pairs], abs=5e-5)

    assert of_pairs(model.indirect_rules) == [0.3571, 0.3, 0.3036, 0.3476, 0.5179]
    assert of_pairs(model.complex_rules) == [0.1786, 0.65, 0.3661, 0.1738, 0.5089]
    assert ranking(model.tune(alpha=0.2), 1) == "2564"
    assert ranking(model.tune(indirect_norm="max"), 1) == "4256"
    assert of_pairs(model.indirect_rules) == [0.119, 0.3, 0.2024, 0.2317, 0.3452]
    assert ranking(sqlminer.load(model.con), 1) == "4256"


@pytest.mark.parametrize(("alpha", "expected"), [(0.2, 0.456), (0.9, 0.932)])
def test_the_papers_figures_from_its_own_direct_rules(con, alpha, expected):
    printed = {14: 5, 24: 10, 25: 4, 26: 4, 42: 6, 46: 5, 52: 6, 62: 4, 64: 8, 65: 4}
    rows = [
        {
            "item": p // 10,
            "partner": p % 10,
            "item_label": "",
            "partner_label": "",
            "confidence": c / 10,
        }
        for p, c in printed.items()
    ]
    db = DuckDB(con)
    pairs = db.register(pa.Table.from_pylist(rows))
    model = Stored(db, Options(alpha=alpha), (), {"pairs": pairs})
    model = Writer(db).views(model, indirect.ANALYSIS.views)

    def found(view, *key):
        return confidences(db.relation(ANY.everything(source=model[view])))[key]

    assert [found("partial_indirect_rules", 1, j) for j in (2, 6)] == approx([0.3, 0.25])
    assert [found("indirect_rules", 4, 5), found("indirect_rules", 6, 2)] == approx([0.22, 0.36])
    assert found("complex_rules", 2, 4) == approx(expected)


@given(
    data=planted,
    confidence=least_confidences,
    alpha=st.sampled_from([0, 0.3, 1]),
    norm=st.sampled_from(["mean", "max"]),
    least=st.sampled_from([0, 0.25]),
    basket=st.sets(st.sampled_from("ABCDEFG"), min_size=1, max_size=4),
)
def test_agrees_with_oracle(data, confidence, alpha, norm, least, basket):
    options = {"alpha": alpha, "indirect_norm": norm, "min_indirect_confidence": least}
    model = data.mine(min_count=2, min_confidence=confidence, **options)
    counted = oracle.rules(oracle.frequent(data, min_count=2), lambda _: data, confidence)
    rules = {(a, c): Fraction(both, in_a) for (a, (c,)), (both, in_a, *_) in counted.items()}
    direct = {(a[0], c): value for (a, c), value in rules.items() if len(a) == 1}
    partial, complete, both = oracle.complex_rules(direct, alpha, norm, least)
    assert confidences(model.partial_indirect_rules, "item, via, partner") == approx(partial)
    assert confidences(model.indirect_rules) == approx(complete)
    assert confidences(model.complex_rules) == approx(both)
    ranked = model.complex_rules.order("item, rank").project("item, partner").fetchall()
    assert ranked == sorted(both, key=lambda pair: (pair[0], -both[pair], pair[1]))

    def score(item):
        directly = max(
            [v for (a, c), v in rules.items() if c == item and basket >= set(a)], default=0
        )
        indirectly = max(complete.get((held, item), 0) for held in basket)
        return oracle.exact(alpha) * directly + (1 - oracle.exact(alpha)) * indirectly

    best = sorted((i for i in set("ABCDEFG") - basket if score(i)), key=lambda i: (-score(i), i))[
        :3
    ]
    found = by_rules(model, basket, k=3).project("item, score").fetchall()
    assert found == [(item, approx(score(item))) for item in best]


def test_reasons_and_unknown_items(caplog):
    model = sqlminer.mine(VISITS, **THRESHOLDS)
    assert dict(by_rules(model, "1").project("item, reason").fetchall())["2"] == "1 => 4 => 2"
    assert dict(by_rules(model, [2, 6]).project("item, reason").fetchall())["5"] == "2, 6 => 5"
    assert by_rules(model, ["nope"]).fetchall() == by_rules(model, []).fetchall() == []
    assert "does not know 1 item: 'nope'" in caplog.text


def test_a_table_of_baskets_gives_what_each_would_alone(con):
    model = sqlminer.mine(VISITS, con=con, **THRESHOLDS)
    con.execute(
        "CREATE TABLE carts AS FROM (VALUES ('x', 1), ('y', 2), ('y', 6), ('y', 6)) t(cart, page)"
    )
    alone = [
        (c, *row)
        for c, b in {"x": [1], "y": [2, 6]}.items()
        for row in model.recommend(b, 2).fetchall()
    ]
    assert model.recommend("carts", 2, basket="cart", item="page").fetchall() == alone
    assert [row[1:] for row in model.recommend([[1], [2, 6]], 2).fetchall()] == [
        row[1:] for row in alone
    ]
    assert con.sql("FROM information_schema.tables WHERE table_catalog = 'temp'").fetchall() == []


def test_a_basket_is_widened_by_the_hierarchy():
    model = sqlminer.mine(baskets("AX BX C"), hierarchy={"A": "ab", "B": "ab"}, min_count=2)
    assert by_rules(model, "A").project("item, reason").fetchall() == [("X", "level1=ab => X")]


def test_tuning_from_the_command_line(tmp_path):
    db = ("--db", tmp_path / "web.duckdb")
    sqlminer.mine(VISITS, out=db[1], **THRESHOLDS).close()

    def suggested(*options):
        return "".join(
            r["item"]
            for r in json.loads(
                cli("recommend", "--no-fill", 1, *db, "--format", "json", *options).stdout
            )
        )

    assert suggested("--alpha", 0.2) == "2564"
    assert suggested()[0] == "4"
    cli("tune", *db, "--alpha", 0.2)
    assert suggested() == "2564"
    assert suggested("--indirect-norm", "max") == "4256"
    with sqlminer.load(db[1]) as model, pytest.raises(SqlminerError, match="store=False"):
        model.tune(alpha=1)


def test_evaluate_counts_hits_on_held_out_baskets():
    # Baskets 5 and 10 are held out: four questions, of which A and B can be answered directly.
    data = baskets("4*AB AB 4*C CD")
    result = sqlminer.evaluate(data, k=1, min_count=2, alphas=[0.5])
    assert one(result.filter("ranking = 'direct'"), "hit_rate, coverage, questions") == (
        0.5,
        0.5,
        4,
    )
    assert one(result.filter("ranking = 'most popular'"), "hit_rate, coverage") == (0.5, 1)
    assert "complex" in cli("evaluate", ORDERS, "--basket", "order_id", "--item", "sku").stdout


def test_evaluate_splits_keys_that_are_no_numbers():
    lines = pa.table({"b": [f"C{at // 2}" for at in range(400)], "i": ["A", "B"] * 200})
    result = sqlminer.evaluate(lines, basket="b", item="i", alphas=[]).filter("ranking = 'direct'")
    assert one(result, "hit_rate") == 1
    assert 50 < one(result, "questions") < 110


def test_a_label_that_several_items_share_is_refused_with_them():
    lines = pa.table({"b": [1, 1, 2], "i": ["P1", "P2", "P3"], "name": ["mug", "tea", "mug"]})
    options = {"basket": "b", "item": "i", "label": "name", "min_count": 1}
    with pytest.raises(SqlminerError, match="shared by 'P1', 'P3'"):
        sqlminer.mine(lines, **options).recommend("mug")
    with pytest.raises(SqlminerError, match="shared by 'P1', 'P3'"):
        sqlminer.mine(lines, require="mug", **options)
