"""One function for each command. A keyword is the option of its name, and None leaves that to the command."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Literal

from egotrack._calls import call
from egotrack._program import Duration, PathLike, Progress, Summary, place, places
from egotrack._study import Study

Who = int | PathLike


def _camera(
    zone: str | None, clock_offset: Duration | None, interval: Duration | None, rotate: int | None
) -> dict[str, object]:
    return {"zone": zone, "clock_offset": clock_offset, "interval": interval, "rotate": rotate}


def track(
    inputs: PathLike | Iterable[PathLike],
    output: PathLike,
    *,
    method: Literal["faces", "ebot"] | None = None,
    link: Literal["study", "event"] | None = None,
    models: PathLike | None = None,
    device: Literal["cpu", "cuda"] | None = None,
    zone: str | None = None,
    clock_offset: Duration | None = None,
    interval: Duration | None = None,
    rotate: int | None = None,
    detections: PathLike | None = None,
    trace: PathLike | None = None,
    threads: int | None = None,
    progress: Progress | bool = True,
    **settings: float | None,
) -> Study:
    """Finds everyone in videos and folders of photos, and adds them to the study in the folder `output`.

    It does only what the study lacks, so the same call carries on after Ctrl-C. With `[]` for inputs, it only applies
    the settings. `settings` are the numbers that `egotrack track --help` lists, such as `max_gap=300`.
    """
    keywords = {
        "output": place(output),
        "method": method,
        "link": link,
        "models": models,
        "device": device,
        **_camera(zone, clock_offset, interval, rotate),
        "detections": place(detections),
        "trace": place(trace),
        "threads": threads,
        **settings,
    }
    summary = call("track", places(inputs), keywords, progress)
    return Study(output, summary)


def follow(
    video: PathLike,
    output: PathLike,
    *,
    box: Iterable[float] | str | None = None,
    like: PathLike | None = None,
    at: Duration | None = None,
    learner: Literal["neural", "struck", "meem"] | None = None,
    models: PathLike | None = None,
    zone: str | None = None,
    clock_offset: Duration | None = None,
    interval: Duration | None = None,
    rotate: int | None = None,
    trace: PathLike | None = None,
    gate: bool = True,
    scale: bool = True,
    steer: bool = True,
    threads: int | None = None,
    progress: Progress | bool = True,
) -> Study:
    """Follows one person through a video, and adds them to the study. Its `summary["person"]` is their number.

    They are in `box` (left, top, width, height) at the time `at`, or look `like` a photo.
    """
    keywords = {
        "output": place(output),
        "box": box if box is None or isinstance(box, str) else ",".join(map(str, box)),
        "like": place(like),
        "at": at,
        "learner": learner,
        "models": models,
        **_camera(zone, clock_offset, interval, rotate),
        "trace": place(trace),
        "no_gate": not gate,
        "no_scale": not scale,
        "no_steer": not steer,
        "threads": threads,
    }
    summary = call("follow", places(video), keywords, progress)
    return Study(output, summary)


def redact(
    input: PathLike,
    output: PathLike,
    *,
    keep: Who | Sequence[Who] = (),
    study: PathLike | None = None,
    mask: Literal["solid", "blur", "pixels"] | None = None,
    bodies: bool = False,
    boxes: PathLike | None = None,
    sound: bool = True,
    keep_location: bool = False,
    sheet: PathLike | None = None,
    models: PathLike | None = None,
    threads: int | None = None,
    progress: Progress | bool = True,
) -> Summary:
    """Writes a copy of a video, a photo or a folder in which every face is hidden.

    `keep` spares people, each given by a photo, a folder of photos, or a name or number in `study`. Look at the
    summary's `sheet` before sharing.
    """
    keywords = {
        "output": place(output),
        "keep": list(keep) if isinstance(keep, Iterable) and not isinstance(keep, str) else [keep],
        "study": place(study),
        "mask": mask,
        "bodies": bool(bodies),
        "boxes": place(boxes),
        "no_sound": not sound,
        "keep_location": bool(keep_location),
        "sheet": place(sheet),
        "models": models,
        "threads": threads,
    }
    return call("redact", places(input), keywords, progress)


def scan(
    inputs: PathLike | Iterable[PathLike],
    *,
    zone: str | None = None,
    clock_offset: Duration | None = None,
    interval: Duration | None = None,
    rotate: int | None = None,
    threads: int | None = None,
    progress: Progress | bool = True,
) -> Summary:
    """What `track` would read, in what order and with which clock. It writes nothing."""
    return call("scan", places(inputs), {**_camera(zone, clock_offset, interval, rotate), "threads": threads}, progress)


def export(
    studies: PathLike | Iterable[PathLike],
    to: str,
    output: PathLike,
    *,
    boxes: Literal["face", "body"] | None = None,
    tables: Sequence[str] | None = None,
    epoch: Duration | None = None,
    threads: int | None = None,
    progress: Progress | bool = True,
) -> list[Path]:
    """Writes studies in the format `to`, such as "elan" or "tables", into the folder `output`. Returns the files."""
    keywords = {
        "to": to,
        "output": place(output),
        "boxes": boxes,
        "tables": tables if tables is None or isinstance(tables, str) else ",".join(tables),
        "epoch": epoch,
        "threads": threads,
    }
    return [Path(file) for file in call("export", places(studies), keywords, progress)["files"]]
