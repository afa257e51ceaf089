"""Measure the default method beside the face script, and print the tables of docs/results/people.md.

python -m bench.people accuracy STREAMS SHARED [--peer PYTHON]   scores and CPU time on the four sets
python -m bench.people means STREAMS SHARED                      what each means is worth
python -m bench.people days STREAMS SHARED                       the week added a day at a time
python -m bench.people speed FOLDER SHARED --peer PYTHON         CPU time alone, on any folder of photos

STREAMS is what SHARED/tools/make_streams.sh wrote, and PYTHON is the interpreter of the peers' environment.
EGOTRACK_MODELS chooses our models. With --keep DIR the studies stay there, for `means` to use again.
"""

import argparse
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from bench.minutes import face_sightings
from bench.running import PROGRAMS, Json, egotrack, evaluate, print_table, run

CHOKEPOINT_STEP = 5


@dataclass(frozen=True)
class DataSet:
    name: str
    studies: dict[Path, list[Path]]  # Each study's recordings.

    def track(self) -> float:
        """Returns the CPU seconds."""
        return sum(
            egotrack("track", *folders, "-o", study, "--threads", 1).cpu_s for study, folders in self.studies.items()
        )

    def folders(self) -> list[Path]:
        return [folder for folders in self.studies.values() for folder in folders]

    def score(self, results: Sequence[Path]) -> str:
        """MOTA / IDF1 of a result for each study. Identity counts across a study's recordings."""
        options = ["--concatenate"] if len(self.studies) == 1 else []
        scores: Json = evaluate(results, self.folders(), *options)["tracks"]
        return f"{scores['mota']:.3f} / {scores['idf1']:.3f}"


def thin_out(source: Path, folder: Path) -> Path:
    """Every fifth frame from the first, with its labels."""
    if folder.exists():
        return folder
    folder.mkdir(parents=True)
    for photo in sorted(source.glob("*.jpg"))[::CHOKEPOINT_STEP]:
        shutil.copy(photo, folder)
    labels = [line.split(",", 1) for line in (source / "gt.txt").read_text().splitlines()]
    kept = [(divmod(int(frame) - 1, CHOKEPOINT_STEP), rest) for frame, rest in labels]
    (folder / "gt.txt").write_text("".join(f"{frame + 1},{rest}\n" for (frame, skipped), rest in kept if not skipped))
    return folder


def data_sets(streams: Path, shared: Path, scratch: Path) -> list[DataSet]:
    photos = shared / "data" / "photos"
    doorway = thin_out(photos / "chokepoint-p2e-s5", scratch / "photos" / "chokepoint")
    return [
        DataSet("Chats", {scratch / chat.name: [chat] for chat in sorted(streams.glob("chat-*"))}),
        DataSet("Week", {scratch / "week": sorted(streams.glob("week/day*"))}),
        DataSet("Real day", {scratch / "real": [photos / "edub-seg-subject1"]}),
        DataSet("ChokePoint", {scratch / "chokepoint": [doorway]}),
    ]


def run_script(python: Path, shared: Path, folders: Sequence[Path], out: Path) -> float:
    """Leaves a MOT file for each folder in `out`, and returns the script's CPU seconds without its imports."""
    out.mkdir(parents=True, exist_ok=True)
    whole = out.with_suffix(".txt")
    cpu_s = float(
        run(python, shared / "peers" / "peer_faces.py", shared / "models", whole, *folders).output.split()[-1]
    )
    rows = [line.split(",", 1) for line in whole.read_text().splitlines()]
    for folder in folders:
        count = len(list(folder.glob("*.jpg")))
        (out / f"{folder.name}.txt").write_text("".join(f"{at},{rest}\n" for at, rest in rows if 0 < int(at) <= count))
        rows = [[str(int(at) - count), rest] for at, rest in rows]
    return cpu_s


def accuracy(sets: Sequence[DataSet], shared: Path, python: Path | None) -> None:
    rows = []
    for data in sets:
        photos = sum(len(list(folder.glob("*.jpg"))) for folder in data.folders())
        cpu_s = data.track()
        row: list[object] = [data.name, data.score(list(data.studies)), f"{1000 * cpu_s / photos:.1f}"]
        if python:
            results = {study.parent / "script" / study.name: folders for study, folders in data.studies.items()}
            script_s = sum(run_script(python, shared, folders, out) for out, folders in results.items())
            row += [data.score(list(results)), f"{1000 * script_s / photos:.1f}", f"{cpu_s / script_s:.2f}"]
        rows.append(row)
    beside = ["The script", "Its ms a photo", "Our share of its time"] if python else []
    print_table(["Data", "MOTA / IDF1", "CPU ms a photo", *beside], rows)


def means(sets: Sequence[DataSet], out: Path) -> None:
    for data in sets:
        data.track()
    timed = run(PROGRAMS / "means_bench", out, *(study for data in sets for study in data.studies)).output
    rows = [
        [name, *(data.score([out / name / study.name for study in data.studies]) for data in sets), cpu_s]
        for name, cpu_s in (line.split("\t") for line in timed.splitlines())
    ]
    print_table(["Means", *(data.name for data in sets), "CPU s to track and link"], rows)


def numbers(study: Path) -> dict[tuple[str, ...], str]:
    return {(row["recording"], row["photo"], row["left"], row["top"]): row["person"] for row in face_sightings(study)}


def days(week: DataSet, study: Path) -> None:
    rows = []
    before: dict[tuple[str, ...], str] = {}
    for day in week.folders():
        egotrack("track", day, "-o", study)
        after = numbers(study)
        rows.append([day.name, len(before), sum(after.get(sighting) != number for sighting, number in before.items())])
        before = after
    print_table(["Added", "Earlier sightings", "Whose number changed"], rows)
    week.track()
    print_table(["A day at a time", "All at once"], [[week.score([study]), week.score(list(week.studies))]])


def speed(folder: Path, shared: Path, python: Path, scratch: Path) -> None:
    cpu_s = DataSet(folder.name, {scratch / "study": [folder]}).track()
    script_s = run_script(python, shared, [folder], scratch / "script")
    print_table(["CPU s", "The script's", "Our share of its time"], [[cpu_s, script_s, cpu_s / script_s]])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("table", choices=["accuracy", "means", "days", "speed"])
    parser.add_argument("streams", type=Path)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--peer", type=Path)
    parser.add_argument("--keep", type=Path)
    args = parser.parse_args()
    if args.table == "speed" and not args.peer:
        parser.error("speed needs --peer")

    with tempfile.TemporaryDirectory() as temporary:
        scratch = Path(temporary)
        sets = data_sets(args.streams, args.shared, args.keep or scratch)
        match args.table:
            case "accuracy":
                accuracy(sets, args.shared, args.peer)
            case "means":
                means(sets, scratch / "means")
            case "days":
                days(sets[1], scratch / "growing")
            case "speed":
                speed(args.streams, args.shared, args.peer, scratch)


if __name__ == "__main__":
    main()
