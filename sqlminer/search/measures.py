"""Each measure as an order, a bound and a score."""

from functools import partial

from sqlminer.counts.counter import counter_for, refuse_too_many_lines
from sqlminer.counts.in_sql import matched_items
from sqlminer.db.base import Database
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.options import Options
from sqlminer.records import Baskets, Clock, Measure, Shape

CLASSES, TEMPORAL = Topic("classes"), Topic("temporal")
WEIGHTED, ITEM_SUPPORTS = Topic("weighted"), Topic("item_supports")
VALUE, FUZZY = Topic("value"), Topic("fuzzy")


def choose(db: Database, baskets: Baskets, clock: Clock, options: Options, shape: Shape) -> Measure:
    if shape.lifespan:
        return _lifespans(db, baskets, clock, options)
    if shape.per_item:
        return _per_item(db, baskets, options)
    min_support, any_order = options.min_support or 0.0, partial(CLASSES.support_order, chosen=None)
    cut = (options.min_value if shape.by_value else options.min_weighted_support) or 0.0

    def by_lines(found: Rows) -> Call:
        found = db.table(ANY.everything(source=found))
        refuse_too_many_lines(db, found, "--value" if shape.by_value else "--fuzzy", options)
        if shape.by_value:
            return VALUE.score(found=found, values=counter_for(db, baskets, found, shape).values())
        matched, held = matched_items(db, baskets, found, shape), baskets.occurrences.table
        return FUZZY.score(
            found=found, matched_items=matched, occurrences=held, groups=baskets.groups
        )

    if shape.by_value or shape.fuzzy:
        return Measure(VALUE.order if shape.by_value else any_order, by_lines, cut, min_support)
    if shape.weighted and shape.downward_closed:
        score = partial(WEIGHTED.basket_score, groups=baskets.groups)
        return Measure(WEIGHTED.basket_order, score, cut, min_support)
    if shape.weighted:
        return _item_weights(baskets, options, cut, min_support)
    return Measure(
        any_order, partial(CLASSES.support_score, groups=baskets.groups), cut=min_support
    )


def _lifespans(db: Database, baskets: Baskets, clock: Clock, options: Options) -> Measure:
    min_granules, min_share = options.duration
    granules = db.table(TEMPORAL.granules(baskets=baskets.baskets))
    held, dates = baskets.occurrences.table, baskets.shelf_dates
    intervals = TEMPORAL.observed(occurrences=held, baskets=baskets.baskets, granules=granules)
    if dates:
        intervals = TEMPORAL.shelved(observed=intervals, shelf_dates=dates, granules=granules)
    lifespans = db.gather(
        TEMPORAL.lifespans(
            intervals=intervals,
            granules=granules,
            obsolete_before=clock.obsolete_before,
            min_granules=min_granules,
            min_share=min_share,
        )
    )
    return Measure(
        order=partial(TEMPORAL.order, lifespans=lifespans),
        anchors=lambda pairs, _: TEMPORAL.anchors(level=pairs, lifespans=lifespans),
        score=partial(TEMPORAL.score, lifespans=lifespans),
        cut=options.min_support or 0.0,
        lifespans=lifespans,
        granules=granules,
    )


def _per_item(db: Database, baskets: Baskets, options: Options) -> Measure:
    counts, listed, least = baskets.item_counts, baskets.item_supports, options.min_support or 0.0
    needs = db.table(
        ITEM_SUPPORTS.listed_needs(item_counts=counts, item_supports=listed)
        if listed
        else ITEM_SUPPORTS.relative_needs(
            item_counts=counts, share=options.relative_support, min_support=least
        )
    )
    order, score = ITEM_SUPPORTS.order, ITEM_SUPPORTS.score
    return Measure(partial(order, item_needs=needs), partial(score, item_needs=needs), cut=1.0)


def _item_weights(baskets: Baskets, options: Options, cut: float, min_support: float) -> Measure:
    weights, weighting = baskets.item_weights, options.weighting or "mean"
    bound = {"weighting": weighting, "longest": float(options.max_size or 2**31)}
    return Measure(
        order=partial(WEIGHTED.item_order, item_weights=weights, **bound),
        anchors=lambda pairs, ranked: WEIGHTED.anchors(level=pairs, ranked=ranked, **bound),
        score=partial(
            WEIGHTED.item_score, item_weights=weights, groups=baskets.groups, weighting=weighting
        ),
        cut=cut,
        min_support=min_support,
    )
