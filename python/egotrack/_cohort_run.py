"""One run of a cohort: hand every wearer's recordings out as parts, track the parts, and merge them."""

import shutil
import uuid
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from egotrack._cohort_tasks import Tasks, Wearer, attempt
from egotrack._errors import Error
from egotrack._program import Progress, Summary

_RETRIES = 2


@dataclass
class Outcome:
    """What has become of one wearer."""

    wearer: Wearer
    parts: list[Summary] = field(default_factory=list)
    part_errors: dict[str, str] = field(default_factory=dict)  # By the part's folder.
    failed: list[Summary] = field(default_factory=list)  # Each a "file" and a "cause".
    notices: list[str] = field(default_factory=list)
    merged: Summary | None = None

    def fail(self, cause: object) -> None:
        self.failed.append({"file": str(self.wearer.footage), "cause": str(cause)})

    def add_bad_file(self, bad: Summary) -> None:
        """Once, though the scan and the tracking both tell of it."""
        if all(bad["file"] != known["file"] for known in self.failed):
            self.failed.append(bad)

    def has_results(self) -> bool:
        return (self.wearer.study / "people.csv").exists()


class CohortRun:
    def __init__(self, client: Any, tasks: Tasks, wearers: Sequence[Wearer], progress: Progress) -> None:
        from distributed import as_completed

        self.outcomes = [Outcome(wearer) for wearer in wearers]
        self.models = ""
        self._client, self._tasks, self._progress = client, tasks, progress
        self._pending = as_completed(loop=client.loop)
        self._then: dict[Any, Callable[[Summary | Error], None]] = {}  # By future.
        self._admitted: list[Outcome] = []
        self._left: dict[Wearer, int] = {}  # Parts that are not tracked yet.
        self._frames_done = 0

    def hand_out(self, options: Mapping[str, object]) -> None:
        """The first study fixes the models, and the settings of those that are new."""
        waiting = sorted(self.outcomes, key=lambda outcome: not outcome.has_results())
        first = self._hand_out_first(waiting, options)
        for_new = {**options, **{name.replace("-", "_"): value for name, value in first["settings"].items()}}
        for outcome in waiting:
            given = dict(options) if outcome.has_results() else dict(for_new)
            if options.get("models") or not outcome.has_results():
                given["models"] = self.models
            future = self._submit("scan", self._tasks.hand_out, outcome.wearer, given)
            self._when_done(future, self._take_parts, outcome)
        while self._then:
            self._progress("Scanning the wearers", len(waiting) - len(self._then), len(waiting))
            self._await_one()

    def track_and_merge(self) -> None:
        """The longest recordings go first, so that the last to end is short. A wearer is merged as soon as can be."""
        work = [(outcome, part) for outcome in self._admitted for part in outcome.parts]
        work.sort(key=lambda item: -item[1]["frames"])
        self._left = {outcome.wearer: len(outcome.parts) for outcome in self._admitted}
        frames = sum(part["frames"] for _, part in work)
        # The order of one call to map() is the order of its tasks.
        tracking, folders = [self._tasks.track] * len(work), [part["folder"] for _, part in work]
        futures = self._client.map(attempt, tracking, folders, key="track", pure=False, retries=_RETRIES)
        for future, (outcome, part) in zip(futures, work, strict=True):
            self._when_done(future, self._take_tracked, outcome, part)
        for outcome in self._admitted:
            if not outcome.parts:
                self._merge(outcome)
        while self._then:
            self._progress("Tracking", self._frames_done, frames)
            self._await_one()

    def stop(self) -> None:
        if self._then:
            self._client.cancel(list(self._then))
            self._client.run(self._tasks.stop, on_error="ignore")

    def _hand_out_first(self, waiting: list[Outcome], options: Mapping[str, object]) -> Summary:
        """Here and not on a worker, which may have no network to download the models from."""
        last_error = ""
        while True:
            outcome = waiting.pop(0)
            try:
                summary = self._tasks.hand_out(outcome.wearer, options, self._progress)
            except Error as error:
                if not waiting or str(error) == last_error:  # Then it is about no one wearer.
                    raise
                last_error = str(error)
                outcome.fail(error)
            else:
                self.models = summary["models"]
                self._take_parts(outcome, summary)
                return summary

    def _take_parts(self, outcome: Outcome, result: Summary | Error) -> None:
        if isinstance(result, Error):
            outcome.fail(result)
        elif result["models"] != self.models:
            outcome.fail(
                f"its study has the models {result['models']}, and the cohort {self.models}. "
                "Give --models to bring all to one set."
            )
        else:
            outcome.parts, outcome.notices = result["parts"], result["notices"]
            for bad in result["failed"]:
                outcome.add_bad_file(bad)
            self._admitted.append(outcome)

    def _take_tracked(self, outcome: Outcome, part: Summary, result: Summary | Error) -> None:
        if isinstance(result, Error):
            outcome.part_errors[part["folder"]] = f"its recording {part['recording']} is left out: {result}"
        self._frames_done += part["frames"]
        self._left[outcome.wearer] -= 1
        if self._left[outcome.wearer] == 0:
            self._merge(outcome)

    def _merge(self, outcome: Outcome) -> None:
        folders = [part["folder"] for part in outcome.parts]
        self._when_done(self._submit("merge", self._tasks.merge, outcome.wearer, folders), self._take_merged, outcome)

    def _take_merged(self, outcome: Outcome, result: Summary | Error) -> None:
        if isinstance(result, Error):
            for cause in [*outcome.part_errors.values(), result]:
                outcome.fail(cause)
            return
        outcome.merged = result
        outcome.notices += [notice for notice in result["notices"] if notice not in outcome.notices]
        for bad in result["damaged"]:
            if bad["file"] in outcome.part_errors:
                outcome.fail(outcome.part_errors[bad["file"]])
            else:
                outcome.add_bad_file(bad)
        # An unfinished part has work in it for the next run.
        unfinished = outcome.part_errors.keys() & {bad["file"] for bad in result["damaged"]}
        done = [Path(part["folder"]) for part in outcome.parts if part["folder"] not in unfinished]
        for folder in done if unfinished else [outcome.wearer.parts]:
            if folder.exists():
                shutil.rmtree(folder)

    def _submit(self, name: str, task: Callable[..., Summary], *arguments: object) -> Any:
        key = f"{name}-{uuid.uuid4().hex}"
        return self._client.submit(attempt, task, *arguments, key=key, priority=1, retries=_RETRIES)

    def _when_done(self, future: Any, step: Callable[..., None], *arguments: object) -> None:
        self._then[future] = partial(step, *arguments)
        self._pending.add(future)

    def _await_one(self) -> None:
        from distributed import KilledWorker

        future = next(self._pending)
        try:
            result = future.result()
        except Error as error:
            result = error
        except KilledWorker:
            result = Error("Each worker that tried it died. Give them more memory or time, and run this again.")
        except Exception as error:  # Such as a worker without egotrack, or a lost scheduler.
            raise Error(f"The cluster failed: {error!r}. Run this again to carry on.") from error
        future.release()  # Or Dask would do it again if its worker died.
        self._then.pop(future)(result)
