"""Prints the CPU seconds that a peer needs for a video, on one thread and without starting. Runs in the peers' Python.

python -m bench.speed_peers vit|csrt VIDEO LEFT TOP WIDTH HEIGHT
python -m bench.speed_peers deface VIDEO

CSRT and deface are slow, so they are timed on the first frames and scaled to the whole.
"""

import resource
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import cv2

from bench.follow import Sequence, run_peer
from bench.running import run

CSRT_FRAMES, DEFACE_FRAMES = 60, 30


def follow_s(video: Path, frames: int, peer: str, box: list[float]) -> float:
    start = time.process_time()
    capture = cv2.VideoCapture(str(video), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    while capture.read()[0]:
        pass
    decoding_s = time.process_time() - start
    sequence = Sequence(video.parent, frames, rate=0, truth={0: box}, labelled=set())
    return decoding_s + frames * run_peer(sequence, peer, CSRT_FRAMES if peer == "csrt" else None).ms / 1000


def deface_s(video: Path, frames: int, scratch: Path) -> float:
    """With its defaults, and with its FFmpeg processes. A short run takes away the cost of starting."""
    import onnxruntime
    from deface import deface

    options, session = onnxruntime.SessionOptions(), onnxruntime.InferenceSession
    options.intra_op_num_threads = 1
    with mock.patch("onnxruntime.InferenceSession", lambda model, providers: session(model, options)):
        network = deface.CenterFace(backend="onnxrt")

    def used_s() -> float:
        return sum(sum(resource.getrusage(who)[:2]) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))

    def cpu_s(count: int) -> float:
        excerpt, output = str(scratch / "excerpt.mp4"), str(scratch / "defaced.mp4")
        run("ffmpeg", "-v", "error", "-y", "-i", video, "-c", "copy", "-frames:v", count, excerpt)
        start = used_s()
        codec = {"codec": "libx264"}
        deface.video_detect(excerpt, output, network, 0.2, False, False, False, "blur", 1.3, True, False, codec)
        return used_s() - start

    cpu_s(2)
    return frames * (cpu_s(DEFACE_FRAMES + 2) - cpu_s(2)) / DEFACE_FRAMES


def main() -> None:
    peer, video, *box = sys.argv[1:]
    cv2.setNumThreads(0)
    frames = int(cv2.VideoCapture(video).get(cv2.CAP_PROP_FRAME_COUNT))
    with tempfile.TemporaryDirectory() as scratch:
        if peer == "deface":
            print(deface_s(Path(video), frames, Path(scratch)))
        else:
            print(follow_s(Path(video), frames, peer, list(map(float, box))))


if __name__ == "__main__":
    main()
