from __future__ import annotations

import html
import tempfile
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from egotrack._calls import call
from egotrack._errors import Error
from egotrack._program import Duration, PathLike, Summary, place
from egotrack._tables import read_table
from egotrack._timeline import Timeline

if TYPE_CHECKING:
    import pandas as pd

Person = int | str
"""A number or a name."""


class Study:
    """One wearer's results, in the folder that `track` or `follow` wrote. It is accepted wherever a path is.

    A table is always that of the study as it is now, and is yours to change.
    """

    folder: Path
    summary: Summary
    """What the command that returned this study said. It is empty for one that was only opened."""

    def __init__(self, folder: PathLike, summary: Summary | None = None) -> None:
        self.folder = Path(place(folder) or "")
        self.summary = summary or {}
        self._tables: dict[tuple[str, object], tuple[object, pd.DataFrame]] = {}
        if not (self.folder / "study.db").is_file():
            raise FileNotFoundError(f"{self.folder} holds no study. Make one with egotrack.track().")

    @property
    def people(self) -> pd.DataFrame:
        """One row for each person. Things that only look like faces have rows too, so filter by `kind`."""
        return self.table("people")

    @property
    def encounters(self) -> pd.DataFrame:
        """One row for each stretch of time that a person was there."""
        return self.table("encounters")

    @property
    def events(self) -> pd.DataFrame:
        """One row for each stretch of a recording in one setting."""
        return self.table("events")

    @property
    def sightings(self) -> pd.DataFrame:
        """One row for each person in each frame."""
        return self.table("sightings")

    @property
    def report(self) -> Path:
        return self.folder / "report.html"

    def table(self, name: str, *, epoch: Duration | None = None) -> pd.DataFrame:
        """Any table of `export --to tables`, such as "person_days", or "epochs" with `epoch="5min"`."""
        stamp = self._stamp()
        known = self._tables.get((name, epoch))
        if known is None or known[0] != stamp:
            with tempfile.TemporaryDirectory() as folder:
                keywords = {"to": "tables", "tables": name, "epoch": epoch, "output": folder}
                call("export", [str(self.folder)], keywords, progress=False)
                known = stamp, read_table(Path(folder, f"{name.lower()}.csv")).drop(columns="study")
            self._tables[name, epoch] = known
        return known[1].copy()

    def timeline(self) -> Timeline:
        """Each day's events and encounters, which a notebook draws. It holds names, and no picture."""
        return Timeline(self.events, self.encounters)

    def name(self, person: Person, name: str) -> None:
        """An empty name takes it away."""
        self._decide("name", person, name)

    def role(self, person: Person, role: str) -> None:
        """The roles "mirror" and "screen" are not company. Any other word is yours."""
        self._decide("role", person, role)

    def merge(self, person: Person, other: Person, *more: Person) -> None:
        """They are one person."""
        self._decide("merge", person, other, *more)

    def refuse(self, person: Person, other: Person) -> None:
        """They are two people, and are never to be merged."""
        self._decide("refuse", person, other)

    def not_person(self, person: Person) -> None:
        """It is a thing, such as a poster."""
        self._decide("not-person", person)

    def undo(self, decision: int | None = None) -> None:
        """Takes back the latest decision, or the one with this number."""
        self._decide("undo", *([] if decision is None else [decision]))

    def export(
        self,
        to: str,
        output: PathLike,
        *,
        boxes: Literal["face", "body"] | None = None,
        epoch: Duration | None = None,
    ) -> list[Path]:
        """As `egotrack.export`, for this study."""
        from egotrack._commands import export

        return export(self, to, output, boxes=boxes, epoch=epoch)

    def _decide(self, action: str, *words: object) -> None:
        call("people", [str(self.folder), action, *map(str, words)], {}, progress=False)

    def _stamp(self) -> object:
        """Differs after any change. SQLite's header counts them, which tells apart two within one tick of the clock."""
        file = self.folder / "study.db"
        with file.open("rb") as database:
            return file.stat().st_mtime_ns, database.read(100)

    def __fspath__(self) -> str:
        return str(self.folder)

    def __repr__(self) -> str:
        return f"Study({str(self.folder)!r})"

    def _repr_html_(self) -> str:
        try:
            drawn = self.timeline()._repr_html_()
        except Error as error:
            drawn = f"<p>{html.escape(str(error))}</p>"
        return f'<p class="tex2jax_ignore mathjax_ignore"><b>{html.escape(self.folder.name)}</b></p>{drawn}'
