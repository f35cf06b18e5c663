"""The baskets by size and month, and what those alone would make of a pair."""

from dataclasses import dataclass
from functools import cached_property

from sqlminer.db.base import Database
from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Table
from sqlminer.records import Baskets

STRATA = Topic("strata")


@dataclass(frozen=True)
class Strata:
    db: Database
    baskets: Baskets
    #: An expression over a basket.
    month: object

    def expected(self, paired: Rows, counts: Rows | None = None) -> Call:
        """`counts` must cover the items of the pairs."""
        counts = counts or self.counts(STRATA.members(paired=paired))
        return STRATA.expected(paired=paired, counts=counts, groups=self.baskets.groups)

    def counts(self, wanted: Rows) -> Table:
        """Of some items, in each stratum."""
        if not self.baskets.engine.is_kernel:
            counts = STRATA.counts(held=self.held, strata=self.of_baskets, wanted=wanted)
            return self.db.gather(counts)
        from sqlminer.counts import in_kernel

        parts = in_kernel.stratum_counts(self.db, self.baskets, wanted, self.leaves, self.month)
        return self.db.table(STRATA.summed(slice_counts=parts))

    @cached_property
    def of_baskets(self) -> Table:
        return self.db.table(self.by(self.month))

    def by(self, season: object) -> Call:
        """Each basket's stratum, with another expression in place of the month."""
        baskets = self.baskets.baskets
        return STRATA.of_baskets(held=self.held, leaves=self.leaves, baskets=baskets, month=season)

    @cached_property
    def held(self) -> Table:
        held = self.baskets.occurrences.table
        return self.db.table(STRATA.held(occurrences=held)) if self.baskets.repeats else held

    @property
    def leaves(self) -> Call | None:
        return STRATA.leaves(items=self.baskets.items) if self.baskets.ancestors else None
