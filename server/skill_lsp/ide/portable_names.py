"""The names that every host takes for a skill, an agent or a plugin."""

from __future__ import annotations

import re

LONGEST_NAME = 64


def is_portable(name: str) -> bool:
    return bool(name) and made_portable(name) == name


def made_portable(text: str) -> str:
    """Lower-case letters and digits, with single hyphens between. Empty if the text has none."""
    return "-".join(re.findall(r"[a-z0-9]+", text.lower()))[:LONGEST_NAME].strip("-")
