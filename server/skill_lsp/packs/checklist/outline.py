"""Which sections a file has, under any of their usual names."""

from __future__ import annotations

import re

from skill_lsp.rules.api import File, once_a_check

OVERVIEW = r"overview|purpose|introduction|objective|what (?:it|this)(?: \w+)? does|about(?:$|(?=\n)| this)"
ANTI_PATTERNS = "anti ?patterns?|pitfalls?|mistakes|gotchas?|red flags|avoid|not to|don['’]?ts"
USAGE = "quick ?start|usage|getting started|how to use|when to (?:use|activate)|invocation"
DEPENDENCIES = "dependenc(?:y|ies)|pre ?requisites?|requirements|requires|installation"
_LABEL = r"\n(?:<([A-Za-z_-]{1,40})>|\*\*([^*\n]{1,40})(?::\*\*|\*\*(?::|\n)))"


@once_a_check
def _outline(file: File) -> str:
    document = file.doc
    labels = re.findall(_LABEL, document.prose) if "\n**" in file.text or "\n<" in file.text else []
    names = [*(heading.text for heading in document.headings), *map("".join, labels)]
    return "\n".join(names).lower().replace("-", " ").replace("_", " ")


def has_section(file: File, pattern: str) -> bool:
    """Whether a heading, a bold label or a prompt tag holds these lower-case words. Hyphens count as spaces."""
    outline = _outline(file)
    # A pattern that starts with a word boundary is tried at every character, which is several times slower.
    starts = (match.start() for match in re.finditer(rf"(?:{pattern})\b", outline))
    return any(not outline[start - 1 : start].isalnum() for start in starts)
