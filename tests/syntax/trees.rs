//! The shape of the tree for each construct, and what is refused.

use shvet::syntax::{Kind, Node, Parser};

use crate::{codes, collect, simple_commands};

/// A node on one line: a literal as itself, text in quotes that show whether it is quoted, and `Kind:text(children)`.
fn outline(node: Node<'_>) -> String {
    let (text, children) = (node.text(), node.children().map(outline).collect::<Vec<_>>().join(" "));
    let kind = match node.kind() {
        Kind::Literal => return if text.is_empty() { "∅".into() } else { text.into() },
        Kind::Text { quoted } => return if quoted { format!("\"{text}\"") } else { format!("<{text}>") },
        Kind::Simple => return format!("[{children}]"),
        Kind::List => return format!("{{{children}}}"),
        Kind::Redirect(op) => format!("{op:?}"),
        Kind::ParameterOperation { op, .. } => format!("{op:?}"),
        kind => format!("{kind:?}").replace(" { ", "+").replace(": true }", ""),
    };
    let kind = if kind.ends_with("false }") { kind.split('+').next().unwrap() } else { &kind };
    let text = if text.is_empty() { String::new() } else { format!(":{text}") };
    if children.is_empty() { format!("{kind}{text}") } else { format!("{kind}{text}({children})") }
}

#[track_caller]
fn assert_trees(cases: &[(&str, &str)]) {
    let mut parser = Parser::new();
    for (command, expected) in cases {
        let actual = parser.parse(command).root().children().map(outline).collect::<Vec<_>>().join(" ");
        assert_eq!(actual, *expected, "{command:?}");
    }
}

#[test]
fn lists_and_pipelines() {
    assert_trees(&[
        ("", ""),
        (" # a\n\n", ""),
        ("a; b\nc &", "[a] [b] Background([c])"),
        ("a &&\n b || c | # d\n e |& f", "AndOr([a] And([b]) Or(Pipeline([c] [e] [f])))"),
        ("! a | b", "Not(Pipeline([a] [b]))"),
        ("! ! a; ! ! ! b; !", "Not(Not([a])) Not([b]) Not"),
        ("time -p a | time b", "Time:time -p(Pipeline([a] [time b]))"),
        ("! time a; time", "Not(Time:time([a])) Divergent(DashTime) Time:time"),
    ]);
}

#[test]
fn compound_commands() {
    assert_trees(&[
        ("(a) >f; { b; }", "Redirected(Subshell({[a]}) Write(f)) Group({[b]})"),
        ("if a; then b; elif c; then d; else e; fi", "If({[a]} {[b]} {[c]} {[d]} {[e]})"),
        ("while a; do b; done; until c\ndo d\ndone", "While({[a]} {[b]}) Until({[c]} {[d]})"),
        ("for x in a do; do b; done; for y do c; done", "For:x(Items(a do) {[b]}) For:y({[c]})"),
        ("select x in; { a; }", "Select:x(Items {[a]}) Divergent(ReservedWord)"),
        ("for ((a;b;c)) do d; done", "ArithmeticFor(ArithmeticCommand(<a;b;c>) {[d]})"),
        ("case a in (b|c) d;& e) ;; esac", "Case(a CaseArm+falls_through(b c {[d]}) CaseArm(e {}))"),
        ("f() { a; } >g; function h (b)", "Function:f(Redirected(Group({[a]}) Write(g))) Function:h(Subshell({[b]}))"),
        ("coproc a b; coproc N { c; }", "Coproc([a b]) Coproc(Group({[c]}))"),
        ("((a<<(1))); ((b) )", "ArithmeticCommand(<a<<(1)>) Subshell({Subshell({[b]})}) Divergent(DoubleParenthesis)"),
        ("[[ ! -f a && b < c ]]", "Test(! -f a TestOperator:&& b TestOperator:< c)"),
        ("[[ a =~ (b c|d)e ]]", "Test(a Word(<=~>) (b c|d)e)"),
        ("[[ a == b@(c|d) ]]", "Test(a == Word(<b> ExtendedGlob:@(<c|d>)))"),
        ("echo if }; \"if\" a", "[echo if }] [if a]"),
    ]);
}

#[test]
fn assignments_and_redirects() {
    assert_trees(&[
        ("a=1 b= c+=2 d e=3", "[Assignment:a(1) Assignment:b(∅) Assignment+append:c(2) d e=3]"),
        ("'a'=1; a\\=1", "[a=1] [a=1]"),
        ("a[$i]=~", "[Assignment:a(Subscript(Parameter:i) Word(<~>))]"),
        ("a=(b # c\n d)", "[Assignment:a(Items(b d))]"),
        ("local a=1 b=(c)", "[local a=1 Assignment:b(Items(c))]"),
        ("2>&1 a <b >>c <>d >|e &>>f", "[CopyOutput:2(1) a Read(b) Append(c) ReadWrite(d) Write(e) WriteBoth(f)]"),
        ("a {fd}>b 10<&- '2'>c <<<d", "[a Write:{fd}(b) CopyInput:10(-) 2 Write(c) HereString(d)]"),
        ("a 99999999999>b", "[a 99999999999 Write(b)]"),
    ]);
}

#[test]
fn words() {
    assert_trees(&[
        (r#"a'b'"c"\d "\a\$" '' a\é"#, r"[abcd \a$ ∅ aé]"),
        ("a\\\nb *\\\nc \"d\\\ne\" 'f\\\n'", "[ab Word(<*c>) de f\\\n]"),
        ("a\rb c\u{a0}#d", "[a\rb c\u{a0}#d]"),
        (r#"a "b$c"${d}$1''"#, r#"[a Word("b" Parameter+quoted:c Parameter:d Parameter:1 "")]"#),
        (r#"a "$b" """$c""#, r#"[a Word(Parameter+quoted:b) Word("" Parameter+quoted:c)]"#),
        (r#"a $'\x2e\056\u002e' $"b""#, r#"[a Word(AnsiC:...("\x2e\056\u002e")) Word(LocaleMark "b")]"#),
        ("a ${b:-c d}${e-}${f:+$g}", "[a Word(DefaultIfEmpty:b(<c d>) DefaultIfUnset:e Alternative:f(Parameter:g))]"),
        ("a ${#b}${c##d}${e[@]}${#}", "[a Word(Length:b Edit:c(<d>) Element:e(<[@]>) Parameter:#)]"),
        ("a ${!b}${c:1}${d[i]}", "[a Word(Evaluating:b Evaluating:c(<:1>) Evaluating:d(<[i]>))]"),
        ("a $((1+$b)) c<(d)", "[a Word(Arithmetic(<1+> Parameter:b)) Word(<c> ProcessSubstitution({[d]}))]"),
        (
            "a $(case b in c) d # )\nesac)",
            "[a Word(CommandSubstitution({Case(b CaseArm(c {[d]}))}))] Divergent(Reprinted)",
        ),
        (r#"a "`b \"c d\"`""#, "[a Word(CommandSubstitution+quoted({[b c d]}))]"),
    ]);
}

#[test]
fn heredocs() {
    assert_trees(&[
        ("a <<'E' <<F; b\n$c\nE\n$d\"\nF\ne", "[a Heredoc($c\n) Heredoc(Word(Parameter+quoted:d \"\"\n\"))] [b] [e]"),
        ("a <<-E <<-\\F\n\tb\n\tE\n\t\tc\nF", "[a Heredoc(b\n) Heredoc(c\n)]"),
        ("a <<E\n E\nE \nb\\\nc\\$\nE", "[a Heredoc( E\nE \nbc$\n)]"),
        (
            "a <<$e\nb\n$e\nc <<''\n\nd <<E",
            "[a Heredoc(b\n)] Divergent(HeredocEnd) [c Heredoc(∅)] Divergent(HeredocEnd) [d Heredoc(∅)]",
        ),
        ("a <<E \"\nE\"\nb", "[a Heredoc(b) \nE]"),
        ("a \"$(cat <<'E'\nb)\nE\n)\"", "[a Word(CommandSubstitution+quoted({[cat Heredoc(b)\n)]}))]"),
    ]);
}

#[test]
fn commands_are_found_wherever_a_shell_runs_them() {
    for command in [
        "echo `echo \\`rm x\\``",
        "echo \"${a:-'$(rm x)'}\"",
        "echo $(( '$(rm x)' ))",
        "echo ${a['$(rm x)']}",
        "a['$(rm x)']=1",
        "echo ${a:-<(rm x)}",
        "echo $((rm x) )",
        "echo $\\\n(rm x)",
        "cat <\\\n(rm x)",
        "i\\\nf rm x; then :; fi",
        "a\\\n=1 2\\\n>f rm x",
        ">&-rm x",
        "{rm x}",
        "{ls; rm x}",
        "cat <<E\n'`rm x`'\nE",
        "cat <<E\n$\\\n(rm x)\nE",
        "cat <<EF\nE\\\nF\nrm x",
        "echo \"$(cat <<'E'\nE rm x # )\nE\n)\"",
        "echo `cat <<'E'\n`; rm x",
        "echo $((1<<2))\nrm x\n2",
        "echo a # b \\\nrm x",
    ] {
        assert!(simple_commands(command).iter().any(|words| words == "rm x"), "{command:?}");
    }
}

#[test]
fn spans_in_escaped_backticks_point_into_the_command() {
    let command = r"é `a \`b \\\\c\` d`";
    let written = collect(command, |node| (node.kind() == Kind::Literal).then(|| &command[node.span().range()]));
    assert_eq!(written, ["é", "a", "b", r"\\\\c", "d"]);
}

#[test]
fn what_bash_refuses_is_opaque() {
    let refused = "; ¦ a;; ¦ a & ; ¦ a | ! b ¦ () ¦ { } ¦ { a } ¦ (a) b ¦ in ¦ ]] ¦ a > ¦ a > 2>b ¦ a << ¦ a @(b) ¦ a b=(c) \
        ¦ a=(b ¦ a=(b;c) ¦ a[b ¦ a=1 >f b=(c) ¦ f() a ¦ f(a) ¦ function ¦ if a; then fi ¦ for a { b; } ¦ for ((a)); do b; done \
        ¦ case a in b) c ¦ { { a; } >f } ¦ [[ a b ]] ¦ [[ -f ]] ¦ [[ (a ]] ¦ [[ a == b c ]] ¦ time & ¦ $(time (a)) \
        ¦ ${a ¦ $((1 ¦ $'a ¦ `a ¦ \"${a%'}\" ¦ coproc ¦ coproc local a=(for) ¦ >f a=(b[) \
        ¦ coproc := coproc ¦ <(<<t)<(\n) ¦ coproc a x[do ¦ coproc a x=1 y[ ¦ a >{b[1]}>f ¦ a <<{b[1]}>f ¦ [[ {a[1]}<b ]] \
        ¦ >f &>> a=b ¦ >f &>>a[b ¦ (( #\\\na ) ) \
        ¦ <(<(a <<E)\\\n) ¦ \"$(a <<E)\n\" ¦ $(a <<E) '\n' ¦ ((a$'\\'>>'b $'\\$'\\,$'\\'>>'c$d'\\'>>'e $'\\$f<<g) )";
    for command in refused.split(" ¦ ") {
        assert!(Parser::new().parse(command).opaque_count() > 0, "{command:?} gives {:?}", codes(command));
    }
}

#[test]
fn only_simple_commands_with_a_word_are_counted() {
    assert_eq!(Parser::new().parse("a=1; >f; b $(c); [[ d ]]; f() { e; }; ((g) )").command_count(), 4);
}
