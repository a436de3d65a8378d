"""The gate."""

from collections.abc import Iterable
from os import PathLike, fspath
from os.path import realpath
from typing import Literal, TypeVar

from . import _native
from ._answers import Verdict

Path = str | PathLike[str]
Item = TypeVar("Item")


def _listed(name: str, items: Iterable[Item]) -> list[Item]:
    if isinstance(items, str):
        raise TypeError(f"`{name}` takes a list: write {name}=[{items!r}]")
    return list(items)


class Gate:
    """Judges commands against the real disk. Threads can share one, and a check releases the GIL.

    Each option means what the key of that name does in a policy file, and `policy` is the text of such a file.
    With no workspace, every path asks.

    `Gate(user_policy=DIR)` is the gate that `shvet check` uses in DIR, with its policy files, trust and stored grants,
    and those of `session` too. The other options then add to it. Without `user_policy`, none of those files is read.
    """

    def __init__(
        self,
        *,
        workspace: Path | None = None,
        allow: Iterable[str] = (),
        ask: Iterable[str] = (),
        deny: Iterable[str] = (),
        presets: Iterable[str] = (),
        trusted: Iterable[Path] = (),
        ignore_hazards: Iterable[str] = (),
        analysis: Literal["conservative", "deep"] | None = None,
        writes: Literal["workspace", "ask", "deny"] | None = None,
        headless: bool = False,
        home: Path | None = None,
        policy: str | None = None,
        user_policy: Path | None = None,
        session: str | None = None,
    ) -> None:
        if session is not None and user_policy is None:
            raise TypeError("`session` names stored grants, which are read only with `user_policy`")
        options = {
            "workspace": workspace,
            "allow": _listed("allow", allow),
            "ask": _listed("ask", ask),
            "deny": _listed("deny", deny),
            "presets": _listed("presets", presets),
            "trusted": _listed("trusted", trusted),
            "ignore_hazards": _listed("ignore_hazards", ignore_hazards),
            "analysis": analysis,
            "writes": writes,
            "headless": headless,
            "home": home,
            "policy": policy,
        }
        self._native = _native.Gate(options, user_policy, session)
        self._cwd = (self._native.workspace or "") if user_policy is None else realpath(user_policy)

    @property
    def workspace(self) -> str | None:
        """The tree that may be read and written, by its real name."""
        return self._native.workspace

    @property
    def warnings(self) -> list[str]:
        """What a person should be told about the policy, such as that the project's file is not trusted."""
        return self._native.warnings

    def check(self, command: str, cwd: Path | None = None) -> Verdict:
        """Judges `command` as if a shell ran it in `cwd`, by default that of `user_policy` or the workspace.

        An empty `cwd` is not known. An empty command raises `ValueError`, since it is most often an unset variable.
        """
        return Verdict(*self._native.check(command, self._cwd if cwd is None else fspath(cwd)))

    def grant(self, rule: str, dir: Path) -> None:
        """Keeps a grant for as long as this gate lives. Pass an offer's `exact` or `prefix`, and its `dir`."""
        self._native.grant(rule, fspath(dir))
