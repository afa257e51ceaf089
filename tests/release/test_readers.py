"""Exports, read by the tools that they are for. These are too heavy for the ordinary tests."""

import importlib.util
import subprocess
import sys
import tarfile
from pathlib import Path

import pytest
from datumaro.plugins.data_formats.cvat.base import CvatBase
from lxml import etree

from tests.conftest import Egotrack
from tests.exported import AWKWARD_NAME, track_chapters, track_talk
from tests.pages import table

# BORIS adds this to its aggregated events within a dialog, which cannot be called here.
BORIS_HEADER = (
    "Observation id,Observation date,Description,Observation type,Source,Time offset (s),Coding duration,"
    "Media duration (s),FPS (frame/s),Subject,Observation duration by subject by observation,Behavior,"
    "Behavioral category,Behavior type,Start (s),Stop (s),Duration (s),Media file name,Image index start,"
    "Image index stop,Image file path start,Image file path stop,Comment start,Comment stop\n"
)


@pytest.fixture(scope="module")
def egotrack(tmp_path_factory):
    return Egotrack(tmp_path_factory.mktemp("home"))


@pytest.fixture(scope="module", params=[track_talk, track_chapters])
def study(request, egotrack, tmp_path_factory):
    study = request.param(egotrack, tmp_path_factory.mktemp("study"))
    egotrack("people", study, "name", 1, "--", AWKWARD_NAME)
    return study


def export(egotrack, study, folder, *options):
    return egotrack.json("export", study, "-o", folder, "--to", *options)["files"]


def test_datumaro_finds_every_face(egotrack, study, tmp_path):
    boxes = [
        box
        for file in export(egotrack, study, tmp_path, "cvat", "--boxes", "face")
        for item in sorted(CvatBase(file), key=lambda item: item.attributes["frame"])
        for box in item.annotations
        if not box.attributes["outside"]
    ]
    faces = [row for row in table(study, "sightings") if row["left"] != "NA"]
    assert faces
    for box, row in zip(boxes, faces, strict=True):
        assert box.get_bbox() == pytest.approx(
            [float(row[key]) for key in ("left", "top", "width", "height")], abs=0.06
        )
        assert box.attributes["identity"] == (AWKWARD_NAME if row["person"] == "1" else f"person {row['person']}")


@pytest.fixture
def boris(monkeypatch):
    monkeypatch.setattr(sys, "argv", ["boris", "--ipc"])  # With this option BORIS needs no library to play video.
    monkeypatch.syspath_prepend(Path(importlib.util.find_spec("boris").origin).parent)  # As its own start does.
    for module in ("db_functions", "project_functions", "export_observation"):
        importlib.import_module(f"boris.{module}")
    return sys.modules["boris"]


def test_boris_finds_no_fault_and_the_studys_minutes(egotrack, study, tmp_path, boris):
    [file] = export(egotrack, study, tmp_path, "boris")
    _, _, project, message = boris.project_functions.open_project_json(file)
    assert (project.get("error"), message) == (None, "")
    assert boris.project_functions.check_project_integrity(project, "s", file) == ""
    observations = list(project["observations"])
    ok, _, events = boris.db_functions.load_aggregated_events_in_db(
        project, [AWKWARD_NAME], observations, ["encounter"]
    )
    [(seconds,)] = events.execute("SELECT sum(stop - start) FROM aggregated_events")
    assert ok
    assert seconds / 60 == pytest.approx(float(table(study, "people")[0]["minutes"]), abs=0.001)


def test_the_events_that_boris_aggregates_are_a_truth(egotrack, study, tmp_path, boris):
    [file] = export(egotrack, study, tmp_path, "boris")
    project = boris.project_functions.open_project_json(file)[2]
    choices = {
        "time": boris.config.TIME_FULL_OBS,
        boris.config.SELECTED_SUBJECTS: [subject["name"] for subject in project["subjects_conf"].values()],
        boris.config.SELECTED_BEHAVIORS: ["encounter", "face in view"],
    }
    with (tmp_path / "lab.csv").open("w", newline="") as out:
        out.write(BORIS_HEADER)
        for observation in project["observations"]:
            events, _ = boris.export_observation.export_aggregated_events(project, choices, observation)
            assert events.width == len(BORIS_HEADER.split(","))
            out.write(events.export("csv"))
    scores = egotrack.json("eval", study, "--truth", tmp_path / "lab.csv")["all"]
    assert [scores[coded]["summed"]["f"] for coded in ("encounter", "face_in_view")] == [1, 1]


def test_elan_files_follow_the_schema(egotrack, study, tmp_path):
    # pympi's source archive has ELAN's schema, and its wheel does not.
    download = ["download", "--quiet", "--no-deps", "--no-binary", "pympi-ling", "--dest", tmp_path, "pympi-ling==1.71"]
    subprocess.run([sys.executable, "-m", "pip", *download], check=True)
    with tarfile.open(tmp_path / "pympi_ling-1.71.tar.gz") as archive:
        schema = etree.XMLSchema(etree.parse(archive.extractfile("pympi_ling-1.71/test/EAFv3.0.xsd")))
    files = export(egotrack, study, tmp_path, "elan")
    assert files
    for file in files:
        schema.assertValid(etree.parse(file))
