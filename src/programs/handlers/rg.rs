//! ripgrep.

use super::*;

pub(super) fn read(describer: &mut Describer, mode: &Mode, arguments: &Arguments) {
    if describer.has_mode("unrestricted")
        && arguments.options().filter(|it| describer.mode_of(it) == "unrestricted").count() > 1
    {
        describer.marks.set(Marker::Hidden);
    }
    describer.operands(mode, arguments.operands());
    // With no path it reads a pipe in place of `.`, unless `-f -` has used that up.
    let may_be_several = |it: Operand| describer.words.may_be_several(it.word);
    let may_read_input =
        !describer.unsure && !describer.has_mode("pattern-file") && !arguments.operands().any(may_be_several);
    if let Some(fact) = describer.facts().last_mut().filter(|_| may_read_input)
        && let Fact::Path(how @ Use::Search(_), here @ Piece::Fixed(_)) = *fact
    {
        *fact = Fact::PathWithoutInput(how, here);
    }
}

/// Each pattern covers at least the globs that any release has for the type.
pub(super) fn file_type(describer: &mut Describer, piece: Piece) {
    let globs = match describer.literal(piece).unwrap_or_default() {
        "rust" => "*.rs",
        "go" => "*.go",
        "py" | "python" => "{*.py,*.pyi}",
        "js" => "{*.js,*.jsx,*.vue,*.cjs,*.mjs}",
        "ts" | "typescript" => "{*.ts,*.tsx,*.cts,*.mts}",
        "md" | "markdown" => "{*.markdown,*.md,*.mdown,*.mdwn,*.mkd,*.mkdn,*.mdx}",
        "json" => "{*.json,composer.lock,*.sarif}",
        "yaml" => "{*.yaml,*.yml}",
        "toml" => "{*.toml,Cargo.lock}",
        "c" => "{*.c,*.h,*.H,*.c.in,*.h.in,*.H.in,*.cats}",
        "cpp" => "{*.C,*.h,*.H,*.cc,*.hh,*.cpp,*.hpp,*.cxx,*.hxx,*.inl,*.in}",
        "java" => "{*.java,*.jsp,*.jspx,*.properties}",
        "kotlin" => "{*.kt,*.kts}",
        "cs" | "csharp" => "*.cs",
        "swift" => "*.swift",
        "sql" => "{*.sql,*.psql}",
        "html" => "{*.htm,*.html,*.ejs}",
        "css" => "{*.css,*.scss}",
        _ => "*",
    };
    describer.push(Fact::Filter(Filter::Type, Piece::Fixed(globs)));
}
