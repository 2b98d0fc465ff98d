import sys
from collections import Counter

from PIL import Image, ImageDraw

COLORS = dict(B="Blue", G="Green", O="Orange", P="Pink", R="Red", Y="Yellow")

secret, _, *guesses = sys.stdin.read().split()
if secret in guesses:
    del guesses[guesses.index(secret) + 1 :]
image = Image.new("RGB", (900, 100 * len(guesses)), "Sienna")
for y, guess in enumerate(guesses):
    black = sum(ours == theirs for ours, theirs in zip(secret, guess))
    white = sum((Counter(secret) & Counter(guess)).values()) - black
    pegs = [COLORS[letter] for letter in guess] + [None] + ["Black"] * black + ["White"] * white
    for x, color in enumerate(pegs):
        if color:
            ImageDraw.Draw(image).ellipse([100 * x, 100 * y, 100 * x + 99, 100 * y + 99], color)
image.save("output.png")
