"""Matrix Market files: a table, or a graph's adjacency matrix."""

import io

import numpy as np

from ..contents import Contents, Graph, Options, check_declared, read_as
from ..errors import InputError


def read(text: str, options: Options) -> Contents | Graph | None:
    if not text.lstrip()[:14].lower().startswith(("%%matrixmarket", "%matrixmarket")):
        return None
    from scipy.io import mminfo, mmread
    from scipy.sparse import coo_array

    content = text.strip().encode() + b"\n"
    with read_as("a Matrix Market file"):
        height, width, entries, _, _, symmetry = mminfo(io.BytesIO(content))
        check_declared(max(height, width))
        if not height or not width or entries > len(content):
            raise InputError(
                f"it declares {height} by {width} with {entries:,} entries, and does not hold them"
            )
        matrix = coo_array(mmread(io.BytesIO(content)))
    matrix.eliminate_zeros()
    rows, columns = matrix.row.astype(np.int64), matrix.col.astype(np.int64)
    if options.format in ("edges", "adjacency"):
        if height != width:
            fix = 'For a concept in each row write format="table".'
            raise InputError(f"a matrix of {height} by {width} is not an adjacency matrix", fix=fix)
        weights = ("the weights",) * bool((matrix.data != 1).any())
        return Graph(range(1, width + 1), rows, columns, symmetry == "general", weights)
    inside = matrix.data == 1
    if (wrong := ~inside & ((matrix.data != -1) | (matrix.nnz < height * width))).any():
        first = wrong.argmax()
        cause = (
            f"{matrix.data[first]}, in row {rows[first] + 1} and column {columns[first] + 1}, is not a label"
        )
        raise InputError(cause, fix='Write 1 and 0, or +1 and -1. For a graph write format="edges".')
    return Contents(range(width), range(height), rows[inside], columns[inside])
