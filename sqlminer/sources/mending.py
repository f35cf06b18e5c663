"""Lines that programs write into a table, and that a CSV reader refuses."""

import re
from collections.abc import Iterable, Iterator

#: The count of rows that psql, sqlcmd, SQL*Plus and mysql print below a result.
FOOTER = re.compile(
    r"\(\d+ (rows?|row\(s\)|Zeilen?|lignes?|filas?|registros?|linhas?|righe|rijen|строк\w*|行)( \w+)?\)"
    r"|\d+ rows? (selected\.|in set\b.*)"
)
_RULE = re.compile(r"---[-+,;|\s]*")


def without_footers(lines: Iterable[str]) -> Iterator[str]:
    """With the footer and the rule below the header emptied, so that other lines keep their numbers."""
    for number, line in enumerate(lines):
        is_rule = number < 3 and _RULE.fullmatch(line)
        yield "\n" if is_rule or FOOTER.fullmatch(line.strip()) else line


def requoted(lines: Iterable[str], separator: str) -> Iterator[str]:
    """A cell that goes on after its closing quote, as in "A" grade, was never quoted: quote it."""
    mark = re.escape(separator)
    cell = re.compile(
        rf'(?:^|(?<={mark}))(?:"(?:[^"]|"")*" *(?={mark}|$)|("[^"{mark}]*"[^{mark}\n]+))'
    )
    bare = re.compile(rf'(?:^|(?<={mark}))(?:"(?:[^"]|"")*" *(?={mark}|$)|[^"{mark}][^{mark}]*)')
    is_open = False  # within a cell of several lines
    for line in lines:
        if '"' not in line:
            yield line
        elif is_open:
            is_open = line.count('"') % 2 == 0
            yield line
        else:
            mended = cell.sub(lambda m: '"' + m[1].replace('"', '""') + '"' if m[1] else m[0], line)
            is_open = '"' in bare.sub("", mended)
            yield mended
