"""Git's index file, read without git. The format is that of `gitformat-index(5)`, versions 2 to 4."""

from __future__ import annotations

import struct
from collections.abc import Callable, Iterator
from typing import NamedTuple

_HEADER = struct.Struct(">4sII")
_MODE_OFFSET = 24
_STATUS_BYTES = 40
_HAS_MORE_FLAGS = 0x4000
_SKIP_WORKTREE = 0x40


class IndexEntry(NamedTuple):
    name: bytes
    """From the top of the repository. A folder that a sparse index leaves out ends in a slash."""
    mode: int
    is_checked_out: bool
    """False outside a sparse checkout."""


def read_index(content: bytes, hash_bytes: int, read_beside: Callable[[str], bytes]) -> list[IndexEntry]:
    """Sorted by name; empty for a damaged file. `read_beside` gets the shared half of a split index."""
    try:
        entries, end = _entries(content, hash_bytes)
        link = _extension(content[end:-hash_bytes], b"link")
        if not any(link[:hash_bytes]):
            return entries
        shared, _ = _entries(read_beside(f"sharedindex.{link[:hash_bytes].hex()}"), hash_bytes)
        return _merged(shared, entries, link[hash_bytes:])
    except (ValueError, IndexError, struct.error):
        return []


def _entries(content: bytes, hash_bytes: int) -> tuple[list[IndexEntry], int]:
    """With the offset at which they end."""
    signature, version, number = _HEADER.unpack_from(content)
    if signature != b"DIRC" or version not in (2, 3, 4):
        raise ValueError("not an index")
    head = struct.Struct(f">{_MODE_OFFSET}xI{_STATUS_BYTES - _MODE_OFFSET - 4 + hash_bytes}xH")
    entries, start, name = [], _HEADER.size, b""
    for _ in range(number):
        mode, flags = head.unpack_from(content, start)
        at, is_checked_out = start + head.size, True
        if flags & _HAS_MORE_FLAGS:
            is_checked_out = not content[at] & _SKIP_WORKTREE
            at += 2
        if version == 4:
            dropped, at = _variable_integer(content, at)
            end = content.index(0, at)
            name, start = name[: len(name) - dropped] + content[at:end], end + 1
            if len(name) > 0xFFFF:
                raise ValueError("a name grows without bound")
        else:
            end = content.index(0, at)
            name, start = content[at:end], start + (end - start + 8) // 8 * 8
        entries.append(IndexEntry(name, mode, is_checked_out))
    return entries, start


def _variable_integer(content: bytes, start: int) -> tuple[int, int]:
    """With the offset after it."""
    value = -1
    for at in range(start, start + 4):
        value = (value + 1) << 7 | content[at] & 0x7F
        if content[at] < 0x80:
            return value, at + 1
    raise ValueError("a number is too long")


def _extension(extensions: bytes, wanted: bytes) -> bytes:
    at = 0
    while at < len(extensions):
        signature, size = struct.unpack_from(">4sI", extensions, at)
        at += 8 + size
        if signature == wanted:
            return extensions[at - size : at]
    return b""


def _merged(shared: list[IndexEntry], own: list[IndexEntry], bitmaps: bytes) -> list[IndexEntry]:
    """A split index deletes and replaces shared entries by position, then adds the rest of its own."""
    deleted_words, rest = _bitmap(bitmaps)
    deleted = set(_set_bits(deleted_words, len(shared)))
    replaced = list(_set_bits(_bitmap(rest)[0], len(shared)))
    for position, entry in zip(replaced, own, strict=False):
        shared[position] = entry._replace(name=shared[position].name)
    kept = [entry for position, entry in enumerate(shared) if position not in deleted]
    return sorted(kept + own[len(replaced) :])


def _bitmap(content: bytes) -> tuple[tuple[int, ...], bytes]:
    """The words of an EWAH bitmap, and what follows it."""
    (words,) = struct.unpack_from(">4xI", content)
    return struct.unpack_from(f">{words}Q", content, 8), content[12 + 8 * words :]


def _set_bits(words: tuple[int, ...], limit: int) -> Iterator[int]:
    """Each marker word gives a run of equal bits, and how many literal words follow."""
    at = position = 0
    while at < len(words):
        is_set, run, literals = words[at] & 1, (words[at] >> 1 & 0xFFFFFFFF) * 64, words[at] >> 33
        if is_set:
            yield from range(position, min(position + run, limit))
        position += run
        for word in words[at + 1 : at + 1 + literals]:
            yield from (position + bit for bit in range(64) if word >> bit & 1)
            position += 64
        at += 1 + literals
