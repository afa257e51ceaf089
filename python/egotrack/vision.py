"""Deep matching and a frame-by-frame follower, on NumPy arrays.

A picture is a uint8 array of shape (height, width, 3) in BGR order, as OpenCV reads it. It is read where it lies, with
the GIL freed. A crop such as `picture[10:200, 40:300]` will do, and a view that skips or reverses pixels will not.
"""

import os
from collections.abc import Sequence
from importlib import import_module
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

try:
    _native = import_module("egotrack._native")
except ModuleNotFoundError:
    raise ImportError(
        "egotrack.vision is in egotrack's conda package only, because it needs conda's C++ runtime in this process. "
        "Install that package or, in a checkout, use `./run build` and `./run with python`."
    ) from None

__all__ = ["Box", "Descriptor", "Followed", "Follower", "Grid", "Peak", "Seed"]

Picture = NDArray[np.uint8]
State = Literal["learning", "holding", "absent"]


class Box(NamedTuple):
    """In pixels, counted from 0."""

    left: float
    top: float
    width: float
    height: float


class Peak(NamedTuple):
    """A place where a seed fits: a score from 0 to 1, the centre in pixels, and the size relative to the seed's."""

    score: float
    x: float
    y: float
    size: float


class Grid(NamedTuple):
    """The windows that a search scores. The one in [row, column] is centred on x = column * step, y = row * step."""

    rows: int
    columns: int
    step: int


class Followed(NamedTuple):
    """What became of one frame. The score is the learner's own, and the confidence its share of the usual score."""

    state: State
    box: Box | None
    score: float
    confidence: float


class Descriptor:
    """A picture, prepared once for deep matching. It never changes, so any number of threads may use it at once."""

    def __init__(self, picture: Picture) -> None:
        self._native = _native.describe(picture)

    def search(self, seed: "Seed", *, peaks: int = 1, mask: NDArray[np.bool_] | None = None) -> list[Peak]:
        """The places where the seed fits, the best first. The mask has the shape of `grid(seed)`: True allows."""
        return [Peak(*peak) for peak in self._native.search(seed._native, mask, peaks)]

    def grid(self, seed: "Seed") -> Grid:
        """The windows that `search` scores for this seed."""
        return Grid(*self._native.grid(seed._native))


class Seed:
    """A square of one picture, with a side of 64 or 32 pixels, to look for in others."""

    def __init__(self, picture: Descriptor, left: int, top: int, side: int = 64) -> None:
        self._native = _native.cut_seed(picture._native, left, top, side)


class Follower:
    """The loop of `egotrack follow`, for frames that come one at a time. The options are that command's.

    A frame's array may be used again as soon as a call returns. Calls from several threads take turns.
    """

    def __init__(
        self,
        first: Picture,
        box: Sequence[float],
        *,
        learner: str | None = None,
        models: str | os.PathLike[str] | None = None,
        gate: bool = True,
        scale: bool = True,
        steer: bool = True,
    ) -> None:
        self._native = _native.Follower(first, Box(*box), learner or "", os.fspath(models or ""), gate, scale, steer)

    def update(self, frame: Picture, elapsed_s: float) -> Followed:
        """Follows the target into the next frame, which was taken `elapsed_s` seconds after the first."""
        return _followed(*self._native.update(frame, elapsed_s))

    def history(self) -> list[Followed]:
        """Every frame so far, the first included. Later frames can overturn what `update` said of an earlier one."""
        return [_followed(*row) for row in self._native.history()]


def _followed(state: State, box: Sequence[float], score: float, confidence: float) -> Followed:
    return Followed(state, None if state == "absent" else Box(*box), score, confidence)
