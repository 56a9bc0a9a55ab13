from support.wire import serving
from support.workspaces import write_files


def test_a_trigger_of_data_files_opens_no_list_in_prose(tmp_path):
    write_files(tmp_path, {"CLAUDE.md": "@docs/\n", "docs/guide.md": "# Guide\n"})
    with serving(tmp_path) as wire:
        triggers = wire.initialize()["capabilities"]["completionProvider"]["triggerCharacters"]
        assert {'"', "[", "=", "@"} <= set(triggers)
        wire.open("CLAUDE.md")

        def after(character):
            context = {"triggerKind": 2, "triggerCharacter": character}
            place = {"textDocument": wire.document("CLAUDE.md"), "position": {"line": 0, "character": 6}}
            return wire.ask("textDocument/completion", **place, context=context)["result"]

        assert after("/")["items"]
        assert after('"') is None
