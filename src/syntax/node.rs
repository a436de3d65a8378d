//! What the nodes of the tree mean.

use super::{Divergence, OpaqueReason};

/// A range of bytes in the command. Both ends lie on character boundaries.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    /// The first byte.
    pub start: u32,
    /// One past the last byte.
    pub end: u32,
}

impl Span {
    /// The same bytes, for slicing the command.
    #[inline]
    pub fn range(self) -> core::ops::Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// The construct that a node stands for.
///
/// A *command* is any kind from `AndOr` to `Coproc`, or `Opaque`. A *word* is a `Literal` or a `Word`. A *part* is any
/// kind from `Text` to `ExtendedGlob`, or `Opaque`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// `a; b`, and the root. Children: commands.
    List,
    /// `a && b || c`. Children: the first command, then one `And` or `Or` for each later one.
    AndOr,
    /// `&& b`. Child: the command.
    And,
    /// `|| c`. Child: the command.
    Or,
    /// `a &`. Child: the command.
    Background,
    /// `a | b` or `a |& b`. Children: two or more commands.
    Pipeline,
    /// `! a`. Child: the command, if there is one.
    Not,
    /// `time -p a`, as a keyword; the text is what stands before the command. Child: the command, if there is one.
    Time,
    /// `A=1 ls -l >out`. Children: `Assignment`s, words and `Redirect`s, in source order.
    Simple,
    /// `{ a; } >out`. Children: the compound command, then its `Redirect`s.
    Redirected,
    /// `( a )`. Child: a `List`.
    Subshell,
    /// `{ a; }`. Child: a `List`.
    Group,
    /// `if a; then b; elif c; then d; else e; fi`. Children: `List`s, in pairs of condition and body, then the `else`.
    If,
    /// `while a; do b; done`. Children: two `List`s.
    While,
    /// `until a; do b; done`. Children: two `List`s.
    Until,
    /// `for x in a b; do c; done`; the text is the name. Children: `Items` unless `in` is left out, then a `List`.
    For,
    /// `select x in a b; do c; done`, laid out like `For`.
    Select,
    /// `for ((a; b; c)); do d; done`. Children: an `ArithmeticCommand`, then a `List`.
    ArithmeticFor,
    /// `case w in … esac`. Children: the word, then `CaseArm`s.
    Case,
    /// `a | b) c ;;`. Children: the patterns as words, then a `List`.
    CaseArm {
        /// Whether it ends in `;&` or `;;&`, so that a later arm may run after it.
        falls_through: bool,
    },
    /// `f() { a; }` or `function f { a; }`; the text is the name. Child: the body, a command.
    Function,
    /// `[[ -f a && b < c ]]`. Children: words and `TestOperator`s, in source order.
    Test,
    /// `(( a + 1 ))`. Children: parts.
    ArithmeticCommand,
    /// `coproc a`. Child: the command.
    Coproc,

    /// The words after `in`, or between the parentheses of `a=(b c)`.
    Items,
    /// `&&`, `||`, `(`, `)`, `<` or `>` inside `[[ ]]`, which is also the text.
    TestOperator,
    /// `a=b`, `a+=b`, `a[i]=b` or `a=(b c)`; the text is the name. Children: a `Subscript` if there is one, then the
    /// value, a word or `Items`. After `export`, `declare` and their like, only an array is an `Assignment`.
    Assignment {
        /// Whether the operator is `+=`.
        append: bool,
    },
    /// `[i]` in an assignment. Children: parts.
    Subscript,
    /// `2>out`; the text is what stands before the operator (`2`, `{fd}` or nothing). Child: the target as a word, or a
    /// heredoc's body as a word whose parts are all quoted.
    Redirect(RedirectOp),

    /// A word that every shell reads as the same single argument, which is the text: `ls`, `"a b"`, `it\'s`, `{}`, `[`.
    Literal,
    /// Any other word: it has an expansion, or an unquoted character that may start one. Children: parts.
    Word,
    /// A run of characters, with quotes and escapes removed. Unquoted, it may hold wildcards, braces or a tilde.
    Text {
        /// Whether quotes or a backslash protect it. `""` is an empty quoted text.
        quoted: bool,
    },
    /// `$'a\tb'`; the text is what bash decodes. Child: a quoted `Text` with what stands between the quotes.
    AnsiC,
    /// The `$` of `$"a"`, which bash drops and other shells keep. The string's parts follow it.
    LocaleMark,
    /// `$a`, `${a}`, `$1` or `$?`; the text is the name.
    Parameter {
        /// Whether it stands inside double quotes or a heredoc.
        quoted: bool,
    },
    /// `${a:-b}` and every other form with an operator; the text is the name. Children: the parts after the operator.
    ParameterOperation {
        /// What is done with the value.
        op: ParameterOp,
        /// Whether it stands inside double quotes or a heredoc.
        quoted: bool,
    },
    /// `$(a)` or `` `a` ``. Child: a `List`.
    CommandSubstitution {
        /// Whether it stands inside double quotes or a heredoc.
        quoted: bool,
    },
    /// `<(a)` or `>(a)`. Child: a `List`.
    ProcessSubstitution {
        /// Whether it is `>(a)`.
        writes: bool,
    },
    /// `$((a + 1))` or `$[a + 1]`. Children: parts.
    Arithmetic,
    /// `@(a|b)` and its like. Children: parts.
    ExtendedGlob,

    /// Valid bash that dash or zsh takes apart differently. It has no children, and may stand among the children of any
    /// node whose children are commands or parts, or of a `Simple`.
    Divergent(Divergence),
    /// Text that the parser does not recognise. Children: whatever commands and words it could still make out there.
    Opaque(OpaqueReason),
}

/// The operator of a redirect.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RedirectOp {
    /// `<`
    Read,
    /// `>` or `>|`
    Write,
    /// `>>`
    Append,
    /// `<>`
    ReadWrite,
    /// `<&`
    CopyInput,
    /// `>&`
    CopyOutput,
    /// `&>` or `&>>`
    WriteBoth,
    /// `<<` or `<<-`
    Heredoc,
    /// `<<<`
    HereString,
}

/// What `${…}` does with a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParameterOp {
    /// `${a:-b}`
    DefaultIfEmpty,
    /// `${a-b}`
    DefaultIfUnset,
    /// `${a:+b}` or `${a+b}`
    Alternative,
    /// `${#a}`
    Length,
    /// `${a#b}`, `${a%b}`, `${a/b/c}`, `${a^}` and their like, which only rework text.
    Edit,
    /// `${a[0]}`, `${a[@]}` or `${a[*]}`, with a subscript that evaluates nothing and no further operator.
    Element,
    /// Any form that assigns or evaluates: `${a:=b}`, `${a:1}`, `${a[i]}`, `${!a}`, `${a@P}`, and those of zsh.
    Evaluating,
}
