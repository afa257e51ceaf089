"""The places of the sample scenes: drawings, with textures and pictures from scikit-image.

The bricks, grass, gravel and coffee are CC0, and the rocket and the galaxies are in the public domain.
"""

from collections.abc import Callable
from functools import cache
from random import Random

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageOps
from skimage import data

WIDTH, HEIGHT = 880, 680  # Larger than a photo, so that the camera can wander.
Setting = Callable[[], Image.Image]


def _texture(grey: NDArray[np.uint8], dark: str, light: str) -> Image.Image:
    tiled = np.pad(grey, ((0, WIDTH), (0, WIDTH)), mode="symmetric")[:HEIGHT, :WIDTH]
    return ImageOps.colorize(ImageOps.autocontrast(Image.fromarray(tiled)), dark, light)


def _gradient(top: str, bottom: str) -> Image.Image:
    return ImageOps.colorize(Image.linear_gradient("L").resize((WIDTH, HEIGHT)), top, bottom)


def _hang(wall: Image.Image, picture: NDArray[np.uint8], corner: tuple[int, int]) -> None:
    mounted = ImageOps.expand(ImageOps.fit(Image.fromarray(picture), (190, 130)), 10, "ivory")
    wall.paste(ImageOps.expand(mounted, 6, "#2a1c12"), corner)


def _lay(place: Image.Image, texture: Image.Image, corners: list[tuple[int, int]]) -> None:
    mask = Image.new("L", place.size)
    ImageDraw.Draw(mask).polygon(corners, fill=255)
    place.paste(texture, mask=mask)


@cache
def cafe() -> Image.Image:
    place = _texture(data.brick().T, "#8a4630", "#e0c4a0")
    _hang(place, data.coffee(), (330, 130))
    draw = ImageDraw.Draw(place)
    for x in (190, 700):
        draw.line((x, 0, x, 130), "#1c1c1c", 4)
        draw.ellipse((x - 16, 158, x + 16, 192), "#fff3c4")
        draw.pieslice((x - 52, 125, x + 52, 225), 180, 360, "#1f3b33")
    draw.rectangle((0, 450, WIDTH, HEIGHT), "#4b2e1c")
    draw.rectangle((0, 438, WIDTH, 456), "#b98650")
    for x in range(30, WIDTH, 70):
        draw.line((x, 457, x, HEIGHT), "#35200f", 3)
    return place


@cache
def park() -> Image.Image:
    place = _gradient("#6aa9e8", "#ffffff")
    _lay(place, _texture(data.grass(), "#2f5d1c", "#a6cc5c"), [(0, 350), (WIDTH, 335), (WIDTH, HEIGHT), (0, HEIGHT)])
    path = [(425, 343), (465, 342), (690, HEIGHT), (220, HEIGHT)]
    _lay(place, _texture(data.gravel(), "#8a7c64", "#eee2c8"), path)
    random, draw = Random(1), ImageDraw.Draw(place)
    for x in (40, 170, 310, 590, 720, 850):
        draw.rectangle((x - 7, 260, x + 7, 365), "#4a3624")
        for _ in range(400):
            centre = random.gauss(x, 26), random.gauss(235, 28)
            draw.circle(centre, random.uniform(3, 8), random.choice(("#24501f", "#35702a", "#558f38")))
    return place


@cache
def library() -> Image.Image:
    place = _gradient("#e6ebe8", "#aebfbd")
    _hang(place, data.hubble_deep_field(), (330, 170))
    random, draw = Random(1), ImageDraw.Draw(place)
    for left in (0, 600):
        draw.rectangle((left, 0, left + 280, HEIGHT), "#39424a")
        for shelf in range(110, HEIGHT + 1, 95):
            draw.rectangle((left, shelf, left + 280, shelf + 9), "#d8d2c2")
            for x in range(left + 8, left + 262, 17):
                colour = random.choice(("#27557f", "#3f8a8c", "#d9d4c3", "#7a2f3a", "#c9a23c", "#5a6f8f"))
                draw.rectangle((x, shelf - random.randint(55, 80), x + 14, shelf - 1), colour)
    return place


@cache
def launch_pad() -> Image.Image:
    return ImageOps.fit(Image.fromarray(data.rocket()), (WIDTH, HEIGHT))
