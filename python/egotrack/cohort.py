"""Tracks a folder of wearers on Dask: one task for each recording, and one study for each wearer."""

import argparse
import errno
import fcntl
import json
import os
import signal
import sys
import uuid
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, Literal, NoReturn

from egotrack._cohort_cluster import connected
from egotrack._cohort_run import CohortRun, Outcome
from egotrack._cohort_tasks import Tasks, Wearer
from egotrack._errors import Error, UsageError
from egotrack._program import Duration, PathLike, Progress, Summary, as_options, place
from egotrack._program import run as run_program
from egotrack._progress import showing

__all__ = ["main", "run"]

_TABLES = "people,encounters,days,person_days"
_LISTED_FAILURES = 5
# Those that the program skips within a wearer's folder.
_SYSTEM_FOLDERS = {"$recycle.bin", "@eadir", "__macosx", "lost+found", "system volume information"}


def run(
    wearers: PathLike,
    output: PathLike,
    *,
    scheduler: Any = None,
    workers: int | None = None,
    threads: int = 1,
    device: Literal["cpu", "cuda"] | None = None,
    tables: str = _TABLES,
    epoch: Duration | None = None,
    progress: Progress | bool = True,
    **options: object,
) -> Summary:
    """Tracks each sub-folder of `wearers` into `output`/studies, and combines their tables in `output`/tables.

    `scheduler` is a Dask scheduler's address or a cluster object. Without it, `workers` processes start on this
    machine. `options` are those of `egotrack.track`. The summary has "failure" if anything was left out.
    """
    _check(scheduler, workers, threads, options)
    folder, found = _find_wearers(wearers, output)
    orphans = _studies_without_wearer(folder / "studies", found)
    tasks = Tasks(uuid.uuid4().hex, threads, device)
    exporting = as_options({"to": "tables", "tables": tables, "epoch": epoch, "output": folder / "tables"})
    _check_export(exporting)
    with _alone_in(folder), showing(progress) as shown:
        with connected(scheduler, workers, threads) as client:
            cohort = CohortRun(client, tasks, found, shown or (lambda *_: None))
            try:
                cohort.hand_out(options)
                cohort.track_and_merge()
            finally:
                cohort.stop()
        with suppress(OSError):  # It stays while it holds work that no study has taken.
            (folder / "parts").rmdir()
        studies = [str(outcome.wearer.study) for outcome in cohort.outcomes if outcome.merged]
        files = run_program("export", studies, exporting, shown)["files"] if studies else []

    summary = {
        "wearers": [_summarise(outcome) for outcome in cohort.outcomes],
        "studies_without_wearer": [str(study) for study in orphans],
        "models": cohort.models,
        "tables": files,
    }
    if lacking := sum(bool(outcome.failed) for outcome in cohort.outcomes):
        summary["failure"] = f"Footage of {lacking} of {len(found)} wearers was left out. The rest is done."
    return summary


def _check(scheduler: Any, workers: int | None, threads: int, options: dict[str, object]) -> None:
    if scheduler is not None and workers is not None:
        raise UsageError("--workers is for a local cluster. A scheduler has workers of its own.")
    if threads < 1 or (workers is not None and workers < 1):
        raise UsageError("--workers and --threads must be at least 1.")
    for name in options.keys() & {"detections", "trace", "parts"}:
        raise UsageError(f"--{name} is for one study. Use it with egotrack track.")


def _check_export(options: Sequence[str]) -> None:
    """Now, and not after hours of work. The command reads its options before it misses the study."""
    try:
        run_program("export", [os.devnull], options)
    except UsageError:
        raise
    except Error:
        pass


def _find_wearers(wearers: PathLike, output: PathLike) -> tuple[Path, list[Wearer]]:
    """The output folder, and the wearers in the order of their names."""
    if wearers == "" or output == "":
        raise UsageError("A folder's name is empty. Name the folder of wearers, and another with -o.")
    footage, folder = (Path(place(path) or "").resolve() for path in (wearers, output))
    if folder.is_relative_to(footage) or footage.is_relative_to(folder):
        raise UsageError(f"{folder} and {footage} lie one inside the other. Choose a place apart from the footage.")
    try:
        found = sorted(entry for entry in footage.iterdir() if _is_of_wearer(entry))
    except OSError as error:
        raise Error(f"{footage} cannot be read: {error.strerror}. Name a folder of wearers' folders.") from error
    if not found:
        raise Error(f"{footage} has no sub-folder. Put each wearer's footage in a folder of their own.")
    return folder, [Wearer(one.resolve(), folder / "studies" / one.name, folder / "parts" / one.name) for one in found]


def _is_of_wearer(entry: Path) -> bool:
    return not entry.name.startswith(".") and entry.name.lower() not in _SYSTEM_FOLDERS and entry.is_dir()


def _studies_without_wearer(studies: Path, wearers: Sequence[Wearer]) -> list[Path]:
    """Refuses a new wearer while there are any: under a new name, footage would be read without its exclusions."""
    made = {database.parent for database in studies.glob("*/study.db")}
    orphans = sorted(made.difference(wearer.study for wearer in wearers))
    new = [wearer.study.name for wearer in wearers if wearer.study not in made]
    if orphans and new:
        raise Error(
            f"{studies} has no study of {', '.join(new)}, and no wearer's folder is called "
            f"{' or '.join(study.name for study in orphans)}. If you renamed a wearer, rename their study there too, "
            "which keeps its exclusions and names. If they have left, move their study out of that folder."
        )
    return orphans


@contextmanager
def _alone_in(folder: Path) -> Iterator[None]:
    """Makes the folder, for its owner alone, and keeps a second run from removing the parts of this one."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = (folder / ".lock").open("w")
    except OSError as error:
        raise Error(f"{folder} cannot be written: {error.strerror}. Choose another place.") from error
    with lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            cause = "is in use by another run" if error.errno in (errno.EACCES, errno.EAGAIN) else "cannot be locked"
            raise Error(f"{folder} {cause}. Wait for it, or choose another place.") from error
        yield


def _summarise(outcome: Outcome) -> Summary:
    recordings = outcome.merged["recordings"] if outcome.merged else []
    return {
        "name": outcome.wearer.study.name,
        "study": str(outcome.wearer.study) if outcome.merged else None,
        "recordings": len(recordings),
        "tracked": [recording["name"] for recording in recordings if recording["tracked"]],
        "failed": outcome.failed,
        "notices": outcome.notices,
    }


def _as_text(summary: Summary) -> str:
    lines = []
    for wearer in summary["wearers"]:
        done = f"{len(wearer['tracked'])} of {wearer['recordings']} recordings tracked in this run"
        lines.append(f"{wearer['name']}: {done if wearer['study'] else 'failed, and is in no table'}")
        lines += [f"  {bad['file']}: {bad['cause']}" for bad in wearer["failed"][:_LISTED_FAILURES]]
        if len(wearer["failed"]) > _LISTED_FAILURES:
            lines.append("  and more, which --json lists")
        lines += [f"  {notice}" for notice in wearer["notices"]]
    lines += [f"{study}: has no wearer's folder, and is in no table" for study in summary["studies_without_wearer"]]
    lines.append(f"Models: {summary['models']}")
    if summary["tables"]:
        lines.append(f"Tables: {Path(summary['tables'][0]).parent}")
    return os.fsencode("\n".join(lines)).decode(errors="replace")


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise UsageError(f"{message}. See egotrack-cohort --help.")


def _parse(arguments: Sequence[str] | None) -> dict[str, Any]:
    parser = _Parser(
        prog="egotrack-cohort",
        description=__doc__,
        epilog="Other options are those of egotrack track, such as --models and --max-gap, and hold for every wearer. "
        "Run the command again to resume, or to add days and wearers. Example: egotrack-cohort wearers -o cohort",
        allow_abbrev=False,
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("wearers", help="A folder with a folder for each wearer, and in that one for each day")
    parser.add_argument("-o", "--output", required=True, metavar="FOLDER", help="Gets studies/ and tables/")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="A Dask scheduler (default: a cluster on this machine)")
    parser.add_argument("--workers", type=int, metavar="N", help="Processes on this machine (default: one a core)")
    parser.add_argument("--threads", type=int, metavar="N", help="Threads for each recording (default: 1)")
    parser.add_argument("--device", choices=["cpu", "cuda"], help="Where the workers track")
    parser.add_argument("--tables", metavar="LIST", help=f"The tables to combine (default: {_TABLES})")
    parser.add_argument("--epoch", metavar="LENGTH", help="For the tables epochs and person_epochs")
    parser.add_argument("--json", action="store_true", help="Print the summary as JSON")
    own, rest = parser.parse_known_args(arguments)
    keywords = vars(own)
    while rest:  # Each of track's options takes one value.
        option, equals, value = rest.pop(0).partition("=")
        if not option.startswith("--") or not (equals or rest):
            parser.error(f"{option} was not expected, or lacks its value")
        keywords[option[2:].replace("-", "_")] = value if equals else rest.pop(0)
    return keywords


def main(arguments: Sequence[str] | None = None) -> int:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # As a queue ends a job.
    try:
        keywords = _parse(arguments)
        as_json = keywords.pop("json", False)
        summary = run(**keywords)
        print(json.dumps(summary, indent=2) if as_json else _as_text(summary))
        if "failure" in summary:
            raise Error(summary["failure"])
    except Error as error:
        print(f"egotrack-cohort: {error}", file=sys.stderr)
        return 2 if isinstance(error, UsageError) else 1
    except KeyboardInterrupt:
        print("egotrack-cohort: Stopped. The same command carries on from here.", file=sys.stderr)
        return 128 + signal.SIGINT
    return 0


if __name__ == "__main__":
    sys.exit(main())
