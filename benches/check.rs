//! The time of one check over the commands of `corpus/`, with the file system in memory.

#[path = "../tests/common/mod.rs"]
mod common;

use std::hint::black_box;

use criterion::{Criterion, Throughput, criterion_group, criterion_main};
use shvet::{Analysis, Gate, Preset, Scratch, Settings};

fn check(criterion: &mut Criterion) {
    let (cases, files, mut scratch) = (common::cases(), common::memory_fixture(), Scratch::new());
    let commands: Vec<_> = cases.iter().map(common::Case::command).collect();
    let mut group = criterion.benchmark_group("check");
    group.throughput(Throughput::Elements(commands.len() as u64));
    for analysis in [Analysis::Conservative, Analysis::Deep] {
        let settings = Settings { analysis, presets: Preset::ALL.to_vec(), ..common::settings(common::HOME) };
        let gate = Gate::new(settings, &files).unwrap();
        group.bench_function(analysis.name(), |bencher| {
            bencher.iter(|| {
                for command in &commands {
                    black_box(gate.check(command, common::WORKSPACE, &files, &mut scratch).decision());
                }
            });
        });
    }
    group.finish();
}

criterion_group!(benches, check);
criterion_main!(benches);
