//! Puts shards' results back together as one run would have given them.

use std::fs::File;
use std::io::BufReader;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use crate::model::{Run, SCHEMA, Shard, Size};
use crate::support::{clean, words};

const MAX_BYTES: Size = Size::mib(512);

pub fn merge(paths: &[PathBuf]) -> Result<Run> {
    let mut parts = paths
        .iter()
        .map(|path| read(path).with_context(|| path.display().to_string()).map(|run| (path, run)))
        .collect::<Result<Vec<_>>>()?;
    let mut whole = match &mut parts[..] {
        [(_, only)] if only.shard.is_none() => std::mem::take(only),
        _ => interleave(parts)?,
    };
    whole.conclude();
    Ok(whole)
}

fn read(path: &Path) -> Result<Run> {
    let file = File::open(path)?;
    ensure!(file.metadata()?.len() <= MAX_BYTES.0, "it is over the limit of {MAX_BYTES} for a report");
    let run: Run = serde_json::from_reader(BufReader::new(clean::decoded(file)?))
        .context("it is not a report from `judge run --json`")?;
    ensure!(run.schema == SCHEMA, "this judge reads schema {SCHEMA}, not {}", run.schema);
    Ok(run)
}

fn interleave(mut parts: Vec<(&PathBuf, Run)>) -> Result<Run> {
    let first = check_complete(&parts)?;
    parts.sort_by_key(|(_, run)| run.shard.as_ref().map(|shard| shard.index));
    let mut whole = Run::default();
    let mut hands = Vec::new();
    for (_, part) in parts {
        whole.root = whole.root.or(part.root);
        whole.interrupted |= part.interrupted;
        whole.elapsed = whole.elapsed.max(part.elapsed);
        for (all, own) in [(&mut whole.warnings, part.warnings), (&mut whole.notes, part.notes)] {
            let new: Vec<_> = own.into_iter().filter(|line| !all.contains(line)).collect();
            all.extend(new);
        }
        hands.push(
            part.problems
                .into_iter()
                .flat_map(|problem| problem.solutions.into_iter().map(move |solution| (problem.id.clone(), solution))),
        );
    }
    for turn in 0..first.solutions {
        if let Some((id, solution)) = hands[turn % first.count].next() {
            whole.push(&id, solution);
        }
    }
    Ok(whole)
}

/// Returns the first shard's description, which all share but for its index.
fn check_complete(parts: &[(&PathBuf, Run)]) -> Result<Shard> {
    let mut seen: Vec<(&PathBuf, &Shard)> = Vec::new();
    for (path, run) in parts {
        let name = path.display();
        let shard = run.shard.as_ref().with_context(|| format!("{name} is a whole run, not a shard"))?;
        if let Some((other, _)) = seen.first().filter(|(_, first)| {
            (&first.plan, first.count, first.solutions) != (&shard.plan, shard.count, shard.solutions)
        }) {
            bail!(
                "{name} is not from the same run as {}: their files, settings, targets or numbers of shards differ",
                other.display()
            );
        }
        if let Some((other, _)) = seen.iter().find(|(_, other)| other.index == shard.index) {
            bail!("shard {}/{} is repeated: {} and {name}", shard.index, shard.count, other.display());
        }
        let is_in_range = (1..=shard.count).contains(&shard.index);
        let dealt = || shard.solutions / shard.count + usize::from(shard.index <= shard.solutions % shard.count);
        ensure!(
            is_in_range && run.solutions().count() == dealt(),
            "{name} does not hold the solutions of shard {}/{}",
            shard.index,
            shard.count
        );
        seen.push((path, shard));
    }
    let first = seen.first().context("there is no report to merge")?.1;
    let missing = (1..=first.count).filter(|index| seen.iter().all(|(_, shard)| shard.index != *index));
    let names = missing.take(1000).map(|index| format!("{index}/{}", first.count));
    ensure!(seen.len() == first.count, "missing shard {}", words::some_of(names));
    Ok(first.clone())
}
