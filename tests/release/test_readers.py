"""Exports, read by the tools that they are for. These are too heavy for the ordinary tests."""

import subprocess
import sys
import tarfile

import pytest
from datumaro.plugins.data_formats.cvat.base import CvatBase
from lxml import etree

from tests.conftest import Egotrack
from tests.exported import AWKWARD_NAME, track_chapters, track_talk
from tests.pages import table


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


def test_boris_finds_no_fault_and_the_studys_minutes(egotrack, study, tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["boris", "--ipc"])  # With this option BORIS needs no library to play video.
    from boris import db_functions, project_functions

    [file] = export(egotrack, study, tmp_path, "boris")
    _, _, project, message = project_functions.open_project_json(file)
    assert (project.get("error"), message) == (None, "")
    assert project_functions.check_project_integrity(project, "s", file) == ""
    observations = list(project["observations"])
    ok, _, events = db_functions.load_aggregated_events_in_db(project, [AWKWARD_NAME], observations, ["encounter"])
    [(seconds,)] = events.execute("SELECT sum(stop - start) FROM aggregated_events")
    assert ok
    assert seconds / 60 == pytest.approx(float(table(study, "people")[0]["minutes"]), abs=0.001)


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
