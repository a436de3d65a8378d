"""Gates the Claude Agent SDK's Bash tool: `ClaudeAgentOptions(hooks={"PreToolUse": [bash_gate(gate)]})`.

An ask goes to your `can_use_tool`, and is refused if you have none.
"""

from claude_agent_sdk import HookContext, HookInput, HookJSONOutput, HookMatcher

import shvet


def bash_gate(gate: shvet.Gate) -> HookMatcher:
    async def judge(call: HookInput, tool_use_id: str | None, context: HookContext) -> HookJSONOutput:
        assert call["hook_event_name"] == "PreToolUse"
        try:
            verdict = gate.check(call["tool_input"].get("command", ""), cwd=call["cwd"])
            decision, reason = verdict.decision, str(verdict)
        except (TypeError, ValueError) as error:
            # The SDK goes on after a hook that raises.
            decision, reason = "deny", str(error)
        return {
            "hookSpecificOutput": {
                "hookEventName": "PreToolUse",
                "permissionDecision": decision,
                "permissionDecisionReason": reason,
            }
        }

    return HookMatcher(matcher="Bash", hooks=[judge])
