"""The two people of the sample scenes, cut out of public-domain portraits that dependencies ship."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path

import matplotlib
import numpy as np
from PIL import Image, ImageDraw, ImageFilter
from skimage import data

HEM = 44  # Rows left out at the foot of a portrait, where a button would be drawn out into a stripe.


@dataclass(frozen=True)
class Portrait:
    number: int  # The id in gt.txt.
    file: Path
    face_centre: tuple[int, int]
    face_side: int  # Of the square from brow to chin.
    outline: tuple[tuple[int, int], ...]


# Eileen Collins, by NASA.
COLLINS = Portrait(
    number=1,
    file=Path(data.data_dir, "astronaut.png"),
    face_centre=(224, 122),
    face_side=100,
    outline=(
        (221, 16), (250, 21), (275, 37), (286, 61), (299, 77), (300, 100), (291, 120), (277, 132), (266, 146),
        (257, 170), (275, 187), (294, 211), (305, 236), (332, 261), (351, 289), (363, 343), (375, 511), (43, 511),
        (25, 479), (19, 421), (25, 350), (36, 307), (57, 261), (89, 230), (113, 206), (114, 189), (129, 168),
        (154, 152), (184, 149), (181, 132), (164, 120), (155, 96), (155, 68), (168, 51), (187, 39), (200, 21),
    ),
)  # fmt: skip

# Grace Hopper, by the United States Navy.
HOPPER = Portrait(
    number=2,
    file=Path(matplotlib.get_data_path(), "sample_data", "grace_hopper.jpg"),
    face_centre=(264, 234),
    face_side=192,
    outline=(
        (256, 23), (284, 27), (301, 41), (327, 47), (345, 64), (352, 86), (365, 87), (371, 121), (371, 175),
        (376, 196), (370, 229), (361, 250), (361, 282), (345, 299), (331, 304), (333, 316), (356, 339), (409, 361),
        (470, 379), (495, 400), (510, 450), (510, 600), (18, 600), (27, 471), (38, 407), (52, 382), (102, 361),
        (156, 344), (184, 330), (204, 314), (201, 300), (177, 289), (162, 271), (163, 239), (154, 207), (156, 179),
        (159, 154), (152, 139), (154, 107), (174, 80), (184, 57), (216, 41), (227, 27),
    ),
)  # fmt: skip


@cache
def cut_out(portrait: Portrait) -> Image.Image:
    picture = Image.open(portrait.file).convert("RGBA")
    mask = Image.new("L", picture.size)
    ImageDraw.Draw(mask).polygon(portrait.outline, fill=255)
    picture.putalpha(mask.filter(ImageFilter.MinFilter(3)).filter(ImageFilter.GaussianBlur(1.2)))
    # Drawn out downwards, so that the body reaches a photo's edge however it leans.
    return Image.fromarray(np.pad(np.asarray(picture)[:-HEM], ((0, picture.height), (0, 0), (0, 0)), mode="edge"))
