//! `scaffold new`.

use std::io;
use std::path::PathBuf;

use clap::builder::PossibleValuesParser;

use super::generate::{self, Options};
use super::{Invocation, Status};
use crate::examples;
use crate::workspace::{self, Workspace};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  scaffold new infra --example ovh-eu-us")]
pub struct Args {
    /// A new or empty folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Start from an example
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(examples::names()))]
    example: String,
}

pub fn run(invocation: &Invocation, args: Args) -> io::Result<Status> {
    let root = invocation.directory.join(&args.folder);
    std::fs::create_dir_all(&root).map_err(workspace::about(&root))?;
    if root.read_dir()?.next().is_some() {
        return Err(io::Error::other(format!("{} is not empty, and `new` never overwrites", root.display())));
    }
    let options = Options::default();
    let outcome = generate::regenerate(
        invocation,
        &Workspace::open(&root)?,
        &examples::files(&args.example),
        &options,
        options.request(),
    )?;
    generate::report(invocation, &outcome, &options)
}
