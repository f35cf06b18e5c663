"""Random baskets that hold patterns, and the many ways in which they can reach the miner."""

import random
from contextlib import nullcontext
from unittest import mock

import pyarrow as pa
from hypothesis import strategies as st

import sqlminer
from sqlminer.db.duck import DuckDB

LETTERS = "ABCDEFG"


class Planted(list):
    """Baskets of letters. Most hold one of a few patterns, with items lost, added or repeated."""

    def __init__(self, seed):
        rng = self.rng = random.Random(seed)
        self.seed = seed
        patterns = [rng.sample(LETTERS, size) for size in (rng.randint(3, 5), 2, rng.randint(2, 4))]
        size = rng.choice(
            [rng.randint(4, 25), rng.randint(4, 25), rng.randint(60, 70), rng.randint(130, 260)]
        )
        for _ in range(size):
            pattern = rng.choices([*patterns, []], [6, 2, 2, 1])[0]
            self.append(
                [i for i in pattern if rng.random() < 0.9]
                + rng.choices(LETTERS, k=rng.randrange(3))
            )
        # Some letters are on sale for a part of the time only.
        self.times = [rng.randint(1, 12) for _ in self]
        for letter in rng.sample(LETTERS, 3):
            first, last = rng.randint(1, 5), rng.randint(7, 12)
            for time, basket in zip(self.times, self, strict=True):
                basket[:] = [i for i in basket if i != letter or first <= time <= last]
        self.weights = [rng.choice([0, 0.1, 1, 1, 2.5, 7]) for _ in self]
        self.text_keys, self.shuffled, self.sliced = (rng.random() < 0.4 for _ in range(3))

    def table(self, **more):
        """A row per basket and item: b, i, the basket's time t and weight w, and more columns."""
        columns = {"t": self.times, "w": self.weights, **more}
        rows = [(at, item) for at, basket in enumerate(self) for item in basket or [None]]
        if self.shuffled:
            random.Random(self.seed).shuffle(rows)
        return pa.table(
            {
                "b": [f"order {at}" if self.text_keys else 3 * at - 7 for at, _ in rows],
                "i": pa.array([item for _, item in rows], pa.string()),
                **{name: [values[at] for at, _ in rows] for name, values in columns.items()},
            }
        )

    def mine(self, table=None, **options):
        slices = mock.patch.object(DuckDB, "slices", lambda *_: 3) if self.sliced else nullcontext()
        with slices:
            return sqlminer.mine(
                self.table() if table is None else table, basket="b", item="i", **options
            )

    def __repr__(self):
        return f"Planted({self.seed})"


planted = st.integers(0, 2**20).map(Planted)
#: Low enough that the patterns pass. Twentieths often equal a support exactly.
supports = st.sampled_from([0.05, 0.1, 0.125, 0.15, 0.2, 0.25])
confidences = st.sampled_from([0.1, 0.25, 0.5, 0.6, 0.75])
