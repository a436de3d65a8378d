"""Each example, in the real framework, with a model that makes the same few calls."""

import asyncio
import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

import shvet

# Allowed, denied, refused by the person, and approved by the person.
COMMANDS = ["cat notes.txt", "touch denied", "cat .env", "touch approved"]


@pytest.fixture
def gate(project):
    return shvet.Gate(workspace=project, deny=["bash(touch denied)"])


def confirm(command, verdict=None):
    return command != "cat .env"


def assert_gated(project, results):
    allowed, denied, refused, _ = map(str, results)
    assert "plain words" in allowed
    assert "deny rule" in denied and not (project / "denied").exists()
    assert "Not run" in refused and "hunter2" not in refused
    assert (project / "approved").exists()


def test_openai_agents(project, gate):
    from agents import Agent, RunConfig, Runner
    from agents.testing import ScriptedModel, assistant_message
    from openai.types.responses import ResponseFunctionShellToolCall
    from openai_agents_shell import gated_shell

    def call(number, command):
        names = {"id": f"item{number}", "call_id": f"call{number}", "type": "shell_call", "status": "completed"}
        return [ResponseFunctionShellToolCall(**names, action={"commands": [command]})]

    model = ScriptedModel([*(call(*it) for it in enumerate(COMMANDS)), [assistant_message("done")]])
    agent = Agent(name="coder", model=model, tools=[gated_shell(gate, confirm)])
    result = asyncio.run(Runner.run(agent, "go", run_config=RunConfig(tracing_disabled=True)))
    assert_gated(project, [item.output for item in result.new_items if item.type == "tool_call_output_item"])


def test_langchain(project, gate):
    from langchain.agents import create_agent
    from langchain_core.language_models import GenericFakeChatModel
    from langchain_core.messages import AIMessage
    from langchain_shell import gated_shell

    class Model(GenericFakeChatModel):
        def bind_tools(self, tools, **options):
            return self

    calls = [AIMessage("", tool_calls=[{"name": "shell", "args": {"command": it}, "id": it}]) for it in COMMANDS]
    agent = create_agent(Model(messages=iter([*calls, AIMessage("done")])), tools=[gated_shell(gate, confirm)])
    messages = agent.invoke({"messages": ["go"]})["messages"]
    assert_gated(project, [message.content for message in messages if message.type == "tool"])


class MessagesApi(BaseHTTPRequestHandler):
    """Streams the next of the commands as a call of Bash, and keeps the results on its server."""

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        parts = [part for message in body.get("messages", []) for part in message["content"] if isinstance(part, dict)]
        results = [part["content"] for part in parts if part["type"] == "tool_result"]
        self.server.results = max(self.server.results, results, key=len)
        turn = len(results)
        if body.get("tools") and turn < len(COMMANDS):
            stop, block = "tool_use", {"type": "tool_use", "id": f"call{turn}", "name": "Bash", "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps({"command": COMMANDS[turn]})}
        else:
            stop, block, delta = "end_turn", {"type": "text", "text": ""}, {"type": "text_delta", "text": "done"}
        usage = {"input_tokens": 1, "output_tokens": 1}
        message = {"id": f"turn{turn}", "type": "message", "role": "assistant", "model": "stub", "content": []}
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in [
            {"type": "message_start", "message": message | {"usage": usage}},
            {"type": "content_block_start", "index": 0, "content_block": block},
            {"type": "content_block_delta", "index": 0, "delta": delta},
            {"type": "content_block_stop", "index": 0},
            {"type": "message_delta", "delta": {"stop_reason": stop}, "usage": usage},
            {"type": "message_stop"},
        ]:
            self.wfile.write(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n".encode())


def test_claude_agent_sdk(project, gate):
    from claude_agent_sdk import ClaudeAgentOptions, ClaudeSDKClient, PermissionResultAllow, PermissionResultDeny
    from claude_agent_shell import bash_gate

    async def ask_person(tool, arguments, context):
        return PermissionResultAllow() if confirm(arguments["command"]) else PermissionResultDeny(message="Not run")

    async def converse(url):
        env = {"ANTHROPIC_BASE_URL": url, "ANTHROPIC_API_KEY": "stub", "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1"}
        hooks = {"PreToolUse": [bash_gate(gate)]}
        options = ClaudeAgentOptions(
            cwd=project, env=env, hooks=hooks, can_use_tool=ask_person, permission_mode="default"
        )
        async with ClaudeSDKClient(options) as client:
            await client.query("go")
            async for _ in client.receive_response():
                pass

    with ThreadingHTTPServer(("127.0.0.1", 0), MessagesApi) as server:
        server.results = []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            asyncio.run(asyncio.wait_for(converse(f"http://127.0.0.1:{server.server_port}"), 300))
        finally:
            server.shutdown()
    assert_gated(project, server.results)
