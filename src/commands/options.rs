//! The flags of every command that generates.

use crate::diagnostic::{Approval, Flag};
use crate::names::Target;
use crate::pipeline::Request;
use crate::select::parse_target;

/// The flags of every command that generates.
#[derive(clap::Args, Default)]
pub struct Options {
    /// Show what would happen, and write nothing
    #[arg(long)]
    pub dry_run: bool,

    /// Show each file's changes
    #[arg(long)]
    pub diff: bool,

    /// Stop managing what has left the inventory, and keep it in the cloud
    #[arg(long, value_name = "TARGET", value_parser = parse_target, help_heading = "Approvals")]
    forget: Vec<Target>,

    /// Destroy what has left the inventory
    #[arg(long, value_name = "TARGET", value_parser = parse_target, help_heading = "Approvals")]
    destroy: Vec<Target>,

    /// Replace what an edit cannot change in place
    #[arg(long, value_name = "TARGET", value_parser = parse_target, help_heading = "Approvals")]
    replace: Vec<Target>,

    /// Accept a new project, auth URL, backend or folder, or an edit that you have made by hand
    #[arg(long, value_name = "TARGET", value_parser = parse_target, help_heading = "Approvals")]
    migrated: Vec<Target>,

    /// Take the edit as it is: the last version never reached the cloud
    #[arg(long, value_name = "TARGET", value_parser = parse_target, help_heading = "Approvals")]
    unapplied: Vec<Target>,

    /// Overwrite generated files that were edited by hand
    #[arg(long, help_heading = "Approvals")]
    force: bool,

    /// Rebuild a lost lock, if the inventory still gives exactly the code that stands
    #[arg(long, help_heading = "Approvals")]
    relock: bool,
}

impl Options {
    pub fn request(&self) -> Request {
        let given = [
            (Flag::Forget, &self.forget),
            (Flag::Destroy, &self.destroy),
            (Flag::Replace, &self.replace),
            (Flag::Migrated, &self.migrated),
            (Flag::Unapplied, &self.unapplied),
        ];
        let mut approvals = Vec::new();
        for (flag, targets) in given {
            for target in targets.iter().cloned() {
                approvals.push(Approval { flag, target });
            }
        }
        Request {
            approvals,
            force: self.force,
            relock: self.relock,
            ..Request::default()
        }
    }
}
