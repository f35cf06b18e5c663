"""The rows of text files that share a header."""

from sqlminer.db.steps import Call, Topic
from sqlminer.db.values import Alias, Column, Struct
from sqlminer.errors import SqlminerError, listing
from sqlminer.sources import locate
from sqlminer.sources.header import Header
from sqlminer.sources.text import TextFile

FILES = Topic("files")


def rows(files: list[TextFile], header: Header, first: dict[str, bool]) -> Call:
    """`first` has the columns of the source's first file, and whether to clean each one's cells."""
    own = {name.casefold(): Column(f"c{at}") for at, name in enumerate(header.names)}
    if own.keys() != {name.casefold() for name in first}:
        raise SqlminerError(
            f"{files[0].name} has the columns {listing(header.names)}, "
            f"but the first file has {listing(first)}."
        )
    written = ((own[name.casefold()], cleaned) for name, cleaned in first.items())
    cells = (FILES.clean(column=c, json=False) if cleaned else c for c, cleaned in written)
    return FILES.delimited(
        files=tuple(locate.pattern(file.path) for file in files),
        types=Struct(tuple((column.name, "VARCHAR") for column in own.values())),
        separator=header.separator,
        skip=header.skip,
        escape="\\" if files[0].backslashes else '"',
        cells=tuple(own.values()),
        **_header_again(header),
        columns=tuple(map(Alias, cells, first)),
    )


def _header_again(header: Header) -> dict[str, object]:
    """How to know a second export's header, which may start with a byte-order mark."""
    own = [(at, name.lower()) for at, name in enumerate(header.names) if name != f"column{at + 1}"]
    at, name = own[-1] if own and header.written else (0, None)
    first = own[0][1] if own and own[0][0] == 0 else ""
    return {"last": Column(f"c{at}"), "last_name": name, "first_name": first}
