"""Frontmatter that works in one host, and breaks or means nothing in another."""

from __future__ import annotations

import re
from collections.abc import Iterator

from skill_lsp.hosts.api import Host
from skill_lsp.hosts.entries import Cause, Loads
from skill_lsp.hosts.registry import modelled_hosts
from skill_lsp.loading.hosts_in_use import owner_of
from skill_lsp.loading.readers import Reading
from skill_lsp.model import paths
from skill_lsp.model.edits import CreateFile, Edit, Fix
from skill_lsp.model.findings import Severity
from skill_lsp.model.kinds import INVOCABLE, Kind
from skill_lsp.model.text import Span
from skill_lsp.packs.loading.field_fixes import correcting
from skill_lsp.packs.loading.samples import DOCUMENTED, OBSERVED, SHARED_SKILL, USES_CODEX, with_fields
from skill_lsp.rules.api import Example, File, Problem, rule
from skill_lsp.rules.readings import hosts_do, in_use, names_of_hosts, own_readings, rejections

_MANUAL = "disable-model-invocation"
_GEMINI_AGENT = ".gemini/agents/notes.md"


@rule(
    "HL-07",
    "rejected-by-host",
    kinds=INVOCABLE,
    severity="warning",
    fix="unsafe",
    stops_loading=True,
    absorbs=("LD-12",),
    applies=lambda file: file.doc.format == "markdown" and bool(file.text.strip()),
    summary="A host in use drops a skill, a command or an agent for its frontmatter. It is an error in that "
    "host's own folder.",
    rationale="Hosts differ in what they accept. Gemini CLI rejects an agent with Claude Code's `color`, and its "
    "`tools: Read, Grep` stops OpenCode from starting.",
    remedy="Change the field as the message says.",
    provenance=f"{OBSERVED}; {DOCUMENTED}",
    bad=Example(
        {_GEMINI_AGENT: with_fields("«color»: blue")}, fixed={_GEMINI_AGENT: with_fields("# color: blue")}
    ),
    good=Example({_GEMINI_AGENT: with_fields("max_turns: 5")}),
)
def rejected_by_host(file: File) -> Iterator[Problem]:
    by_field: dict[str, list[Reading]] = {}
    for reading in rejections(file):
        if not _is_left_to_the_core(file, reading):
            by_field.setdefault(reading.entry.reason.field, []).append(reading)
    for field, readings in by_field.items():
        if not field and (problem := _long_closer(file, readings)):
            yield problem
            continue
        sentences = dict.fromkeys(_sentence(file, readings, each) for each in readings)
        message = " ".join((*sentences, readings[0].entry.reason.remedy))
        # Through a symlink, other hosts may read the fields that this one rejects.
        is_only_reader = (
            all(each in readings or each.entry.loads is Loads.NEVER for each in own_readings(file))
            and owner_of(file.path) is readings[0].host
        )
        fixes = correcting(file.doc, readings[0].entry.reason.corrections) if is_only_reader else ()
        yield Problem(_place(file, field, readings[0]), message, fixes, _severity(file, readings))


def _long_closer(file: File, readings: list[Reading]) -> Problem | None:
    """The host only knows that it found no frontmatter, or a faulty one that runs on to the next `---`."""
    frontmatter = file.doc.frontmatter
    if not frontmatter or any(each.entry.reason.cause is not Cause.BAD_FRONTMATTER for each in readings):
        return None
    closer = Span(frontmatter.content.end, frontmatter.span.end)
    if frontmatter.fault or not closer.of(file.text).startswith("----"):
        return None
    hosts = [each.host for each in readings]
    message = (
        f"{hosts_do(hosts, 'drops', 'drop')} this {file.kind}. Close its frontmatter with just three dashes."
    )
    fix = Fix("Shorten to ---", (Edit(closer, "---"),))
    return Problem(closer, message, (fix,), _severity(file, readings))


def _is_left_to_the_core(file: File, reading: Reading) -> bool:
    """Where the file has a schema, LD-02 and LD-05 report what is unparsable or missing, and name these hosts."""
    cause, frontmatter = reading.entry.reason.cause, file.doc.frontmatter
    has_no_fields = not frontmatter and file.kind is Kind.AGENT
    if has_no_fields and (paths.stem(file.path).isupper() or owner_of(file.role.seen_as) is not reading.host):
        return True  # A document among the agents.
    if file.host.schema_for(file.role) is None:
        return False
    is_sound = frontmatter is not None and not frontmatter.fault and not frontmatter.span.start
    return cause is Cause.MISSING_FIELD or (cause is Cause.BAD_FRONTMATTER and not is_sound)


def _sentence(file: File, readings: list[Reading], reading: Reading) -> str:
    reason = reading.entry.reason
    if reading.host.name in reason.text:
        return reason.text
    hosts = [host for host, entry in readings if entry.reason.text == reason.text]
    verb = hosts_do(hosts, "drops", "drop") if reason.is_confirmed else f"{names_of_hosts(hosts)} may drop"
    return f"{verb} this {file.kind}. {reason.text}"


def _place(file: File, field: str, reading: Reading) -> Span:
    frontmatter = file.doc.frontmatter
    if pair := file.doc.fields.pair(field):
        return pair[0].span
    is_unparsable = reading.entry.reason.cause is Cause.BAD_FRONTMATTER
    return frontmatter.fault.span if is_unparsable and frontmatter and frontmatter.fault else file.doc.head


def _severity(file: File, readings: list[Reading]) -> Severity:
    certain = [host for host, entry in readings if entry.reason.is_confirmed]
    return "error" if owner_of(file.role.seen_as) in certain else "warning" if certain else "info"


_POLICY_NAME, _POLICY_TEXT = next(
    filter(None, (host.manual_skill_file for host in modelled_hosts().values()))
)
_WITH_POLICY = {paths.child(paths.parent(SHARED_SKILL), _POLICY_NAME): _POLICY_TEXT}


@rule(
    "HL-08",
    "manual-skill-not-manual",
    kinds={Kind.SKILL},
    severity="warning",
    fix="unsafe",
    applies=lambda file: file.doc.fields.is_true(_MANUAL),
    summary="A skill sets `disable-model-invocation`, which a host in use does not read.",
    rationale="That host's model may still start the skill by itself, as for a release or a deployment.",
    remedy="For Codex, set `policy.allow_implicit_invocation: false` in the skill's `agents/openai.yaml`. For other "
    "hosts, say in the description that it is used only on request.",
    provenance=DOCUMENTED,
    bad=Example({SHARED_SKILL: with_fields(f"«{_MANUAL}»: true"), **USES_CODEX}, fixed=_WITH_POLICY),
    good=Example({SHARED_SKILL: with_fields(f"{_MANUAL}: true"), **_WITH_POLICY, **USES_CODEX}),
)
def manual_skill_not_manual(file: File) -> Iterator[Problem]:
    hosts = [host for host, entry in own_readings(file) if entry.loads is Loads.LISTED]
    if not hosts or not (pair := file.doc.fields.pair(_MANUAL)):
        return
    message = f"{hosts_do(hosts, 'ignores', 'ignore')} {_MANUAL}, so the model may still start this skill by itself."
    host = next((each for each in hosts if each.manual_skill_file), None)
    if not host or not host.manual_skill_file:
        yield Problem(pair[0].span, message, severity="info")
        return
    name, text = host.manual_skill_file
    path = paths.child(paths.parent(file.path), name)
    fix = Fix(f"Create {name}", operations=(CreateFile(path, text),))
    message += f" {host.name} needs {' '.join(text.split())} in the skill's {name}."
    yield Problem(pair[0].span, message, () if file.view.exists(path) else (fix,))


_SKILL = ".claude/skills/notes/SKILL.md"
_PROSE_FIELDS = ("description", "when_to_use")


@rule(
    "HL-09",
    "frontmatter-ends-early",
    kinds=INVOCABLE | {Kind.RULE},
    severity="warning",
    fix="unsafe",
    absorbs=("HL-07",),
    summary="Three dashes stand inside the frontmatter, where Claude Code takes them for its end.",
    rationale="The rest of that value and every later field are lost, and become part of the body.",
    remedy="Write a dash (—) or two hyphens.",
    provenance=OBSERVED,
    bad=Example(
        {_SKILL: with_fields(description="Drafts notes «---» use for a release.")},
        fixed={_SKILL: with_fields(description="Drafts notes -- use for a release.")},
    ),
    good=Example({_SKILL: with_fields(description="Drafts notes. Use for a release.")}),
)
def frontmatter_ends_early(file: File) -> Iterator[Problem]:
    frontmatter = file.doc.frontmatter
    if not frontmatter or not frontmatter.closed or "---" not in frontmatter.content.of(file.text):
        return
    readers = [host for host, entry in own_readings(file) if entry.reason.cause is not Cause.FOREIGN]
    possible = [file.host] if file.host in in_use(file) or not file.view.settings.hosts else []
    hosts = [host for host in dict.fromkeys((*possible, *readers)) if host.ends_frontmatter_at_any_dashes]
    runs = [Span(*match.span()) for match in re.compile("-{3,}").finditer(file.text, *frontmatter.content)]
    if not hosts or not (lost := _lost_after(file, hosts[0], runs[0].start)):
        return
    message = f"{hosts_do(hosts, 'ends', 'end')} the frontmatter at these dashes, and so loses {lost}."
    is_prose = all(_is_a_dash_in_prose(file, run) for run in runs)
    fixes = (Fix("Write two hyphens", tuple(Edit(run, "--") for run in runs)),) if is_prose else ()
    yield Problem(runs[0], message, fixes, "info" if file.role.is_unloaded_copy else "warning")


def _is_a_dash_in_prose(file: File, run: Span) -> bool:
    """In a path, a command or a table, the number of dashes may matter."""
    values = filter(None, map(file.doc.fields.get, _PROSE_FIELDS))
    value = next((each for each in values if each.span.holds(run.start)), None)
    if not value or file.text.count("`", value.span.start, run.start) % 2:
        return False
    return file.text[run.start - 1].isspace() and file.text[run.end].isspace()


def _lost_after(file: File, host: Host, offset: int) -> str:
    """Of the fields that the host reads."""
    schema = host.schema_of(file.kind)
    pairs = [pair for pair in file.doc.fields.pairs if schema and pair[0].text in schema.fields]
    cut = [f"the rest of {key.text}" for key, value in pairs if key.span.start <= offset < value.span.end]
    return ", ".join((*cut, *(key.text for key, _ in pairs if key.span.start > offset)))
