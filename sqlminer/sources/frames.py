"""pandas frames and matrices, in the forms that DuckDB reads."""

from typing import Any

from sqlminer.errors import SqlminerError
from sqlminer.options import Options
from sqlminer.sources.reader import Reader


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


def matrix_baskets(reader: Reader, matrix: Any) -> object:
    import numpy as np
    import pyarrow as pa

    if reader.options.layout not in (None, "onehot") or reader.options.item:
        raise SqlminerError("A matrix has no named columns, and no other layout than 'onehot'.")
    reader.notes.append(
        "The matrix is read as one-hot: the items are its columns' numbers, from 0."
    )
    rows, columns = (matrix.tocsr() > 0 if hasattr(matrix, "tocsr") else matrix > 0).nonzero()
    ends = np.searchsorted(rows, np.arange(matrix.shape[0] + 1))
    return pa.table({"items": pa.LargeListArray.from_arrays(ends, columns.astype("i8"))})
