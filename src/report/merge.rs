//! Puts shards' results back together as one run would have given them.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::json;
use crate::model::{ProblemResult, Run, Shard, SolutionResult};
use crate::support::words;

/// A report may claim any number of shards.
const MAX_MISSING: usize = 1000;

/// One file's run.
struct Part<'a> {
    path: &'a Path,
    run: Run,
}

pub fn merge(paths: &[PathBuf]) -> Result<Run> {
    let mut parts = Vec::new();
    for path in paths {
        let run = json::read_run(path).with_context(|| path.display().to_string())?;
        parts.push(Part { path, run });
    }
    let mut whole = match &mut parts[..] {
        [only] if only.run.shard.is_none() => std::mem::take(&mut only.run),
        _ => interleave(parts)?,
    };
    whole.conclude();
    Ok(whole)
}

/// Undoes the deal, which gave the solutions to the shards in turn.
fn interleave(mut parts: Vec<Part<'_>>) -> Result<Run> {
    let deal = check_complete(&parts)?;
    parts.sort_by_key(|part| part.run.shard.as_ref().map(|shard| shard.index));
    let mut whole = Run::default();
    let mut shares = Vec::new();
    for Part { run, .. } in parts {
        whole.root = whole.root.or(run.root);
        whole.interrupted |= run.interrupted;
        whole.debug |= run.debug;
        whole.elapsed = whole.elapsed.max(run.elapsed);
        add_new_lines(&mut whole.warnings, run.warnings);
        add_new_lines(&mut whole.notes, run.notes);
        shares.push(run.problems.into_iter().flat_map(solutions_with_id));
    }
    for turn in 0..deal.solutions {
        if let Some((id, solution)) = shares[turn % deal.count].next() {
            whole.push(&id, solution);
        }
    }
    Ok(whole)
}

fn add_new_lines(all: &mut Vec<String>, mut lines: Vec<String>) {
    let known: HashSet<_> = all.iter().collect();
    lines.retain(|line| !known.contains(line));
    all.extend(lines);
}

fn solutions_with_id(problem: ProblemResult) -> impl Iterator<Item = (String, SolutionResult)> {
    let solutions = problem.solutions.into_iter();
    solutions.map(move |solution| (problem.id.clone(), solution))
}

/// Returns the first shard's description, which all share but for its index.
fn check_complete(parts: &[Part<'_>]) -> Result<Shard> {
    let mut seen = Vec::new();
    for part in parts {
        let Some(shard) = &part.run.shard else {
            bail!("{} is a whole run, not a shard", part.path.display());
        };
        check_part(part, shard, &seen)?;
        seen.push((part.path, shard));
    }
    let (_, first) = *seen.first().context("there is no report to merge")?;
    let present: HashSet<_> = seen.iter().map(|(_, shard)| shard.index).collect();
    let missing = (1..=first.count).filter(|index| !present.contains(index));
    let names = missing
        .take(MAX_MISSING)
        .map(|index| format!("{index}/{}", first.count));
    ensure!(
        seen.len() == first.count,
        "missing shard {}",
        words::some_of(names)
    );
    Ok(first.clone())
}

fn check_part(part: &Part<'_>, shard: &Shard, seen: &[(&Path, &Shard)]) -> Result<()> {
    let name = part.path.display();
    let Shard { index, count, .. } = *shard;
    if let Some((other, first)) = seen.first()
        && !are_of_one_run(first, shard)
    {
        bail!(
            "{name} is not from the same run as {}: \
             their files, settings, targets or numbers of shards differ",
            other.display()
        );
    }
    if let Some((other, _)) = seen.iter().find(|(_, other)| other.index == index) {
        bail!(
            "shard {index}/{count} is repeated: {} and {name}",
            other.display()
        );
    }
    ensure!(
        share_of(shard) == Some(part.run.solutions().count()),
        "{name} does not hold the solutions of shard {index}/{count}"
    );
    Ok(())
}

fn are_of_one_run(left: &Shard, right: &Shard) -> bool {
    left.plan == right.plan && left.count == right.count && left.solutions == right.solutions
}

/// How many solutions the shard was dealt. `None` if there is no such shard.
fn share_of(shard: &Shard) -> Option<usize> {
    if !(1..=shard.count).contains(&shard.index) {
        return None;
    }
    let has_one_more = shard.index <= shard.solutions % shard.count;
    Some(shard.solutions / shard.count + usize::from(has_one_more))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_shards_get_the_remainder() {
        for (index, count, share) in [
            (1, 3, Some(3)),
            (2, 3, Some(2)),
            (3, 3, Some(2)),
            (4, 3, None),
            (0, 0, None),
        ] {
            let shard = Shard {
                index,
                count,
                plan: String::new(),
                solutions: 7,
            };
            assert_eq!(share_of(&shard), share, "{index}/{count}");
        }
    }
}
