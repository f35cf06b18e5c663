"""The six baskets that every oddly saved file holds."""

from collections import Counter, defaultdict
from itertools import combinations

import numpy as np
from helpers import ROOT, one, rules

from sqlminer import sources
from sqlminer.api.mining import working
from sqlminer.db.steps import ANY
from sqlminer.options import Options
from sqlminer.records import Shape

SAVED = ROOT / "fixtures" / "saved"
SIX = [["tea", "milk"], ["tea", "milk"], ["tea", "milk", "jam"], ["gin"], ["gin", "jam"], ["tea"]]
LINES = [(key, item) for key, basket in enumerate(SIX, 1) for item in basket]
LONG = "order,item\n" + "".join(f"{key},{item}\n" for key, item in LINES)
COLUMNS = {"basket": "order", "item": "item"}
NAMES = ["tea", "milk", "jam", "gin"]
MATRIX = np.array([[name in basket for name in NAMES] for basket in SIX])


def assert_right(model, milk="milk", tea="tea"):
    assert one(model.run, "baskets, items") == (6, 4)
    assert rules(model, "count, confidence, lift")[(milk,), (tea,)] == (3, 1, 1.5)


def read(source, con=None, **given):
    """Each basket's set of items, without mining."""
    options, baskets = Options.parse(given), defaultdict(set)
    with working(source, con, None, None, options) as db:
        lines = sources.read(db, source, options, Shape.of(options))
        for line in db.rows(ANY.everything(source=lines.table)):
            if line.basket is not None and line.item is not None:
                baskets[repr(line.basket)].add(line.item)
    return list(baskets.values())


def assert_read_right(baskets, milk="milk", tea="tea"):
    """The figures of `assert_right`, counted here."""
    both, milks, teas = (sum(some <= b for b in baskets) for some in ({milk, tea}, {milk}, {tea}))
    assert (len(baskets), len(set().union(*baskets))) == (6, 4)
    assert (both, both / milks, both * len(baskets) / (milks * teas)) == (3, 1, 1.5)


def counts(baskets, most=None):
    """Every itemset's count, by brute force."""
    return Counter(
        s for b in baskets for n in range(most or len(b)) for s in combinations(sorted(b), n + 1)
    )
