"""What holds for any text in the parsers of configuration files. Each is held to a simpler or a library's answer."""

import json
import re
import shlex
import tomllib
import warnings
from contextlib import suppress
from itertools import pairwise

from skill_lsp.hosts.claude.builtins import TOOLS
from skill_lsp.model.credentials import find_credentials
from skill_lsp.model.quoting import printable
from skill_lsp.model.source import from_text
from skill_lsp.packs.config.matchers import parse_matcher
from skill_lsp.packs.config.permission_rules import command_covers, parse_rule, split_rules, wildcard_matches
from skill_lsp.packs.config.shell import commands_in, launches_in
from skill_lsp.syntax.data.json_text import parse_json
from skill_lsp.syntax.data.nodes import TOO_COMPLEX
from skill_lsp.syntax.data.toml_text import parse_toml

_LONG_NUMBER = r"[\w.+-]{59}"
"""Kept as text."""


def _is_placed_in(data, text):
    for node in data.root.walk():
        for each in (node, *(key for key, _ in node.pairs)):
            assert 0 <= each.span.start <= each.inner.start <= each.inner.end <= each.span.end <= len(text)
    assert not data.fault or (data.fault.message and 0 <= data.fault.span.start <= len(text))
    return not data.fault or data.fault.message != TOO_COMPLEX


def _refuse(word):
    raise ValueError(word)


def _as_plain_json(text):
    """The slow and evident way."""
    string = r'"(?:[^"\\]|\\.)*"'
    text = re.sub(rf"(?s)({string})|//[^\n]*|/\*.*?\*/", lambda found: found[1] or " ", text)
    is_trailing = rf"({string}|[\[{{,:]\s*,)|,(?=\s*[\]}}])"
    return re.sub(is_trailing, lambda found: found[1] or " ", text)


def jsonc(raw):
    text = from_text(raw).text
    strict, commented = parse_json(text), parse_json(text, comments=True)
    lenient = parse_json(text, comments=True, trailing_commas=True)
    if not all(_is_placed_in(data, text) for data in (strict, commented, lenient)):
        return
    assert bool(strict.fault) >= bool(commented.fault) >= bool(lenient.fault)
    for data, plain in ((strict, text), (lenient, _as_plain_json(text))):
        try:
            expected = json.loads(plain, parse_constant=_refuse)
        except ValueError:
            assert data.fault
        else:
            assert not data.fault and (re.search(_LONG_NUMBER, text) or data.root.plain() == expected)


def _same_values(node, value):
    if isinstance(value, dict):
        return len(node.pairs) == len(value) and all(_same_values(node.get(key), value[key]) for key in value)
    if isinstance(value, list):
        return (
            node.type == "list"
            and len(node.items) == len(value)
            and all(map(_same_values, node.items, value))
        )
    # Dates stay text, and NaN equals nothing.
    return (
        repr(node.plain()) == repr(value) if isinstance(value, str | int | float) else node.type == "string"
    )


def toml(raw):
    text = from_text(raw).text
    data = parse_toml(text)
    if not _is_placed_in(data, text):
        return
    try:
        expected = tomllib.loads(text)
    except ValueError:
        assert data.fault or "{" in text  # Only inline tables may be newer than this library.
    else:
        assert not data.fault and (re.search(_LONG_NUMBER, text) or _same_values(data.root, expected))


def _command_matches(specifier, command):
    if re.fullmatch(r"[^*]*[: ]\*", specifier):
        return command == specifier[:-2] or command.startswith(specifier[:-2] + " ")
    return wildcard_matches(specifier, command)


def permission_rules(text):
    spans = split_rules(text)
    assert all(first.end < second.start for first, second in pairwise(spans))
    assert re.sub(r"[\s,]", "", "".join(span.of(text) for span in spans)) == re.sub(r"[\s,]", "", text)
    tool, specifier, fault = parse_rule(text)
    assert fault or text.strip() == (tool if specifier is None else f"{tool}({specifier})")
    wider, _, narrower = text[:24].partition(",")
    as_pattern = ".*".join(map(re.escape, re.split(r"\*+", wider)))
    assert wildcard_matches(wider, narrower) == bool(re.fullmatch(as_pattern, narrower, re.DOTALL))
    commands = (
        narrower[:-2],
        *(narrower.replace(":*", " *").replace("*", each) for each in ("", "a", " x y")),
    )
    if command_covers(wider, narrower):
        assert all(_command_matches(wider, each) for each in commands if _command_matches(narrower, each))


def matchers(text):
    matcher = parse_matcher(text)
    assert all(each.span.of(text) == each.text for each in matcher.alternatives)
    if matcher.alternatives and not matcher.is_list_of_names:
        assert "|".join(each.text for each in matcher.alternatives) == text
    # Within this part of the grammar, Python and JavaScript agree. Few repeats keep the search short.
    if re.search(r"[*+?}]\+|\(\?[^:=!]|\[\^?\]|\\[^.s(]|\{", text) or len(re.findall(r"[*+]", text)) > 2:
        return
    with suppress(re.error), warnings.catch_warnings(action="ignore"):
        re.compile(text)
        assert not matcher.fault
        for dead in (each.text for each in matcher.alternatives if each.needs_more_than_a_name):
            assert not any(re.search(dead, tool) for tool in TOOLS)


def shell_words(text):
    commands = commands_in(text)
    assert all(command.words for command in commands)
    assert all(any(launch.written in each.words for each in commands) for launch in launches_in(commands))
    words = ["run", *text.split("\n")]
    assert [command.words for command in commands_in(shlex.join(words))] == [tuple(words)]
    if commands and not re.search(r"[^\w '\"/.-]", text, re.ASCII):
        assert list(commands[0].words) == shlex.split(text)


def credentials(text):
    shown = printable(text)
    assert len(shown) == len(text) and shown.count("\n") == text.count("\n")
    for name, value, _ in find_credentials(text):
        assert 0 <= name.start <= name.end <= value.start < value.end <= len(text)
        assert not re.search(r"[^*\s\ufffd]", value.of(shown)[4:])


PARSERS = {
    "jsonc": (jsonc, [
        "{", "}", "[", "]", ",", ":", '"', '"a"', '"a":', '{"a":', "1", "-", ".5", "e3", "true", "null", "NaN", " ",
        "\n", "//", "/*", "*/", "/", "\\", "\\u00e9", "é", "\t",
    ]),
    "toml": (toml, [
        "a", "b", ".", " = ", "a = ", "\n", "\n[a]\n", "\n[[b]]\n", "[", "]", "{", "}", ",", '"', "'", '"""', "'''",
        "\\", "#", "1", "0x1", "_", "true", "inf", "2026-01-02", " 03:04:05", " ", "é",
    ]),
    "permission-rules": (permission_rules, [
        "Bash", "Read", "mcp__a", "(", ")", "*", ":*", " *", " ", ",", ",", "a", "git", ":", "\n",
    ]),
    "matchers": (matchers, [
        "Bash", "Edit", "|", "(", ")", "(?:", "(?!", "[", "]", "^", "$", ".", "*", "+", "?", "{0,2}", "\\", "\\.",
        "\\s", " ", ",", "/", "-",
    ]),
    "shell-words": (shell_words, [
        "sh", "a.sh", "./b", " ", " ", "'", '"', "\\", "$A", "${A}", "$(", ")", "&&", "||", ";", "|", "\n", ">", "2>&1",
        "#", "A=", "exec", "cd",
    ]),
    "credentials": (credentials, [
        "API_KEY", "--token", "password", "Bearer ", '"', '": "', "=", " ", "\n", "://", "a:", "@b.c", "İ", "ghp_",
        "7f3k9Qm2Vd", "4Rb8Wn1Zc6", "\\",
    ]),
}  # fmt: skip
"""Each property, with the pieces of text that mean something to its parser."""
