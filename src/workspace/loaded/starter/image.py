"""A starter, which reads a size and draws a red disc on white. It needs Pillow."""

import sys

from PIL import Image, ImageDraw


def solve(text):
    size = int(text.split()[0])
    image = Image.new("RGB", (size, size), "white")
    ImageDraw.Draw(image).ellipse([0, 0, size - 1, size - 1], fill="red")
    return image


if __name__ == "__main__":
    solve(sys.stdin.read()).save("output.png")
