"""What a check answers."""

import json
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, NoReturn

Decision = Literal["allow", "ask", "deny"]


class Span(NamedTuple):
    """A part of the command, counted in bytes of UTF-8."""

    start: int
    end: int

    def of(self, command: str) -> str:
        """That part of `command`."""
        return command.encode()[self.start : self.end].decode()


@dataclass(frozen=True)
class Reason:
    """`code` is a stable name, such as `secret-file`. `message` is one sentence, which quotes the command."""

    code: str
    message: str
    span: Span


@dataclass(frozen=True)
class Segment:
    """One simple command. `text` is what a rule must name. It is `inexact` if a word is a glob or is not known."""

    text: str
    words: list[str]
    inexact: bool = False


@dataclass(frozen=True)
class Offer:
    """A grant on offer. Pass `exact` or `prefix`, with `dir`, to `Gate.grant`."""

    exact: str
    prefix: str | None
    dir: str


class Verdict:
    """The answer to one check. Run the command unasked only if `decision` is `"allow"`."""

    __slots__ = ("_json", "decision", "needs_person")

    def __init__(self, decision: Decision, needs_person: bool, answer: bytes) -> None:
        self.decision = decision
        self.needs_person = needs_person
        """Whether it is an ask that must reach a person even where prompts are off: a hazard, an ask rule, a secret."""
        # Most callers read only the decision, so the rest is decoded on demand.
        self._json = answer

    def to_dict(self) -> dict[str, Any]:
        """The answer of `shvet check --json`."""
        answer: dict[str, Any] = json.loads(self._json)
        return answer

    @property
    def opaque(self) -> bool:
        """Whether the analysis could not see all that the command runs or writes. No rule or grant allows it then."""
        return bool(self.to_dict()["opaque"])

    @property
    def reasons(self) -> list[Reason]:
        """The weightiest first. For an allow, what allows each segment."""
        return [Reason(it["code"], it["message"], Span(*it["span"])) for it in self.to_dict()["reasons"]]

    @property
    def grants(self) -> list[Offer]:
        """The grants that, all kept, would allow the command. An ask with none can only be approved once."""
        return [Offer(**offer) for offer in self.to_dict()["grants"]]

    @property
    def segments(self) -> list[Segment]:
        """The simple commands, in source order."""
        return [Segment(**segment) for segment in self.to_dict()["segments"]]

    @property
    def reads(self) -> list[str]:
        """The absolute paths that the command reads or lists."""
        return list(self.to_dict()["reads"])

    @property
    def writes(self) -> list[str]:
        """The absolute paths that the command creates, changes or removes."""
        return list(self.to_dict()["writes"])

    def __bool__(self) -> NoReturn:
        # `if gate.check(command):` would otherwise run everything.
        raise TypeError('a verdict is neither true nor false: compare its `decision` with "allow"')

    def __str__(self) -> str:
        """The decision and its weightiest reason."""
        return ": ".join([self.decision, *(reason.message for reason in self.reasons[:1])])

    def __repr__(self) -> str:
        return f"Verdict(decision={self.decision!r}, needs_person={self.needs_person}, reasons={self.reasons})"
