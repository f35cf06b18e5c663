"""A task's share of the search, on arrays alone. tests/spark runs it on a cluster."""

import random
from collections import Counter

import numpy as np
import oracle
import pyarrow as pa
import pytest

from sqlminer.encode import shards
from sqlminer.kernel import expand, flat, shard, workers
from sqlminer.kernel.flat import NONE
from sqlminer.kernel.resources import Resources
from sqlminer.kernel.search import Items, Question

RESOURCES = Resources(memory=2**26, threads=1)


def mined(baskets, least, dealt, max_size=99, room=10**6, top=0):
    """The itemsets of two or more labels, their number as the tasks counted it, and the floor."""
    counts = np.bincount([label for basket in baskets for label in basket])
    labels, zeros = np.arange(len(counts)), np.zeros(len(counts), np.int64)
    items = Items(
        counts, zeros, zeros + least, zeros, labels, zeros, np.append(zeros, 0), *[NONE] * 4
    )
    asked = Question(
        min_size=2, max_size=max_size, room=room, top=top, label_starts=np.array([1, len(counts)]),
        histogram_starts=np.array([0, len(baskets) + 2]), floors=np.array([least]), basket_weights=NONE,
        spent=NONE, stop=NONE, maximal=False, min_values=NONE, patience=NONE,
    )  # fmt: skip
    outcomes = []
    for leaders in dealt:
        own = [[x for x in b if x <= max(leaders)] for b in baskets if set(b) & set(leaders)]
        batches = (pa.array(own[at : at + 7], pa.list_(pa.int32())) for at in range(0, len(own), 7))
        held = flat.of_lists(batches, RESOURCES)
        outcomes.append(shard.mine(items, asked, None, held, np.array(leaders), len(dealt)))
        if outcomes[-1].failure:
            raise outcomes[-1].failure
    asked = asked._replace(floors=np.array([max(outcome.floors[0] for outcome in outcomes)]))
    links = [part for outcome in outcomes for part in outcome.links if len(part)]
    names = expand.Names(labels, labels, zeros, zeros, zeros)
    rows = [r for b in expand.itemsets(links, names, asked, None, RESOURCES) for r in b.to_pylist()]
    found = {tuple(row["item_ids"]): row["counts"] for row in rows}
    assert len(found) == len(rows)
    return found, sum(outcome.itemsets for outcome in outcomes), asked.floors[0]


@pytest.fixture(params=[10**6, 100, 0], ids=["light", "some heavy", "all heavy"])
def lines(request, monkeypatch):
    """How many lines a leader may have."""
    monkeypatch.setattr(shard, "_BYTES_PER_LINE", RESOURCES.memory // (request.param + 0.5))
    monkeypatch.setattr(flat, "SLICE_ROWS", 60)


def random_baskets(rng):
    baskets = [{x for x in range(2, 9) if rng.random() < 1.5 / x} for _ in range(60)]
    # 1 is in every basket, and 3 in all that hold 6.
    return [sorted({1, *b, *([3] if 6 in b else [])}) for b in baskets]


@pytest.mark.parametrize("seed", range(4))
def test_shards_find_what_brute_force_does(seed, lines):
    baskets = random_baskets(rng := random.Random(seed))
    least, most = rng.randint(1, 5), rng.choice([2, 3, 99])
    found, spent, _ = mined(baskets, least, [[1, 2, 3, 4], [5, 6], [7, 8]], most)
    expected = oracle.frequent(baskets, min_count=least, max_size=most)
    assert found == {x: n for x, n in expected.items() if len(x) > 1}
    assert spent == len(found)


def test_a_floor_for_the_top_loses_none_of_the_top(lines):
    baskets = random_baskets(random.Random(7))
    found, _, floor = mined(baskets, 2, [[1, 2, 3, 4], [5, 6, 7, 8]], top=5)
    larger = Counter({x: n for x, n in oracle.counts(baskets, 99).items() if len(x) > 1})
    assert floor <= larger.most_common(5)[-1][1]
    assert found == {x: n for x, n in larger.items() if n >= floor}


def test_items_that_always_go_together_are_refused_at_once(lines):
    with pytest.raises(workers.TooMany) as reached:
        mined([list(range(1, 81))] * 3, 2, [[80]])
    assert (len(reached.value.labels), reached.value.count) == (80, 3)


def test_leaders_are_dealt_by_their_work():
    work = np.array([1, 1, 1, 1, 4, 2, 2, 4]) * 10**6
    dealt = shards._deal(np.arange(1, 9), work, parallelism=4)
    assert [own.tolist() for own in dealt] == [[1, 2, 3, 4], [5], [6, 7], [8]]
    assert len(shards._deal(np.arange(1, 9), work / 10**3, parallelism=4)) == 1
