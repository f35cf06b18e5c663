"""The benchmark's data: public sets from SQLMINER_DATA, and a seeded Quest-style generator."""

import os
from pathlib import Path

import numpy as np
import pyarrow as pa


def public(name):
    if "SQLMINER_DATA" not in os.environ:
        raise SystemExit("Set SQLMINER_DATA to the folder of public data; see docs/performance.md.")
    return str(Path(os.environ["SQLMINER_DATA"], name))


def load(con, name):
    """Fill the table lines(basket, item, ...)."""
    if name == "quest":
        con.register("generated", quest(10_000_000))
        query, parameters = "FROM generated", []
    elif name == "quest_text":
        con.register("generated", quest(10_000_000))
        query = """SELECT 'order-' || basket AS basket, 'sku-' || item AS item FROM generated
                   ORDER BY hash(basket * 1009::BIGINT + item)"""
        parameters = []
    elif name == "quest_20000":
        con.register("generated", quest(10_000_000, items=20_000, patterns=20_000))
        query, parameters = "FROM generated", []
    elif name == "online_retail":
        query = """
            SELECT InvoiceNo AS basket, StockCode AS item, InvoiceDate AS time, Quantity AS quantity,
              UnitPrice AS price, CustomerID AS customer,
              sum(Quantity * UnitPrice) OVER (PARTITION BY InvoiceNo) AS spent
            FROM read_csv(?, types = {'InvoiceNo': 'VARCHAR'}) WHERE Quantity > 0 AND UnitPrice > 0"""
        parameters = [public("retail/online_retail.csv.gz")]
    else:
        query = """
            SELECT basket::INTEGER AS basket, unnest(string_split(trim(line), ' '))::INTEGER AS item
            FROM (SELECT row_number() OVER () AS basket, line
                  FROM read_csv(?, columns = {'line': 'VARCHAR'}, header = false))"""
        parameters = [public(f"fimi/{name}.dat.gz")]
    con.execute("CREATE OR REPLACE TABLE lines AS " + query, parameters)


def order_lines(con, rows):
    """Quest-style baskets as a shop exports them, in six columns."""
    con.register("generated", quest(rows))
    return con.sql("""
        SELECT 'INV' || basket AS basket, 'SKU-' || item AS item, 'Product number ' || item AS product,
          1 + (basket + item) % 5 AS quantity, item % 50 + 0.99 AS price,
          TIMESTAMP '2024-01-01' + to_seconds(basket * 30) AS time
        FROM generated""")


def quest(rows, items=1000, patterns=2000, seed=0, first_basket=0):
    """Baskets of about ten items, made of weighted patterns of about four with items knocked out.

    After IBM's Quest generator. The patterns depend on the seed alone, so calls with different
    `first_basket` give parts of one data set.
    """
    rng = np.random.default_rng(seed)
    popularity = rng.exponential(size=items)
    pool = []
    for size in rng.poisson(3, patterns) + 1:
        drawn = rng.choice(items, size, replace=False, p=popularity / popularity.sum())
        inherited = rng.permutation(pool[-1])[: int(size * rng.exponential(0.5))] if pool else []
        pool.append(np.array(list(dict.fromkeys([*inherited, *drawn]))[:size]))
    sizes = np.array([len(pattern) for pattern in pool])
    weights = rng.exponential(size=patterns)
    weights /= weights.sum()
    survival = rng.normal(0.8, 0.1, patterns).clip(0, 1)

    rng = np.random.default_rng([seed, first_basket])
    per_basket = rng.poisson(2.2, int(rows * 1.1 / (3.2 * weights @ (sizes * survival))) + 10) + 1
    chosen = rng.choice(patterns, per_basket.sum(), p=weights)
    lengths = sizes[chosen]
    starts = np.repeat((sizes.cumsum() - sizes)[chosen] - (lengths.cumsum() - lengths), lengths)
    item = np.concatenate(pool)[starts + np.arange(lengths.sum())]
    basket = np.repeat(np.repeat(np.arange(len(per_basket)), per_basket), lengths)
    kept = rng.random(len(item)) < np.repeat(survival[chosen], lengths)
    basket, item = np.divmod(np.unique(basket[kept] * items + item[kept])[:rows], items)
    return pa.table({"basket": (basket + first_basket).astype("i4"), "item": item.astype("i4")})
