"""Redraws the fixtures of ../canvas.rs with Pillow: `python3 draw.py`.

Each line of shapes.txt is drawn on a tile of its own, and shapes.png stacks the tiles.
Use an x86-64 machine: a compiler for another may fuse the floating-point steps of a polygon.
"""

import itertools
import random
from pathlib import Path

from PIL import Image, ImageDraw

WIDTH, HEIGHT = 48, 32
MIN, MAX = -(2**31), 2**31 - 1


def boxes():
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


    # In these, a diagonal step cannot reach the pixel that fits best between two rows.
    for width, height in [(4, 6), (10, 7), (12, 22), (18, 9), (30, 28)]:
        yield "ellipse", [0, 0, width, height]

    # The tips of needles: Pillow can draw a far longer ellipse if it is thin.
    for length, breadth in [(20_000_000, 0), (20_000_000, 9), (5_000_001, 30_000)]:
        yield "ellipse", [5, 15 - breadth // 2, 5 + length, 15 + (breadth + 1) // 2]
        yield "ellipse", [20 - breadth // 2, 25 - length, 20 + (breadth + 1) // 2, 25]


def path(rng, count, margin):
    """Random points up to `margin` outside the tile. Some share a row or a column, or repeat."""
    points = []
    for _ in range(count):
        x, y = rng.randint(-margin, WIDTH + margin), rng.randint(-margin, HEIGHT + margin)
        if points:
            last_x, last_y = points[-1]
            x, y = rng.choice([(x, y)] * 6 + [(x, last_y), (last_x, y), rng.choice(points)])
        points.append((x, y))
    return [coordinate for point in points for coordinate in point]


def far_segment(rng, reach):
    """A segment that crosses the tile, with its ends up to `reach` away."""
    x, y = rng.randint(-reach, reach), rng.randint(-reach, reach)
    return [x, y, WIDTH - x, HEIGHT - y]


def points_and_lines():
    for x, y in [(0, 0), (47, 31), (20, 7), (-1, 5), (48, 5), (5, -1), (5, 32), (MIN, MAX)]:
        yield "point", [x, y]

    yield "line", []
    yield "line", [5, 5]
    yield "line", [5, 5, 5, 5]
    # Every other step of these is a tie, which each direction breaks in its own way.
    for across, down in itertools.product([-12, -6, 6, 12], repeat=2):
        yield "line", [20, 15, 20 + across, 15 + down]

    rng = random.Random(1)
    for margin in [0, 10, 60] * 15:
        yield "line", path(rng, rng.randint(2, 5), margin)
    for reach in [1_000, 100_000, 50_000_000] * 4:
        yield "line", far_segment(rng, reach)


def polygons():
    yield "polygon", [5, 5, 5, 5]
    yield "polygon", [5, 5, 40, 9]
    yield "polygon", [5, 5, 20, 5, 40, 5, 30, 5]
    yield "polygon", [5, 5, 5, 20, 5, 12]
    yield "polygon", [24, 0, 34, 31, 7, 11, 41, 11, 14, 31]
    yield "polygon", [5, 5, 40, 5, 20, 25] * 2
    yield "polygon", [-30, -5, -1, 10, -9, 40]
    yield "polygon", [5, -9, 40, -3, 20, 0]
    yield "polygon", [-99, -99, 200, -99, 0, 200]
    # Edges that pass half a pixel from the first column, exactly or by a rounding error.
    yield "polygon", [3, 7, 2, 5, -1, -1]
    yield "polygon", [0, -30, 1, 52, 20, 10]
    # Corners with a vertical edge, with more than two edges, and with a rounding error.
    yield "polygon", [24, 14, 24, 12, 24, 14, 10, 8, 24, 14]
    yield "polygon", [4, 3, 2, 1, 2, 1, 4, 3, 7, 1, 4, 3]
    yield "polygon", [-1341, 37, 6, 12, -180, 22, 39, 11]

    rng = random.Random(2)
    for margin in [0, 10, 60] * 30:
        yield "polygon", path(rng, rng.randint(3, 9), margin)
    # With few rows and columns to choose from, many sharp corners meet.
    for _ in range(40):
        vertices = [(rng.randint(-1, 4) * 11, rng.randint(-1, 5)) for _ in range(rng.randint(3, 9))]
        yield "polygon", [coordinate for vertex in vertices for coordinate in vertex]
    for reach in [1_000, 5_000_000, 50_000_000, 1_000_000_000] * 6:
        yield "polygon", far_segment(rng, reach) + path(rng, 2, 10)


def giants():
    """Shapes that overflow in Pillow, each with a small one that covers the same part of the tile."""
    whole_tile = "rectangle", [0, 0, WIDTH, HEIGHT]
    yield ("ellipse", [MIN, MIN, MAX, MAX]), whole_tile
    yield ("polygon", [MIN, MIN, MAX, MIN, 0, MAX]), whole_tile
    # The corner of the box is outside the ellipse, and its sides look straight from so near.
    yield ("ellipse", [0, 0, MAX, MAX]), ("line", [])
    yield ("ellipse", [MIN, 9, MAX, MAX]), ("rectangle", [0, 9, WIDTH, HEIGHT])
    yield ("ellipse", [MIN, MIN, 30, MAX]), ("rectangle", [0, 0, 30, HEIGHT])
    yield ("line", [MIN, MIN, MAX, MAX]), ("line", [0, 0, 99, 99])
    yield ("line", [MAX, 7, MIN, 7]), ("line", [99, 7, 0, 7])
    yield ("line", [9, MIN, 10, MAX]), ("line", [10, 0, 10, 99])
    yield ("polygon", [MIN, 4, MAX, 4, MAX, 20, MIN, 20]), ("rectangle", [0, 4, WIDTH, 20])
    yield ("polygon", [3, 3, MAX, MAX, 3, MAX]), ("polygon", [3, 3, 99, 99, 3, 99])


def draw(kind, coordinates):
    tile = Image.new("RGB", (WIDTH, HEIGHT), "sienna")
    # Pillow takes pairs as they are, but rounds the numbers of a flat list to 24 bits.
    points = list(zip(coordinates[::2], coordinates[1::2]))
    getattr(ImageDraw.Draw(tile), kind)(points, fill="pink")
    return tile


def main():
    shapes = [*boxes(), ("rectangle", [MIN, 5, MAX, MAX]), *points_and_lines(), *polygons()]
    tiles = [(shape, shape) for shape in shapes] + list(giants())
    sheet = Image.new("RGB", (WIDTH, HEIGHT * len(tiles)))
    for index, (_, drawn) in enumerate(tiles):
        sheet.paste(draw(*drawn), (0, HEIGHT * index))

    folder = Path(__file__).parent
    # A palette of the two colours keeps the file small.
    sheet.quantize(2).save(folder / "shapes.png", optimize=True)
    lines = (" ".join([kind, *map(str, coordinates)]) + "\n" for (kind, coordinates), _ in tiles)
    (folder / "shapes.txt").write_text("".join(lines))


if __name__ == "__main__":
    main()
