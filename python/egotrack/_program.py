"""Runs the program. It is a process of its own, so its libraries never meet those that Python has loaded."""

import json
import os
import signal
import subprocess
import tempfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import timedelta
from pathlib import Path
from typing import Any

from egotrack._errors import Error, Killed, UsageError

PROGRAM = Path(__file__).parent / "_prefix" / "bin" / "egotrack"

PathLike = str | os.PathLike[str]
Duration = float | timedelta | str
"""Seconds, or text as the option takes it."""
Summary = dict[str, Any]
"""What a command prints with `--json`."""
Progress = Callable[[str, int, int], object]
"""Told a stage's name, how much of it is done, and its total. If it raises, the work stops."""

_WRONG_USAGE = 2
_TIME_TO_TIDY_S = 10


def place(path: PathLike | None) -> str | None:
    """An absolute path is never taken for an option. An empty one is left for the program to refuse."""
    if path is None or path == "":
        return None if path is None else ""
    return str(Path(os.path.expanduser(path)).absolute())  # noqa: PTH111 (Path's raises at a file called ~x.)


def places(paths: PathLike | Iterable[PathLike]) -> list[str]:
    several = [paths] if isinstance(paths, str | os.PathLike) else paths
    return [place(path) or "" for path in several]


def _as_word(value: object) -> str | None:
    if isinstance(value, os.PathLike):
        return place(value)
    return str(value.total_seconds() if isinstance(value, timedelta) else value)


def as_options(keywords: Mapping[str, object]) -> list[str]:
    """`max_gap=300` is `--max-gap 300`. None and False are left out, True is a flag, and a list repeats its option."""
    words: list[str] = []
    for keyword, given in keywords.items():
        option = "--" + keyword.replace("_", "-")
        for value in given if isinstance(given, list) else [given]:
            if value is True:
                words.append(option)
            elif value is not None and value is not False:
                text = _as_word(value)
                words += [f"{option}={text}"] if text else [option, ""]
    return words


def run(command: str, words: Sequence[str], options: Sequence[str] = (), progress: Progress | None = None) -> Summary:
    """The command's summary, which has "failure" if only part of the work was done."""
    reading, writing = os.pipe()
    # Files, as nobody would empty a second pipe.
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors, os.fdopen(reading, "rb") as lines:
        arguments = [command, "--json", f"--progress-fd={writing}", *options, *(["--", *words] if words else [])]
        try:
            process = subprocess.Popen(
                [PROGRAM, *arguments], stdin=subprocess.DEVNULL, stdout=output, stderr=errors, pass_fds=[writing]
            )
        except OSError as error:
            raise Error(f"{PROGRAM} cannot be run: {error.strerror}. Build or install egotrack again.") from error
        finally:
            os.close(writing)
        try:
            for line in lines:
                if progress:
                    state = json.loads(line)
                    progress(state["stage"], state["done"], state["total"])
            process.wait()
        finally:
            _stop(process)
        output.seek(0)
        errors.seek(0)
        return _outcome(process.returncode, output.read(), os.fsdecode(errors.read()))


def _stop(process: "subprocess.Popen[bytes]") -> None:
    """It may first remove a draft. A second Ctrl-C does not wait for that."""
    try:
        process.terminate()
        process.wait(_TIME_TO_TIDY_S)
    except subprocess.TimeoutExpired:
        pass
    finally:
        process.kill()
        process.wait()


def _outcome(status: int, output: bytes, errors: str) -> Summary:
    if status < 0:
        raise Killed(f"egotrack was ended by a signal ({signal.strsignal(-status)}). Run it again to carry on.")
    if output:
        summary: Summary = json.loads(output)
        return summary
    message = errors.strip().removeprefix("egotrack: ")
    raise UsageError(message) if status == _WRONG_USAGE else Error(message)


def program_version() -> str:
    return subprocess.run([PROGRAM, "--version"], capture_output=True, text=True, check=True).stdout.split()[-1]
