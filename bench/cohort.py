"""Times the Python package and egotrack-cohort against the command, and checks that their tables are the same.

`python -m bench.cohort DAY...` takes folders of photos, or videos. Each `--days` of them in turn are one wearer's.
"""

import argparse
import os
import shutil
import statistics
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from bench.running import egotrack, print_table, run

TRACK = """import sys, time, egotrack
start = time.perf_counter()
egotrack.track(sys.argv[2], sys.argv[1])
print(time.perf_counter() - start)"""
IMPORT = "import time; start = time.perf_counter(); import egotrack; print(time.perf_counter() - start)"


def tables(study: Path) -> dict[str, bytes]:
    return {file.name: file.read_bytes() for file in study.glob("*.csv")}


def time_package(day: Path, scratch: Path, repeats: int) -> None:
    """The two take turns, so that a busy moment falls on both."""
    command, package = [], []
    for repeat in range(repeats):
        command.append(egotrack("track", day, "-o", scratch / f"command-{repeat}").wall_s)
        package.append(float(run(sys.executable, "-c", TRACK, scratch / f"package-{repeat}", day).output))
        assert tables(scratch / f"command-{repeat}") == tables(scratch / f"package-{repeat}")
    importing = statistics.median(float(run(sys.executable, "-c", IMPORT).output) for _ in range(5))
    command_s, package_s = statistics.median(command), statistics.median(package)
    print_table(
        ["Command, s", "egotrack.track(), s", "Ratio", "import egotrack, s"],
        [[command_s, package_s, package_s / command_s, importing]],
    )


def time_cohort(days: Sequence[Path], days_each: int, scratch: Path) -> None:
    wearers = scratch / "wearers"
    for index, day in enumerate(days):
        wearer = wearers / f"wearer-{index // days_each + 1:02}"
        wearer.mkdir(parents=True, exist_ok=True)
        copy = shutil.copytree if day.is_dir() else shutil.copy2
        copy(day, wearer / f"{index:03}-{day.name}")
    plain_s = sum(
        egotrack("track", *sorted(wearer.iterdir()), "-o", scratch / "plain" / wearer.name).wall_s
        for wearer in wearers.iterdir()
    )
    times = []
    for workers in (1, 2):
        output = scratch / f"cohort-{workers}"
        times.append(run(sys.executable, "-m", "egotrack.cohort", wearers, "-o", output, "--workers", workers).wall_s)
        for wearer in wearers.iterdir():
            assert tables(output / "studies" / wearer.name) == tables(scratch / "plain" / wearer.name)
    print_table(
        ["Recordings", "track on all cores, s", "One worker, s", "Two workers, s", "Ratio"],
        [[len(days), plain_s, *times, times[0] / times[1]]],
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("recordings", type=Path, nargs="+", metavar="DAY")
    parser.add_argument("--days", type=int, default=5, help="Recordings for each wearer")
    parser.add_argument("--repeats", type=int, default=5, help="Of the package's timing, on the first recording")
    parser.add_argument("--only", choices=["package", "cohort"])
    arguments = parser.parse_args()
    os.environ["PYTHONPATH"] = str(Path(__file__).resolve().parent.parent / "python")
    with tempfile.TemporaryDirectory() as scratch:
        if arguments.only != "cohort":
            time_package(arguments.recordings[0], Path(scratch), arguments.repeats)
        if arguments.only != "package":
            time_cohort(arguments.recordings, arguments.days, Path(scratch))


if __name__ == "__main__":
    main()
