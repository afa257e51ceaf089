"""Measures `egotrack redact` on what it writes. Needs OpenCV's Python package.

python -m bench.redact exposure FOLDER...       folders with boxes.csv or gt.txt, and photos or video.mp4
python -m bench.redact keep FOLDER...           the same with gt.txt: keeps each folder's most seen person
python -m bench.redact matching PEOPLE MODELS   a folder of photos for each person, and the standard models
"""

import argparse
import csv
import shutil
import tempfile
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

import cv2
import numpy as np
from scipy.stats import binomtest, mannwhitneyu

from bench.running import egotrack, print_table

Pixels = np.ndarray[Any, Any]

MASK_BGR, MASK_GREY = (168, 120, 72), (120, 120, 120)
HIDDEN_SHARE, CLEAR_SHARE = 0.7, 0.3


class Face(NamedTuple):
    frame: int
    person: int
    left: int
    top: int
    right: int
    bottom: int

    def part_of(self, picture: Pixels) -> Pixels:
        return picture[max(self.top, 0) : self.bottom, max(self.left, 0) : self.right]


def footage(folder: Path) -> Path:
    return folder / "video.mp4" if (folder / "video.mp4").exists() else folder


def pictures(path: Path) -> Iterator[Pixels]:
    if path.is_dir():
        yield from (cv2.imread(str(photo)) for photo in sorted(path.glob("*.jpg")))
        return
    video = cv2.VideoCapture(str(path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
    while (picture := video.read()[1]) is not None:
        yield picture


def labelled_faces(folder: Path, with_ignored: bool = False) -> list[Face]:
    def face(frame: int, person: int, left: float, top: float, width: float, height: float) -> Face:
        return Face(frame, person, round(left), round(top), round(left + width), round(top + height))

    if (folder / "boxes.csv").exists():
        frames = {photo.name: frame for frame, photo in enumerate(sorted(folder.glob("*.jpg")))}
        rows = list(csv.reader((folder / "boxes.csv").read_text().splitlines()))[1:]
        return [face(frames[row[0]], 0, *map(float, row[1:5])) for row in rows if row[5] == "0"]
    table = np.loadtxt(folder / "gt.txt", delimiter=",")
    return [face(int(r[0]) - 1, int(r[1]), r[2] - 1, r[3] - 1, r[4], r[5]) for r in table if r[6] or with_ignored]


def masked(output: Pixels, patch: int = 5) -> Pixels:
    """The pixels that have the mask's colour, in patches and not by chance."""
    grey = np.array_equal(output[..., 0], output[..., 2])
    colour, slack = (np.array(MASK_GREY), 3) if grey else (np.array(MASK_BGR), 24)
    near = cv2.inRange(output, colour - slack, colour + slack)
    return np.asarray(cv2.morphologyEx(near, cv2.MORPH_OPEN, np.ones((patch, patch))))


class Outcome(NamedTuple):
    shares: dict[Face, float]  # Of each labelled box, that is masked.
    area: float
    least_psnr: float


def redact(folder: Path, scratch: Path, *options: object) -> Outcome:
    source = footage(folder)
    output = scratch / (folder.name + ("" if source.is_dir() else ".mp4"))
    egotrack("redact", source, "-o", output, *options)
    faces = defaultdict(list)
    for face in labelled_faces(folder, with_ignored=True):
        faces[face.frame].append(face)
    shares: dict[Face, float] = {}
    areas, psnrs = [], []
    for frame, (before, after) in enumerate(zip(pictures(source), pictures(output), strict=True)):
        mask = masked(after)
        shares |= {face: face.part_of(mask).mean() / 255 for face in faces[frame] if face.part_of(mask).size}
        areas.append(cv2.countNonZero(mask) / mask.size)
        # A mask's rim has a mixed colour, and one that enters the picture is at first a sliver.
        outside = cv2.bitwise_not(cv2.dilate(masked(after, patch=1), np.ones((9, 9))))
        if count := cv2.countNonZero(outside):
            psnrs.append(10 * np.log10(255**2 * 3 * count / (cv2.norm(before, after, cv2.NORM_L2SQR, outside) + 1)))
    return Outcome(shares, float(np.mean(areas)), float(min(psnrs)))


def exposure(folders: list[Path], scratch: Path) -> None:
    rows = []
    for folder in folders:
        outcome, faces = redact(folder, scratch), labelled_faces(folder)
        exposed = sum(outcome.shares[face] < HIDDEN_SHARE for face in faces)
        rows.append((folder.name, f"{exposed} of {len(faces)}", f"{outcome.area:.1%}", f"{outcome.least_psnr:.1f}"))
    print_table(("Data", "Exposed", "Masked area", "Worst frame outside the masks, dB"), rows)


def cut_portrait(folder: Path, faces: list[Face], portrait: Path) -> None:
    """Stands in for the user, who would choose a clear picture: of the wholly visible faces, a bright, sharp one."""
    by_frame = {face.frame: face for face in faces}
    visibility = {(int(r[0]) - 1, int(r[1])): r[8] for r in np.loadtxt(folder / "gt.txt", delimiter=",")}
    choices = []
    for frame, picture in enumerate(pictures(footage(folder))):
        if face := by_frame.get(frame):
            small = cv2.resize(face.part_of(picture), (48, 64), interpolation=cv2.INTER_AREA)
            room = (face.right - face.left) // 4
            wider = Face(frame, 0, face.left - room, face.top - room, face.right + room, face.bottom + room)
            clarity = small[8:-8, 8:-8].mean() * cv2.Laplacian(small[8:-8, 8:-8], cv2.CV_32F).std()
            choices.append(((visibility[frame, face.person] >= 0.9, clarity), wider.part_of(picture).copy()))
    cv2.imwrite(str(portrait), max(choices, key=lambda choice: choice[0])[1])


def keep(folders: list[Path], scratch: Path) -> None:
    counts = []
    for folder in folders:
        faces, portrait = labelled_faces(folder), scratch / f"{folder.name}.png"
        [(person, _)] = Counter(face.person for face in faces).most_common(1)
        own = [face for face in faces if face.person == person]
        cut_portrait(folder, own, portrait)
        without, kept = redact(folder, scratch).shares, redact(folder, scratch, "--keep", portrait).shares
        hidden = [face for face, share in without.items() if face.person != person and share >= HIDDEN_SHARE]
        clear = sum(kept[face] < CLEAR_SHARE for face in own)
        counts.append((len(own), clear, len(hidden), sum(kept[face] < HIDDEN_SHARE for face in hidden)))
    rows = [(folder.name, *row) for folder, row in zip(folders, counts, strict=True)]
    heading = ("Data", "Their faces", "Clear", "Others' faces hidden without --keep", "Exposed by it")
    print_table(heading, [*rows, ("All", *np.sum(counts, axis=0))])


def matching(paths: list[Path], scratch: Path) -> None:
    """The attacker has a clear photo of everyone, and is even told where each masked face's landmarks were."""
    people, models = paths
    detector = cv2.FaceDetectorYN.create(str(models / "face_detection_yunet_2023mar.onnx"), "", (0, 0), 0.5)
    sface = cv2.FaceRecognizerSF.create(str(models / "face_recognition_sface_2021dec_int8bq.onnx"), "")

    def embed(original: Path, shown: Path) -> Pixels:
        picture = cv2.imread(str(original))
        detector.setInputSize(picture.shape[1::-1])
        middle = np.array(picture.shape[1::-1]) / 2
        face = min(detector.detect(picture)[1], key=lambda row: np.linalg.norm(row[:2] + row[2:4] / 2 - middle))
        vector = sface.feature(sface.alignCrop(cv2.imread(str(shown)), face)).ravel()
        return np.asarray(vector / np.linalg.norm(vector))

    photos = [sorted(folder.glob("*.jpg")) for folder in sorted(people.iterdir())]
    gallery = np.array([embed(own[0], own[0]) for own in photos])
    probes = scratch / "none"
    probes.mkdir(exist_ok=True)
    for owner, own in enumerate(photos):
        for photo in own[1:4]:
            shutil.copy(photo, probes / f"{owner}-{photo.name}")
    names = sorted(photo.name for photo in probes.iterdir())
    owners = np.array([int(name.split("-")[0]) for name in names])
    rows = []
    for mask in ("none", "solid", "blur", "pixels"):
        if mask != "none":
            egotrack("redact", probes, "-o", scratch / mask, "--mask", mask)
        cosines = np.array([embed(probes / name, scratch / mask / name) for name in names]) @ gallery.T
        hits, same = int((cosines.argmax(axis=1) == owners).sum()), np.eye(len(photos), dtype=bool)[owners]
        area = mannwhitneyu(cosines[same], cosines[~same]).statistic / same.sum() / (~same).sum()
        chance = binomtest(hits, len(names), 1 / len(photos), alternative="greater").pvalue
        rows.append((mask, f"{hits} of {len(names)}", float(chance), float(area)))
    print_table(("Mask", f"Owner ranked first of {len(photos)}", "p, against chance", "Area under the ROC curve"), rows)


def main() -> None:
    measures = {measure.__name__: measure for measure in (exposure, keep, matching)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("measure", choices=measures)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--outputs", type=Path, help="a folder in which to leave what was written")
    arguments = parser.parse_args()
    cv2.setNumThreads(1)
    with tempfile.TemporaryDirectory() as scratch:
        measures[arguments.measure](arguments.paths, arguments.outputs or Path(scratch))


if __name__ == "__main__":
    main()
