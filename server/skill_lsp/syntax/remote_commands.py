"""Commands that run on another machine or in a container, where a path is none of the workspace's."""

from __future__ import annotations

import re

_GOES_ELSEWHERE = r"""
    (?<![\w.-])
    (?: ssh | (?: docker | podman | kubectl ) (?: -compose )? \b [^;&|]{0,200}? [\s"'] (?: exec | run ) )
    [\s"']
"""


def runs_elsewhere(words_before: str) -> bool:
    """Where that ends is left open, as quotes may carry a `;` to the other side."""
    return bool(re.search(_GOES_ELSEWHERE, words_before, re.VERBOSE))
