"""`export` to other tools' formats. tests/release/ reads the same files with the heavier of those tools."""

import json
import shutil
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

import pympi
import pytest
from PIL import Image

from sample.portraits import COLLINS, HOPPER
from sample.scenes import LEFT, Event, Visit, compose
from sample.settings import cafe
from tests.exported import AWKWARD_NAME, film, track_chapters
from tests.pages import table
from tests.test_eval import by_trackeval

FORMATS = ("mot", "cvat", "elan", "boris", "tables")


def export(egotrack, study, to, folder):
    return [Path(file) for file in egotrack.json("export", study, "--to", to, "-o", folder)["files"]]


def elan_tiers(file):
    eaf = pympi.Eaf(str(file))
    return {tier: [one[:2] for one in eaf.get_annotation_data_for_tier(tier)] for tier in eaf.get_tier_names()}


def boris_tiers(observation):
    times = {}
    for seconds, subject, behaviour, *_ in observation["events"]:
        times.setdefault(f"{subject}: {behaviour}", []).append(round(seconds * 1000))
    return {tier: list(zip(ends[::2], ends[1::2], strict=True)) for tier, ends in times.items()}


@pytest.fixture(scope="module")
def chapters(egotrack, tmp_path_factory):
    return track_chapters(egotrack, tmp_path_factory.mktemp("chapters"))


def test_mot_counts_from_one_and_trackeval_reads_the_same_boxes(egotrack, tmp_path):
    photos = compose(tmp_path / "three", [Event(cafe, 3, [Visit(COLLINS)])])
    egotrack("track", photos, "-o", tmp_path / "study")
    [file] = export(egotrack, tmp_path / "study", "mot", tmp_path / "mot")
    assert [line.split(",")[:2] for line in file.read_text().splitlines()] == [["1", "1"], ["2", "1"], ["3", "1"]]
    (photos / "gt.txt").write_text(
        "".join(
            f"{row['frame']},1,{float(row['left']) + 1},{float(row['top']) + 1},{row['width']},{row['height']},1,1,1\n"
            for row in table(tmp_path / "study", "sightings")
        )
    )
    scores = by_trackeval(file.parent, [photos], frames=3)["three"]
    assert (scores["tp"], scores["mota"]) == (3, 1)
    assert scores["motp"] > 0.995


def test_cvat_has_only_keyframes_and_ends_each_appearance(egotrack, tmp_path):
    photos = compose(tmp_path / "gap", [Event(cafe, 10, [Visit(COLLINS, away=(0, 3, 4, 6, 7, 8, 9))])])
    egotrack("track", photos, "-o", tmp_path / "study")
    [file] = export(egotrack, tmp_path / "study", "cvat", tmp_path / "cvat")
    root = ElementTree.parse(file)
    boxes = root.findall("track/box")
    assert [(int(box.get("frame")), int(box.get("outside"))) for box in boxes] == [
        (1, 0),
        (2, 0),
        (3, 1),
        (5, 0),
        (6, 1),
    ]
    assert {box.get("keyframe") for box in boxes} == {"1"}
    assert root.findtext("meta/task/size") == "10"
    first = table(tmp_path / "study", "sightings")[0]
    assert float(boxes[0].get("xtl")) == pytest.approx(float(first["left"]), abs=0.06)
    assert float(boxes[0].get("ybr")) == pytest.approx(float(first["top"]) + float(first["height"]), abs=0.11)


def test_cvat_gets_the_boxes_of_photos_as_they_lie_in_their_files(egotrack, tmp_path):
    photos = compose(tmp_path / "day", [Event(cafe, 2, [Visit(COLLINS, LEFT)])])
    for photo in photos.glob("*.jpg"):
        picture = Image.open(photo)
        picture.transpose(Image.Transpose.ROTATE_90).save(photo, exif=picture.getexif())
    egotrack("track", photos, "-o", tmp_path / "study", "--rotate", 90)
    [file] = export(egotrack, tmp_path / "study", "cvat", tmp_path / "cvat")
    root, face = ElementTree.parse(file), table(tmp_path / "study", "sightings")[0]
    left, top, width, height = (float(face[side]) for side in ("left", "top", "width", "height"))
    corners = [float(root.find("track/box").get(corner)) for corner in ("xtl", "ytl", "xbr", "ybr")]
    assert corners == pytest.approx([top, picture.width - left - width, top + height, picture.width - left], abs=0.11)
    assert [int(side.text) for side in root.find("meta/task/original_size")] == [picture.height, picture.width]


def test_elan_and_boris_keep_encounters_and_faces_apart(egotrack, talk_study, tmp_path):
    expected = {
        "person 1: encounter": [(0, 240_000)],
        "person 1: face in view": [(0, 90_000), (150_000, 240_000)],
        "person 2: encounter": [(180_000, 360_000)],
        "person 2: face in view": [(180_000, 360_000)],
    }
    [file] = export(egotrack, talk_study, "elan", tmp_path)
    assert elan_tiers(file) == expected
    assert pympi.Eaf(str(file)).media_descriptors == []
    [file] = export(egotrack, talk_study, "boris", tmp_path)
    observation = json.loads(file.read_text())["observations"]["talk"]
    assert boris_tiers(observation) == expected
    assert (observation["type"], observation["date"]) == ("LIVE", "2024-05-06T09:00:00")


def test_each_chapter_has_its_own_time_and_names_survive(egotrack, chapters, tmp_path):
    files = export(egotrack, chapters, "elan", tmp_path)
    [project] = export(egotrack, chapters, "boris", tmp_path)
    observations = json.loads(project.read_text(encoding="ascii"))["observations"].values()
    videos = sorted(chapters.parent.glob("*/*.MP4"))
    for file, observation, video, span in zip(files, observations, videos, [(1000, 2000), (0, 1000)], strict=True):
        assert elan_tiers(file)[f"{AWKWARD_NAME}: encounter"] == [span]
        assert boris_tiers(observation)[f"{AWKWARD_NAME}: encounter"] == [span]
        [media] = pympi.Eaf(str(file)).media_descriptors
        assert media["MEDIA_URL"] == video.as_uri()
        assert (tmp_path / unquote(media["RELATIVE_MEDIA_URL"])).resolve() == video
        assert observation["file"]["1"] == [str(video)]
    tasks = [ElementTree.parse(file) for file in export(egotrack, chapters, "cvat", tmp_path)]
    assert [[int(box.get("frame")) for box in task.iter("box")] for task in tasks] == [[*range(5, 10)], [*range(6)]]
    assert tasks[0].findtext("track/box/attribute") == AWKWARD_NAME
    assert egotrack.json("eval", chapters, "--truth", *files)["all"]["encounter"]["summed"]["f"] == 1


def test_a_time_lapse_is_exported_as_it_plays_and_scored_as_it_was_lived(egotrack, tmp_path):
    video = film(tmp_path / "card" / "lapse.mp4", [[], [Visit(HOPPER)]])
    egotrack("track", video, "-o", tmp_path / "study", "--interval", 12)  # Unmoved for any longer, a face is a poster.
    video.unlink()
    [file] = export(egotrack, tmp_path / "study", "elan", tmp_path)
    assert elan_tiers(file)["person 1: encounter"] == [(1000, 2000)]
    scores = egotrack.json("eval", tmp_path / "study", "--truth", file)["all"]["encounter"]["summed"]
    assert (scores["true_minutes"], scores["f"]) == (1, 1)


def test_erased_people_times_and_paths_stay_out(egotrack, talk_study, chapters, tmp_path):
    study = shutil.copytree(talk_study, tmp_path / "study")
    egotrack("people", study, "forget", 2)
    egotrack("exclude", study, "--from", "09:01:30", "--to", "09:01:59")
    [file] = export(egotrack, study, "elan", tmp_path / "elan")
    assert elan_tiers(file) == {
        "person 1: encounter": [(0, 90_000), (120_000, 240_000)],
        "person 1: face in view": [(0, 90_000), (150_000, 240_000)],
    }
    egotrack("strip", chapters, "-o", tmp_path / "stripped")
    for to in FORMATS:
        text = "".join(file.read_text() for file in export(egotrack, tmp_path / "stripped", to, tmp_path / to))
        assert text
        assert not any(secret in text for secret in ("Zo", "GH0", "MP4", str(chapters.parent)))


def test_work_that_was_saved_into_an_export_is_never_replaced(egotrack, talk_study, tmp_path):
    [eaf], [project] = (export(egotrack, talk_study, to, tmp_path) for to in ("elan", "boris"))
    assert [export(egotrack, talk_study, to, tmp_path) for to in ("elan", "boris")] == [[eaf], [project]]
    pympi.Eaf(str(eaf)).to_file(str(eaf))
    project.write_text(json.dumps(json.loads(project.read_text())))
    (tmp_path / "people.csv").write_text("study,person,age\n")
    (tmp_path / "talk.xml").write_text("<annotations><version>1.1</version></annotations>")
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    for to in ("elan", "boris", "cvat", "tables"):
        assert "may hold your work" in egotrack.refusal("export", talk_study, "--to", to, "-o", tmp_path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_one_changed_character_or_another_study_stops_an_export(egotrack, talk_study, tmp_path):
    out = tmp_path / "out"
    [eaf], [people, *_] = (export(egotrack, talk_study, to, out) for to in ("elan", "tables"))
    other = shutil.copytree(talk_study, tmp_path / "other")
    assert "talk.eaf" in egotrack.refusal("export", other, "--to", "elan", "-o", out)
    egotrack("export", talk_study, other, "--to", "tables", "--tables", "days", "-o", out)
    assert "\npeople," in (out / "dictionary.csv").read_text()
    for to, file in (("elan", eaf), ("tables", people)):
        edited = file.read_text().replace("companion", "Companion")
        file.write_text(edited)
        assert file.name in egotrack.refusal("export", talk_study, "--to", to, "-o", out)
        assert file.read_text() == edited


def test_a_file_of_detections_is_never_replaced(egotrack, tmp_path):
    photos = compose(tmp_path / "day", [Event(cafe, 2, [Visit(COLLINS)])])
    detections = shutil.copy(photos / "gt.txt", tmp_path / "day.txt")
    egotrack("track", photos, "--detections", detections, "-o", tmp_path / "study")
    assert "inputs" in egotrack.refusal("export", tmp_path / "study", "--to", "mot", "-o", tmp_path)
    assert detections.read_text() == (photos / "gt.txt").read_text()
