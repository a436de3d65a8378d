"""The `shvet` command in the wheel."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from conftest import SHVET


def installed_hook(home):
    return json.loads((home / ".claude/settings.json").read_text())["hooks"]["PreToolUse"][0]["hooks"][0]["command"]


def decision(hook, project, command):
    call = {"hook_event_name": "PreToolUse", "tool_name": "Bash", "tool_input": {"command": command}}
    done = subprocess.run(
        hook, shell=True, input=json.dumps(call | {"cwd": str(project)}).encode(), capture_output=True
    )
    return json.loads(done.stdout)["hookSpecificOutput"]["permissionDecision"]


@pytest.mark.parametrize("is_on_path", [True, False])
@pytest.mark.parametrize("place", ["venv/bin", "_npx/1/node_modules/shvet-linux-x64"])
def test_the_hook_outlasts_a_throwaway_environment(home, project, monkeypatch, place, is_on_path):
    cache = home / ".cache"
    (cache / place).mkdir(parents=True)
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", cache / "venv"], check=True)
    program = shutil.copy(SHVET, cache / place)
    if is_on_path:
        monkeypatch.setenv("PATH", str(cache / place), prepend=":")
    (home / ".claude").mkdir()

    subprocess.run([program, "setup", "--dry-run"], check=True)
    assert not (home / ".local/share/shvet/bin").exists()
    subprocess.run([program, "setup", "--yes"], check=True)
    shutil.rmtree(cache)

    hook = installed_hook(home)
    assert [decision(hook, project, it) for it in ("cargo test", "cat .env")] == ["allow", "ask"]
    assert decision(hook, project, "echo > ~/.local/share/shvet/bin/shvet") != "allow"


def test_uvx_sets_up_a_hook_that_outlasts_its_cache(home, project):
    (wheel,) = Path(sys.prefix).glob("wheel/*.whl")
    (home / ".claude").mkdir()
    uvx = [SHVET.with_name("uvx"), "--offline", "--python", sys.executable, "--from", wheel]
    subprocess.run([*uvx, "shvet", "setup", "--yes"], check=True)
    shutil.rmtree(home / ".cache")
    assert [decision(installed_hook(home), project, it) for it in ("cargo test", "cat .env")] == ["allow", "ask"]


def test_a_link_on_path_is_kept_so_that_upgrades_reach_the_hook(home, project, monkeypatch):
    link = home / ".local/bin/shvet"
    link.parent.mkdir(parents=True)
    link.symlink_to(SHVET)
    monkeypatch.setenv("PATH", str(link.parent), prepend=":")
    subprocess.run(["shvet", "install", "claude"], check=True)
    assert installed_hook(home) == f"{link} hook claude"


def test_the_example(project):
    example = Path(__file__).parents[1] / "examples/check.py"
    lines = subprocess.check_output([sys.executable, example, "ls src", "cat .env"], text=True).splitlines()
    assert [line.split(":")[0] for line in lines] == ["allow", "ask"]
