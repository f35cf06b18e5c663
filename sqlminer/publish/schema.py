"""Stores a model: counts in tables whose names start with _, everything else in views."""

from collections.abc import Mapping, Sequence
from math import comb

from sqlminer import __version__
from sqlminer.db.base import Database
from sqlminer.db.templates import Alias, Column, Table, fragment
from sqlminer.errors import SqlminerError, log
from sqlminer.mining import counting
from sqlminer.options import Options
from sqlminer.publish import indirect, quality
from sqlminer.publish.writer import Writer, column_names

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
        source_db=db.names.get("source_db"),
        rates=fragment("views/rates"),
    )
    _write_counts(write, options)
    write("TABLE", "_run", "model/run", format_version=FORMAT_VERSION, version=__version__, **about)
    _write_views(write, options)
    _write_recounts(write, options)
    if previous := db.names.get("previous_rules"):
        write("TABLE", "_previous_rules", "sources/everything", source=previous)
        either = tuple(
            Alias(fragment("views/either", now=Column(name, "r"), before=Column(name, "p")), name)
            for name in db.names["by_names"]
        )
        write("VIEW", "rule_changes", "views/rule_changes", either_group=either)
    # Last, because these views take names that scratch tables had.
    write("VIEW", "items", "views/items")
    if options.by:
        write("VIEW", "groups", "views/groups")


def bind_stored(db: Database, objects: Mapping[str, Table], options: Options) -> None:
    """Bind what steps need in order to read a stored model."""
    db.names = {"_sides": objects["_itemsets"], "_wider_itemsets": objects["_itemsets"], **objects}
    db.bind(lifespan=options.lifespan)
    if options.by:
        by = list(db.columns(objects["groups"]))[1 : len(db.columns(objects["_group_names"]))]
        db.bind(by_columns=tuple(map(Column, by)))
        _bind_groups(db, by)


def _bind_groups(db: Database, names: Sequence[str]) -> None:
    columns = (Alias(Column(f"by{at}", "g"), name) for at, name in enumerate(names, 1))
    db.bind(grouped=True, by=(fragment("views/group_id"), *columns))


def _write_counts(write: Writer, options: Options) -> None:
    db = write.db
    if not db.names.get("distributed"):
        db.table("model/dictionary")
    count = fragment("measures/least_count", share=Column("cut"), total=Column("baskets"))
    write("TABLE", "_groups", "model/groups", count_of_cut=count)
    if names := db.names["by_names"]:
        if taken := [name for name in names if name.lower() in column_names()]:
            raise SqlminerError(
                f"--by {taken[0]!r} has the name of a column of the model. Rename it in a SELECT."
            )
        fields = (f"by{at}" for at in range(1, len(names) + 1))
        write(
            "TABLE",
            "_group_names",
            "groups/names",
            fields=tuple(Alias(Column(f, "group_key"), f) for f in fields),
        )
        _bind_groups(db, names)
    write("TABLE", "_items", "model/items")
    write("TABLE", "_item_counts", "model/item_counts")
    write("TABLE", "_skipped", "model/skipped")
    _write_itemsets(write, "_itemsets", db.names["frequent"])
    if not db.keys_differ(db.names["_itemsets"]):
        raise SqlminerError("Two itemsets have the same 63-bit id. Raise the threshold a little.")
    _warn_of_many_rules(db, options)
    _write_itemsets(write, "_sides", db.names.get("counted_sides"))
    _write_itemsets(write, "_wider_itemsets", db.names.get("wider"))
    if options.value:
        write("TABLE", "_values", "sources/everything", source=db.names["values"])
    if options.max_consequent > 1:
        write("TABLE", "_masks", "counting/masks", antecedents=False)
    if options.hierarchy is not None:
        write("TABLE", "_ancestry", "hierarchy/stored_ancestry")
    if options.negative:
        write("TABLE", "_negative_counts", "sources/everything", source=db.names["negative_counts"])


def _write_itemsets(write: Writer, name: str, counted: Table | None) -> None:
    """Without counts of its own, the name stands for the frequent itemsets."""
    if counted is None:
        write.db.bind(**{name: write.db.names["_itemsets"]})
        return
    if write.db.names.get("distributed"):
        write.db.view("model/named_items", counted=counted)
    write("TABLE", name, "model/itemsets", counted=counted)


def _write_views(write: Writer, options: Options) -> None:
    write("VIEW", "run", "sources/everything", source=write.db.names["_run"])
    write("VIEW", "_rule_keys", "views/splits")
    for name in ("itemsets", "all_rules", "rules", "rule_items", "pairs"):
        stored = options.materialize and name in _MATERIALIZED
        write("TABLE" if stored else "VIEW", name, f"views/{name}")
    write("VIEW", "closed_itemsets", "views/unextended", same_count=True)
    write("VIEW", "maximal_itemsets", "views/unextended")
    quality.write_rule_measures(write, options)
    quality.write_key_rules(write, options)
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
    if options.by:
        counting.index_items(write.db)
        write("TABLE", "_item_words", "groups/item_words")
        write("TABLE", "_shared_rules", "groups/shared_rules", **quality.KEYS)
        write("VIEW", "rule_groups", "views/rule_groups")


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
