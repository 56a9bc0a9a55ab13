"""A bundle's name, folders and file names."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.db.view import View, remembered
from skill_lsp.index.bundles import bundle_name, is_home
from skill_lsp.index.plugins import MANIFEST, plugin_at
from skill_lsp.index.roles import is_for_people, role_of
from skill_lsp.model import paths
from skill_lsp.model.edits import CreateFolder, Fix
from skill_lsp.model.findings import Related
from skill_lsp.model.kinds import Kind
from skill_lsp.model.roles import LAYERS
from skill_lsp.model.text import Span
from skill_lsp.packs.gradient.installer import INSTALLER, installed_names
from skill_lsp.packs.gradient.layout import bundles_in
from skill_lsp.packs.gradient.lines import written_imports
from skill_lsp.packs.gradient.naming import PATTERNS, follows_pattern, is_named_after
from skill_lsp.packs.gradient.samples import BUNDLE, PROVENANCE, in_bundle
from skill_lsp.rules.api import Example, File, Problem, rule

_SPEC = "tidy/spec/naming-spec.md"


@remembered
def _first_file(view: View, bundle: str) -> str | None:
    """Where a finding about the whole bundle goes, since a folder cannot hold one."""
    files = (path for layer in LAYERS for path in view.files_under(paths.child(bundle, layer)))
    return next((path for path in files if paths.is_markdown(path) and not is_for_people(path)), None)


def _speaks_for_bundle(file: File) -> bool:
    return file.role.bundle is not None and _first_file(file.view, file.role.bundle) == file.path


@rule(
    "GR-01",
    "bundle-name-mismatch",
    kinds={Kind.PLUGIN, Kind.BUNDLE_FILE},
    severity="error",
    applies=lambda file: file.kind is Kind.PLUGIN or _speaks_for_bundle(file),
    summary="The bundle's folder, the plugin manifest and the install script disagree on its name.",
    rationale="The name is part of every import and of every command, so one that differs breaks them once installed.",
    remedy="Use one name in all three. Without a manifest, the checkout's folder stands in for it.",
    provenance=PROVENANCE,
    bad=Example(in_bundle(MANIFEST, '{"name": «"neat"»}\n')),
    good=Example(in_bundle(MANIFEST, '{"name": "tidy"}\n')),
)
def bundle_name_mismatch(file: File) -> Iterator[Problem]:
    if file.kind is Kind.PLUGIN:
        yield from _manifest_mismatch(file)
        return
    view, bundle = file.view, file.role.bundle or ""
    home = paths.parent(bundle)
    if any(view.is_file(paths.child(folder, MANIFEST)) for folder in (bundle, home)):
        return
    bundles, name = bundles_in(view, home), bundle_name(view, bundle)
    if not bundle or bundles[:1] != [bundle]:
        return
    names = [bundle_name(view, each) for each in bundles]
    is_checkout_named = not home and len(bundles) == 1 and not is_home(view) and not plugin_at(view, home)
    in_name = rf"(?i)(?<![a-z0-9]){re.escape(name)}(?![a-z0-9])"  # A download is often `owner-name-main`.
    if problem := _installer_mismatch(view, home, names, file.doc.head):
        yield problem
    elif is_checkout_named and not re.search(in_name, view.root_name):
        # No error, because a clone can have any name and nothing breaks.
        message = f"The bundle is named {name} but its checkout {view.root_name}, and no manifest names the project."
        yield Problem(file.doc.head, message, severity="warning" if view.exists(".git") else "info")


def _manifest_mismatch(file: File) -> Iterator[Problem]:
    view, home = file.view, paths.parent(paths.parent(file.path))
    bundles, node = bundles_in(view, home), file.doc.data.root.get("name")
    if not bundles:
        return
    declared = node.text if node and node.type == "string" else ""
    span = node.span if node else file.doc.head
    # Where the layers lie beside the manifest, their folder is only a checkout.
    names = [declared if bundle == home and declared else bundle_name(view, bundle) for bundle in bundles]
    installer = _installer_mismatch(view, home, names, span)
    if declared and len(names) == 1 and declared != names[0]:
        message = f"The manifest names the plugin {declared}, but its bundle is {names[0]}."
        yield (
            installer._replace(message=f"{message} {installer.message}")
            if installer
            else Problem(span, message)
        )
    elif installer:
        yield installer


def _installer_mismatch(view: View, home: str, names: list[str], span: Span) -> Problem | None:
    path = paths.child(home, INSTALLER)
    script = view.document(path)
    others = [found for found in installed_names(script.text, names) if found.name not in names]
    # A script may also install a folder that has no layers.
    others = [found for found in others if not view.is_folder(paths.child(home, found.name))]
    if not others:
        return None
    related = tuple(
        Related(path, script.lines.range(found.span), f"Named {found.name} here") for found in others[:10]
    )
    message = f"Line {related[0].range.line + 1} of {path} uses the name {others[0].name}, not {' or '.join(names)}."
    return Problem(span, message, related=related)


@rule(
    "GR-02",
    "missing-layer",
    kinds={Kind.BUNDLE_FILE},
    severity="warning",
    fix="unsafe",
    applies=_speaks_for_bundle,
    summary="A bundle lacks `spec/`, `context/` or `prompts/`. It is reported on the bundle's first file.",
    rationale="What belongs in the missing layer ends up in the other two.",
    remedy="Create the folder and move what belongs there.",
    provenance=PROVENANCE,
    bad=Example(
        {
            _SPEC: "«# Naming»\n\nA function's name is a verb.\n",
            "tidy/prompts/load-naming.md": "@~/.claude/tidy/spec/naming-spec.md\n",
            "commands/load-naming.md": "@~/.claude/tidy/prompts/load-naming.md\n",
        },
        fixed={"tidy/context/": ""},
    ),
    good=Example(BUNDLE),
)
def missing_layer(file: File) -> Iterator[Problem]:
    for layer in LAYERS:
        if not file.view.is_folder(folder := paths.child(file.role.bundle or "", layer)):
            fix = Fix(f"Create {folder}/", operations=(CreateFolder(folder),))
            yield Problem(file.doc.head, f"The bundle has no {folder}/ folder.", (fix,))


@rule(
    "GR-15",
    "layer-file-name",
    kinds={Kind.BUNDLE_FILE, Kind.COMMAND},
    severity="hint",
    summary="A file's name is off its layer's pattern, or a command is not named after its prompt.",
    rationale="With the usual names, an import shows what kind of text it loads.",
    remedy="Name specs `*-spec.md`, context `*-guide.md`, prompts `load-*.md` or `*-workflow.md`, and commands as their prompts.",
    provenance=PROVENANCE,
    bad=Example(in_bundle("tidy/spec/tests.md", "«# Tests»\n\nA test's name is a sentence.\n")),
    good=Example(in_bundle("tidy/spec/tests-spec.md", "# Tests\n\nA test's name is a sentence.\n")),
)
def layer_file_name(file: File) -> Iterator[Problem]:
    if file.kind is not Kind.COMMAND:
        if (layer := file.role.layer) and not follows_pattern(layer, file.path):
            patterns = ", ".join(f"{pattern}.md" for pattern in PATTERNS[layer])
            yield Problem(file.doc.head, f"Files in {layer}/ are named {patterns}.")
        return
    for found in file.references if len(written_imports(file.doc)) == 1 else ():
        prompt = (
            role_of(file.view, found.resolution.target) if found.loads and found.resolution.target else None
        )
        if prompt and prompt.layer == "prompts":
            name = bundle_name(file.view, prompt.bundle or "")
            if not is_named_after(file.path, prompt.path, name):
                message = f"This command is not named after its prompt, {paths.name(prompt.path)}."
                yield Problem(found.reference.span, message)
