"""Brings arrays into a layout that the extension can borrow. Importing this imports NumPy."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from simdb.errors import InputError

_ELEMENTS = (np.dtype(np.float32), np.dtype(np.float16), np.dtype(np.int8))


def points(given: Any, dimension: int | None) -> tuple[NDArray[Any], list[str]]:
    """A row for each point, and the names of the columns if it is a DataFrame.

    A flat array is one point if it has the store's `dimension`, and otherwise a series of single numbers.
    """
    array = _numbers(given, "points")
    if array.ndim == 1:
        array = array.reshape((1, -1) if len(array) == dimension else (len(array), 1))
    if array.ndim != 2:
        raise InputError(f"the points have the shape {array.shape}; give a 2-D array, a point in each row")
    # What overflows becomes infinite, which the library refuses by row and column.
    with np.errstate(over="ignore"):
        array = array.astype(array.dtype if array.dtype in _ELEMENTS else np.float32, order="C", copy=False)
    names = list(getattr(given, "columns", ()))
    is_named = all(isinstance(name, str) for name in names)
    return array if array.flags.aligned else array.copy(), names if is_named else []


def seconds(given: Any) -> NDArray[np.float64]:
    """Numbers as they are, spans of time in seconds, and moments in seconds from the earliest."""
    if getattr(getattr(given, "dtype", None), "tz", None) is not None:
        given = np.asarray(given, dtype="datetime64[ns]")
    if (array := _array(given, "times")).dtype.kind == "M":
        array = array - array.min() if array.size else np.empty(0)
    array = array / np.timedelta64(1, "s") if array.dtype.kind == "m" else _numbers(given, "times")
    if array.ndim != 1:
        raise InputError(f"the times have the shape {array.shape}; give a flat array with one for each point")
    return array.astype(np.float64, order="C")


def _array(given: Any, what: str) -> NDArray[Any]:
    try:
        return np.asarray(given)
    except ValueError as cause:
        raise InputError(f"the {what} are no array; give rows of one length") from cause


def _numbers(given: Any, what: str) -> NDArray[Any]:
    if isinstance(given, np.ma.MaskedArray) and np.any(given.mask):
        raise InputError(f"some of the {what} are masked; fill them in, or leave out their rows")
    array = _array(given, what)
    if array.dtype.kind in "biuf":
        return array
    refusal = TypeError(f"the {what} must be real numbers, unlike this {type(given).__name__}")
    # A DataFrame of mixed or nullable columns gives objects.
    if (
        array.dtype.kind != "O"
        or array.ndim == 0
        or any(isinstance(cell, str | bytes) for cell in array.flat)
    ):
        raise refusal
    try:
        return array.astype(np.float64)
    except (TypeError, ValueError) as cause:
        raise refusal from cause
