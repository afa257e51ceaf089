"""Writes docs/results/speed.md and its plot."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from matplotlib.figure import Figure

RESULTS = Path(__file__).resolve().parent.parent / "docs" / "results"

PAGE = """# Results: speed

`./run bench SHARED` writes this page. `SHARED` is the folder of test footage, models, peers and scene generators.

Times are CPU seconds on one thread of {processor}, whose widest instructions are {instructions}. The footage is
generated from seed {seed}, on which nothing was tuned: photo-streams 1296 pixels wide, and videos 640 wide that are
filmed through a turning camera. The people in it are those of the tuning data.

Tracking one photo takes {one_photo_s:.2f} s on the clock, from the start of the program to its report.

![How many times faster than its peer each feature is, and how far above its floor](speed.png)

{table}

- Our times are of the whole process, with its start, the study and the report. What takes under 1.5 s is the median of
  three runs. A blank means that the interface lacks the feature.
- A peer's time leaves out its imports and, for video, the loading of its models. So on small inputs the ratio is
  mostly our start. CSRT and deface are timed on the first 60 and 30 frames, and scaled.
- The floor is the decoding, the encoding and the network calls that the method cannot do without, with no start.
  `photo_floor_bench` and `video_floor_bench` say which calls they count. Features without one run no network.
- `follow` decodes much of a video twice more, for its portraits and the report's pictures. [Its own page](follow.md)
  times the following alone.
- [Deep matching](deep-matching.md) is one search for a seed, without the start.
"""


@dataclass(frozen=True)
class Timing:
    feature: str
    size: str
    command_s: float | None = None
    cpp_s: float | None = None
    python_s: float | None = None
    peer: str = ""
    peer_s: float | None = None
    floor_s: float | None = None

    def ours_s(self) -> float:
        ours = self.command_s or self.cpp_s
        assert ours
        return ours

    def speed_up(self) -> float | None:
        return self.peer_s and self.peer_s / self.ours_s()

    def above_floor(self) -> float | None:
        return self.floor_s and self.ours_s() / self.floor_s


def table_of(timings: Sequence[Timing]) -> str:
    def seconds(value: float | None) -> str:
        return f"{value:.3g}" if value else ""

    def ratio(value: float | None) -> str:
        return f"**{value:.1f}x**" if value else ""

    heading = ["Feature", "Input", "Command", "C++", "Python", "Peer", "Its time", "Speed-up", "Floor", "Of the floor"]
    rows = [
        [
            *(one.feature, one.size, seconds(one.command_s), seconds(one.cpp_s), seconds(one.python_s)),
            *(one.peer, seconds(one.peer_s), ratio(one.speed_up()), seconds(one.floor_s), ratio(one.above_floor())),
        ]
        for one in timings
    ]
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *rows))


def plot(timings: Sequence[Timing]) -> Figure:
    compared = [one for one in timings if one.peer_s]
    figure = Figure(figsize=(9, 0.3 * len(compared) + 1), layout="constrained")
    left, right = figure.subplots(1, 2, sharey=True)
    labels = [f"{one.feature}, {one.size}" for one in compared]
    for axes, title, ratios in [
        (left, "Times as fast as the peer", [one.speed_up() for one in compared]),
        (right, "Times the floor (less is better)", [one.above_floor() for one in compared]),
    ]:
        bars = axes.barh(labels, [ratio or 0 for ratio in ratios], color="#4878a8")
        axes.bar_label(bars, [f"{ratio:.1f}" if ratio else "" for ratio in ratios], padding=3)
        axes.axvline(1, color="black", linewidth=0.8)
        axes.set_title(title)
        axes.spines[["top", "right"]].set_visible(False)
    left.invert_yaxis()
    return figure


def write_page(timings: Sequence[Timing], one_photo_s: float, seed: int) -> None:
    about = Path("/proc/cpuinfo").read_text()
    processor = re.search(r"model name\s*: (.*)", about)
    widest = next((name for name in ("avx512f", "avx2", "asimd") if name in about), "older than AVX2")
    page = PAGE.format(
        processor=processor[1] if processor else "an unnamed processor",
        instructions={"avx512f": "AVX-512", "avx2": "AVX2", "asimd": "NEON"}.get(widest, widest),
        seed=seed,
        one_photo_s=one_photo_s,
        table=table_of(timings),
    )
    plot(timings).savefig(RESULTS / "speed.png", dpi=100)
    (RESULTS / "speed.md").write_text(page)
