"""Every skill, command and agent of a generated marketplace is renamed, and a sample of its files.

The generator records what each piece of text means, so the expected bytes are known without the code under test.
"""

import random
import re

import pytest

from skill_lsp.ide.rename import rename
from skill_lsp.ide.subjects import subject_at
from skill_lsp.model import paths
from skill_lsp.refactor.moves import moved_path
from skill_lsp.resolve.resolver import resolved_references
from support.renames import applied
from support.workspaces import Sandbox

PLUGINS = ("kit", "shed", "bug-hunt")
WORDS = ("load", "tidy", "kit", "bug-hunt", "pdf-tools", "ship-it", "judge", "fp-judge")
PLACES = {"skill": "skills/{}/SKILL.md", "command": "commands/{}.md", "agent": "agents/{}.md"}
ANYWHERE = {"skill": ["/P:N", "`P:N`"], "command": ["/P:N"], "agent": ['subagent_type="P:N"', "`P:N`"]}
AT_HOME = {
    "skill": ["Invoke the `N` skill", "use the N skill", "Skill(N)", "/N"],
    "command": ["/N"],
    "agent": ["@agent-N", "the `N` agent", 'subagent_type="N"'],
}
NEVER = [
    "/other:N",
    "`other:N`",
    "https://example.com/N",
    "src/N.ts",
    "my-N-2",
    "<N>",
    "GET /N",
    "/plugin install P",
]
NAME = "\0"


class Marketplace:
    """A file is a list of pieces: text, and the path whose name stands at each `NAME` in it, if any."""

    def __init__(self, rng):
        self.rng, self.invocables, self.names, self.pieces = rng, {}, {}, {}
        for plugin in PLUGINS:
            self.pieces[f"{plugin}/.claude-plugin/plugin.json"] = [(f'{{"name": "{plugin}"}}', None)]
            for word, kind in zip(rng.sample(WORDS, 4), [*PLACES, rng.choice(list(PLACES))], strict=True):
                path = f"{plugin}/{PLACES[kind].format(word)}"
                self.invocables[path], self.names[path] = (plugin, kind), word
                self.pieces[path] = [(f"---\nname: {NAME}\n---\n", path)]
        self.documents = [
            f"{plugin}/docs/{name}.md" for plugin in PLUGINS for name in ("style", f"{plugin}-notes")
        ]
        for path in self.documents:
            self.names[path], self.pieces[path] = paths.stem(path), [("Notes\n\n", None)]
        self.pieces["README.md"] = []
        self.newlines = {path: rng.choice(["\n", "\r\n"]) for path in self.pieces}
        for path in filter(paths.is_markdown, self.pieces):
            for _ in range(8):
                text, meant = self.some_piece(path)
                self.pieces[path].append((f"é😀 {text} , so.\n\n", meant))
        submodule = [
            (text.replace(NAME, self.names.get(meant, "")), None) for text, meant in self.pieces["README.md"]
        ]
        self.pieces |= {"vendor/.git": [], "vendor/CLAUDE.md": submodule}

    def some_piece(self, path):
        rng = self.rng
        target = rng.choice([*self.invocables, *self.invocables, *self.documents])
        is_home = path.partition("/")[0] == target.partition("/")[0]
        relative = re.sub(r"[^/]+(?=/SKILL\.md$)|(?<=/)(?!SKILL)[^/]+(?=\.md$)", NAME, target)
        link = f"[see]({'../' * path.count('/')}{relative})"
        if target in self.documents:
            return rng.choice([link, *[f"See `{NAME}.md`"] * is_home]), target
        plugin, kind = self.invocables[target]
        if rng.random() < 0.3:
            return rng.choice(NEVER).replace("N", self.names[target]).replace("P", plugin), None
        forms = ANYWHERE[kind] + AT_HOME[kind] * is_home
        form = rng.choice(forms).replace("N", NAME).replace("P", plugin)
        return link if rng.random() < 0.2 and not is_home else form, target

    def files(self, names):
        return {
            path: "".join(text.replace(NAME, names.get(meant, "")) for text, meant in pieces).replace(
                "\n", self.newlines.get(path, "\n")
            )
            for path, pieces in self.pieces.items()
        }


def targets(sandbox, path):
    """By line, as each piece has one of its own. A guess is no reference yet."""
    lines = sandbox.view.document(path).lines
    return {
        lines.line_of(reference.span.start): resolution.target
        for reference, resolution in resolved_references(sandbox.view, path)
        if resolution.resolves and not resolution.is_guess and reference.form != "word"
    }


@pytest.mark.parametrize("seed", range(4))
def test_exactly_the_references_change_and_keep_their_targets(seed):
    rng = random.Random(seed)
    market = Marketplace(rng)
    before = Sandbox(market.files(market.names), "REF-01")
    for target in (*market.invocables, *rng.sample(market.documents, 3)):
        new = rng.choice(["fresh", "fresh-one"])
        edits, moves = rename(before.view, subject_at(before.view, target, 0), new)
        expected = market.files(market.names | {target: new})
        texts = applied(before, edits, moves)
        assert moves and texts == {moved_path(path, moves): text for path, text in expected.items()}, target
        after = Sandbox(texts, "REF-01")
        for path in expected.keys() - {"vendor/CLAUDE.md"}:
            were = {line: moved_path(each, moves) for line, each in targets(before, path).items()}
            assert targets(after, moved_path(path, moves)).items() >= were.items(), (target, path)
