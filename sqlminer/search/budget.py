"""Stops a search before it fills memory, and says why."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb

from sqlminer.db.steps import ANY, Call, Topic
from sqlminer.db.values import Argument, Table
from sqlminer.errors import SqlminerError, counted, listing
from sqlminer.options import Options
from sqlminer.search.space import Space

CLASSES, SCRIPT, VALUE = Topic("classes"), Topic("script"), Topic("value")
SELECT = Topic("select")
# Fewer items than this, in the same baskets, do not explain an explosion.
_TELLING_ITEMS = 12


@dataclass
class Budget:
    space: Space
    limit: int
    max_size: int | None
    #: Whether all subsets of items that always go together are sure to be found.
    foresees: bool = True
    spent: int = 0
    tables: tuple[Table, ...] = ()

    @property
    def room(self) -> int:
        return self.limit - self.spent

    @property
    def most_rows(self) -> int | None:
        """A LIMIT at which a level shows that it is too large. Spark takes none beyond 32 bits."""
        return self.room + 1 if self.room < 2**31 - 1 else None

    def spend(self, itemsets: Table, size: int | None) -> None:
        """Count a level's itemsets or, without a size, a whole result."""
        self.spent += itemsets.rows
        self.tables += (itemsets,)
        if self.room < 0:
            raise self._overrun(size)
        if not self.space.db.live:
            counts = tuple(ANY.count_rows(source=table) for table in self.tables)
            over = SCRIPT.over_budget(counts=counts, most=self.limit)
            self.space.db.check(over, str(self._overrun(size)))

    def within_size(self, rows: Call, size: int) -> Call:
        """A function has every level written out, and its caller says where to stop."""
        if isinstance(self.max_size, Argument):
            return SELECT.up_to(rows=rows, size=size, max_size=self.max_size)
        return rows

    def _overrun(self, size: int | None) -> SqlminerError:
        if size:
            return self.refusal(f"it got there among itemsets of {counted(size, 'item')}")
        if self.space.shape.condensed:
            return self.refusal("that many are left to keep")
        return self.refusal("that many come with the top ones", "Lower --top")

    def affords_subsets(self, items: int, beside: int) -> bool:
        """Whether there is room for every set of two or more `items`, added to `beside` others."""
        most = min(items, (self.max_size or items + beside) - beside, 64)
        subsets = sum(comb(items, size) for size in range(2, most + 1))
        # Items of a hierarchy go together, and yet may not share an itemset.
        return subsets <= self.room or not self.foresees or bool(self.space.baskets.clashes)

    def patience(self, lines_per_itemset: int, passes: int) -> Call:
        """How many `lines` a search by value may read. On dense data it would never end."""
        lines = float(lines_per_itemset * max(self.limit, Options.max_itemsets))
        return VALUE.patience(item_counts=self.space.item_counts, lines=lines, passes=passes)

    def loose_bounds(self, group_id: int | None = None) -> SqlminerError:
        return self.refusal(
            "too many could reach this value", "Raise --min-count or --min-value", group_id
        )

    def shared_items(
        self, baskets: int, items: int, item_ids: Sequence[int], group_id: int
    ) -> SqlminerError:
        if self.space.shape.by_value:
            return self.loose_bounds(group_id)
        if items < _TELLING_ITEMS or self.space.shape.condensed:
            return self.refusal("the data is dense at this support", group_id=group_id)
        rows = self.space.db.rows(
            CLASSES.labels(items=self.space.baskets.items, item_ids=tuple(item_ids[:3]))
        )
        labels = [row.label for row in rows]
        return self.refusal(
            f"{counted(baskets, 'basket')} {'holds' if baskets == 1 else 'share'} {items} or more "
            f"items ({listing(labels)}, ...), and every subset of those counts",
            f"Set --min-count above {baskets:,} or raise the support"
            + (", use --keep closed" if self.space.shape.plain else ""),
            group_id,
        )

    def refusal(
        self,
        cause: str,
        remedy: str = "Raise --min-support or --min-count",
        group_id: int | None = None,
    ) -> SqlminerError:
        names, groups = self.space.baskets.group_names, self.space.baskets.groups
        title = CLASSES.group_title(group_names=names, groups=groups, group_id=group_id)
        if names and (group := self.space.db.peek(title)):
            named = f"{group.title} ({counted(group.baskets, 'basket')})"
            cause = (
                f"in {named}, {cause}" if group_id else f"{cause}; the smallest group is {named}"
            )
        return SqlminerError(
            f"The search would pass {self.limit:,} itemsets: {cause}. {remedy}, lower --max-size "
            f"(3 or 4 is plenty for most rules),{' use --top,' if self.foresees else ''} or raise --max-itemsets."
        )
