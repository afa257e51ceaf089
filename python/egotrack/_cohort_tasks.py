"""What a cohort's workers do. Each task is a run of the program, and can be repeated after a kill at any moment."""

import os
import sqlite3
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from egotrack._errors import Error, Killed
from egotrack._program import Progress, Summary, as_options, run

_stopped_runs: set[str] = set()


@dataclass(frozen=True)
class Wearer:
    footage: Path
    study: Path
    parts: Path


@dataclass(frozen=True)
class Tasks:
    """Those of one run of a cohort."""

    run_id: str
    threads: int
    device: str | None

    def hand_out(self, wearer: Wearer, options: Mapping[str, object], progress: Progress | None = None) -> Summary:
        """Adds the wearer's footage to their study, and writes a part for each recording that is still to track."""
        scanned = self._run("scan", [str(wearer.footage)], {})
        keywords = {**options, "output": wearer.study, "parts": wearer.parts}
        inputs, strays = _inputs_of(wearer, scanned)
        summary = self._run("track", inputs, keywords, progress)
        if strays:
            summary["notices"].append(
                f"Left out what lies beside the days' folders, such as {strays[0]}. "
                "If it is footage, move it into a folder."
            )
        summary["failed"] += scanned["failed"]
        return summary

    def track(self, part: str) -> Summary:
        return self._run("track", [], {"output": part, "device": self.device})

    def merge(self, wearer: Wearer, parts: Sequence[str]) -> Summary:
        return self._run("merge", parts, {"output": wearer.study})

    def stop(self) -> None:
        """Ends those that run in this process. Dask can only cancel a task that has not begun."""
        _stopped_runs.add(self.run_id)

    def _run(
        self, command: str, words: Sequence[str], keywords: Mapping[str, object], progress: Progress | None = None
    ) -> Summary:
        def go_on(stage: str, done: int, total: int) -> None:
            if self.run_id in _stopped_runs:
                raise Error("Stopped.")
            if progress:
                progress(stage, done, total)

        return run(command, words, as_options({**keywords, "threads": self.threads}), go_on)


def attempt(task: Callable[..., Summary], *arguments: Any) -> Summary | Error:
    """Dask repeats a task that raises. That is worth it after a kill, and not after a refusal."""
    try:
        return task(*arguments)
    except Killed:
        raise
    except Error as error:
        return error


def _inputs_of(wearer: Wearer, scanned: Summary) -> tuple[list[str], list[Path]]:
    """The inputs, and the photos and logs that they leave out.

    As `egotrack track wearer/*`: each sub-folder that holds footage, and each video. A folder with photos or a camera's
    log of its own is one input, as `egotrack track wearer`. A study keeps the way in which it began.
    """
    folder, sources = wearer.footage, _sources_of(wearer.study)
    roles = {Path(file["file"]): file["role"] for file in scanned["files"]}
    loose = sorted(file for file, role in roles.items() if file.parent == folder and role in ("photo", "log"))
    # By name, since the wearer's folder may have moved.
    began_apart = any((folder / source.name).is_dir() for source in sources)
    if folder in sources or (loose and not began_apart):
        return [str(folder)], []
    footage = {file for file, role in roles.items() if role in ("photo", "video")}.difference(loose)
    return sorted({str(folder / file.relative_to(folder).parts[0]) for file in footage}), loose


def _sources_of(study: Path) -> list[Path]:
    """The folders and files that it was given. If it exists and cannot be read, `track` says why."""
    try:
        # Not read-only, as a killed run may have left a journal to roll back.
        with closing(sqlite3.connect(f"{(study / 'study.db').as_uri()}?mode=rw", uri=True)) as database:
            database.text_factory = os.fsdecode
            return [Path(source) for (source,) in database.execute("SELECT source FROM recordings") if source]
    except sqlite3.Error:
        return []
