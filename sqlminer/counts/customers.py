"""Whose each basket is, and how alike a customer's trips are."""

from dataclasses import replace

from sqlminer.counts.counter import counter_for
from sqlminer.db.base import Database
from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Column, Table
from sqlminer.records import Baskets, Shape

CUSTOMERS = Topic("customers")


def numbered(db: Database, baskets: Baskets) -> Table:
    problem = "--customer must be the same on all of a basket's rows. See the baskets {examples}."
    db.check(CUSTOMERS.shared_baskets(baskets=baskets.baskets), problem)
    return db.table(CUSTOMERS.numbered(baskets=baskets.baskets))


def squares(
    db: Database,
    baskets: Baskets,
    rules: Rows,
    itemsets: Rows,
    shape: Shape,
    in_all_groups: bool = False,
) -> Call:
    """The sums behind each rule's design effect. `itemsets` hold the rules' own and their antecedents."""
    id = Column("rule_key" if in_all_groups else "rule_id")
    keyed = db.table(CUSTOMERS.of_rules(rules=rules, id=id))
    wanted = db.table(CUSTOMERS.wanted(itemsets=itemsets, rules=keyed))
    counter = counter_for(db, baskets, wanted, replace(shape, sums_weights=False))
    tallies = counter.tally(numbered(db, baskets), in_all_groups)
    return CUSTOMERS.squares(rules=keyed, tallies=tallies, baskets=baskets.baskets)
