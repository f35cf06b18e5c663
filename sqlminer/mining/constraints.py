"""--require, --exclude and --consequent: a smaller search with the same counts."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlminer.db.base import Database
from sqlminer.errors import SqlminerError, listing, log
from sqlminer.mining import prepare
from sqlminer.options import Options


def name_items(db: Database, options: Options) -> None:
    for name, option, items in (
        ("required", "--require", options.require),
        ("consequents", "--consequent", options.consequent),
        ("excluded_items", "--exclude", options.exclude),
    ):
        if not items:
            continue
        named = db.table("constraints/named", name, names=tuple(map(str, items)))
        try:
            problem = f"{option}: no single item has the value or label {{examples}}."
            db.check("constraints/unknown", problem, named=named, once=name == "required")
        except SqlminerError as error:
            if name != "excluded_items":
                raise
            log.warning(str(error))  # an item that is not there needs no excluding
    db.bind(required_count=len(options.require))
    db.bind(chosen=db.names.get("required") or db.names.get("consequents"))
    if both := set(options.exclude) & {*options.require, *options.consequent}:
        raise SqlminerError(
            f"{listing(sorted(map(str, both)))} cannot be both wanted and excluded."
        )


@contextmanager
def narrowed(db: Database, options: Options) -> Iterator[None]:
    """Within the block, the search sees only the baskets and items that can matter."""
    whole = {name: db.names[name] for name in ("occurrences", "item_counts")}
    if options.constrained:
        db.table("constraints/baskets", "occurrences")
        prepare.count_items(db)
    if options.exclude:
        db.table("constraints/item_counts")
    yield
    db.bind(**whole)
