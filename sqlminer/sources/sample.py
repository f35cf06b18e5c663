"""What `sniff` is given, and what it decides."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from sqlminer.sources.header import Header
from sqlminer.sources.names import Role
from sqlminer.sources.text import TextFile


@dataclass(frozen=True)
class Sample:
    """The start of a source. A table's is fetched on demand, since the user's query may be slow."""

    texts: Sequence[TextFile] = ()
    #: Their types, by name. Text files have none until their header is found.
    columns: Mapping[str, str] = field(default_factory=dict)
    #: Some columns of the first rows, as text. Scripts and Spark have no rows to show.
    rows: Callable[[Sequence[str]], list[list[str]]] | None = None
    #: The same, up to about so many cells.
    many_rows: Callable[[Sequence[str], int], list[list[str]]] | None = None
    #: The first cells of the columns that hold lists of objects, as JSON.
    objects: Callable[[], dict[str, list[str]]] = dict
    #: The start of a JSON file, which may be a log.
    as_text: Callable[[], TextFile | None] = lambda: None


@dataclass(frozen=True)
class Ragged:
    """How to split a file that has a basket a line."""

    header: Header
    #: None means a space if the whole file is integers, and otherwise a comma.
    separator: str | None
    #: The columns that hold no items.
    taken: tuple[str, ...]
    padding: str | None
    count_last: bool


@dataclass(frozen=True)
class Reading:
    """How to read a source. Columns are spelt as the source has them."""

    layout: str
    #: A text file has one or the other.
    headers: tuple[Header, ...] = ()
    ragged: tuple[Ragged, ...] = ()
    #: No key means that each row is a basket.
    keys: tuple[str, ...] = ()
    by: tuple[str, ...] = ()
    #: The columns that hold the items.
    cells: tuple[str, ...] = ()
    roles: Mapping[Role, tuple[str, ...]] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
