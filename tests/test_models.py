"""The models command and the choice of a model set. Downloads go to a server on loopback."""

import functools
import http.server
import shutil
import threading

import pytest

YUNET = "face_detection_yunet_2023mar.onnx"
SFACE = "face_recognition_sface_2021dec_int8bq.onnx"


@pytest.fixture
def mirror(tmp_path):
    """An empty folder that is served, and the environment in which a new user downloads from it."""
    folder = tmp_path / "mirror"
    folder.mkdir()
    handler = functools.partial(http.server.SimpleHTTPRequestHandler, directory=folder)
    with http.server.HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        env = {
            "EGOTRACK_MODEL_MIRROR": f"http://127.0.0.1:{server.server_port}",
            "EGOTRACK_MODELS": "",
            "XDG_CACHE_HOME": str(tmp_path / "cache"),
            "no_proxy": "*",
        }
        yield folder, env
        server.shutdown()


def test_listing_downloads_nothing(egotrack, mirror, tmp_path):
    listing = egotrack.json("models", env=mirror[1])
    assert listing["chosen"] == "standard"
    assert [file["present"] for file in listing["files"]] == [False] * 5
    assert not (tmp_path / "cache").exists()


def test_saving_refuses_a_file_with_other_contents(egotrack, mirror, tmp_path):
    folder, env = mirror
    (folder / YUNET).write_text("<html>Please log in</html>")
    line = egotrack.refusal("models", "--save", tmp_path / "usb", env=env)
    assert YUNET in line and "SHA-256" in line
    assert not list((tmp_path / "usb").iterdir())


def test_track_falls_back_to_the_bundled_set_and_says_so(egotrack, mirror, chat, tmp_path):
    done = egotrack("track", chat, "-o", tmp_path / "study", env=mirror[1])
    assert "egotrack models --save" in done.stdout + done.stderr


def test_track_does_not_fall_back_from_a_chosen_set(egotrack, mirror, chat, tmp_path):
    line = egotrack.refusal("track", chat, "-o", tmp_path / "study", "--models", "standard", env=mirror[1])
    assert "404" in line and "--models bundled" in line


def test_track_downloads_the_pinned_face_models_and_works_without_the_rest(egotrack, mirror, chat, shared, tmp_path):
    folder, env = mirror
    for name in (YUNET, SFACE):
        shutil.copy(shared / "models" / name, folder)
    egotrack("track", chat, "-o", tmp_path / "study", env=env)
    files = egotrack.json("models", env=env)["files"]
    assert [file["name"] for file in files if file["present"]] == [YUNET, SFACE]


def test_a_folder_with_the_wrong_network_is_named(egotrack, chat, shared, tmp_path):
    for name in (YUNET, SFACE):
        shutil.copy(shared / "models" / "yolox_nano.onnx", tmp_path / name)
    line = egotrack.refusal("track", chat, "-o", tmp_path / "study", "--models", tmp_path)
    assert YUNET in line and "tensor" in line


def test_redact_does_not_fall_back_on_the_bundled_set(egotrack, mirror, chat, tmp_path):
    assert "--models bundled" in egotrack.refusal("redact", chat, "-o", tmp_path / "safe", env=mirror[1])
    assert not (tmp_path / "safe").exists()
