"""The end of the real day, where a companion is last seen from behind."""

import shutil

import pytest

from tests.pages import table

FIRST_PHOTO = "170743.jpg"


@pytest.fixture(scope="module")
def evening(shared, tmp_path_factory):
    folder = tmp_path_factory.mktemp("evening")
    for photo in (shared / "data" / "photos" / "edub-seg-subject1").glob("*.jpg"):
        if photo.name >= FIRST_PHOTO:
            shutil.copy(photo, folder)
    return folder


def test_a_back_ends_an_encounter_and_is_no_face(egotrack, shared, evening, tmp_path):
    study = tmp_path / "study"
    egotrack("track", evening, "-o", study, "--models", shared / "models")
    sightings = table(study, "sightings")
    bodies = [row for row in sightings if row["left"] == "NA"]
    [person] = {row["person"] for row in bodies}
    last_face = max(row["photo"] for row in sightings if row["left"] != "NA")
    [encounter] = (row for row in table(study, "encounters") if row["person"] == person)
    assert last_face < encounter["last_photo"] == bodies[-1]["photo"] <= "173431.jpg"  # When she was last there.

    egotrack("export", study, "--to", "mot", "-o", tmp_path / "mot")
    [boxes] = (tmp_path / "mot").iterdir()
    assert len(boxes.read_text().splitlines()) == len(sightings) - len(bodies)

    egotrack("people", study, "forget", person)
    assert all(row["left"] != "NA" for row in table(study, "sightings"))
