"""Finding the word that was probably meant."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterable
from typing import NamedTuple

_LONGEST_WORD = 200
MOST_GUESSES = 3


class Guesses(NamedTuple):
    """What was probably meant, best first."""

    candidates: tuple[str, ...] = ()
    is_sure: bool = False
    """There is one candidate, and more speaks for it than a likeness. Only then may a fix choose it."""


NO_GUESSES = Guesses()


def certainly(meant: str) -> Guesses:
    return Guesses((meant,), is_sure=True)


def guess(word: str, choices: Collection[str], cutoff: float) -> Guesses:
    """The one choice that is a typo away, or else those that are at least `cutoff` alike."""
    typos = sorted(choice for choice in set(choices) if is_evident_typo(word, choice))
    if typos:
        return Guesses(tuple(typos[:MOST_GUESSES]), is_sure=len(typos) == 1)
    return Guesses(tuple(similar(word, choices, cutoff, MOST_GUESSES)))


def similar(word: str, choices: Iterable[str], cutoff: float, most: int) -> list[str]:
    """The most similar choices, ignoring case. Ties fall the same way whatever the order of choices."""
    from difflib import get_close_matches

    by_lower = {choice.lower(): choice for choice in sorted(choices) if len(choice) <= _LONGEST_WORD}
    return [
        by_lower[found] for found in get_close_matches(word[:_LONGEST_WORD].lower(), by_lower, most, cutoff)
    ]


def nearest(word: str, choices: Iterable[str], cutoff: float = 0.6) -> str | None:
    return next(iter(similar(word, choices, cutoff, 1)), None)


def is_evident_typo(word: str, meant: str) -> bool:
    """A typo in a word long enough to tell: `plan-a` and `plan-b` are two names."""
    if not is_typo(word, meant):
        return False
    differing = set(re.findall(r"[^\W_]+", word)) ^ set(re.findall(r"[^\W_]+", meant))
    return not differing or max(map(len, differing)) > 3


def is_typo(word: str, meant: str) -> bool:
    """One typo apart: a letter added, dropped or changed, or two swapped. Other digits are another name."""
    if word == meant or abs(len(word) - len(meant)) > 1 or min(len(word), len(meant)) < 4:
        return False
    at = next((at for at, (a, b) in enumerate(zip(word, meant, strict=False)) if a != b), None)
    at = min(len(word), len(meant)) if at is None else at
    first, second = word[at:], meant[at:]
    if first[:1].isdigit() or second[:1].isdigit():
        return False
    swapped = first[:2] == second[:2][::-1] and first[2:] == second[2:]
    return swapped or first[1:] in (second, second[1:]) or first == second[1:]


def count(number: int, noun: str, plural: str = "") -> str:
    """For example "1 file" and "1,200 files"."""
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
