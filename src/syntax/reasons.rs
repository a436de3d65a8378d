//! Why the parser cannot vouch for a piece of text. `grammar-notes/` has an example of each.

macro_rules! reasons {
    ($(#[$doc:meta])* $name:ident { $($variant:ident $code:literal $message:literal,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum $name {
            $(#[doc = $message] $variant,)*
        }

        impl $name {
            /// Every variant.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// A stable name, in kebab case.
            pub fn code(self) -> &'static str {
                match self {
                    $(Self::$variant => $code,)*
                }
            }

            /// One sentence for a person.
            pub fn message(self) -> &'static str {
                match self {
                    $(Self::$variant => $message,)*
                }
            }
        }
    };
}

reasons! {
    /// Why text was not recognised.
    OpaqueReason {
        TooLong "too-long" "The command is longer than 1 MiB.",
        TooDeep "too-deep" "The command is nested more than 64 levels deep.",
        TooAmbiguous "too-ambiguous" "Too much text after `((` turns out not to be arithmetic; write `( (` instead.",
        NulByte "nul-byte" "The command holds a NUL byte, which shells drop or stop at.",
        ControlByte "control-byte" "The command holds byte 0x01 or 0x7f, which bash confuses with its own quoting marks.",
        UnexpectedToken "unexpected-token" "The shell grammar does not allow this here.",
        UnexpectedEnd "unexpected-end" "The text ends in the middle of a command.",
        UnclosedQuote "unclosed-quote" "This quote is never closed.",
        UnclosedExpansion "unclosed-expansion" "This substitution, expansion or subscript is never closed.",
        UnclosedCompound "unclosed-compound" "This compound command lacks a keyword or its closing bracket.",
        GlobGroup "glob-group" "A `(` joined to a word is an error in bash, and a pattern that can run code in zsh.",
        BraceSubstitution "brace-substitution" "`${ …; }` runs commands from bash 5.3 on, and is an error before.",
        InvalidName "invalid-name" "This is not a plain name for a variable or function.",
        InvalidArithmetic "invalid-arithmetic" "The parentheses or semicolons of this arithmetic do not add up.",
        HeredocDelimiter "heredoc-delimiter" "The heredoc's delimiter looks like a substitution or shares its line, so its end is unclear.",
    }
}

reasons! {
    /// Where the shells part ways over text that bash accepts.
    Divergence {
        QuoteEnd "quote-end" "In `$'…'`, dash ends the string at `\\'` while bash and zsh read on.",
        Escape "escape" "Shells decode this backslash escape differently, or to something that is not text.",
        NestedQuote "nested-quote" "Shells disagree on whether a quote inside this expansion quotes anything.",
        ExpansionEnd "expansion-end" "Shells disagree on where this expansion ends or on what its brackets mean.",
        SplitToken "split-token" "A line continuation splits a token, which not every shell joins again.",
        HeredocEnd "heredoc-end" "Shells disagree on which lines belong to this heredoc.",
        HeredocInSubstitution "heredoc-in-substitution" "bash may regroup the commands around a heredoc in a substitution.",
        Reprinted "reprinted" "bash rewrites a substitution before it runs it; only lists and pipelines of simple commands surely keep their meaning.",
        SubstitutionEnd "substitution-end" "Before 5.2, bash may end the substitution around this at another place.",
        DoubleParenthesis "double-parenthesis" "Shells disagree on whether this `((` opens arithmetic or commands.",
        Assignment "assignment" "bash reads an assignment or subscript here, where dash reads a command.",
        DashTest "dash-test" "dash has no `[[`, so it ends the command at another place than bash does.",
        DashTime "dash-time" "dash has no `time` keyword, so it reads what follows as a program and its arguments.",
        Descriptor "descriptor" "Shells disagree on which part of this redirect is the descriptor.",
        ZshParameter "zsh-parameter" "zsh reads a flag, modifier or subscript as part of this parameter; use `${name}`.",
        ZshOperator "zsh-operator" "zsh reads these characters as one operator or pattern.",
        ZshGroup "zsh-group" "zsh reads a brace or reserved word here as syntax, where bash reads a word.",
        ZshRange "zsh-range" "zsh expands a range in braces even when its dots are quoted.",
        ReservedWord "reserved-word" "Shells disagree on whether this word is reserved here.",
    }
}
