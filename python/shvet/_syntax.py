"""The parser alone."""

import json
from typing import TypedDict

from . import _native


class _Node(TypedDict):
    kind: str
    span: list[int]


class SyntaxNode(_Node, total=False):
    """`kind` is such as `pipeline`, `simple` or `literal`. What the parser cannot follow is `opaque`."""

    op: str
    reason: str
    text: str
    quoted: bool
    append: bool
    writes: bool
    fallthrough: bool
    children: list["SyntaxNode"]


class Parsed(TypedDict):
    """The tree, the number of its `opaque` nodes, and the number of simple commands that have a word."""

    ast: SyntaxNode
    opaque: int
    commands: int


def parse(command: str) -> Parsed:
    """The answer of `shvet parse --json`. A syntax error is an `opaque` node, and no exception."""
    parsed: Parsed = json.loads(_native.parse(command))
    return parsed
