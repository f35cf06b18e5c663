"""The compiled engine. It knows arrays, and no database.

flat.py     rows in any order -> slices of whole baskets, each item with its list of baskets
waves.py    those lists -> baskets of ranked items, and each leader's baskets
bases.py    one leader's baskets -> an FP-tree or bitmaps
search.py   the depth-first search of a class; expand.py turns its links into itemsets
workers.py  that search on all cores, in arrays that grow
closed.py   the same search for closed or maximal itemsets; valuable.py, for those of a least value
tally.py    counts and values of given itemsets, by matching.py; strata.py, of items by basket size
standing.py  the pairs that stand out; avoiding.py, those that avoid each other
shard.py    a task's share of the search and of those pairs, on a cluster
following.py  next purchases; sequences.py, counts of given sequences
gram.py     all pairs' weights; ease.py, partners' weights from those
scoring.py  each basket's best items, by partners or by rules
"""
