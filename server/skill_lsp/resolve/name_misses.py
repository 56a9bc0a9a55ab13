"""When a name that nothing in the workspace has is worth reporting. It may always be the user's own."""

from __future__ import annotations

import re
from collections.abc import Callable

from skill_lsp.db.view import View, remembered
from skill_lsp.hosts.registry import default_host, host_folders
from skill_lsp.index.names import NAMESPACES, names_ending
from skill_lsp.index.plugins import plugin_at
from skill_lsp.model import paths
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import Role
from skill_lsp.model.spelling import Guesses, guess, is_evident_typo, is_typo, nearest
from skill_lsp.resolve.bases import folders_holding
from skill_lsp.resolve.missing_path import SCRIPT_SUFFIXES
from skill_lsp.resolve.resolution import UNKNOWN, Miss, Resolution
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.intent import intent_of
from skill_lsp.syntax.markdown.references import Reference

_PLACEHOLDER = re.compile(r"(?:^|-)(?:name|foo|bar|x+|your|my|\d)(?:-|$)|^(?:command|cmd|skill|agent)s?$|-$")
_INVOKES = r"(?i)\b(?:invoke|use|load|run|call|activate)\s+the\s+[*`]+$"
_FROM_ELSEWHERE = r"(?i)[*`]+\s+skill,?\s+\(?(?:from|of|in|provided by|that comes with)\b(?! this plugin)"
_INVOKED_BEFORE = r"(?i)\b(?:invoke|run|call|type)\s+(?:the\s+)?[*`]*$"
_INVOKED_AFTER = r"(?i)[*`]*\s+(?:skill|command)\b"
_MARKED_UPSTREAM = r"(?i)[*`]* \(upstream\b"
_SPEAKS_OF_UPSTREAM = r"(?i)\(upstream\)|\bupstream(?: [\w-]+)? plugin\b"
_AN_EVENT = r"-(?:saved|changed|updated|created|deleted|loaded|closed|opened|completed|failed)$"
_ANOTHER_NOUN = r"(?:event|task|script|label|tag|marker|channel|key)s?"
_ANOTHER_NOUN_BEFORE = rf"(?i)\b{_ANOTHER_NOUN} [(`*]+$"
_ANOTHER_NOUN_AFTER = rf"(?i)[`*]+ {_ANOTHER_NOUN}\b"
_ANOTHER_NOUN_AS_LABEL = r"(?i)\W*(?:event|label|tag)s?\W{0,2}:"
_ALIKE = 0.7
_NEARLY_THE_SAME = 0.85

Exists = Callable[[str, str], bool]
"""Whether a name resolves when it is written in a form."""


def judge_name_miss(
    view: View, role: Role, document: Document, reference: Reference, exists: Exists
) -> Resolution:
    written, form = reference.target, reference.form
    if reference.zone in ("fence", "comment") or written in view.settings.known_names:
        return UNKNOWN
    if written.endswith("-") or _is_a_marker(document, reference):
        return UNKNOWN  # With a hyphen at its end, it is the start of several names.
    if ":" in written:
        if _is_not_asked_for_here(document, reference):
            return UNKNOWN
        guesses = _missing_member(view, reference, exists)
        is_no_typo = guesses is not None and not guesses.is_sure
        if is_no_typo and (
            _names_something_else(view, document, reference) or _may_be_upstreams(document, reference)
        ):
            return UNKNOWN
    elif written in default_host().built_ins.agents or written in default_host().built_ins.skills:
        return UNKNOWN
    elif form in ("agent", "skill"):
        guesses = _misspelled_sibling(view, role, reference, exists)
    elif form in ("the skill", "the agent", "slash"):
        guesses = _misspelled_in_prose(view, role, document, reference, exists)
        if guesses is None and form == "the skill":
            guesses = _missing_own_skill(view, role, document, reference)
    else:
        return UNKNOWN
    if guesses is None or intent_of(document, reference) in ("example", "optional", "create"):
        return UNKNOWN
    return Resolution(miss=Miss.UNKNOWN_NAME, expected=written, guesses=guesses)


def _is_a_marker(document: Document, reference: Reference) -> bool:
    """One that a program looks for, as in `<!-- a:b -->`, `[a:b: reason]` and `[a:b] message`."""
    text, (start, end) = document.text, reference.span
    return text.endswith("<!-- ", 0, start) or (
        text.endswith("[", 0, start) and bool(re.compile(r":|\] \w").match(text, end))
    )


def _is_not_asked_for_here(document: Document, reference: Reference) -> bool:
    """It is the file's own `name`, or is marked as that of the plugin which this one was forked from."""
    own = document.fields.get("name")
    is_own = own is not None and own.span.holds(reference.span.start)
    return is_own or bool(re.compile(_MARKED_UPSTREAM).match(document.text, reference.span.end))


def _may_be_upstreams(document: Document, reference: Reference) -> bool:
    line = document.lines.line_at(reference.span.start).of(document.text)
    return bool(re.search(_SPEAKS_OF_UPSTREAM, line))


def _names_something_else(view: View, document: Document, reference: Reference) -> bool:
    """Without a slash, events, tasks and scripts take a plugin's name as their prefix too."""
    if reference.form != "qualified":
        return False
    written, (start, end) = reference.target, reference.span
    text, stem = document.text, written.replace(":", "-")
    return bool(
        re.search(_AN_EVENT, written)
        or re.match(_ANOTHER_NOUN_AFTER, text[end : end + 20])
        or re.search(_ANOTHER_NOUN_BEFORE, text[max(0, start - 20) : start])
        or re.match(_ANOTHER_NOUN_AS_LABEL, document.lines.line_at(start).of(text))
        or any(any(view.named(stem + suffix)) for suffix in SCRIPT_SUFFIXES)
    )


def _missing_member(view: View, reference: Reference, exists: Exists) -> Guesses | None:
    """None unless the namespace is this workspace's."""
    namespace, _, member = reference.target.partition(":")
    if _PLACEHOLDER.search(member) or namespace in view.settings.known_names:
        return None
    members = list(view.facts(NAMESPACES, namespace).values())
    if not members or exists(reference.target, "qualified"):
        return None
    if _is_a_workflow(view, namespace, member) or _is_a_sub_skill(view, namespace, member):
        return None
    is_close = any(is_typo(member, other) for other in members) or nearest(member, members, _NEARLY_THE_SAME)
    # Without a slash, `build:prod` may be anything: a script, a label, an image tag.
    if reference.form == "qualified" and not is_close and ("-" not in member or re.search("[/:]", member)):
        return None
    is_a_skill = any(
        name.name == namespace and name.kind is Kind.SKILL for name in names_ending(view, namespace)
    )
    if is_a_skill and len(members) == 1:
        return None  # A plugin's only skill handles its own sub-commands.
    if member.rpartition(":")[0] in members:
        return None  # A mode of one that exists, as in `/kit:plan:auto`.
    if f"{namespace}-{member}" in members:
        return Guesses((f"{namespace}:{namespace}-{member}",))
    candidates, is_sure = guess(member, members, _ALIKE)
    return Guesses(tuple(f"{namespace}:{each}" for each in candidates), is_sure)


def _is_a_workflow(view: View, namespace: str, member: str) -> bool:
    """A plugin's workflow script is invoked like a command."""
    script = f"workflows/{member}.js"
    holders = folders_holding(view, script) + ([""] if view.is_file(script) else [])
    return any((plugin := plugin_at(view, folder)) and plugin.name == namespace for folder in holders)


def _is_a_sub_skill(view: View, namespace: str, member: str) -> bool:
    """A skill of the plugin reads it on request, and its author names it like a skill."""
    folders = (paths.parent(path) for path in view.named(f"{member}.md"))
    skills = (paths.parent(each) for each in folders if paths.name(each) in ("subskills", "sub-skills"))
    return any(f"{skill}/SKILL.md" in view.facts(NAMESPACES, namespace) for skill in skills)


def _misspelled_sibling(view: View, role: Role, reference: Reference, exists: Exists) -> Guesses | None:
    """A bare name may be the user's own or another plugin's, so only a typo of one of ours is reported."""
    if role.collection is None:
        return None
    written, form = reference.target, reference.form
    folder = paths.child(paths.parent(role.collection), f"{form}s")
    siblings = (name.removesuffix(".md") for name in view.listing(folder))
    typos = [name for name in siblings if is_typo(written, name) and exists(name, form)]
    return guess(written, typos, 0) if typos else None


def _misspelled_in_prose(
    view: View, role: Role, document: Document, reference: Reference, exists: Exists
) -> Guesses | None:
    """One letter from a name of ours. A plain `/preview` may be a route, so the text must invoke it."""
    written, form, (start, end) = reference.target, reference.form, reference.span
    if written in default_host().built_ins.commands or reference.zone == "frontmatter":
        return None
    if form == "slash" and ("-" not in written or view.exists(written)):
        is_invoked = re.search(_INVOKED_BEFORE, document.text[max(0, start - 30) : start])
        if not is_invoked and not re.match(_INVOKED_AFTER, document.text[end : end + 20]):
            return None
    if re.match(_FROM_ELSEWHERE, document.text[end : end + 50]):
        return None
    trees = (paths.parent(role.collection),) if role.collection else _host_trees(role.project)
    names = _names_in(view, trees, ("agents",) if form == "the agent" else ("skills", "commands"))
    typos = [name for name in names if is_evident_typo(written, name) and exists(name, form)]
    return guess(written, typos, 0) if typos else None


def _host_trees(project: str) -> tuple[str, ...]:
    return tuple(paths.child(project, folder) for folder in host_folders())


@remembered
def _names_in(view: View, trees: tuple[str, ...], collections: tuple[str, ...]) -> list[str]:
    folders = (paths.child(tree, collection) for tree in trees for collection in collections)
    return sorted({name.removesuffix(".md") for folder in folders for name in view.listing(folder)})


def _missing_own_skill(view: View, role: Role, document: Document, reference: Reference) -> Guesses | None:
    """A plugin's command that says "Invoke the `tidy` skill" hands over to a skill of that plugin."""
    plugin = plugin_at(view, role.plugin) if role.in_plugin and role.plugin is not None else None
    if role.kind is not Kind.COMMAND or not plugin:
        return None
    written, (start, end) = reference.target, reference.span
    if _PLACEHOLDER.search(written) or written in default_host().built_ins.commands:
        return None
    if not re.search(_INVOKES, document.text[max(0, start - 30) : start]):
        return None
    if re.match(_FROM_ELSEWHERE, document.text[end : end + 50]):
        return None
    members = view.facts(NAMESPACES, plugin.name)
    skills = [name for path, name in members.items() if paths.name(path) == "SKILL.md"]
    if not skills and written != plugin.name:
        return None  # A plugin with no skill of its own means someone else's.
    # A plugin's only skill is often written by the plugin's name.
    return guess(written, skills, 0 if len(skills) == 1 and written == plugin.name else _ALIKE)
