"""`eval` against TrackEval itself, and `export` and `eval` as a user runs them."""

import csv
import shutil
from collections import Counter
from datetime import timedelta
from itertools import pairwise
from pathlib import Path
from random import Random

import numpy as np
import pytest
import trackeval

from sample.scenes import MORNING, Event, compose
from sample.settings import park

# Our names for TrackEval's measures.
NAMES = {
    "CLEAR": {
        "mota": "MOTA", "moda": "MODA", "motp": "MOTP", "recall": "CLR_Re", "precision": "CLR_Pr", "tp": "CLR_TP",
        "fp": "CLR_FP", "fn": "CLR_FN", "switches": "IDSW", "fragmentations": "Frag", "mostly_tracked": "MT",
        "partly_tracked": "PT", "mostly_lost": "ML",
    },
    "Identity": {name.lower(): name for name in ("IDF1", "IDR", "IDP", "IDTP", "IDFP", "IDFN")},
    "HOTA": {name.lower(): name for name in ("HOTA", "DetA", "DetRe", "DetPr", "AssA", "AssRe", "AssPr", "LocA")},
    "Count": {"ids": "IDs", "true_ids": "GT_IDs"},
}  # fmt: skip


def by_trackeval(results, truths, frames):
    """The scores of each sequence and of "all", with TrackEval's own file reading and preprocessing."""
    dataset = trackeval.datasets.MotChallenge2DBox(
        {
            "GT_FOLDER": str(truths[0].parent),
            "GT_LOC_FORMAT": "{gt_folder}/{seq}/gt.txt",
            "SEQ_INFO": {truth.name: frames for truth in truths},
            "TRACKERS_FOLDER": str(results.parent),
            "TRACKERS_TO_EVAL": [results.name],
            "TRACKER_SUB_FOLDER": "",
            "SKIP_SPLIT_FOL": True,
        }
    )
    raw = {truth.name: dataset.get_raw_seq_data(results.name, truth.name) for truth in truths}
    data = {name: dataset.get_preprocessed_seq_data(one, "pedestrian") for name, one in raw.items()}
    scores = {name: {} for name in [*data, "all"]}
    for family, names in NAMES.items():
        metric = getattr(trackeval.metrics, family)()
        each = {name: metric.eval_sequence(one) for name, one in data.items()}
        for name, values in {**each, "all": metric.combine_sequences(each)}.items():
            scores[name] |= {ours: np.mean(values[theirs]) for ours, theirs in names.items()}
    return scores


def assert_equals_trackeval(ours, theirs):
    for sequence in [*ours["sequences"], ours["all"]]:
        assert sequence["tracks"] == pytest.approx(theirs[sequence["name"]], abs=1e-6, rel=0), sequence["name"]


def random_sequence(random, frames, grid):
    """Rows of a crowded result and truth. A coarse grid makes tied scores, and overlaps of exactly one half."""
    result, truth = [], []
    categories = [random.choice((1, 1, 1, 1, 1, 2, 3, 7, 8, 12)) for _ in range(random.randint(1, 8))]
    places = [np.array([random.uniform(-20, 90), random.uniform(-20, 50), 40, 60]) for _ in categories]
    ids = list(range(1, len(categories) + 1))

    def near(place, spread):
        return [round(round((value + random.gauss(0, spread)) / grid) * grid, 2) for value in place]

    for frame in range(1, frames + 1):
        labelled, tracked = random.random() > 0.1, random.random() > 0.1
        for person, category in enumerate(categories):
            places[person][:2] += random.gauss(0, 3), random.gauss(0, 3)
            if random.random() < 0.08:
                ids[person] = random.choice([number for number in range(1, 16) if number not in ids])
            if labelled and random.random() < 0.85:
                flag = int(category == 1 and random.random() < 0.95)
                truth.append([frame, person + 1, *near(places[person], 1), flag, category, 1])
            for number, chance in ((ids[person], 0.8), (100 + person, 0.15)):
                if tracked and random.random() < chance:
                    result.append([frame, number, *near(places[person], 4), round(random.random(), 2), -1, -1, -1])
    random.shuffle(result)
    random.shuffle(truth)
    return result, truth


def save(path, rows):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(",".join(map(str, row)) + "\n" for row in rows))
    return path


def box(frame, number, *rest):
    return [frame, number, 10, 10, 50, 50, *rest]


@pytest.mark.parametrize("grid", [0.01, 20, 20.1])
def test_the_standard_measures_equal_trackevals(egotrack, tmp_path, grid):
    random = Random(1)
    sequences = [random_sequence(random, 30, grid) for _ in range(40)]
    sequences += [([], sequences[0][1]), (sequences[0][0], []), ([], [])]
    for index, (result, truth) in enumerate(sequences):
        save(tmp_path / "results" / f"s{index}.txt", result)
        save(tmp_path / "truth" / f"s{index}" / "gt.txt", truth)
    truths = sorted((tmp_path / "truth").iterdir())

    ours = egotrack.json("eval", tmp_path / "results", "--truth", *truths)
    assert len(ours["sequences"]) == len(sequences) and ours["all"]["tracks"]["switches"] > 100
    assert_equals_trackeval(ours, by_trackeval(tmp_path / "results", truths, 30))


def test_concatenating_makes_ids_count_across_sequences(egotrack, tmp_path):
    results = [save(tmp_path / f"day{day}.txt", [box(1, day), box(2, day)]) for day in (1, 2)]
    truths = [save(tmp_path / f"day{day}" / "gt" / "gt.txt", [box(1, 7), box(2, 7)]) for day in (1, 2)]

    assert egotrack.json("eval", *results, "--truth", *truths)["all"]["tracks"]["idf1"] == 1
    joined = egotrack.json("eval", tmp_path, "--truth", *truths, "--concatenate")
    assert [sequence["name"] for sequence in joined["sequences"]] == ["day1", "day2"]
    assert (joined["all"]["tracks"]["idf1"], joined["all"]["tracks"]["switches"]) == (0.5, 1)


def test_the_summary_keeps_the_papers_measures_apart(egotrack, tmp_path):
    result = save(tmp_path / "result.txt", [[1, 1, 40, 10, 50, 50]])
    printed = egotrack("eval", result, "--truth", save(tmp_path / "walk.txt", [box(1, 1)])).stdout

    standard, paper = (table.splitlines() for table in printed.split("\n\n"))
    assert "standard" in standard[0] and standard[2].split()[:2] == ["walk", "-1.000"]
    assert "any overlap" in paper[0] and paper[2].split()[:3] == ["walk", "1.000", "0.250"]


def test_one_event_rightly_left_whole_is_not_shown_as_a_score_of_zero(egotrack, chat):
    row = egotrack("eval", chat / "events.csv", "--truth", chat).stdout.splitlines()[-1]
    assert row.split() == ["chat", "-", "-", "-", "0", "0", "0", "-"]


def test_an_event_table_is_scored_by_the_photos_beside_the_truth(egotrack, sample_day, tmp_path):
    photos = sorted(photo.name for photo in sample_day.glob("*.jpg"))
    cuts = [0, 18 + 5, 32 + 6, 54, len(photos)]
    rows = [(photos[begin], photos[end - 1]) for begin, end in pairwise(cuts)]
    table = save(tmp_path / "mine.csv", [("first_photo", "last_photo"), *rows])

    events = egotrack.json("eval", table, "--truth", sample_day)["all"]["events"]
    assert (events["tp"], events["fp"], events["fn"]) == (2, 1, 1)
    assert (events["f"], events["authors_f"]) == pytest.approx((2 / 3, 1 / 3))

    alone = shutil.copy(sample_day / "events.csv", tmp_path)
    assert "no photos beside it" in egotrack.refusal("eval", table, "--truth", alone)


@pytest.mark.parametrize(
    ("result", "truth", "cause"),
    [
        ([box(1, -1), box(1, -1)], [], "result.txt, line 2: frame 1 has id -1 twice"),
        ([], [box(3, 1), box(3, 1)], "gt.txt, line 2: frame 3 has id 1 twice"),
        ([], [box(1, 1, 0.9, -1, -1, -1)], "gt.txt, line 1: frame 1 has the confidence 0.9"),
        ([], [box(1, 1, 1, 0, 1)], "gt.txt, line 1: frame 1 has class 0"),
        ([box(1, number) for number in range(2001)], [], "limit of 2000 boxes"),
    ],
)
def test_boxes_that_cannot_be_scored_are_refused(egotrack, tmp_path, result, truth, cause):
    files = save(tmp_path / "result.txt", result), save(tmp_path / "gt.txt", truth)
    assert cause in egotrack.refusal("eval", files[0], "--truth", files[1])


def test_results_and_truths_must_correspond(egotrack, chat, tmp_path):
    boxes = chat / "gt.txt"
    assert "one for each" in egotrack.refusal("eval", boxes, boxes, "--truth", chat, status=2)
    assert "is one sequence" in egotrack.refusal("eval", boxes, "--truth", chat, chat, status=2)
    assert "the other events" in egotrack.refusal("eval", boxes, "--truth", chat / "events.csv", status=2)
    assert "chat.txt: cannot be read" in egotrack.refusal("eval", tmp_path, "--truth", chat)
    assert "holds no gt.txt" in egotrack.refusal("eval", boxes, "--truth", tmp_path)


def test_an_export_holds_the_studys_sightings_and_scores_like_it(egotrack, chat, chat_study, tmp_path):
    results = tmp_path / "new" / "results"
    assert egotrack.json("export", chat_study, "--to", "mot", "-o", results) == {"files": [str(results / "chat.txt")]}

    rows = list(csv.reader((results / "chat.txt").read_text().splitlines()))
    sightings = csv.DictReader((chat_study / "sightings.csv").read_text(encoding="utf-8-sig").splitlines())
    assert Counter(row[1] for row in rows) == Counter(sighting["person"] for sighting in sightings)
    assert {int(row[0]) for row in rows} == set(range(1, 9))

    theirs = by_trackeval(results, [chat], 8)
    assert theirs["all"]["mota"] > 0.9
    assert_equals_trackeval(egotrack.json("eval", results / "chat.txt", "--truth", chat / "gt.txt"), theirs)
    assert_equals_trackeval(egotrack.json("eval", chat_study, "--truth", chat), theirs)


def test_each_truth_finds_its_recording_in_a_study(egotrack, chat, tmp_path):
    empty = compose(tmp_path / "elsewhere" / "chat", [Event(park, 3)], start=MORNING + timedelta(days=1))
    study = tmp_path / "study"
    egotrack("track", chat, empty, "-o", study)

    by_place = egotrack.json("eval", study, "--truth", empty, chat)["sequences"]
    assert [sequence["tracks"]["ids"] for sequence in by_place] == [0, 2]
    by_name = egotrack.json("eval", study, "--truth", shutil.copy(chat / "gt.txt", tmp_path / "chat.txt"))
    assert by_name["all"]["tracks"] == by_place[1]["tracks"]
    assert "no recording called walk" in egotrack.refusal("eval", study, "--truth", save(tmp_path / "walk.txt", []))
    assert "frame 9 is beyond" in egotrack.refusal("eval", study, "--truth", save(tmp_path / "chat.txt", [box(9, 1)]))

    files = egotrack.json("export", study, "--to", "MOT", "-o", tmp_path / "results")["files"]
    assert sorted(Path(file).stat().st_size > 0 for file in files) == [False, True]


def test_export_names_its_mistakes_and_writes_nothing(egotrack, chat, chat_study, tmp_path):
    out = tmp_path / "results"
    assert "Choose from: tables, mot" in egotrack.refusal("export", chat_study, "--to", "pdf", "-o", out, status=2)
    assert str(chat) in egotrack.refusal("export", chat, "--to", "mot", "-o", out)
    assert not out.exists()
    assert "needs a folder" in egotrack.refusal("export", chat_study, "--to", "mot", "-o", "", status=2)
    assert "cannot be made a folder" in egotrack.refusal("export", chat_study, "--to", "mot", "-o", chat / "gt.txt")
