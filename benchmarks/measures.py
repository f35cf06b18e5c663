"""What lifespans and weights cost beside plain mining."""

from functools import partial

import duckdb

import sqlminer
from benchmarks import contestants, data
from benchmarks.timing import medians, table


def _itemsets(con):
    return len(con.table("mining.itemsets"))


def _beside_plain(con, row, name, options, plain, repeats):
    runs = {
        "it": partial(contestants.ours, con, **options),
        "plain": partial(contestants.ours, con, **plain),
    }
    found = {}
    seconds = medians(
        runs,
        repeats,
        lambda who, _: found.update({who: _itemsets(con)}),
        partial(contestants.clear, con),
    )
    row(name, *found.values(), *seconds.values(), seconds["it"] / seconds["plain"])


def lifespans(repeats):
    row = table("Online Retail", "Itemsets", "Plain itemsets", "Seconds", "Plain seconds", "Ratio")
    with duckdb.connect(config={"memory_limit": "10GB"}) as con:
        data.load(con, "online_retail")
        for support, days in ((0.02, 60), (0.015, 90)):
            plain = {"min_support": support}
            options = plain | {"time": "time", "lifespan": True, "min_duration": days}
            _beside_plain(con, row, f"support {support}, {days} days", options, plain, repeats)


def launch(repeats):
    """A million baskets a month for 30 months. `new` is in 20,000 a month for the last six."""
    row = table(
        "30 million baskets, support 0.5%", "Seconds", "Support of `steady`", "Support of `new`"
    )
    with duckdb.connect(config={"memory_limit": "10GB"}) as con:
        con.execute("""CREATE TABLE lines AS
            WITH baskets AS (SELECT range::INT AS basket, range // 1000000 AS month FROM range(30000000))
            SELECT basket, (DATE '2020-01-01' + to_months(month))::DATE AS time, unnest(list_filter([
                'item ' || hash(basket) % 1000,
                CASE WHEN basket % 200 = 0 THEN 'steady' END,
                CASE WHEN basket % 50 = 1 AND month >= 24 THEN 'new' END
            ], lambda item: item IS NOT NULL)) AS item FROM baskets""")
        timed = {"time": "time", "lifespan": True, "granularity": "month"}
        for name, options in (("plain", {}), ("lifespan", timed)):
            [seconds] = medians(
                {name: partial(contestants.ours, con, min_support=0.005, **options)}, 1
            ).values()
            found = dict(sqlminer.load(con).itemsets.project("itemset, support").fetchall())
            row(
                name,
                seconds,
                *(f"{found[i]:.1%}" if i in found else "not found" for i in ("steady", "new")),
            )


def weights(repeats):
    """Each weighting beside a plain run whose support is set to give as many itemsets."""
    row = table("Online Retail", "Itemsets", "Plain itemsets", "Seconds", "Plain seconds", "Ratio")
    bands = data.public("retail/online_retail_weights.csv")
    work = {
        "mean, 0.04": {"weighting": "mean", "min_weighted_support": 0.04},
        "max, 0.04": {"weighting": "max", "min_weighted_support": 0.04},
        "sum, 0.08, at most 3 items": {
            "weighting": "sum",
            "min_weighted_support": 0.08,
            "max_size": 3,
        },
        "itw, 0.003": {"weighting": "itw", "min_weighted_support": 0.003, "item_weights": "fifths"},
        "warm, 0.01": {"weighting": "warm", "min_weighted_support": 0.01},
        "basket's value, 0.06": {
            "basket_weight": "spent",
            "min_weighted_support": 0.06,
            "item_weights": None,
        },
    }
    with duckdb.connect(config={"memory_limit": "10GB"}) as con:
        data.load(con, "online_retail")
        con.execute("CREATE TABLE bands AS FROM read_csv(?, types = {'item': 'VARCHAR'})", [bands])
        con.execute("CREATE TABLE fifths AS SELECT item, weight / 5 FROM bands")
        contestants.ours(con, min_support=0.004)
        counts = con.sql("SELECT count FROM mining.itemsets ORDER BY count DESC").fetchall()
        for name, options in work.items():
            options = {"item_weights": "bands"} | options
            contestants.ours(con, **options)
            _beside_plain(
                con, row, name, options, {"min_count": counts[_itemsets(con) - 1][0]}, repeats
            )


def variants(repeats):
    """Each beside the plain run at 0.1%."""
    row = table(
        "Quest, 10 million rows", "Itemsets", "Plain itemsets", "Seconds", "Plain seconds", "Ratio"
    )
    with duckdb.connect(config={"memory_limit": "10GB"}) as con:
        con.register("generated", data.quest(10_000_000))
        con.execute("""CREATE TABLE lines AS
            SELECT *, hash(basket) % 450 AS store, 1.0 + basket % 7 AS weight, item % 50 + 0.99 AS price,
              TIMESTAMP '2024-01-01' + to_seconds(basket * 30) AS time FROM generated""")
        con.execute("CREATE TABLE bands AS SELECT DISTINCT item, 1 + hash(item) % 5 FROM lines")
        plain = {"min_support": 0.001}
        work = {
            "lifespans": plain | {"time": "time", "lifespan": True},
            "item weights, mean": {"item_weights": "bands", "min_weighted_support": 0.003},
            "basket weights": {"basket_weight": "weight", "min_weighted_support": 0.001},
            "450 stores at 1%": {"by": "store", "min_support": 0.01},
            "values and months": plain | {"value": "price", "time": "time", "period": "month"},
        }
        for name, options in work.items():
            _beside_plain(con, row, name, options, plain, repeats)
        contestants.ours(con)
        [(count,)] = con.sql("SELECT min_count FROM mining.run").fetchall()
        _beside_plain(
            con,
            row,
            "no threshold, beside the one that it finds",
            {},
            {"min_count": count},
            repeats,
        )
