"""Takes a source's sample, and has `sniff` decide on it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from sqlminer.db.duck import Relation
from sqlminer.db.steps import Rows
from sqlminer.errors import SqlminerError
from sqlminer.sources import (
    alphabets,
    evidence,
    extras,
    frames,
    names,
    nested,
    sniff,
    suggestion,
    text,
)
from sqlminer.sources.advice import Unclear, Undecided
from sqlminer.sources.layout import Layout
from sqlminer.sources.reader import Opened, Origin, Reader, Source
from sqlminer.sources.sample import Reading, Sample

#: Every run looks for customers, so in a small sample.
_GLANCE = 4000


def decide(reader: Reader, source: object) -> tuple[Source, Reading]:
    options = reader.options
    if frames.is_matrix(source, options):
        reader.notes.append(
            "The matrix is read as one-hot: the items are its columns' numbers, from 0."
        )
        source, options = frames.matrix_baskets(source, options), replace(options, layout="baskets")
    elif frames.is_list(source):
        if options.layout not in (None, "baskets") or options.item:
            raise SqlminerError(
                "A list of baskets has no columns, and no other layout than 'baskets'."
            )
        source, options = frames.list_baskets(source), replace(options, layout="baskets")
    found = _find(reader, source)
    if options.layout in (None, "long") and any("." in name for name in names.named(options)):
        opened = reader.rows_of(found, sniff.headers(found.texts, options))
        found = replace(found, opened=opened)
        try:
            if opened.origin.has_sample:
                found = replace(found, opened=nested.opened_up(reader, opened))
        except names.NoSuchColumn as error:
            raise suggestion.stop(
                error, _sample(reader, found), options, opened.separator
            ) from error
    return found, sniff.sniff(_sample(reader, found), options)


def _find(reader: Reader, source: object) -> Source:
    """If it cannot be decoded, the advice is for the source as another encoding reads it."""
    try:
        return reader.find(source)
    except SqlminerError as error:
        cause, options = error.__cause__, reader.options
        if not isinstance(cause, UnicodeDecodeError) or options.encoding or source == "-":
            raise
        if not (encoding := alphabets.encoding_of(cause.object)):
            raise
        try:
            decide(replace(reader, options=replace(options, encoding=encoding)), source)
        except Unclear as stop:
            stop.changes["encoding"] = encoding
            raise
        except SqlminerError:
            raise error from None
        raise Undecided(str(error), encoding=encoding) from error


def _sample(reader: Reader, source: Source) -> Sample:
    if not (opened := source.opened):
        return Sample(texts=source.texts)
    json = opened.files if opened.files and opened.files.format == "json" else None
    return Sample(
        texts=source.texts,
        columns=opened.columns,
        rows=partial(reader.first_rows, opened.table) if opened.origin.has_sample else None,
        many_rows=partial(_first_rows, reader, opened.table) if opened.origin.has_sample else None,
        objects=partial(nested.lists_of_objects, reader, opened),
        as_text=lambda: text.sampled("", json.paths[0]) if json else None,
    )


def _first_rows(reader: Reader, table: Rows, columns: Sequence[str], cells: int) -> list[list[str]]:
    return reader.first_rows(table, columns, most=max(20, cells // len(columns)))


def likely_customer(reader: Reader, source: object, layout: Layout) -> str | None:
    """The column that --customer would name, if the source is quick to look at again."""
    opened, titles = layout.opened, list(layout.opened.columns)
    spare = set(titles) - {*layout.keys, *layout.cells, *layout.by}
    if reader.options.customer or reader.options.layout not in (None, "long") or not spare:
        return None
    is_parquet = opened.files and opened.files.format == "parquet"
    if opened.file and opened.separator:
        rows = evidence.first_rows(opened.file, opened.separator, 0, _GLANCE)
        rows = [row for row in rows if len(row) == len(titles)][1:]
    elif is_parquet or _is_at_hand(reader, source, opened):
        rows = _first_rows(reader, opened.table, titles, _GLANCE)
    else:
        return None
    columns = evidence.columns_of(titles, rows)
    key = evidence.key_of([column for column in columns if column.name in layout.keys], len(rows))
    return extras.customer([column for column in columns if column.name in spare], key)


def _is_at_hand(reader: Reader, source: object, opened: Opened) -> bool:
    """A frame or a stored table. A view, a query or a relation would run again."""
    if opened.origin is Origin.FRAME:
        return not isinstance(source, Relation) and hasattr(source, "shape")
    return opened.origin is Origin.TABLE and reader.db.is_stored(opened.table)
