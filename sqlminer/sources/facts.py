"""Reads and checks what the user says about items: weights, supports and ancestors."""

import sys

from sqlminer.db.templates import Column, fragment
from sqlminer.options import HEAVIEST, flag
from sqlminer.sources import columns, tables
from sqlminer.sources.reader import Reader


def read_facts(reader: Reader) -> None:
    db, options = reader.db, reader.options
    if options.item_weights is not None:
        _numbers(reader, "item_weights", "finite numbers of at least 0", 0.0, HEAVIEST)
    if options.item_supports is not None:
        _numbers(reader, "item_supports", "above 0 and at most 1", sys.float_info.min, 1.0)
    if options.hierarchy is not None:
        listed = tables.read(reader, "hierarchy", facts=None)
        names = tuple(
            fragment("sources/attribute", name=name, column=Column(f"fact{at}"))
            for at, name in enumerate(listed.names, 1)
        )
        db.table("hierarchy/paths", names=names)


def _numbers(reader: Reader, option: str, allowed: str, least: float, most: float) -> None:
    db, name = reader.db, flag(option)
    listed = tables.read(reader, option, facts=1)
    number = columns.number(
        db, listed.table, "fact1", listed.types[0], reader.options, listed.separator, name
    )
    numbers = db.table("weighted/listed", f"listed_{option}", number=number)
    problem = f"{name} must be {allowed}. See {{examples}}."
    db.check("weighted/out_of_range", problem, numbers=numbers, least=least, most=most)
    problem = f"{name} has two values for an item. See {{examples}}."
    db.check("weighted/conflicting", problem, numbers=numbers)
