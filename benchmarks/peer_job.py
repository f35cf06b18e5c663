"""The peer's whole job: python peer_job.py FILE BASKET ITEM COUNT CONFIDENCE prints all rules as CSV."""

import sys

import numpy as np
import polars as pl
import rusket
from scipy.sparse import csr_matrix

file, basket, item, count, confidence = sys.argv[1:]
lines = pl.read_csv(file, columns=[basket, item], infer_schema=False)
numbered = lines.cast({name: pl.Categorical(pl.Categories(name)) for name in (basket, item)})
rows, columns = (numbered[name].to_physical().to_numpy() for name in (basket, item))
matrix = csr_matrix((np.ones(len(rows), bool), (rows, columns)))
baskets = matrix.shape[0]
itemsets = rusket.fpgrowth(matrix, (int(count) - 0.5) / baskets, use_colnames=False)
# A little below the threshold, or rounding would lose the rules that are exactly at it.
rules = rusket.association_rules(itemsets, baskets, min_threshold=float(confidence) - 1e-9)
names = numbered[item].dtype.categories.to_series().to_list()
sides = {
    side: [", ".join(names[i] for i in items) for items in rules.pop(side)]
    for side in ("antecedents", "consequents")
}
pl.DataFrame(sides | {name: rules[name].to_numpy() for name in rules}).write_csv(sys.stdout.buffer)
