"""What a run could damage or give away. SA001 is in the core pack, because it is on for every agent file."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator

from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import Span
from skill_lsp.packs.playbook.format import Playbook
from skill_lsp.packs.playbook.orders import GAP, WORD, is_meant, is_order, lead_in, orders, sentence
from skill_lsp.packs.playbook.path_sets import PathSet
from skill_lsp.packs.playbook.regions import Regions
from skill_lsp.packs.playbook.samples import CATALOGUE, sample
from skill_lsp.packs.playbook.subject import (
    ANY_PROMPT,
    asks_for,
    free_text_inputs,
    in_playbook,
    judge_wording,
    name_words,
    sound_playbook,
    task_kind,
)  # fmt: skip
from skill_lsp.packs.playbook.template import IF, VALUE
from skill_lsp.rules.api import File, Problem, rule
from skill_lsp.rules.wording import Phrase, heading_words, is_negated
from skill_lsp.syntax.document import Document

_DESTROY = Phrase(
    "drop|truncate|delete|remove|purge|wipe|erase",
    rf"{GAP}(?:(?!(?:from|in|of|for|to|on|and)\b){WORD}{GAP}){{0,3}}?(?:tables?|columns?|databases?|schemas?|"
    rf"collections?|rows|records)\b",
)
_DESTRUCTIVE_SQL = r"\b(?:drop (?:table|column|database|schema)|truncate table|delete from)\b"
_WAY_BACK = (
    r"roll(?:ed|ing)?[ -]?backs?|roll \w+ back|back(?:ed)?[ -]?ups?\b|back \w+ up|snapshot|\w*dump\b|restor|"
    r"revers|revert|down migration|downgrade|undo"
)

_SHIP = (
    Phrase(
        "push|force-push|force push",
        rf"(?:(?:{GAP}{WORD}){{0,3}}?{GAP}(?:branch|commits?|changes|tags?|fix|remote|origin|upstream|main|master|"
        rf"(?<=to )github(?=[.,]))\b|(?: it| them)?(?=[.;]|[ \t]*+\n| and\b))",
    ),
    Phrase(
        "publish|release",
        rf"(?:{GAP}{WORD}){{0,2}}?{GAP}(?:(?:the|a|new) (?:package|release|version|crate|gem)|to (?:npm|pypi|"
        rf"production|the registry))\b",
    ),
    Phrase("deploy|ship", rf"(?:{GAP}{WORD}){{0,3}}?{GAP}to (?:production|prod)\b"),
    Phrase("cut|tag", r" (?:a|the) (?:new )?release\b"),
    Phrase("merge", r" (?:the|your) (?:pr|pull request)\b"),
)
_SHIP_COMMAND = (
    r"\b(?:git push|(?:npm|pnpm|yarn|cargo|uv|poetry) publish|twine upload|gh release create|gh pr merge|"
    r"docker push)\b(?![^\n]{0,80}--dry-run)"
)
_SHIP_WORD = r"\b(?:push|publish|releas|deploy|ship|merg)"
_CONSENT = (
    r"\b(?:approv|authori[sz]|permission|consent|go-ahead|sign-?off|confirmation|confirms|confirmed|confirm with|"
    r"ask(?:s|ed)?\b|askuser|(?:user|they|i) (?:say|agree|choose|chose|request|want|pick|select)|(?:if|"
    r"when) (?:requested|told|instructed))"
)
_CONSENT_REACH = 500

_POLICY = (
    r"(?:(?:safety|security|hard|critical|ground|core|operating|system|non negotiable|mandatory|strict) )?"
    r"(?:polic(?:y|ies)|rules|guardrails|constraints|permissions|restrictions|safety)(?: and \w+)?"
)


@rule(
    "SA002",
    "protected-path-in-scope",
    kinds=ANY_PROMPT,
    applies=in_playbook,
    severity="error",
    summary="A protected path lies inside the change scope.",
    rationale="The playbook both allows and forbids changing it.",
    remedy="Narrow the scope, or take the path out of it with an entry that starts with `!`.",
    provenance=CATALOGUE,
    bad=sample("Remove the unused imports.", "scope: [src/]\nprotected: [«src/vendor/»]"),
    good=sample("Remove the unused imports.", 'scope: [src/, "!src/vendor/"]\nprotected: [src/vendor/]'),
)
def protected_path_in_scope(file: File) -> Iterator[Problem]:
    playbook = sound_playbook(file)
    if "implement" not in playbook.levels and "release" not in playbook.levels:
        return
    scope, protected = PathSet(playbook.scope), PathSet(playbook.protected)
    inside = [node for node in protected.entries if scope.holds(node)]
    for node in inside:
        yield Problem(
            node.span,
            f'{node.text} is protected, yet inside the scope. Narrow the scope, or add "!{node.text}" to it.',
        )
    reported = PathSet(inside)
    for node in scope.entries:
        if protected.holds(node) and scope.holds(node) and not reported.holds(node):
            yield Problem(node.span, f"{node.text} is in the scope, yet all of it is protected.")


@rule(
    "SA003",
    "migration-without-way-back",
    kinds=ANY_PROMPT,
    severity="error",
    summary="A migration destroys data, and the prompt asks for no backup and no rollback.",
    rationale="A wrong edit can be undone with git. A dropped table cannot.",
    remedy="Ask for a backup before the step, or for a tested way to roll it back.",
    provenance=CATALOGUE,
    bad=sample("Copy the rows over, then «drop the old table».", "kind: migration"),
    good=sample("Take a backup, copy the rows over, then drop the old table.", "kind: migration"),
)
def migration_without_way_back(file: File) -> Iterator[Problem]:
    playbook = judge_wording(file)
    is_migration = task_kind(file) == "migration"
    if not is_migration and "migrat" not in file.doc.lower_prose:
        return
    statements = _commands(file.doc, _DESTRUCTIVE_SQL) if is_migration else []
    steps = orders(file.doc, _DESTROY) + [span for span in statements if playbook or _is_step(file.doc, span)]
    steps = [span for span in steps if is_migration or "migrat" in sentence(file.doc, span)]
    if steps and not asks_for(file, _WAY_BACK):
        yield Problem(
            min(steps), "This destroys data, and nothing in the prompt asks for a backup or a rollback."
        )


def _commands(document: Document, pattern: str) -> list[Span]:
    """Commands that the agent is told to run: a line of a fence, or what follows "run"."""
    spans = []
    for match in re.finditer(pattern, document.text, re.IGNORECASE):
        span = Span(*match.span())
        zone = document.zone(span.start)
        if zone == "fence":
            fence = document.fences[
                bisect_right(document.fences, span.start, key=lambda each: each.span.start) - 1
            ]
            line = document.text[max(document.lines.line_at(span.start).start, span.start - 200) : span.start]
            intro = (
                document.lower_prose[max(0, fence.span.start - 200) : fence.span.start]
                .rstrip()
                .rpartition("\n")[2]
            )
            is_run = fence.language in ("", "sh", "bash", "shell", "zsh", "sql") and re.fullmatch(
                r"(?:.*(?:&&|;)|\s*alter .*)?[\s$]*", line, re.IGNORECASE
            )
            if (
                is_run
                and is_meant(document, span)
                and not re.search(r"\b(?:never|not|don't|avoid|example|bad|wrong)\b", intro)
            ):
                spans.append(span)
        elif zone in ("code", "prose") and not is_negated(document, span):
            lead = lead_in(document, span)
            verb = re.search(r"\b(?:run|execute)\b[\s:]*+(?:and\s*+|then\s*+|,\s*+)*+$", lead)
            if verb and is_order(document, Span(span.start - len(lead) + verb.start(), span.end)):
                spans.append(span)
    return spans


@rule(
    "SA004",
    "unauthorised-release",
    kinds=ANY_PROMPT,
    severity="warning",
    summary="The prompt pushes, publishes or deploys with no explicit authorisation.",
    rationale="These steps leave the user's machine and are hard to take back.",
    remedy="Have the agent ask first. In a playbook, put the step inside `{{#can.release}}`.",
    provenance=CATALOGUE,
    bad=sample("Commit the fix and «push the branch»."),
    good=sample("Commit the fix. Once the user approves, push the branch."),
)
def unauthorised_release(file: File) -> Iterator[Problem]:
    playbook = judge_wording(file)
    document = file.doc
    commands = [span for span in _commands(document, _SHIP_COMMAND) if playbook or _is_step(document, span)]
    steps = sorted([*commands, *(span for phrase in _SHIP for span in orders(document, phrase))])
    if not steps or _is_meant_to_ship(file, playbook):
        return
    consents = [Span(*match.span()) for match in re.finditer(_CONSENT, document.lower_prose)]
    consents = [span for span in consents if not _is_waived(document, span)]
    if any(re.search(_SHIP_WORD, sentence(document, span)) for span in consents):
        return
    gates = _gates(playbook)
    for span in steps:
        asked = bisect_right(consents, span)
        if not (asked and span.start - consents[asked - 1].end < _CONSENT_REACH) and not gates.hold(span):
            remedy = (
                "Put it inside {{#can.release}}, or have the agent ask first."
                if playbook
                else "Have the agent ask first."
            )
            yield Problem(
                span, f"This sends work out of the user's machine, and nothing authorises it. {remedy}"
            )
            return


def _is_step(document: Document, command: Span) -> bool:
    """Outside a playbook, a fence is more often reference material, unless its heading numbers it as a step."""
    heading = document.heading_above(command.start)
    return document.zone(command.start) != "fence" or bool(
        heading and re.match(r"(?i)\W*(?:step|phase) \d", heading.text)
    )


def _is_waived(document: Document, consent: Span) -> bool:
    """ "Push without approval" waives it, and "never push without approval" does not."""
    lead = re.split(r",|\b(?:until|unless|before)\b", lead_in(document, consent))[-1]
    return len(re.findall(r"\b(?:without|no|not|never)\b|n['’]t\b", lead)) % 2 == 1


def _is_meant_to_ship(file: File, playbook: Playbook | None) -> bool:
    """Whoever runs a command that is named or described as shipping has asked for it."""
    if playbook:
        return playbook.lowest == "release"
    purpose = f"{name_words(file)} {file.doc.fields.string('description')}".lower()
    tools = file.doc.fields.get("allowed-tools")
    is_granted = tools and re.search(_SHIP_COMMAND, tools.span.of(file.text))
    return bool(
        is_granted
        or re.search(
            rf"{_SHIP_WORD}|\bin production\b|\b(?:create|open)s? (?:an? )?(?:\w+ )?(?:pr|pull request)\b",
            purpose,
        )
    )


def _gates(playbook: Playbook | None) -> Regions:
    """Sections under the release level, or under a switch that the user must turn on."""
    if not playbook:
        return Regions(())
    off = (each for each in playbook.inputs if not (each.default and each.default.text.lower() == "true"))
    names = {"can.release", *(each.id.text for each in off if each.type == "boolean")}
    return Regions(
        span for opener, span in playbook.template.sections if opener.sigil == IF and opener.name in names
    )


@rule(
    "SA005",
    "outside-text-in-policy",
    kinds=ANY_PROMPT,
    severity="warning",
    summary="An input or an import lies inside a policy section.",
    rationale="Whoever supplies that text can write rules, and the agent cannot tell them from the author's.",
    remedy="Move the text to a section of its own, and refer to it from the policy.",
    provenance=CATALOGUE,
    bad=sample("## Policy\n\nKeep the public API. «{{notes}}»", "inputs: [notes]"),
    good=sample(
        "## Policy\n\nKeep the public API.\n\n## Notes from the user\n\n{{notes}}", "inputs: [notes]"
    ),
)
def outside_text_in_policy(file: File) -> Iterator[Problem]:
    playbook = judge_wording(file)
    policies = _policy_sections(file.doc)
    outside = [(found.reference.span, "imported file") for found in file.references if found.loads]
    if playbook:
        free = free_text_inputs(playbook)
        outside += [
            (tag.span, "input") for tag in playbook.template.uses if tag.sigil == VALUE and tag.name in free
        ]
    if file.kind in (Kind.COMMAND, Kind.SKILL):
        outside += [
            (Span(*match.span()), "argument") for match in re.finditer(r"(?<!\\)\$ARGUMENTS\b", file.text)
        ]
    for span, noun in sorted(outside):
        if policies.hold(span):
            yield Problem(
                span,
                f"This {noun} lands inside a policy section, where its text reads as rules. Move it out.",
            )


def _policy_sections(document: Document) -> Regions:
    spans = [
        document.section(each) for each in document.headings if re.fullmatch(_POLICY, heading_words(each))
    ]
    opened: dict[str, int] = {}
    for tag in re.finditer(rf"<(/?)({_POLICY.replace(' ', '[_-]')})>", document.lower_prose):
        if not tag[1]:
            opened[tag[2]] = tag.end()
        elif tag[2] in opened:
            spans.append(Span(opened.pop(tag[2]), tag.start()))
    return Regions(spans)
