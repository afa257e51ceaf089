"""Uses an installed egotrack as a newcomer would: python packaging/try_install.py wheel|git|conda SAMPLE_DAY"""

import http.server
import os
import ssl
import subprocess
import sys
import threading
from pathlib import Path

import numpy as np
import onnx  # noqa: F401  It brings a protobuf of its own, and pandas a C++ runtime.
import pandas as pd

import egotrack


def run(*command: str, **variables: str) -> subprocess.CompletedProcess[str]:
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)


def tracks(day: str, folder: str) -> None:
    study = egotrack.track(day, folder, models="bundled")
    truth = pd.read_csv(Path(day, "gt.txt"), header=None)
    assert study.people.kind.isin(["companion", "passer-by"]).sum() == truth[1].nunique(), study.people


def draws_names_and_writes_video(study: str) -> None:
    done = run("egotrack", "render", study, "-o", f"{study}.mp4")
    assert (done.returncode, done.stderr) == (0, ""), done  # Pango and fontconfig complain, and carry on.


def knows_time_zones(day: str) -> None:
    done = run("egotrack", "scan", day, "--zone", "Asia/Kolkata")
    assert done.returncode == 0, done


class Mirror(http.server.HTTPServer):
    def handle_error(self, *_: object) -> None:
        """A client that distrusts it hangs up."""


def checks_certificates() -> None:
    """Against a mirror of our own, which has no models and whose certificate no authority has signed."""
    making = "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost -keyout mirror.key -out mirror.pem"
    run(*making.split()).check_returncode()
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain("mirror.pem", "mirror.key")
    with Mirror(("localhost", 0), http.server.BaseHTTPRequestHandler) as server:
        server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        saving = ("egotrack", "models", "--save", "models")
        mirror = {"EGOTRACK_MODEL_MIRROR": f"https://localhost:{server.server_port}"}
        distrusted, trusted = run(*saving, **mirror), run(*saving, **mirror, SSL_CERT_FILE="mirror.pem")
        server.shutdown()
    assert "self-signed" in distrusted.stderr, distrusted  # So the authorities' own were found and read.
    assert "error: 501" in trusted.stderr, trusted


def has_notices(prefix: Path) -> None:
    notices = prefix / "share" / "doc" / "egotrack"
    assert "| ffmpeg |" in (notices / "NOTICES.md").read_text()
    assert all((notices / part).exists() for part in ("ffmpeg/recipe", "face_recognition_models/LICENSE"))
    assert any((notices / "pugixml").iterdir())


def matches_and_follows() -> None:
    from egotrack import vision

    scene = np.random.default_rng(1).integers(0, 256, (30, 40, 3), np.uint8).repeat(8, 0).repeat(8, 1)
    first, second = scene[:, 8:], scene[:, :-8]
    [peak] = vision.Descriptor(second).search(vision.Seed(vision.Descriptor(first), 100, 80))
    assert (round(peak.x), round(peak.y)) == (140, 112), peak
    box = vision.Follower(first, (100, 80, 64, 64), models="bundled").update(second, 0.04).box
    assert box and abs(box.left - 108) < 3, box


def says_where_vision_is() -> None:
    assert "conda package" in run("python", "-c", "import egotrack.vision").stderr


if __name__ == "__main__":
    kind, day = sys.argv[1:]
    package = Path(egotrack.__file__).parent
    assert package.is_relative_to(sys.prefix), package
    tracks(day, f"{kind}-study")
    draws_names_and_writes_video(f"{kind}-study")
    knows_time_zones(day)
    checks_certificates()
    if kind == "conda":
        has_notices(Path(sys.prefix))
        matches_and_follows()
    else:
        has_notices(package / "_prefix")
        says_where_vision_is()
    print(f"egotrack {egotrack.__version__} works in Python {sys.version.split()[0]}.")
