"""A description decides whether a skill is ever used: it is all that the model sees when it chooses."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import combinations
from zlib import crc32

from skill_lsp.db.facts import Extract, Facts, FactTable
from skill_lsp.db.stages import LINK_UP
from skill_lsp.db.view import View, remembered
from skill_lsp.model import paths
from skill_lsp.model.findings import Related
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import FILE_START, Span
from skill_lsp.packs.core.samples import INSTALLED_SKILL, SKILL_DOCS, SKILL_SPEC, with_fields
from skill_lsp.resolve.missing_path import is_in_sample
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.wording import in_english, words_of
from skill_lsp.syntax.document import Document

_FILLER = frozenset(
    "a an the this that these my your our it its is are be of for to with and or in on at by as all any some "  # noqa: SIM905
    "you me i can will do does doing use uses used using when whenever need needs needed user users asks should "
    "help helps helping helper helpful assist assists assistant assistance handle handles provide provides "
    "perform performs work works useful general generic various many misc miscellaneous other simple basic "
    "new custom sample example default short brief stuff thing things something anything everything task tasks "
    "skill skills agent agents subagent claude ai tool tools utility utilities purpose description what goes here "
    "etc tbd foo bar".split()
)
_PLACEHOLDER = (
    r"[\[<({]*(?:TODO|FIXME)(?:[:\])]|$| - )|(?i:replace (?:this )?with (?:a |the |your )?description)"
)
_RETIRED = r"(?i)\W*(?:deprecated|obsolete|superseded)(?:[:.\])]| [-–—] | by\b)"
_VARIABLE = r"\{\{|\$\{|<%"
"""An installer fills it in."""
_OCCASION = (
    r"\b(?:when\w*|if|whether|before|after|during|while|upon|once|unless|any ?time|every time|each time"
    r"|trigger\w*|activat\w+|invok\w+|auto\w*[ -]load\w*|proactively|ask(?:s|ed|ing)?|requests?|mention\w*|keywords?"
    r"|use(?:d|ful)?(?: (?:this|it|skill|only|also|first))* (?:for|to|in|on|at|with|as|instead)|use cases?|applies to"
    r"|(?:load|read|apply|run)(?: (?:this|it))? (?:for|on)"
    r"|(?:ideal|best|perfect|suitable|designed|intended|essential|required) for|for (?:\w+ly )?\w+ing|for (?:any|all|every))\b"
    r"|^for\b|[.;] for\b|\"[^\"]+\""
)
_FOREIGN_WORDS = frozenset(
    "wenn und eine bei quand lorsque pour avec cuando quando para una uma wanneer voor een gdy untuk".split()  # noqa: SIM905
)
"""A description may be in the users' language above a body in English."""
_FEWEST_WORDS_COMPARED = 4
_ALIKE_SHARE = 0.8
_MOST_COMPARED = 5


def _subject_words(document: Document) -> frozenset[str]:
    fields = document.fields
    return frozenset(words_of(f"{fields.string('description')} {fields.string('when_to_use')}")) - _FILLER


_SUBJECT = Extract(
    "description-words", LINK_UP, _subject_words, lambda document: sorted(_subject_words(document))
)
_SKETCHES = FactTable[bool]("description-sketch", LINK_UP)
"""By listing and sketch: the skills whose descriptions may be alike."""


def _is_chosen_by_description(file: File) -> bool:
    fields = file.doc.fields
    is_read = file.doc.frontmatter is not None and bool(fields.string("description").strip())
    is_offered = not fields.is_true("disable-model-invocation") and not file.role.is_unloaded_copy
    is_retired = re.match(_RETIRED, fields.string("description"))
    return is_read and is_offered and not is_retired and not is_in_sample(file.role)


def _description_key(file: File) -> Span:
    pair = file.doc.fields.pair("description")
    return pair[0].span if pair else file.doc.head


def _sketches(file: File) -> list[str]:
    """Each three of the four least word hashes. Near copies share one, so no listing is compared pair by pair."""
    hashes = sorted(crc32(word.encode("utf-8", "replace")) for word in _subject_words(file.doc))
    if len(hashes) < _FEWEST_WORDS_COMPARED:
        return []
    listing = paths.parent(paths.parent(file.role.seen_as))
    return [f"{listing}:{sum(three):x}" for three in combinations(hashes[:_FEWEST_WORDS_COMPARED], 3)]


def description_facts(file: File) -> Facts:
    if file.kind is not Kind.SKILL or not _is_chosen_by_description(file):
        return {}
    return _SUBJECT.entry(file.path, file.doc) | _SKETCHES.entries(_sketches(file), True)


def _skill(description: str, key: str = "description") -> str:
    return with_fields("name: notes", f"{key}: {description}")


_GOOD = "Drafts release notes from merged pull requests. Use when preparing a release."


@rule(
    "DS-01",
    "empty-description",
    kinds={Kind.SKILL, Kind.AGENT},
    severity="warning",
    applies=_is_chosen_by_description,
    absorbs=("DS-02", "DS-03"),
    summary="A description names no subject, or is still a placeholder.",
    rationale="The model chooses by the description alone, so it will never have a reason to choose this one.",
    remedy="Say what it does and when to use it, in the words that a user would type.",
    provenance=SKILL_SPEC,
    bad=Example({INSTALLED_SKILL: _skill("Helps with stuff", "«description»")}),
    good=Example({INSTALLED_SKILL: _skill(_GOOD)}),
)
def empty_description(file: File) -> Iterator[Problem]:
    consequence = f"so the model has no reason to choose this {file.kind}"
    if re.match(_PLACEHOLDER, file.doc.fields.string("description").strip()):
        yield Problem(_description_key(file), f"The description is still a placeholder, {consequence}.")
    elif not _subject_words(file.doc) and not re.search(_VARIABLE, file.doc.fields.string("description")):
        yield Problem(_description_key(file), f"The description names no subject, {consequence}.")


@rule(
    "DS-02",
    "description-without-occasion",
    kinds={Kind.SKILL},
    severity="info",
    applies=_is_chosen_by_description,
    summary="A skill's description never says when to use it.",
    rationale="The model has to match a request to the description, and passes over skills that only say what they are.",
    remedy='Add a sentence such as "Use when preparing a release". For a skill that only you start, set '
    "`disable-model-invocation`.",
    provenance=SKILL_DOCS,
    bad=Example({INSTALLED_SKILL: _skill("Drafts release notes.", "«description»")}),
    good=Example({INSTALLED_SKILL: _skill(_GOOD)}),
)
def description_without_occasion(file: File) -> Iterator[Problem]:
    fields = file.doc.fields
    description = fields.string("description").lower()
    if any(fields.get(key) for key in ("when_to_use", "paths", "globs", "argument-hint")):
        return  # The first three give the occasion, and the last shows that the user starts it.
    if fields.is_true("user-invocable") or _shows_how_it_is_typed(file):
        return
    has_foreign_letters = any(char.isalpha() for char in description if not char.isascii())
    is_foreign = has_foreign_letters or not _FOREIGN_WORDS.isdisjoint(words_of(description))
    if not is_foreign and not re.search(f"{_OCCASION}|{_VARIABLE}", description) and in_english(file):
        message = 'The description never says when to use this skill. Add a sentence that starts "Use when".'
        yield Problem(_description_key(file), message)


def _shows_how_it_is_typed(file: File) -> bool:
    """It takes arguments, or writes its own name as a command."""
    name = re.escape(paths.name(paths.parent(file.role.seen_as)))
    return bool(re.search(rf"\$ARGUMENTS|(?:^|[\s`(])/(?:[\w-]+:)?{name}(?![\w/.-])", file.text))


@remembered
def _first_with_sketch(view: View, sketch: str) -> list[str]:
    return sorted(view.facts(_SKETCHES, sketch))[:_MOST_COMPARED]


def _are_alike(view: View, path: str, other: str) -> bool:
    """Skills from one mould are told apart by the word that also names them, such as a language."""
    name = view.document(path).fields.string("name")
    if name and name == view.document(other).fields.string("name"):
        return False  # That they clash is the fault.
    ours, theirs = view.extract(_SUBJECT, path), view.extract(_SUBJECT, other)
    names = "".join(words_of(paths.name(paths.parent(path)) + paths.name(paths.parent(other))))
    is_told_apart = any(word[:4] in names for word in ours ^ theirs)
    # In another language than the names, nothing shows which word tells them apart.
    share = _ALIKE_SHARE if all(map(str.isascii, ours | theirs)) else 1
    is_alike = not is_told_apart and len(ours & theirs) >= share * len(ours | theirs)
    return is_alike and not _differ_as_their_names_do(view, path, other)


def _differ_as_their_names_do(view: View, path: str, other: str) -> bool:
    """As `reply` and `reply-all` do by a small word, and "frontend, not backend" and its twin by their order."""
    names = [set(words_of(paths.name(paths.parent(each)))) for each in (path, other)]
    telling = (names[0] ^ names[1]) - {"a", "an", "the"}
    descriptions = (view.document(each).fields.string("description") for each in (path, other))
    ours, theirs = ([word for word in words_of(text) if word in telling] for text in descriptions)
    return list(dict.fromkeys(ours)) != list(dict.fromkeys(theirs))


_TWIN = ".claude/skills/changes/SKILL.md"


@rule(
    "DS-03",
    "alike-descriptions",
    kinds={Kind.SKILL},
    severity="warning",
    applies=_is_chosen_by_description,
    absorbs=("DS-02",),
    summary="Two skills in one listing have nearly the same description.",
    rationale="The model cannot tell them apart, so which one it uses is chance.",
    remedy="Say in each what sets it apart, or merge them.",
    provenance=SKILL_DOCS,
    bad=Example(
        {
            INSTALLED_SKILL: _skill(_GOOD, "«description»"),
            _TWIN: with_fields("name: changes", f"description: {_GOOD}"),
        }
    ),
    good=Example(
        {
            INSTALLED_SKILL: _skill(_GOOD),
            _TWIN: with_fields("name: changes", "description: Lists open changes. Use when reviewing."),
        }
    ),
)
def alike_descriptions(file: File) -> Iterator[Problem]:
    view = file.view
    candidates = {path for sketch in _sketches(file) for path in _first_with_sketch(view, sketch)} - {
        file.path
    }
    if twin := next((path for path in sorted(candidates) if _are_alike(view, file.path, path)), None):
        message = (
            f"The skill {paths.name(paths.parent(twin))} has nearly the same description, "
            "so the model cannot tell which to use."
        )
        yield Problem(
            _description_key(file), message, related=(Related(twin, FILE_START, "The other skill"),)
        )
