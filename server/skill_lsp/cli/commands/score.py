"""`skill-lsp score`."""

from __future__ import annotations

import argparse
import json
import os
import sys

from skill_lsp.cli.targets import open_target
from skill_lsp.db.stages import CHECK
from skill_lsp.engine.scoring import score_workspace, scorecard_text
from skill_lsp.model.quoting import one_line, printable
from skill_lsp.model.spelling import count
from skill_lsp.rules.pack import Scorecard


def _percentage(text: str) -> float:
    try:
        if 0 <= (value := float(text.removesuffix("%"))) <= 100:
            return value
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f'"{text}" is not a number from 0 to 100')


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("paths", nargs="*", metavar="PATH", help="files or folders (default: this folder)")
    add("--format", choices=("text", "json"), default="text", help="the form of the output")
    add("--min", type=_percentage, metavar="N", help="exit 1 if a file scores under N percent")


def run(options: argparse.Namespace) -> int:
    target = open_target(options.paths, until=CHECK)
    cards = score_workspace(target.project.workspace, target.covers, target.paths)
    least = options.min
    below = [
        path for path, card in cards.items() if least and card.percent is not None and card.percent < least
    ]
    summary = _summary(cards, least, below)
    if options.format == "json":
        entries = [
            {"path": printable(path), "kind": card.kind, "status": card.status, "percent": card.percent, **card.data}
            for path, card in cards.items()
        ]  # fmt: skip
        report = {"version": 1, "min": least, "below_min": list(map(printable, below)), "scorecards": entries}
        print(json.dumps(report, indent=2))
        if not cards:
            print(f"skill-lsp: {summary}", file=sys.stderr)
    else:
        for path, card in cards.items():
            print(scorecard_text(os.path.relpath(target.project.disk.absolute(path)), card), end="\n\n")
        print(summary)
    has_score = any(card.percent is not None for card in cards.values())
    return int(bool(below) or (least is not None and not has_score))


def _summary(cards: dict[str, Scorecard], least: float | None, below: list[str]) -> str:
    if not cards:
        return "Found no file to score."
    parts = [f"Scored {count(len(cards), 'file')}."]
    if unscored := sum(card.percent is None for card in cards.values()):
        parts.append(f"No percentage for {unscored:,}.")
    if below:
        parts.append(one_line(f"{len(below):,} under {least:g}%: {', '.join(below)}"))
    elif least is not None and unscored < len(cards):
        parts.append(f"None is under {least:g}%.")
    return " ".join(parts)
