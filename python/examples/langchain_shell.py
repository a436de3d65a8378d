"""A gated shell tool for LangChain: `create_agent(model, tools=[gated_shell(gate, confirm)])`."""

import subprocess
from collections.abc import Callable

from langchain.tools import BaseTool, tool

import shvet


def gated_shell(gate: shvet.Gate, confirm: Callable[[str, shvet.Verdict], bool]) -> BaseTool:
    """`confirm` puts an ask to a person."""

    @tool
    def shell(command: str) -> str:
        """Runs a bash command in the project's directory."""
        verdict = gate.check(command, cwd=gate.workspace)
        if verdict.decision == "deny" or (verdict.decision == "ask" and not confirm(command, verdict)):
            return f"Not run. {verdict}"
        # A new shell each time: one that lasts would keep a directory and variables that the gate does not know.
        done = subprocess.run(["bash", "-c", command], cwd=gate.workspace, capture_output=True, timeout=120)
        return (done.stdout + done.stderr).decode(errors="replace")

    return shell
