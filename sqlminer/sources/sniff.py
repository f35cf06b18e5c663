"""Decides from a sample how to read a source, or stops with advice. It runs no query itself."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

from sqlminer.errors import SqlminerError, listing
from sqlminer.options import Options
from sqlminer.sources import guess, items, names, suggestion, text
from sqlminer.sources.advice import Unclear
from sqlminer.sources.as_is import guesswork
from sqlminer.sources.header import Header, find_header, header_at, no_header
from sqlminer.sources.nested import ROW
from sqlminer.sources.sample import Ragged, Reading, Sample
from sqlminer.sources.text import TextFile
from sqlminer.specs import flag

MOST_COLUMNS = 20_000
#: The step `split_lines` lists here the cells that no option names.
_OTHERS = "items of the row"


def sniff(sample: Sample, options: Options) -> Reading:
    if options.layout == "baskets":
        return _baskets(sample, options)
    found = headers(sample.texts, options)
    header = next(iter(found), None)
    if header and not sample.columns:
        sample = replace(sample, columns=header.columns)
    if options.layout in ("onehot", "wide"):
        return replace(_column_each(sample, options, header), headers=found)
    try:
        return replace(_long(sample, options, header), headers=found)
    except names.NoSuchColumn as error:
        raise suggestion.stop(
            error, sample, options, header.separator if header else None
        ) from error


def headers(texts: Sequence[TextFile], options: Options) -> tuple[Header, ...]:
    separator = text.named_separator(options.separator)
    if options.header is False:
        return tuple(no_header(file, separator) for file in texts)
    return tuple(find_header(file, separator, names.named(options)) for file in texts)


def _named(columns: Mapping[str, str], options: Options) -> Reading:
    """What the options say. The columns that they do not name hold the items."""

    def found(option: str, given: Sequence[str] = ()) -> tuple[str, ...]:
        given = given or names.split(getattr(options, option), columns)
        return tuple(dict.fromkeys(names.find(name, columns, flag(option)) for name in given))

    roles = {
        role: found(role.option, given) if given else ()
        for role, given in names.roles(options, columns).items()
    }
    keys, by = (ROW,) if ROW in columns else found("basket"), found("by")
    taken = {*keys, *by, *found("ignore"), *chain(*roles.values())}
    cells = (
        found("item", [options.item])
        if options.item
        else tuple(n for n in columns if n not in taken)
    )
    if not cells:
        raise SqlminerError("No column is left to hold the items.")
    return Reading(layout=options.layout or "long", keys=keys, by=by, cells=cells, roles=roles)


def _long(sample: Sample, options: Options, header: Header | None) -> Reading:
    columns = sample.columns
    item = options.item and names.find(options.item, columns, "--item")
    has_key = options.basket or ROW in columns
    if not item or not (has_key or options.split or _holds_lists(sample, item, header)):
        raise names.NoSuchColumn(
            f"Name the columns with --basket and --item. The columns are {listing(columns)}."
        )
    if columns[item].startswith("STRUCT"):
        raise names.NoSuchColumn(
            f"{item!r} is nested. Name one of its fields, as in --item {item}.sku"
        )
    if header and options.header is None:
        _refuse_data_as_header(options, sample.texts[0].cells(header.separator), list(columns))
    reading = _named(columns, options)
    if item in reading.keys:
        raise SqlminerError(f"Column {item!r} cannot be both the basket and the item.")
    if columns[item].endswith("]"):
        names.refuse_roles_of_item(options, f"{item!r} holds lists")
    return reading


@guesswork
def _refuse_data_as_header(options: Options, rows: list[list[str]], top: list[str]) -> None:
    if top in rows and guess.is_data(top, rows[rows.index(top) + 1 :]):
        raise suggestion.HeaderIsData(
            f"The first row, {listing(top, 5)}, seems to be data. Add --no-header, or --header if it is not."
        )


def _holds_lists(sample: Sample, item: str, header: Header | None) -> bool:
    if sample.columns[item].endswith("]"):
        return True
    rows = sample.rows([item]) if sample.rows else []
    if header and not sample.rows:
        at = header.names.index(item)
        rows = [row[at : at + 1] for row in sample.texts[0].cells(header.separator, header.skip)]
    return items.are_lists([cell for cell in chain(*rows) if cell and cell != item])


def _column_each(sample: Sample, options: Options, header: Header | None) -> Reading:
    if len(sample.columns) > MOST_COLUMNS:
        raise SqlminerError(f"The source has over {MOST_COLUMNS:,} columns. Use the long layout.")
    rows = sample.texts[0].cells(header.separator) if header else []
    top = next((at for at, row in enumerate(rows) if {*filter(None, row)} <= {*sample.columns}), -1)
    _refuse_second_header(options, rows[top + 1 :])
    return _named(sample.columns, options)


@guesswork
def _refuse_second_header(options: Options, rows: list[list[str]]) -> None:
    if second := guess.second_header(rows):
        raise Unclear(
            f"The row below the header, {listing(second, 5)}, seems to hold units or more names. If so, remove it."
        )


def _baskets(sample: Sample, options: Options) -> Reading:
    notes: list[str] = []
    if ragged := tuple(_ragged(file, options, notes) for file in sample.texts):
        reading = _named(dict.fromkeys([*ragged[0].taken, _OTHERS], ""), options)
        return replace(reading, cells=(_OTHERS,), ragged=ragged, notes=tuple(notes))
    reading, types = _named(sample.columns, options), sample.columns
    lists = tuple(name for name in reading.cells if types[name].endswith("]"))
    if lists[1:]:
        raise SqlminerError(
            f"Several columns hold lists: {listing(lists)}. Use --item, without --layout."
        )
    if not lists:
        _refuse_figures_among_words(options, sample, reading.cells)
    return replace(reading, cells=lists or reading.cells)


@guesswork
def _refuse_figures_among_words(options: Options, sample: Sample, cells: Sequence[str]) -> None:
    numeric = [n for n in cells if not sample.columns[n].startswith(("VARCHAR", "ENUM", '"NULL"'))]
    rows = sample.rows(numeric) if 0 < len(numeric) < len(cells) and sample.rows else []
    if full := [name for at, name in enumerate(numeric) if rows and all(row[at] for row in rows)]:
        raise Unclear(
            f"Beside items that are text, every row has a figure in {listing(full)}. Leave that out.",
            ignore=(*options.ignore, *full),
        )


def _ragged(file: TextFile, options: Options, notes: list[str]) -> Ragged:
    separator = (
        file.separator or text.named_separator(options.separator) or text.find_separator(file)
    )
    wanted = names.named(options)
    if not (options.separator or wanted) and items.are_lists(
        file.sample.split("\n")[:-1][:200] or [""]
    ):
        separator = "\1"  # each line is one cell, which holds a list
    _refuse_column_of_lists(options, file, separator)
    if options.header:
        header = find_header(file, separator, wanted, ragged=True)
        above, top = file.rows(header.separator)[0]
        # With one cell, a header looks like a title, unless it is a name for items.
        if guess.header_row(file.cells(header.separator)) == top:
            header = header_at(file, header.separator, above, top, ragged=True)
    else:
        if options.header is None:
            guess.refuse_header(options, file, separator or ",")
        guess.refuse_keys_with_colons(options, file, separator or ",")
        width = max((len(row) for _, row in file.rows(separator or " ")), default=1)
        header = Header.numbered(separator or ",", int(file.sample.startswith("sep=")), width)
    hint = "" if options.header else "Without --header, columns are numbered"
    taken = [names.find(name, header.names, hint or "The header") for name in wanted]
    if file.separator and all(len(row) == 1 for row in file.cells(",")):
        separator = None
    whole = Ragged(
        header=header, separator=separator, taken=tuple(taken), padding=None, count_last=False
    )
    return _items_only(options, file, whole, notes) or whole


@guesswork
def _items_only(options: Options, file: TextFile, whole: Ragged, notes: list[str]) -> Ragged:
    """Leaves out padding and counts, and stops at other cells that seem to be no items."""
    header, taken = whole.header, list(whole.taken)
    if not (rows := file.cells(header.separator, header.skip)):
        return whole
    if padding := guess.padding(rows):
        notes.append(f"{padding} at the end of a row is read as an empty cell.")
    if count_last := guess.counts_items([[cell for cell in row if cell][::-1] for row in rows]):
        notes.append("The last cell counts each basket's items, and is left out.")
    if guess.counts_items(rows) and header.names[0] not in taken:
        notes.append("The first column counts each basket's items, and is left out.")
        taken.append(header.names[0])
    odd = guess.other_columns(rows, header)
    if left := [name for some in odd.values() for name in some if name not in taken]:
        is_key = "basket" in odd and left[0] == header.names[0] and not options.basket
        raise Unclear(
            f"In {file.name}, {listing(left)} seems to hold no items.",
            basket=left[:1] if is_key else options.basket,
            ignore=(*options.ignore, *left[is_key:]),
        )
    return replace(whole, taken=tuple(taken), padding=padding, count_last=count_last)


@guesswork
def _refuse_column_of_lists(options: Options, file: TextFile, separator: str | None) -> None:
    top, *rows = file.cells(separator) or [[]]
    for at, name in enumerate(top if top[1:] and rows else ()):
        if all(row[at:] for row in rows) and items.are_lists([row[at] for row in rows]):
            has_header = not items.are_lists([name])
            raise Unclear(
                f"In {file.name}, one column holds lists of items, and the others no items.",
                layout=None,
                header=None if has_header else False,
                item=name if has_header and name else f"column{at + 1}",
            )
