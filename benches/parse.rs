//! Parsing speed: `cargo bench --bench parse`. `benches/peers` compares it with other parsers on real commands.

use std::hint::black_box;

use criterion::{BenchmarkId, Criterion, Throughput, criterion_group, criterion_main};
use shvet::limits::MAX_COMMAND_BYTES;
use shvet::syntax::Parser;

/// The kinds of command that agents run most.
const TYPICAL: &[(&str, &str)] = &[
    ("short", "git status --short"),
    ("pipeline", "cd /home/dev/project && cargo test --workspace 2>&1 | grep -E 'FAILED|panicked' | head -n 20"),
    ("quoting", r#"grep -rn "fn parse\|\"$NAME\"" src/*.rs --include='*.rs' | sed -n '1,40p'"#),
    ("loop", r#"for f in src/*.rs; do if [[ -s $f ]]; then echo "${f%.rs}: $(wc -l <"$f")"; fi; done"#),
    (
        "commit",
        "git commit -m \"$(cat <<'EOF'\nRead globs once\n\nEach consumer scanned the directory again.\nEOF\n)\"",
    ),
];

/// A name, a start, and the text that is repeated after it.
const LONG: &[(&str, &str, &str)] = &[
    ("list", "", "a;"),
    ("pipes", "a", "|a"),
    ("word", "", "a"),
    ("heredoc", "cat <<E\n", "a $b\n"),
    ("errors", "", "a )"),
];

fn typical(criterion: &mut Criterion) {
    let (mut group, mut parser) = (criterion.benchmark_group("parse"), Parser::new());
    for &(name, command) in TYPICAL {
        group.throughput(Throughput::Bytes(command.len() as u64));
        group.bench_function(name, |bencher| bencher.iter(|| parser.parse(black_box(command)).command_count()));
    }
}

fn long(criterion: &mut Criterion) {
    let (mut group, mut parser) = (criterion.benchmark_group("parse-long"), Parser::new());
    group.sample_size(10);
    for &(name, head, unit) in LONG {
        for size in [MAX_COMMAND_BYTES / 10, MAX_COMMAND_BYTES] {
            let command = format!("{head}{}", unit.repeat((size - head.len()) / unit.len()));
            group.throughput(Throughput::Bytes(command.len() as u64));
            group.bench_function(BenchmarkId::new(name, size), |bencher| {
                bencher.iter(|| parser.parse(black_box(&command)).command_count());
            });
        }
    }
}

criterion_group!(benches, typical, long);
criterion_main!(benches);
