//! One module a command: read, call the core, print. Nothing else imports these.

pub mod account;
pub mod adopt;
mod check;
pub mod completions;
mod editing;
pub mod explain;
pub mod generate;
pub mod import;
pub mod new;
mod output;
mod prompt;
pub mod prune;
pub mod region;
pub mod rename;
pub mod review;
mod schema;
pub mod show;
pub mod templates;

use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use clap::Parser;

use crate::cli::{Cli, Command, Format};
use crate::workspace::Workspace;

/// An `io::Error` is the third way to end: the command could not run.
#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Done,
    /// The inventory or the change was refused, or the output is stale.
    Refused,
    /// An answer was missing with nobody to ask, and that was reported.
    Unanswered,
}

/// The flags that every command takes.
pub struct Invocation {
    pub directory: std::path::PathBuf,
    pub format: Format,
}

impl Invocation {
    pub fn workspace(&self) -> io::Result<Workspace> {
        Workspace::find(&self.directory)
    }
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let Cli { directory, format, command } = Cli::parse();
    let invocation = Invocation { directory, format };
    let result = match command {
        Command::New(args) => new::run(&invocation, args),
        Command::Check => check::run(&invocation),
        Command::Generate(args) => generate::run(&invocation, args),
        Command::Region(command) => region::run(&invocation, command),
        Command::Account(command) => account::run(&invocation, command),
        Command::Rename(args) => rename::run(&invocation, args),
        Command::Import(args) => import::run(&invocation, args),
        Command::Show(args) => show::run(&invocation, args),
        Command::Adopt(args) => adopt::run(&invocation, args),
        Command::Prune(args) => prune::run(&invocation, args),
        Command::Review(args) => review::run(&invocation, args),
        Command::Explain(args) => explain::run(&invocation, args),
        Command::Schema => schema::run(),
        Command::Templates(args) => templates::run(&invocation, args),
        Command::Completions(args) => completions::run(args),
    };
    match result {
        Ok(Status::Done) => ExitCode::SUCCESS,
        Ok(Status::Refused) => ExitCode::from(1),
        Ok(Status::Unanswered) => ExitCode::from(2),
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        // Ctrl-C at a question, in a shell that has us ignore its signal.
        Err(cause) if cause.kind() == ErrorKind::Interrupted => ExitCode::from(130),
        Err(cause) => {
            // If standard error is gone too, the exit status is all that is left to say it with.
            let _ = writeln!(io::stderr(), "error: {cause}");
            ExitCode::from(2)
        }
    }
}
