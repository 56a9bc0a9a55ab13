"""The scripts of package.json, as npm, pnpm, Yarn and Bun run them."""

from __future__ import annotations

import re
from collections.abc import Sequence

from skill_lsp.db.view import View, remembered
from skill_lsp.model import paths
from skill_lsp.repo.runners.api import Call, Definition, Offer, Runner, split_arguments
from skill_lsp.syntax.markdown.commands import Word

_SHARED = """add audit bin cache config create exec help i info init install link list login logout ls outdated pack
    patch patch-commit publish rebuild remove rm uninstall unlink up update upgrade version view whoami why"""
# In "a `pnpm workspace`", the word is a noun.
_NOUNS = ("workspace", "workspaces", "monorepo", "lockfile", "catalog", "catalogs", "overrides", "scripts")
_BUILT_IN = {
    "pnpm": f"""{_SHARED} access adduser approve-builds bugs c cat-file cat-index ci clean completion dedupe deploy
        deprecate dist-tag dlx docs doctor edit env fetch find-hash get home ignored-builds import install-test it la
        licenses ll ln m multi node owner patch-remove peers ping prefix prune rb recursive repo root runtime sbom
        search self-update server set setup show store un unpublish""".split(),
    "yarn": f"""{_SHARED} autoclean check constraints dedupe dlx explain generate-lock-entry global import licenses
        node npm owner plugin policies search set stage tag team unplug upgrade-interactive versions""".split(),
    "bun": f"{_SHARED} a build c ci completions discord feedback init pm repl test x".split(),
}
_RUN = ("run", "run-script")
_RUN_BY_NPM_ITSELF = ("test", "start", "stop")
_FOLDER_OPTIONS = ("--prefix", "-C", "--dir", "--cwd")
_FILTER_OPTIONS = ("--filter", "-F", "--workspace")
_OTHER_OPTIONS = (
    "--reporter",
    "--loglevel",
    "--workspace-concurrency",
    "--env-file",
    "--preload",
    "--config",
)
_EVERY_PACKAGE = ("-r", "--recursive", "--workspaces", "-ws", "--ws")
_DEPENDENCIES = ("dependencies", "devDependencies", "optionalDependencies", "peerDependencies")
# Most programs are named after their package. These are not.
_PACKAGE_OF_PROGRAM = {
    "tsc": "typescript", "tsserver": "typescript", "tsgo": "typescript", "ng": "angular", "nuxi": "nuxt",
    "sb": "storybook", "run-p": "npm-run-all", "run-s": "npm-run-all", "ncu": "npm-check-updates",
    "depcruise": "dependency-cruiser", "attw": "arethetypeswrong", "cz": "commitizen", "cap": "capacitor",
    "sls": "serverless", "vp": "vite-plus", "rw": "redwoodjs", "tsp": "typespec",
}  # fmt: skip


class PackageScripts(Runner):
    programs = ("npm", "pnpm", "yarn", "bun")
    noun = "script"
    manifest_names = ("package.json",)
    verbs = (*_RUN, "workspace")

    def calls(self, program: str, arguments: Sequence[Word]) -> list[Call]:
        filters = (*_FILTER_OPTIONS, "-w") if program == "npm" else _FILTER_OPTIONS
        valued = (*_FOLDER_OPTIONS, *filters, *_OTHER_OPTIONS)
        found = split_arguments(arguments, valued)
        plain, packages = found.plain, found.values(*filters)
        verb = plain[0].text if plain else ""
        if program == "yarn" and verb == "workspace" and len(plain) > 2:
            plain, packages = plain[2:], (plain[1].text,)
        elif program == "yarn" and verb in ("workspace", "workspaces"):
            return []
        is_explicit = bool(plain) and plain[0].text in _RUN
        if len(plain) <= is_explicit:
            return []
        name = plain[is_explicit]
        if program != "npm":  # Only npm reads options that follow the script.
            found = split_arguments(arguments[: list(arguments).index(name)], valued)
            packages = packages if verb == "workspace" else found.values(*filters)
        if not is_explicit and _is_built_in(program, name.text):
            return []
        if found.values(*_EVERY_PACKAGE):
            packages = packages or ("*",)
        may_be_a_program = program in ("yarn", "bun") or (program == "pnpm" and not is_explicit)
        return [Call(name, found.value(*_FOLDER_OPTIONS), "", packages, may_be_a_program)]

    def offer(self, view: View, manifest: str) -> Offer:
        return scripts_of(view, manifest)

    def is_provided_otherwise(self, view: View, manifest: str, call: Call) -> bool:
        name, folder = call.name.text, paths.parent(manifest)
        if name == "env" or (name == "start" and view.is_file(paths.child(folder, "server.js"))):
            return True
        if not call.may_be_a_program or ":" in name:
            return False
        if paths.suffix(name) or "/" in name or view.exists(paths.child(folder, f"node_modules/.bin/{name}")):
            return True
        wanted = _PACKAGE_OF_PROGRAM.get(name, name)
        return any(_may_provide(view, each, wanted) for each in view.named("package.json"))

    def package_name(self, view: View, manifest: str) -> str:
        return view.document(manifest).data.root.string("name")


def _is_built_in(program: str, verb: str) -> bool:
    return verb not in _RUN_BY_NPM_ITSELF if program == "npm" else verb in (*_BUILT_IN[program], *_NOUNS)


@remembered
def scripts_of(view: View, manifest: str) -> Offer:
    document = view.document(manifest)
    scripts = document.data.root.get("scripts")
    named = {
        key.text: Definition(key.text, manifest, key.inner, "\n".join(line.text for line in value.scalars()))
        for key, value in (scripts.pairs if scripts else ())
    }
    return Offer(named, is_complete=not document.source.fault and not document.data.fault)


def _may_provide(view: View, manifest: str, program: str) -> bool:
    """`nest` comes with `@nestjs/cli`, and `changeset` with `@changesets/cli`."""
    spellings = (program, f"{program}js", f"{program}s")
    return not _programs(view, manifest).isdisjoint(spellings)


@remembered
def _programs(view: View, manifest: str) -> frozenset[str]:
    """What may be a program here: a dependency or a word of its name, a `bin`, or what a script starts."""
    root = view.document(manifest).data.root
    tables = (table for key in (*_DEPENDENCIES, "bin") if (table := root.get(key)))
    names = [key.text for table in tables for key, _ in table.pairs if not key.text.startswith("@types/")]
    names += [root.string("name")] if root.get("bin") else []
    words = {word for name in names for word in re.split(r"[@/]", name)}
    words |= {word.rpartition("-")[2] for word in words} | {word.partition("-")[0] for word in words}
    for script in scripts_of(view, manifest).named.values():
        words.update(re.findall(r"(?:^|[&|;]\s*|\bexec\s+|\bnpx\s+)(?:\w+=\S*\s+)*([\w-]+)", script.body))
    return frozenset(words)
