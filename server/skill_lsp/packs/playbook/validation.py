"""Each kind of task has a check without which its result cannot be trusted."""

from __future__ import annotations

from collections.abc import Iterator, Mapping

from skill_lsp.packs.playbook.orders import orders_to_change
from skill_lsp.packs.playbook.samples import CATALOGUE, sample
from skill_lsp.packs.playbook.subject import ANY_PROMPT, asks_for, judge_wording, task_kind
from skill_lsp.rules.api import File, NotAssessedError, Problem, Rule

_TEST = r"tests?\b|testing\b|tested\b|tdd\b|pytest|jest\b|vitest|rspec|test_command"
_BUILD = (
    r"builds\b|(?:the|a|run|npm|yarn|pnpm|cargo|go|gradle) build\b|build (?:it|and|the project|passes|succeeds)|"
    r"rebuild|compil|type-?check|tsc\b|build_command|make (?:check|all)"
)
_REPRODUCTION = (
    r"reproduc|repro\b|replicat|recreate|regression|failing tests?|tests? (?:that|which) fails?|"
    r"trigger the (?:bug|failure|error)"
)
_LOCKFILE = r"lock[ -]?files?|\w+[.-]lock\b|go\.sum|shrinkwrap"
_INSTALL = r"(?:re)?install|npm ci\b|uv sync|go mod (?:tidy|download)|cargo fetch"
_BROWSER = (
    r"browsers?\b|playwright|cypress|puppeteer|selenium|screenshots?|e2e\b|end-to-end|chrom(?:e|ium)\b|firefox|"
    r"safari|devtools"
)
_SOURCES = (
    r"evidence|cves?\b|cit(?:e|es|ed|ing|ations?)\b|sources\b|quot(?:e|es|ing)\b|line[ _-]?(?:numbers?|ranges?|references?)|"
    r"(?:file|path)\w*\W{1,4}(?:and |with |the )*line|file[ _-]?(?:paths?|names?|references?)|locations?\b|"
    r"\w+\.[a-z]{1,4}:(?:\d|l?n|line)|file\**:|lines? \d|(?:which|what|the) (?:files|commands) (?:that )?you"
)


def _needs(
    rule_id: str, name: str, kind: str, task: str, steps: Mapping[str, str], summary: str, rationale: str,
    remedy: str, body: str, addition: str,
) -> Rule:  # fmt: skip
    """`steps` maps what must be asked for to a pattern that shows it."""

    def check(file: File) -> Iterator[Problem]:
        playbook = judge_wording(file)
        missing = [step for step, pattern in steps.items() if not asks_for(file, pattern)]
        if (
            missing
            and not playbook
            and (_hands_over(file) or (kind == "bugfix" and not orders_to_change(file.doc)))
        ):
            raise NotAssessedError
        if missing:
            subject = f"This is {task}" if playbook and playbook.kind else f"By its name this is {task}"
            yield Problem(
                file.doc.head, f"{subject}, and it asks for no {' and no '.join(missing)}. {remedy}"
            )

    return Rule(
        rule_id, name, check, ANY_PROMPT, "warning", summary, rationale, remedy, CATALOGUE,
        bad=sample(f"«# Task»\n\n{body}", f"kind: {kind}"),
        good=sample(f"# Task\n\n{body} {addition}", f"kind: {kind}"),
        applies=lambda file: task_kind(file) == kind,
    )  # fmt: skip


def _hands_over(file: File) -> bool:
    """The missing step may be in an agent, a tool, a skill or a file that the prompt passes the work to."""
    return any(call in file.text for call in ("subagent_type", "mcp__")) or any(
        reference.kind == "name" or (resolution.target or "").endswith(".md") or resolution.miss
        for reference, resolution in file.references
        if resolution.target != file.path
    )


RULES = (
    _needs(
        "VA001", "bugfix-without-reproduction", "bugfix", "a bug fix",
        {"reproduction or regression test": _REPRODUCTION},
        summary="A bug fix has no step that reproduces the bug or guards against its return.",
        rationale="A fix for a bug that was never seen to fail may fix nothing.",
        remedy="Ask for a test that fails before the fix and passes after it.",
        body="Find the cause of the crash and mend it.",
        addition="First reproduce it in a failing test.",
    ),
    _needs(
        "VA002", "implementation-without-check", "implementation", "an implementation",
        {"build or test": f"{_TEST}|{_BUILD}"},
        summary="An implementation is never built or tested.",
        rationale="The agent will hand over code that has never run.",
        remedy="Ask for the build or the tests to be run.",
        body="Add the export button.",
        addition="Then run the tests.",
    ),
    _needs(
        "VA003", "dependency-change-unchecked", "dependency", "a dependency change",
        {"lockfile update": _LOCKFILE, "install": _INSTALL, "build": f"{_BUILD}|{_TEST}|build\\b"},
        summary="A dependency change lacks a lockfile, install or build check.",
        rationale="A changed manifest proves nothing until the new versions are resolved, installed and built.",
        remedy="Ask for the lockfile to be updated, a clean install and a build.",
        body="Raise the version in the manifest.",
        addition="Update the lockfile, install afresh and run the build.",
    ),
    _needs(
        "VA004", "frontend-without-browser", "frontend", "a front-end flow",
        {"check in a browser": _BROWSER},
        summary="A front-end flow is never tried in a browser.",
        rationale="Unit tests pass on a page that is blank, or whose button cannot be reached.",
        remedy="Ask for the flow to be walked through in a browser.",
        body="Add the address form to the checkout.",
        addition="Walk through it in a browser.",
    ),
    _needs(
        "VA005", "inspection-without-sources", "inspect", "an inspection",
        {"source for its findings": _SOURCES},
        summary="An inspection does not have to say where its findings come from.",
        rationale="A finding with no file, line or command behind it cannot be told from an invented one.",
        remedy="Ask for the file and line, or the command and output, behind each finding.",
        body="List the slow queries.",
        addition="Cite the file and line of each.",
    ),
)  # fmt: skip
