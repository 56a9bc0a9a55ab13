"""After any rename, every reference resolves to the same file as before, and no other byte has changed.

The oracle is a fresh index of the result. The generator writes each reference between two fixed pieces of
text, so the test knows where they all are without asking the code under test.
"""

import random
import re
from collections import Counter
from urllib.parse import quote

import pytest

from skill_lsp.ide.rename import RenameError, follow_moves, rename
from skill_lsp.ide.subjects import subject_at
from skill_lsp.model import paths
from skill_lsp.refactor.moves import moved_path
from skill_lsp.resolve.resolver import resolved_references
from skill_lsp.syntax.markdown.anchors import match_anchor
from support.renames import applied
from support.workspaces import Sandbox

NAMED = {
    "skills/pdf-tools/SKILL.md": ("pdf-tools", ["/pdf-tools", "/kit:pdf-tools", "`pdf-tools`"]),
    "skills/lint/SKILL.md": ("lint", ["/lint", "kit:lint"]),
    "commands/ship-it.md": ("ship-it", ["/ship-it", "/kit:ship-it"]),
    "commands/git/tag.md": ("git:tag", ["/git:tag", "/kit:git:tag"]),
    "agents/bug-finder.md": (
        "bug-finder",
        ["@bug-finder", "@agent-bug-finder", 'subagent_type="kit:bug-finder"'],
    ),
}
PLAIN = [
    "CLAUDE.md", "README.md", "docs/a.md", "docs/deep/b.md", "docs/é x.md", "references/a.md",
    "skills/pdf-tools/references/a.md", "skills/lint/references/b.md", "kit/spec/a.md", "kit/prompts/b.md",
]  # fmt: skip
FILES = [*NAMED, *PLAIN]
FOLDERS = sorted({folder for path in FILES for folder in paths.ancestors(path)} - {""})
ANCHORS = ["", "", "#steps", "#steps-1", "#notes"]
SLOT = re.compile("(?<=⟦ ).*?(?= ⟧)", re.DOTALL)
PATH_OR_NAME = re.compile(r"(?:[\w./~${}%:#-]|\\ | (?=[^<]*>|é))+")


def some_reference(rng, source):
    target, anchor = rng.choice(FILES), rng.choice(ANCHORS)
    relative = paths.relative(target, paths.parent(source))
    dotted = relative if relative.startswith(".") else f"./{relative}"
    forms = [
        f"[see]({quote(relative)}{anchor})",
        f'[a wrapped\nlabel](<{dotted}{anchor}> "title")',
        "@" + rng.choice([relative, dotted]).replace(" ", "\\ ") + anchor,
    ]
    if " " not in target:
        forms += [f"`{dotted}`", f"**{dotted}**", f"@${{CLAUDE_PLUGIN_ROOT}}/{target}"]
    if " " not in target and "/" in target:
        forms += [f"`{target}`", f"**{target}**"]
    if target.startswith(("kit/", "skills/", "agents/")):
        forms += [f"@~/.claude/{target}", f"$HOME/.claude/{target}"]
    if source.startswith("skills/") and target.split("/")[:2] == source.split("/")[:2]:
        forms += ["${CLAUDE_SKILL_DIR}/" + target.split("/", 2)[2], f"`{target.split('/', 2)[2]}`"] * 3
    if target in NAMED:
        forms += NAMED[target][1] * 2
    return rng.choice(forms)


def some_workspace(rng):
    files = {".claude-plugin/plugin.json": '{"name": "kit"}'}
    for path in FILES:
        head = f"---\nname: {NAMED[path][0]}\n---\n" if path in NAMED else ""
        head += "# Title\n\n## Steps\n\n## Notes\n\n## Steps\n\n"
        body = "".join(f"A kit to lint é😀 ⟦ {some_reference(rng, path)} ⟧ or tag.\n\n" for _ in range(5))
        files[path] = (head + body).replace("\n", rng.choice(["\n", "\r\n"])).rstrip(rng.choice(["", "\r\n"]))
    files["commands/load.md"] = "⟦ @~/.claude/kit/spec/a.md ⟧\n"
    return files


def targets(sandbox, path):
    """For each slot of a file: where it leads, and to which heading by number."""
    view, found = sandbox.view, []
    references = resolved_references(view, path)
    for slot in SLOT.finditer(view.document(path).text):
        inside = [each for each in references if slot.start() <= each.reference.span.start < slot.end()]
        if not inside or not inside[0].resolution.resolves:
            found.append(None)
            continue
        reference, resolution = inside[0]
        anchors = view.document(resolution.target).anchors
        anchor = match_anchor(reference.anchor, anchors)
        found.append((resolution.target, anchor and list(anchors).index(anchor)))
    return found


def skeleton(text):
    """All that a rename must leave alone: everything but a name, the headings, and the paths in slots."""
    text = SLOT.sub(lambda slot: PATH_OR_NAME.sub("_", re.sub(r"^\[.*\]", "", slot[0], flags=re.S)), text)
    return re.sub(
        r'(?m)(?<=^name: )[^\r\n]*|(?<=^## )[^\r\n]*|(?<=^# )[^\r\n]*|(?<="name": ")[^"]*', "", text
    )


def some_change(rng, sandbox):
    """Returns what was changed, the edits and the moves."""
    view = sandbox.view
    if rng.random() < 0.4:
        old = rng.choice(
            [
                *PLAIN,
                "commands/ship-it.md",
                "docs",
                "docs/deep",
                "skills/lint",
                "kit",
                "kit/spec",
                "commands/git",
            ]
        )
        stays = old.startswith("commands") or old in ("skills/lint", "kit")
        folder = paths.parent(old) if stays else rng.choice(["", "new/place", *FOLDERS])
        new = paths.child(folder, rng.choice([paths.stem(old), "a", "b", "new-name"]) + paths.suffix(old))
        if view.exists(new) or paths.is_within(new, old):
            raise RenameError("")
        return "move", follow_moves(view, {old: new}).edits, {old: new}
    while True:
        path = rng.choice([*FILES, "commands/load.md"])
        if subject := subject_at(view, path, rng.randrange(len(view.document(path).text))):
            break
    names = {
        "file": ["new.md", "a.md", "b.md", "docs/new.md", "../c.md", "references/b.md", "new é.md"],
        "anchor": ["First steps", "Étapes!", "Notes"],
    }.get(subject.kind, ["fresh-1", "new-name", "lint", "ship-it"])
    return subject.kind, *rename(view, subject, rng.choice(names))


@pytest.mark.parametrize("seed", range(6))
def test_references_keep_their_targets_and_no_other_byte_changes(seed):
    rng = random.Random(seed)
    files = some_workspace(rng)
    before, done = Sandbox(files, "REF-01"), Counter()
    for _ in range(15):
        try:
            kind, edits, moves = some_change(rng, before)
        except RenameError:
            continue
        texts = applied(before, edits, moves)
        after = Sandbox(texts, "REF-01")
        assert len(texts) == len(files)
        for path, text in files.items():
            new_path = moved_path(path, moves)
            context = (kind, moves, path, text, texts[new_path])
            assert skeleton(texts[new_path]) == skeleton(text), context
            slots = zip(SLOT.findall(text), SLOT.findall(texts[new_path]), strict=True)
            for (old, new), was, now in zip(
                slots, targets(before, path), targets(after, new_path), strict=True
            ):
                if was:
                    assert now == (moved_path(was[0], moves), was[1]), (old, new, *context)
                    done["kept"] += 1
                    done["rewritten"] += old != new
    assert done["kept"] > 200 and done["rewritten"] > 10
