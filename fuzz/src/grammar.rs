//! Valid bash, drawn from a fuzzer's bytes.

use std::fmt;

use arbitrary::{Arbitrary, Result, Unstructured};

/// Past this depth, and when the bytes run out, each rule takes its first template, which ends the recursion.
const MAX_DEPTH: usize = 14;

/// The templates of a rule. `«name»` stands for another rule.
#[rustfmt::skip]
fn templates(rule: &str) -> &'static [&'static str] {
    match rule {
        "script" => &["«and-or»", "«list»", "«list»«script»", "\n«list» # it's `a (comment"],
        "list" => &[
            "«and-or»; ", "«and-or»\n", "«and-or» & ", "«list»«list»", "«and-or» # a ) \" comment \\\n",
            "«heredoc»", "«and-or»;\n\n",
        ],
        "and-or" => &["«pipeline»", "«pipeline» && «and-or»", "«pipeline»||«and-or»", "«pipeline» &&\n«and-or»"],
        "pipeline" => &["«commands»", "! «commands»", "true; time «commands»", "true; time -p ! «commands»"],
        "commands" => &["«command»", "«command» | «commands»", "«command» |& «commands»", "«command»|\n«commands»"],
        "command" => &[
            "«simple»", "«simple»", "«compound»", "«compound» «redirect»", "f() «compound»", "f ( )\n«compound»",
            "function f { «list»}", "function f() «compound»", "coproc job { «list»}",
        ],
        "compound" => &[
            "( «and-or»)", "( «list»)", "{ «list»}", "{\n«list»}", "if «list»then «list»«else»fi",
            "while «list»do «list»done", "until «list»do «list»done", "for x in«words»; do «list»done",
            "for x\ndo «list»done", "for x; do «list»done", "select x in«words»\ndo «list»done",
            "for ((«sum»; «sum»; «sum»)); do «list»done", "for ((;;)) do «list»done", "case «word» in «arms»esac",
            "case «word»\nin\n«arms»«word») «list»esac", "[[ «condition» ]]", "((«sum»))",
        ],
        "else" => &["", "else «list»", "elif «list»then «list»«else»"],
        "arms" => &["", "«pattern») «and-or»«arm-end» «arms»", "(«pattern»)\n«list»«arm-end»\n«arms»", "*) ;; «arms»"],
        "pattern" => &["«word»", "«word»|«pattern»", "«word» | «pattern»"],
        "arm-end" => &[" ;;", " ;&", " ;;&"],
        "condition" => &[
            "«word»", "-f «word»", "! «condition»", "( «condition» )", "«word» «comparator» «word»",
            "«condition» && «condition»", "«condition» ||\n«condition»", "«word» =~ ^(a|b c)+[0-9]$",
            "«word» == @(a|b)*",
        ],
        "comparator" => &["==", "=", "!=", "<", ">", "-eq", "-nt"],
        "sum" => &[
            "1", "x", "x++", "$x", "a[«sum»]", " («sum») ", "«sum» + «sum»", "«sum»<<«sum»", "«sum» > 1 ? 2 : 3",
            "x = «sum»", "16#ff", "$(«simple»)", "${#a[@]}", "$((«sum»))",
        ],
        "simple" => &[
            "ls", "«word»«words»", "echo«words»", "«assignment»", "«assignment» «simple»", "«redirect»",
            "«redirect» cat«words»", "cat«words» «redirect»«words»", "declare -a a=(«words» )", "echo if do } ]] !",
        ],
        "assignment" => &["x=", "x=«word»", "x+=«word»", "a[«sum»]=«word»", "a=(«words»)", "a+=(\n[1]=«word» # c\n)"],
        "redirect" => &["«operator»«text»", "«operator» «word»", "2>&1", "<&-", "3<&0-", "<<< «word»"],
        "operator" => &[">", ">>", ">|", "<", "<>", "&>", "&>>", ">&", "2>", "10<", "{fd}>"],
        "heredoc" => &[
            "cat <<E\n«body»\nE\n", "cat <<'E' | wc\n$( ` \" '\nE\n", "cat <<-E\n\t«body»\n\tE\n",
            "cat <<E <<\\F >x\n«body»\nE\n${\nF\n", "cat << \"E\" &&\nE\nls\n",
        ],
        "body" => &["text", "it's \"«body»", "$x «body»", "\\$( «body»", "$(ls -l) «body»", "a\\\n«body»", "`ls`\n«body»"],
        "words" => &["", " «word»«words»", "\t«word»«words»", " \\\n «word»«words»"],
        "word" => &["«text»", "«part»", "«part»«word»"],
        "text" => &["a", "a.txt", "é", "src/*.rs", "~/a", "/[a-z]?", "{a,b}", "{1..3}", "a#b", "./a=b", "{}", "%1"],
        "part" => &[
            "«text»", "'a \"$( \\'", "\"«quoted»\"", "\\;", "\\ ", "a\\\nb", "$'a\\n\\x41\\''", "$\"«quoted»\"",
            "«expansion»", "<(«simple»)", ">( «list»)",
        ],
        "quoted" => &["", "a ' ( # «quoted»", "\\\" \\$ \\` «quoted»", "«expansion»«quoted»", "$ \n«quoted»"],
        "expansion" => &[
            "$x", "$1", "$?", "$@", "$#", "${x}", "${10}", "${#x}", "${!x}", "${x«modifier»«operand»}", "${x:1:2}",
            "${x/a*/«operand»}", "${a[@]}", "${a[«sum»]}", "${x@Q}", "${!x*}", "$(«simple»)", "$( «list»)", "$()",
            "`ls -l`", "`echo \\`ls\\` \\$x`", "$((«sum»))", "$[«sum»]",
        ],
        "modifier" => &[":-", "-", ":=", ":+", ":?", "#", "##", "%", "%%", "^^", ","],
        "operand" => &["", "a b", "\"«quoted»\"", "«expansion»", "\\}", "*.rs"],
        _ => unreachable!("there is no rule {rule}"),
    }
}

/// A script that bash accepts.
pub struct Script(pub String);

impl fmt::Debug for Script {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl Arbitrary<'_> for Script {
    fn arbitrary(bytes: &mut Unstructured) -> Result<Self> {
        let mut text = String::new();
        expand("script", 0, bytes, &mut text)?;
        Ok(Self(text))
    }
}

fn expand(rule: &str, depth: usize, bytes: &mut Unstructured, text: &mut String) -> Result<()> {
    let choices = templates(rule);
    let template = if depth < MAX_DEPTH { bytes.choose(choices)? } else { &choices[0] };
    for (index, piece) in template.split(['«', '»']).enumerate() {
        match index % 2 {
            0 => text.push_str(piece),
            _ => expand(piece, depth + 1, bytes, text)?,
        }
    }
    Ok(())
}
