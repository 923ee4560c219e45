//! `scaffold completions`.

use std::io;

use clap_complete::Shell;

use super::invocation::Status;
use super::output;

#[derive(clap::Args)]
#[command(after_help = "Example, in ~/.bashrc:\n  source <(scaffold completions bash)")]
pub struct Args {
    /// The shell to complete in
    shell: Shell,
}

pub fn run(args: Args, mut cli: clap::Command) -> io::Result<Status> {
    // Into a buffer, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli, "scaffold", &mut script);
    output::out(&String::from_utf8_lossy(&script))?;
    Ok(Status::Done)
}
