"""egotrack.vision, against the C++ library and the command."""

import os
import re
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from egotrack.vision import Descriptor, Follower, Seed

from bench.boxes import iou
from egotrack import UsageError
from sample.portraits import COLLINS
from tests.conftest import ROOT
from tests.test_follow import AWAY, BACK, RATE, SEATS, SIZE, TURN, face_of, film, table, typed

BOX = face_of(COLLINS)
CORNER = round(BOX[0]), round(BOX[1])


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return film(tmp_path_factory.mktemp("vision") / "turn.mp4", SEATS, TURN)


@pytest.fixture(scope="module")
def frames(video):
    decoding = ["ffmpeg", "-v", "error", "-i", video, "-f", "rawvideo", "-pix_fmt", "bgr24", "-"]
    pixels = subprocess.run(decoding, capture_output=True, check=True).stdout
    return np.frombuffer(pixels, np.uint8).reshape(-1, SIZE[1], SIZE[0], 3)


@pytest.fixture
def seed(frames):
    return Seed(Descriptor(frames[0]), *CORNER)


def test_matches_and_boxes_are_those_of_the_cpp_library_to_the_last_bit(frames, seed):
    reference = [ROOT / "build" / "bin" / "vision_reference", *map(str, (*SIZE, *CORNER))]
    lines = subprocess.run(reference, input=frames[:10].tobytes(), capture_output=True, check=True).stdout.splitlines()
    follower = Follower(frames[0], BOX, learner="struck")
    assert len(lines) == 9
    for number, line in enumerate(lines, 1):
        [peak] = Descriptor(frames[number]).search(seed)
        followed = follower.update(frames[number], number / 25)
        assert [*peak, *followed.box, followed.score] == [float(word) for word in line.split()]
        assert (peak.x, peak.y) == pytest.approx((SEATS[COLLINS] - TURN[number], 120), abs=1)


def test_the_follower_loses_and_regains_the_target_as_the_command_does(egotrack, video, frames, tmp_path):
    egotrack("follow", video, "--box", typed(BOX), "-o", tmp_path)
    sightings = {int(row["frame"]) - 1: row for row in table(tmp_path / "sightings.csv")}
    follower = Follower(frames[0], BOX, models="bundled")
    for number in range(1, len(frames)):
        follower.update(frames[number], number / RATE)
    history = follower.history()
    assert {history[number][:2] for number in AWAY} == {("absent", None)}
    for number in [*range(10), *BACK]:
        assert iou(history[number].box, [float(sightings[number][side]) for side in history[number].box._fields]) > 0.85


def test_a_mask_keeps_the_search_to_its_windows(frames, seed):
    picture = Descriptor(frames[0])
    rows, columns, step = picture.grid(seed)
    right = np.zeros((rows, columns), bool)
    right[:, 250 // step :] = True
    best, second = picture.search(seed, peaks=2, mask=right)
    assert min(best.x, second.x) > 200
    assert second.score <= best.score < picture.search(seed)[0].score
    assert picture.search(seed, mask=np.zeros_like(right)) == []
    with pytest.raises(ValueError, match="grid's shape"):
        picture.search(seed, mask=right.reshape(columns, rows))


def test_a_crop_gives_what_its_copy_does(frames, seed):
    crop = frames[3, 31:250, 17:301]
    assert Descriptor(crop).search(seed, peaks=3) == Descriptor(crop.copy()).search(seed, peaks=3)


@pytest.mark.parametrize(
    ("spoil", "error", "words"),
    [
        (lambda frame: frame.astype(np.float32), TypeError, "uint8"),
        (lambda frame: frame.view(np.int8), TypeError, "uint8"),
        (lambda frame: None, TypeError, "ndarray"),
        (lambda frame: frame[..., 0], ValueError, r"got \(300, 400\)"),
        (lambda frame: frame[:0], ValueError, r"got \(0, 400, 3\)"),
        (lambda frame: frame[..., ::-1], ValueError, "ascontiguousarray"),
        (lambda frame: frame[::-1], ValueError, "ascontiguousarray"),
        (lambda frame: frame[:, ::2], ValueError, "ascontiguousarray"),
        (lambda frame: np.broadcast_to(frame[0], frame.shape), ValueError, "ascontiguousarray"),
        (np.asfortranarray, ValueError, "ascontiguousarray"),
    ],
)
def test_an_array_that_would_need_a_copy_or_is_no_picture_is_refused(frames, spoil, error, words):
    for take in (Descriptor, lambda first: Follower(first, BOX, learner="struck")):
        with pytest.raises(error, match=words):
            take(spoil(frames[0]))


def test_wrong_requests_leave_the_follower_as_it_was(frames):
    for box, learner in [((500, 0, 50, 50), "struck"), ((float("nan"), 0, 50, 50), "struck"), (BOX, "best")]:
        with pytest.raises(UsageError):
            Follower(frames[0], box, learner=learner)
    follower = Follower(frames[0], BOX, learner="struck")
    for frame, elapsed_s in [(frames[1, :200], 0.1), (frames[1], -1), (frames[1], float("nan"))]:
        with pytest.raises(UsageError):
            follower.update(frame, elapsed_s)
    assert len(follower.history()) == 1


def test_threads_may_share_a_picture_and_a_follower(frames, seed):
    picture = Descriptor(frames[1])
    alone, shared = (Follower(frames[0], BOX, learner="struck") for _ in range(2))
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(picture.search, [seed] * 12)) == [picture.search(seed)] * 12
        list(pool.map(shared.update, [frames[1]] * 12, [0.1] * 12))
    for _ in range(12):
        alone.update(frames[1], 0.1)
    assert shared.history() == alone.history()


@pytest.mark.parametrize("call", ["describe", "search", "update"])
def test_other_threads_run_during_a_call(frames, seed, call):
    picture, follower = Descriptor(frames[1]), Follower(frames[0], BOX, learner="struck")
    calls = {
        "describe": lambda: Descriptor(frames[1]),
        "search": lambda: picture.search(seed),
        "update": lambda: follower.update(frames[1], 0.1),
    }
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: go.wait() and ran.append(True))
    other.start()
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)  # The GIL now changes hands only when it is given up.
    try:
        go.set()
        ran_meanwhile = any(calls[call]() and ran for _ in range(2000))
    finally:
        sys.setswitchinterval(interval)
        other.join()
    assert ran_meanwhile


def test_without_the_native_module_the_import_names_the_conda_package():
    code = "import sys; sys.modules['egotrack._native'] = None; import egotrack.vision"
    variables = os.environ | {"PYTHONPATH": str(ROOT / "python")}
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, env=variables)
    assert done.stderr.splitlines()[-1].startswith("ImportError: egotrack.vision is in egotrack's conda package")


def test_the_manuals_examples_hold():
    blocks = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "vision.md").read_text(), re.DOTALL)
    assert len(blocks) == 2
    exec("".join(blocks), {})
