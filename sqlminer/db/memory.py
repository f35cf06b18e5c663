"""DuckDB's memory limit, which it reports only as rounded text."""

from math import ceil

_UNITS = {"bytes": 1, "KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "TiB": 2**40, "PiB": 2**50}


def roundest(shown: str) -> int:
    """The roundest number of bytes that DuckDB would show like this: 4 GB for '3.7 GiB'."""
    amount, _, unit = shown.partition(" ")
    if unit not in _UNITS:
        return 2**62
    least = ceil(float(amount) * _UNITS[unit])
    if amount.endswith((".0", ".5")):
        return least
    steps: list[int] = [10**zeros for zeros in range(18, -1, -1)]
    rounded_up = (-(-least // step) * step for step in steps)
    return next(size for size in rounded_up if size < least + _UNITS[unit] / 10)
