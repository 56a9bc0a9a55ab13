"""Making named tuples where there are tens of thousands."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import Any

make_record: Callable[[type, Iterable[Any]], Any] = tuple.__new__
"""From a type and all its fields in order, three times as fast as the constructor."""
