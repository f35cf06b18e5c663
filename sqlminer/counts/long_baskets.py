"""The guard that a step asks before it lists the pairs in each basket."""

from sqlminer.db.base import Database
from sqlminer.db.steps import Rows, Topic
from sqlminer.records import Baskets, Shape

PAIRS = Topic("pairs")
#: One basket of this many items has 12.5 million pairs.
MOST_ITEMS = 5000


def refuse(
    db: Database,
    baskets: Baskets,
    shape: Shape,
    asker: str,
    paired: Rows | None = None,
    occurrences: Rows | None = None,
    remedy: str = "",
    most: int = MOST_ITEMS,
) -> None:
    """Stop if a basket is too long for the `asker`, which is named as the user knows it.

    A step that pairs only some items gives them as `paired`, by group_id and item_id; one that
    reads only some baskets gives their `occurrences`.
    """
    if not db.may_exceed(baskets.items, most):
        return
    too_long = PAIRS.too_long(
        shape,
        occurrences=occurrences or baskets.occurrences.table,
        baskets=baskets.baskets,
        paired=paired,
        most=most,
    )
    db.check(
        too_long,
        f"{asker} pairs at most {most:,} items of one basket. These baskets have more: "
        f"{{examples}}. Leave them out, as with --where, or check --basket. {remedy}".rstrip(),
    )
