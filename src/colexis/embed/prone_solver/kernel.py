"""The compiled product of a sparse matrix and a narrow dense panel."""

from contextlib import suppress
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

type FloatArray = NDArray[np.float32]

# The columns of a panel. A row of sums this wide stays in registers with AVX2, AVX-512 or NEON.
PANEL_WIDTH = 32
CACHE_LINE_BYTES = 64
# The number of entries between the prefetch of a panel's row and its use.
PREFETCH_DISTANCE = 24

_ROW_TYPE = ir.VectorType(ir.FloatType(), PANEL_WIDTH)


def _emit_prefetch(builder: Any, row: Any) -> None:
    """Emit a read prefetch for each cache line of the panel row that `row` points to."""
    int32, byte_pointer = ir.IntType(32), ir.IntType(8).as_pointer()
    signature = ir.FunctionType(ir.VoidType(), [byte_pointer, int32, int32, int32])
    prefetch = cgutils.get_or_insert_function(builder.module, signature, "llvm.prefetch.p0")
    for offset in range(0, PANEL_WIDTH * np.dtype(np.float32).itemsize, CACHE_LINE_BYTES):
        address = builder.gep(builder.bitcast(row, byte_pointer), [int32(offset)])
        # The arguments mean: for reading, into every cache level, as data.
        builder.call(prefetch, [address, int32(0), int32(3), int32(1)])


@intrinsic
def _sum_rows(typing: Any, indices: Any, values: Any, panel: Any, out: Any) -> Any:
    """Set `out` to `values @ panel[indices]`.

    Written as a loop over arrays, the running sum is stored and loaded again for each term,
    because the compiler cannot rule out that it overlaps the panel. Here it is one LLVM vector.
    """

    def generate_code(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        indices, values, panel, out = (
            context.make_array(array_type)(context, builder, argument)
            for array_type, argument in zip(signature.args, arguments, strict=True)
        )
        rows = builder.bitcast(panel.data, _ROW_TYPE.as_pointer())
        first_lane = ir.Constant(ir.VectorType(ir.IntType(32), PANEL_WIDTH), None)
        total = cgutils.alloca_once_value(builder, _ROW_TYPE(None))
        with cgutils.for_range(builder, indices.nitems) as loop:
            ahead = builder.add(loop.index, loop.index.type(PREFETCH_DISTANCE))
            later_index = builder.load(builder.gep(indices.data, [ahead]))
            _emit_prefetch(builder, builder.gep(rows, [later_index]))
            index = builder.load(builder.gep(indices.data, [loop.index]))
            value = builder.load(builder.gep(values.data, [loop.index]))
            lanes = builder.insert_element(_ROW_TYPE(None), value, ir.IntType(32)(0))
            scale = builder.shuffle_vector(lanes, lanes, first_lane)
            row = builder.load(builder.gep(rows, [index]), align=4)
            term = builder.fmul(scale, row, flags=["contract"])
            builder.store(builder.fadd(builder.load(total), term, flags=["contract"]), total)
        builder.store(
            builder.load(total), builder.bitcast(out.data, _ROW_TYPE.as_pointer()), align=4
        )

    return types.void(indices, values, panel, out), generate_code


@njit(nogil=True)
def multiply_rows(
    offsets: NDArray[np.int64],
    indices: NDArray[np.int32],
    values: FloatArray,
    panel: FloatArray,
    scale: np.float32,
    addend: FloatArray,
    out: FloatArray,
) -> None:
    """Set `out` to `matrix @ panel + scale * addend`, given the matrix's rows as CSR arrays.

    The dense arrays are C-contiguous and PANEL_WIDTH wide, and `out` aliases no input. `indices`
    ends with PREFETCH_DISTANCE entries of padding, because the prefetch reads past a row's end.
    """
    for row in range(len(out)):
        start, stop = offsets[row], offsets[row + 1]
        _sum_rows(indices[start:stop], values[start:stop], panel, out[row])  # type: ignore[call-arg]
        if scale:
            for column in range(PANEL_WIDTH):
                out[row, column] += scale * addend[row, column]


# numba caches beside this file or in the user's cache directory. It raises if neither is writable,
# and the kernel is then compiled in each process.
with suppress(RuntimeError):
    multiply_rows.enable_caching()
