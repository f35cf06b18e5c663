"""Sequences beside rusket's PrefixSpan, table to table."""

from functools import partial
from math import ceil

import duckdb
import numpy as np
import pyarrow as pa
import rusket

import sqlminer
from benchmarks import contestants, data
from benchmarks.timing import medians, table

SUPPORT = 0.001
#: Each line's time. No basket repeats an item or a time, which the peer would count differently.
ORDERS = {"at random": "hash(basket, item)", "the same in all baskets": "hash(item)"}


def sequences(repeats):
    row = table(
        "Quest, 10 million rows, 0.1%", "Sequences", "rusket", "auto (ratio)", "sql (ratio)"
    )
    for name, order in ORDERS.items():
        with duckdb.connect(config={"memory_limit": "10GB"}) as con:
            con.register("generated", data.quest(10_000_000))
            con.execute(f"""CREATE TABLE lines AS SELECT *,
                row_number() OVER (PARTITION BY basket ORDER BY {order}) AS time
                FROM generated ORDER BY basket, time""")
            found, seconds = _race(con, repeats)
        peer = seconds.pop("rusket")
        row(name, found, peer, *(f"{ours:.2f} ({ours / peer:.2f})" for ours in seconds.values()))


def _race(con, repeats):
    entries = {engine: partial(_ours, con, engine) for engine in ("auto", "sql")}
    answers = set()

    def check(_, rows):
        query = f"SELECT count(*), sum(count), sum(items[1]) FROM {rows} WHERE len(items) > 1"
        answers.add(con.sql(query).fetchall()[0])

    entries["rusket"] = partial(_peer, con)
    seconds = medians(entries, repeats, check, before=partial(contestants.clear, con))
    if len(answers) > 1:
        raise SystemExit(f"The answers differ: {answers}")
    return answers.pop()[0], seconds


def _ours(con, engine):
    keys = {"basket": "basket", "item": "item", "time": "time"}
    sqlminer.mine("lines", con=con, **keys, sequences=True, min_support=SUPPORT, engine=engine)
    con.sql("SELECT max(rank), max(sequence) FROM mining.sequences").fetchall()
    return "mining.sequences"


def _peer(con):
    lines = con.sql("SELECT basket, item FROM lines ORDER BY basket, time").fetchnumpy()
    starts = np.flatnonzero(np.diff(lines["basket"], prepend=-1, append=-1)).astype(np.uint64)
    least = ceil(SUPPORT * (len(starts) - 1))
    found = rusket.PrefixSpan((starts, lines["item"].astype(np.uint32)), least).mine()
    rows = pa.table({"items": found["sequence"].tolist(), "count": found["support"]})
    con.from_arrow(rows).create("peer")
    return "peer"
