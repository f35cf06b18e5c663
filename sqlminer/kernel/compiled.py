"""How the kernel's functions are compiled, and the processor's instructions that they use.

The cache relies on Numba's private names, which is why pyproject.toml caps Numba's version.
"""

import hashlib
import pickle
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba.core import caching, cgutils
from numba.core.runtime import rtsys
from numba.extending import intrinsic, register_jitable
from numpy.typing import NDArray

from sqlminer.errors import SqlminerError, log

if numba.config.DISABLE_JIT:
    raise SqlminerError(
        "This needs sqlminer's compiled kernel, which NUMBA_DISABLE_JIT turns off. Unset that variable."
    )

Ints = NDArray[Any]
#: Marks an index as unsigned, which spares Numba its test for negative ones.
u: Any = np.uint64
# Compiled code works in its caller's arrays, so it needs no reference counts.
_FLAGS: dict[str, Any] = {"_nrt": False, "error_model": "numpy"}


@cache
def _sources() -> str:
    files = sorted(Path(__file__).parent.glob("*.py"))
    return hashlib.sha256(b"".join(file.read_bytes() for file in files)).hexdigest()


@cache
def _announce() -> None:
    log.warning(
        "Compiling the FP-Growth kernel's parts for this job. That takes some seconds, once."
    )


class _Cache(caching.FunctionCache):  # type: ignore[misc]
    def _index_key(self, *arguments: object) -> Any:
        """Numba watches only a function's own file, but compiles into it what it calls."""
        return super()._index_key(*arguments), _sources(), numba.config.BOUNDSCHECK

    def load_overload(self, signature: object, context: object) -> Any:
        """Numba would first import its whole compiler, where machine code needs only its runtime.
        A file that a full disk or a killed process has damaged counts as missing.
        """
        rtsys.initialize(context)
        try:
            return self._load_overload(signature, context)
        except (EOFError, pickle.UnpicklingError, OSError):
            with suppress(OSError):
                self.flush()
            return None

    def save_overload(self, signature: object, compiled: object) -> None:
        """Where the cache cannot be written, the next process compiles again."""
        with suppress(OSError, EOFError, pickle.UnpicklingError):  # saving reads the index first
            super().save_overload(signature, compiled)


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """For Python to call. It is compiled when a run first needs it, and kept."""
    dispatcher = numba.njit(nogil=True, no_cfunc_wrapper=True, **_FLAGS)(function)
    # Perhaps neither the package's folder nor the user's cache can be written.
    with suppress(RuntimeError, OSError):
        dispatcher._cache = _Cache(function)
    compile = dispatcher._compiler.compile
    dispatcher._compiler.compile = lambda *arguments: _announce() or compile(*arguments)
    return dispatcher  # type: ignore[no-any-return]


def subroutine(function: Callable[..., Any]) -> Callable[..., Any]:
    """For compiled code alone to call, which spares compiling a way in from Python."""
    return register_jitable(**_FLAGS)(function)  # type: ignore[no-any-return]


def _instruction(definition: Callable[..., Any]) -> Callable[..., Any]:
    return intrinsic(definition)  # type: ignore[no-any-return]


@_instruction
def bit_count(_: Any, word: Any) -> Any:
    return numba.int64(word), lambda _, builder, __, arguments: builder.ctpop(arguments[0])


@_instruction
def fetch_add(_: Any, counter: Any, amount: Any) -> Any:
    """Adds to counter[0], which threads share, and returns what was there."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        first = context.make_array(counter)(context, builder, arguments[0]).data
        return builder.atomic_rmw("add", first, arguments[1], "monotonic")

    return numba.int64(counter, numba.int64), emit


@_instruction
def prefetch(_: Any, array: Any, at: Any) -> Any:
    """Starts to load array[at] into the cache."""

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        first = context.make_array(array)(context, builder, arguments[0]).data
        place = builder.bitcast(builder.gep(first, [arguments[1]]), cgutils.voidptr_t)
        type = ir.FunctionType(ir.VoidType(), [place.type, *[cgutils.int32_t] * 3])
        function = cgutils.get_or_insert_function(builder.module, type, "llvm.prefetch.p0")
        builder.call(function, [place, *map(cgutils.int32_t, (0, 3, 1))])

    return numba.void(array, numba.int64), emit


@subroutine
def scattered(number: int) -> int:
    """32 well-mixed bits of a number, for a hash table."""
    mixed = u(number) * u(0x9E3779B97F4A7C15)
    return np.int64(((mixed ^ (mixed >> u(32))) * u(0xD6E8FEB86659FD93)) >> u(32))  # type: ignore[return-value]
