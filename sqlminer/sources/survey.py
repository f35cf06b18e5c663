"""Takes a source's sample, and has `sniff` decide on it."""

from dataclasses import replace
from functools import partial

from sqlminer.errors import SqlminerError
from sqlminer.sources import frames, names, nested, sniff, text
from sqlminer.sources.reader import Reader, Source
from sqlminer.sources.sample import Reading, Sample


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
    found = reader.find(source)
    if options.layout in (None, "long") and any("." in name for name in names.named(options)):
        opened = reader.rows_of(found, sniff.headers(found.texts, options))
        found = replace(found, opened=opened)
        try:
            if opened.origin.has_sample:
                found = replace(found, opened=nested.opened_up(reader, opened))
        except names.NoSuchColumn as error:
            raise sniff.with_advice(
                error, _sample(reader, found), options, opened.separator
            ) from error
    return found, sniff.sniff(_sample(reader, found), options)


def _sample(reader: Reader, source: Source) -> Sample:
    if not (opened := source.opened):
        return Sample(texts=source.texts)
    json = opened.files if opened.files and opened.files.format == "json" else None
    return Sample(
        texts=source.texts,
        columns=opened.columns,
        rows=partial(reader.first_rows, opened.table) if opened.origin.has_sample else None,
        fields=partial(nested.fields_in_lists, reader, opened),
        as_text=lambda: text.sampled("", json.paths[0]) if json else None,
    )
