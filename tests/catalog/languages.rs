//! Programs whose arguments are a language: sed, awk, jq, find, printf and test.

use shvet::{Decision, Preset};

use crate::Policy;

#[test]
fn sed_scripts_that_only_print_pass() {
    Policy::plain().allows(&[
        "sed -n '10,20p;$=' a.txt",
        "sed -n '/^fn /,/^}/{/test/!p}' a.txt",
        "sed -E 's#([/#]+)#w \\1#gI; y/ew/we/' a.txt",
        "sed ':a;N;$!ba;s/\\n/ /g' a.txt",
        "sed '2a w out.txt; e id' a.txt",
        "sed -n '0~3{p;q5}' a.txt # w x",
        "sed 's/[[:space:]/]*$//' a.txt",
    ]);
}

#[test]
fn sed_scripts_that_write_run_or_read_do_not() {
    Policy::with_presets(&Preset::ALL).refuses(&[
        "sed 's/a/b/ w ../outside/x' a.txt",
        "sed 's/a/b/gpe' a.txt",
        "sed -n ':a w ../outside/x' a.txt",
        "sed 'a x\nw ../outside/x' a.txt",
        "sed '#x\ne id' a.txt",
        "sed 'y/[/]/;e id' a.txt",
        "sed '1R .env' a.txt",
        "sed -e 's/a/b' -e '/w ../outside/x' a.txt",
        "sed -i'../outside/*' p a.txt",
        "sed -i.local p .env.example",
    ]);
}

#[test]
fn awk_programs_that_only_print_pass() {
    Policy::plain().allows(&[
        "awk 'NR>=2 && NR<=9 { print NR\": \"$0 }' a.txt",
        "awk '/system|getline/ { print \"a > b | c\" }' a.txt",
        "awk '{ s += $1 } END { printf \"%.1f\\n\", s / NR }' a.txt",
        "awk '{ print ($1 > 2) }\n$2 > 3' a.txt",
        "awk -v n=2 '{ print length($0) / n }' a.txt",
        "awk '/x/ { getline; print }' a.txt",
    ]);
}

#[test]
fn awk_programs_that_write_run_or_read_do_not() {
    Policy::with_presets(&Preset::ALL).refuses(&[
        "awk '{ print $1,\n $2 > $3 }' a.txt",
        "awk '{ printf(\"x\") >> \"b.txt\" }' a.txt",
        "awk '{ print | \"sh\" }' a.txt",
        "awk 'BEGIN { \"id\" | getline x }'",
        "awk 'BEGIN { while ((getline l < \".env\") > 0) print l }'",
        "awk 'BEGIN { x = 1system(\"id\") }'",
        "awk 'BEGIN { if (1) /\"/; system(\"id\") } # \"'",
        "awk 'BEGIN { x++ / 1; system(\"id\"); y = 1 / 1 }'",
        "awk '/[/\"]/ { system(\"id\") } # \"' a.txt",
        "awk 'BEGIN { f = \"sys\" \"tem\"; @f(\"id\") }'",
        "awk 'BEGIN { print ENVIRON[\"TOKEN\"] }'",
        "awk 'BEGIN { SYMTAB[\"AR\" \"GV\"][1] = \".env\" } 1' a.txt",
    ]);
}

#[test]
fn jq_filters_pass_unless_they_reach_the_environment_or_a_module() {
    Policy::plain().allows(&[
        "jq '{env: .env, name: \"env\"}' data.json",
        "jq -r '\"\\(.a) include \\(.env)\"' data.json",
        "jq --arg env .env '.a' data.json",
    ]);
    Policy::plain().refuses(&[
        "jq -n '\"\\(env.TOKEN)\"'",
        "jq -n '\"\\(\")\")\", env'",
        "jq -n '1 # \"\n, $ENV'",
        "jq -n '.[1, env:]'",
        "jq -n 'import \"data\" as $d; $d'",
        "jq -n --rawfile x .env '$x'",
    ]);
}

#[test]
fn find_feeds_a_command_only_what_its_tests_let_through() {
    let policy = Policy::plain();
    policy.allows_when_deep(&[
        "find . -name '*.rs' -exec cat {} +",
        "find config \\( -name '*.toml' -o -name '*.md' \\) -exec cat {} +",
        "find src -type f -print0 | xargs -0 wc -l",
        "find src -name '*.rs' | xargs -I{} head -1 {}",
    ]);
    policy.refuses(&[
        "find config -name '*.toml' -o -exec cat {} +",
        "find config -exec cat {} + -name '*.toml'",
        "find config ! -name '*.toml' -exec cat {} +",
        "find config \\( -name '*.toml' -o -type f \\) -exec cat {} +",
        "find config \\( -name '*.toml' -o -name '.e*' \\) -exec cat {} +",
        "find config ! \\( -name a -o -name b \\) -exec cat {} +",
        "find config -name '*.toml' ,  -exec cat {} +",
        "find src -printf '.env\\n' | xargs cat",
        "find src -exec cat {}/../.env \\;",
        "find src -execdir cat {} \\;",
        "find src -exec echo {} \\; -delete",
        "find src -exec echo + \\; -fprint out.txt",
        "find -- src -delete",
        "find -L linked",
    ]);
}

#[test]
fn printf_and_test_pass_unless_a_shell_would_evaluate_a_word() {
    let policy = Policy::plain();
    policy.allows(&[
        "printf '--- %s ---\\n' a",
        "printf '%-5s %3d\\n' a 1 b 2",
        "[ -n \"$PWD\" ]",
        "[ -v = -t ]",
        "[ -t 1 ]",
    ]);
    policy.refuses(&[
        "printf '%s %d' a 1 b 'x[$(id)]'",
        "printf '%*s' 'x[$(id)]' a",
        "printf '%2$d' 1 'x[$(id)]'",
        "printf %n PATH",
        "[ ! -v 'x[$(id)]' ]",
        "[ a -a -t 'x[$(id)]' ]",
        "test -e ../outside/private.txt",
    ]);
}

#[test]
fn a_prefix_rule_does_not_cover_a_reader_that_starts_a_program() {
    for (rule, command) in [
        ("bash(sed:*)", "sed 's/a/b/e' a.txt"),
        ("bash(awk:*)", "awk '{ system($0) }' a.txt"),
        ("bash(rg:*)", "rg --pre ./x a src"),
        ("bash(sort:*)", "sort --compress-program=./x a.txt"),
        ("bash(fd:*)", "fd -x rm"),
        ("bash(tar:*)", "tar -tf a.tar --checkpoint-action=exec=id"),
        ("bash(git:*)", "git -c alias.x='!id' x"),
        ("bash(git:*)", "git -c core.hooksPath=. commit"),
    ] {
        Policy::with_rule(Decision::Allow, rule).refuses(&[command]);
    }
}
