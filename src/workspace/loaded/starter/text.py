"""A starter, which adds up the numbers of the input."""

import sys


def solve(text):
    return sum(int(word) for word in text.split())


if __name__ == "__main__":
    print(solve(sys.stdin.read()))
