"""Answer a study's questions truthfully, and print the table of docs/results/questions.md.

python -m bench.questions STUDY... [--count 20] [--log]

Each study must have been tracked from folders that hold a gt.txt, and is left as it is. The oracle sees only the boxes
that a question shows. --log prints each question, its answer and the IDF1 after it.
"""

import argparse
import csv
import json
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from pathlib import Path

from bench.boxes import iou
from bench.minutes import face_sightings
from bench.running import Json, egotrack, evaluate, print_table

Row = dict[str, str]
NOBODY, UNSCORED = -1, -2


class Truth:
    def __init__(self, folders: dict[str, Path]) -> None:
        self.folders = folders
        self.boxes: dict[tuple[str, int], list[tuple[list[float], int]]] = defaultdict(list)
        for name, folder in folders.items():
            for frame, who, left, top, width, height, scored, *_ in csv.reader((folder / "gt.txt").open()):
                box = [float(left) - 1, float(top) - 1, float(width), float(height)]
                self.boxes[name, int(frame)].append((box, int(who) if float(scored) else UNSCORED))

    def who(self, recording: str, frame: int, box: Sequence[float]) -> int:
        overlap, who = max(((iou(box, true), who) for true, who in self.boxes[recording, frame]), default=(0, NOBODY))
        return who if overlap >= 0.5 else NOBODY

    def answer(self, question: Json) -> bool:
        one, other = (
            commonest(self.who(shown["recording"], shown["frame"], shown["box"]) for shown in question[side])
            for side in ("shown", "shown_other")
        )
        return one != NOBODY if question["kind"] == "is_a_person" else one == other and one >= 0

    def idf1(self, result: Path) -> float:
        return float(evaluate([result], list(self.folders.values()), "--concatenate")["tracks"]["idf1"])


def commonest(people: Iterable[int]) -> int:
    """A face that is too hidden to be scored counts only where there is no other."""
    counts = Counter(people)
    return max(counts, key=lambda who: (who != UNSCORED, counts[who], who), default=NOBODY)


def box_of(row: Row) -> list[float]:
    return [float(row[column]) for column in ("left", "top", "width", "height")]


def with_true_identities(study: Path, truth: Truth, unit: Callable[[Row], Hashable], out: Path) -> float:
    """The IDF1 if each unit of sightings had its commonest true identity, and those of nobody were dropped."""
    rows = face_sightings(study)
    people = defaultdict(list)
    for row in rows:
        people[unit(row)].append(truth.who(row["recording"], int(row["frame"]), box_of(row)))
    lines: dict[str, dict[tuple[str, int], str]] = {name: {} for name in truth.folders}
    for row in rows:
        if (who := commonest(people[unit(row)])) >= 0:
            left, top, width, height = box_of(row)
            lines[row["recording"]][row["frame"], who] = f"{row['frame']},{who},{left + 1},{top + 1},{width},{height},1"
    out.mkdir()
    for name, by_frame in lines.items():
        (out / f"{name}.txt").write_text("".join(f"{line},-1,-1,-1\n" for line in by_frame.values()))
    return truth.idf1(out)


def measure(original: Path, count: int, log: bool, scratch: Path) -> list[object]:
    study = Path(shutil.copytree(original, scratch / "study"))
    recordings = json.loads(egotrack("track", "-o", study, "--json").output)["recordings"]
    truth = Truth({recording["name"]: Path(recording["folder"]) for recording in recordings})
    by_track = with_true_identities(study, truth, lambda row: (row["recording"], row["track"]), scratch / "tracks")
    by_sighting = with_true_identities(study, truth, lambda row: tuple(row.values()), scratch / "sightings")

    scores = [truth.idf1(study)]
    for asked in range(1, count + 1):
        for question in json.loads(egotrack("people", study, "questions", 1, "--json").output)["questions"]:
            answer = "yes" if truth.answer(question) else "no"
            egotrack("people", study, "answer", question["id"], answer)
            if log:
                print(f"{question['id']:16} {question['chance_of_yes']:.2f} {answer:3} {truth.idf1(study):.3f}")
        if asked in (count // 4, count // 2, count):
            scores.append(truth.idf1(study))
    return [original.name, *scores, by_track, by_track - scores[-1], by_sighting]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("studies", nargs="+", type=Path)
    parser.add_argument("--count", type=int, default=20)
    parser.add_argument("--log", action="store_true")
    args = parser.parse_args()
    if args.count < 4:
        parser.error("--count is at least 4")
    rows = []
    for study in args.studies:
        with tempfile.TemporaryDirectory() as scratch:
            rows.append(measure(study, args.count, args.log, Path(scratch)))
    answers = [f"After {count}" for count in (args.count // 4, args.count // 2, args.count)]
    print_table(["Study", "Default", *answers, "True tracks", "Gap", "True sightings"], rows)


if __name__ == "__main__":
    main()
