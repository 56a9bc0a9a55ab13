"""The refactoring "extract to a prompt".

A host fills in arguments and variables, and runs injected shell commands, in the command's own text and not
in a file that it imports. Arguments are therefore handed on beside the import, and the rest prevents the move.
"""

from __future__ import annotations

import re

from skill_lsp.index.roles import role_of
from skill_lsp.model import paths
from skill_lsp.model.edits import CreateFile, Edit, Fix, apply_edits
from skill_lsp.model.kinds import Kind
from skill_lsp.model.source import from_text
from skill_lsp.model.text import Span
from skill_lsp.packs.gradient.import_forms import installed_prefix, reads_back, usual_prefixes
from skill_lsp.packs.gradient.lines import Line, body_lines
from skill_lsp.packs.gradient.naming import follows_pattern
from skill_lsp.resolve.escaping import escape_target
from skill_lsp.resolve.resolution import Base, Origin
from skill_lsp.rules.api import File

_INJECTED_SHELL = r"(?m)(?<!\S)!`[^`\n]|^[ \t>]*(?:```|~~~)[`~]*+[ \t]*!"
_HOST_VARIABLE = r"\$\{(?:CLAUDE_\w+|user_config\.\w+)\}"
_LOGIC = r"(?i)\b(?:if|else|otherwise|unless|then|first|afterwards|never|always|must|do not|don't)\b|^\s*(?:[-*+]|\d+[.)])\s|\$"


class ImmovableError(Exception):
    """Says why the body has to stay, worded to follow "because"."""


def host_only_syntax(text: str) -> str:
    """What in a text would stop working in an imported file, arguments aside. Empty if nothing."""
    if re.search(_INJECTED_SHELL, text):
        return "an injected shell command"
    variable = re.search(_HOST_VARIABLE, text)
    return variable[0] if variable else ""


def argument_pattern(file: File) -> str:
    declared = file.doc.fields.get("arguments")
    names = [name for node in (declared.scalars() if declared else ()) for name in node.text.split()]
    named = "".join(rf"|{re.escape(name)}\b" for name in names)
    return rf"\$(?:ARGUMENTS(?:\[\d+\]|\b)|\d+{named})"


def is_caption(file: File, line: Line) -> bool:
    """Whether a first line only names the command: a title, or the sentence that a host lists for it."""
    text = line.span.of(file.text)
    if line.kind == "heading":
        return text.lstrip().startswith("#") or not file.text.startswith("\n-", line.span.end)
    is_listed = line.kind == "text" and not file.doc.fields.string("description")
    return is_listed and not re.search(_LOGIC, text) and not host_only_syntax(text)


def extract_to_prompt(file: File, bundle: str, most_lines: float) -> Fix:
    lines = body_lines(file.view, file.path)
    if file.doc.frontmatter and not file.doc.frontmatter.closed:
        raise ImmovableError("the frontmatter is not closed")
    body = Span(lines[0].span.start, lines[-1].span.end)
    prompt = _free_prompt_path(file, bundle)
    text = _moved_text(file, bundle, body, prompt)
    if obstacle := host_only_syntax(text):
        raise ImmovableError(f"{obstacle} works only in the command itself")
    entry = "@" + (_prefix(file, bundle) + paths.relative(prompt, bundle)).replace(" ", "\\ ")
    if arguments := dict.fromkeys(re.findall(rf"(?<!\\){argument_pattern(file)}", text)):
        entry += " with " + ", ".join(f"\\{argument} = {argument}" for argument in arguments)
    if not file.doc.fields.string("description") and is_caption(file, lines[0]):
        entry = f"{lines[0].span.of(file.text)}\n{entry}"  # The host lists a command by its first line.
    start = file.doc.body_start
    if start and file.text.count("\n", 0, start) + entry.count("\n") + 2 <= most_lines:
        entry = f"\n{entry}"
    newline = "\r\n" if "\r\n" in file.doc.source.raw else "\n"
    return Fix(
        f"Extract to the prompt {prompt}",
        (Edit(Span(start, body.end), entry),),
        (CreateFile(prompt, f"{text}\n".replace("\n", newline)),),
    )


def _prefix(file: File, bundle: str) -> str:
    if usual := usual_prefixes(file, bundle):
        return usual[0]
    plugin = file.role.plugin if file.role.in_plugin else None
    if plugin is not None and paths.is_within(bundle, plugin):
        return Base(Origin.PLUGIN, plugin, "${CLAUDE_PLUGIN_ROOT}/").spell(bundle, like="/")
    return installed_prefix(file.view, bundle)


def _free_prompt_path(file: File, bundle: str) -> str:
    inner = paths.relative(file.role.seen_as, file.role.collection or "")
    stem = paths.child(bundle, "prompts/" + inner.removesuffix(paths.suffix(inner)))
    if not reads_back(stem):
        raise ImmovableError("an import cannot hold the file's name")
    usual = f"{stem}.md" if follows_pattern("prompts", f"{stem}.md") else f"{stem}-workflow.md"
    for path in (usual, f"{stem}-steps-workflow.md"):
        if not file.view.exists(path) and not file.view.in_other_case(path):
            return path
    raise ImmovableError(f"{usual} is taken")


def _moved_text(file: File, bundle: str, body: Span, prompt: str) -> str:
    """The body, with each reference still on its target when read from the prompt's folder."""
    edits = []
    prefixes = [prefix for prefix in usual_prefixes(file, bundle) if "${" not in prefix]
    from_bundle = Base(Origin.BUNDLE, bundle, next(iter(prefixes), installed_prefix(file.view, bundle)))
    for found in file.references:
        reference, (target, base, *_) = found.reference, found.resolution
        if reference.span.start < body.start or not base or not reference.target or reference.form == "use":
            continue
        if found.loads and target and role_of(file.view, target).kind is Kind.COMMAND:
            raise ImmovableError(f"a prompt may not import the command {target}")
        if base.origin is not Origin.FILE:
            continue
        if target is None or not paths.is_within(target, bundle):
            raise ImmovableError(f"{reference.target} is relative to this file and not in the bundle")
        origin = Base(Origin.FILE, paths.parent(prompt)) if reference.kind == "link" else from_bundle
        text = escape_target(
            reference, reference.target_span.of(file.text), origin.spell(target, reference.target)
        )
        edits.append(Edit(Span(*(offset - body.start for offset in reference.target_span)), text))
    return apply_edits(from_text(body.of(file.text)), edits).text
