"""What the benchmarks share: running build/bin/egotrack, scoring its results and printing tables."""

import json
import os
import subprocess
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

PROGRAMS = Path(__file__).resolve().parent.parent / "build" / "bin"

Json = dict[str, Any]


@dataclass(frozen=True)
class Run:
    output: str
    wall_s: float
    cpu_s: float
    peak_mb: float


def run(*command: object) -> Run:
    """Runs a program, which must succeed, and measures it."""
    start = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), process.args)
    return Run(output, time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def egotrack(*arguments: object) -> Run:
    return run(PROGRAMS / "egotrack", *arguments)


def evaluate(results: Sequence[Path], truths: Sequence[Path], *options: str) -> Json:
    """The pooled scores of studies or MOT files, in the groups `tracks`, `paper` and `events`."""
    scores: Json = json.loads(egotrack("eval", *results, "--json", *options, "--truth", *truths).output)["all"]
    return scores


def print_table(heading: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """In Markdown, with floats to three places."""
    for row in (heading, ["---"] * len(heading), *rows):
        print("| " + " | ".join(f"{cell:.3f}" if isinstance(cell, float) else str(cell) for cell in row) + " |")
    print(flush=True)
