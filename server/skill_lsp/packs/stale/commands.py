"""Scripts and targets that the instructions say to run, and no manifest defines."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.index.kits import is_a_kit
from skill_lsp.index.territory import absent_submodules
from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.kinds import INVOCABLE, PROMPTS, Kind
from skill_lsp.model.spelling import MOST_GUESSES, Guesses, guess, is_typo
from skill_lsp.model.text import Span
from skill_lsp.packs.stale.survey import PROVENANCE, Tally, is_held_to_the_code, survey_of
from skill_lsp.packs.stale.wording import is_said_to_be_absent
from skill_lsp.repo.invocations import Invocation, invocations
from skill_lsp.repo.other_names import asking_for
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.messages import did_you_mean
from skill_lsp.syntax.boilerplate import is_a_tools_boilerplate
from skill_lsp.syntax.intent import words_around

_STAND_IN = r"""(?ix) (?:my|your|some)[-_:].* | .*[-_:](?: name | xx+ | (?-i:[A-Z]{4,}) ) | (?-i:\w*ARGS)
    | foo | bar | x+ | name | script | command | cmd | target | task | recipe"""
_A_VERSION = r"v\d+|v?\d+(?:\.\w+)+|berry|classic"
_ELSEWHERE = frozenset({"ssh", "cmake", "./configure"})
"""After these, a command runs on another machine or with a generated manifest."""
_USUAL_SCRIPTS = ("build", "check", "dev", "format", "lint", "start", "test", "typecheck")
_SEVERAL = 3
_PACKAGE = {"package.json": '{"scripts": {"build": "tsc", "typecheck": "tsc --noEmit"}}\n'}
_MAKEFILE = {"Makefile": "unit-tests:\n\tpytest\n"}


def _runs(command: str) -> dict[str, str]:
    return {"AGENTS.md": f"# Kiln\n\nRun `{command}` before each commit.\n"}


@rule(
    "ST-02",
    "stale-script",
    kinds=PROMPTS,
    severity="warning",
    fix="unsafe",
    applies=is_held_to_the_code,
    summary="A command for npm, pnpm, Yarn, Bun or Composer names a script that no manifest in reach defines.",
    rationale="The command fails, and the agent skips the step or makes up another.",
    remedy="Use the script's present name, or add it to the manifest.",
    provenance=PROVENANCE,
    bad=Example({**_runs("npm run «type-check»"), **_PACKAGE}, fixed=_runs("npm run typecheck")),
    good=Example({**_runs("npm run typecheck"), **_PACKAGE}),
)
def stale_script(file: File) -> Iterator[Problem]:
    return _undefined(file, "script")


@rule(
    "ST-03",
    "stale-target",
    kinds=PROMPTS,
    severity="warning",
    fix="unsafe",
    applies=is_held_to_the_code,
    summary="A command for make, just or task names a target that no manifest in reach defines.",
    rationale="The command fails, and the agent skips the step or makes up another.",
    remedy="Use the target's present name, or define it.",
    provenance=PROVENANCE,
    bad=Example({**_runs("make «unit-test»"), **_MAKEFILE}, fixed=_runs("make unit-tests")),
    good=Example({**_runs("make unit-tests"), **_MAKEFILE}),
)
def stale_target(file: File) -> Iterator[Problem]:
    return _undefined(file, "target")


def _undefined(file: File, noun: str) -> Iterator[Problem]:
    every = invocations(file.view, file.path)
    for each in every:
        if (
            each.runner.noun == noun
            and not each.definition
            and each.reach.likely
            and not _may_work(file, each)
            and _is_written_for_this_code(file, every)
        ):
            yield _problem(file, each, is_sure=_is_sure(file, each))


def _is_written_for_this_code(file: File, every: list[Invocation]) -> bool:
    """A borrowed skill runs the scripts that most projects have. One of ours runs mostly those that are here."""
    if not survey_of(file).may_be_borrowed:
        return True
    is_defined = {each.call.name.text: each.definition is not None for each in every}
    present = sum(is_defined.values())
    return Tally(present, len(is_defined) - present).is_mostly_present


def _may_work(file: File, invocation: Invocation) -> bool:
    runner, command, call, reach, _ = invocation
    is_no_name = re.fullmatch(_STAND_IN, call.name.text) or re.fullmatch(_A_VERSION, call.name.text)
    if is_no_name or _is_prose(file, invocation):
        return True
    first, slash, _ = call.name.text.partition("/")
    if slash and any(runner.offer(file.view, manifest).find(first) for manifest in reach.likely):
        return True  # Short for several, as `bump:patch/minor` is.
    if any(runner.is_provided_otherwise(file.view, manifest, call) for manifest in reach.likely):
        return True
    if _may_run_in_a_submodule(file, call.name.span):
        return True
    beside = (each for each in survey_of(file).code.commands if each.block == command.block)
    return any(each.program in _ELSEWHERE for each in beside) or is_said_to_be_absent(
        file.doc, call.name.span
    )


def _may_run_in_a_submodule(file: File, span: Span) -> bool:
    """The text names one that is not checked out, and so has no manifest to read."""
    if not (folders := absent_submodules(file.view)):
        return False
    around = f"{words_around(file.doc, span)}\n{file.doc.block_at(span.start).of(file.text)}"
    return any(re.search(rf"(?<![\w./-])(?:\./)?{re.escape(folder)}/", around) for folder in folders)


def _is_prose(file: File, invocation: Invocation) -> bool:
    """Several unknown words after a target, or "make sure that it builds" in code that is not marked as shell."""
    command = invocation.command
    if invocation.runner.noun != "target":
        return False
    first, *later = (each for each in invocations(file.view, file.path) if each.command == command)
    unknown = [each for each in later if not each.definition]
    if invocation != first and len(unknown) > 1 and not all(_is_misspelt(file, each) for each in unknown):
        return True
    words = [word.text for word in command.words]
    return not command.is_shell and len(words) > 2 and all(map(str.isalpha, words))


def _reads_as_a_program(file: File, invocation: Invocation) -> bool:
    """As in `pnpm drizzle push`. It may be installed for the whole machine, or come with a dependency."""
    name = invocation.call.name
    if not invocation.call.may_be_a_program or name.text in _USUAL_SCRIPTS or ":" in name.text:
        return False
    following = [word.text for word in invocation.command.words if word.span > name.span]
    return bool(following) and following[0][:1].isalpha() and not _is_misspelt(file, invocation)


def _names_offered(file: File, invocation: Invocation) -> set[str]:
    return {
        name for each in invocation.reach.likely for name in invocation.runner.offer(file.view, each).named
    }


def _is_misspelt(file: File, invocation: Invocation) -> bool:
    known = (*_names_offered(file, invocation), *invocation.runner.verbs)
    return any(is_typo(invocation.call.name.text, name) for name in known)


def _is_sure(file: File, invocation: Invocation) -> bool:
    if not _is_read_whole(file, invocation) or is_a_tools_boilerplate(file.doc, invocation.call.name.span):
        return False
    if is_a_kit(file.view) or _is_defined_in_the_text(file, invocation.call.name.text):
        return False
    if _reads_as_a_program(file, invocation) or _may_be_any_projects(file, invocation):
        return False
    # Where a sentence names several and none is defined, they are as likely another project's.
    line = file.doc.lines.line_at(invocation.call.name.span.start)
    alike = [each for each in invocations(file.view, file.path) if line.holds(each.call.name.span.start)]
    is_foreign = len({each.call.name.text for each in alike}) >= _SEVERAL and not any(
        each.definition for each in alike
    )
    return not survey_of(file).may_be_borrowed and not (is_foreign and not invocation.command.is_shell)


def _may_be_any_projects(file: File, invocation: Invocation) -> bool:
    """Skills, commands and agents also work in other projects, where a plain word such as `build` is defined."""
    is_a_task = file.kind in INVOCABLE or file.kind is Kind.SKILL_FILE
    return is_a_task and invocation.call.name.text.isalpha() and not _is_misspelt(file, invocation)


def _is_read_whole(file: File, invocation: Invocation) -> bool:
    return all(invocation.runner.offer(file.view, each).is_complete for each in invocation.reach.likely)


def _is_defined_in_the_text(file: File, name: str) -> bool:
    """A fence shows what to add to the manifest."""
    definition = re.compile(rf'(?m)^(?:[ \t]*"{re.escape(name)}":|{re.escape(name)}:)')
    return any(definition.search(file.text, *fence.body) for fence in file.doc.fences)


def _problem(file: File, invocation: Invocation, is_sure: bool) -> Problem:
    runner, _, call, reach, _ = invocation
    guesses = _meant(call.name.text, _names_offered(file, invocation))
    fixes = tuple(
        Fix(
            f"Change to {written}", (Edit(call.name.span, written),), manual=not (guesses.is_sure and is_sure)
        )
        for meant in guesses.candidates
        if (written := asking_for(invocation, meant))
    )
    consequence = "so the command fails" if is_sure else "so the command may fail"
    if not _is_read_whole(file, invocation):
        consequence = "unless a part that cannot be read defines it"
    message = f"{reach.likely[0]} has no {runner.noun} named {call.name.text}, {consequence}."
    return Problem(
        call.name.span, message + did_you_mean(*guesses.candidates), fixes, None if is_sure else "info"
    )


def _is_opposite(one: str, other: str) -> bool:
    """`uninstall` is spelt much like `install`, and so is `decrypt` like `encrypt`."""
    stems = {re.sub(r"(?<![a-z])(?:un|de|dis|en)-?(?=[a-z]{3})", "", name) for name in (one, other)}
    return len(stems) == 1


def _meant(written: str, names: set[str]) -> Guesses:
    """A near spelling, or else a name with the same words in it: `test:unit` for `unit`."""
    names = {name for name in names if not _is_opposite(written, name)}
    if (near := guess(written, names, 0.8)).candidates:
        return near
    words = set(re.split(r"[:_-]+", written))
    return Guesses(
        tuple(sorted(name for name in names if words <= set(re.split(r"[:_-]+", name)))[:MOST_GUESSES])
    )
