"""Times every feature through each interface beside its peer and its floor, and writes docs/results/speed.md.

    ./run bench SHARED [--only WORD] [--seed N] [--resume]

SHARED is the folder of test footage, models, peers and scene generators. With --only, the features that have the word
in their name are printed, and no page is written.
"""

import argparse
import json
import os
import statistics
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass
from functools import partial
from pathlib import Path

from bench.running import PROGRAMS, egotrack, run
from bench.speed_inputs import Footage, Inputs
from bench.speed_page import Timing, table_of, write_page

OUT = "<out>"  # Stands for a new path in each run.
QUICK_S = 1.5  # What takes less is run three times.
AUTHORS_MATCHING_IN_YARDSTICKS = 3.0

Command = Sequence[object]
Seconds = Callable[[], float]


@dataclass(frozen=True)
class Case:
    feature: str
    footage: Footage
    command: Command
    cpp: Command = ()
    python: str = ""
    peer: tuple[str, Seconds] | None = None
    floor: Seconds | None = None
    suffix: str = ""  # Of the output's name.

    def size(self) -> str:
        return f"{self.footage.frames:,} {'frames' if self.footage.path.is_file() else 'photos'}"


def cpu_s(command: Command, suffix: str = "") -> float:
    def once() -> float:
        with tempfile.TemporaryDirectory() as scratch:
            return run(*(str(word).replace(OUT, f"{scratch}/out{suffix}") for word in command)).cpu_s

    first = once()
    return statistics.median([first, once(), once()]) if first < QUICK_S else first


def measure(case: Case) -> Timing:
    timed = partial(cpu_s, suffix=case.suffix)
    peer_name, peer = case.peer or ("", None)
    return Timing(
        case.feature,
        case.size(),
        command_s=timed([PROGRAMS / "egotrack", *case.command]),
        cpp_s=timed([PROGRAMS / "commands_bench", *case.cpp]) if case.cpp else None,
        python_s=timed([sys.executable, "-c", f"import egotrack; egotrack.{case.python}"]) if case.python else None,
        peer=peer_name,
        peer_s=peer() if peer else None,
        floor_s=case.floor() if case.floor else None,
    )


def last_number(*command: object) -> Seconds:
    def seconds() -> float:
        with tempfile.TemporaryDirectory() as scratch:
            return float(run(*(str(word).replace(OUT, f"{scratch}/out") for word in command)).output.split()[-1])

    return seconds


def floor_of(program: str, *arguments: object) -> Seconds:
    return lambda: float(json.loads(run(PROGRAMS / program, *arguments).output)["floor_s"])


def track(feature: str, footage: Footage, method: str, peer: tuple[str, Seconds] | None, floor: Seconds | None) -> Case:
    return Case(
        feature,
        footage,
        ["track", footage.path, "-o", OUT, "--method", method, "--threads", 1],
        ["track", footage.path, OUT, method],
        f"track({str(footage.path)!r}, {OUT!r}, method={method!r}, threads=1)",
        peer,
        floor,
    )


def photo_cases(inputs: Inputs) -> Iterator[Case]:
    script = [inputs.python, inputs.shared / "peers" / "peer_faces.py", inputs.shared / "models", OUT]
    for photos in (inputs.chat(), inputs.days()):
        peer = last_number(*script, *photos.photo_folders())
        floor = floor_of("photo_floor_bench", *photos.photo_folders())
        yield track("track photos", photos, "faces", ("the face script", peer), floor)
    for photos in (inputs.chat(), inputs.day()):
        yield track("track --method ebot", photos, "ebot", None, None)
    for photos in (inputs.chat(), inputs.card()):
        command = ["scan", photos.path, "--threads", 1]
        yield Case("scan", photos, command, ["scan", photos.path, OUT], f"scan({str(photos.path)!r}, threads=1)")


def video_cases(inputs: Inputs) -> Iterator[Case]:
    videos = inputs.short_video(), inputs.long_video()
    peers = ["env", "OPENCV_IPP=disabled", inputs.python, "-m", "bench.speed_peers"]
    for video in videos:
        script = inputs.shared / "peers" / "peer_crowd.py"
        peer = last_number(inputs.python, script, inputs.shared / "models", OUT, video.path)
        yield track(
            "track video", video, "faces", ("BoT-SORT", peer), floor_of("video_floor_bench", "track", video.path)
        )
    for learner, peer_name, word in [
        ("neural", "TrackerVit", "vit"),
        ("struck", "CSRT", "csrt"),
        ("meem", "CSRT", "csrt"),
    ]:
        for video in videos:
            box = video.first_box()
            yield Case(
                f"follow, {learner}",
                video,
                [
                    "follow",
                    video.path,
                    "-o",
                    OUT,
                    "--learner",
                    learner,
                    "--threads",
                    1,
                    "--box",
                    ",".join(map(str, box)),
                ],
                ["follow", video.path, OUT, learner, *box],
                f"follow({str(video.path)!r}, {OUT!r}, learner={learner!r}, box={box}, threads=1)",
                (peer_name, last_number(*peers, word, video.path, *box)),
                floor_of("video_floor_bench", "follow", video.path) if learner == "neural" else None,
            )
    for video in videos:
        yield Case(
            "redact",
            video,
            ["redact", video.path, "-o", OUT, "--threads", 1],
            ["redact", video.path, OUT],
            f"redact({str(video.path)!r}, {OUT!r}, threads=1)",
            ("deface", last_number(*peers, "deface", video.path)),
            floor_of("video_floor_bench", "redact", video.path),
            suffix=".mp4",
        )


def study_cases(inputs: Inputs, scratch: Path) -> Iterator[Case]:
    studies = {video: scratch / video.path.parent.name for video in (inputs.short_video(), inputs.long_video())}
    for video, study in studies.items():
        egotrack("track", video.path, "-o", study)
    for form in ("tables", "mot", "cvat", "elan", "boris"):
        for video, study in studies.items():
            command = ["export", study, "--to", form, "-o", OUT, "--threads", 1]
            python = f"export({str(study)!r}, {form!r}, {OUT!r}, threads=1)"
            yield Case(f"export --to {form}", video, command, ["export", study, OUT, form], python)
    for video, study in studies.items():
        yield Case(
            "people name", video, ["people", study, "name", 1, "Anna"], (), f"Study({str(study)!r}).name(1, 'Anna')"
        )
    for video, study in studies.items():
        yield Case("report", video, ["report", study, "-o", OUT], suffix=".html")
    for video, study in studies.items():
        yield Case("eval", video, ["eval", study, "--truth", video.path.parent / "gt.txt"])
    for video, study in studies.items():
        yield Case("render", video, ["render", study, "-o", OUT, "--threads", 1], suffix=".mp4")


SEARCH = """import sys, time
from skimage import io, transform
from egotrack.vision import Descriptor, Seed
source, target = ((255 * transform.resize(io.imread(file), (480, 640))).astype("uint8") for file in sys.argv[2:])
seed = Seed(Descriptor(source), 288, 208)
picture = Descriptor(target[192:288, 272:368] if sys.argv[1] == "crop" else target)
start = time.process_time()
for _ in range(100):
    picture.search(seed)
print((time.process_time() - start) / 100)"""


def deep_matching(inputs: Inputs) -> Iterator[Timing]:
    """One search for a seed. No command does that alone."""
    photos = sorted(inputs.chat().path.glob("*.jpg"))[:2]
    table = [
        line.split("|") for line in run(PROGRAMS / "deep_matching_bench", *photos).output.splitlines() if "|" in line
    ]
    best_ms = {name.strip(): cell for name, cell in zip(table[0], table[2], strict=True)}
    for size, column, part in [("96x96", "In 96x96", "crop"), ("640x480", "Seed of 64", "whole")]:
        yield Timing(
            "deep matching",
            size,
            cpp_s=float(best_ms[column]) / 1000,
            python_s=last_number(sys.executable, "-c", SEARCH, part, *photos)(),
            peer="its authors', estimated" if part == "whole" else "",
            peer_s=AUTHORS_MATCHING_IN_YARDSTICKS * float(best_ms["matchTemplate"]) / 1000 if part == "whole" else None,
        )


def one_photo_wall_s(inputs: Inputs, scratch: Path) -> float:
    photo = inputs.one_photo().path
    return statistics.median(egotrack("track", photo, "-o", scratch / f"one-{run}").wall_s for run in range(5))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shared", type=Path)
    parser.add_argument("--peers", type=Path, required=True, help="the peers' environment")
    parser.add_argument("--seed", type=int, default=27)
    parser.add_argument("--only", default="")
    parser.add_argument("--resume", action="store_true", help="carry on with a run that was stopped")
    options = parser.parse_args()
    shared, peers = options.shared.resolve(), options.peers.resolve()
    os.environ["EGOTRACK_MODELS"] = str(shared / "models")
    os.environ["PATH"] = f"{peers / 'bin'}:{os.environ['PATH']}"
    inputs = Inputs(shared, peers / "bin" / "python", PROGRAMS.parent / "bench" / str(options.seed), options.seed)

    log = inputs.folder / "timings.jsonl"
    timings = [Timing(**json.loads(line)) for line in log.read_text().splitlines()] if options.resume else []
    with tempfile.TemporaryDirectory() as scratch:
        for cases in (photo_cases(inputs), video_cases(inputs), study_cases(inputs, Path(scratch))):
            for case in cases:
                done = any((one.feature, one.size) == (case.feature, case.size()) for one in timings)
                if options.only in case.feature and not done:
                    timings.append(measure(case))
                    log.write_text("".join(json.dumps(asdict(one)) + "\n" for one in timings))
                    print(timings[-1], file=sys.stderr, flush=True)
        if options.only in "deep matching":
            timings.extend(deep_matching(inputs))
        print(table_of(timings))
        if not options.only:
            write_page(timings, one_photo_wall_s(inputs, Path(scratch)), options.seed)


if __name__ == "__main__":
    main()
