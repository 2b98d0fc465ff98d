mod request;
mod server;

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, anyhow};

use self::request::Status;
use self::server::{Delivery, Server};
use super::Context;
use super::init::announce;
use crate::author::received::{self, Stored};
use crate::author::{init, scaffold};
use crate::model::Exit;
use crate::report::console::{BOLD, CYAN, Console, DIM, Line, PLAIN};
use crate::support::cancel::Cancel;
use crate::support::files;
use crate::support::words::counted;
use crate::workspace::starter::{self, Starter, StarterKind};

/// How often it looks for a Ctrl-C.
const IDLE_CHECK: Duration = Duration::from_millis(50);

#[derive(clap::Args)]
pub struct Args {
    /// [default: the first free one that the extension knows]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The starters' language: rs, cc, cpp, py, or that of a template in problems/_templates [default: rs]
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
    context
        .console
        .print([format!("Listening on port {}", server.port)]);
    context.console.say(Line::new(
        DIM,
        "Click Competitive Companion's button on a problem or a contest. Ctrl-C stops.",
    ));

    let (deliveries, mut arrived, mut exit) =
        (server.start(), HashMap::<_, usize>::new(), Exit::Success);
    while !cancel.is_cancelled() {
        let Ok(delivery) = deliveries.recv_timeout(IDLE_CHECK) else {
            continue;
        };
        let (status, batch) = (
            receive(context, &root, &delivery, &starter, &cancel),
            delivery.batch.clone(),
        );
        delivery.answer(status);
        if status != Status::STORED {
            exit = Exit::Error;
        }
        if args.once
            && *arrived
                .entry(batch.id)
                .and_modify(|count| *count += 1)
                .or_insert(1)
                >= batch.size
        {
            return Ok(exit);
        }
    }
    Ok(Exit::Interrupted)
}

/// Returns the root of a workspace. It is started if there is no problem here yet.
fn prepare(context: &Context, args: &Args) -> Result<(PathBuf, Starter)> {
    let workspace = context.workspace()?;
    let extension = args
        .lang
        .clone()
        .unwrap_or_else(|| starter::usual_extension(&workspace));
    let starter = Starter {
        extension,
        kind: StarterKind::Submission,
    };
    starter.code(&workspace)?;
    if !workspace.is_strict && workspace.has_only_templates() {
        announce(context, "wrote", &init::bare(&workspace)?);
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
    let (status, error) = match &delivery.message {
        Err(why) => (
            Status::MALFORMED,
            anyhow!("cannot use a problem that was sent: {why}"),
        ),
        Ok(message) => match received::store(root, message, starter, cancel) {
            Err(error) => (
                Status::FAILED,
                error.context(format!("cannot add {}", message.title())),
            ),
            Ok(stored) => {
                tell(context, &message.title(), &stored);
                return Status::STORED;
            }
        },
    };
    Console::error(&error);
    status
}

fn tell(context: &Context, title: &str, stored: &Stored) {
    let samples = counted(
        stored.new_samples,
        if stored.is_new {
            "sample"
        } else {
            "new sample"
        },
    );
    let heading = Line::new(BOLD, &stored.id)
        .add(PLAIN, format!("  {title}"))
        .add(DIM, format!(" · {samples}"));
    let file = Line::new(DIM, "  open ").add(CYAN, files::shown(&stored.solution, &context.folder));
    let notes = stored
        .notes
        .iter()
        .map(|note| Line::new(DIM, "  note ").add(PLAIN, note));
    context
        .console
        .print([heading, file].into_iter().chain(notes));
}
