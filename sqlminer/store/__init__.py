"""From Counts to Stored: counts in tables whose names start with _, everything else in views."""

from types import SimpleNamespace as Row

from sqlminer.db.steps import ANY, Rows
from sqlminer.db.values import Table
from sqlminer.records import Baskets, Counts, Found, Previous
from sqlminer.store import tables, views
from sqlminer.store.stored import Stored, Writer
from sqlminer.store.tables import TABLES


def write_model(
    write: Writer, model: Stored, baskets: Baskets, found: Found, counts: Counts
) -> Stored:
    model = tables.write_counts(write, model, baskets, found, counts)
    parts = [views.write_itemsets]
    if model.options.max_consequent:
        parts += [views.write_rules, views.write_indirect]
        parts += [] if model.shape.condensed else [views.write_quality]  # that needs every sub-rule
    with tables.checking_ids(model):
        for add in (*parts, views.write_findings):
            model = add(write, model)
    return model


def keep(model: Stored) -> Previous:
    """Copy to scratch what the run that replaces this model compares with."""
    db, shape = model.db, model.shape

    def copy(name: str) -> Table:
        return db.table(ANY.everything(source=model[name]))

    return Previous(
        db.table(TABLES.previous_rules(shape, rules=model["rules"], by=model.by_columns))
        if "rules" in model.views
        else None,
        db.table(
            TABLES.previous_counts(
                shape,
                _itemsets=model["_itemsets"],
                _sides=model["_sides"],
                _item_counts=model["_item_counts"],
                _items=model["_items"],
                _groups=model["_groups"],
            )
        ),
        db.table(TABLES.ceilings(_groups=model["_groups"], is_known=shape.plain)),
        (copy("_previous_rules"), copy("_recounts")) if "_recounts" in model.objects else None,
    )


def store_options(model: Stored, options: str) -> None:
    model.db.run(TABLES.set_options(_run=model["_run"], options=options))


def ancestry(model: Stored) -> Rows | None:
    return model["_ancestry"] if model.options.hierarchy is not None else None


def partner_weights(model: Stored) -> Rows:
    return model["_partners"]


def skipped(model: Stored) -> list[Row]:
    return model.db.rows(ANY.everything(source=model["_skipped"]))


def stopped_above_ties(model: Stored) -> bool:
    return bool(model.db.row(TABLES.ties(_groups=model["_groups"])).tied)


def missed_by_plain_support(model: Stored) -> int:
    return int(
        model.db.row(TABLES.missed(_itemsets=model["_itemsets"], _groups=model["_groups"])).itemsets
    )
