"""A study's days as a picture: for each, a lane of events and a lane for each person."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any
from xml.etree.ElementTree import Element, SubElement, tostring

from egotrack._errors import UsageError
from egotrack._program import PathLike

if TYPE_CHECKING:
    import pandas as pd

_WIDTH, _LABELS, _LANE, _MARGIN = 900, 170, 20, 30
_MOST_LANES = 12
_LONGEST_LABEL = 22
_DAY_S = 86400
_TICK_STEPS_S = (1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 10800)
_GREY = "#8c94a3"


@dataclass
class _Block:
    start: float
    end: float
    note: str


@dataclass
class _Chart:
    """One date, or one recording that has none. Blocks are in seconds since midnight, or without times in frames."""

    events: list[_Block] = field(default_factory=list)
    companions: dict[tuple[int, str], list[_Block]] = field(default_factory=lambda: defaultdict(list))
    others: list[_Block] = field(default_factory=list)


class Timeline:
    """A notebook draws it. `svg` is the picture as text."""

    svg: str

    def __init__(self, events: pd.DataFrame, encounters: pd.DataFrame) -> None:
        picture = Element("svg", {"xmlns": "http://www.w3.org/2000/svg", "role": "img", "fill": "currentColor"})
        top = 0
        for (title, timed), chart in sorted(_charts(events, encounters).items()):
            top = _draw(picture, top, title, timed, chart)
        picture.set("viewBox", f"0 0 {_WIDTH} {top}")
        picture.set("style", f"width:100%;max-width:{_WIDTH}px;font:12px system-ui,sans-serif")
        self.svg = tostring(picture, encoding="unicode")

    def save(self, file: PathLike) -> None:
        if Path(file).suffix.lower() != ".svg":
            raise UsageError(f"{file}: a timeline is saved as SVG. End its name in .svg.")
        Path(file).write_text(self.svg, encoding="utf-8")

    def _repr_html_(self) -> str:
        # Or a name between two dollar signs would be set as mathematics.
        return f'<div class="tex2jax_ignore mathjax_ignore">{self.svg}</div>'


def _charts(events: pd.DataFrame, encounters: pd.DataFrame) -> dict[tuple[str, bool], _Chart]:
    charts: dict[tuple[str, bool], _Chart] = defaultdict(_Chart)
    for event in _rows(events):
        for key, block in _pieces(event, f"{event['recording']}, event {event['event']}"):
            charts[key].events.append(block)
    for encounter in _rows(encounters[encounters["kind"].isin(["companion", "passer-by"])]):
        label = encounter["name"] or f"Person {encounter['person']}"
        for key, block in _pieces(encounter, label):
            if encounter["kind"] == "companion":
                charts[key].companions[encounter["person"], label].append(block)
            else:
                charts[key].others.append(block)
    return charts


def _rows(table: pd.DataFrame) -> list[Any]:
    """With None for whatever is unknown."""
    import pandas as pd

    return [{name: None if pd.isna(cell) else cell for name, cell in row.items()} for row in table.to_dict("records")]


def _pieces(row: dict[str, Any], label: str) -> Iterator[tuple[tuple[str, bool], _Block]]:
    """A stretch of a recording, cut at midnight, each piece with its chart's title and whether that has times."""
    import pandas as pd

    if row["start_clock"] is None:
        note = f"{label}: frames {row['first_frame']} to {row['last_frame']}"
        yield (f"{row['recording']}, by frame", False), _Block(row["first_frame"] - 1, row["last_frame"], note)
        return
    start = row["start_clock"].total_seconds()
    end = start if row["end_clock"] is None else row["end_clock"].total_seconds()
    note = f"{label}: {_clock(start, seconds=True)} to {_clock(end, seconds=True)}"
    if row["start"] is not None and row["end"] is not None:
        end = start + (row["end"] - row["start"]).total_seconds()
    elif end < start:
        end += _DAY_S
    for day in range(max(1, math.ceil(end / _DAY_S))):
        title = row["recording"] if row["date"] is None else f"{row['date'] + pd.Timedelta(days=day):%Y-%m-%d, %A}"
        yield (title, True), _Block(max(start - day * _DAY_S, 0), min(end - day * _DAY_S, _DAY_S), note)


def _clock(time_s: float, seconds: bool) -> str:
    minutes, second = divmod(int(time_s), 60)
    return f"{minutes // 60:02}:{minutes % 60:02}" + (f":{second:02}" if seconds else "")


def _lanes(chart: _Chart) -> list[tuple[str, str, list[_Block]]]:
    """Each with its label and colour. Those who stayed longest come first."""
    ranked = sorted(chart.companions.items(), key=lambda lane: sum(block.start - block.end for block in lane[1]))
    lanes = [("Events", _GREY, chart.events)]
    lanes += [
        (label, f"hsl({number * 137.5 % 360},55%,52%)", blocks) for (number, label), blocks in ranked[:_MOST_LANES]
    ]
    if rest := ranked[_MOST_LANES:]:
        lanes.append((f"{len(rest)} more", _GREY, [block for _, blocks in rest for block in blocks]))
    if chart.others:
        lanes.append(("Passers-by", _GREY, chart.others))
    return lanes


def _add(parent: Element, tag: str, text: str = "", **attributes: object) -> Element:
    """ElementTree escapes the text. Control characters, which XML cannot hold, become spaces."""
    child = SubElement(parent, tag, {name.replace("_", "-"): str(value) for name, value in attributes.items()})
    child.text = "".join(max(letter, " ") for letter in text)
    return child


def _draw(picture: Element, top: int, title: str, timed: bool, chart: _Chart) -> int:
    """Returns where the next chart begins."""
    lanes = _lanes(chart)
    first = min(block.start for _, _, blocks in lanes for block in blocks)
    span = max(1, max(block.end for _, _, blocks in lanes for block in blocks) - first)
    bottom = top + (len(lanes) + 2) * _LANE

    def x_of(time: float) -> float:
        return round(_LABELS + (time - first) / span * (_WIDTH - _LABELS - _MARGIN), 1)

    _add(picture, "text", title, x=0, y=top + 14, font_weight="bold")
    steps = _TICK_STEPS_S if timed else [digit * 10**power for power in range(9) for digit in (1, 2, 5)]
    step = next(step for step in steps if span / step <= 10)
    for tick in range(math.ceil(first / step) * step, int(first + span) + 1, step):
        label = _clock(tick, seconds=step < 60) if timed else str(tick)
        _add(picture, "text", label, x=x_of(tick), y=top + 32, text_anchor="middle", opacity=0.65)
        _add(picture, "path", d=f"M{x_of(tick)} {top + 36}V{bottom}", stroke=_GREY, opacity=0.3)
    for row, (label, colour, blocks) in enumerate(lanes, 2):
        y = top + row * _LANE
        short = label if len(label) <= _LONGEST_LABEL else label[: _LONGEST_LABEL - 1] + "…"
        _add(picture, "text", short, x=0, y=y + 13)
        for block in blocks:
            width = round(max(x_of(block.end) - x_of(block.start) - 1, 1.5), 1)
            drawn = _add(picture, "rect", x=x_of(block.start), y=y + 2, width=width, height=14, rx=2, fill=colour)
            _add(drawn, "title", block.note)
    return bottom + _LANE // 2
