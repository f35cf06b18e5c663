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
    seconds = medians(runs, repeats, lambda who, _: found.update({who: _itemsets(con)}))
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
