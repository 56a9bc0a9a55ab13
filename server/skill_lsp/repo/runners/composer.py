"""The scripts of composer.json."""

from __future__ import annotations

from collections.abc import Sequence

from skill_lsp.db.view import View
from skill_lsp.repo.runners.api import Call, Offer, Runner, split_arguments
from skill_lsp.repo.runners.node import scripts_of
from skill_lsp.syntax.markdown.commands import Word

_BUILT_IN = """about archive audit browse bump cc check-platform-reqs clear-cache clearcache completion config
    create-project depends diagnose dump-autoload dumpautoload exec fund global help home i info init install licenses
    list outdated prohibits r reinstall remove repository require rm run run-script search self-update selfupdate show
    status suggests u uninstall update upgrade validate why why-not"""
_FOLDER_OPTIONS = ("-d", "--working-dir")


class ComposerScripts(Runner):
    programs = ("composer",)
    noun = "script"
    manifest_names = ("composer.json",)

    def calls(self, program: str, arguments: Sequence[Word]) -> list[Call]:
        found = split_arguments(arguments, (*_FOLDER_OPTIONS, "--timeout"))
        plain, folder = found.plain, found.value(*_FOLDER_OPTIONS)
        if len(plain) > 1 and plain[0].text in ("run", "run-script"):
            return [Call(plain[1], folder)]
        # Composer takes any unambiguous start of a command's name.
        if not plain or any(command.startswith(plain[0].text) for command in _BUILT_IN.split()):
            return []
        return [Call(plain[0], folder, may_be_a_program=True)]

    def offer(self, view: View, manifest: str) -> Offer:
        return scripts_of(view, manifest)

    def is_provided_otherwise(self, view: View, manifest: str, call: Call) -> bool:
        """An alias, the start of a script's name, or the command of a plugin."""
        root, name = view.document(manifest).data.root, call.name.text
        aliases, plugins = root.get("scripts-aliases"), root.get("config", "allow-plugins")
        if aliases and any(node.text == name for node in aliases.walk()):
            return True
        if not call.may_be_a_program:
            return False
        if any(script.startswith(name) for script in scripts_of(view, manifest).named):
            return True
        word = name.partition(":")[0]
        return any(
            word in key.text or key.text == "symfony/flex" for key, _ in (plugins.pairs if plugins else ())
        )
