"""Gates the OpenAI Agents SDK's shell tool: `Agent(name="coder", tools=[gated_shell(gate, confirm)])`."""

import subprocess
from collections.abc import Callable

from agents import ShellCommandRequest, ShellTool

import shvet


def gated_shell(gate: shvet.Gate, confirm: Callable[[str, shvet.Verdict], bool]) -> ShellTool:
    """`confirm` puts an ask to a person."""

    def run(command: str) -> str:
        verdict = gate.check(command, cwd=gate.workspace)
        if verdict.decision == "deny" or (verdict.decision == "ask" and not confirm(command, verdict)):
            return f"Not run. {verdict}"
        done = subprocess.run(["bash", "-c", command], cwd=gate.workspace, capture_output=True, timeout=120)
        return (done.stdout + done.stderr).decode(errors="replace")

    def execute(request: ShellCommandRequest) -> str:
        # Each is checked just before it runs, since an earlier one may change the files.
        return "\n".join(run(command) for command in request.data.action.commands)

    return ShellTool(executor=execute)
