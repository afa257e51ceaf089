"""`eval` on a single target."""

import importlib
import sys
from random import Random
from types import ModuleType
from xml.etree import ElementTree

import pytest


def sequence(folder, truth, result, frames, rate):
    """Writes the folder of a truth, and results/NAME.txt beside it. Rows are (frame, id, left, top, width, height)."""
    folder.mkdir()
    (folder / "gt.txt").write_text("".join(",".join(map(str, (*row, 1, 1, 1)[:9])) + "\n" for row in truth))
    (folder / "seqinfo.ini").write_text(f"[Sequence]\nframeRate={rate}\nseqLength={frames}\n")
    (folder.parent / "results").mkdir(exist_ok=True)
    (folder.parent / "results" / f"{folder.name}.txt").write_text("".join(",".join(map(str, r)) + "\n" for r in result))
    return folder


@pytest.fixture
def walk(tmp_path):
    """Two frames a second. The target is in frames 2-4, 7-8 and 10-12 of 14."""
    truth = [(frame, 1, 10, 10, 100, 100) for frame in (2, 3, 4, 7, 8, 10, 11, 12)]
    result = [(frame, 5, left, 10, 100, 100) for frame, left in {1: 10, 3: 10, 5: 10, 8: 35, 12: 10}.items()]
    return sequence(tmp_path / "a<b", truth, result, frames=14, rate=2)


def test_a_truth_of_one_id_is_scored_as_a_target(egotrack, walk):
    results = walk.parent / "results"
    scores = egotrack.json("eval", results, "--truth", walk)["all"]["target"]
    # Seven frames count. Two have IoU 1, and one has 0.6 and lies 25 pixels off.
    assert scores["auc"] == pytest.approx((20 + 20 + 12) / 21 / 7)
    assert scores["f"] == pytest.approx(2 * 2.6 / (4 + 7))
    assert scores["precision_20px"] == pytest.approx(2 / 7)
    assert scores["precision_plot"][25] == pytest.approx(3 / 7)
    assert (scores["found"], scores["returns"]) == (1, 2)
    assert (scores["ghost_frames"], scores["absent_frames"]) == (1, 5)
    assert "One target" in egotrack("eval", results, "--truth", walk).stdout

    with (results / "a<b.txt").open("a") as file:
        file.writelines(f"{frame},2,400,10,100,100\n" for frame in range(1, 15))
    assert egotrack.json("eval", results, "--truth", walk)["all"]["target"] == scores, "a bystander changes nothing"

    (walk / "seqinfo.ini").write_bytes("\ufeff[Sequence]\r\n FRAMERATE = 2\r\n\r\nseqlength: 14\r\n".encode())
    assert egotrack.json("eval", results, "--truth", walk)["all"]["target"] == scores
    (walk / "seqinfo.ini").write_text("frameRate=fast\n")
    assert "line 1: frameRate must be a number" in egotrack.refusal("eval", results, "--truth", walk)
    (walk / "seqinfo.ini").unlink()
    assert "assume 14 frames at 30 a second" in egotrack("eval", results, "--truth", walk).stdout


def test_the_plots_show_the_scores(egotrack, walk, tmp_path):
    arguments = ["eval", walk.parent / "results", "--truth", walk, "--plots", tmp_path / "plots"]
    scores = egotrack.json(*arguments)["all"]["target"]
    for name, figure in {"success": scores["auc"], "precision": scores["precision_20px"]}.items():
        svg = ElementTree.parse(tmp_path / "plots" / f"{name}.svg").getroot()
        assert f"a<b [{figure:.3f}]" in svg.itertext()
        heights = [float(point.split(",")[1]) for point in svg.find("{*}polyline").get("points").split()]
        assert [(340 - y) / 300 for y in heights] == pytest.approx(scores[f"{name}_plot"], abs=1e-3)

    with (walk / "gt.txt").open("a") as file:
        file.write("3,2,400,10,100,100,1,1,1\n")
    assert "no truth has exactly one id" in egotrack.refusal(*arguments, status=2)


def test_it_equals_the_reference_scorer(egotrack, shared, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(shared / "tools")
    monkeypatch.setattr("sys.dont_write_bytecode", True)
    monkeypatch.setitem(sys.modules, "cv2", ModuleType("cv2"))  # It is imported for pictures, which play no part.
    reference = importlib.import_module("score_follow")
    random = Random(5)
    truths = []
    for number in range(12):
        truth, result, state = [], [], "present"
        for frame in range(1, 151):
            state = random.choice(["present", "absent", "hidden"]) if frame > 5 and random.random() < 0.15 else state
            box = [round(random.uniform(20, 60), 1) for _ in range(4)]
            if state != "absent" and frame > number % 3:
                truth.append((frame, 1, *box) if state == "present" else (frame, 1, *box, 0, 8))
            if random.random() < 0.6:
                result.append((frame, 3, *(round(side + random.gauss(0, number + 1), 2) % 99 for side in box)))
        truths.append(sequence(tmp_path / f"s{number}", truth, result, 160, random.choice([1, 7, 12.5, 29.97])))

    ours = egotrack.json("eval", tmp_path / "results", "--truth", *truths)
    theirs = [reference.score(truth, tmp_path / "results" / f"{truth.name}.txt") for truth in truths]
    keys = {"auc": "auc", "f": "f", "found": "found", "returns": "returns"}
    keys |= {"ghost_frames": "ghosts", "absent_frames": "absent"}
    for key, field in keys.items():
        expected = [getattr(score, field) for score in theirs]
        assert [one["target"][key] for one in ours["sequences"]] == pytest.approx(expected, abs=1e-9), key
        assert ours["all"]["target"][key] == pytest.approx(sum(expected) / (12 if key in ("auc", "f") else 1))
    assert 0 < ours["all"]["target"]["found"] < ours["all"]["target"]["returns"]
