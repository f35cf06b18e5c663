"""The sums that tell how alike a customer's trips are, for verdicts."""

from dataclasses import replace

from sqlminer.counts import customers
from sqlminer.counts.counter import counter_for
from sqlminer.db.base import Database
from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Column
from sqlminer.records import Baskets, Shape

HABITS = Topic("habits")


def squares(
    db: Database,
    baskets: Baskets,
    rules: Rows,
    itemsets: Rows,
    shape: Shape,
    in_all_groups: bool = False,
) -> Call:
    """For each rule and group. `itemsets` hold the rules' own and their antecedents."""
    id = Column("rule_key" if in_all_groups else "rule_id")
    keyed = db.table(HABITS.of_rules(rules=rules, id=id))
    wanted = db.table(HABITS.wanted(itemsets=itemsets, rules=keyed))
    buyers = customers.numbered(db, baskets)
    tallies = counter_for(db, baskets, wanted, replace(shape, carried=False)).tally(
        buyers, in_all_groups
    )
    return HABITS.squares(rules=keyed, tallies=tallies, baskets=baskets.baskets)
