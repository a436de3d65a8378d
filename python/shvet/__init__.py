"""Reads a shell command that a coding agent wants to run and answers allow, ask or deny. Nothing is executed.

>>> Gate(deny=["bash(git push:*)"]).check("cargo test && git -C . push").decision
'deny'
"""

from ._answers import Decision, Offer, Reason, Segment, Span, Verdict
from ._errors import PolicyError
from ._gate import Gate
from ._native import __version__
from ._syntax import Parsed, SyntaxNode, parse

__all__ = [
    "Decision",
    "Gate",
    "Offer",
    "Parsed",
    "PolicyError",
    "Reason",
    "Segment",
    "Span",
    "SyntaxNode",
    "Verdict",
    "__version__",
    "parse",
]
