"""Text files: their encoding and separator. DuckDB reads the rows."""

import codecs
import csv
import io
import lzma
import re
import shutil
import sys
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO
from unicodedata import normalize

from xopen import xopen

from sqlminer.errors import SqlminerError, listing
from sqlminer.sources import mending

#: A file is decoded whole up to this size. A larger one is UTF-8 unless --encoding says otherwise.
DECODED_BYTES = 64 * 2**20
SPELT_OUT = {"tab": "\t", "\\t": "\t", "space": " "}
CELL_SEPARATORS = (",", ";", "\t", "|")
_SAMPLE_CHARS = 2**19
_SAMPLE_ROWS = 200
_END_BYTES = 2**14
_FOUND = ("utf-8", "cp1252", "utf-16le", "utf-16be", "utf-32le", "utf-32be")
_OTHER_MINERS = {
    "an ARFF file": re.compile(r"(\s*%.*\n)*\s*@relation\s", re.I),
    "the output of IBM's Quest generator": re.compile(r"( *(\d+) +\2 +\d+( +\d+)+ *\n){5}"),
    "an SPMF file": re.compile(r"(#.*\n)*@(CONVERTED_FROM|ITEM=)"),
    "an SPMF file of sequences": re.compile(r"([#%].*\n|\n)*[\d <>\[\]-]+ -1 +-2\b"),
    "an SPMF file of utilities": re.compile(
        r"([#%].*\n|\n)*(\d+:-?\d+:-?\d+\n)*\d+( \d+)+:-?[\d.]+:[-\d. ]+(:\d+)?\n"
    ),
}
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
    #: Whether it is taken for Windows-1252 only because it is not UTF-8.
    assumed_encoding: bool = False
    is_mended: bool = False
    #: Its last lines, if it is long and not compressed.
    end: str = ""

    @cached_property
    def backslashes(self) -> bool:
        """Whether a quote inside a quoted cell follows a backslash, and not another quote."""
        return not self.separator and bool(
            re.search(r"""\\"(?![,;\t|\n"])|\\""[,;\t|\n]""", self.sample)
        )

    def rows(self, separator: str) -> list[tuple[int, list[str]]]:
        """The first rows that are not empty, each with the number of rows above it."""
        lines = self.sample.split("\n")
        reader = csv.reader(
            (line + "\n" for line in (lines[:-1] if len(self.sample) == _SAMPLE_CHARS else lines)),
            delimiter=separator,
            skipinitialspace=True,
            escapechar="\\" if self.backslashes else None,
        )
        rows = (
            (above, [normalize("NFC", cell).strip() for cell in row])
            for above, row in enumerate(reader)
        )
        try:
            return list(islice((row for row in rows if any(row[1])), _SAMPLE_ROWS))
        except csv.Error as error:
            raise SqlminerError(f"{self.name} is not a table: {error}. Is a quote open?") from error

    def cells(self, separator: str | None, skip: int = 0) -> list[list[str]]:
        """Those rows alone, without the file's first `skip`."""
        return [row for above, row in self.rows(separator or ",") if above >= skip]


def open_text(path: Path, encoding: str | None, folder: Path) -> TextFile:
    """Get a file ready for DuckDB, which wants UTF-8, one kind of line end, no line of spaces."""
    with _opening(path, folder) as (name, path):
        with _bytes(path) as stream:
            start = stream.read(DECODED_BYTES + 1)
        if start.startswith(b"PK\3\4"):
            raise SqlminerError(f"{name} is a zip archive. Unpack it first.")
        if start.startswith(b"PAR1\x15"):
            raise SqlminerError(
                f"{name} is Parquet. Give it as a file whose name ends in .parquet."
            )
        found = None
        if encoding is None and len(start) <= DECODED_BYTES and not start.isascii():
            from bs4.dammit import UnicodeDammit

            # What it says of a file that fits none of these depends on other packages, and is not used.
            found = UnicodeDammit(start, user_encodings=["utf-8", "cp1252"]).original_encoding
        encoding = codecs.lookup(encoding or (found if found in _FOUND else "utf-8")).name
        one_ending = b"\r" not in start or start.count(b"\r") == start.count(b"\n")
        packed = is_packed(path)
        if encoding != "utf-8" or packed or not one_ending or _BLANK_LINE.search(start):
            with io.TextIOWrapper(_bytes(path), encoding) as text:
                path = _copy((b"\n" if line.isspace() else line.encode() for line in text), folder)
        file = replace(sampled(name, path), assumed_encoding=found == "cp1252")
        last = start[-200:].decode(encoding, "ignore").strip().rpartition("\n")[2]
        if mending.FOOTER.fullmatch(last):
            file = _rewritten(file, mending.without_footers(lines(file)), folder)
    if "\0" in file.sample:
        raise SqlminerError(
            f"{name} has NUL bytes. If it is UTF-16 text, give --encoding utf-16-le."
        )
    for format, pattern in _OTHER_MINERS.items():
        if pattern.match(file.sample):
            raise SqlminerError(
                f"{name} is {format}, which sqlminer does not read. Save it as CSV, or as a basket a line."
            )
    return file


def mended(file: TextFile, separator: str | None, folder: Path) -> TextFile | None:
    """A copy without footers and stray quotes, if the file has any."""
    if file.separator or file.is_mended:
        return None
    kept = mending.without_footers(lines(file))
    if not file.backslashes:
        kept = mending.requoted(kept, separator or find_separator(file) or ",")
    try:
        return replace(_rewritten(file, kept, folder), is_mended=True)
    except (UnicodeError, OSError, EOFError, zlib.error):  # what DuckDB said of it stands
        return None


def _rewritten(file: TextFile, kept: Iterable[str], folder: Path) -> TextFile:
    copy = sampled(file.name, _copy((line.encode() for line in kept), folder))
    return replace(copy, assumed_encoding=file.assumed_encoding)


def is_packed(path: Path) -> bool:
    """Whether a file is compressed in a way that DuckDB would not undo. It goes by the real name."""
    with path.open("rb") as stream:
        start = stream.read(6)
    if start.startswith(b"\x1f\x8b"):
        return path.resolve().suffix.lower() != ".gz"
    return bool(re.match(rb"BZh\d|\xfd7zXZ|\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18", start))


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


def move_to_end(copy: TextFile, other: TextFile) -> None:
    """Both must be our own copies."""
    with other.path.open("ab+") as target, copy.path.open("rb") as source:
        target.seek(max(0, target.tell() - 1))
        if target.read() not in (b"", b"\n"):
            target.write(b"\n")
        shutil.copyfileobj(source, target)
    copy.path.unlink()


@contextmanager
def _opening(path: Path, folder: Path) -> Iterator[tuple[str, Path]]:
    name = "standard input" if path == Path("-") else str(path)
    try:
        yield name, _copy(sys.stdin.buffer, folder) if path == Path("-") else path
    except (LookupError, UnicodeError) as error:
        raise SqlminerError(f"Cannot decode {name}: {error}. Give its --encoding.") from error
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise SqlminerError(f"Cannot read {name}: {error}.") from error


def sampled(name: str, path: Path, separator: str | None = None) -> TextFile:
    with io.TextIOWrapper(_bytes(path), "utf-8-sig") as text:
        file = TextFile(name, path, text.read(_SAMPLE_CHARS), separator)
    return replace(file, end=_end(path))


def _end(path: Path) -> str:
    if path.stat().st_size < 2 * _END_BYTES or path.resolve().suffix.lower() == ".gz":
        return ""
    with path.open("rb") as stream:
        stream.seek(-_END_BYTES, io.SEEK_END)
        return stream.read().decode(errors="replace")


def lines(file: TextFile) -> Iterator[str]:
    with io.TextIOWrapper(_bytes(file.path), "utf-8-sig") as text:
        yield from text


def escaped(character: str) -> str:
    """A character as DuckDB's regular expressions match it literally."""
    return f"\\x{{{ord(character):x}}}"


def _bytes(path: Path) -> IO[bytes]:
    return xopen(path, "rb", threads=0)


def decompressed(path: Path, folder: Path) -> Path:
    with _opening(path, folder), _bytes(path) as stream:
        return _copy(stream, folder)


def _copy(chunks: Iterable[bytes], folder: Path) -> Path:
    with NamedTemporaryFile(dir=folder, suffix=".txt", delete=False) as copy:
        copy.writelines(chunks)
    return Path(copy.name)


def named_separator(separator: str | None) -> str | None:
    separator = SPELT_OUT.get(separator or "", separator)
    if separator is not None and (len(separator) != 1 or separator in '"\r\n'):
        raise SqlminerError(f"--separator must be one character, tab or space, not {separator!r}.")
    return separator


def find_separator(file: TextFile) -> str | None:
    """The separator that splits the most rows, if any splits one."""
    if declared := re.match(r'"?sep=(.)"?\n', file.sample):  # Excel's own hint
        return declared[1]

    def rows_split(separator: str) -> tuple[int, int]:
        widths = Counter(len(row) for row in file.cells(separator) if len(row) > 1)
        return widths.total(), max(widths.values(), default=0)

    ranked = sorted(CELL_SEPARATORS, key=rows_split, reverse=True)
    best, second = map(rows_split, ranked[:2])
    if best == second != (0, 0) and "," not in ranked[:2]:
        raise SqlminerError(f"{listing(ranked[:2])} both split {file.name}. Give --separator.")
    # Commas turn up inside names and numbers; the other separators hardly ever do.
    return None if not best[0] else ranked[best == second and ranked[0] == ","]
