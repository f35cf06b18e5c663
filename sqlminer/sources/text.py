"""Text files: their encoding, separator and header. DuckDB reads the rows."""

import codecs
import csv
import gzip
import io
import re
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO
from unicodedata import normalize

from bs4.dammit import UnicodeDammit

from sqlminer.errors import SqlminerError, listing

#: A file is decoded whole up to this size. A larger one is UTF-8 unless --encoding says otherwise.
DECODED_BYTES = 64 * 2**20
_SEPARATORS = (",", ";", "\t", "|")
_SAMPLE_CHARS = 2**19
_SAMPLE_ROWS = 200
_BLANK_LINE = re.compile(rb"\n[ \t]+\r?(?:\n|\Z)")


@dataclass(frozen=True)
class TextFile:
    #: What the user calls it.
    name: str
    #: The file itself, or a copy in UTF-8.
    path: Path
    sample: str
    #: Set if sqlminer wrote the file itself.
    separator: str | None = None

    def rows(self, separator: str) -> list[tuple[int, list[str]]]:
        """The first rows that are not empty, each with the number of rows above it."""
        lines = self.sample.split("\n")
        reader = csv.reader(
            (line + "\n" for line in (lines[:-1] if len(self.sample) == _SAMPLE_CHARS else lines)),
            delimiter=separator,
            skipinitialspace=True,
        )
        rows = (
            (above, [normalize("NFC", cell).strip() for cell in row])
            for above, row in enumerate(reader)
        )
        try:
            return list(islice((row for row in rows if any(row[1])), _SAMPLE_ROWS))
        except csv.Error as error:
            raise SqlminerError(f"{self.name} is not a table: {error}. Is a quote open?") from error


@dataclass(frozen=True)
class Header:
    separator: str
    #: Rows above the data, the header included.
    skip: int
    names: tuple[str, ...]


def open_text(path: Path, encoding: str | None, folder: Path) -> TextFile:
    """Get a file ready for DuckDB, which wants UTF-8, one kind of line end, no line of spaces."""
    with _opening(path, folder) as (name, path):
        with _bytes(path) as stream:
            start = stream.read(DECODED_BYTES + 1)
        if encoding is None and len(start) <= DECODED_BYTES:
            encoding = UnicodeDammit(start, user_encodings=["utf-8", "cp1252"]).original_encoding
        encoding = codecs.lookup(encoding or "utf-8").name
        one_ending = start.count(b"\r") in (0, start.count(b"\n"))
        if encoding != "utf-8" or not one_ending or _BLANK_LINE.search(start):
            with io.TextIOWrapper(_bytes(path), encoding) as text:
                path = _copy((b"\n" if line.isspace() else line.encode() for line in text), folder)
        file = sampled(name, path)
    if "\0" in file.sample:
        raise SqlminerError(
            f"{name} has NUL bytes. If it is UTF-16 text, give --encoding utf-16-le."
        )
    return file


def open_leniently(path: Path, encoding: str | None, folder: Path) -> TextFile:
    """A copy in UTF-8, with U+FFFD for each byte that is not text. Any line may be damaged in a log."""
    with (
        _opening(path, folder) as (name, path),
        io.TextIOWrapper(_bytes(path), encoding or "utf-8-sig", "replace", newline="") as text,
    ):
        chunks = (
            chunk.replace("\r", "" if "\n" in chunk else "\n")
            .replace("\0", "\ufffd")
            .replace("\1", "\ufffd")
            .encode()
            for chunk in iter(partial(text.read, 2**20), "")
        )
        return sampled(name, _copy(chunks, folder))


@contextmanager
def _opening(path: Path, folder: Path) -> Iterator[tuple[str, Path]]:
    name = "standard input" if path == Path("-") else str(path)
    try:
        yield name, _copy(sys.stdin.buffer, folder) if path == Path("-") else path
    except (LookupError, UnicodeError) as error:
        raise SqlminerError(f"Cannot decode {name}: {error}. Give its --encoding.") from error
    except (OSError, EOFError, zlib.error) as error:
        raise SqlminerError(f"Cannot read {name}: {error}.") from error


def sampled(name: str, path: Path, separator: str | None = None) -> TextFile:
    with io.TextIOWrapper(_bytes(path), "utf-8-sig") as text:
        return TextFile(name, path, text.read(_SAMPLE_CHARS), separator)


def escaped(character: str) -> str:
    """A character as DuckDB's regular expressions match it literally."""
    return f"\\x{{{ord(character):x}}}"


def _bytes(path: Path) -> IO[bytes]:
    return gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb")  # type: ignore[return-value]


def _copy(chunks: Iterable[bytes], folder: Path) -> Path:
    with NamedTemporaryFile(dir=folder, suffix=".txt", delete=False) as copy:
        copy.writelines(chunks)
    return Path(copy.name)


def named_separator(separator: str | None) -> str | None:
    separator = {"tab": "\t", "\\t": "\t", "space": " "}.get(separator or "", separator)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise SqlminerError(f"--separator must be one character, tab or space, not {separator!r}.")
    return separator


def find_separator(file: TextFile) -> str | None:
    """The separator that splits the most rows, if any splits one."""
    if declared := re.match(r'"?sep=(.)"?\n', file.sample):  # Excel's own hint
        return declared[1]

    def rows_split(separator: str) -> tuple[int, int]:
        widths = Counter(len(row) for _, row in file.rows(separator) if len(row) > 1)
        return widths.total(), max(widths.values(), default=0)

    ranked = sorted(_SEPARATORS, key=rows_split, reverse=True)
    best, second = map(rows_split, ranked[:2])
    if best == second != (0, 0) and "," not in ranked[:2]:
        raise SqlminerError(f"{listing(ranked[:2])} both split {file.name}. Give --separator.")
    # Commas turn up inside names and numbers; the other separators hardly ever do.
    return None if not best[0] else ranked[best == second and ranked[0] == ","]


def find_header(
    file: TextFile, separator: str | None, named: Sequence[str], ragged: bool = False
) -> Header:
    """Find the header: the first row with the named columns, or else the first full row."""
    separator = file.separator or separator
    wanted = {name.strip().casefold() for name in named}
    for candidate in [separator] if separator else _SEPARATORS:
        for above, row in file.rows(candidate):
            if wanted and len(row) > 1 and wanted <= {cell.casefold() for cell in row}:
                return Header(candidate, above + 1, _distinct(row))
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
    return Header(separator, above + 1, _distinct(row))


def _distinct(header: Sequence[str]) -> tuple[str, ...]:
    seen: Counter[str] = Counter()
    names = []
    for position, cell in enumerate(header, 1):
        name = cell or f"column{position}"
        seen[name.casefold()] += 1
        names.append(name if seen[name.casefold()] == 1 else f"{name} ({seen[name.casefold()]})")
    return tuple(names)
