"""Keys and values that the host rejects or passes over."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.hosts.config import nouns
from skill_lsp.hosts.config.files import MARKETPLACE, MCP_SERVERS, PLUGIN_MANIFEST
from skill_lsp.hosts.config.role_layers import role_layered_by
from skill_lsp.index.kits import has_installer
from skill_lsp.model import paths
from skill_lsp.model.findings import Severity
from skill_lsp.model.quoting import one_line
from skill_lsp.packs.config.files import CONFIGURING
from skill_lsp.packs.config.places import is_users_own, shows_use_of_host
from skill_lsp.packs.config.reading import (
    WITH_CONFIGURATION,
    Config,
    configs_in,
    has_key_like,
    near_miss,
    replacement,
)
from skill_lsp.packs.config.samples import SERVER_DOCS, SETTINGS, SETTINGS_DOCS, with_permissions
from skill_lsp.packs.config.sharing import for_each_host
from skill_lsp.rules.api import Example, File, Problem, once_a_check, rule
from skill_lsp.rules.messages import did_you_mean, listed
from skill_lsp.schema.shape import STRING
from skill_lsp.schema.validation import Cause, Mismatch, mismatches
from skill_lsp.syntax.data.nodes import EMPTY_MAP, Node

_TYPE_NAMES = {
    "list": "a list",
    "map": "a map",
    "string": "text",
    "number": "a number",
    "boolean": "true or false",
}
_LOOSENS = (
    r"(?i)(?<!dis)allow|enable_?(?:all|d_?mcp)|disable_?all|trust|approv|accept|bypass|danger|dont_?ask|auto_?edit"
    r"|yolo|additional_?dir|writable|network_?access"
)
_KEYS_OF_WHOLE_SETTINGS = 5


def _loosens(*names: str) -> bool:
    """Only the author may let a setting take effect that lets the agent do more, or do it unasked."""
    return any(re.search(_LOOSENS, name) for name in names)


@once_a_check
def _mismatches(file: File) -> list[tuple[Config, Mismatch]]:
    configs = (config for config in configs_in(file) if not _has_a_schema_of_its_own(file, config))
    found = ((config, each) for config in configs for each in mismatches(config.shape, config.root))
    return [(config, each) for config, each in found if not _is_beyond_us(config, each)]


def _has_a_schema_of_its_own(file: File, config: Config) -> bool:
    """A tool that serves several hosts names its own file for each after that host."""
    host, folder = config.about.host, paths.name(paths.parent(file.path))
    if paths.stem(file.path) != host or folder.lstrip(".") in ("", host):
        return False
    schema = config.root.string("$schema")
    return schema.startswith(("./", "../")) and host not in schema and "config" not in schema


def _is_beyond_us(config: Config, mismatch: Mismatch) -> bool:
    """A comment written as a key, a template, or a name that the user knows better."""
    key = mismatch.key.text if mismatch.key else "key"
    is_comment = not key[:1].isalnum() and (mismatch.cause is Cause.UNKNOWN_KEY or config.is_bare)
    return is_comment or key.startswith("//") or mismatch.node.text.startswith(("{{", "{env:", "{file:"))


def _wrong_type(file: File, config: Config, mismatch: Mismatch) -> Problem:
    shape, node, key = mismatch.shape, mismatch.node, mismatch.key
    is_item = key is not None and bool(file.text[key.span.end : node.span.start].strip(" \t\n:="))
    subject = f"Each item of {key.text}" if key and is_item else key.text if key else "This"
    message = (
        f"{subject} must be {shape.type.expects}, not {_TYPE_NAMES[node.type]}, so {config.about.if_invalid}."
    )
    written, meant = node.span.of(file.text), ""
    names = [item.text for item in node.items]
    if shape.noun == nouns.MATCHER and names and all(name.isidentifier() for name in names):
        meant = f'"{"|".join(names)}"'
    elif shape.type is STRING and node.type in ("number", "boolean") and not shape.values:
        meant = f'"{written}"'
    elif (shape.type.name, node.text) in (("boolean", "true"), ("boolean", "false")):
        meant = node.text
    span = key.span if key and not is_item and "\n" in written else node.span
    fixes = replacement(file.text, span, written, meant, manual=_loosens(subject)) if meant else ()
    # A rule that is not text is dropped alone.
    if shape.noun == nouns.PERMISSION_RULE and is_item:
        return Problem(
            span, f"A rule must be text, so {config.about.host_name} skips this one.", severity="warning"
        )
    return Problem(span, message, fixes, config.about.severity)


def _unknown_value(file: File, config: Config, mismatch: Mismatch) -> Iterator[Problem]:
    shape, node, key = mismatch.shape, mismatch.node, mismatch.key
    if shape.noun == nouns.MATCHER or node.text in file.settings.known_names:
        return
    meant = near_miss(node.text, shape.values) or config.contents.values_of_others.get(node.text)
    meant = meant if meant in shape.values else None
    if shape.is_open and not meant:
        return
    message = (
        f'{key.text if key else "This"} takes {listed(shape.values, "or")}, not "{one_line(node.text, 40)}", '
        f"so {config.about.if_invalid}.{did_you_mean(meant)}"
    )
    is_manual = _loosens(key.text if key else "", meant or "")
    fixes = replacement(file.text, node.inner, node.text, meant, manual=is_manual) if meant else ()
    yield Problem(node.inner, message, fixes, "warning")


@rule(
    "CF-02",
    "rejected-value",
    kinds=WITH_CONFIGURATION,
    severity="error",
    fix="unsafe",
    stops_loading=True,
    summary="A value has a type or a spelling that the host rejects, or a required key is missing.",
    rationale="One such value makes Claude Code skip a whole settings file, deny rules included, and stops OpenCode.",
    remedy="Write it as the message says. List a value that is newer than skill-lsp under `known-names`.",
    provenance=f"{SETTINGS_DOCS}; {SERVER_DOCS}",
    bad=Example({SETTINGS: '{"verbose": «"true"»}\n'}, fixed={SETTINGS: '{"verbose": true}\n'}),
    good=Example({SETTINGS: '{"verbose": true}\n'}),
)
@for_each_host
def rejected_value(file: File) -> Iterator[Problem]:
    for config, mismatch in _mismatches(file):
        about, node = config.about, mismatch.node
        if mismatch.cause is Cause.WRONG_TYPE:
            yield _wrong_type(file, config, mismatch)
        elif mismatch.cause is Cause.UNKNOWN_VALUE:
            yield from _unknown_value(file, config, mismatch)
        elif mismatch.cause is Cause.OBJECTION:
            yield Problem(node.span, f"{mismatch.detail}, so {about.if_invalid}.", severity=about.severity)
        elif mismatch.cause is Cause.MISSING_KEY and (wrapper := _needless_wrapper(config, node)):
            if mismatch.detail == "command":
                message = f"Servers stand at the top of this file. {wrapper.text} is taken for one, so {about.if_invalid}."
                yield Problem(wrapper.span, message, severity=about.severity)
        elif mismatch.cause is Cause.MISSING_KEY and not _is_reported_elsewhere(config, mismatch):
            if node is config.root and role_layered_by(file.view, file.path):
                continue
            span = file.doc.head if node is config.root else node.span._replace(end=node.span.start + 1)
            yield Problem(
                span, f"{mismatch.detail} is missing, so {about.if_invalid}.", severity=about.severity
            )


def _is_reported_elsewhere(config: Config, missing: Mismatch) -> bool:
    """As misspelt, or by LD-05, which covers the top of a manifest and a marketplace's entries."""
    owner, root = missing.node, config.root
    entries = (root.get("plugins") or EMPTY_MAP) if config.about is MARKETPLACE else EMPTY_MAP
    is_top = config.about in (PLUGIN_MANIFEST, MARKETPLACE) and owner is root
    is_entry = bool(owner.pairs and entries.items) and entries.child_at(owner.span.start) is owner
    return is_top or is_entry or has_key_like(owner, missing.detail)


def _needless_wrapper(config: Config, server: Node) -> Node | None:
    """The manifest's key, repeated in the file that it names."""
    pair = config.root.pair("lspServers")
    return pair[0] if pair and pair[1] is server else None


@rule(
    "CF-03",
    "misspelt-key",
    kinds=WITH_CONFIGURATION,
    severity="warning",
    fix="unsafe",
    summary="A key is nearly one that the host reads, or is another host's name for it.",
    rationale="The host passes over it, so the setting has no effect. Other unknown keys may be new, and are left alone.",
    remedy="Use the host's spelling. List a key that is newer than skill-lsp under `known-names`.",
    provenance=f"{SETTINGS_DOCS}; {SERVER_DOCS}",
    bad=Example(with_permissions('"«Deny»": ["WebFetch"]'), fixed=with_permissions('"deny": ["WebFetch"]')),
    good=Example(with_permissions('"deny": ["WebFetch"]')),
)
@for_each_host
def misspelt_key(file: File) -> Iterator[Problem]:
    for config, (cause, shape, owner, key, _) in _mismatches(file):
        if cause is not Cause.UNKNOWN_KEY or not key or key.text in file.settings.known_names:
            continue
        contents, is_at_top = config.contents, owner is config.root
        offered = [name for name, field in shape.fields.items() if field.is_documented]
        spelt = near_miss(key.text, offered)
        foreign = near_miss(key.text, contents.keys_of_others)
        meant = spelt or contents.keys_of_others.get(foreign or "")
        is_fatal = contents.rejects_unknown_keys and is_at_top
        # A file that several hosts share may give each its own key.
        if meant not in offered or not meant or (owner.get(meant) and not spelt and not is_fatal):
            continue
        severity: Severity = "warning"
        if config.about is MCP_SERVERS and not spelt and not shows_use_of_host(file, config):
            severity = "info"
        outcome = config.about.if_invalid if is_fatal else "this has no effect"
        message = f"{config.about.host_name} has no key {key.text} here, so {outcome}.{did_you_mean(meant)}"
        # Under another host's key, the value may have that host's form too.
        is_manual = not spelt or _loosens(meant, *_names_under(owner, key))
        can_fix = not owner.get(meant) and not _heads_several_tables(file, config, key)
        fixes = replacement(file.text, key.inner, key.text, meant, manual=is_manual) if can_fix else ()
        yield Problem(key.inner, message, fixes, severity)


def _names_under(owner: Node, key: Node) -> Iterator[str]:
    """The keys and values of a map, which take effect with it."""
    for name, value in (owner.get(key.text) or EMPTY_MAP).pairs:
        yield from (name.text, value.text)
    yield owner.string(key.text)


def _heads_several_tables(file: File, config: Config, key: Node) -> bool:
    """TOML repeats a table's name in headers and dotted keys. Renaming one would split the table."""
    as_table = rf"""(?<![\w-]){re.escape(key.text)}["']?[ \t]*[.\]]"""
    return config.about.dialect == "toml" and len(re.findall(as_table, file.text)) > 1


@rule(
    "CF-04",
    "ignored-setting",
    kinds=CONFIGURING,
    severity="warning",
    summary="A setting stands in a file, or at a level, where the host does not read it.",
    rationale="It is valid and has no effect: `mcpServers` in `settings.json` starts no server.",
    remedy="Move it to the place that the message names.",
    provenance=f"{SETTINGS_DOCS}; Codex documentation, advanced configuration",
    bad=Example({SETTINGS: '{«"deny"»: ["WebFetch"]}\n'}),
    good=Example(with_permissions('"deny": ["WebFetch"]')),
)
@for_each_host
def ignored_setting(file: File) -> Iterator[Problem]:
    for config in configs_in(file):
        for dotted, ignored in config.contents.ignored.items():
            *above, name = dotted.split(".")
            owner = config.root.get(*above)
            if not owner or not (pair := owner.pair(name)):
                continue
            key, value = pair
            is_empty = value.type == "null" or not (value.text or value.items or value.pairs)
            if is_empty or (ignored.values and value.text not in ignored.values):
                continue
            if ignored.is_read_in_home and is_users_own(file):
                continue
            subject = f"{dotted}: {value.text}" if ignored.values else dotted
            is_fatal = config.contents.rejects_unknown_keys
            outcome = config.about.if_invalid if is_fatal else f"{config.about.host_name} ignores it here"
            message = f"{subject} {ignored.reason}, so {outcome}."
            may_go_home = ignored.is_read_in_home and has_installer(file.view)
            is_advice = may_go_home or _may_be_for_an_installer(file)
            yield Problem(key.span, message, severity="info" if is_advice else None)


def _may_be_for_an_installer(file: File) -> bool:
    """A plugin's repository may keep a user's whole settings, or some for its install script to copy."""
    folder = paths.parent(file.path)
    if folder != file.role.plugin or paths.name(file.path) != "settings.json":
        return False
    if len(file.doc.data.root.pairs) >= _KEYS_OF_WHOLE_SETTINGS:
        return True
    beside = file.view.listing(folder)
    return has_installer(file.view) or any(name.lower().startswith("install.") for name in beside)
