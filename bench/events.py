"""Measure how well recordings are cut into events, and print the tables of docs/results/events.md.

    python -m bench.events --day EDUB_DAY --streams SEED1 SEED2 ...

EDUB_DAY is a folder of photos with its events.csv. Each SEED folder holds week/day* and, optionally, chat-*.
Needs build/bin/egotrack and build/bin/events_bench.
"""

import argparse
import csv
import tempfile
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

from bench.running import PROGRAMS, egotrack, evaluate, print_table, run


def events_bench(*arguments: object) -> list[dict[str, str]]:
    return list(csv.DictReader(run(PROGRAMS / "events_bench", *arguments).output.splitlines()))


def event_f(results: Sequence[Path], days: Sequence[Path]) -> str:
    truths = [day / "events.csv" for day in days]
    return f"{evaluate(results, truths)['events']['f']:.2f}"


def write_variants(day: Path, folder: Path) -> dict[str, Path]:
    """An event table for each method and setting."""
    rows = defaultdict(list)
    for row in events_bench("variants", day):
        rows[row["variant"]].append((row["first_photo"], row["last_photo"]))
    tables = {variant: folder / f"{day.name} {variant}.csv" for variant in rows}
    for variant, table in tables.items():
        with table.open("w", newline="") as file:
            csv.writer(file).writerows([("first_photo", "last_photo"), *rows[variant]])
    return tables


def scores(days: Sequence[Path]) -> dict[str, str]:
    """Event F over all the days, of the whole command and of each variant."""
    with tempfile.TemporaryDirectory() as scratch:
        study = Path(scratch) / "study"
        egotrack("track", *days, "-o", study)
        tables = [write_variants(day, Path(scratch)) for day in days]
        variants = {variant: event_f([of_day[variant] for of_day in tables], days) for variant in tables[0]}
        return {"`egotrack track`": event_f([study], days), **variants}


def chats_kept_whole(seed: Path, photos: int | None = None) -> str:
    chats = sorted(seed.glob("chat-*"))
    runs = [events_bench("repeat", chat, photos or len(list(chat.glob("*.jpg"))))[0] for chat in chats]
    counts = [int(row["events"]) for row in runs]
    return f"{counts.count(1)} of {len(counts)} (most events: {max(counts)})"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--day", type=Path, required=True)
    parser.add_argument("--streams", type=Path, nargs="+", required=True)
    args = parser.parse_args()

    columns = {"Real day": scores([args.day])}
    columns |= {f"Week {seed.name}": scores(sorted(seed.glob("week/day*"))) for seed in args.streams}
    methods = columns["Real day"]
    print_table(["Event F", *columns], [[name, *(column[name] for column in columns.values())] for name in methods])

    with_chats = [seed for seed in args.streams if any(seed.glob("chat-*"))]
    rows = [[seed.name, chats_kept_whole(seed), chats_kept_whole(seed, 2500)] for seed in with_chats]
    print_table(["Chats that are one event", "As made", "Repeated to 2,500 photos"], rows)

    rows = []
    for folder in (args.day, *(min(seed.glob("chat-*")) for seed in with_chats[:1])):
        for photos in (3000, 30000):
            [row] = events_bench("repeat", folder, photos)
            rows.append([folder.name, f"{photos:,}", row["cut_ms"], row["describe_ms_per_photo"]])
    print_table(["CPU time", "Repeated to", "Cutting, ms", "Describing, ms a photo"], rows)


if __name__ == "__main__":
    main()
