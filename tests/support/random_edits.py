"""Random changes to a workspace on disk, with a fresh rebuild as the oracle."""

import random
import shutil

from skill_lsp.engine.configuration import Configuration
from skill_lsp.model import paths
from skill_lsp.project.project import Project


def fresh_findings(root, opened=()):
    project = Project(str(root), Configuration())
    project.workspace.set_opened(opened)
    project.workspace.settle()
    return project.workspace.all_findings()


def change_at_random(root, chance, lines, names):
    """One edit, creation, deletion or rename. Texts and names come from the workspace's own stock."""
    files = sorted(path for path in root.rglob("*") if path.is_file() and path.name != ".skill-lsp.yaml")
    action = (
        chance.choice(["insert", "insert", "cut", "create", "delete", "rename", "folder"])
        if files
        else "create"
    )
    path, new = chance.choice(files) if files else None, root / chance.choice(names)
    is_free = (
        not new.exists()
        and not new.is_symlink()
        and all(each.is_dir() or not (each.exists() or each.is_symlink()) for each in new.parents)
    )
    if action in ("insert", "cut"):
        text = path.read_text(errors="replace").split("\n")
        at = chance.randrange(len(text))
        text[at : at + (chance.randint(1, 4) if action == "cut" else 0)] = ["", chance.choice(lines), ""] * (
            action != "cut"
        )
        path.write_text("\n".join(text))
    elif action == "delete":
        path.unlink()
    elif action == "folder" and path.parent != root:
        other = path.parent.with_name(new.parent.name or "moved")
        if chance.random() < 0.3:
            shutil.rmtree(path.parent)
        elif not other.exists() and not other.is_symlink():
            path.parent.rename(other)
    elif is_free:
        new.parent.mkdir(parents=True, exist_ok=True)
        if action == "rename":
            path.rename(new)
        else:
            new.write_text("\n\n".join(chance.choices(lines, k=4)))


def open_close_or_ignore(root, chance, opened):
    """Ignores or stops ignoring a folder or a file, or changes which files are open. Returns those."""
    files = sorted(path.relative_to(root).as_posix() for path in root.rglob("*.md") if path.is_file())
    action, ignore_file = chance.choice(["open", "open", "close", "ignore", "unignore"]), root / ".gitignore"
    patterns = ignore_file.read_text(errors="replace").split("\n") if ignore_file.is_file() else []
    if action == "close" or not files:
        return {path for path in sorted(opened) if chance.random() < 0.3}
    if action == "open":
        ignored = [
            path for path in files if any(f"/{path}/".startswith(f"{each}/") for each in patterns if each)
        ]
        return opened | {chance.choice(ignored or files)}
    if action == "ignore":
        patterns.append("/" + chance.choice(paths.descent(chance.choice(files))))
    elif patterns:
        patterns.pop(chance.randrange(len(patterns)))
    ignore_file.write_text("\n".join(patterns))
    return opened


def stock_of(root, extra_lines=(), extra_names=()):
    files = sorted(path for path in root.rglob("*") if path.is_file() and path.name != ".skill-lsp.yaml")
    lines = sorted(
        {line for path in files for line in path.read_text(errors="replace").split("\n") if line.strip()}
    )
    names = [path.relative_to(root).as_posix() for path in files]
    return [*lines, *list(extra_lines) * 4], [*names, *extra_names]


def assert_incremental_equals_fresh(root, seed, steps=20, extra_lines=(), extra_names=()):
    """Changes `root`, so pass a copy. Some changes arrive while the last are still being worked on."""
    chance = random.Random(seed)
    lines, names = stock_of(root, extra_lines, extra_names)
    project = Project(str(root), Configuration())
    opened = set()
    for step in range(steps):
        for _ in range(chance.randint(1, 3)):
            for _ in range(chance.randrange(25)):
                project.workspace.step()
            change_at_random(root, chance, lines, names)
            if chance.random() < 0.5:
                opened = open_close_or_ignore(root, chance, opened)
                project.workspace.set_opened(opened)
            project.apply(project.disk.changes())
        project.workspace.settle()
        assert project.workspace.all_findings() == fresh_findings(root, opened), f"seed {seed}, step {step}"
