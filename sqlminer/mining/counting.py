"""Counts given itemsets, whatever their support: rules' sides, and rules by period."""

from sqlminer.db.base import Database
from sqlminer.db.templates import Table
from sqlminer.errors import log


def match(db: Database, wanted: Table, cells: Table) -> Table:
    """Bitmaps of the baskets that hold each wanted itemset. No word spans two cells."""
    db.bind(wanted=wanted, cells=cells)
    db.table("counting/places")
    db.table("counting/item_words")
    db.table("counting/members")
    return db.view("counting/matches")


def tally(db: Database, wanted: Table, cells: Table) -> Table:
    match(db, wanted, cells)
    return db.table("counting/tallies")


def count_sides(db: Database) -> Table:
    """Count the antecedents and consequents that the search had no reason to count."""
    log.info("Counting the rules' sides")
    db.table("counting/masks", antecedents=True)
    db.table("counting/sides")
    db.table("counting/known_sides", known=db.names["frequent"])
    wanted = db.view("counting/unknown_sides", "wanted")
    cells = db.view("temporal/segments" if db.names.get("lifespan") else "counting/one_cell")
    tally(db, wanted, cells)
    return db.table("counting/counted_sides")


def count_by_period(db: Database) -> None:
    log.info("Counting the rules by period")
    tally(db, db.table("counting/rule_parts"), db.view("temporal/periods"))
