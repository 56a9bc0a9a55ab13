"""The plugin's manifest, used as a client that reads it would use it."""

import json
import os
import sysconfig

from support.wire import serving
from support.workspaces import REPOSITORY, check_json, write_files

PLUGIN = REPOSITORY / "client-claude-code"
SKILL = ".claude/skills/prune/SKILL.md"
TEXT = "---\nname: prune\ndescription: Use when a tree needs pruning.\n---\n# Prune\n"


def test_the_declared_server_reports_on_an_edit(tmp_path):
    (declared,) = json.loads((PLUGIN / ".lsp.json").read_text()).values()
    environment = os.environ | {"PATH": sysconfig.get_path("scripts")}
    command = [declared["command"], *declared["args"]]
    with serving(write_files(tmp_path, {SKILL: TEXT}), command, env=environment) as wire:
        wire.initialize(processId=os.getpid())
        wire.open(SKILL, declared["extensionToLanguage"][".md"])
        write_files(tmp_path, {SKILL: (edited := TEXT + "\nRead [the cuts](cuts.md). \n")})
        wire.send(wire.edit(SKILL, 2, edited))
        wire.notify("textDocument/didSave", textDocument=wire.document(SKILL))
        wire.until_shown(SKILL, "REF-02")
        published = wire.sent("textDocument/publishDiagnostics")
        assert {each["severity"] for sent in published for each in sent["diagnostics"]} <= {1, 2}
        assert {"info", "hint"} & {finding["severity"] for finding in check_json(tmp_path, ".")}
        # Such a client declares few capabilities and may answer no request.
        assert [each for each in wire.received if "method" in each and "id" in each] == []


def test_the_plugin_passes_our_own_check():
    assert check_json(PLUGIN, "--show", "warning", ".") == []
