"""Writing a path so that it reads back as the same path, in the style of the reference it replaces."""

from __future__ import annotations

import re

from skill_lsp.syntax.markdown.references import Reference


def escape_target(reference: Reference, old: str, path: str) -> str:
    """The text for `reference.target_span`, which now holds `old`."""
    if reference.zone == "data":
        quoted = re.match(r'(\$\{?\w+\}?)\\"', old)
        text = path.replace("\\", "\\\\").replace('"', '\\"')
        return quoted[0] + text[len(quoted[1]) :] if quoted and text.startswith(quoted[1]) else text
    if reference.kind == "import":
        return path.replace(" ", "\\ ")
    if reference.kind != "link":
        return path
    unsafe = "%#?<>" if reference.form == "angle" and "%20" not in old else r"%#?<>()\s"
    variable = re.match(r"<[\w-]+>/", path)
    encodes_letters = re.search("%[C-Fc-f][0-9A-Fa-f]", old)
    pattern = f"[{unsafe}]|[^\\x00-\\x7f]" if encodes_letters else f"[{unsafe}]"
    head = variable[0] if variable else ""
    if re.search(r"\\[()]", old) and not re.search(r"[%#?<>\s]", path):
        return re.sub(r"[()]", r"\\\g<0>", path)
    if "(" in old and re.fullmatch(r"(?:[^()]|\([^()]*\))*", path):
        pattern = pattern.replace("()", "")
    return head + re.sub(pattern, _percent_encoded, path[len(head) :])


def escape_anchor(old: str, anchor: str) -> str:
    """The text for `reference.anchor_span`, which now holds `old`."""
    lead = "user-content-" if old.startswith("user-content-") else ""
    return lead + (re.sub(r"[^\x00-\x7f]", _percent_encoded, anchor) if "%" in old else anchor)


def _percent_encoded(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode("utf-8", "surrogateescape"))
