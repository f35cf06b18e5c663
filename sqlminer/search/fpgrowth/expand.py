"""Turns the kernel's links into itemsets: each link with every subset of its optional items."""

from typing import NamedTuple

import numpy as np

from sqlminer.search.fpgrowth.compiled import Ints, compiled

# The columns of a link, as in the kernel. Numba's cache would not notice a change to imported ones.
ITEM, COUNT, PARENT, WEIGHT = range(4)


class Names(NamedTuple):
    """By rank: what the database knows an item by."""

    item_id: Ints
    code: Ints
    group_id: Ints
    group_code: Ints


class Itemsets(NamedTuple):
    """Arrow's layout: the ids of itemset i are item_ids[offsets[i]:offsets[i + 1]]."""

    group_id: Ints
    key: Ints
    counts: Ints
    weight: Ints
    offsets: Ints
    item_ids: Ints


@compiled
def extents(links: Ints, min_size: int, max_size: int) -> Ints:
    """Running totals, before each link and after the last: itemsets, and items in them."""
    totals = np.zeros((len(links) + 1, 2), np.int64)
    chains = np.zeros((len(links) + 1, 2), np.int32)  # the last row stays 0, for the parent -1
    for link in range(len(links)):
        is_optional, parent = links[link, ITEM] < 0, links[link, PARENT]
        required = chains[link, 0] = chains[parent, 0] + (not is_optional)
        optional = chains[link, 1] = chains[parent, 1] + is_optional
        itemsets, items, ways = totals[link, 0], totals[link, 1], 1
        for added in range(0 if is_optional else min(optional, max_size - required) + 1):
            if required + added >= min_size:
                itemsets += ways
                items += ways * (required + added)
            ways = ways * (optional - added) // (added + 1)
        totals[link + 1, 0], totals[link + 1, 1] = itemsets, items
    return totals


@compiled
def expand(
    links: Ints, start: int, stop: int, names: Names, min_size: int, max_size: int, out: Itemsets
) -> None:
    """Fill `out`, which `extents` has sized, with the itemsets of links[start:stop]."""
    group_ids, keys, counts, weights, offsets, item_ids = out
    ids, codes = names.item_id, names.code
    optional = np.empty(len(ids), np.int64)
    # A stack: row d is the sorted ids, the key and the next choice with d optional items added.
    sets = np.empty((67, 67), np.int32)
    set_keys, choices = np.empty(67, np.int64), np.empty(67, np.int64)
    row = end = offsets[0] = 0
    for link in range(start, stop):
        leaf = links[link, ITEM]
        if leaf < 0:
            continue
        size, options, above, key = 0, 0, link, names.group_code[leaf]
        while above >= 0:
            item, above = links[above, ITEM], links[above, PARENT]
            if item < 0:
                optional[options] = ~item
                options += 1
                continue
            key ^= codes[item]
            at = size
            while at and sets[0, at - 1] > ids[item]:
                sets[0, at] = sets[0, at - 1]
                at -= 1
            sets[0, at] = ids[item]
            size += 1

        depth, set_keys[0], choices[0] = 0, key, 0
        while depth >= 0:
            length = size + depth
            if length >= min_size:
                for at in range(length):
                    item_ids[end + at] = sets[depth, at]
                end += length
                group_ids[row], keys[row] = names.group_id[leaf], set_keys[depth]
                counts[row], weights[row] = links[link, COUNT], links[link, WEIGHT]
                row += 1
                offsets[row] = end
            while depth >= 0 and (choices[depth] == options or size + depth == max_size):
                depth -= 1
            if depth >= 0:
                item = optional[choices[depth]]
                choices[depth + 1] = choices[depth] = choices[depth] + 1
                set_keys[depth + 1] = set_keys[depth] ^ codes[item]
                # Insertion into a sorted row, without a branch to mispredict.
                carried = ids[item]
                for at in range(size + depth):
                    sets[depth + 1, at] = min(sets[depth, at], carried)
                    carried = max(sets[depth, at], carried)
                sets[depth + 1, size + depth] = carried
                depth += 1
