"""Judges each argument through one long-lived shvet: `python3 coprocess.py 'git status' 'cat .env'`."""

import json
import os
import subprocess
import sys
from typing import Any


def check(gate: "subprocess.Popen[str]", command: str, cwd: str) -> dict[str, Any]:
    assert gate.stdin and gate.stdout
    print(json.dumps({"command": command, "cwd": cwd}), file=gate.stdin, flush=True)
    answer: dict[str, Any] = json.loads(gate.stdout.readline() or '{"error": "shvet has exited"}')
    if "error" in answer:
        raise RuntimeError(answer["error"])
    return answer


if __name__ == "__main__":
    argv = ["shvet", "check", "--batch", "--deny", "bash(git push:*)"]
    with subprocess.Popen(argv, stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8") as shvet:
        for text in sys.argv[1:]:
            print(check(shvet, text, os.getcwd())["decision"])
