"""Reads the numbers and dates that people write as text."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from itertools import product
from types import SimpleNamespace as Row
from typing import Literal
from unicodedata import category

from sqlminer.db.steps import ANY, Call, Rows, Topic
from sqlminer.db.values import Column, Verbatim
from sqlminer.errors import SqlminerError, listing, log
from sqlminer.options import Options
from sqlminer.sources.advice import Unclear, Undecided
from sqlminer.sources.as_is import guesswork
from sqlminer.sources.reader import UNSEEN, Opened, Reader

CELLS, TIMES, SCRIPT = Topic("cells"), Topic("times"), Topic("script")
# Separators are made spaces before these apply. %y comes first, or %Y reads 10 as the year 10.
_CLOCKS = ("", " %H:%M", " %H:%M:%S", " %H:%M:%S %f", " %I:%M %p", " %I:%M:%S %p")
_PLAIN_DATES = ("%d %b %y", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y")
_ORDERS = {"day-first": ("%d %m %y", "%d %m %Y"), "month-first": ("%m %d %y", "%m %d %Y")}
_WHOLE = tuple(
    u + size for u in ("", "U") for size in ("TINYINT", "SMALLINT", "INTEGER", "BIGINT", "HUGEINT")
)
_FRACTIONAL = ("FLOAT", "DOUBLE", "DECIMAL")
#: Types whose values must be looked at before they can be read as times or weights.
PROFILED = ("VARCHAR", *_FRACTIONAL)
#: Whole numbers are used as they are. A script cannot know which it will get.
TimeKind = Literal["dates", "numbers", "either"]


def typed(reader: Reader, table: Rows, name: str, separator: str | None) -> object:
    """A text column as times or, in a text file, numbers or truth values, if every value is one."""
    column = Column(name)
    if _is_iso(reader, table, column):
        return CELLS.iso_time(column=column)
    # SQL that names a currency deals with the text itself.
    sql = f"{reader.options.where} {reader.options.value}"
    money = not any(category(sign) == "Sc" for text in re.findall("'[^']*'", sql) for sign in text)
    fits = _profile(reader, table, column, money=money)
    if not fits.filled:
        return Verbatim("NULL") if not fits.marked else column
    if not (separator or fits.dated):
        return column
    if separator and (number := _number(column, fits, reader.options, separator)) is not None:
        return number
    if fits.boolean:
        return CELLS.boolean(column=column)
    if fits.dated:
        return _time_reading(reader, table, [name], f"Column {name!r}", reader.options.date_format)(
            column
        )
    _warn_if_mostly_numbers(name, fits)
    return column


def _profile(reader: Reader, table: Rows, column: object, money: bool) -> Row:
    return reader.db.row(CELLS.profile(source=table, column=column, money=money))


def _is_iso(reader: Reader, table: Rows, column: object) -> bool:
    return bool(reader.db.row(CELLS.all_iso(source=table, column=column)).found)


def typed_if_plain(reader: Reader, opened: Opened, name: str) -> object:
    """A text file's column as numbers if that is its one reading, and otherwise as it is."""
    column = Column(name)
    if opened.separator and opened.columns[name] == "VARCHAR":
        fits = _profile(reader, opened.table, column, money=False)
        with suppress(SqlminerError):
            return _number(column, fits, reader.options, opened.separator) or column
    return column


def _warn_if_mostly_numbers(name: str, fits: Row) -> None:
    if fits.numbers > fits.filled / 2:
        cause = fits.not_a_number or fits.example
        log.warning(f"Column {name!r} is read as text, because it has {cause!r}.")


def number(reader: Reader, opened: Opened, name: str, what: str) -> object:
    """A column that must hold numbers."""
    value: object = Column(name)
    type = opened.columns[name]
    if type == "VARCHAR" and reader.db.reads_files:
        fits = _profile(reader, opened.table, value, money=True)
        value = _number(value, fits, reader.options, opened.separator) if fits.filled else None
        if value is None and fits.filled:
            example = fits.not_a_number or fits.example
            raise SqlminerError(f"{what} must be finite numbers in one format, not {example!r}.")
    elif not type.startswith((*_WHOLE, *_FRACTIONAL, '"NULL"', UNSEEN)):
        raise SqlminerError(f"{what} must be numbers, not {type}.")
    return CELLS.double(column=value)


def number_if_any(
    reader: Reader, opened: Opened, table: Rows, name: str, column: object
) -> Call | None:
    """A column as numbers, if it is numeric or a text file's column of nothing else."""
    type = opened.columns[name]
    value: object = column if type.startswith((*_WHOLE, *_FRACTIONAL)) and type[-1] != "]" else None
    fits = type == "VARCHAR" and _profile(reader, table, column, money=True)
    if fits and fits.filled and (opened.separator or fits.is_money):
        value = _number(column, fits, reader.options, opened.separator)
        if value is None:
            _refuse_stray_word(reader, name, fits)
            _warn_if_mostly_numbers(name, fits)
    return CELLS.double(column=value) if value else None


@guesswork
def _refuse_stray_word(reader: Reader, name: str, fits: Row) -> None:
    if fits.numbers > 20 and fits.filled - fits.numbers in (1, 2):
        raise Unclear(
            f"Column {name!r} has numbers, but also {fits.not_a_number!r}. Correct or empty that "
            "cell, or leave the column out.",
            ignore=(*reader.options.ignore, name),
        )


def _number(column: object, fits: Row, options: Options, separator: str | None) -> Call | None:
    if fits.is_money and (fits.point or fits.comma):
        if len(fits.currencies or ()) > 1:
            raise SqlminerError(
                f"One column has amounts in {listing(sorted(fits.currencies))}. Convert them to one currency."
            )
        column = CELLS.amount(column=column)
    if fits.integer:
        return CELLS.integer(column=column)
    marks = [mark for mark, fit in ((".", fits.point), (",", fits.comma)) if fit]
    if options.decimal in marks:
        marks = [options.decimal]
    if len(marks) > 1 and fits.example and (separator == ";" or fits.has_comma or fits.is_money):
        raise Undecided(
            f"Numbers such as {fits.example!r} could have a decimal mark or a thousands "
            "separator. Give --decimal . or --decimal ,",
            decimal="," if separator == ";" or not fits.has_comma else ".",
        )
    return CELLS.number(column=column, decimal=marks[0]) if marks else None


def times(
    reader: Reader, opened: Opened, what: str, format: str | None
) -> tuple[list[object], set[TimeKind]]:
    """Every column as local times or whole numbers, and which of the two they are.

    Text columns are read together, so a date in any of them settles day-first or month-first.
    """
    values: dict[str, object] = {}
    kinds: dict[str, TimeKind] = {}
    db, options, table, types, written = reader.db, reader.options, opened.table, opened.columns, []
    for name, type in types.items():
        column: object = Column(name)
        if type == "VARCHAR" and not db.reads_files:
            problem = f"{what} must be dates, times or ISO text here, not {{examples}}."
            column = CELLS.unless_missing(column=ANY.text(column=column))
            db.check(TIMES.not_iso(source=table, column=column), problem)
            type = "TIMESTAMP"
        elif type == "VARCHAR" and not format and _is_iso(reader, table, column):
            values[name] = CELLS.iso_time(column=column)
            continue
        elif type == "VARCHAR":
            fits = _profile(reader, table, column, money=False)
            type = "BIGINT" if fits.integer else type if fits.filled else '"NULL"'
        if type == UNSEEN:
            values[name] = _time_of_any_type(options, Column(name))
            kinds[name] = "either"
        elif type.startswith(("DATE", "TIMESTAMP")):
            values[name] = TIMES.local(
                column=column, time_zone="ZONE" in type and (options.time_zone or "UTC")
            )
        elif type == '"NULL"':
            values[name] = None
        elif type == "VARCHAR" or (type in _WHOLE and format not in (None, *_ORDERS)):
            written.append(name)
        elif type.startswith((*_WHOLE, *_FRACTIONAL)):
            if type not in _WHOLE:
                problem = f"{what} must be dates, times or whole numbers, not {{examples}}."
                db.check(CELLS.fractions(source=table, column=column), problem)
            values[name] = CELLS.integer(column=column)
            kinds[name] = "numbers"
        else:
            raise SqlminerError(f"{what} must be dates, times or whole numbers, not {type}.")
    if written:
        read = _time_reading(reader, table, written, what, format)
        values |= {name: read(ANY.text(column=Column(name))) for name in written}
    return [values[name] for name in types], {kinds.get(n, "dates") for n in types if values[n]}


def time_of_day(reader: Reader, table: Rows, name: str) -> Call:
    odd = CELLS.not_a_time_of_day(
        source=table, column=Column(name), reading=CELLS.time_of_day(column=Column("cell"))
    )
    reader.db.check(
        odd, "The second column of --time must hold times of day, such as 09:15, not {examples}."
    )
    return CELLS.time_of_day(column=Column(name))


def _time_reading(
    reader: Reader, table: Rows, names: Sequence[str], what: str, given: str | None
) -> Callable[[object], Call]:
    """The one way to read these text columns as times. Never guesses day-first or month-first."""
    reading = partial(time_in_order, reader.options)
    a, b = (given or order for order in _ORDERS)
    cells = tuple(ANY.text(column=Column(name)) for name in names)
    readings = {"a": reading(a, Column("cell")), "b": reading(b, Column("cell"))}
    fits = reader.db.row(CELLS.time_profile(source=table, columns=cells, **readings))
    if fits.a_fails is None and fits.b_fails is None and fits.differs is not None:
        raise SqlminerError(
            f"{what}: every date, such as {fits.differs!r}, can be read day-first or month-first. "
            "Give --date-format day-first or --date-format month-first."
        )
    if fits.a_fails is not None and fits.b_fails is not None:
        examples = listing(dict.fromkeys((fits.a_fails, fits.b_fails)))
        raise SqlminerError(
            f"{what} has values that are not dates"
            + (f" written {given}" if given else " in one format")
            + f": {examples}. Correct them, or give --date-format, as in '%d/%m/%Y %H:%M'."
        )
    return partial(reading, a if fits.a_fails is None else b)


def time_in_order(options: Options, order: str, column: object) -> Call:
    """Text as a time: day-first, month-first, or by a format."""
    zone = options.time_zone or "UTC"
    if order not in _ORDERS:
        zoned = "%z" in order.lower()
        return CELLS.formatted_time(column=column, format=order, zoned=zoned, time_zone=zone)
    return CELLS.time(
        column=column,
        formats=tuple(map("".join, product(_ORDERS[order] + _PLAIN_DATES, _CLOCKS))),
        year_first=tuple("%Y %m %d" + clock for clock in _CLOCKS),
        time_zone=zone,
    )


def _time_of_any_type(options: Options, column: Column) -> Call:
    text, number = SCRIPT.as_text(column=column), SCRIPT.as_number(column=column)
    date = SCRIPT.any_time(
        local=TIMES.local(column=SCRIPT.as_local(column=column), time_zone=None),
        zoned=TIMES.local(
            column=SCRIPT.as_zoned(column=column), time_zone=options.time_zone or "UTC"
        ),
        text=text,
        filled=CELLS.unless_missing(column=text),
        written=time_in_order(options, options.date_format or "day-first", text),
        has_format=bool(options.date_format),
    )
    if options.granularity or options.period:
        number = SCRIPT.not_a_date(number=number)
    return SCRIPT.either(column=column, of_number=number, of_date=date)
