"""Partners, the recommendations made from them, and how they are evaluated."""

import numpy as np
import pyarrow as pa
import pytest
from helpers import ORDERS, baskets, one, public
from hypothesis import given
from planted import planted

import sqlminer
from sqlminer import SqlminerError
from sqlminer.kernel import ease

WORKED = baskets("20*AB 8*ABCD 10*BC 5*D")


def weights(model):
    return {(a, b): w for a, b, w in model.partners.project("item, partner, weight").fetchall()}


def matrix(data):
    items = sorted({item for basket in data for item in basket})
    held = np.array([[item in basket for item in items] for basket in data if basket], float)
    gram = held.T @ (held / np.sqrt(held.sum(axis=1, keepdims=True)))
    return items, gram + np.diag(0.5 * gram.diagonal() + 10), held.T @ held


@pytest.mark.parametrize("most_inverted", [5000, 1])
def test_the_worked_weights_by_either_solve(monkeypatch, engine, most_inverted):
    monkeypatch.setattr(ease, "MOST_INVERTED", most_inverted)
    found = weights(sqlminer.mine(WORKED, partners=10, min_count=30, engine=engine))
    expected = {("A", "B"): 0.4468, ("A", "C"): -0.0176, ("A", "D"): 0.0827, ("B", "A"): 0.3754}
    assert {pair: round(found[pair], 4) for pair in expected} == expected


def test_a_script_has_the_weights_that_need_no_solving(con):
    con.from_arrow(pa.table({"b": range(len(WORKED)), "l": WORKED})).project(
        "b, unnest(l) AS i"
    ).create("lines")
    con.execute(sqlminer.compile("lines", basket="b", item="i", partners=10, max_size=2))
    found = weights(sqlminer.load(con))
    assert [round(found["A", partner], 4) for partner in "BCD"] == [0.3715, 0.0233, 0.0246]


@pytest.mark.parametrize("way", ["inverse", "per item", "script"])
def test_no_weight_gives_away_a_pair_that_one_basket_has(con, monkeypatch, way):
    monkeypatch.setattr(ease, "MOST_INVERTED", 1 if way == "per item" else 5000)
    data = [*WORKED, *baskets("XYZ AQ 2*UV")]
    con.from_arrow(pa.table({"b": range(len(data)), "i": data})).project(
        "b, unnest(i) AS i"
    ).create("lines")
    options = {"basket": "b", "item": "i", "partners": 10, "max_size": 2}
    if way == "script":
        con.execute(sqlminer.compile("lines", **options))
    model = sqlminer.load(con) if way == "script" else sqlminer.mine("lines", con=con, **options)
    found = weights(model)
    assert {("A", "B"), ("U", "V"), ("V", "U")} <= found.keys()
    assert not {item for pair in found for item in pair} & {*"XYZ"}
    assert not {("A", "Q"), ("Q", "A")} & found.keys()


@given(data=planted)
def test_each_group_keeps_its_strongest_weights(data):
    model = data.mine(
        data.table(g=[at % 2 for at in range(len(data))]), by="g", partners=2, min_count=2
    )
    items, a, counts = matrix(data[::2])
    inverse = np.linalg.inv(a)
    expected = -inverse / inverse.diagonal() * (1 - np.eye(len(items))) * (counts != 1)
    found = model.partners.filter("g = 0").project("item, partner, weight").fetchall()
    for at, item in enumerate(items):
        own = {partner: weight for i, partner, weight in found if i == item}
        assert own == {
            partner: pytest.approx(expected[at, items.index(partner)], abs=1e-8) for partner in own
        }
        strongest = [w for w in sorted(abs(expected[at]))[-2:] if w > 1e-11]
        assert sorted(map(abs, own.values())) == pytest.approx(strongest, abs=1e-8)


def test_solving_per_item_follows_its_definition(monkeypatch):
    rng = np.random.default_rng(0)
    data = [
        np.flatnonzero(rng.random(40) < 0.3 / np.arange(1, 41) ** 0.7).tolist() for _ in range(600)
    ]
    monkeypatch.setattr(ease, "MOST_INVERTED", 1)
    monkeypatch.setattr(ease, "_CELLS_AT_ONCE", 200)
    items, a, counts = matrix(data)
    slopes, variances = {}, {}
    for i in range(len(items)):
        near = sorted(
            (j for j in range(len(items)) if j != i and counts[i, j] > 1),
            key=lambda j: -a[i, j] / a[j, j] ** 0.5,
        )[:5]
        beta = np.linalg.solve(a[np.ix_(near, near)], a[near, i])
        slopes |= {(i, j): b for j, b in zip(near, beta, strict=True)}
        variances[i] = a[i, i] - beta @ a[near, i]
    expected = {
        (items[i], items[j]): b * variances[j] / variances[i] for (i, j), b in slopes.items()
    }
    assert weights(sqlminer.mine(data, partners=5)) == pytest.approx(expected, abs=1e-8)


@given(data=planted)
def test_suggestions_are_the_best_sums_and_then_the_bestsellers(data):
    model, asked = (
        data.mine(partners=3, min_count=2),
        [["A"], ["B", "C", "B"], ["Z"], [], list("ABCDE")],
    )
    weight, counts = weights(model), dict(model.items.project("item, count").fetchall())
    found = model.recommend(asked, k=3).fetchall()
    for number, basket in enumerate(asked, 1):
        scores = {
            j: round(sum(weight.get((i, j), 0) for i in set(basket)), 11)
            for j in counts
            if j not in basket
        }
        best = sorted(scores, key=lambda j: (-max(scores[j], 0), -counts[j] * (scores[j] <= 0), j))[
            :3
        ]
        reasons = [
            f"{max(sorted(basket), key=lambda i: weight.get((i, j), 0))} => {j}"
            if scores[j] > 0
            else "popular"
            for j in best
        ]
        assert [row[1:] for row in found if row[0] == number] == [
            (rank, j, j, pytest.approx(max(scores[j], 0), abs=1e-10), reason)
            for rank, (j, reason) in enumerate(zip(best, reasons, strict=True), 1)
        ]


def test_methods_filling_and_the_one_notice(caplog):
    model = sqlminer.mine([*WORKED, *baskets("50*P")], min_count=20, exclude="P")
    assert model.recommend("A", k=9).project("item, reason").fetchall() == [
        ("B", "A => B"),
        ("C", "popular"),
        ("D", "popular"),
    ]
    assert len(model.recommend("A", fill=False)) == 1
    assert caplog.text.count("--partners 100") == 1
    with pytest.raises(SqlminerError, match="no partners"):
        model.recommend("A", method="partners")
    both = sqlminer.mine(WORKED, min_count=20, partners=5)
    assert one(both.recommend("A", k=1), "score") == pytest.approx(0.4468, abs=1e-4)
    assert one(both.recommend("A", k=1, method="rules"), "score") == 0.5


def test_evaluate_by_time_does_not_see_the_future():
    data = baskets("80*AB 20*CD")
    table = pa.table({"b": range(100), "i": data, "t": range(100)})
    options = {"basket": "b", "item": "i", "time": "t", "partners": 5, "k": 1}
    for by, rate in (("key", 1), ("time", 0)):
        rows = sqlminer.evaluate(table, holdout_by=by, **options)
        assert one(rows.filter("ranking = 'partners'"), "hit_rate, questions, standard_error") == (
            rate,
            20,
            0,
        )
    popular = sqlminer.evaluate(table, **options).filter("ranking = 'most popular'")
    assert one(popular, "hit_rate, standard_error") == pytest.approx((0.8, (0.8 * 0.2 / 20) ** 0.5))
    with pytest.raises(SqlminerError, match="needs --time"):
        sqlminer.evaluate(ORDERS, basket="order_id", item="sku", holdout_by="time")


@pytest.mark.parametrize(
    ("name", "options", "rates"),
    [
        ("weblogs/msweb.csv.gz", {"basket": "visit", "item": "page"}, (0.635, 0.719, 0.782)),
        ("retail/groceries.csv.gz", {"layout": "baskets"}, (0.389, 0.389, 0.408)),
        ("retail/online_retail.csv.gz", {"basket": "InvoiceNo", "item": "StockCode", "where": "Quantity > 0 AND UnitPrice > 0"}, (0.052, 0.166, 0.367)),
    ],
)  # fmt: skip
def test_hidden_items_in_public_data(name, options, rates):
    found = dict(
        sqlminer.evaluate(public(name), partners=100, top=1000, k=10, **options)
        .project("ranking, hit_rate")
        .fetchall()
    )
    assert [found[ranking] for ranking in ("most popular", "rules", "partners")] == pytest.approx(
        rates, abs=0.001
    )


def test_a_basket_whose_pairs_would_pass_the_memory_limit_is_refused():
    with pytest.raises(sqlminer.SqlminerError, match="Or raise --memory-limit"):
        sqlminer.mine([range(3000), [1, 2], [1, 2]], partners=5, memory_limit="500MB")


def test_the_inverse_by_blocks():
    factor = np.random.default_rng(0).random((600, 600))
    matrix = factor @ factor.T + np.eye(600)
    assert -ease._invert(matrix.copy()) == pytest.approx(np.linalg.inv(matrix), abs=1e-9)
