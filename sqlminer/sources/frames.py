"""Lists, pandas frames and matrices, in the forms that DuckDB reads."""

from collections.abc import Collection, Iterable, Mapping
from typing import Any, TypeGuard

from sqlminer.errors import SqlminerError
from sqlminer.options import Options


def is_list(source: object) -> TypeGuard[Iterable[object]]:
    """Whether this is a plain Python collection, and not a name or a frame."""
    frame = isinstance(source, str | bytes | Mapping) or any(
        hasattr(source, mark) for mark in ("collect", "columns", "schema")
    )
    return not frame and isinstance(source, Iterable)


def list_baskets(source: Iterable[object]) -> object:
    import pyarrow as pa

    rows = []
    for basket in source:
        if not is_list(basket):
            raise SqlminerError(f"A basket must be a list or set of items, not {basket!r}.")
        rows.append(list(basket))
    try:
        lists = pa.array(rows, from_pandas=True)
    except (pa.ArrowException, OverflowError) as error:
        raise SqlminerError(f"The items must all be text or all be numbers: {error}") from error
    if not rows or pa.types.is_null(lists.type.value_type):
        lists = pa.array(rows, pa.list_(pa.string()), from_pandas=True)
    return pa.table({"items": lists})


def is_matrix(source: Any, options: Options) -> bool:
    """Whether this is a NumPy or SciPy matrix with a column for each item."""
    if (
        getattr(source, "ndim", 0) != 2
        or hasattr(source, "columns")
        or source.dtype.kind not in "biuf"
    ):
        return False
    if options.layout or hasattr(source, "tocsr"):
        return options.layout != "baskets"
    return bool(
        source.dtype.kind == "b" or (source.shape[1] > 2 and ((source == 0) | (source == 1)).all())
    )


def matrix_baskets(matrix: Any, options: Options) -> object:
    import numpy as np
    import pyarrow as pa

    if options.layout not in (None, "onehot") or options.item:
        raise SqlminerError("A matrix has no named columns, and no other layout than 'onehot'.")
    rows, columns = (matrix.tocsr() > 0 if hasattr(matrix, "tocsr") else matrix > 0).nonzero()
    ends = np.searchsorted(rows, np.arange(matrix.shape[0] + 1))
    return pa.table({"items": pa.LargeListArray.from_arrays(ends, columns.astype("i8"))})


def plain(frame: Any, named: Collection[str]) -> Any:
    """With an index that options name as columns, and without the types that DuckDB cannot read."""
    if not (hasattr(frame, "iloc") and hasattr(frame, "columns")):
        return frame
    if {str(name).casefold() for name in frame.index.names} & {name.casefold() for name in named}:
        frame = frame.reset_index(drop=set(frame.index.names) <= set(frame.columns))
    changed = {}
    for name, column in (frame := frame.rename(columns=str)).items():
        if hasattr(column, "sparse"):
            changed[name] = column.sparse.to_dense()
        elif str(getattr(column.dtype, "categories", column).dtype).startswith(
            ("period", "interval")
        ):
            changed[name] = column.astype(str).where(column.notna(), None)
        elif column.dtype == object and any(
            isinstance(cell, set | frozenset) for cell in column.iloc[:1000]
        ):
            changed[name] = column.map(
                lambda cell: list(cell) if isinstance(cell, Collection) else None
            )
    return frame.assign(**changed) if changed else frame
