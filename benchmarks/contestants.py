"""Each miner, from the table `lines` to itemsets in a DuckDB table, by its fastest way in and out."""

import fim
import numpy as np
import pandas as pd
import pyarrow as pa
import rusket
from mlxtend import frequent_patterns
from scipy.sparse import csr_matrix

import sqlminer


def answer(con, table):
    """Reads every itemset's items and count: how many, their counts, and a checksum of the items."""
    return con.sql(f"""
        SELECT count(*), sum(count), (SELECT sum(hash(item) >> 32)
                                      FROM (SELECT unnest(items) AS item FROM {table}))
        FROM {table}""").fetchall()[0]


def clear(con):
    """Between laps, so that nobody is timed dropping the last one's result."""
    con.execute("DROP SCHEMA IF EXISTS mining CASCADE; DROP TABLE IF EXISTS peer")


def ours(con, **options):
    sqlminer.mine("lines", con=con, basket="basket", item="item", **options)
    con.sql("SELECT max(len(items)), max(items[1]), sum(count) FROM mining.itemsets").fetchall()
    return "mining.itemsets"


def pyfim(con, count, algorithm, target="s"):
    baskets = _column(con, "SELECT list(item) FROM lines GROUP BY basket").to_pylist()
    found = getattr(fim, algorithm)(baskets, target=target, supp=-count, report="a")
    # PyFIM leaves out an item that is in every basket.
    everywhere = set(baskets[0])
    for basket in baskets:
        everywhere.intersection_update(basket)
        if not everywhere:
            break
    found += [((item,), len(baskets)) for item in everywhere]
    items, counts = zip(*found, strict=True)
    item_type = _column(con, "SELECT item FROM lines LIMIT 1").type
    return _store(con, pa.array(items, pa.list_(item_type)), pa.array(counts))


def rusket_(con, count, algorithm):
    matrix, names = _matrix(con)
    baskets = matrix.shape[0]
    found = getattr(rusket, algorithm)(matrix, (count - 0.5) / baskets, use_colnames=False)
    return _store_ids(con, pa.array(found["itemsets"]), found["support"] * baskets, names)


def mlxtend(con, count):
    matrix, names = _matrix(con)
    baskets = matrix.shape[0]
    found = frequent_patterns.fpgrowth(pd.DataFrame(matrix.toarray()), (count - 0.5) / baskets)
    ids = pa.array([list(itemset) for itemset in found["itemsets"]])
    return _store_ids(con, ids, found["support"] * baskets, names)


def _matrix(con):
    con.execute("""CREATE OR REPLACE TEMP TABLE ids AS
        SELECT item, (row_number() OVER () - 1)::INTEGER AS id FROM lines GROUP BY item""")
    names = _column(con, "SELECT item FROM ids ORDER BY id")
    lists = _column(con, "SELECT list(id) FROM lines JOIN ids USING (item) GROUP BY basket")
    parts = np.ones(len(lists.values), bool), lists.values.to_numpy(), lists.offsets.to_numpy()
    matrix = csr_matrix(parts, shape=(len(lists), len(names)), copy=True)
    matrix.sum_duplicates()
    return matrix, names


def _column(con, query):
    return pa.table(con.sql(query)).column(0).combine_chunks()


def _store_ids(con, ids, counts, names):
    items = pa.ListArray.from_arrays(ids.offsets, names.take(ids.values))
    return _store(con, items, pa.array(counts.round().astype("i8")))


def _store(con, items, counts):
    batches = pa.table({"items": items, "count": counts}).to_batches(100_000)
    con.register("found", pa.Table.from_batches(batches))
    con.execute("CREATE OR REPLACE TABLE peer AS FROM found")
    con.unregister("found")
    return "peer"
