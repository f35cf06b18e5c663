"""Reads and checks what the user says about items: weights, supports and ancestors."""

import sys

from sqlminer.db.base import Database
from sqlminer.db.templates import Column, fragment
from sqlminer.options import HEAVIEST
from sqlminer.sources import columns, tables
from sqlminer.sources.reader import Reader
from sqlminer.specs import flag

#: What each option's numbers must be, in words and as bounds.
NUMBERS = {
    "item_weights": ("finite numbers of at least 0", 0.0, HEAVIEST),
    "item_supports": ("above 0 and at most 1", sys.float_info.min, 1.0),
}


def read_facts(reader: Reader) -> None:
    db, options = reader.db, reader.options
    for option in NUMBERS:
        if getattr(options, option) is not None:
            listed = tables.read(reader, option, facts=1)
            type, name = listed.types[0], flag(option)
            number = columns.number(
                db, listed.table, "fact1", type, options, listed.separator, name
            )
            store_numbers(db, option, number)
    if options.hierarchy is not None:
        listed = tables.read(reader, "hierarchy", facts=None)
        names = tuple(
            fragment("sources/attribute", name=name, column=Column(f"fact{at}"))
            for at, name in enumerate(listed.names, 1)
        )
        db.table("hierarchy/paths", names=names)


def store_numbers(db: Database, option: str, number: object) -> None:
    name, (allowed, least, most) = flag(option), NUMBERS[option]
    numbers = db.table("weighted/listed", f"listed_{option}", number=number)
    problem = f"{name} must be {allowed}. See {{examples}}."
    db.check("weighted/out_of_range", problem, numbers=numbers, least=least, most=most)
    problem = f"{name} has two values for an item. See {{examples}}."
    db.check("weighted/conflicting", problem, numbers=numbers)
