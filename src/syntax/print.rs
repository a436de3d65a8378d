//! A tree as indented text and as JSON. Both forms name nodes in the same way.

use core::fmt;

use super::{Ast, Escaped, Kind, Node, ParameterOp, RedirectOp};

/// A kind's name, and what sets this node apart from others of that name.
struct Label {
    name: &'static str,
    /// The operator or reason, under the key that JSON gives it.
    detail: Option<(&'static str, &'static str)>,
    flag: Option<&'static str>,
}

fn label(kind: Kind) -> Label {
    let plain = |name| Label { name, detail: None, flag: None };
    let flagged = |name, flag, set: bool| Label { flag: set.then_some(flag), ..plain(name) };
    let detailed = |name, key, value| Label { detail: Some((key, value)), ..plain(name) };
    match kind {
        Kind::List => plain("list"),
        Kind::AndOr => plain("and-or"),
        Kind::And => plain("and"),
        Kind::Or => plain("or"),
        Kind::Background => plain("background"),
        Kind::Pipeline => plain("pipeline"),
        Kind::Not => plain("not"),
        Kind::Time => plain("time"),
        Kind::Simple => plain("simple"),
        Kind::Redirected => plain("redirected"),
        Kind::Subshell => plain("subshell"),
        Kind::Group => plain("group"),
        Kind::If => plain("if"),
        Kind::While => plain("while"),
        Kind::Until => plain("until"),
        Kind::For => plain("for"),
        Kind::Select => plain("select"),
        Kind::ArithmeticFor => plain("arithmetic-for"),
        Kind::Case => plain("case"),
        Kind::CaseArm { falls_through } => flagged("case-arm", "fallthrough", falls_through),
        Kind::Function => plain("function"),
        Kind::Test => plain("test"),
        Kind::ArithmeticCommand => plain("arithmetic-command"),
        Kind::Coproc => plain("coproc"),
        Kind::Items => plain("items"),
        Kind::TestOperator => plain("test-operator"),
        Kind::Assignment { append } => flagged("assignment", "append", append),
        Kind::Subscript => plain("subscript"),
        Kind::Redirect(op) => detailed("redirect", "op", redirect_name(op)),
        Kind::Literal => plain("literal"),
        Kind::Word => plain("word"),
        Kind::Text { quoted } => flagged("text", "quoted", quoted),
        Kind::AnsiC => plain("ansi-c"),
        Kind::LocaleMark => plain("locale-mark"),
        Kind::Parameter { quoted } => flagged("parameter", "quoted", quoted),
        Kind::ParameterOperation { op, quoted } => {
            Label { detail: Some(("op", operation_name(op))), ..flagged("parameter-operation", "quoted", quoted) }
        }
        Kind::CommandSubstitution { quoted } => flagged("command-substitution", "quoted", quoted),
        Kind::ProcessSubstitution { writes } => flagged("process-substitution", "writes", writes),
        Kind::Arithmetic => plain("arithmetic"),
        Kind::ExtendedGlob => plain("extended-glob"),
        Kind::Divergent(divergence) => detailed("divergent", "reason", divergence.code()),
        Kind::Opaque(reason) => detailed("opaque", "reason", reason.code()),
    }
}

fn redirect_name(op: RedirectOp) -> &'static str {
    match op {
        RedirectOp::Read => "read",
        RedirectOp::Write => "write",
        RedirectOp::Append => "append",
        RedirectOp::ReadWrite => "read-write",
        RedirectOp::CopyInput => "copy-input",
        RedirectOp::CopyOutput => "copy-output",
        RedirectOp::WriteBoth => "write-both",
        RedirectOp::Heredoc => "heredoc",
        RedirectOp::HereString => "here-string",
    }
}

fn operation_name(op: ParameterOp) -> &'static str {
    match op {
        ParameterOp::DefaultIfEmpty => "default-if-empty",
        ParameterOp::DefaultIfUnset => "default-if-unset",
        ParameterOp::Alternative => "alternative",
        ParameterOp::Length => "length",
        ParameterOp::Edit => "edit",
        ParameterOp::Element => "element",
        ParameterOp::Evaluating => "evaluating",
    }
}

/// The node's text, unless it has none. An empty string is still a value.
fn shown_text(node: Node<'_>) -> Option<&str> {
    let is_value = matches!(node.kind(), Kind::Literal | Kind::Text { .. } | Kind::AnsiC);
    Some(node.text()).filter(|text| is_value || !text.is_empty())
}

impl fmt::Display for Ast<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_node(f, self.root(), 0)
    }
}

fn write_node(f: &mut fmt::Formatter<'_>, node: Node<'_>, indent: usize) -> fmt::Result {
    let Label { name, detail, flag } = label(node.kind());
    write!(f, "{:indent$}{name}", "")?;
    for word in detail.map(|(_, value)| value).into_iter().chain(flag) {
        write!(f, " {word}")?;
    }
    write!(f, " {:?}", node.span().range())?;
    if let Some(text) = shown_text(node) {
        write!(f, " \"{}\"", Escaped(text))?;
    }
    match node.kind() {
        Kind::Opaque(reason) => writeln!(f, ": {}", reason.message())?,
        Kind::Divergent(divergence) => writeln!(f, ": {}", divergence.message())?,
        _ => writeln!(f)?,
    }
    node.children().try_for_each(|child| write_node(f, child, indent + 2))
}

#[cfg(feature = "serde")]
mod json {
    use serde::ser::{Serialize, SerializeStruct, Serializer};

    use super::{Ast, Label, Node, label, shown_text};
    use crate::syntax::Children;

    /// `{"ast": node, "opaque": count, "commands": count}`
    impl Serialize for Ast<'_> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let mut fields = serializer.serialize_struct("Ast", 3)?;
            fields.serialize_field("ast", &self.root())?;
            fields.serialize_field("opaque", &self.opaque_count())?;
            fields.serialize_field("commands", &self.command_count())?;
            fields.end()
        }
    }

    /// `{"kind", "span": [start, end]}`, and where they apply `"op"` or `"reason"`, a flag such as `"quoted": true`,
    /// `"text"` and `"children"`.
    impl Serialize for Node<'_> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            let Label { name, detail, flag } = label(self.kind());
            let (text, has_children) = (shown_text(*self), self.first_child().is_some());
            let optional = [detail.is_some(), flag.is_some(), text.is_some(), has_children];
            let mut fields =
                serializer.serialize_struct("Node", 2 + optional.into_iter().map(usize::from).sum::<usize>())?;
            fields.serialize_field("kind", name)?;
            if let Some((key, value)) = detail {
                fields.serialize_field(key, value)?;
            }
            if let Some(flag) = flag {
                fields.serialize_field(flag, &true)?;
            }
            fields.serialize_field("span", &[self.span().start, self.span().end])?;
            if let Some(text) = text {
                fields.serialize_field("text", text)?;
            }
            if has_children {
                fields.serialize_field("children", &self.children())?;
            }
            fields.end()
        }
    }

    impl Serialize for Children<'_> {
        fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            serializer.collect_seq(self.clone())
        }
    }
}
