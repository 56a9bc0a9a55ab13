"""What a change has broken. Two revisions are compared, so no wording is judged."""

from __future__ import annotations

from collections.abc import Iterator

from skill_lsp.db.view import Earlier, View
from skill_lsp.model import paths
from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.findings import Severity
from skill_lsp.model.kinds import MANIFESTS, PROMPTS
from skill_lsp.model.renames import Rename
from skill_lsp.packs.stale.losses import PATH_KINDS, Loss, losses
from skill_lsp.repo.invocations import invocations
from skill_lsp.repo.other_names import asking_for
from skill_lsp.repo.runners.api import Definition, Runner
from skill_lsp.resolve.escaping import escape_target
from skill_lsp.resolve.resolution import Base, Origin
from skill_lsp.resolve.resolver import Resolved, resolve
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.messages import did_you_mean
from skill_lsp.syntax.data.nodes import EMPTY_MAP

_EARLIER = {"AGENTS.md": "# Orchard\n\nPrices are in `src/prices.py`.\n", "src/prices.py": "APPLE = 3\n"}
_MOVED = {"src/shop/costs.py": "APPLE = 3\n"}
_UPDATED = {"AGENTS.md": "# Orchard\n\nPrices are in `src/shop/costs.py`.\n"}


@rule(
    "ST-05",
    "broken-by-change",
    kinds=PROMPTS | MANIFESTS,
    severity="error",
    fix="safe",
    applies=lambda file: file.view.earlier is not None,
    absorbs=("REF-01", "REF-02", "REF-04", "REF-05", "REF-14", "ST-01", "ST-02", "ST-03", "ST-04"),
    summary="Under `check --since`: a reference led somewhere at the merge base, and no longer does.",
    rationale="The change moved or removed something that the instructions name, and the agent believes them.",
    remedy="Update the mention in the same change, or drop it. `--fix` follows what git sees as a rename.",
    provenance="The repository's history",
    bad=Example(
        {"AGENTS.md": "# Orchard\n\nPrices are in `«src/prices.py»`.\n", **_MOVED},
        fixed=_UPDATED,
        earlier=_EARLIER,
    ),
    good=Example(_UPDATED | _MOVED, earlier=_EARLIER),
)
def broken_by_change(file: File) -> Iterator[Problem]:
    earlier = file.view.earlier
    if not earlier or (origin := earlier.origin_of(file.path)) is None:
        return
    for loss in losses(file, earlier, origin):
        if loss.now.kind in PATH_KINDS:
            yield _lost_path(file, earlier, loss)
        elif loss.now.kind in ("script", "target"):
            yield _lost_command(file, earlier, origin, loss)
        else:
            yield _lost_name_or_glob(file, earlier, loss)


def _severity(loss: Loss) -> Severity | None:
    """An error, unless a namesake may stand in, or the author has just seen the line."""
    return "warning" if loss.is_rewritten or loss.now.target is not None else None


def _lost_path(file: File, earlier: Earlier, loss: Loss) -> Problem:
    rename: Rename | None
    if file.view.exists(loss.target):
        rename = Rename(loss.target, is_certain=True)
        message = f"This file has moved since {earlier.name}, so the path no longer leads to {loss.target}."
    elif (rename := earlier.rename_of(loss.target)) and file.view.exists(rename.to):
        verb = "was moved" if rename.is_certain else "seems to have moved"
        message = f"{loss.target} {verb} to {rename.to} since {earlier.name}."
    else:
        hint, fixes = _resolvers_guesses(file, loss)
        return Problem(
            loss.now.span, f"{loss.target} was removed since {earlier.name}.{hint}", fixes, _severity(loss)
        )
    return Problem(loss.now.span, message, _following(file, loss, rename), _severity(loss))


def _following(file: File, loss: Loss, rename: Rename) -> tuple[Fix, ...]:
    """A fix only with a spelling that the resolver follows to the new place."""
    if not loss.now.found or not loss.then.found:
        return ()
    reference, was_from = loss.now.found.reference, loss.then.found.resolution.base
    old = reference.target_span.of(file.text)
    if reference.form == "diagram":
        # An entry can take another name where it stands, but not another parent.
        name = paths.name(loss.target)
        if paths.parent(loss.target) != paths.parent(rename.to) or old.rstrip("/") != name:
            return ()
        written = paths.name(rename.to) + old[len(name) :]
    elif spelling := _spelling(file, loss.now.found, was_from, rename.to):
        written = escape_target(reference, old, spelling)
        if reference.kind == "path" and not _is_plain(written, old):
            return ()
    else:
        return ()
    is_safe = rename.is_certain and not loss.is_rewritten and not loss.then.is_guess
    return (Fix(f"Change to {written}", (Edit(reference.target_span, written),), safe=is_safe),)


def _is_plain(new: str, old: str) -> bool:
    """Whether a path can stand unquoted where the old one did, be it in a command or in a code span."""
    return all(character.isalnum() or character in f"./_-@+{old}" for character in new) and new[0] != "-"


def _spelling(file: File, found: Resolved, was_from: Base | None, target: str) -> str | None:
    """From the same place as before, if that reaches it. Else from the root or from this file."""
    reference = found.reference
    here, root = Base(Origin.FILE, paths.parent(file.path)), Base(Origin.PROJECT, "")
    bases = [here, root] if reference.kind != "path" else [root, here]
    if was_from and was_from.origin is Origin.FILE and not was_from.prefix:
        was_from = here
    if was_from and (reference.kind != "path" or paths.is_within(target, was_from.folder)):
        bases.insert(0, was_from)
    for base in bases:
        spelling = base.spell(target, reference.target)
        resolution = resolve(file.view, file.role, file.doc, reference._replace(target=spelling))
        if resolution.resolves and resolution.target == target and not resolution.is_guess:
            return spelling
    return None


def _resolvers_guesses(file: File, loss: Loss) -> tuple[str, tuple[Fix, ...]]:
    """What the absorbed rule would have offered."""
    if not loss.now.found:
        return "", ()
    reference, resolution = loss.now.found
    old, guesses = reference.target_span.of(file.text), resolution.guesses
    fixes = tuple(
        Fix(
            f"Change to {meant}",
            (Edit(reference.target_span, escape_target(reference, old, meant)),),
            manual=True,
        )
        for meant in guesses.candidates
    )
    return did_you_mean(*guesses.candidates), fixes


def _lost_command(file: File, earlier: Earlier, origin: str, loss: Loss) -> Problem:
    kind, name = loss.now.kind, loss.now.text
    severity = "warning" if loss.then.is_guess else _severity(loss)
    if not (successor := _successor(file, earlier, origin, loss)):
        message = f"{loss.target} has lost the {kind} {name} since {earlier.name}, so the command fails."
        return Problem(loss.now.span, message, severity=severity)
    message = f"The {kind} {name} in {loss.target} was renamed to {successor} since {earlier.name}."
    call = next(each for each in invocations(file.view, file.path) if each.call.name.span == loss.now.span)
    if not (written := asking_for(call, successor)):
        return Problem(loss.now.span, message, severity=severity)
    is_safe = severity is None and _is_plain(successor, f":{name}")
    fix = Fix(
        f"Change to {written}",
        (Edit(loss.now.span, written),),
        safe=is_safe,
        manual=not _is_plain(successor, ":"),
    )
    return Problem(loss.now.span, message, (fix,), severity)


def _successor(file: File, earlier: Earlier, origin: str, loss: Loss) -> str | None:
    """The one new script or target that runs just what the lost one did."""
    call = next(
        (each for each in invocations(earlier.view, origin) if each.call.name.span == loss.then.span), None
    )
    if not call or not call.definition or not call.definition.body.strip():
        return None
    then, now = (call.runner.offer(view, loss.target).named for view in (earlier.view, file.view))
    work = _work_of(earlier.view, call.runner, call.definition)
    alike = [name for name in now if name not in then and _work_of(file.view, call.runner, now[name]) == work]
    return alike[0] if len(alike) == 1 else None


def _work_of(view: View, runner: Runner, definition: Definition) -> tuple[str, object]:
    """A target also runs what it depends on, and `$@` is its own name."""
    if runner.noun == "script":
        return definition.body, None
    document = view.document(definition.manifest)
    if document.format == "yaml":
        tasks = (document.data.root.get("tasks") or EMPTY_MAP).pairs
        return definition.body, [task.plain() for key, task in tasks if key.inner == definition.span]
    header = document.text[definition.span.end : document.lines.line_at(definition.span.end).end]
    return definition.body.replace("$@", definition.name), header.partition("#")[0].split()


def _lost_name_or_glob(file: File, earlier: Earlier, loss: Loss) -> Problem:
    text, found = loss.now.text, loss.now.found
    if loss.now.kind == "glob":
        message = f"{text} matched {loss.target} at {earlier.name}, and now matches nothing."
    else:
        message = f"{text} named {loss.target} at {earlier.name}, and now names nothing in this workspace."
    if not file.view.exists(loss.target) and (rename := earlier.rename_of(loss.target)):
        message += f" That file is now {rename.to}."
    hint, fixes = _resolvers_guesses(file, loss)
    # A host or another plugin may have the name too.
    may_be_elsewhere = found is not None and not found.resolution.miss
    return Problem(loss.now.span, message + hint, fixes, "warning" if may_be_elsewhere else _severity(loss))
