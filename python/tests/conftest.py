import os
import subprocess
import sys
from pathlib import Path

import pytest

# The command that the wheel installed beside this interpreter.
SHVET = Path(sys.executable).with_name("shvet")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """A new user, with nothing in the environment and no Rust on PATH."""
    home = tmp_path.resolve() / "home"
    home.mkdir()
    for name in list(os.environ):
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("PATH", "/usr/bin:/bin")
    return home


@pytest.fixture
def project(home, monkeypatch):
    project = home / "project"
    (project / "src").mkdir(parents=True)
    subprocess.run(["git", "init", "--quiet", project], check=True)
    (project / "notes.txt").write_text("plain words\n")
    (project / ".env").write_text("TOKEN=hunter2\n")
    monkeypatch.chdir(project)
    return project


@pytest.fixture
def command_line():
    def run(*arguments, input=""):
        done = subprocess.run([SHVET, *arguments], input=input.encode(), capture_output=True)
        assert done.returncode == 0, done
        return done.stdout.decode()

    return run
