"""Which columns of a table of lines are the basket and the item, judged by the baskets they give."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import combinations
from operator import add

from sqlminer.sources import guess
from sqlminer.sources.evidence import Cells, grouped

#: How many keys, and how many items, are tried against each other.
_TRIED = 7
#: A sample this long may be the start of a file whose baskets are scattered far beyond it.
_CUT = 1000
_PERSON = re.compile(rf"({guess.CUSTOMER.pattern})(omer|en?)?[ _-]?(id|no|nr|number)?", re.I)
_UNIX_TIME = r"([7-9]|1\d)\d{8}(\d{3})?"


@dataclass(frozen=True)
class Pair:
    keys: tuple[Cells, ...]
    item: Cells
    score: float

    @property
    def key(self) -> Cells:
        return reduce(add, self.keys)


def best(columns: Sequence[Cells], keys: Sequence[Cells], item: Cells | None) -> Pair | None:
    """The best of the pairs that are good. `keys` and `item` are what the user has named."""
    ids = [c for c in columns if not c.is_amount]
    if len(columns[0].cells) < 3:  # there is nothing to judge by but names
        named = [c for c in ids if guess.BASKET.search(c.name)][:1]
        item = item or next((c for c in ids if guess.ITEM.search(c.name)), None)
        return Pair(tuple(keys or named), item, 0) if item and (keys or named) else None
    own_id = next((c for c in ids if c.is_unique), None)
    items = [c for c in ids if c is not own_id and not (c.is_date or c.is_quantity)]
    items = [item] if item else sorted(items, key=lambda c: -len(c.counts))[:_TRIED]
    repeating = (c for c in ids if c.shared and not (c.is_quantity and c.in_runs < 0.9))
    tried = sorted(repeating, key=_as_key, reverse=True)[:_TRIED]
    found = (
        _judged(tuple(keys) or _completed(key, one, ids), one)
        for key in keys[:1] or tried
        for one in items
        if one is not key and one not in keys
    )
    ranked = sorted(filter(None, found), key=lambda pair: -pair.score)
    pair = next((pair for pair in ranked if keys or not _is_chance(pair, columns)), None)
    if pair and not (keys or item) and columns[2:] and _is_transposed(pair):
        return _judged((pair.item,), pair.key) or pair
    return pair


def _is_transposed(pair: Pair) -> bool:
    """Users and what they rated make good baskets either way round, so only names can tell."""
    is_person = _PERSON.fullmatch
    return bool(is_person(pair.item.name)) and not (pair.keys[1:] or is_person(pair.key.name))


def sorted_within(pair: Pair, first: Sequence[Cells], last: Sequence[Cells]) -> Pair:
    """With the columns that a long file is sorted by, such as its stores. Its first rows have only
    one of those, and cannot show whether the key starts again. If it does not, they do no harm.
    """
    at_end = {column.place: set(column.counts) for column in last}
    items = at_end.get(pair.item.place, set())
    # A department has items of its own, and a basket has lines in several.
    is_department = len(items & set(pair.item.counts)) <= len(items) / 10
    if is_department or not any(key.counts_up_in(pair.key) for key in pair.keys):
        return pair
    scopes = (
        column
        for column in first
        if len(column.counts) == len(at_end.get(column.place, ())) == 1
        and set(column.counts) != at_end[column.place]
        and all(column.cells)
    )
    return replace(pair, keys=tuple(sorted({*pair.keys, *scopes}, key=lambda c: c.place)))


def _is_chance(pair: Pair, columns: Sequence[Cells]) -> bool:
    """Among many columns, one says something of the basket or of the item. In a survey, none does."""
    key, others = pair.key, [c for c in columns if c not in (*pair.keys, pair.item)]
    if key.in_runs > 0.5 or len(columns) < 5:
        return False
    varied = (c for c in others if max(c.counts.values()) < 0.7 * len(c.cells))
    return not any(max(key.fixes(c), pair.item.fixes(c)) > 0.9 for c in varied)


def _as_key(column: Cells, whole: Cells | None = None) -> float:
    """A key has many values, is a code, and in most files keeps its rows together."""
    key = whole or column
    is_time = column.is_date or (column.in_runs < 0.5 and column.are(_UNIX_TIME))
    fineness = math.log(len(key.counts)) / math.log(len(key.cells))
    return (
        2 * fineness
        + 0.7 * key.in_runs * math.pow(key.shared, 0.25)
        - 0.6 * column.is_words
        - is_time
    )


def _completed(key: Cells, item: Cells, columns: Sequence[Cells]) -> tuple[Cells, ...]:
    """With the columns within which it starts again: a store, or a day."""
    keys, whole = [key], key
    for scope in [*columns, *columns[:5]]:  # a store may show only once its till is known
        if scope not in (*keys, item) and all(scope.cells) and _restarts(whole, scope, item):
            keys, whole = [*keys, scope], whole + scope
    if 0.5 < whole.in_runs <= 0.95:  # it may take two: a store and its till
        steady = [c for c in columns if c.in_runs > 0.5 and c.place < key.place and all(c.cells)]
        pairs = combinations([c for c in steady if c not in (*keys, item)][:5], 2)
        keys += next((two for two in pairs if _keeps_together(whole, two[0] + two[1], item)), ())
    return tuple(sorted(keys, key=lambda column: column.place))


def _may_divide(key: Cells, scope: Cells, item: Cells) -> bool:
    both = key + scope
    if len(both.counts) in (len(key.counts), len(scope.counts)) or both.shared < 0.05:
        return False
    if (scope.is_date and _is_whole_order(key)) or (key.is_date and _is_whole_order(scope)):
        return False
    is_category = item.shared and max(item.fixes(scope), item.fixes(key)) > 0.98
    return not is_category and (scope.is_date or not key.is_words)


def _is_whole_order(key: Cells) -> bool:
    """An order that is sent on several days looks like a member who comes on several, but for its name."""
    is_order = guess.BASKET.search(key.name) and not guess.CUSTOMER.search(key.name)
    return bool(is_order) and key.in_runs > 0.95


def _keeps_together(key: Cells, scope: Cells, item: Cells) -> bool:
    """Whether a key comes back only with another value of the scope, which has fewer."""
    if key.in_runs >= 0.95 or len(scope.counts) >= len(key.counts):
        return False
    both = key + scope
    return both.in_runs > 0.99 and both.shared > key.shared / 2 and _may_divide(key, scope, item)


def _restarts(key: Cells, scope: Cells, item: Cells) -> bool:
    if not scope.is_date and scope.place > max(key.place, item.place):
        return (
            scope.in_runs > 0.5
            and _keeps_together(key, scope, item)
            and key.counts_up_in(key + scope)
        )
    if not _may_divide(key, scope, item):
        return False
    both = key + scope
    if both.in_runs > 0.95 > key.in_runs and both.shared > key.shared / 2:
        return True
    splits = len(both.counts) > 1.2 * len(key.counts)
    if scope.is_date:  # a member's rows share a day far more often than any two rows do
        by_chance = sum(n * n for n in scope.counts.values()) / len(scope.cells) ** 2
        return splits and (both.shared > key.shared / 2 or key.fixes(scope) > 5 * by_chance)
    is_scattered = key.in_runs < 0.5 and scope.place < key.place
    if is_scattered and scope.is_quantity and len(scope.counts) > 2:
        return False
    return splits and len(scope.counts) < len(key.counts) and (is_scattered or both.in_runs > 0.95)


def _judged(keys: tuple[Cells, ...], item: Cells) -> Pair | None:
    key = reduce(add, keys)
    baskets, rows = grouped(key, item), len(item.cells)
    sizes = [len(set(basket)) for basket in baskets]
    lines = sum(map(len, baskets))
    if len(baskets) < 2 or max(sizes) < 2 or lines < rows / 2 or item.numbers_lines(key):
        return None
    is_class = len(baskets) < min(20, rows / 30) and key.in_runs < 0.95  # such as a sex
    if is_class or key.numbers_lines(item):
        return None
    apart = (sum(sizes) - len(baskets)) / (lines - len(baskets))
    several = sum(size for size in sizes if size > 1) / sum(sizes)
    recurring = 1 - len(item.counts) / sum(sizes)
    is_scattered = key.in_runs < 0.5
    may_not_recur = item.is_unique and not (
        item.is_words or is_scattered or keys[0].is_date
    )  # a large catalog
    if apart < (0.7 if is_scattered else 0.3) or not (recurring or may_not_recur):
        return None
    if is_scattered and rows >= _CUT:
        several = several**0.1
    elif several < 0.1 or (is_scattered and len(item.counts) < min(4, rows / 3)):
        return None
    main = max(keys, key=_as_key)
    is_code = len(lengths := set(map(len, item.counts))) == 1 and min(lengths) > 3
    as_item = (
        apart
        + min(1, 10 * recurring)
        + 0.4 * math.log(len(item.counts)) / math.log(rows)
        - 1.5 * item.are(_UNIX_TIME)
        - 0.5 * (item.are(r"\d+0|\d") and not is_code)  # round prices, and marks
    )
    order = 0.4 * (main.place < item.place) - 0.02 * item.place
    names = 0.15 * (bool(guess.BASKET.search(main.name)) + bool(guess.ITEM.search(item.name)))
    return Pair(
        keys,
        item,
        _as_key(main, main if is_scattered else key)
        + min(1, 2 * several)
        + as_item
        + order
        + names,
    )
