"""The kernel's search, with its leaders dealt to a cluster's tasks. The driver expands their links."""

from functools import cached_property, partial
from typing import cast

import numpy as np

from sqlminer.db.cluster import Cluster
from sqlminer.encode import shards
from sqlminer.kernel import shard, workers
from sqlminer.kernel.compiled import Ints
from sqlminer.kernel.resources import Resources
from sqlminer.kernel.search import Items, Question
from sqlminer.search.in_kernel import Kernel


class ClusterKernel(Kernel):
    @cached_property
    def resources(self) -> Resources:
        return Resources(*cast(Cluster, self.space.db).driver.share_with_kernel())

    def _links(self, items: Items, asked: Question, first: int) -> list[Ints]:
        """Tasks cannot tell each other what they have spent. So one that finds far more than its
        share of the budget only says how much, and is asked again if the sum fits.
        """
        links: list[Ints] = []
        for leaders in self._rounds(first):
            outcomes = self._run(items, asked, self._above_floors(leaders), 4 * asked.room)
            asked.spent[0] += sum(outcome.itemsets for outcome in outcomes)
            if asked.spent[0] > asked.room:
                raise workers.TooMany([max(outcomes, key=lambda o: o.itemsets).leaders[0]], 0)
            if silent := [outcome.leaders for outcome in outcomes if outcome.links is None]:
                outcomes += self._run(items, asked, np.sort(np.concatenate(silent)), None)
            links += (part for outcome in outcomes for part in outcome.links or () if len(part))
        return links

    def _run(
        self, items: Items, asked: Question, leaders: Ints, most_links: int | None
    ) -> list[shard.Outcome]:
        space, task = self.space, partial(shard.mine, items, asked, most_links)
        held = space.occurrences.table
        outcomes = shards.run(space.db, held, space.shape, self.about, leaders, task)
        for outcome in outcomes:
            if outcome.failure:
                raise outcome.failure
            np.maximum(self.floors, outcome.floors, out=self.floors)
        return outcomes
