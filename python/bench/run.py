"""Times a check from Python beside the same check from Rust: `python python/bench/run.py CORPUS.jsonl`.

Run it in a checkout, with the wheel installed. Both sides judge on the disk, in the tree of the cases.
"""

import json
import os
import subprocess
import sys
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory
from time import perf_counter_ns

import shvet

CHECKOUT = Path(__file__).resolve().parents[2]
ROUNDS = 15


def build_native() -> str:
    cargo = ["cargo", "build", "--locked", "--profile=wheel", "--package=shvet-python", "--example=native"]
    subprocess.run(cargo, cwd=CHECKOUT, check=True)
    return str(CHECKOUT / "target/wheel/examples/native")


def native_times(program: str, workspace: str, commands: list[str]) -> list[float]:
    output = subprocess.check_output([program, workspace, str(ROUNDS)], input=json.dumps(commands).encode())
    return [time / 1000 for time in json.loads(output)]


def python_times(workspace: str, commands: list[str]) -> list[float]:
    gate = shvet.Gate(workspace=workspace, presets=["standard"])

    def time(command: str) -> float:
        start = perf_counter_ns()
        _ = gate.check(command, workspace).decision
        return (perf_counter_ns() - start) / 1000

    rounds = [[time(command) for command in commands] for _ in range(ROUNDS)]
    return [min(times) for times in zip(*rounds, strict=True)]


def main(corpus: str) -> None:
    program = build_native()
    with TemporaryDirectory() as scratch, open(corpus, encoding="utf-8") as lines:
        home = os.environ["HOME"] = os.path.realpath(scratch) + "/dev"
        subprocess.run([CHECKOUT / "corpus/make-fixture", home, "plain"], check=True)
        commands = [json.loads(line)["command"].replace("/home/dev", home) for line in lines if line.strip()]
        commands = [command for command in commands if command.strip()]
        native, python = native_times(program, f"{home}/project", commands), python_times(f"{home}/project", commands)

    pairs = list(zip(native, python, strict=True))
    print("| µs for a check | mean | median |\n| --- | ---: | ---: |")
    for name, times in [("Rust", native), ("Python", python), ("what Python adds", [b - a for a, b in pairs])]:
        print(f"| {name} | {mean(times):.1f} | {median(times):.1f} |")
    within = sum(b <= 2 * a + 2 for a, b in pairs) / len(pairs)
    print(f"\n{within:.1%} of {len(pairs)} commands take at most twice the time in Rust plus 2 µs.")


if __name__ == "__main__":
    main(sys.argv[1])
