"""Boxes, for the benchmarks that compare results with labels themselves."""

from collections.abc import Sequence

Box = Sequence[float]  # Left, top, width and height, in pixels from 0.


def iou(a: Box, b: Box) -> float:
    width, height = (max(min(a[i] + a[i + 2], b[i] + b[i + 2]) - max(a[i], b[i]), 0) for i in (0, 1))
    return width * height / (a[2] * a[3] + b[2] * b[3] - width * height)
