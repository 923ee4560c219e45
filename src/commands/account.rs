//! `scaffold account add`.

use std::io;

use super::editing;
use super::invocation::{Invocation, Status};
use super::options::Options;
use crate::edit;
use crate::starter::Account;
use crate::wizard::account::{self, AccountFlags};
use crate::wizard::{Mode, Stop};

#[derive(clap::Subcommand)]
#[command(after_help = EXAMPLES)]
pub enum Command {
    /// Add an account, then generate
    ///
    /// On a terminal it asks for what the flags leave out. Stacks that do not list their `accounts`
    /// gain the new one, and entries with `in: all` go to its regions.
    #[command(after_help = EXAMPLES)]
    Add {
        /// The account's key in the inventory, in place of --account
        #[arg(conflicts_with = "account_name")]
        name: Option<String>,

        #[command(flatten)]
        options: Options,

        #[command(flatten)]
        flags: AccountFlags,
    },
}

const EXAMPLES: &str = "Examples:
  scaffold account add us --from openrc.sh
  scaffold account add us --cloud ovh --subsidiary US --project ID --region US-EAST-VA-1";

pub fn run(invocation: &Invocation, command: Command) -> io::Result<Status> {
    let Command::Add {
        name,
        options,
        mut flags,
    } = command;
    let mode = if flags.cloud.is_none() && flags.from.is_none() {
        Mode::Guided
    } else {
        Mode::Brief
    };
    flags.account_name = name.or(flags.account_name);
    editing::run(invocation, &options, |editor| -> Result<(), Stop> {
        let taken: Vec<String> = editor
            .now
            .inventory
            .accounts
            .iter()
            .map(|pair| pair.key.to_string())
            .collect();
        let check = |account: &Account| edit::check_account(&account.name, account.to_json());
        let account = account::ask(&invocation.dialog(mode), &flags, &taken, &check)?;
        Ok(edit::add_account(editor, &account.name, account.to_json())?)
    })
}
