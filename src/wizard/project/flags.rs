//! The flags that answer the questions about a new project.

use clap::{Args, Command, FromArgMatches};

use crate::names::Engine;
use crate::starter::{Backend, Ci};
use crate::wizard::account::AccountFlags;
use crate::wizard::dialog::Mode;
use crate::wizard::stop::{Stop, refuse};

#[derive(Args, Debug)]
#[command(next_help_heading = "Project")]
pub struct ProjectFlags {
    /// The project's name [default: the folder's]
    #[arg(long)]
    pub name: Option<String>,
    /// An environment, with a state of its own; repeat it or use commas [default: main]
    #[arg(long = "environment", value_name = "NAME")]
    pub environments: Vec<String>,
    /// Where the state is kept [default: local]
    #[arg(long, value_name = "KIND")]
    pub backend: Option<Backend>,
    /// The bucket for the state
    #[arg(long, value_name = "NAME")]
    pub state_bucket: Option<String>,
    /// That bucket's region
    #[arg(long, value_name = "NAME")]
    pub state_region: Option<String>,
    /// What to start with: network, server or none [default: network]
    #[arg(long = "starter", value_name = "KIND")]
    pub starters: Vec<String>,
    /// An SSH public key to copy into the project and register in every region
    #[arg(long, value_name = "FILE")]
    pub public_key: Option<String>,
    /// The program that hints, READMEs and the CI job name [default: tofu, unless only terraform is installed]
    #[arg(long, value_name = "NAME")]
    pub engine: Option<Engine>,
    /// Add a job that runs `scaffold generate --check` [default: none]
    #[arg(long, value_name = "KIND")]
    pub ci: Option<Ci>,
    /// Ask nothing: take the defaults, and fail where there is none
    #[arg(long, short)]
    pub yes: bool,
    #[command(flatten)]
    first: MemberFlags,
    /// Start another account: only account flags, and --and again, may follow
    #[arg(long, value_name = "FLAGS", num_args = 1.., allow_hyphen_values = true)]
    and: Vec<String>,
}

#[derive(Args, Clone, Debug, Default)]
pub struct MemberFlags {
    #[command(flatten)]
    pub account: AccountFlags,
    /// ovh: import this vRack, such as pn-000001
    #[arg(long, value_name = "ID")]
    pub import_vrack: Option<String>,
    /// ovh: import the project itself, which now has this name
    #[arg(long, value_name = "NAME")]
    pub import_project: Option<String>,
    /// The starter server's flavor or profile
    #[arg(long, value_name = "NAME")]
    pub flavor: Option<String>,
    /// The starter server's image
    #[arg(long, value_name = "NAME")]
    pub image: Option<String>,
}

impl ProjectFlags {
    /// Whoever gives `--cloud` is scripting, and is not held up by what has a default.
    pub fn mode(&self) -> Mode {
        match (self.yes, self.first.account.cloud) {
            (true, _) => Mode::Silent,
            (false, Some(_)) => Mode::Brief,
            (false, None) => Mode::Guided,
        }
    }

    pub(super) fn members(&self) -> Result<Vec<MemberFlags>, Stop> {
        let parse = |words: &[String]| {
            let command = MemberFlags::augment_args(
                Command::new("--and")
                    .no_binary_name(true)
                    .disable_help_flag(true),
            );
            let matches = command.try_get_matches_from(words);
            matches
                .and_then(|matches| MemberFlags::from_arg_matches(&matches))
                .map_err(|problem| {
                    let cause = problem.to_string();
                    let cause = cause
                        .lines()
                        .next()
                        .unwrap_or_default()
                        .trim_start_matches("error: ");
                    let help =
                        "only an account's flags may follow `--and`; put the others before it";
                    Stop::Refused(refuse(format!("after `--and`: {cause}"), help))
                })
        };
        let further = self
            .and
            .split(|word| word == "--and")
            .filter(|words| !words.is_empty());
        std::iter::once(Ok(self.first.clone()))
            .chain(further.map(parse))
            .collect()
    }
}
