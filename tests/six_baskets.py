"""The six baskets that every oddly saved file holds."""

import numpy as np
from helpers import ROOT, one, rules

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
