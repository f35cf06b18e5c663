"""Counts every pair of some items, in either engine, and hands over those that may be findings."""

from collections.abc import Iterable
from functools import partial
from typing import Any, cast

from sqlminer.counts import long_baskets
from sqlminer.counts.strata import STRATA, Strata
from sqlminer.db.duck import DuckDB
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Table
from sqlminer.encode.choice import HEAVY_PAIRS
from sqlminer.errors import SqlminerError, log
from sqlminer.options import Options
from sqlminer.records import Shape

ALL_PAIRS = Topic("all_pairs")
#: A pair that is rarer than this is tested only if it is frequent.
LOWEST_FLOOR = 5
#: The floor is doubled until the baskets hold no more pairs than this.
_MOST_PAIRS = 2_000_000_000


def raised_floor(strata: Strata, counts: Table, least_counts: Rows, shape: Shape) -> Call | None:
    """The query for an open run's floor, unless the lowest is sure to do."""
    db, baskets = strata.db, strata.baskets
    # A stratum says how many items a basket has, but not how many ancestors.
    work = None if baskets.ancestors else db.peek(ALL_PAIRS.most_work(counts=counts))
    if work and work.pairs <= _MOST_PAIRS:
        return None
    doubled = ALL_PAIRS.floor(
        shape,
        held=strata.held,
        baskets=baskets.baskets,
        item_counts=baskets.item_counts,
        least_counts=least_counts,
        lowest=LOWEST_FLOOR,
        most=_MOST_PAIRS,
    )
    return ANY.everything(source=db.gather(doubled))


def promising(strata: Strata, tested: Table, counts: Table, options: Options, shape: Shape) -> Rows:
    """Rows of group_id, a, b and count, among which are all the findings."""
    log.info("Testing all pairs")
    db, baskets = strata.db, strata.baskets
    shares = ALL_PAIRS.shares(counts=counts, tested=tested)
    work = ALL_PAIRS.most_work(counts=counts)
    engine = baskets.engine
    if engine.name == "fpgrowth" or (engine.on_trial and db.row(work).pairs > HEAVY_PAIRS):
        return _in_kernel(strata, tested, shares, options, shape)
    remedy = "Or give --top or a support, or use --engine fpgrowth."
    long_baskets.refuse(db, baskets, shape, "The test of all pairs in SQL", tested, remedy=remedy)
    sliced, stored = baskets.occurrences.sliced, db.table(shares)
    parts = [
        ALL_PAIRS.counts(
            held=STRATA.held(occurrences=slice) if sliced else strata.held,
            baskets=baskets.baskets,
            tested=tested,
            strata=strata.of_baskets,
            shares=stored,
            sliced=sliced,
        )
        for _, slice in baskets.occurrences.slices()
    ]
    return ALL_PAIRS.promising(
        counts=db.union([*map(db.table, parts)]) if sliced else parts[0],
        tested=tested,
        sliced=sliced,
        min_confidence=options.min_confidence,
    )


def _in_kernel(
    strata: Strata, tested: Table, shares: Call, options: Options, shape: Shape
) -> Table:
    import numpy as np
    import pyarrow as pa

    from sqlminer.kernel import standing

    db = cast(DuckDB, strata.db)

    def by_rank(rows: Call) -> dict[str, Any]:
        table = db.arrow(rows)
        order = np.argsort(table["rank"], kind="stable")
        return {name: np.array(table[name])[order] for name in table.column_names}

    # Labels are ranks, which start at 1.
    about = {n: np.append(0, c) for n, c in by_rank(ANY.everything(source=tested)).items()}
    spread = by_rank(shares)
    confident = np.floor(about["count"] * options.min_confidence * (1 - 1e-9)).astype(np.int64)
    items = standing.Items(
        least=np.maximum(about["floor"], confident),
        bound=about["bound"].astype(float),
        starts=np.searchsorted(spread["rank"], np.arange(tested.rows + 2)),
        strata=np.searchsorted(np.unique(spread["stratum"]), spread["stratum"]),
        counts=spread["count"],
        shares=spread["share"],
    )
    found, most = [np.empty((0, 3), np.int64)], max(options.max_itemsets, Options.max_itemsets)
    for rows in _screened(strata, about, items, shape):
        found.append(rows)
        if sum(map(len, found)) > most:
            raise SqlminerError(
                f"Over {most:,} pairs stand out. Give --top or a support, or raise --max-itemsets."
            )
    rarer, commoner, together = np.concatenate(found).T
    ids = about["item_id"]
    columns = [about["group_id"][rarer], ids[rarer], ids[commoner], together]
    return db.register(pa.table(columns, ["group_id", "a", "b", "count"]))


def _screened(strata: Strata, about: dict[str, Any], items: Any, shape: Shape) -> Iterable[Any]:
    import numpy as np

    from sqlminer.kernel import shard, standing
    from sqlminer.kernel.flat import units_of
    from sqlminer.kernel.waves import Layout

    baskets, leaders = strata.baskets, np.arange(1, len(items.least))
    if baskets.engine.on_cluster:
        from sqlminer.encode import shards

        task = partial(shard.pairs, items)
        return shards.run(strata.db, baskets.occurrences.table, shape, about, leaders, task)
    units = units_of(about["group_id"], about["item_id"])
    labels = np.argsort(units[1:]) + 1
    layout = Layout(baskets.flat(), units[labels], labels, about["count"])
    return standing.pairs(layout, items, leaders)
