"""maturin's build backend, with the native `shvet` command added to the wheel.

maturin builds either a module or a program. A Python entry point would start an interpreter for every hook call.
`pip install --config-settings profile=dev ./python` makes a debug build.
"""

import json
import shutil
import subprocess
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import maturin

SCRIPTS = Path("shvet.data/scripts")


def build_command(profile: str) -> str:
    # Naming both packages gives the library the features that the module needs, so that it is compiled once.
    cargo = ["cargo", "build", "--locked", "--package=shvet", "--package=shvet-python", "--bin=shvet"]
    flags = [f"--profile={profile}", "--message-format=json-render-diagnostics"]
    messages = subprocess.run([*cargo, *flags], check=True, stdout=subprocess.PIPE).stdout.splitlines()
    return str(next(filter(None, (json.loads(message).get("executable") for message in messages))))


def build_wheel(
    wheel_directory: str, config_settings: Mapping[str, Any] | None = None, metadata_directory: str | None = None
) -> str:
    profile = (config_settings or {}).get("profile", "wheel")
    SCRIPTS.mkdir(parents=True, exist_ok=True)
    try:
        shutil.copy(build_command(profile), SCRIPTS)
        arguments = [*maturin.get_maturin_pep517_args(config_settings), "--profile", profile]
        return maturin.build_wheel(wheel_directory, {"maturin.build-args": arguments}, metadata_directory)
    finally:
        shutil.rmtree(SCRIPTS.parent)
