"""The module against the command, on every case and, if they are beside the checkout, the real commands."""

import json
import subprocess
from collections import defaultdict
from pathlib import Path

import pytest

import shvet

CHECKOUT = Path(__file__).resolve().parents[2]
REAL = CHECKOUT.parent / "shared/data/agent-commands.jsonl"


def rows(text):
    return [json.loads(line) for line in text.split("\n") if line]


CASES = [case for file in sorted(CHECKOUT.glob("corpus/*.jsonl")) for case in rows(file.read_text("utf-8"))]


def make_world(home, world):
    subprocess.run([CHECKOUT / "corpus/make-fixture", home, world], check=True)
    return home / "project"


def answer(gate, request):
    try:
        verdict = gate.check(**request)
    except ValueError as error:
        return str(error)
    return verdict.to_dict() | {"decision": verdict.decision, "needs_person": verdict.needs_person}


def compare(command_line, gate, flags, requests):
    lines = "".join(json.dumps(request) + "\n" for request in requests)
    native = rows(command_line("check", "--batch", f"--workspace={gate.workspace}", *flags, input=lines))
    for request, expected in zip(requests, native, strict=True):
        assert answer(gate, request) == expected.get("error", expected), request


@pytest.mark.parametrize("world", sorted({case.get("world", "plain") for case in CASES}))
def test_cases(home, command_line, world):
    workspace, groups = make_world(home, world), defaultdict(list)
    for case in (case for case in CASES if case.get("world", "plain") == world):
        lists = tuple(tuple(case.get(key, [])) for key in ("allow", "ask", "deny", "preset"))
        request = {"command": case["command"], "cwd": str(home / case.get("cwd", "project"))}
        for analysis in [case["analysis"]] if "analysis" in case else ["conservative", "deep"]:
            groups[lists, analysis].append(request)
    for (lists, analysis), requests in groups.items():
        allow, ask, deny, presets = lists
        gate = shvet.Gate(workspace=workspace, allow=allow, ask=ask, deny=deny, presets=presets, analysis=analysis)
        named = zip(("allow", "ask", "deny", "preset"), lists, strict=True)
        flags = [f"--{key}={item}" for key, items in named for item in items]
        compare(command_line, gate, [*flags, f"--analysis={analysis}"], requests)


@pytest.mark.skipif(not REAL.exists(), reason="the real commands are not part of the repository")
@pytest.mark.parametrize("policy", ["", 'presets = ["standard"]\nanalysis = "deep"'])
def test_real_commands(home, command_line, policy):
    workspace = make_world(home, "plain")
    (home / ".config/shvet").mkdir(parents=True, exist_ok=True)
    (home / ".config/shvet/policy.toml").write_text(policy)
    commands = [row["command"].replace("/home/dev", str(home)) for row in rows(REAL.read_text("utf-8"))]
    requests = [{"command": command, "cwd": str(workspace)} for command in commands]
    compare(command_line, shvet.Gate(user_policy=workspace), [], requests)


def test_parse(command_line):
    lines = "".join(json.dumps({"command": case["command"]}) + "\n" for case in CASES)
    assert [shvet.parse(case["command"]) for case in CASES] == rows(command_line("parse", "--batch", input=lines))
