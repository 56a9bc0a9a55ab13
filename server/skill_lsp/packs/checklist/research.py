"""Research items. A file is a research file only within `researches/`, so they need no other detection."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator

from skill_lsp.model import paths
from skill_lsp.model.edits import Fix, Move, insert
from skill_lsp.model.findings import Safety, Severity
from skill_lsp.model.text import Span
from skill_lsp.packs.checklist.files import RESEARCH
from skill_lsp.packs.checklist.gaps import examples
from skill_lsp.packs.checklist.outline import has_section
from skill_lsp.packs.checklist.phases import stated_phases
from skill_lsp.packs.checklist.source import PROVENANCE
from skill_lsp.rules.api import Check, Example, File, NotAssessedError, Problem, Rule, unmarked
from skill_lsp.rules.wording import Phrase, find_section, heading_words, require_english

_PATH = "researches/cider/02_market.md"
_TEXT = "«# Phase 2: Market»\n\nDemand is seasonal.\n"
_PLAIN = unmarked(_TEXT)
_DATE_STUB = "Date: TODO"

_STATISTIC = (
    r"(?<![\d.,])\d[\d.,]{0,20}+ ?(?:%|percent\b|(?:million|billion|trillion)\b)"
    r"|[$€£]\d(?:[\d.,]{0,20}\d)?(?: ?(?:[kmb]n?|million|billion)\b)?"
)
_SOURCED = r"(?i)(?<!no )\bsources?\**:|https?://|\]\(|\]\[|\[\^?\d|\[\^|\[(?:ANALYSIS|UNVERIFIED)\]|\b(?:target|baseline)\b"
_STANDARD = r"(?<![\w/-])(?:ISO|IEC|IEEE|RFC|GOST|ГОСТ|ФЗ|[Ff]ederal [Ll]aw)(?!\w)"
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|янв|фев|мар|апр|ма[йя]|июн|июл|авг|сен|окт|ноя|дек)\w{0,6}\.?"
_DATE = (
    rf"(?i)\b(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[./]\d\d?[./]\d{{4}}|{_MONTH} (?:\d\d?,? )?\d{{4}})(?!\d)"
)
_BASELINE = Phrase("baseline|current|today|as is|as-is|before|from ", "")
_TARGET = Phrase("target|goal|to be|to-be|after|to ", r"(?:(?<! )|(?=\W?\d))")


def _item(
    id: str, name: str, summary: str, rationale: str, remedy: str, bad: Example, good: Example,
    severity: Severity = "info", fix: Safety | None = None, applies: Callable[[File], bool] | None = None,
) -> Callable[[Check | None], Rule]:  # fmt: skip
    return lambda check: Rule(
        id, name, check, {RESEARCH}, severity, summary, rationale, remedy, PROVENANCE, bad, good,
        fix=fix, applies=applies, review=check is None,
    )  # fmt: skip


def _pair(bad: str, good: str) -> tuple[Example, Example]:
    return Example({_PATH: f"{_PLAIN}\n{bad}\n"}), Example({_PATH: f"{_PLAIN}\n{good}\n"})


def _section_check(pattern: str, label: str) -> Check:
    def check(file: File) -> Iterator[Problem]:
        require_english(file)
        if not has_section(file, pattern):
            yield Problem(file.doc.head, f"No {label} section.")

    return check


@_item(
    "RA-01",
    "research-location",
    "A numbered research file lies in `researches/` itself, not in `researches/<slug>/`.",
    "Each research has the same file names, so the next one would overwrite it.",
    "Move it into its research's folder.",
    Example({"researches/02_market.md": _TEXT}),
    Example({_PATH: _PLAIN}),
)
def research_location(file: File) -> Iterator[Problem]:
    if paths.name(paths.parent(file.path)) == "researches":
        yield Problem(file.doc.head, "This file belongs in a folder of its research, researches/<slug>/.")


@_item(
    "RA-02",
    "research-prefix",
    "A research file's name does not start with the two digits of its phase.",
    "Later phases find their input by that number, and a listing shows the files in that order.",
    "Rename the file, or correct the phase that it states. The fix also updates references.",
    Example(
        {"researches/cider/03_market.md": _TEXT}, fixed={"researches/cider/03_market.md": None, _PATH: _PLAIN}
    ),
    Example({_PATH: _PLAIN}),
    fix="unsafe",
)
def research_prefix(file: File) -> Iterator[Problem]:
    name = paths.name(file.path)
    rest = name.lstrip("0123456789")
    digits, stated = name.removesuffix(rest), stated_phases(file)
    if not 0 < len(digits) <= 2 or (len(digits) == 2 and not stated):
        raise NotAssessedError  # Named by a date, or silent on its phase.
    if (wanted := f"{stated[0][0] if stated else int(digits):02}") != digits:
        target = paths.child(paths.parent(file.path), wanted + rest)
        fix = Fix(f"Rename to {wanted}{rest}", operations=(Move(file.path, target),))
        message = f"The name of a file of phase {int(wanted)} starts with {wanted}, not {digits}."
        yield Problem(file.doc.head, message, () if file.view.exists(target) else (fix,))


research_summary = _item(
    "RA-03",
    "research-summary",
    "A research file has no Summary, TL;DR or Executive Summary.",
    "The next phase starts from the conclusions, and should not have to dig for them.",
    "Add `## Summary`.",
    *examples(_PATH, _TEXT, "## Summary\n\nSell in autumn."),
)(_section_check("summary|tl;? ?dr|key (?:findings|takeaways)|abstract", "Summary"))


@_item(
    "RA-04",
    "unsourced-statistic",
    "A statistic in a research file carries neither `— Source: ...` nor a link.",
    "Models invent plausible numbers, and only the source tells them from real ones.",
    "Add the source in the same paragraph, item or row.",
    *_pair("Sales grew by «12%».", "Sales grew by 12% — Source: the growers' yearbook."),
)
def unsourced_statistic(file: File) -> Iterator[Problem]:
    require_english(file)
    document = file.doc
    covered = set()
    for table in document.blocks.tables:
        header, *rows = table.rows(file.text)
        columns = [
            index for index, cell in enumerate(header) if re.search("(?i)source|target|baseline", cell.text)
        ]
        filled = (row for row in rows if any(row[index].text for index in columns if index < len(row)))
        covered |= {document.lines.line_of(row[0].span.start) for row in filled}
    for block in document.inline_blocks:
        found = re.compile(_STATISTIC).search(document.lower_prose, *block)
        if (
            found
            and document.lines.line_of(block.start) not in covered
            and not re.search(_SOURCED, block.of(file.text))
        ):
            yield Problem(Span(*found.span()), "This figure has no source.")


@_item(
    "RA-05",
    "unverified-claim",
    "An `[UNVERIFIED]` mark is left in a research file.",
    "Later phases build on the claim as if it were true.",
    "Verify the claim and cite its source, or remove it.",
    *_pair(
        "Two rivals closed last year «[UNVERIFIED]».", "Two rivals closed last year — Source: the register."
    ),
    severity="warning",
)
def unverified_claim(file: File) -> Iterator[Problem]:
    prose = file.doc.prose
    for match in re.finditer(r"\[UNVERIFIED\]", prose):
        before, after = (
            prose[max(match.start() - 30, 0) : match.start()],
            prose[match.end() : match.end() + 12],
        )
        # Prose about the mark, as in "no [UNVERIFIED] claims remain", is not a use of it.
        is_mention = re.search(r"(?i)\b(?:no|zero|marked|tagged|labell?ed)(?: as| with)? \**$", before)
        if not is_mention and not re.match(r"\** (?:tags?|marks?|markers?)\b", after):
            yield Problem(Span(*match.span()), "This claim is still unverified.")


@_item(
    "RA-06",
    "unmarked-analysis",
    "An analysis section of a research file is not marked `[ANALYSIS]`.",
    "Readers must be able to tell the author's reasoning from sourced fact.",
    "Put `[ANALYSIS]` in the heading or the section.",
    *_pair("«## Analysis»\n\nAutumn looks best.", "## Analysis\n\n[ANALYSIS] Autumn looks best."),
)
def unmarked_analysis(file: File) -> Iterator[Problem]:
    require_english(file)
    judged_until = 0
    for heading in file.doc.headings:
        is_analysis = re.search(r"\b(?:analysis|interpretation|implications)\b", heading_words(heading))
        if is_analysis and heading.level > 1 and heading.span.start >= judged_until:
            judged_until = file.doc.section(heading).end
            if "[ANALYSIS]" not in file.text[heading.span.start : judged_until]:
                yield Problem(heading.span, "This section is not marked [ANALYSIS].")


@_item(
    "RA-08",
    "standard-without-number",
    "A research file cites a law or a standard without its number.",
    "Nobody can look up a requirement in a whole family of standards.",
    "Give the number, as in ISO 27001 or ФЗ-152.",
    *_pair("The plant must meet «ISO» rules.", "The plant must meet ISO 22000."),
)
def standard_without_number(file: File) -> Iterator[Problem]:
    text = file.text
    for match in re.finditer(_STANDARD, file.doc.prose):
        after, before = text[match.end() : match.end() + 30], text[max(match.start() - 6, 0) : match.start()]
        is_numbered = re.match(r"(?:[/ -](?:[A-ZА-Я]{1,5}|No\.?|№))*[\s:*(-]{0,3}№?\d", after) or re.search(
            r"\d ?$", before
        )
        if not is_numbered:
            yield Problem(Span(*match.span()), f"{match[0]} is cited without a number.")


_METRICS = "metrics?|kpis?"


@_item(
    "RA-10",
    "metric-without-range",
    "The metrics of a research file lack a baseline or a target.",
    "Without both, nobody can say afterwards whether anything improved.",
    "Give each metric its value today and the value to reach.",
    *_pair("«## Metrics»\n\nCrates sold.", "## Metrics\n\nCrates sold: baseline 40, target 60."),
    applies=lambda file: find_section(file.doc, _METRICS) is not None,
)
def metric_without_range(file: File) -> Iterator[Problem]:
    require_english(file)
    if heading := find_section(file.doc, _METRICS):
        section = file.doc.section(heading)
        parts = (("baseline", _BASELINE), ("target", _TARGET))
        if missing := [label for label, phrase in parts if not phrase.affirmed(file.doc, section)]:
            yield Problem(heading.span, f"These metrics have no {' and no '.join(missing)}.")


research_limitations = _item(
    "RA-11",
    "research-limitations",
    "A research file has no section on limitations or confidence.",
    "Without it, a guess and a finding look equally certain.",
    "Add `## Limitations` with what was not checked.",
    *examples(_PATH, _TEXT, "## Limitations\n\nOnly one region was surveyed."),
)(
    _section_check(
        "limitations?|confidence|caveats?|uncertaint(?:y|ies)|known gaps", "Limitations or Confidence"
    )
)


@_item(
    "RA-12",
    "research-date",
    "A research file has no date.",
    "Market facts age, and a file's time stamp does not survive a clone.",
    "Add the day of the research. The fix adds the line for you to complete, as only you know the day.",
    Example({_PATH: _TEXT}, fixed={_PATH: _PLAIN.replace("Demand", f"{_DATE_STUB}\n\nDemand")}),
    Example({_PATH: _PLAIN.replace("Demand", "Date: 2026-03-14\n\nDemand")}),
    fix="unsafe",
)
def research_date(file: File) -> Iterator[Problem]:
    if _DATE_STUB in file.text:
        raise NotAssessedError  # U-04 reports the placeholder.
    if not re.search(_DATE, f"{paths.name(file.path)} {file.text}"):
        require_english(file)
        fixes = []
        if title := file.doc.title:
            gap = "" if file.text[title.span.end : title.span.end + 2] in ("", "\n", "\n\n") else "\n"
            fixes.append(Fix("Add a line for the date", (insert(title.span.end, f"\n\n{_DATE_STUB}{gap}"),)))
        yield Problem(file.doc.head, "This research has no date.", tuple(fixes))


for_review = (
    _item(
        "RA-07",
        "companies-exist",
        "A company that a research file names does not exist.",
        "Models invent plausible companies.",
        "Look each one up, and link to its site or its entry in a register.",
        *_pair("Several large presses buy apples.", "[Orchard Press](https://example.com) buys apples."),
    )(None),
    _item(
        "RA-09",
        "competitors-are-real",
        "A competitor in a research file is invented, or does not compete.",
        "A position against imaginary rivals is worth nothing.",
        "Check that each one sells to the same customers, and cite where you saw it.",
        *_pair("Competitor A is cheaper.", "[Orchard Press](https://example.com/prices) is cheaper."),
    )(None),
    _item(
        "RA-13",
        "written-in-phase",
        "A research file was written after its phase, not during it.",
        "Notes made afterwards justify the decision instead of informing it.",
        "Write each file before its phase's checkpoint.",
        *_pair("Reconstructed after the launch.", "Approved at the checkpoint of phase 2."),
    )(None),
)
