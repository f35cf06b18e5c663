"""Counts given itemsets, whatever their support: rules' sides, periods, negative rules."""

from sqlminer.db.base import Database
from sqlminer.db.templates import Table
from sqlminer.errors import SqlminerError, counted, log
from sqlminer.mining.measures import Measure
from sqlminer.options import Options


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


def count_sides(db: Database, measure: Measure) -> Table:
    """Count the antecedents and consequents that the search had no reason to count."""
    log.info("Counting the rules' sides")
    db.table("counting/masks", antecedents=True)
    db.table("counting/sides")
    db.table("counting/known_sides", known=db.names["frequent"])
    wanted = db.view("counting/unknown_sides", "wanted")
    cells = db.view("temporal/segments" if db.names.get("lifespan") else "counting/one_cell")
    tally(db, wanted, cells)
    sides = db.table("counting/counted_sides")
    return db.table(measure.score, "counted_sides", found=sides) if db.names["weighted"] else sides


def count_negatives(db: Database, options: Options) -> None:
    """Count every frequent itemset with every frequent item outside it."""
    candidates = db.row("negative/volume").candidates
    if candidates > 2 * options.max_itemsets:
        raise SqlminerError(
            f"--negative would test {candidates:,} pairs of an itemset and an item, over twice "
            "--max-itemsets. Raise the support, lower --max-size, or raise --max-itemsets."
        )
    log.info("Counting %s for negative rules", counted(candidates, "candidate"))
    match(db, db.names["frequent"], db.view("counting/one_cell"))
    db.table("counting/matches")
    least = options.min_chi_square
    db.table("negative/counts", "negative_counts", min_chi_square=3.841 if least is None else least)


def count_by_period(db: Database) -> None:
    log.info("Counting the rules by period")
    tally(db, db.table("counting/rule_parts"), db.view("temporal/periods"))
