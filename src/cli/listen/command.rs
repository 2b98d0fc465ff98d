//! Stores each problem that arrives, and tells the user of it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};

use super::request::Status;
use super::server::{Delivery, Server};
use crate::author::received::{self, Stored};
use crate::author::{init, scaffold};
use crate::cli::context::Context;
use crate::model::Exit;
use crate::report::console::{BOLD, CYAN, Console, DIM, Line, PLAIN};
use crate::support::cancel::Cancel;
use crate::support::files;
use crate::support::words::counted;
use crate::workspace::starter::{self, Starter, StarterKind};

/// How often the command looks for a Ctrl-C.
const IDLE_CHECK: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Args {
    /// [default: the first free one that the extension knows]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The starters' language: rs, cc, cpp, py, or that of a template in problems/_templates
    /// [default: rs]
    #[arg(long, value_name = "EXT", value_parser = starter::extension)]
    lang: Option<String>,
    /// Stop after one problem, or one contest
    #[arg(long)]
    once: bool,
}

pub fn listen(context: &Context, args: &Args) -> Result<Exit> {
    let cancel = context.interruption()?;
    let server = Server::bind(args.port)?;
    let (root, starter) = prepare(context, args)?;
    let greeting = format!("Listening on port {}", server.port);
    context.console.print([greeting]);
    context.console.say(Line::new(
        DIM,
        "Click Competitive Companion's button on a problem or a contest. Ctrl-C stops.",
    ));

    let deliveries = server.start();
    let mut arrivals_by_batch = HashMap::new();
    let mut exit = Exit::Success;
    while !cancel.is_cancelled() {
        let Ok(delivery) = deliveries.recv_timeout(IDLE_CHECK) else {
            continue;
        };
        let batch = delivery.batch.clone();
        let status = receive(context, &root, &delivery, &starter, &cancel);
        delivery.answer(status);
        if status != Status::STORED {
            exit = Exit::Error;
        }
        if args.once {
            let arrivals = arrivals_by_batch.entry(batch.id).or_insert(0);
            *arrivals += 1;
            if *arrivals >= batch.size {
                return Ok(exit);
            }
        }
    }
    Ok(Exit::Interrupted)
}

/// Returns the root of a workspace. A folder with no problem yet is made into one.
fn prepare(context: &Context, args: &Args) -> Result<(PathBuf, Starter)> {
    let workspace = context.workspace()?;
    let extension = match &args.lang {
        Some(extension) => extension.clone(),
        None => starter::usual_extension(&workspace),
    };
    let starter = Starter {
        extension,
        kind: StarterKind::Submission,
    };
    // A language with no starter fails now, and not at the first click.
    starter.code(&workspace)?;
    if !workspace.has_cases_folder() && workspace.has_only_templates() {
        context.announce("wrote", &init::bare(&workspace)?);
    } else {
        scaffold::require_workspace(&workspace)?;
    }
    Ok((workspace.root, starter))
}

fn receive(
    context: &Context,
    root: &Path,
    delivery: &Delivery,
    starter: &Starter,
    cancel: &Cancel,
) -> Status {
    let message = match &delivery.message {
        Ok(message) => message,
        Err(why) => {
            Console::error(&anyhow!("cannot use a problem that was sent: {why}"));
            return Status::MALFORMED;
        }
    };
    let title = message.title();
    match received::store(root, message, starter, cancel) {
        Ok(stored) => {
            print_stored(context, &title, &stored);
            Status::STORED
        }
        Err(error) => {
            Console::error(&error.context(format!("cannot add {title}")));
            Status::FAILED
        }
    }
}

fn print_stored(context: &Context, title: &str, stored: &Stored) {
    let noun = if stored.is_new {
        "sample"
    } else {
        "new sample"
    };
    let samples = counted(stored.new_samples, noun);
    let heading = Line::new(BOLD, &stored.id)
        .add(PLAIN, format!("  {title}"))
        .add(DIM, format!(" · {samples}"));
    let solution = files::shown(&stored.solution, &context.folder);
    let mut lines = vec![heading, Line::new(DIM, "  open ").add(CYAN, solution)];
    for note in &stored.notes {
        lines.push(Line::new(DIM, "  note ").add(PLAIN, note));
    }
    context.console.print(lines);
}
