"""The views of indirect rules. They need only `pairs`, so they can change without a new run."""

from sqlminer.db.base import Database
from sqlminer.options import Options
from sqlminer.publish.writer import Writer

OBJECTS = ("complex_rules", "indirect_rules", "_most_paths", "partial_indirect_rules")


def bind(db: Database, options: Options) -> None:
    db.bind(
        alpha=options.alpha,
        min_indirect_confidence=options.min_indirect_confidence,
        by_most_paths=options.indirect_norm == "max",
    )


def write_views(write: Writer, options: Options) -> None:
    db = write.db
    bind(db, options)
    write(
        "VIEW",
        "partial_indirect_rules",
        "views/partial_indirect_rules",
        first_hops=db.names["pairs"],
    )
    if options.indirect_norm == "max":
        write("TABLE", "_most_paths", "views/most_paths")
    write("VIEW", "indirect_rules", "views/indirect_rules")
    write("VIEW", "complex_rules", "views/complex_rules")
