"""sqlminer beside PyFIM, rusket and mlxtend, table to table."""

from fractions import Fraction
from functools import partial
from math import ceil

import duckdb

from benchmarks import contestants, data
from benchmarks.timing import medians, table

SPARSE = [
    ("retail", "0.0002"),
    ("T10I4D100K", "0.001"),
    ("online_retail", "0.005"),
]


def dense(repeats):
    race([("chess", "0.45"), ("mushroom", "0.05"), ("connect", "0.75")], ["auto"], repeats)


def sparse(repeats):
    race(SPARSE, ["sql", "fpgrowth"], repeats)


def large(repeats):
    race([("quest", "0.001")], ["sql", "auto"], repeats)
    race([("quest_text", "0.001"), ("quest_20000", "0.0001")], ["auto"], repeats)


def race(work, engines, repeats):
    row = table("Data", "Support", "Itemsets", "PyFIM", "rusket", "mlxtend",
                *(f"{engine} (ratio)" for engine in engines), "As a full model")  # fmt: skip
    for name, support in work:
        with duckdb.connect(config={"memory_limit": "10GB"}) as con:
            data.load(con, name)
            itemsets, seconds = _race(con, name, support, engines, repeats)
        peers = [
            min((s for who, s in seconds.items() if who.startswith(peer)), default="")
            for peer in ("pyfim", "rusket", "mlxtend")
        ]
        ours = (f"{seconds[e]:.2f} ({seconds[e] / min(peers[:2]):.2f})" for e in [*engines, "full"])
        row(name, f"{float(support) * 100:g}%", itemsets, *peers, *ours)


def _race(con, name, support, engines, repeats):
    [(baskets,)] = con.sql("SELECT count(DISTINCT basket) FROM lines").fetchall()
    count = ceil(Fraction(support) * baskets)
    ours = partial(contestants.ours, con, min_support=float(support))
    entries = {engine: partial(ours, engine=engine, max_consequent=0) for engine in engines}
    entries["full"] = partial(ours, engine=engines[-1])
    for algorithm in ("fpgrowth", "eclat"):
        if algorithm == "fpgrowth" or not name.startswith("quest"):
            entries[f"pyfim {algorithm}"] = partial(contestants.pyfim, con, count, algorithm)
        # rusket's Eclat needs a bitmap of all baskets per item, and minutes on the largest sets.
        if algorithm == "fpgrowth" or not name.startswith(("retail", "quest")):
            entries[f"rusket {algorithm}"] = partial(contestants.rusket_, con, count, algorithm)
    if name == "T10I4D100K":  # once is enough to place it; it needs minutes on the dense sets
        entries["mlxtend"] = partial(contestants.mlxtend, con, count)
    answers = {}
    seconds = medians(
        entries,
        repeats,
        lambda who, found: answers.update({who: contestants.answer(con, found)}),
        before=partial(contestants.clear, con),
    )
    if len(set(answers.values())) > 1:
        raise SystemExit(f"The answers for {name} differ: {answers}")
    return answers[engines[0]][0], seconds
