//! What holds for every input.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{Config, RngSeed};
use shvet::syntax::{Kind, Node, Parser, RedirectOp};

use crate::{simple_commands, walk};

#[rustfmt::skip]
const FRAGMENTS: &[&str] = &[
    " ", " ", "\n", "\t", "\\", "\\\n", "\0", "'", "\"", "`", "\\`", "$", "$(", "$((", "${", "${ ", "$[", "$'", "$\"", "(", ")",
    "((", "))", "{", "{ ", "}", "; }", "[", "]", "[[ ", " ]]", ";", ";;", "&", "&&", "|", "<", ">", ">&", "-", "<(", "2", "<<E",
    "<<-E", "<<'E'", "<<", "\nE\n", "E", "#", "=", "a=", "a=(", "a[", "+=", ":-", " =~ ", " == ", "@(", "*", "~", ",", "..", "!",
    "! ", "time ", "if ", "then ", "elif ", "fi", "for ", "in ", "do ", "done", "while ", "case ", "esac", "function ", "coproc ",
    "f() ", "local ", "a", "a ", "é", "🦀", "\\x", "\\u", "\\c",
];

fn shell_like() -> impl Strategy<Value = String> {
    prop::collection::vec(select(FRAGMENTS), 0..24).prop_map(|fragments| fragments.concat())
}

fn assert_well_formed(command: &str) {
    let mut parser = Parser::new();
    let ast = parser.parse(command);
    let (mut opaque, mut commands) = (0, 0);
    walk(ast.root(), &mut |node| {
        let (span, is_word) = (node.span(), |child: Node<'_>| matches!(child.kind(), Kind::Literal | Kind::Word));
        assert!(command.get(span.range()).is_some(), "{node:?} is not on character boundaries");
        for child in node.children().filter(|_| node.kind() != Kind::Redirect(RedirectOp::Heredoc)) {
            assert!(span.start <= child.span().start && child.span().end <= span.end, "{child:?} is outside {node:?}");
        }
        if let Kind::Redirect(_) = node.kind() {
            assert!(node.first_child().is_some_and(is_word), "{node:?} has no target");
        }
        assert!(node.text().len() <= 3 * command.len());
        opaque += usize::from(matches!(node.kind(), Kind::Opaque(_)));
        commands += usize::from(node.kind() == Kind::Simple && node.children().any(is_word));
    });
    assert_eq!((ast.opaque_count(), ast.command_count()), (opaque, commands));
}

proptest! {
    #![proptest_config(Config { cases: Config::default().cases.max(3000), rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn trees_of_shell_like_text_are_well_formed(command in shell_like()) {
        assert_well_formed(&command);
    }

    #[test]
    fn trees_near_the_depth_limit_are_well_formed(command in shell_like()) {
        assert_well_formed(&("$( ".repeat(62) + &command));
    }

    #[test]
    fn trees_of_any_text_are_well_formed(command in any::<String>()) {
        assert_well_formed(&command);
    }

    #[test]
    fn a_parser_keeps_nothing_from_the_last_command(first in shell_like(), second in shell_like()) {
        let mut parser = Parser::new();
        parser.parse(&first);
        prop_assert_eq!(parser.parse(&second).to_string(), Parser::new().parse(&second).to_string());
    }

    #[test]
    fn a_warm_parser_allocates_nothing(command in shell_like()) {
        let mut parser = Parser::new();
        parser.parse(&command);
        let allocations = allocation_counter::measure(|| _ = parser.parse(&command));
        prop_assert_eq!(allocations.count_total, 0);
    }

    #[test]
    fn no_later_line_hides_a_command(later in shell_like()) {
        prop_assert_eq!(&simple_commands(&format!("rm x\n{later}"))[0], "rm x");
    }

    #[test]
    fn each_way_of_quoting_gives_the_text_back(text in shell_like().prop_map(|text| text.replace('\0', ""))) {
        let single = format!("'{}'", text.replace('\'', r"'\''"));
        let double = format!("\"{}\"", ["\\", "\"", "$", "`"].iter().fold(text.clone(), |text, c| text.replace(c, &format!("\\{c}"))));
        let escaped: String = text.chars().map(|c| if c == '\n' { "'\n'".into() } else { format!("\\{c}") }).collect();
        prop_assert_eq!(simple_commands(&format!("a {single} {double} ''{escaped}")), [format!("a {text} {text} {text}")]);
    }
}
