"""Words that say a thing is not meant to exist. They only ever silence: a finding rests on the tree."""

from __future__ import annotations

import re

from skill_lsp.model.text import Span
from skill_lsp.syntax.document import Document
from skill_lsp.syntax.intent import lead_in

_REACH = 160
_SENTENCE_END = r"(?<!e\.g)(?<!i\.e)(?<!\d)[.!?]\s|[。；！]"
_GONE_OR_FORBIDDEN = r"""(?ix)
    \b(?: removed | deleted | deprecated | retired | dropped | legacy | obsolete | former(?:ly)? | previously | old
        | replace[ds] | superseded | renamed | moved | migrated | no | not | never | don['’]t | doesn['’]t | avoid
        | without | instead | rather\ than | forbidden | banned | anti-?patterns? | gitignored | git-ignored
        | untracked | nicht | kein\w* | pas | jamais | nunca | não | не )\b
    | [❌✗✘🚫⛔] | ~~
    | 不要 | 不得 | 不再 | 不存在 | 不应 | 禁止 | 避免 | 删除 | 刪除 | 移除 | 废弃 | 廢棄 | 反模式 | 旧 | 勿 | 没有
    | 削除 | 廃止 | 금지 | 삭제 | 제거"""
_IMAGINED_OR_PLANNED = r"""(?ix)
    \b(?: e\.g | eg | ex | examples? | for\ instance | such\ as | planned | future | todo | tbd | proposed | upcoming
        | optional | eventually | later | will | would | z\.\ ?b | exemple | ejemplo | exemplo | например )\b
    | 例如 | 比如 | 示例 | 範例 | 例[:：） )] | [(（]如 | [，,]\s*如 | 计划 | 未来 | 可选 | 如果 | 若
    | 予定 | 예[:：시)] | 예정"""
_MADE_LATER = r"""(?ix)
    \b(?: creat(?:e|es|ed|ing) | (?:auto-?|re)?generat(?:e|es|ed|ing) | outputs? | writ(?:es|ten) | saved?
        | adding | new | download(?:s|ed)? | runtime | artifacts? )\b
    | 创建 | 建立 | 新建 | 新增 | 生成 | 输出 | 产物 | 写入 | 作成 | 出力 | 생성"""
_NOT_THE_PRESENT = r"""(?ix)
    \b(?: examples? | planned | future | roadmap | proposed | target | recommended | suggested | templates? | naming
        | deprecated | removed | legacy | history | changelog | recent\ changes | anti-?patterns? | don['’]ts?
        | do\ not | never | avoid | forbidden | bad | wrong | before | new | adding | creating | e\.g )\b
    | [❌🚫] | 示例 | 範例 | 禁止 | 反模式 | 计划 | 规划 | 命名 | 新增 | 推荐 | 建议 | 예시"""


def is_said_to_be_absent(document: Document, span: Span) -> bool:
    """Its sentence, or what introduces its list, marks it as gone, forbidden, imagined or planned."""
    sentence = _sentence_around(document, span)
    if re.search(_GONE_OR_FORBIDDEN, sentence) or re.search(_IMAGINED_OR_PLANNED, sentence):
        return True
    return is_under_a_supposition(document, span)


def is_said_to_be_made(document: Document, span: Span) -> bool:
    return bool(re.search(_MADE_LATER, _sentence_around(document, span)))


def is_under_a_supposition(document: Document, span: Span) -> bool:
    """The heading, or the line that leads into its list or fence, speaks of something other than the present."""
    heading = document.heading_above(span.start)
    fence = next((fence for fence in document.fences if fence.span.holds(span.start)), None)
    lead = lead_in(document, span.start)
    if fence:
        lead = (
            document.text[max(0, fence.span.start - _REACH) : fence.span.start].rstrip().rpartition("\n")[2]
        )
    title = heading.text if heading and heading != document.title else ""
    return bool(re.search(_NOT_THE_PRESENT, _without_code(f"{title}\n{lead}")))


def _sentence_around(document: Document, span: Span) -> str:
    """In a fence, the comments on its line and on the line above."""
    text, line = document.text, document.lines.line_at(span.start)
    if document.zone(span.start) == "fence":
        above = document.lines.line_at(max(0, line.start - 1)).of(text).strip()
        rest = text[span.end : min(line.end, span.end + _REACH)]
        note = "".join(re.split(r"(?:^|\s)(?:#|//|←|<-|—|-\s|\()", rest, maxsplit=1)[1:])
        return _without_code(f"{above[:_REACH] if above.startswith('#') else ''} {note}")
    block = document.block_at(span.start)
    before = document.codeless[max(block.start, span.start - _REACH) : span.start]
    after = document.codeless[span.end : min(block.end, span.end + _REACH)]
    return _without_code(f"{re.split(_SENTENCE_END, before)[-1]} {re.split(_SENTENCE_END, after)[0]}")


def _without_code(text: str) -> str:
    return re.sub(r"(?a)`[^`\n]*`|[\w.-]+/[\w./-]*", " ", text)
