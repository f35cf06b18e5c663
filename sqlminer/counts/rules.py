"""Counts given rules: a model's on other baskets, or the user's own."""

from dataclasses import replace

from sqlminer.counts import customers
from sqlminer.counts.counter import counter_for
from sqlminer.counts.strata import STRATA, Strata
from sqlminer.db.base import Database
from sqlminer.db.steps import Call, Rows, Topic
from sqlminer.db.values import Table
from sqlminer.records import Baskets, Shape

GIVEN_RULES = Topic("given_rules")


def count(db: Database, baskets: Baskets, rules: Table, shape: Shape) -> Call:
    sides, wanted = _sides(db, baskets, rules)
    tallies = counter_for(db, baskets, wanted, replace(shape, sums_weights=False)).tally()
    return GIVEN_RULES.counts(rules=rules, sides=sides, tallies=tallies)


def count_habits(db: Database, baskets: Baskets, rules: Table, shape: Shape) -> Call:
    return customers.squares(db, baskets, rules, _sides(db, baskets, rules)[1], shape)


def count_expected(strata: Strata, rules: Table) -> Call:
    """What basket size and the month would make of each rule of two items."""
    _, wanted = _sides(strata.db, strata.baskets, rules)
    return strata.expected(strata.db.table(STRATA.paired(itemsets=wanted)))


def _sides(db: Database, baskets: Baskets, rules: Table) -> tuple[Table, Table]:
    """Each rule's itemset and two sides; and the different itemsets among those."""
    sides = db.table(GIVEN_RULES.sides(rules=rules, items=baskets.items, groups=baskets.groups))
    return sides, db.table(GIVEN_RULES.wanted(sides=sides))


def count_gone(db: Database, baskets: Baskets, previous: Table, rules: Rows, shape: Shape) -> Call:
    """The rules of the run before that this one lacks. A lifespan rule has no window to be counted in."""
    gone = GIVEN_RULES.gone(previous=previous, rules=previous if shape.lifespan else rules)
    return count(db, baskets, db.table(gone), shape)
