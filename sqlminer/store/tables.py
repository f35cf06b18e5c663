"""Stores a run's counts, in tables whose names start with _."""

from contextlib import AbstractContextManager
from math import comb

from sqlminer import __version__
from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Alias, Column
from sqlminer.errors import SqlminerError, log
from sqlminer.records import Baskets, Counts, Found, Note, Origin
from sqlminer.store.stored import FORMAT_VERSION, Stored, Writer, column_names

TABLES = Topic("model/tables")
MANY_RULES = 10_000_000


def write_counts(
    write: Writer, m: Stored, baskets: Baskets, found: Found, counts: Counts
) -> Stored:
    db, shape, options = m.db, m.shape, m.options
    dictionary = (
        None if shape.distributed else db.table(TABLES.dictionary(shape, items=baskets.items))
    )

    def itemsets(counted: Rows, has_items: bool = False) -> Call:
        named = TABLES.named(counted=counted, items=baskets.items)
        return TABLES.itemsets(
            shape, counted=counted, dictionary=dictionary, named=named, has_items=has_items
        )

    m = write.table(
        m,
        "_groups",
        TABLES.groups(shape, groups=baskets.groups, thresholds=found.thresholds, top=options.top_k),
    )
    if shape.grouped:
        optional = {
            "partners": counts.partners,
            "next_rules": counts.next_purchases,
            "findings": counts.expected,
            **dict.fromkeys(("itemsets", "closed_itemsets", "maximal_itemsets"), counts.values),
        }
        taken = column_names([view for view, made in optional.items() if not made])
        taken -= set() if m.shape.has_customers else {"customers"}
        for name in filter(lambda name: name.lower() in taken, m.by):
            raise SqlminerError(
                f"--by {name!r} has the name of a column of the model. Rename it in a SELECT."
            )
        fields = tuple(
            Alias(Column(f"by{at}", "group_key"), f"by{at}") for at in range(1, len(m.by) + 1)
        )
        m = write.table(
            m, "_group_names", TABLES.group_names(group_names=baskets.group_names, fields=fields)
        )
    m = write.table(m, "_items", TABLES.items(items=baskets.items, consequents=found.consequents))
    m = write.table(
        m,
        "_item_counts",
        TABLES.item_counts(
            shape, item_counts=baskets.item_counts, lifespans=found.measure.lifespans
        ),
    )
    m = write.table(m, "_skipped", TABLES.skipped(skipped=baskets.skipped))
    m = write.table(m, "_itemsets", itemsets(found.frequent, found.named))
    _warn_of_many_rules(m)
    choices = TABLES.masks_of_every_subset if shape.distributed else TABLES.masks
    masks = choices(_itemsets=m["_itemsets"], max_consequent=options.max_consequent)
    for name, rows in {
        "_sides": counts.sides and itemsets(counts.sides),
        "_wider_itemsets": counts.wider and itemsets(counts.wider),
        "_values": counts.values,
        "_expected": counts.expected,
        "_floors": counts.floors,
        "_customers": counts.customers,
        "_next_counts": counts.next_purchases,
        "_partners": counts.partners,
        "_catalog": baskets.catalog,
        "_negative_counts": counts.negative,
        "_ancestry": baskets.ancestors,
        "_masks": masks if shape.wide_consequents else None,
    }.items():
        m = write.table(m, name, rows) if rows else m
    return m


def checking_ids(m: Stored) -> AbstractContextManager[None]:
    return m.db.checking_keys(
        m["_itemsets"], "Two itemsets have the same 63-bit id. Raise the threshold a little."
    )


def write_run(
    write: Writer,
    m: Stored,
    origin: Origin,
    baskets: Baskets,
    notes: tuple[Note, ...],
) -> Stored:
    run = TABLES.run(
        m.shape,
        _groups=m["_groups"],
        _item_counts=m["_item_counts"],
        _itemsets=m["_itemsets"],
        _skipped=m["_skipped"],
        rows_read=baskets.rows_read,
        format_version=FORMAT_VERSION,
        version=__version__,
        source=origin.source,
        source_db=origin.source_db,
        options=origin.options,
        folder=origin.folder,
        engine=baskets.engine.name,
        engine_reason=baskets.engine.reason,
        min_support=m.options.min_support,
        notes=notes or None,
    )
    m = write.table(m, "_run", run)
    return write.view(m, "run", TABLES.public_run(_run=m["_run"]) if origin.folder else m["_run"])


def folder(m: Stored) -> str | None:
    """Where the run was made. Scripts, and models before format 3, do not say."""
    return getattr(m.db.row(ANY.everything(source=m["_run"])), "folder", None)


def splits(m: Stored) -> int:
    """How many rules the itemsets split into, whatever their confidence."""
    return sum(
        row.itemsets * comb(row.size, side)
        for row in m.db.rows(TABLES.sizes(_itemsets=m["_itemsets"]))
        for side in range(1, min(m.options.max_consequent, row.size - 1) + 1)
    )


def _warn_of_many_rules(m: Stored) -> None:
    if (rules := splits(m)) > MANY_RULES:
        lower = "--max-consequent or --max-size" if m.shape.wide_consequents else "--max-size"
        log.warning(
            f"These itemsets split into {rules:,} rules, which will be slow to derive. "
            f"Raise the support or lower {lower}."
        )
