"""Agent items: the contract between an agent and its orchestrator, and its name."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.index.names import names_ending
from skill_lsp.model import paths
from skill_lsp.model.edits import Edit, Fix
from skill_lsp.model.findings import Related
from skill_lsp.model.kinds import Kind
from skill_lsp.model.text import FILE_START
from skill_lsp.packs.checklist.facts import WRITERS, named_paths, writer_key
from skill_lsp.packs.checklist.gaps import Item, examples, gap_rules
from skill_lsp.packs.checklist.outline import has_section
from skill_lsp.packs.checklist.source import PROVENANCE
from skill_lsp.packs.checklist.template import template_item
from skill_lsp.resolve.referrers import REFERRERS
from skill_lsp.rules.api import Example, File, Problem, rule, unmarked
from skill_lsp.rules.wording import Phrase, require_english

_AGENT = ".claude/agents/link-checker.md"
_TEXT = "---\nname: link-checker\ndescription: Checks links.\n---\n\n«# Link checker»\n\nYou find dead links in the docs.\n"

_NUMBER = r"(?:\d+|one|two|three|four|five|ten|twenty|thirty)"
_UNIT = r"(?:seconds?|secs?|minutes?|mins?|hours?|turns?|tool calls?|iterations?|attempts?|rounds?|retries|tokens|dollars)"
_AMOUNT = rf"[^.\n]{{0,24}}?\b{_NUMBER}k?[ -](?:\w+ )?{_UNIT}\b"
_BOUNDS = (
    Phrase("within |at most |no more than |up to |stop after |max", _AMOUNT),
    Phrase("timeout|limit|budget", rf"\**(?::| of| is)[* ]*[$\d]|{_AMOUNT}"),
)
_LIMITED = r"(?:(?<=only {0})|(?<=never {0})|(?<=not {0})|(?<=n't {0})|(?<=may {0})|(?<=can {0}))\b"
_SCOPE = (
    Phrase("read", r"[- ]only\b|s\**(?::| only\b)"),
    Phrase("write", rf"s?\**(?::| only\b)|{_LIMITED.format('write')}"),
    *(Phrase(verb, _LIMITED.format(verb)) for verb in ("modify", "edit", "touch")),
)
_FORMAT = Phrase(
    "return|respond|reply|output|report|answer",
    r"s?\b(?:\**:| format\b|[^.\n]{0,40}?\b(?:json|yaml|markdown|table|list|format|one line)\b)",
)
_FAILURE = (
    Phrase(
        "if |when |should ",
        r"[^.\n]{0,80}?\b(?:fails?|errors? out|cannot|can't|unable|unavailable|not found|stuck|blocked|times out)\b",
    ),
    Phrase("on failure|on error|in case of failure|in case of error"),
)
_CONSUMERS = "orchestrator|caller|coordinator|parent agent|main agent|calling agent"
_HANDOVER = (
    Phrase(
        _CONSUMERS,
        r"\b[^.\n]{0,60}?\b(?:(?:use|read|merge|parse|consume|combine|collect|receive|decide)s?|will)\b",
    ),
    Phrase("by ", rf"(?:(?<=ed by )|(?<=read by ))[^.\n]{{0,30}}?(?:{_CONSUMERS}|agent|command)\b"),
)
_AGENT_TOOL = Phrase("agent tool|task tool")
_MODEL = Phrase("opus|sonnet|haiku|gpt|gemini|model", r"(?<!model)|(?<=this model)| choice| selection|\**:")
_REASON = r"\b(?:because|since|suffic\w+|enough|needs?|needed|requires?|chosen|reason|rationale|for (?:speed|cost))\b"
_EXCLUSIVE = Phrase("exclusive|sole |only this agent|only you ", "")
_GENERIC = (
    r"(?:(?:my|new|the|test|temp|sub|ai|agent|helper|worker|assistant|bot|default|untitled|foo"
    r"|\d++|[a-z](?![a-z]))[-_ ]*+)++"
)


def _states_purpose(file: File) -> bool:
    """A sentence stands near the top, rather than only lists, tables or code."""
    document = file.doc
    if has_section(file, "purpose|mission|(?:your )?role"):
        return True
    end = document.headings[2].span.start if len(document.headings) > 2 else len(file.text)
    opening = (span.of(document.prose) for span in document.blocks.paragraphs if span.start < end)
    return any(
        not re.match(r"\s|[-*+] |\d+[.)] ", text) and len(text.split(None, 4)) >= 4 for text in opening
    )


def _justifies_model(file: File) -> bool:
    document = file.doc
    field = document.fields.get("model")
    if field and re.match(
        r"\s+#\s*\S", file.text[field.span.end : document.lines.line_at(field.span.end).end]
    ):
        return True
    for span in _MODEL.find(document)[:50]:
        around = document.lower_prose[max(span.start - 100, 0) : span.start].rpartition("\n")[2]
        around += document.lower_prose[span.start : span.end + 160].partition("\n")[0]
        names_one = field or not document.lower_prose.startswith("model", span.start)
        if names_one and re.search(_REASON, around):
            return True
    return False


def _says(file: File, *phrases: Phrase) -> bool:
    return any(phrase.occurs(file.doc) for phrase in phrases)


def _affirms(file: File, *phrases: Phrase) -> bool:
    return any(phrase.affirmed(file.doc) for phrase in phrases)


def _has_field(file: File, *names: str) -> bool:
    return any(file.doc.fields.get(name) for name in names)


contract = gap_rules(
    Kind.AGENT,
    "This agent states no {}.",
    Item(
        "AT-01",
        "agent-purpose",
        "purpose",
        _states_purpose,
        "An agent does not open with a sentence on its purpose.",
        "The body is its whole system prompt: it never sees its own description.",
        "Start with one sentence on what the agent is for.",
        Example({_AGENT: _TEXT.replace("You find dead links in the docs.", "- Open each page.")}),
        Example({_AGENT: unmarked(_TEXT)}),
    ),
    Item(
        "AT-03",
        "agent-scope",
        "read and write scope",
        lambda file: (
            _has_field(file, "tools", "disallowedTools")
            or has_section(file, "scope|permissions|isolation|boundaries")
            or _says(file, *_SCOPE)
        ),
        "An agent does not state what it may read and write.",
        "It then has every tool, and may change what another agent is working on.",
        "Set `tools`, or say which paths it reads and writes.",
        *examples(_AGENT, _TEXT, "You are read-only."),
    ),
    Item(
        "AT-04",
        "agent-output",
        "output format",
        lambda file: (
            has_section(
                file,
                "outputs?|deliverables?|returns?|(?:response|report|result) (?:format|structure|template)",
            )
            or _affirms(file, _FORMAT)
        ),
        "An agent does not state its output format.",
        "Its final message is all that the orchestrator gets, and would have another shape each time.",
        "Describe the result, or give a template.",
        *examples(_AGENT, _TEXT, "Return a table of page and link."),
    ),
    Item(
        "AT-06",
        "agent-failure",
        "failure handling",
        lambda file: (
            has_section(
                file,
                r"on failure|(?:failure|error) (?:handling|protocol|recovery)|fallbacks?|escalation|stop conditions",
            )
            or _says(file, *_FAILURE)
        ),
        "An agent does not say what to do on failure.",
        "An agent with no way to report failure tends to report success.",
        "Say what to return when it cannot finish.",
        *examples(_AGENT, _TEXT, "If a page cannot be read, say so and go on."),
    ),
    Item(
        "AT-05",
        "agent-bound",
        "time or turn bound",
        lambda file: _has_field(file, "maxTurns", "max_turns", "timeout_mins") or _says(file, *_BOUNDS),
        "An agent has no time, turn or cost bound.",
        "Nobody watches it, so one that is stuck keeps spending.",
        "Set `maxTurns`, or say when to stop.",
        *examples(_AGENT, _TEXT, "Stop after 20 turns."),
    ),
    Item(
        "AT-02",
        "agent-model",
        "reason for its model",
        _justifies_model,
        "An agent does not name its model with a reason.",
        "The model sets its cost and its quality, and without the reason nobody dares to change it.",
        "Set `model`, and give the reason in a comment after it or in the body.",
        Example({_AGENT: _TEXT}),
        Example(
            {_AGENT: unmarked(_TEXT).replace("links.\n---", "links.\nmodel: haiku  # simple look-ups\n---")}
        ),
    ),
    Item(
        "AT-08",
        "agent-handover",
        "use of its output",
        lambda file: (
            has_section(file, "hand ?offs?|handover|downstream consumers?") or _affirms(file, *_HANDOVER)
        ),
        "An agent does not say how the orchestrator uses its output.",
        "An agent that knows what its result is for leaves in what matters.",
        "Say who reads the result and what they do with it.",
        *examples(_AGENT, _TEXT, "The orchestrator uses your list to open issues."),
    ),
    Item(
        "AT-10",
        "agent-invocation",
        "example call",
        lambda file: (
            any(call in file.text for call in ("Agent(", "Task(", "subagent_type"))
            or _AGENT_TOOL.occurs_in(file.doc.fields.string("description"))
            or _affirms(file, _AGENT_TOOL)
        ),
        "An agent shows no invocation through the Agent tool.",
        "A sample call shows the orchestrator what to put in the prompt.",
        "Show one call, in the body or in the description.",
        *examples(_AGENT, _TEXT, '```\nAgent(subagent_type="link-checker", prompt="Check docs/")\n```'),
    ),
)

_OTHER_WRITER = {
    ".claude/agents/editor.md": "---\nname: editor\ndescription: Edits.\n---\n\nWrite to `out/links.md`.\n"
}


@rule(
    "AT-07",
    "agent-exclusive-path",
    kinds={Kind.AGENT},
    severity="hint",
    when=template_item("AT-07"),
    summary="An agent claims exclusive access to a path that another agent of its folder writes.",
    rationale="Run side by side, they overwrite each other's work.",
    remedy="Give each agent a path of its own.",
    provenance=PROVENANCE,
    bad=Example(
        {_AGENT: f"{unmarked(_TEXT)}\nYou have exclusive access to `«out/links.md»`.\n", **_OTHER_WRITER}
    ),
    good=Example(
        {_AGENT: f"{unmarked(_TEXT)}\nYou have exclusive access to `out/dead.md`.\n", **_OTHER_WRITER}
    ),
)
def agent_exclusive_path(file: File) -> Iterator[Problem]:
    require_english(file)
    claims = {file.doc.lines.line_of(span.start) for span in _EXCLUSIVE.affirmed(file.doc)}
    for reference in named_paths(file) if claims else ():
        if file.doc.lines.line_of(reference.span.start) in claims:
            others = sorted(set(file.view.facts(WRITERS, writer_key(file, reference.target))) - {file.path})
            if others:
                related = tuple(Related(path, FILE_START, "Writes there too") for path in others[:5])
                yield Problem(reference.span, f"{paths.name(others[0])} writes here too.", related=related)


def _is_generic(name: str) -> bool:
    return re.fullmatch(_GENERIC, name[:100].lower()) is not None


@rule(
    "AT-09",
    "agent-name",
    kinds={Kind.AGENT},
    severity="hint",
    fix="unsafe",
    when=template_item("AT-09"),
    summary="An agent's name, such as `helper` or `agent-2`, does not say what it does.",
    rationale="Users and orchestrators pick an agent by its name.",
    remedy="Name it after its job, or `Phase N Role`. The fix takes the file's name or title, if nothing calls the agent yet.",
    provenance=PROVENANCE,
    bad=Example(
        {_AGENT: unmarked(_TEXT).replace("name: link-checker", "name: «agent-2»")},
        fixed={_AGENT: unmarked(_TEXT)},
    ),
    good=Example({_AGENT: unmarked(_TEXT)}),
)
def agent_name(file: File) -> Iterator[Problem]:
    field, stem = file.doc.fields.get("name"), paths.name(file.path).partition(".")[0]
    name = field.text if field and field.text else stem
    if not _is_generic(name):
        return
    title = file.doc.title.text if file.doc.title else ""
    candidates = ("-".join(re.findall(r"[a-z0-9]+", text.lower()))[:64].strip("-") for text in (stem, title))
    better = next((each for each in candidates if each[:1].isalpha() and not _is_generic(each)), None)
    fixes: tuple[Fix, ...] = ()
    if field and field.text and better and not file.view.facts(REFERRERS, file.path):
        is_free = all(other.path == file.path for other in names_ending(file.view, better))
        fixes = (Fix(f"Rename to {better}", (Edit(field.inner, better),)),) if is_free else ()
    yield Problem(
        field.span if field else file.doc.head, f'The name "{name}" does not say what this agent does.', fixes
    )
