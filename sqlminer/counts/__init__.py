"""From Found to Counts: what the views need besides the frequent itemsets."""

from dataclasses import replace

from sqlminer.counts import customers, habits, in_sql, partners, sides
from sqlminer.counts.counter import WAYS_OUT, cells, counter_for, refuse_too_many_lines
from sqlminer.counts.strata import stratum_counts
from sqlminer.db.base import Database
from sqlminer.db.steps import Rows, Topic
from sqlminer.db.values import Column, Table
from sqlminer.errors import log
from sqlminer.options import Options
from sqlminer.records import Baskets, Clock, Counts, Found, RuleCounts, Shape

COUNTING, SIDES, NEGATIVE = Topic("counting"), Topic("sides"), Topic("negative")
STRATA = Topic("strata")


def count(
    db: Database, baskets: Baskets, found: Found, clock: Clock, options: Options, shape: Shape
) -> Counts:
    has_rules = options.max_consequent > 0
    wider = (
        sides.widen(db, baskets, found, options, shape)
        if options.require and has_rules and not shape.condensed
        else None
    )
    unknown = has_rules and (shape.constrained or not shape.downward_closed)
    buyers = customers.numbered(db, baskets) if options.customer else None
    return Counts(
        sides=sides.count_sides(db, baskets, found, wider or found.frequent, options, shape)
        if unknown
        else None,
        wider=wider,
        values=_values(db, baskets, found, options, shape) if options.value else None,
        negative=_negative(db, baskets, found, options, shape) if options.negative else None,
        expected=_expected(db, baskets, found, clock) if shape.judged else None,
        floors=_floors(baskets, found, shape) if shape.judged else None,
        customers=_customers(db, baskets, found, buyers, options, shape)
        if buyers and has_rules
        else None,
        next_purchases=customers.next_purchases(db, baskets, buyers, found, clock, options)
        if buyers and options.within
        else None,
        partners=partners.partners(db, baskets, options.partners, shape)
        if options.partners
        else None,
    )


def count_rules(
    db: Database,
    rules: Rows,
    baskets: Baskets,
    found: Found,
    counts: Counts,
    clock: Clock,
    options: Options,
    shape: Shape,
) -> RuleCounts:
    result, unweighted = RuleCounts(), replace(shape, carried=False)

    def parts(some: Rows) -> Rows:
        return db.table(
            SIDES.of_rules(
                shape,
                rules=some,
                groups=baskets.groups,
                frequent=found.frequent,
                sides=counts.sides,
            )
        )

    if options.period:
        log.info("Counting the rules by period")
        periods = cells(baskets, clock.period)
        by_period = counter_for(db, baskets, parts(rules), unweighted).tally(periods)
        result = replace(result, periods=COUNTING.cell_sizes(cells=periods), by_period=by_period)
    if shape.grouped:
        log.info("Comparing the groups")
        compared = db.table(SIDES.compared(rules=rules, most=options.compare))
        wanted = db.table(SIDES.of_no_group(itemsets=parts(compared), groups=baskets.groups))
        by_group = counter_for(db, baskets, wanted, unweighted).tally(
            cells(baskets, Column("group_id")), in_all_groups=True
        )
        result = replace(
            result, compared=compared, by_group=by_group, notes=(SIDES.coverage(compared=compared),)
        )
        if shape.has_customers:
            squares = habits.squares(db, baskets, compared, wanted, shape, in_all_groups=True)
            result = replace(result, habits=squares)
    return result


def _expected(db: Database, baskets: Baskets, found: Found, clock: Clock) -> Rows:
    paired = db.table(STRATA.paired(frequent=found.frequent))
    counts = stratum_counts(db, baskets, paired, clock.month)
    return STRATA.expected(paired=paired, counts=counts, groups=baskets.groups)


def _floors(baskets: Baskets, found: Found, shape: Shape) -> Rows:
    floors = STRATA.floors(
        classes=found.measure.order(item_counts=baskets.item_counts), thresholds=found.thresholds
    )
    return STRATA.tested(floors=floors, item_counts=baskets.item_counts)


def _values(db: Database, baskets: Baskets, found: Found, options: Options, shape: Shape) -> Rows:
    refuse_too_many_lines(db, found.frequent, "--value", options)
    log.info("Adding up values")
    return counter_for(db, baskets, found.frequent, shape).values()


def _customers(
    db: Database, baskets: Baskets, found: Found, buyers: Table, options: Options, shape: Shape
) -> Rows:
    refuse_too_many_lines(db, found.frequent, "--customer", options)
    log.info("Counting customers")
    wanted = COUNTING.with_rules(frequent=found.frequent)
    return counter_for(db, baskets, wanted, replace(shape, carried=False)).distinct(buyers)


def _negative(db: Database, baskets: Baskets, found: Found, options: Options, shape: Shape) -> Rows:
    problem = f"--negative would test {{examples}} pairs of an itemset and an item, over twice --max-itemsets. {WAYS_OUT}"
    db.check(NEGATIVE.volume(frequent=found.frequent, most=2.0 * options.max_itemsets), problem)
    log.info("Counting for negative rules")
    matched = in_sql.match(db, baskets, found.frequent, None, shape)
    return NEGATIVE.counts(
        shape,
        frequent=found.frequent,
        matches=db.table(matched.matches),
        item_words=matched.item_words,
        groups=baskets.groups,
        min_chi_square=3.841 if options.min_chi_square is None else options.min_chi_square,
    )
