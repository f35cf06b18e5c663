"""Where a text file's header is, and the names that it gives the columns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sqlminer.errors import SqlminerError
from sqlminer.sources.text import CELL_SEPARATORS, TextFile, find_separator


@dataclass(frozen=True)
class Header:
    separator: str
    #: Rows above the data, the header included.
    skip: int
    names: tuple[str, ...]
    #: Whether the names are the file's own.
    written: bool = True

    @property
    def columns(self) -> dict[str, str]:
        return dict.fromkeys(self.names, "VARCHAR")

    @classmethod
    def numbered(cls, separator: str, skip: int, width: int) -> "Header":
        return cls(separator, skip, tuple(f"column{at}" for at in range(1, width + 1)), False)


def find_header(
    file: TextFile, separator: str | None, named: Sequence[str], ragged: bool = False
) -> Header:
    """Find the header: the first row with the named columns, or else the first full row."""
    separator = file.separator or separator
    wanted = {name.strip().casefold() for name in named}
    for candidate in [separator] if separator else CELL_SEPARATORS:
        for above, row in file.rows(candidate):
            if wanted and len(row) > 1 and wanted <= {cell.casefold() for cell in row}:
                return header_at(file, candidate, above, row, ragged)
    separator = separator or find_separator(file) or ","
    rows = file.rows(separator)
    if not rows:
        raise SqlminerError(f"{file.name} is empty.")
    filled = sorted(sum(map(bool, row)) for _, row in rows)
    usual = min(filled[-1], 2) if ragged else filled[len(filled) // 2]
    # A title has fewer cells than the rows below it. A header may lack one, over an index.
    above, row = next(
        row for row in rows if sum(map(bool, row[1])) >= max(usual - 1, min(usual, 2))
    )
    return header_at(file, separator, above, row, ragged)


def no_header(file: TextFile, separator: str | None) -> Header:
    """The data starts where the header would."""
    found = find_header(file, separator, ())
    return Header.numbered(found.separator, found.skip - 1, len(found.names))


def header_at(file: TextFile, separator: str, above: int, row: list[str], ragged: bool) -> Header:
    below = file.cells(separator, above + 1)
    if below and not ragged and all(len(cells) == len(row) + 1 for cells in below):
        if not any(cells[-1] for cells in below):  # each row ends in a separator
            row = [*row, ""]
        elif len({cells[0] for cells in below}) == len(below):  # R names no column of row names
            row = ["", *row]
    return Header(separator, above + 1, _distinct(row))


def _distinct(header: Sequence[str]) -> tuple[str, ...]:
    seen: Counter[str] = Counter()
    names = []
    for position, cell in enumerate(header, 1):
        name = cell or f"column{position}"
        seen[name.casefold()] += 1
        names.append(name if seen[name.casefold()] == 1 else f"{name} ({seen[name.casefold()]})")
    return tuple(names)
