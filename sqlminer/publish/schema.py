"""Stores a model: counts in tables whose names start with _, everything else in views."""

from collections.abc import Mapping
from math import comb

from sqlminer import __version__
from sqlminer.db.base import Database
from sqlminer.db.templates import Column, fragment
from sqlminer.errors import SqlminerError, log
from sqlminer.mining import counting
from sqlminer.options import Options
from sqlminer.publish import indirect
from sqlminer.publish.writer import Writer

FORMAT_VERSION = 1

_MANY_RULES = 10_000_000
_MATERIALIZED = {"rules", "rule_items", "pairs"}


def write_model(write: Writer, options: Options, about: Mapping[str, str]) -> None:
    """`about` has the texts that describe this run."""
    db = write.db
    db.bind(
        min_support=options.min_support,
        min_confidence=options.min_confidence,
        min_lift=options.min_lift,
        min_weighted_confidence=options.min_weighted_confidence,
        min_interest=options.min_interest or 0.0,
        scores_support=db.names["plain"] or options.lifespan,
        wide_consequents=options.max_consequent > 1,
        rates=fragment("views/rates"),
    )
    _write_counts(write, options)
    write("TABLE", "_run", "model/run", format_version=FORMAT_VERSION, version=__version__, **about)
    _write_views(write, options)
    _write_recounts(write, options)
    # Last, because the view takes the name that the scratch table had.
    write("VIEW", "items", "views/items")


def _write_counts(write: Writer, options: Options) -> None:
    db = write.db
    db.table("model/dictionary")
    count = fragment("measures/least_count", share=Column("cut"), total=Column("baskets"))
    write("TABLE", "_groups", "model/groups", count_of_cut=count)
    write("TABLE", "_items", "model/items")
    write("TABLE", "_item_counts", "model/item_counts")
    write("TABLE", "_skipped", "model/skipped")
    write("TABLE", "_itemsets", "model/itemsets", counted=db.names["frequent"])
    if not db.keys_differ(db.names["_itemsets"]):
        raise SqlminerError("Two itemsets have the same 63-bit id. Raise the threshold a little.")
    _warn_of_many_rules(db, options)
    if sides := db.names.get("counted_sides"):
        write("TABLE", "_sides", "model/itemsets", counted=sides)
    else:
        db.bind(_sides=db.names["_itemsets"])
    if options.max_consequent > 1:
        write("TABLE", "_masks", "counting/masks", antecedents=False)
    if options.hierarchy is not None:
        write("TABLE", "_ancestry", "hierarchy/stored_ancestry")
    if options.negative:
        write("TABLE", "_negative_counts", "sources/everything", source=db.names["negative_counts"])


def _write_views(write: Writer, options: Options) -> None:
    write("VIEW", "run", "sources/everything", source=write.db.names["_run"])
    write("VIEW", "_rule_keys", "views/splits")
    for name in ("itemsets", "all_rules", "rules", "rule_items", "pairs"):
        stored = options.materialize and name in _MATERIALIZED
        write("TABLE" if stored else "VIEW", name, f"views/{name}")
    indirect.write_views(write, options)
    if options.negative:
        write("VIEW", "negative_rules", "views/negative_rules")


def _write_recounts(write: Writer, options: Options) -> None:
    """What takes another look at the baskets, for the rules that pass only."""
    if options.period:
        counting.count_by_period(write.db)
        write("TABLE", "_periods", "temporal/period_sizes")
        write("TABLE", "_period_counts", "temporal/period_counts")
        write("VIEW", "rule_periods", "views/rule_periods")


def _warn_of_many_rules(db: Database, options: Options) -> None:
    rules = sum(
        row.itemsets * comb(row.size, side)
        for row in db.rows("model/sizes")
        for side in range(1, min(options.max_consequent, row.size - 1) + 1)
    )
    if rules > _MANY_RULES:
        lower = "--max-consequent or --max-size" if options.max_consequent > 1 else "--max-size"
        log.warning(
            f"These itemsets split into {rules:,} rules, which will be slow to derive. "
            f"Raise the support or lower {lower}."
        )
