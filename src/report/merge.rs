//! Puts shards' results back together as one run would have given them.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};

use super::json;
use crate::model::{ProblemResult, Run, Shard};
use crate::support::words;

pub fn merge(paths: &[PathBuf]) -> Result<Run> {
    let parts = paths.iter().map(|path| {
        json::read_run(path)
            .with_context(|| path.display().to_string())
            .map(|run| (path, run))
    });
    let mut parts = parts.collect::<Result<Vec<_>>>()?;
    let mut whole = match &mut parts[..] {
        [(_, only)] if only.shard.is_none() => std::mem::take(only),
        _ => interleave(parts)?,
    };
    whole.conclude();
    Ok(whole)
}

fn interleave(mut parts: Vec<(&PathBuf, Run)>) -> Result<Run> {
    let first = check_complete(&parts)?;
    parts.sort_by_key(|(_, run)| run.shard.as_ref().map(|shard| shard.index));
    let mut whole = Run::default();
    let mut shares = Vec::new();
    for (_, part) in parts {
        whole.root = whole.root.or(part.root);
        whole.interrupted |= part.interrupted;
        whole.debug |= part.debug;
        whole.elapsed = whole.elapsed.max(part.elapsed);
        for (all, own) in [
            (&mut whole.warnings, part.warnings),
            (&mut whole.notes, part.notes),
        ] {
            let known: HashSet<_> = all.iter().collect();
            let new: Vec<_> = own
                .into_iter()
                .filter(|line| !known.contains(line))
                .collect();
            all.extend(new);
        }
        let with_id = |it: ProblemResult| {
            it.solutions
                .into_iter()
                .map(move |solution| (it.id.clone(), solution))
        };
        shares.push(part.problems.into_iter().flat_map(with_id));
    }
    for turn in 0..first.solutions {
        if let Some((id, solution)) = shares[turn % first.count].next() {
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
        let shard = run
            .shard
            .as_ref()
            .with_context(|| format!("{name} is a whole run, not a shard"))?;
        let &Shard {
            index,
            count,
            solutions,
            ..
        } = shard;
        if let Some((other, _)) = seen.first().filter(|(_, first)| {
            Shard {
                index,
                ..(*first).clone()
            } != *shard
        }) {
            let why = "their files, settings, targets or numbers of shards differ";
            bail!(
                "{name} is not from the same run as {}: {why}",
                other.display()
            );
        }
        if let Some((other, _)) = seen.iter().find(|(_, other)| other.index == index) {
            bail!(
                "shard {index}/{count} is repeated: {} and {name}",
                other.display()
            );
        }
        let dealt = || solutions / count + usize::from(index <= solutions % count);
        let is_whole = (1..=count).contains(&index) && run.solutions().count() == dealt();
        ensure!(
            is_whole,
            "{name} does not hold the solutions of shard {index}/{count}"
        );
        seen.push((path, shard));
    }
    let first = seen.first().context("there is no report to merge")?.1;
    let missing =
        (1..=first.count).filter(|index| seen.iter().all(|(_, shard)| shard.index != *index));
    let names = missing
        .take(1000)
        .map(|index| format!("{index}/{}", first.count));
    ensure!(
        seen.len() == first.count,
        "missing shard {}",
        words::some_of(names)
    );
    Ok(first.clone())
}
