"""How sure a measured share is."""

from __future__ import annotations

from math import sqrt
from statistics import NormalDist

Z = NormalDist().inv_cdf(0.975)


def interval(hits: int, total: int) -> tuple[float, float]:
    """The 95% Wilson interval of `hits` in `total`, as shares from 0 to 1."""
    if total == 0:
        return 0.0, 1.0
    centre = hits + Z * Z / 2
    spread = Z * sqrt(hits * (total - hits) / total + Z * Z / 4)
    scale = total + Z * Z
    low = (centre - spread) / scale if hits else 0.0
    high = (centre + spread) / scale if hits < total else 1.0
    return low, high
