"""Stores a model: counts in tables whose names start with _, everything else in views."""

import tomllib
from functools import cache
from importlib.resources import files
from math import comb
from typing import Any

from sqlminer import __version__
from sqlminer.db.base import Database, Publisher
from sqlminer.db.statements import Kind
from sqlminer.db.templates import Column, fragment
from sqlminer.errors import SqlminerError, log
from sqlminer.mining import counting
from sqlminer.options import Options

FORMAT_VERSION = 1

_MANY_RULES = 10_000_000
_MATERIALIZED = {"rules", "rule_items", "pairs"}


@cache
def _comments() -> dict[str, Any]:
    return tomllib.loads(files(__package__).joinpath("comments.toml").read_text(encoding="utf-8"))


def object_names() -> set[str]:
    """Every name that a model may take in its schema."""
    return set(_comments()["objects"])


class _Writer:
    def __init__(self, db: Database, publisher: Publisher) -> None:
        self.db = db
        self.publisher = publisher

    def __call__(self, kind: Kind, name: str, step: str, **bindings: Any) -> None:
        comments = {"": _comments()["objects"][name]}
        if not name.startswith("_"):
            comments |= _comments()["columns"] | _comments().get(name, {})
        self.db.bind(**{name: self.publisher.publish(kind, name, step, comments, **bindings)})


def publish(db: Database, schema: str, options: Options, /, **run: str) -> None:
    """Replace the model in `schema`. `run` has the texts that describe this run."""
    log.info("Storing the model")
    db.table("model/dictionary")
    db.bind(
        min_confidence=options.min_confidence,
        min_lift=options.min_lift,
        min_weighted_confidence=options.min_weighted_confidence,
        min_support=options.min_support,
        scores_support=db.names["plain"] or options.lifespan,
        wide_consequents=options.max_consequent > 1,
        rates=fragment("views/rates"),
    )
    with db.publishing(schema) as publisher:
        write = _Writer(db, publisher)
        _write_counts(db, write, options)
        write(
            "TABLE",
            "_run",
            "model/run",
            format_version=FORMAT_VERSION,
            sqlminer_version=__version__,
            **run,
        )
        _write_views(write, options)
        if options.negative:
            write(
                "TABLE",
                "_negative_counts",
                "sources/everything",
                source=db.names["negative_counts"],
            )
            write(
                "VIEW",
                "negative_rules",
                "views/negative_rules",
                min_interest=options.min_interest or 0.0,
            )
        if options.period:
            counting.count_by_period(db)
            write("TABLE", "_periods", "temporal/period_sizes")
            write("TABLE", "_period_counts", "temporal/period_counts")
            write("VIEW", "rule_periods", "views/rule_periods")


def _write_counts(db: Database, write: _Writer, options: Options) -> None:
    count = fragment("measures/least_count", share=Column("cut"), total=Column("baskets"))
    write("TABLE", "_groups", "model/groups", count_of_cut=count)
    write("TABLE", "_items", "model/items")
    write("TABLE", "_item_counts", "model/item_counts")
    write("TABLE", "_skipped", "model/skipped")
    write("TABLE", "_itemsets", "model/itemsets", counted=db.names["frequent"])
    if not db.keys_differ(db.names["_itemsets"]):
        raise SqlminerError("Two itemsets have the same 63-bit id. Raise the threshold a little.")
    if sides := db.names.get("counted_sides"):
        write("TABLE", "_sides", "model/itemsets", counted=sides)
    else:
        db.bind(_sides=db.names["_itemsets"])
    _warn_of_many_rules(db, options)
    if options.max_consequent > 1:
        write("TABLE", "_masks", "counting/masks", antecedents=False)


def _write_views(write: _Writer, options: Options) -> None:
    write("VIEW", "run", "sources/everything", source=write.db.names["_run"])
    write("VIEW", "_rule_keys", "views/splits")
    for name in ("items", "itemsets", "all_rules", "rules", "rule_items", "pairs"):
        stored = options.materialize and name in _MATERIALIZED
        write("TABLE" if stored else "VIEW", name, f"views/{name}")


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
