//! What the presets cover, and what none does.

mod families;

use shvet::Preset;

use crate::Policy;

#[test]
fn names_parse_in_any_case() {
    assert_eq!("DEV".parse(), Ok(Preset::Dev));
    assert_eq!(Preset::ALL.map(|preset| preset.to_string().parse()), Preset::ALL.map(Ok));
    assert!("devs".parse::<Preset>().unwrap_err().to_string().contains("`edit`, `dev`, `remote`"));
}

#[test]
fn edit_covers_a_reader_that_writes() {
    let commands =
        ["sed -i.bak s/a/b/ a.txt", "sort -o b.txt a.txt", "echo x | tee b.txt", "git branch topic", "git add -A"];
    Policy::with_presets(&[Preset::Edit]).allows(&commands);
    Policy::with_presets(&[Preset::Dev, Preset::Remote]).refuses(&commands);
}

#[test]
fn dev_covers_the_projects_own_code() {
    Policy::with_presets(&[Preset::Dev]).allows(&[
        "./scripts/check.sh --fast",
        "bin/test src",
        "node_modules/.bin/tsc --noEmit",
        ".venv/bin/python -m pytest",
        "python3.12 tools/gen.py",
        "CI=1 NODE_ENV=test npm test",
        "CGO_ENABLED=0 go build ./...",
        "make -C src",
        "cargo +nightly fmt",
        "go build -ldflags='-s -X main.version=1' ./...",
        "pytest 't.py::test[a=1]'",
        "uv run python tools/gen.py",
        "pnpm vitest run",
    ]);
}

#[test]
fn no_preset_runs_inline_fetched_or_outside_code() {
    Policy::with_presets(&Preset::ALL).refuses(&[
        "echo 1 | python3",
        "echo 1 | python3 -",
        "echo 1 | python3 /dev/stdin",
        "echo 1 | uv run -",
        "echo 'a:;id' | make -f -",
        "python3 -m http.server",
        "python3 -m cat a.txt",
        ".venv/bin/python -c 'import subprocess'",
        "node --import 'data:text/javascript,1' src/main.js",
        "python3 ../outside/x.py",
        "../outside/x.sh",
        "make -C ../outside",
        "make SHELL=./x",
        "make CMD=id",
        "cargo +../outside build",
        "go build -ldflags='-extld ./x' ./...",
        "ruff check --config 'extend = \"x\"'",
        "just test 'a; id'",
        "pnpm watch id",
        "npx -y tsc",
        "npx tsc@latest",
        "NODE_OPTIONS=--import=x npm test",
        "RUSTC_WRAPPER=./x cargo build",
    ]);
}

#[test]
fn no_preset_pushes_installs_prints_a_token_or_discards_work() {
    Policy::with_presets(&Preset::ALL).refuses(&[
        "yarn add left-pad",
        "yarn npm publish",
        "python3 setup.py install",
        "python3 -m pip install x",
        "make install",
        "./deploy.sh",
        "./gradlew dockerPush",
        "npm run env",
        "go env GOPROXY",
        "gh api -X DELETE repos/x/y",
        "gh api https://example.invalid/x",
        "gh api graphql -f query=x",
        "git fetch origin +main:main",
        "git stash drop",
        "git checkout .",
        "git restore --staged --worktree .",
    ]);
}
