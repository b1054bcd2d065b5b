"""The decorator of the learning loop's small kernels."""

from __future__ import annotations

from typing import cast

import numba
import numpy as np

from wordorder.kernels import Function

NOUGHT = cast(int, np.int64(0))  # a literal 0 as an argument would have the callee compiled a second time


def lean_kernel(function: Function) -> Function:
    """A kernel that allocates nothing, and so counts no references: that would take most of a learning step's time."""
    return cast(
        Function, numba.njit(cache=True, nogil=True, error_model="numpy", no_cfunc_wrapper=True, _nrt=False)(function)
    )
