"""The answers in `answers.txt`, run as a notebook would run them."""

import re
from pathlib import Path
from typing import NamedTuple

IMPORTS = """
import bisect, functools, itertools, math
from collections import Counter, deque
from fractions import Fraction
from itertools import combinations, permutations, product
import numpy as np
import cardviz as cv
"""


class Answer(NamedTuple):
    exercise: str
    verdict: str
    says: list
    never_says: list
    source: str


def run(source):
    names = {"__name__": "__main__"}
    exec(compile(IMPORTS + source, "<cell>", "exec"), names)
    return names


def read_answers():
    text = Path(__file__).with_name("answers.txt").read_text(encoding="utf-8")
    for entry in text.split("\n## ")[1:]:
        heading, _, source = entry.partition("\n")
        start, *marks = re.split(" (?=[+-])", heading)
        says, never_says = ([m[1:] for m in marks if m[0] == sign] for sign in "+-")
        yield Answer(*start.split(), says, never_says, source)
