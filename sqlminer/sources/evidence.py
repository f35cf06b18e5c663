"""A sample as columns of text: what each holds, and how they group the rows."""

import csv
import io
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from itertools import islice, pairwise
from operator import add

from sqlminer.sources import guess
from sqlminer.sources.text import TextFile


@dataclass(frozen=True, eq=False)
class Cells:
    """A column, or several that are read as one key."""

    name: str
    place: int
    cells: Sequence[str]

    def __add__(self, other: "Cells") -> "Cells":
        both = [a and f"{a}\0{b}" for a, b in zip(self.cells, other.cells, strict=True)]
        return Cells(f"{self.name},{other.name}", self.place, both)

    @cached_property
    def counts(self) -> Counter[str]:
        return Counter(filter(None, self.cells))

    def are(self, pattern: str, share: float = 1) -> bool:
        """Whether this share of the first distinct cells match."""
        first = list(self.counts)[:200]
        return sum(map(bool, map(re.compile(pattern).fullmatch, first))) >= share * len(first) > 0

    @cached_property
    def is_date(self) -> bool:
        return self.are(guess.DATE.pattern + r"|\d{4}-\d\d-\d\dT.*|.*\w{3}\b.*\b\d\d?:\d\d.*", 0.9)

    @cached_property
    def is_amount(self) -> bool:
        """Pandas saves ids as 17850.0, so it takes a fraction, or a sign of currency."""
        is_figure = self.are(r"-?\W{0,2}\d[\d,. ]*\W{0,2}", 0.9)
        return is_figure and not self.are(r"[-#]?\d+(\.0)?", 0.9) and not self.is_date

    @cached_property
    def is_quantity(self) -> bool:
        """Whole numbers that are most often one, or none."""
        [(commonest, times)] = self.counts.most_common(1)
        is_often = commonest in ("0", "1", "1.0") and times > max(3, 0.4 * self.counts.total())
        return is_often and self.are(r"-?\d+(\.0)?")

    @cached_property
    def is_words(self) -> bool:
        return self.are(r"\D+|.*[^\W\d]{2}.* .*", 0.8)

    @cached_property
    def is_unique(self) -> bool:
        return len(self.counts) == len(self.cells)

    @cached_property
    def shared(self) -> float:
        """The share of the rows whose cell is in another row too."""
        return sum(n for n in self.counts.values() if n > 1) / max(1, self.counts.total())

    @cached_property
    def in_runs(self) -> float:
        """The share of the repeats that stand right below their like."""
        below = sum(a == b for a, b in pairwise(filter(None, self.cells)))
        return below / max(1, self.counts.total() - len(self.counts))

    def fixes(self, other: "Cells") -> float:
        """How often two rows that agree here agree there too, where it is filled."""
        last, same, compared = dict[str, str](), 0, 0
        for mine, theirs in zip(self.cells, other.cells, strict=True):
            if mine and theirs:
                compared += mine in last
                same += last.get(mine) == theirs
                last[mine] = theirs
        return same / compared if compared else 1

    def counts_up_in(self, key: "Cells") -> bool:
        """Whether its number is one more from each basket to the next, as a till's is. Among the
        lines of one status or warehouse, some orders would be missing.
        """
        cells = dict(zip(key.cells, self.cells, strict=True)).values()
        numbers = [int(found[1]) for cell in cells if (found := re.search(r"(\d{1,18})$", cell))]
        seen, in_turn = Counter[int](), 0
        for number in numbers:  # the n-th use of a number follows the n-th of the one before
            seen[number] += 1
            in_turn += seen[number - 1] >= seen[number] or number == numbers[0]
        return in_turn > 0.9 * len(cells)

    def numbers_lines(self, key: "Cells") -> bool:
        """Whether it counts up within each basket, by one step and from one start."""
        if not self.are(r"\d{1,9}"):
            return False
        found = [sorted(map(int, filter(str.isdecimal, b))) for b in grouped(key, self)[:300]]
        steps = Counter(b - a for some in found for a, b in pairwise(some))
        starts = Counter(some[0] for some in found if some)
        return steps.total() > 2 and all(max(c.values()) > 0.9 * c.total() for c in (steps, starts))


def first_rows(file: TextFile, separator: str, skip: int, cells: int) -> list[list[str]]:
    """About this many cells, which may be far more rows than it takes to find a header."""
    whole_lines = file.sample.rpartition("\n")[0] if file.sample[2**16 :] else file.sample
    escape, rows = "\\" if file.backslashes else None, list[list[str]]()
    reader = csv.reader(
        io.StringIO(whole_lines), delimiter=separator, skipinitialspace=True, escapechar=escape
    )
    with suppress(csv.Error):  # reading the file will say what is wrong there
        for row in filter(any, islice(reader, skip, None)):
            rows.append([cell.strip() for cell in row])
            if len(rows) >= max(20, cells / len(row)):
                break
    return rows


def last_rows(file: TextFile, separator: str, width: int) -> list[list[str]]:
    """Some rows of this width from a long file's end."""
    rows = first_rows(replace(file, sample=file.end), separator, 1, len(file.end))
    return [row for row in rows if len(row) == width][:-1]  # the last may be a total


def columns_of(names: Sequence[str], rows: Sequence[Sequence[str]]) -> list[Cells]:
    """Those that are not empty."""
    found = (
        Cells(name, at, [row[at] if at < len(row) else "" for row in rows])
        for at, name in enumerate(names)
    )
    return [column for column in found if column.counts]


def key_of(columns: Sequence[Cells], rows: int) -> Cells:
    """Without a column, each row is a basket."""
    return reduce(add, columns) if columns else Cells("", -1, [str(at) for at in range(rows)])


def grouped(key: Cells, item: Cells) -> list[list[str]]:
    baskets = defaultdict(list)
    for basket, cell in zip(key.cells, item.cells, strict=True):
        if basket and cell:
            baskets[basket].append(cell)
    return list(baskets.values())


def mixing(baskets: Iterable[Sequence[str]]) -> float:
    """The share of the items that turn up in several places of a basket, or also alone.

    Items do that. The fields of a record, and the parts of an address, keep their places.
    """
    distinct, places = set(map(tuple, baskets)), defaultdict(set)
    for basket in distinct:
        for at, item in enumerate(basket):
            places[item].add(at if basket[1:] else -1)
    moves = [len(places[item]) > 1 for basket in distinct for item in basket]
    return sum(moves) / max(1, len(moves))
