//! Tasks and flags of build tools, where only known ones are sure to do no more than build.

use crate::programs::Feed;
use crate::programs::arguments::Arguments;
use crate::programs::name::{is_made_of, is_one_of, reaches_beyond_project};
use crate::programs::reading::Reading;
use crate::programs::table::Shape;
use crate::programs::vocabulary::Mark;

/// `cmake -E chdir DIR COMMAND…` runs a command, and the words after `--` are options of make's or ninja's.
pub(super) fn cmake(reading: &mut Reading, shape: &Shape, arguments: Arguments) {
    let words = reading.words;
    let is_harmless = |flag: &str| is_one_of(flag.trim_end_matches(|last: char| last.is_ascii_digit()), "-j -k -s");
    for operand in arguments.clone().operands() {
        let (word, text) = (operand.word, words.text(operand.word));
        if reading.marks.has(Mark::Mode) && text == "chdir" && word + 2 < words.len() {
            return reading.runs(word + 2, words.len(), Feed::Unknown);
        } else if operand.after_dashes && text.starts_with('-') && !is_harmless(text) {
            reading.unlisted(word);
        }
    }
    reading.operands(shape, arguments.operands());
}

/// Any other goal downloads a plug-in and runs it.
pub(in crate::programs) fn is_maven_goal(goal: &str) -> bool {
    const GOALS: &str = "clean validate compile test-compile test package verify integration-test generate-sources \
        process-resources dependency:tree dependency:list dependency:analyze spotless:check spotless:apply \
        checkstyle:check surefire:test failsafe:integration-test jacoco:report javadoc:javadoc pmd:check spotbugs:check";
    is_one_of(goal, GOALS)
}

pub(in crate::programs) fn is_gradle_task(path: &str) -> bool {
    const STARTS: &str = "test check build assemble compile clean lint spotless ktlint detekt jacoco kover javadoc \
        dependencies dependencyInsight format generate verify apiCheck apiDump spotbugs pmd";
    let name = path.rsplit(':').next().unwrap_or(path);
    let is_usual = STARTS.split(' ').any(|start| name.starts_with(start))
        || name.ends_with("Test") && name.starts_with(|first: char| first.is_ascii_lowercase())
        || is_one_of(name, "tasks projects help classes jar shadowJar bootJar run bootRun");
    is_usual && is_made_of(path, b"-_:.") && !reaches_beyond_project(name)
}

/// Other flags can name an external linker to run.
pub(in crate::programs) fn are_plain_linker_flags(flags: &str) -> bool {
    // Without a leading dash, as in `all=-o=F`, the value starts with a pattern of packages.
    flags.starts_with('-')
        && flags
            .split(' ')
            .all(|flag| is_one_of(flag, "-s -w -X") || !flag.starts_with('-') && is_made_of(flag, b"-_./=+"))
}

/// `-D`, `-Dwarnings`, `--deny=warnings` or `clippy::pedantic`. rustc's other flags name outputs and linkers.
pub(in crate::programs) fn is_lint(word: &str) -> bool {
    let (flag, lint) = word.split_once('=').unwrap_or((word, ""));
    let is_level = matches!(flag.as_bytes(), [b'-', b'A' | b'D' | b'F' | b'W', ..])
        || is_one_of(flag, "--allow --warn --deny --forbid --no-deps --check");
    (is_level || !word.starts_with('-')) && is_made_of(flag, b"-_:") && is_made_of(lint, b"-_:")
}

/// `-Wl,…`, `-fplugin=…`, `-specs=…` and `-wrapper` are among those that are not.
pub(in crate::programs) fn is_compiler_flag(flag: &str) -> bool {
    const WHOLE: &str = "-fsyntax-only -fPIC -fpic -fPIE -fopenmp -pthread -pedantic -pedantic-errors -pipe -shared \
        -static -ggdb -g0 -g1 -g2 -g3 -m32 -m64";
    let (name, value) = flag.split_once('=').unwrap_or((flag, ""));
    let is_known = is_one_of(flag, WHOLE)
        || is_one_of(name, "-std -stdlib -fsanitize -march -mtune -fmax-errors -ferror-limit")
        || ["-W", "-O", "-fno-"].into_iter().any(|start| name.starts_with(start));
    is_known && is_made_of(name, b"-+") && is_made_of(value, b"-+,")
}
