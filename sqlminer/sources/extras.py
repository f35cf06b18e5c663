"""The label, time, value and customer of a table of lines, where it clearly has them."""

import re
from collections.abc import Sequence

from sqlminer.db.render import as_name
from sqlminer.sources import guess
from sqlminer.sources.evidence import Cells

_CLOCK = r"\d\d?:\d\d(:\d\d(\.\d+)?)?"


def found(columns: Sequence[Cells], key: Cells, item: Cells | None) -> dict[str, str]:
    """Without an `item`, a row is a whole basket."""
    others = [column for column in columns if column not in (key, item)]
    roles = {"time": _time(columns, key), "customer": customer(others, key)}
    if item:
        roles |= {"label": _label(others, item), "value": _value(others, key, item)}
    return {name: column for name, column in roles.items() if column}


def customer(columns: Sequence[Cells], key: Cells) -> str | None:
    """One to a basket, some with several baskets, and far more of them than a shop has stores."""
    fits = []
    for column in columns:
        if column.is_date or column.is_amount or column.is_quantity or len(column.counts) < 2:
            continue
        if key.fixes(column) < 0.99:
            continue
        baskets = len({a for a, b in zip(key.cells, column.cells, strict=True) if a and b})
        many, named = len(column.counts), bool(guess.CUSTOMER.search(column.name))
        is_code = column.are(r"\D*\d{4}.*|\D+\d\d+|\S+@\S+", 0.9)
        # A day or a batch is a code too, but its baskets stand together.
        returns = column.in_runs < 1
        is_clear = is_code and returns and many >= max(20, baskets / 5)
        if many < baskets and (is_clear or (named and many >= min(10, baskets / 3))):
            fits.append((named, is_code, many, column.name))
    return max(fits)[-1] if fits else None


def _time(columns: Sequence[Cells], key: Cells) -> str | None:
    """Only if the sample shows which is the day and which the month."""
    for column in (c for c in columns if c.is_date and key.fixes(c) > 0.9):
        is_iso = column.are(rf"\d{{4}}-\d\d-\d\d([ T]{_CLOCK}(Z| ?[-+][\d:]+)?)?")
        if is_iso or (
            column.are(rf"\d\d?[-/.]\d\d?[-/.]\d{{4}}( {_CLOCK})?")
            and any(re.match(r"(\d\d?\D)?(1[3-9]|[23]\d)\D", cell) for cell in column.counts)
        ):
            clocks = [c.name for c in columns if c.are(_CLOCK) and column.are("[^:]+")]
            return ",".join([column.name, *clocks[:1]])
    return None


def _label(columns: Sequence[Cells], item: Cells) -> str | None:
    """Words that go with a code, and have about as many values."""
    names = (c for c in columns if c.is_words and len(c.counts) > 0.8 * len(item.counts))
    fits = (c.name for c in names if item.fixes(c) > 0.9 and c.fixes(item) > 0.8)
    return None if item.is_words or not item.shared else next(fits, None)


def _value(columns: Sequence[Cells], key: Cells, item: Cells) -> str | None:
    """A price goes with the item. A line's total is a price times the quantity."""
    money = [c for c in columns if c.is_amount and c.are(r"-?\W?\d+([.,]\d\d?)?\W{0,2}")]
    money = [c for c in money if not c.are(r"\d+([.,]\d)?") and not c.are(r"0([.,]\d+)?")]
    money = [c for c in money if key.fixes(c) < 0.9 or len(c.counts) == 1]
    counts = [c for c in columns if c.are(r"-?[1-9]\d{0,4}", 0.95) and c.are(r"-?\d+")]
    counts = [c for c in counts if c.counts.most_common(1)[0][0] in ("1", "2") and c.shared]
    counts = [
        c for c in counts if not c.numbers_lines(key) and (key.fixes(c) < 1 or len(c.counts) == 1)
    ]
    if counts[1:]:
        return None
    for total in money if counts else ():
        pairs = zip(total.cells, counts[0].cells, strict=True)
        each = [f"{_number(t) / _number(n):.2f}" if _number(n) else "" for t, n in pairs]
        if item.fixes(Cells("", 0, each)) > max(0.6, item.fixes(total)):
            return as_name(total.name)
    prices = [c for c in money if item.fixes(c) > 0.4]
    return " * ".join(as_name(c.name) for c in (*counts, *prices)) if len(prices) == 1 else None


def _number(cell: str) -> float:
    digits = re.search(r"\d+(\.\d+)?", cell.replace(",", "."))
    return float(digits[0]) if digits else 0
