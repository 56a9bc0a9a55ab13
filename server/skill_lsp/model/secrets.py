"""Token-like values, found so that they can be reported and masked."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.model.credentials import find_credentials
from skill_lsp.model.text import Span

# What it is, text that every such token holds, and its pattern. Group 1, if any, is the secret part.
_SHAPES = (
    ("Anthropic API key", "sk-ant-", r"sk-ant-[\w-]{20,}"),
    ("API key", "sk-", r"sk-(?<![\w-]sk-)(?:(?:proj|svcacct|admin|or-v1)-[\w-]{20,}|[A-Za-z0-9]{20,})"),
    ("Stripe key", "k_live_", r"[sr]k_live_[A-Za-z0-9]{16,}"),
    ("GitHub token", "gh", r"gh[pousr]_[A-Za-z0-9]{30,}"),
    ("GitHub token", "github_pat_", r"github_pat_\w{30,}"),
    ("GitLab token", "glpat-", r"glpat-[\w-]{20,}"),
    ("AWS access key", "AKIA", r"AKIA[0-9A-Z]{16}\b"),
    ("Slack token", "xox", r"xox[abeprs]-[A-Za-z0-9-]{20,}"),
    ("Google API key", "AIza", r"AIza[\w-]{35}"),
    ("npm token", "npm_", r"npm_[A-Za-z0-9]{36}"),
    ("Hugging Face token", "hf_", r"hf_[A-Za-z0-9]{34,}"),
    ("JSON web token", "eyJ", r"eyJ(?<![\w-]eyJ)[\w-]{10,}+\.eyJ[\w-]{10,}+\.[\w-]{20,}"),
    ("private key", "PRIVATE KEY-----", r"PRIVATE KEY-----(?:\s|\\n)+((?:[A-Za-z0-9+/=]{40,}(?:\s|\\n)*)+)"),
)
_SHOWN_PREFIX = 4


def find_secrets(text: str) -> Iterator[tuple[Span, str]]:
    """Every token-like value with what it looks like, samples included."""
    for label, trigger, pattern in _SHAPES:
        if trigger in text:
            for match in re.finditer(pattern, text, re.ASCII):
                yield Span(*match.span(match.lastindex or 0)), label


def mask_secrets(text: str) -> str:
    """Hide tokens and named credentials. Lengths and lines stay, so positions hold."""
    tokens = _hidden_parts_of_tokens(text)
    starts = {span.start - _SHOWN_PREFIX for span in tokens}
    named = [
        each.value._replace(start=each.value.start + _SHOWN_PREFIX)
        if each.value.start in starts
        else each.value
        for each in find_credentials(text)
    ]
    return _masked(text, tokens + named)


def mask_tokens(text: str) -> str:
    """Only those of a known shape. Fingerprints in baselines rest on this, so its result must not change."""
    return _masked(text, _hidden_parts_of_tokens(text))


def _hidden_parts_of_tokens(text: str) -> list[Span]:
    return [Span(span.start + _SHOWN_PREFIX, span.end) for span, _ in find_secrets(text)]


def _masked(text: str, spans: list[Span]) -> str:
    pieces, position = [], 0
    for start, end in sorted(spans):
        start = max(start, position)
        pieces += [text[position:start], re.sub(r"\S", "*", text[start:end])]
        position = max(end, start)
    return "".join(pieces) + text[position:] if spans else text
