"""Published data sets, with answers from other miners. Skipped without SQLMINER_DATA."""

import duckdb
import pytest
from helpers import public, rules, totals

import sqlminer

RETAIL = {"basket": "InvoiceNo", "item": "StockCode", "where": "Quantity > 0 AND UnitPrice > 0"}


@pytest.mark.parametrize(
    ("name", "support", "expected"),
    [
        ("fimi/retail.dat.gz", 0.0002, (67_186, 3_823_304)),
        ("fimi/T10I4D100K.dat.gz", 0.001, (27_532, 6_659_711)),
        ("fimi/BMS1.dat.gz", 0.001, (3_991, 489_207)),
        ("retail/groceries.csv.gz", 0.001, (13_492, 339_547)),
    ],
)
def test_sparse(engine, name, support, expected):
    model = sqlminer.mine(public(name), layout="baskets", min_support=support, engine=engine)
    assert totals(model) == expected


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
        ("chess", 0.45, (2_832_777, 4_636_427_506)),
        ("mushroom", 0.05, (3_755_511, 2_111_146_492)),
        ("connect", 0.75, (1_585_551, 84_934_982_123)),
    ],
)
def test_dense(name, support, expected):
    model = sqlminer.mine(public(f"fimi/{name}.dat.gz"), layout="baskets", min_support=support)
    assert totals(model) == expected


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
def online_retail():
    con = duckdb.connect()
    path = str(public("retail/online_retail.csv.gz"))
    con.read_csv(path, dtype={"InvoiceNo": "VARCHAR"}).create("lines")
    return lambda **options: sqlminer.mine("lines", con=con, **RETAIL, **options)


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
