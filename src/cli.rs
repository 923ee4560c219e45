//! The command line. Each command's own flags are beside its code, in `commands/`.

use std::path::PathBuf;

use clap::{Parser, Subcommand, ValueEnum};

use crate::commands::{
    account, adopt, completions, explain, generate, import, new, prune, region, rename, review, show,
    templates,
};

/// Turns a YAML inventory of cloud accounts and regions into Terraform that is safe to regenerate.
#[derive(Parser)]
#[command(name = "scaffold", version, max_term_width = 100, after_help = "Example:\n  scaffold new infra")]
pub struct Cli {
    /// Look for inventory.yaml in this folder or above it
    #[arg(
        short = 'C',
        value_name = "DIR",
        global = true,
        default_value = ".",
        hide_default_value = true,
        display_order = 900
    )]
    pub directory: PathBuf,

    /// `json` puts diagnostics and results on standard output
    #[arg(long, global = true, value_enum, default_value_t = Format::Human, display_order = 901)]
    pub format: Format,

    #[command(subcommand)]
    pub command: Command,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Human,
    Json,
}

#[derive(Subcommand)]
pub enum Command {
    /// Start a project, generated and ready for `init`
    New(new::Args),
    /// Validate the inventory, and write nothing
    #[command(after_help = "Example:\n  scaffold check --format json")]
    Check,
    /// Render the inventory, and forecast what applying it will do
    Generate(generate::Args),
    /// Add or remove a region, or list the catalog's
    #[command(subcommand)]
    Region(region::Command),
    /// Add an account
    #[command(subcommand)]
    Account(account::Command),
    /// Give an entry, an account or a stack a new key, then generate
    Rename(rename::Args),
    /// Adopt an existing object by its ID, then generate
    Import(import::Args),
    /// Show the estate by site, or an entry's values and where each came from
    Show(show::Args),
    /// Write entries for a hand-written estate, from its state
    Adopt(adopt::Args),
    /// Drop the history that a state shows applied
    Prune(prune::Args),
    /// Fail if a plan destroys, replaces, rebuilds or re-orders what was not approved
    Review(review::Args),
    /// Explain a diagnostic's code, or an error from a provider
    Explain(explain::Args),
    /// Print the inventory's JSON Schema, for editors
    #[command(after_help = "Example:\n  scaffold schema > inventory.schema.json")]
    Schema,
    /// List the built-in templates, or copy some into the project to override them
    Templates(templates::Args),
    /// Print a shell's completion script
    Completions(completions::Args),
}
