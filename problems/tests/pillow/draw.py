"""Redraws the fixtures of ../canvas.rs with Pillow: `python3 draw.py`.

Each line of shapes.txt is drawn on a tile of its own, and shapes.png stacks the tiles.
"""

import itertools
import random
from pathlib import Path

from PIL import Image, ImageDraw

WIDTH, HEIGHT = 48, 32


def shapes():
    for width, height in itertools.product([1, 2, 3, 4, 5, 8, 13, 30], repeat=2):
        yield "ellipse", [1, 1, width, height]

    rng = random.Random(0)
    for kind in ["ellipse"] * 120 + ["rectangle"] * 30:
        x, y = rng.randint(-25, WIDTH), rng.randint(-25, HEIGHT)
        yield kind, [x, y, x + rng.randint(0, 70), y + rng.randint(0, 70)]

    # Large ellipses, each moved so that a point of its outline is in the middle of the tile.
    for size in [300, 5_000, 200_000] * 16:
        width, height = rng.randint(1, size), rng.randint(1, size)
        across = rng.uniform(-1, 1)
        down = rng.choice([-1, 1]) * (1 - across**2) ** 0.5
        x = round((WIDTH - width * (1 + across)) / 2)
        y = round((HEIGHT - height * (1 + down)) / 2)
        yield "ellipse", [x, y, x + width, y + height]


def main():
    tiles = list(shapes())
    sheet = Image.new("RGB", (WIDTH, HEIGHT * len(tiles)))
    for index, (kind, box) in enumerate(tiles):
        tile = Image.new("RGB", (WIDTH, HEIGHT), "sienna")
        getattr(ImageDraw.Draw(tile), kind)(box, fill="pink")
        sheet.paste(tile, (0, HEIGHT * index))

    folder = Path(__file__).parent
    sheet.save(folder / "shapes.png", optimize=True)
    lines = (f"{kind} {x0} {y0} {x1} {y1}\n" for kind, (x0, y0, x1, y1) in tiles)
    (folder / "shapes.txt").write_text("".join(lines))


if __name__ == "__main__":
    main()
