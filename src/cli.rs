//! The command line. Each command's own flags are beside its code, in `commands/`.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{
    Format, Invocation, Status, account, add, adopt, check, completions, diff, explain, failure,
    generate, import, move_entry, new, prune, region, remove, rename, review, schema, show, stacks,
    templates,
};

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let words: Vec<OsString> = std::env::args_os().collect();
    let Cli {
        directory,
        format,
        command,
    } = match Cli::try_parse_from(&words) {
        Ok(cli) => cli,
        // `--help` and `--version` come as errors too.
        Err(request) if !request.use_stderr() => request.exit(),
        Err(mistake) => {
            failure::wrong_usage(&mistake, &words);
            return ExitCode::from(2);
        }
    };
    let invocation = Invocation::new(directory, format);
    exit_code(&invocation, run(&invocation, command))
}

/// The parser of the command line, with every command's flags and help.
pub fn command_line() -> clap::Command {
    Cli::command()
}

fn run(invocation: &Invocation, command: Command) -> io::Result<Status> {
    if invocation.format == Format::Markdown && !matches!(command, Command::Diff(_)) {
        return Err(io::Error::other("only `diff` has `--format markdown`"));
    }
    match command {
        Command::New(args) => new::run(invocation, args),
        Command::Check => check::run(invocation),
        Command::Generate(args) => generate::run(invocation, args),
        Command::Diff(args) => diff::run(invocation, args),
        Command::Region(command) => region::run(invocation, command),
        Command::Account(command) => account::run(invocation, command),
        Command::Add(args) => add::run(invocation, args),
        Command::Remove(args) => remove::run(invocation, args),
        Command::Rename(args) => rename::run(invocation, args),
        Command::Import(args) => import::run(invocation, args),
        Command::Move(args) => move_entry::run(invocation, args),
        Command::Stacks(args) => stacks::run(invocation, args),
        Command::Show(args) => show::run(invocation, args),
        Command::Adopt(args) => adopt::run(invocation, args),
        Command::Prune(args) => prune::run(invocation, args),
        Command::Review(args) => review::run(invocation, args),
        Command::Explain(args) => explain::run(invocation, args),
        Command::Schema => schema::run(),
        Command::Templates(args) => templates::run(invocation, args),
        Command::Completions(args) => completions::run(args, command_line()),
    }
}

fn exit_code(invocation: &Invocation, result: io::Result<Status>) -> ExitCode {
    match result {
        Ok(Status::Done) => ExitCode::SUCCESS,
        Ok(Status::Refused) => ExitCode::from(1),
        Ok(Status::Unanswered) => ExitCode::from(2),
        // The reader has seen enough, as `head` does.
        Err(cause) if cause.kind() == ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        // Ctrl-C at a question, where the signal itself is ignored.
        Err(cause) if cause.kind() == ErrorKind::Interrupted => ExitCode::from(130),
        Err(cause) => {
            failure::could_not_run(invocation, &cause);
            ExitCode::from(2)
        }
    }
}

/// Turns a YAML inventory of cloud accounts and regions into Terraform that is safe to regenerate.
#[derive(Parser)]
#[command(
    name = "scaffold",
    version,
    max_term_width = 100,
    after_help = "Example:\n  scaffold new infra"
)]
struct Cli {
    /// Look for inventory.yaml in this folder or above it
    #[arg(
        short = 'C',
        value_name = "DIR",
        global = true,
        default_value = ".",
        hide_default_value = true,
        display_order = 900
    )]
    directory: PathBuf,

    /// `json` puts diagnostics and results on standard output; `markdown` is for `diff`
    #[arg(long, global = true, value_enum, default_value_t = Format::Human, display_order = 901)]
    format: Format,

    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Start a project, generated and ready for `init`
    New(new::Args),
    /// Validate the inventory, and write nothing
    #[command(after_help = "Example:\n  scaffold check --format json")]
    Check,
    /// Render the inventory, and forecast what applying it will do
    Generate(generate::Args),
    /// Forecast all that has changed since a git revision, and fail on a loss that nobody approved
    Diff(diff::Args),
    /// Add or remove a region, or list the catalog's
    #[command(subcommand)]
    Region(region::Command),
    /// Add an account
    #[command(subcommand)]
    Account(account::Command),
    /// Write a new entry, then generate
    Add(add::Args),
    /// Take entries out, then generate
    Remove(remove::Args),
    /// Give an entry, an account or a stack a new key, then generate
    Rename(rename::Args),
    /// Adopt an existing object by its ID, then generate
    Import(import::Args),
    /// Move an entry to another stack without touching the cloud, then generate
    Move(move_entry::Args),
    /// Print the stacks' folders in the order to apply them
    Stacks(stacks::Args),
    /// Show the inventory by site, or an entry's values and where each came from
    Show(show::Args),
    /// Write entries for a hand-written estate, from its state
    Adopt(adopt::Args),
    /// Drop the history that a state shows applied
    Prune(prune::Args),
    /// Fail if a plan destroys, replaces, rebuilds or re-orders what was not approved
    Review(review::Args),
    /// Explain a diagnostic's code, a resource type, or an error from a provider
    Explain(explain::Args),
    /// Print the inventory's JSON Schema, for editors
    #[command(after_help = "Example:\n  scaffold schema > inventory.schema.json")]
    Schema,
    /// List the built-in templates, or copy some into the project to override them
    Templates(templates::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}
