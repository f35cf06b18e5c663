"""Counts given itemsets, whatever their support: rules' sides, periods, values, negative rules."""

from sqlminer.db.base import Database
from sqlminer.db.templates import Table
from sqlminer.errors import log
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
    known = _widen(db, measure) if db.names.get("required") else db.names["frequent"]
    db.table("counting/masks", frequent=known, antecedents=True)
    db.table("counting/sides", frequent=known)
    db.table("counting/known_sides", known=known)
    wanted = db.view("counting/unknown_sides", "wanted")
    cells = db.view("temporal/segments" if db.names.get("lifespan") else "counting/one_cell")
    tally(db, wanted, cells)
    sides = db.table("counting/counted_sides")
    return db.table(measure.score, "counted_sides", found=sides) if db.names["weighted"] else sides


def _widen(db: Database, measure: Measure) -> Table:
    """The frequent itemsets with and without their required items: a rule is redundant, or not,
    whatever was required."""
    family = db.names["frequent"]
    for nth in range(1, db.names["required_count"] + 1):
        family = db.table("constraints/without", family=family, nth=nth)
    tally(db, family, db.view("counting/one_cell"))
    db.view(measure.score, "scored", found=db.view("counting/counted"))
    return db.table("measures/frequent", "wider")


def add_up_values(db: Database, options: Options) -> None:
    db.check(
        "value/volume",
        "--value would add up {examples} values, over 100 times --max-itemsets. "
        "Raise the support, lower --max-size, or raise --max-itemsets.",
        most=100.0 * options.max_itemsets,
    )
    log.info("Adding up values")
    match(db, db.view("value/wanted"), db.view("value/cells"))
    db.table("value/values")


def index_items(db: Database) -> None:
    """Make `item_words` for all items of frequent itemsets."""
    db.table("counting/places", cells=db.view("counting/one_cell"), carried=False)
    db.table("counting/item_words", wanted=db.names["frequent"], carried=False)


def count_negatives(db: Database, options: Options) -> None:
    """Count every frequent itemset with every frequent item outside it."""
    db.check(
        "negative/volume",
        "--negative would test {examples} pairs of an itemset and an item, over twice "
        "--max-itemsets. Raise the support, lower --max-size, or raise --max-itemsets.",
        most=2.0 * options.max_itemsets,
    )
    log.info("Counting for negative rules")
    match(db, db.names["frequent"], db.view("counting/one_cell"))
    db.table("counting/matches")
    least = options.min_chi_square
    db.table("negative/counts", "negative_counts", min_chi_square=3.841 if least is None else least)


def count_by_period(db: Database) -> None:
    log.info("Counting the rules by period")
    tally(db, db.table("counting/rule_parts"), db.view("temporal/periods"))
