"""Configuration files that the host cannot read, or does not look for."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.edits import Fix, Move, Reencode
from skill_lsp.model.findings import Related
from skill_lsp.packs.config.files import CONFIGURATION
from skill_lsp.packs.config.reading import Config, config_of, configs_in, read_config
from skill_lsp.packs.config.samples import SERVER_DOCS, SETTINGS_DOCS, with_server
from skill_lsp.packs.config.sharing import for_each_host
from skill_lsp.resolve.referrers import REFERRERS
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.syntax.data.nodes import TOO_COMPLEX

_SERVER = '"logs": {"command": "logs-server"}'
_HOOKS = '{"hooks": {"Stop": [{"hooks": [{"type": "command", "command": "make lint"}]}]}}'
_MANIFESTS_OF_COMMANDS = ("package.json", "Makefile", "justfile", "Taskfile.yml")


@rule(
    "CF-01",
    "unreadable-configuration",
    kinds={CONFIGURATION},
    severity="error",
    stops_loading=True,
    summary="A configuration file is not valid in its host's dialect of JSON or TOML.",
    rationale="The host drops the whole file, or does not start. Some hosts allow comments and trailing commas; others do not.",
    remedy="Mend the syntax at the place shown.",
    provenance=SERVER_DOCS,
    bad=Example(with_server(_SERVER + "«,»")),
    good=Example(with_server(_SERVER)),
)
@for_each_host
def unreadable_configuration(file: File) -> Iterator[Problem]:
    config = config_of(file)
    if not config or config.about.belongs_at:
        return
    about, fault = config.about, config.fault
    if not file.text.strip() and not about.rejects_empty_file:
        return
    if fault and fault.message == TOO_COMPLEX:
        yield Problem(fault.span, f"This file is not checked: {fault.message}.", severity="warning")
    elif fault:
        language = "TOML" if about.dialect == "toml" else "JSON"
        yield Problem(
            fault.span, f"This is not valid {language} ({fault.message}), so {about.if_unreadable}."
        )
    elif config.root.type != "map":
        yield Problem(file.doc.head, f"This file must hold one JSON object, so {about.if_unreadable}.")
    elif (encoding := file.doc.source.encoding).startswith(("utf-16", "utf-32")):
        fix = Fix("Convert to UTF-8", operations=(Reencode(file.path),), manual=True)
        message = f"This file is {encoding[:6].upper()} and is read as UTF-8, so {about.if_unreadable}."
        yield Problem(file.doc.head, message, (fix,))
    elif file.doc.source.bom and about.rejects_bom:
        fix = Fix("Save as UTF-8 without the mark", operations=(Reencode(file.path),), manual=True)
        message = f"This file begins with a byte order mark, so {about.if_unreadable}."
        yield Problem(file.doc.head, message, (fix,))


@rule(
    "CF-05",
    "repeated-configuration-key",
    kinds={CONFIGURATION},
    severity="warning",
    summary="A key is repeated in a configuration file.",
    rationale="The later value replaces the earlier one, and nothing says so.",
    remedy="Merge the two, or rename one.",
    provenance="RFC 8259, section 4",
    bad=Example(with_server('«"logs"»: {"command": "old-server"}, ' + _SERVER)),
    good=Example(with_server(_SERVER)),
)
def repeated_configuration_key(file: File) -> Iterator[Problem]:
    for node in (node for config in configs_in(file) for node in config.root.walk()):
        last = {key.text: (key, value) for key, value in node.pairs}
        for key, value in node.pairs:
            later_key, later_value = last[key.text]
            if later_key is key or not key.text[:1].isalnum() or "comment" in key.text.lower():
                continue
            place = file.doc.lines.range(later_key.span)
            yield Problem(
                key.span,
                f"{key.text} is set again on line {place.line + 1}, so this value is not used.",
                severity="info" if value.plain() == later_value.plain() else "warning",
                related=(Related(file.path, place, "The value that counts"),),
            )


def _declared(config: Config) -> set[str]:
    """The names of its servers, or of its events."""
    entries = config.servers.pairs or config.events.pairs or config.root.pairs
    return {key.text for key, value in entries if value.pairs or value.items}


def _is_passed_by_an_option(file: File) -> bool:
    view, project = file.view, file.role.project
    option = rf"--(?:mcp-config|settings)\b.*{re.escape(paths.relative(file.path, project))}"
    manifests = (paths.child(project, name) for name in _MANIFESTS_OF_COMMANDS)
    readers = (*view.facts(REFERRERS, file.path), *filter(view.is_file, manifests))
    return any(re.search(option, view.document(path).text) for path in readers)


@rule(
    "CF-06",
    "unread-configuration",
    kinds={CONFIGURATION},
    severity="warning",
    summary="Hooks or MCP servers lie in a file that the host never opens.",
    rationale="The file looks active, and nothing in it runs.",
    remedy="Put a project's hooks in `.claude/settings.json`, and its servers in `.mcp.json` at its root.",
    provenance=SETTINGS_DOCS,
    bad=Example({".claude/hooks.json": f"«{_HOOKS}»\n"}),
    good=Example({".claude/settings.json": f"{_HOOKS}\n"}),
)
def unread_configuration(file: File) -> Iterator[Problem]:
    config = config_of(file)
    if not config or not config.about.belongs_at or not (declared := _declared(config)):
        return
    if _is_passed_by_an_option(file):
        return
    about, is_in_home = config.about, file.role.host_folder == ""
    place = paths.child(file.role.project, about.belongs_at)
    proper = read_config(file.view, role_of(file.view, place)) if file.view.is_file(place) else None
    message = f"{about.host_name} does not read this file, so {about.if_unreadable}. They belong in {about.belongs_at}."
    # With the same entries in the right place, this is their source or a leftover.
    is_copy = proper is not None and declared <= _declared(proper)
    can_move = config.servers.pairs and not is_in_home and not file.view.exists(place)
    # A script that we do not read may pass it to the host by its present path.
    fixes = (Fix(f"Move to {place}", operations=(Move(file.path, place),), manual=True),) if can_move else ()
    yield Problem(file.doc.head, message, fixes, "info" if is_copy or is_in_home else "warning")
