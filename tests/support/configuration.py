"""Hosts' configuration files for tests. In a text, « and » mark what a finding flags."""

import json
import re

from skill_lsp.model.findings import LOUD
from support.workspaces import Sandbox

SETTINGS = ".claude/settings.json"
MANIFEST = ".claude-plugin/plugin.json"
MARKETPLACE = ".claude-plugin/marketplace.json"
ABOUT_CONFIGURATION = "CF,LD-04,LD-13,LD-14,REF-14,SA001,LS-01"


def as_texts(files):
    """Anything but a text is saved as JSON."""
    return {
        path: content
        if isinstance(content, str | bytes)
        else json.dumps(content, indent=2, ensure_ascii=False)
        for path, content in files.items()
    }


def checked(files, **settings):
    return Sandbox(as_texts(files), ABOUT_CONFIGURATION, **settings)


def assert_flags(rule, files):
    """The marked texts, and no others, get an error or a warning, and from this rule."""
    sandbox = checked(files)
    marked = [
        (rule, path, flagged)
        for path, text in sorted(as_texts(files).items())
        for flagged in re.findall("«([^«»]*)»", text)
    ]
    loud = [found for found in sandbox.findings() if found.severity in LOUD]
    assert [(found.rule, found.path, sandbox.flagged(found)) for found in loud] == marked, loud


def fixed(files):
    """The first file's value after all fixes."""
    sandbox = checked(files)
    sandbox.fix(unsafe=True)
    return json.loads(sandbox.texts()[next(iter(files))])


def hook(command="make lint", event="PreToolUse", matcher=None, **handler):
    group = {"hooks": [{"type": "command", "command": command, **handler}]}
    return {"hooks": {event: [group if matcher is None else {"matcher": matcher, **group}]}}


def permissions(**lists):
    return {SETTINGS: {"permissions": lists}}


def server(path=".mcp.json", key="mcpServers", name="logs", **fields):
    return {path: {key: {name: fields}}}


def manifest(folder="", **fields):
    return {f"{folder}/{MANIFEST}".lstrip("/"): {"name": "orchard", **fields}}


def marketplace(*plugins, **fields):
    return {MARKETPLACE: {"name": "farm", "owner": {"name": "Farm"}, "plugins": list(plugins), **fields}}
