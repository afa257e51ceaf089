"""`egotrack follow`, on a made video in which the head turns away from two people and back."""

import csv
import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest
from PIL import Image

from bench.boxes import iou
from sample.portraits import COLLINS, HOPPER, cut_out
from sample.settings import library

SIZE, RATE, FACE = (400, 300), 10, 64
SEATS = {COLLINS: 110, HOPPER: 290}
# How far the head has turned in each frame, in pixels. Nobody is in view from frame 19 to frame 30.
TURN = [2 * n for n in range(10)] + [20 + 45 * n for n in range(10)] + [440] * 10 + [425 - 45 * n for n in range(10)]
TURN += [20 - 2 * n for n in range(10)]
AWAY, BACK = range(19, 31), range(42, 50)


def face_of(who, frame=0):
    return [SEATS[who] - TURN[frame] - FACE / 2, 120 - FACE / 2, FACE, FACE]


def typed(box):
    return ",".join(f"{number:g}" for number in box)


def film(file, people, turns):
    scene = library().resize((880, 300))
    for who in people:
        zoom = FACE / who.face_side
        figure = cut_out(who).resize([round(zoom * side) for side in cut_out(who).size])
        x, y = who.face_centre
        scene.paste(figure, (round(SEATS[who] - zoom * x), round(120 - zoom * y)), figure)
    pixels = b"".join(scene.crop((turn, 0, turn + SIZE[0], SIZE[1])).convert("RGB").tobytes() for turn in turns)
    source = ["-f", "rawvideo", "-pix_fmt", "rgb24", "-s", "{}x{}".format(*SIZE), "-r", str(RATE), "-i", "-"]
    coding = ["-c:v", "mpeg4", "-q:v", "2", "-movflags", "+faststart"]
    subprocess.run(["ffmpeg", "-v", "error", *source, *coding, file], input=pixels, check=True)
    return file


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return film(tmp_path_factory.mktemp("videos") / "Día 50%.mp4", SEATS, TURN)


@pytest.fixture(scope="module")
def glimpse(tmp_path_factory):
    """A second of Collins alone."""
    return film(tmp_path_factory.mktemp("videos") / "glimpse.mp4", [COLLINS], TURN[:10])


@pytest.fixture(scope="module")
def followed(egotrack, video, tmp_path_factory):
    """A study of Collins's face, with the summary. Its trace lies beside it."""
    study = tmp_path_factory.mktemp("followed") / "study"
    trace = study.parent / "trace.csv"
    return study, egotrack.json("follow", video, "--box", typed(face_of(COLLINS)), "-o", study, "--trace", trace)


@pytest.fixture
def study(followed, tmp_path):
    return shutil.copytree(followed[0], tmp_path / "study")


def table(file):
    with file.open(encoding="utf-8-sig") as rows:
        return list(csv.DictReader(rows))


def exported(egotrack, study):
    """Each person's boxes in the first recording, by frame. Frames and pixels count from 0."""
    file = egotrack.json("export", study, "--to", "mot", "-o", study.parent / "mot")["files"][0]
    people = {}
    with Path(file).open() as rows:
        for frame, person, left, top, width, height, *_ in ([*map(float, row)] for row in csv.reader(rows)):
            assert frame - 1 not in people.setdefault(person, {})
            people[person][frame - 1] = [left - 1, top - 1, width, height]
    return people


def is_on(boxes, who, frames):
    return all(frame in boxes and iou(boxes[frame], face_of(who, frame)) > 0.6 for frame in frames)


def test_a_target_is_absent_while_the_head_is_turned_and_is_found_again(egotrack, followed):
    study, summary = followed
    [boxes] = exported(egotrack, study).values()
    assert is_on(boxes, COLLINS, [*range(10), *BACK])
    assert not boxes.keys() & AWAY
    assert (summary["part"], summary["frames"], summary["frames_present"]) == ("face", 50, len(boxes))


def test_a_target_is_a_companion_and_nobody_else_is_sought(followed):
    study, summary = followed
    [person], [encounter] = table(study / "people.csv"), table(study / "encounters.csv")
    assert (person["person"], person["kind"]) == (str(summary["person"]), "companion")
    assert float(encounter["minutes_in_view"]) == pytest.approx(summary["frames_present"] / RATE / 60, abs=0.001)
    assert summary["in_view_s"] == pytest.approx(summary["frames_present"] / RATE)
    assert {row["found"] for row in table(study / "sightings.csv")} == {"followed", "detected"}
    assert [notice[:25] for notice in summary["notices"]] == ["Only the followed targets"]
    assert "data:image/jpeg" in (study / "report.html").read_text()


def test_the_trace_has_every_frame(followed):
    rows = table(followed[0].parent / "trace.csv")
    assert [int(row["frame"]) for row in rows] == list(range(1, 51))
    assert {rows[frame]["state"] for frame in AWAY} == {"absent"}
    assert len({rows[frame]["support_vectors"] for frame in AWAY}) == 1
    assert max(float(rows[frame]["score"]) for frame in AWAY) < min(float(row["score"]) for row in rows[:10])


def test_without_the_gate_a_target_is_never_absent(egotrack, video, tmp_path):
    box, switches = typed(face_of(COLLINS)), ["--no-gate", "--no-scale", "--no-steer"]
    trace = tmp_path / "new" / "trace.json"
    egotrack("follow", video, "--box", box, "--learner", "MEEM", *switches, "-o", tmp_path / "study", "--trace", trace)
    rows = json.loads(trace.read_text())
    assert {row["state"] for row in rows} == {"learning"}
    assert {round(row["box"][3], 2) for row in rows[:10]} == {FACE}


def test_a_later_box_is_followed_both_ways_and_a_second_target_is_a_second_person(egotrack, video, study):
    summary = egotrack.json("follow", video, "--box", typed(face_of(HOPPER, 45)), "--at", "0:04.5", "-o", study)
    assert (summary["start_frame"], summary["person"]) == (46, 2)
    people = exported(egotrack, study)
    assert is_on(people[1], COLLINS, range(10))
    assert is_on(people[2], HOPPER, [*range(8), *BACK])


def test_one_person_followed_again_stays_one(egotrack, video, study):
    before = (study / "sightings.csv").read_text()
    assert "already done" in egotrack("follow", video, "--box", typed(face_of(COLLINS)), "-o", study).stdout
    assert (study / "sightings.csv").read_text() == before

    egotrack("follow", video, "--box", typed(face_of(COLLINS)), "--learner", "meem", "--no-scale", "-o", study)
    with closing(sqlite3.connect(study / "study.db")) as database:
        assert database.execute("SELECT method FROM targets").fetchall() == [("meem --no-scale",)]

    summary = egotrack.json("follow", video, "--box", "30,60,130,240", "--at", "0.2", "-o", study)
    assert (summary["part"], summary["person"], len(table(study / "people.csv"))) == ("body", 1, 1)


def test_a_target_outlasts_other_settings_without_everyone_being_tracked(egotrack, study):
    before = exported(egotrack, study)
    egotrack("track", "-o", study, "--smoothness", 2)
    assert exported(egotrack, study) == before


def test_a_target_outlasts_other_models_and_is_known_by_its_face_in_photos(egotrack, study, chat, shared):
    before = exported(egotrack, study)
    egotrack("track", chat, "-o", study, "--models", shared / "models")
    assert exported(egotrack, study) == before
    assert len(table(study / "people.csv")) == 2
    assert [row["person"] for row in table(study / "encounters.csv")] == ["1", "1", "2"]


@pytest.mark.parametrize("order", [1, -1])
def test_a_tracked_person_who_is_followed_counts_once(egotrack, tmp_path, order):
    video, study = film(tmp_path / "both.mp4", SEATS, TURN[:8]), tmp_path / "study"
    for command in [["follow", video, "--box", typed(face_of(HOPPER))], ["track", video]][::order]:
        egotrack(*command, "-o", study)
    people = exported(egotrack, study)
    assert sorted(is_on(boxes, HOPPER, range(8)) for boxes in people.values()) == [False, True]
    assert face_of(HOPPER) in [boxes[0] for boxes in people.values()]


def test_a_photo_finds_its_person_among_others(egotrack, video, tmp_path):
    summary = egotrack.json("follow", video, "--like", HOPPER.file, "-o", tmp_path / "study")
    assert is_on(exported(egotrack, tmp_path / "study")[summary["person"]], HOPPER, range(8))


def test_a_photo_that_finds_nobody_makes_no_study(egotrack, glimpse, chat, tmp_path):
    Image.new("RGB", (200, 200), "grey").save(tmp_path / "grey.jpg")
    causes = {
        HOPPER.file: "looks enough like",
        tmp_path / "grey.jpg": "no clear face",
        min(chat.glob("*.jpg")): "several people",
        tmp_path / "missing.jpg": "missing.jpg",
    }
    for photo, cause in causes.items():
        assert cause in egotrack.refusal("follow", glimpse, "--like", photo, "-o", tmp_path / "study")
    assert not (tmp_path / "study").exists()


def test_the_standard_models_follow_with_the_neural_learner(egotrack, glimpse, shared, tmp_path):
    request = ["follow", glimpse, "--like", COLLINS.file, "-o", tmp_path / "study"]
    assert "bundled models lack" in egotrack.refusal(*request, "--learner", "neural")
    summary = egotrack.json(*request, "--models", shared / "models")
    assert (summary["learner"], summary["frames_present"]) == ("neural", 10)
    assert "other models" in egotrack.refusal(*request, "--models", "bundled", status=2)


def test_on_orange_stairs_the_box_lets_go_and_the_man_is_found_below(egotrack, shared, tmp_path):
    video = shared / "data" / "video" / "ego-egolife-follow" / "video.mp4"
    start = ["--box", "18.3,60,307.4,606.5", "--at", 38.3]
    egotrack("follow", video, *start, "--models", shared / "models", "-o", tmp_path / "study")
    [boxes] = exported(egotrack, tmp_path / "study").values()
    assert max(boxes[frame][2] for frame in boxes if frame in range(1500, 1720)) < 400
    assert iou(boxes[1799], [374, 291, 197, 384]) > 0.5


def test_a_figure_without_a_clear_face_is_found_by_its_clothes(egotrack, shared, tmp_path):
    videos, clip, photo = shared / "data" / "video", tmp_path / "runners.mp4", tmp_path / "runner.jpg"
    source = ["ffmpeg", "-v", "error", "-i", videos / "one-otb-jogging2" / "video.mp4"]
    subprocess.run([*source, "-t", "1", "-c", "copy", clip], check=True)
    subprocess.run([*source, "-vf", r"select=eq(n\,19),crop=40:126:158:88", "-frames:v", "1", photo], check=True)
    request = ["--like", photo, "--models", shared / "models", "-o", tmp_path / "study"]
    others = videos / "many-tud-campus" / "video.mp4"
    assert "looks enough like" in egotrack.refusal("follow", others, "--at", 1, *request)
    assert egotrack.json("follow", clip, *request)["part"] == "body"
    assert iou(exported(egotrack, tmp_path / "study")[1][0], [179, 78, 37, 114]) > 0.5


@pytest.mark.parametrize("box", ["10,10,0,0", "50,50,-15,-15", "400,10,50,50", "-60,10,50,50", "0.2,0.3,0.1,0.4"])
def test_an_empty_or_outside_box_is_refused_with_the_pictures_size(egotrack, glimpse, tmp_path, box):
    assert "400x300" in egotrack.refusal("follow", glimpse, "--box", box, "-o", tmp_path / "study", status=2)
    assert not (tmp_path / "study").exists()


@pytest.mark.parametrize(("box", "clipped"), [("5,5,500,10", [5, 5, 395, 10]), ("-30,100,60,60", [0, 100, 30, 60])])
def test_a_thin_or_half_outside_box_is_followed(egotrack, glimpse, tmp_path, box, clipped):
    egotrack("follow", glimpse, "--box", box, "-o", tmp_path / "study")
    assert exported(egotrack, tmp_path / "study")[1][0] == clipped


def test_a_box_typed_with_spaces_needs_no_quotes(egotrack, video, study):
    summary = egotrack.json("follow", video, "--box", "78,", "88,", "64,", "64", "-o", study)
    assert (summary["start_box"], summary["followed"]) == (face_of(COLLINS), False)


def test_a_truncated_video_is_followed_as_far_as_it_goes(egotrack, video, tmp_path):
    (half := tmp_path / "half.mp4").write_bytes(video.read_bytes()[: video.stat().st_size // 2])
    summary = egotrack.json("follow", half, "--box", typed(face_of(COLLINS)), "-o", tmp_path / "study", status=1)
    assert summary["truncated"]
    assert [entry["file"] for entry in summary["partial"]] == [str(half)]
    assert 10 <= summary["frames_present"] < summary["frames"] < 50


def test_wrong_requests_get_one_line(egotrack, glimpse, chat, tmp_path):
    (broken := tmp_path / "broken.mp4").write_text("not a video")
    box = ["--box", "78,88,64,64"]
    for arguments, cause, status in [
        ([glimpse], "--like", 2),
        ([glimpse, *box, "--like", COLLINS.file], "either", 2),
        ([glimpse, "--box", "1,2,3"], "four numbers", 2),
        ([glimpse, *box, "--at", "1:23"], "lasts 0:01", 2),
        ([glimpse, *box, "--trace", glimpse], "never written", 2),
        ([glimpse, *box, "--trace", tmp_path], "folder", 2),
        ([chat, *box], "not a video", 2),
        ([broken, *box], "broken.mp4", 1),
        ([tmp_path / "missing.mp4", *box], "missing.mp4", 1),
    ]:
        assert cause in egotrack.refusal("follow", *arguments, "-o", tmp_path / "study", status=status)
    assert not (tmp_path / "study").exists()
