"""Everyone in a video, with the standard models."""

import pytest
from PIL import Image, ImageChops

from sample.portraits import COLLINS
from tests.test_track_video import encode, rows, seen


@pytest.fixture
def track(egotrack, shared, tmp_path):
    def tracked(video):
        egotrack("track", video, "-o", tmp_path / "study", "--models", shared / "models")
        return tmp_path / "study"

    return tracked


def film(picture, folder):
    """A second in which the camera drifts."""
    for frame in range(10):
        ImageChops.offset(picture, 2 * frame, 0).save(folder / f"{frame}.bmp")
    return encode("-r", 10, "-i", folder / "%d.bmp", folder / "drift.mp4")


@pytest.mark.parametrize("degrees", [-40, 25])
def test_a_tilted_camera_sees_one_person_throughout(track, tmp_path, degrees):
    picture = Image.open(COLLINS.file).rotate(degrees, center=COLLINS.face_centre, translate=(30, 60))
    assert list(seen(track(film(picture, tmp_path))).values()) == [list(range(1, 11))]


def test_a_face_that_fills_the_frame_is_a_person(track, tmp_path):
    x, y = COLLINS.face_centre
    picture = Image.open(COLLINS.file).resize((640, 480), box=(x - 80, y - 62, x + 80, y + 58))
    assert list(seen(track(film(picture, tmp_path))).values()) == [list(range(1, 11))]


def test_the_wearers_hands_and_a_fisheyes_disc_are_nobody(track, shared, tmp_path):
    source = shared / "data" / "video" / "ego-egolife-table" / "video.mp4"
    phone_and_stairs = "select='between(n,660,700)+between(n,1470,1530)',setpts=N/30/TB"
    study = track(encode("-i", source, "-vf", phone_and_stairs, "-frames:v", 100, tmp_path / "alone.mp4"))
    [sofa] = seen(study).values()
    assert max(sofa) < 50 and len(rows(study, "people")) == 1
