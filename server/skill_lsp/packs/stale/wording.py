"""Words that say a thing is not meant to exist. They only ever silence: a finding rests on the tree."""

from __future__ import annotations

import re
from typing import NamedTuple

from skill_lsp.model.text import Span
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.intent import column_title, lead_in

_REACH = 160
_SENTENCE_END = r"(?<!e\.g)(?<!i\.e)(?<!\d)[.!?][*_]*\s|[。；！]"
_ABSENT_ON_EITHER_SIDE = r"""(?ix)
    \b(?: removed | deleted | deprecated | retired | dropped | obsolete | former(?:ly)? | previously | superseded | legacy
        | replaced | renamed | moved | forbidden | banned | anti-?patterns?
        | git-?ignored | in\ \.gitignore | used\ to\ (?:be|serve|live) | untracked | upstream
        | planned | future | todo | tbd | proposed | upcoming | optional | eventually | no\ longer | not\ yet | no\ such
        | (?:not|n['’]t) \ (?:exist|available|present|built|committed|tracked|defined|implemented|configured|in\ th) \w*
        | (?:if|when|once) \ (?:\w+\ ){0,4} (?:exists?|available|present|added|defined|configured|implemented|needed|applicable)
        | (?:single|specific|one)\ test | specific\ (?:\w+\ )?file | if\ any | as\ needed | reserved | empty\ for\ now
        | arriv(?:es|ing)\ in | placeholder | only\ while | temporary | ephemeral | existiert | vorhanden | (?:si|se)\ exist\w+
        | removid[oa] | eliminad[oa] | supprimée? | entfernt
        | (?:in|from|of) \ (?:the\ )? (?!this\b|the\b|our\b) (?:\S+\ ){1,2} (?:mono)?repo(?:sitory)?(?![\w\ -]{0,2}root) )\b
    | [❌✗✘🚫⛔] | ~~ | \( (?:phase|milestone|sprint|v) \ ? \d+ \+? \)
    | (?: [(（] | ^\W* ) (?: to\ be\ added | [需待]添加 ) \W*$
    | 不再 | 不存在 | 未(?:发现|找到) | [已被][删刪移]除 | 废弃 | 廢棄 | 反模式
    | 上游 | 尚未 | 待[实创建] | 计划中 | 未来 | 可选 | [若如]有
    | 不在[時时] | 占位 | [预預]留 | [(（]原 | 原[来先本] | (?<=\s) there \W*$
    | не\ существ | удал[её]н | устарел
    | 場合 | あれば | 削除 | 廃止 | 禁止 | 予定 | 금지 | 삭제 | 제거 | 예정 | 없"""
_ABSENT_AFTER = r"""(?ix)
    ^\W* (?: (?:was|were)\ )? (?: merged | split | folded | absorbed | consolidated ) \ into\b
    | ^\W* (?: is\ )? (?: currently | still | mostly )\ empty\b | (?:当前|目前|暂时?)(?:基本)?为空"""
_ABSENT_BEFORE = r"""(?ix)
    \b(?: no | not | never | \w+n['’]t | avoid | without | instead | rather\ than | old | legacy | was | replaces
        | e\.g | eg | ex | examples? | for\ instance | such\ as | (?<!-)like | will | would
        | nicht | kein\w* | pas | jamais | nunca | não | не | z\.\ ?b | exemple | ejemplo | exemplo | например )\b
    | \b (?! (?:project|repo|repository|app|package|module|skill|it|that|here) ['’] ) \w+['’]s \W*$
    | \b defaults? \W*$ | 不[要得应是] | 避免 | [删刪移]除 | 旧 | 勿 | 没有 | 例 | [(（，,]\s*如 | 如果 | 若
    | 是否 | [(（而并]非\W*$ | 예[:：시)]"""
_MADE_BEFORE = r"""(?ix)
    \b(?: creat(?:e|es|ed|ing) | (?:auto-?|re)?generat(?:e|es|ed|ing) | outputs? | writ(?:es|ten) | saved?
        | symlink | adding | new | download(?:s|ed)? | runtime | artifacts? | produces | compiled )\b | \b binary \W*$
    | 创建 | 建立 | 新建 | 新增 | 生成 | 输出 | 产物 | 写入 | 保存"""
_MADE_AFTER = r"""(?ix)
    \b(?: created | (?:auto-?|re)?generated | written | downloaded | derived\) | create\ it | at\ run\ ?time | new\) )
    | 生成 | 产物 | 作成 | 追加 | 出力 | 생성 | 추가"""
_LISTS_WHAT_TO_MAKE = r"""(?ix)
    \b(?: deliverables? | outputs? | creates? | writes? | generates? | produces? | go(?:es)?\ in )\b
    | 产出 | 输出 | 交付 | 成果物 | 산출물"""
_NOT_THE_PRESENT = r"""(?ix)
    \b(?: examples? | planned | future | roadmap | proposed | recommended | suggested | naming
        | (?:target|intended|desired|ideal) \ (?:\w+\ )? (?:structure|layout|architecture|state)
        | deprecated | removed | legacy | changelog | recent\ changes | anti-?patterns? | don['’]ts?
        | do\ not | never | avoid | forbidden | bad | wrong | (?:in)?correct | new | adding | creating | e\.g | if | when\ you
        | resolved | fixed | prior\ to | previously | used\ to\ be | history | historical | (?:pr|issue)\ \#?\d+
        | (?:each|every)\ \w+\ (?:follows|should|must) | typical\ (?:\w+\ )?(?:layout|structure)
        | instead\ of | rather\ than | (?:created|generated)\ by )\b
    | \n\W* (?:over|not) \W*$
    | [❌🚫] | 示例 | 範例 | 禁止 | 反模式 | 计划 | 规划 | 命名 | 新增 | 推荐 | 建议 | 예시 | целев | планир | пример"""
_A_PLAN = r"""(?ix)
    \b(?: planned | roadmap | proposed | (?:target|future|desired) \ (?:\w+\ )? (?:structure|layout|architecture) )
    | \w\ (?:cible|objetivo|alvo)\b | \bziel(?:arch|strukt) | целев | 规划 | 目标(?:架构|结构|目录)"""
_A_LESSON = (
    r"(?i)\b(?:examples?|naming|(?:adding|creating|add|create|writing) (?:an? )?new|tutorial|walkthrough)\b"
)
_PRESCRIBES = r"(?i)\b(?:(?:must|should) (?:live|go|be)|go(?:es)? (?:in|into|under)|belongs?|put|place|move|promote|extract)\b"
_ORDERS_A_LAYOUT = r"""(?imx)
    ^\W* organi[sz]e\b | \b(?: follow | use | keep ) \ (?:this|the\ following) \ (?:\w+\ )? (?:structure|layout|pattern)
    | \b(?: should | must ) \ (?: follow | look | have | be\ (?:organi[sz]ed|structured|laid) )"""
_AN_ALTERNATIVE = r"\W*[(（](?:(?:or|ou|oder|o|или)\b|或|または|또는)|(?<=/)` (?:or|或) "
_ENDS_IN_A_REMOVAL = r"(?:, |\)|\band ).*\bwere (?:all |both )?(?:deleted|removed)\b"
_MARKS_A_GROUP = r"(?i)[#/\s]*(?:[❌✗✘🚫]|(?:future|planned)\b)"
_DEEPEST_HEADING = 7
_GIVES_A_PLACE = r"""(?ix)
    (?: ^ | [:：→>|=] | ['’]s | \b(?: in | at | under | inside | into | from | via | with | to | is | are | of | on | for
        | see | read | run | use[sd]? | using | check | edit | update | follow | open | the | this | file | folder | directory
        | dans | en | em | im | unter | siehe | в | см ) | [\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7af] )
    [\s`*_(（"'.-]* $"""
_EARLIER_IN_A_ROW = r"(?:`[^`\n]*`|\S+/\S*)[\s,、，+&]*(?:\b(?:and|or)\s+)?`?$"
_NAMES_A_REPOSITORY = (
    r"(?:^|[\s|(])`?[A-Za-z][\w-]*/[\w.-]*[\w-]`?\s+[-–—:]\s+`?$|github\.com/[\w-]+/[\w.-]+\W*$"
)


class _Sentence(NamedTuple):
    before: str
    after: str


def is_said_to_be_absent(document: Document, span: Span) -> bool:
    """Its sentence, or what introduces its list, marks it as gone, forbidden, imagined or planned."""
    before, after = _sentence_around(document, span)
    if re.search(_ABSENT_ON_EITHER_SIDE, f"{before} {after}") or re.search(_ABSENT_BEFORE, before):
        return True
    if re.search(_ABSENT_AFTER, after):
        return True
    has_an_alternative = re.compile(_AN_ALTERNATIVE).match(document.text, span.end, span.end + 10)
    if has_an_alternative or _is_a_second_guess(document, span):
        return True  # One of several choices.
    is_fenced = document.zone(span.start) == "fence"
    if is_fenced and _is_in_a_marked_group(document, span):
        return True
    if not is_fenced and _is_among_things_removed(document, span):
        return True
    is_introduced_so = re.search(_NOT_THE_PRESENT, _introduction(document, span))
    return bool(is_introduced_so) or _is_under(_A_PLAN, document, span)


def _is_in_a_marked_group(document: Document, span: Span) -> bool:
    """In a fence, a cross or a "Future:" holds for the lines under it, up to a blank one."""
    before = document.text[max(0, span.start - 2 * _REACH) : span.start]
    group = re.split(r"\n\n|```.*\n", before)[-1]
    return bool(re.match(_MARKS_A_GROUP, group))


def _is_among_things_removed(document: Document, span: Span) -> bool:
    """A long sentence may list many before it comes to its verb."""
    rest = document.codeless[span.end : min(document.block_at(span.start).end, span.end + 5 * _REACH)]
    return bool(re.search(_ENDS_IN_A_REMOVAL, re.split(_SENTENCE_END, rest)[0], re.DOTALL))


def _is_a_second_guess(document: Document, span: Span) -> bool:
    """As in "`src/a.py` or `lib/a.py`"."""
    name = re.escape(span.of(document.text).rpartition("/")[2])
    before = document.text[max(0, span.start - _REACH) : span.start]
    return bool(name and re.search(rf"[`/]{name}`? or `?$", before))


def is_in_a_lesson(document: Document, span: Span) -> bool:
    """Somewhere under a heading such as "Adding a new route", whose steps go through a made-up case."""
    return _is_under(_A_LESSON, document, span)


def _is_under(words: str, document: Document, span: Span) -> bool:
    """A section such as "Target architecture" holds for its subsections too."""
    level = _DEEPEST_HEADING
    for heading in reversed([each for each in document.headings if each.span.start < span.start]):
        if 1 < heading.level < level and re.search(words, heading.text):
            return True
        level = min(level, heading.level)
    return False


def is_given_as_a_place(document: Document, span: Span) -> bool:
    """A label, a preposition or a verb leads up to it, or to the row of paths that it stands in."""
    start = max(document.block_at(span.start).start, span.start - _REACH)
    before = document.text[start : span.start]
    if re.search(_NAMES_A_REPOSITORY, before):
        return False
    before = re.split(_SENTENCE_END, before)[-1]
    while earlier := re.search(_EARLIER_IN_A_ROW, before.rstrip("`")):
        before = before[: earlier.start()]
    return bool(re.search(_GIVES_A_PLACE, before))


def is_prescribed(document: Document, span: Span) -> bool:
    """Its sentence says where things are to go, and not where they are."""
    return bool(re.search(_PRESCRIBES, _sentence_around(document, span).before))


def is_introduced_as_an_order(document: Document, span: Span) -> bool:
    return bool(re.search(_ORDERS_A_LAYOUT, _introduction(document, span)))


def is_introduced_as_a_step(document: Document, span: Span) -> bool:
    return bool(re.search(r"(?i)\b(?:run|execute)\b", _introduction(document, span)))


def is_said_to_be_made(document: Document, span: Span) -> bool:
    before, after = _sentence_around(document, span)
    if re.search(_MADE_BEFORE, before) or re.search(_MADE_AFTER, after):
        return True
    is_listed = document.zone(span.start) != "fence"
    titles = f"{_introduction(document, span)}\n{column_title(document, span.start)}"
    return is_listed and bool(re.search(_LISTS_WHAT_TO_MAKE, titles))


def _introduction(document: Document, span: Span) -> str:
    """The heading, and the line that leads into its list, table or fence."""
    heading = document.heading_above(span.start)
    title = heading.text if heading and heading != document.title else ""
    lead = lead_in(document, span.start)
    if fence := next((fence for fence in document.fences if fence.span.holds(span.start)), None):
        lead = (
            document.text[max(0, fence.span.start - _REACH) : fence.span.start].rstrip().rpartition("\n")[2]
        )
    return _without_code(f"{title}\n{lead}")


def _sentence_around(document: Document, span: Span) -> _Sentence:
    """In a fence, the comment on the line above and the one on its own line."""
    text, line = document.text, document.lines.line_at(span.start)
    if document.zone(span.start) == "fence":
        above = document.lines.line_at(max(0, line.start - 1)).of(text).strip()[:_REACH]
        rest = text[span.end : min(line.end, span.end + _REACH)]
        note = "".join(re.split(r"(?:^|\s)(?:#|//|←|<-|—|-\s|\()", rest, maxsplit=1)[1:])
        return _Sentence(_without_code(above if above.startswith("#") else ""), _without_code(note))
    block = document.block_at(span.start)
    before = document.codeless[max(block.start, span.start - _REACH) : span.start]
    after = document.codeless[span.end : min(block.end, span.end + _REACH)]
    return _Sentence(
        _without_code(re.split(_SENTENCE_END, before)[-1]), _without_code(re.split(_SENTENCE_END, after)[0])
    )


def _without_code(text: str) -> str:
    text = re.sub(r"(?i)\b(create|add|write)/(?=modify|update|edit|change)", r"\1 or ", text)
    return re.sub(r"(?a)`[^`\n]*`|[\w.-]+/[\w./-]*", " ", text)
