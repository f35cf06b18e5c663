"""Published data sets, with answers from other miners. Skipped without SQLMINER_DATA."""

import csv

import pyarrow as pa
import pytest
from helpers import one, public, rules, totals

import sqlminer
from sqlminer.db.limits import Limits

RETAIL = {"basket": "InvoiceNo", "item": "StockCode", "where": "Quantity > 0 AND UnitPrice > 0"}


@pytest.mark.parametrize(
    ("name", "support", "expected"),
    [
        ("fimi/retail.dat.gz", 0.0002, (67_186, 3_823_304, 65_301, 25_580)),
        ("fimi/T10I4D100K.dat.gz", 0.001, (27_532, 6_659_711, 26_806, 4_054)),
        ("fimi/BMS1.dat.gz", 0.001, (3_991, 489_207, 3_974, 2_067)),
        ("retail/groceries.csv.gz", 0.001, (13_492, 339_547, 13_464, 7_794)),
    ],
)
def test_sparse(engine, name, support, expected):
    model = sqlminer.mine(public(name), layout="baskets", min_support=support, engine=engine)
    assert (*totals(model), len(model.closed_itemsets), len(model.maximal_itemsets)) == expected


def test_online_retail():
    model = sqlminer.mine(
        public("retail/online_retail.csv.gz"),
        **RETAIL,
        label="Description",
        min_support=0.01,
        min_confidence=0.5,
    )
    assert model.run.project("rows_read, baskets, items").fetchall() == [(530_104, 19_960, 3_922)]
    assert totals(model) == (2_026, 668_173)
    assert len(rules(model)) == 919


@pytest.mark.parametrize(
    ("name", "support", "expected"),
    [
        ("chess", 0.45, (2_832_777, 4_636_427_506, 705_110, 20_626)),
        ("mushroom", 0.05, (3_755_511, 2_111_146_492, 12_843, 1_442)),
        ("connect", 0.75, (1_585_551, 84_934_982_123, 24_346, 961)),
    ],
)
def test_dense(name, support, expected):
    model = sqlminer.mine(public(f"fimi/{name}.dat.gz"), layout="baskets", min_support=support)
    assert (*totals(model), len(model.closed_itemsets), len(model.maximal_itemsets)) == expected


@pytest.mark.parametrize(
    ("support", "days", "expected", "missed"),
    [(0.02, 60, (579, 293_930), 194), (0.015, 90, (1_152, 451_812), 411)],
)
def test_lifespans(engine, online_retail, support, days, expected, missed):
    options = {"min_support": support, "min_duration": days, "engine": engine}
    model = online_retail(time="InvoiceDate", lifespan=True, **options)
    assert totals(model) == expected
    assert f"missed {missed} of them" in model.summary()


@pytest.fixture(scope="module")
def online_retail(retail):
    return lambda **options: sqlminer.mine("lines", con=retail, **RETAIL, **options)


@pytest.mark.parametrize(
    ("weighting", "expected"), [("mean", (407, 212_205)), ("max", (689, 268_208))]
)
def test_weights(engine, online_retail, weighting, expected):
    weights = public("retail/online_retail_weights.csv")
    options = {"weighting": weighting, "min_weighted_support": 0.04, "engine": engine}
    assert totals(online_retail(item_weights=weights, **options)) == expected


def test_msweb_hit_rates():
    options = {"basket": "visit", "item": "page", "min_count": 10, "min_confidence": 0.2}
    result = sqlminer.evaluate(public("weblogs/msweb.csv.gz"), alphas=[0.5], **options)
    rates = {(ranking, norm): rate for ranking, norm, _, rate, *_ in result.fetchall()}
    assert rates == pytest.approx(
        {
            ("most popular", None): 0.808,
            ("direct", None): 0.806,
            ("complex", "mean"): 0.835,
            ("complex", "max"): 0.842,
            ("all pairs, no threshold", None): 0.873,
        },
        abs=0.005,
    )


@pytest.mark.parametrize(("name", "lines"), [("nasa", 20_000), ("combined", 10_000)])
def test_real_logs(name, lines):
    model = sqlminer.mine(public(f"weblogs/{name}.log.gz"), layout="weblog")
    assert model.run.project("rows_read").fetchall() == [(lines,)]
    assert len(model.complex_rules) > 0


@pytest.mark.parametrize(
    ("name", "options", "expected"),
    [
        (
            "Market_Basket_Optimisation.csv",
            {"layout": "baskets", "min_support": 0.01},
            (7_501, 119, 257, 51_893),
        ),
        (
            "Market_Basket_Optimisation.xlsx",
            {"layout": "baskets", "min_support": 0.01},
            (7_501, 119, 257, 51_893),
        ),
        (
            "Groceries_dataset.csv.gz",
            {"basket": "Member_number,Date", "item": "itemDescription", "min_support": 0.001},
            (14_963, 167, 750, 57_418),
        ),
        ("basket_analysis.csv", {"layout": "onehot", "min_support": 0.1}, (999, 16, 169, 31_752)),
        (
            "OnlineRetail_semicolon.csv",
            {"basket": "InvoiceNo", "item": "StockCode", "min_support": 0.04},
            (512, 2_015, 63, 1_874),
        ),
    ],
)
def test_files_as_published(name, options, expected):
    model = sqlminer.mine(public(f"as-saved/{name}"), **options)
    assert one(model.run, "baskets, items") + totals(model) == expected


def test_groceries_against_arules():
    path = public("retail/groceries.csv.gz")
    model = sqlminer.mine(path, layout="baskets", min_support=0.001, min_confidence=0.5)
    assert model.rule_measures.aggregate("count(*), count_if(is_redundant)").fetchall() == [
        (5_668, 572)
    ]

    model = sqlminer.mine(path, layout="baskets", min_support=0.01, min_confidence=0.2)
    ours = {
        (r["antecedent"], r["consequent"]): r for r in pa.table(model.rule_measures).to_pylist()
    }
    with public("../expected/groceries_rules_arules.csv").open() as file:
        theirs = list(csv.DictReader(file))
    assert len(theirs) == len(ours) == 231
    names = {"addedValue": "added_value", "oddsRatio": "odds_ratio", "yuleQ": "yule_q"}
    names |= {"chiSquared": "chi_square", "fishersExactTest": "p_value"}
    for row in theirs:
        items = sorted(item.strip() for item in row.pop("antecedent").split("|"))
        rule = ours[", ".join(items), row.pop("consequent").strip()]
        assert rule["is_redundant"] == (row.pop("redundant") == "TRUE")
        if len(items) > 1 and rule["confidence"] - rule["improvement"] < 0.2:
            del row["improvement"]  # arules does not see the sub-rules below its confidence
        expected = {names.get(name, name): float(value) for name, value in row.items()}
        assert {name: rule[name] for name in expected} == pytest.approx(expected, rel=1e-7, abs=0)


def test_two_required_items_and_no_threshold(online_retail):
    model = online_retail(require=["22086", "22114"])
    assert 1000 <= len(model.itemsets) <= 10_000


def test_recommending_from_many_pairs_fits_little_memory(online_retail):
    model = online_retail(min_count=20, max_size=2)
    with Limits("1GB", None).on(model.con):
        assert len(model.recommend("85123A")) == 5


def test_the_measures_of_long_rules_fit_little_memory():
    model = sqlminer.mine(public("fimi/mushroom.dat.gz"), layout="baskets", min_support=0.2)
    with Limits("1GB", None).on(model.con):
        [(rules, redundant)] = model.rule_measures.aggregate(
            "count(*), count_if(is_redundant)"
        ).fetchall()
    assert rules == len(model.rules) > redundant > 0.9 * rules
