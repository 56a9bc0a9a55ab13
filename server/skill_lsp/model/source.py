"""A file's text, and how to turn it back into the bytes that it came from."""

from __future__ import annotations

import codecs
import re
from typing import NamedTuple

MAX_FILE_BYTES = 2 * 1024 * 1024
LEGACY = "windows-1252"
TOO_LARGE = "is larger than 2 MiB"

_BOMS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
_STRAY_BYTE = re.compile("[\udc80-\udcff]")


class Source(NamedTuple):
    text: str
    """What rules see: LF endings and no BOM. Lines and columns are those of `raw`."""
    raw: str
    """As saved: its own line endings, with bytes that are not UTF-8 kept as surrogates."""
    encoding: str = "utf-8"
    bom: bool = False
    fault: str = ""
    """Why there is no text, worded to follow "The file"."""

    def with_raw(self, raw: str) -> Source:
        return Source(_normalise(raw), raw, self.encoding, self.bom)

    def as_utf8(self, read_as: str = LEGACY) -> Source:
        """Raises `UnicodeDecodeError` if the bytes are not in the encoding `read_as`."""
        if read_as == LEGACY:
            # Byte by byte, which also mends a UTF-8 file that a few such characters were pasted into.
            return from_text(_STRAY_BYTE.sub(_as_windows_1252, self.raw))
        return from_text(self.encode().decode(read_as))

    def stray_bytes(self) -> list[int]:
        """Offsets in `raw` of the bytes that are not UTF-8."""
        return [match.start() for match in _STRAY_BYTE.finditer(self.raw)]

    def encode(self) -> bytes:
        codec = "utf-8" if self.encoding == LEGACY else self.encoding
        errors = "surrogateescape" if codec == "utf-8" else "surrogatepass"
        return ("\ufeff" * self.bom + self.raw).encode(codec, errors)


def unreadable(fault: str) -> Source:
    return Source("", "", fault=fault)


def from_text(text: str) -> Source:
    """The source of an editor's buffer, or of a file that a fix creates."""
    if len(text) > MAX_FILE_BYTES:
        return unreadable(TOO_LARGE)
    raw = text.removeprefix("\ufeff")
    return Source(_normalise(raw), raw)


def decode(data: bytes, limit: int | None = MAX_FILE_BYTES) -> Source:
    if limit and len(data) > limit:
        return unreadable(TOO_LARGE)
    mark, encoding = next((entry for entry in _BOMS if data.startswith(entry[0])), (b"", ""))
    data = data[len(mark) :]
    encoding = encoding or _unmarked_encoding(data)
    try:
        raw = data.decode(encoding)
    except UnicodeDecodeError:
        if encoding != "utf-8":
            return unreadable(f"is damaged {encoding.upper()}")
        raw, encoding = data.decode("utf-8", "surrogateescape"), LEGACY
    if "\0" in raw:
        return unreadable("is binary, or damaged text with NUL bytes in it")
    return Source(_normalise(raw), raw, encoding, bool(mark))


def _unmarked_encoding(data: bytes) -> str:
    """UTF-16 with no BOM shows as a NUL in every other byte of its Latin text."""
    head = data[:400]
    if b"\0" in head and len(data) % 2 == 0:
        even, odd = head[0::2].count(0), head[1::2].count(0)
        if max(even, odd) > len(head) // 4 and min(even, odd) <= len(head) // 50:
            return "utf-16-le" if odd > even else "utf-16-be"
    return "utf-8"


def _normalise(raw: str) -> str:
    text = raw.replace("\r\n", "\n").replace("\r", "\n") if "\r" in raw else raw
    try:
        text.isascii() or text.encode()
    except UnicodeEncodeError:
        return re.sub("[\ud800-\udfff]", "\ufffd", _STRAY_BYTE.sub(_as_windows_1252, text))
    return text


def _as_windows_1252(stray: re.Match[str]) -> str:
    return bytes([ord(stray[0]) - 0xDC00]).decode("cp1252", "replace")
