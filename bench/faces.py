"""Measure a model set's face detector and embedder, and print rows for the tables of docs/results/models.md.

    python -m bench.faces MODELS FOLDER...

MODELS is as for `track --models`. Each FOLDER holds JPEG photos and their gt.txt; the figures pool all of them.
Needs build/bin/faces_bench.
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from bench.running import PROGRAMS, run

SCORES = (0.3, 0.5, 0.6, 0.75, 0.85)
Array = NDArray[np.float64]


@dataclass
class Face:
    score: float
    embedding: Array
    person: int | None  # None for a false face.
    folder: Path


def detections(models: str, folders: list[Path]) -> dict[int, list[Array]]:
    """By photo, best first: left, top, width, height, score, quality and embedding."""
    printed = run(PROGRAMS / "faces_bench", models, *folders).output
    found = defaultdict(list)
    for line in printed.splitlines():
        photo, *values = line.split(",")
        found[int(photo)].append(np.array(values, float))
    return found


def overlaps(box: Array, others: Array) -> Array:
    sides = np.minimum(box[:2] + box[2:], others[:, :2] + others[:, 2:]) - np.maximum(box[:2], others[:, :2])
    shared = sides.clip(0).prod(axis=1)
    return np.asarray(shared / (box[2:].prod() + others[:, 2:].prod(axis=1) - shared))


def judged(found: list[Array], labels: Array, folder: Path) -> list[Face]:
    """One photo's faces, each taking the label that it overlaps by half. Those on an ignored label are left out."""
    faces = []
    for row in found:
        overlap = overlaps(row[:4], labels[:, 2:6] - [1, 1, 0, 0])
        if overlap.max(initial=0) < 0.5:
            faces.append(Face(row[4], row[6:], None, folder))
            continue
        label, labels = labels[overlap.argmax()], np.delete(labels, overlap.argmax(), axis=0)
        if label[6]:
            faces.append(Face(row[4], row[6:], int(label[1]), folder))
    return faces


def detection_row(faces: list[Face], labelled: int) -> str:
    kept = [[face.person is not None for face in faces if face.score >= score] for score in SCORES]
    return " | ".join(f"{sum(true) / labelled:.2f} / {len(true) - sum(true)}" for true in kept)


def embedding_row(faces: list[Face]) -> str:
    """Pairs of one person are taken within a folder, and pairs of two people anywhere."""
    known = [face for face in faces if face.person is not None and face.embedding.size]
    embeddings = np.array([face.embedding for face in known])
    persons, folders = np.array([face.person for face in known]), np.array([str(face.folder) for face in known])
    first, second = np.triu_indices(len(known), 1)
    cosines, same = (embeddings @ embeddings.T)[first, second], persons[first] == persons[second]
    one, two = cosines[same & (folders[first] == folders[second])], cosines[~same]
    limit = np.percentile(two, 99)
    return f"{len(known)} | {np.median(one):.2f} | {np.median(two):.2f} | {limit:.2f} | {(one > limit).mean():.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("models")
    parser.add_argument("folders", type=Path, nargs="+")
    args = parser.parse_args()

    found = detections(args.models, args.folders)
    faces: list[Face] = []
    photos = labelled = 0
    for folder in args.folders:
        labels = np.loadtxt(folder / "gt.txt", delimiter=",", ndmin=2)
        labelled += int(np.count_nonzero(labels[:, 6]))
        for frame in range(1, len(list(folder.glob("*.jpg"))) + 1):
            photos += 1
            faces += judged(found[photos], labels[labels[:, 0] == frame], folder)
    print(f"Detection, {labelled} faces in {photos} photos: | {detection_row(faces, labelled)} |")
    print(f"Recognition: | {embedding_row(faces)} |")


if __name__ == "__main__":
    main()
