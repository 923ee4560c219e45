//! `scaffold region add`, `remove` and `list`.

use std::io;

use clap::builder::PossibleValuesParser;
use serde_json::json;

use super::invocation::{Invocation, Status};
use super::options::Options;
use super::{editing, output};
use crate::catalog::CLOUDS;
use crate::edit::{self, NewRegion, SiteValue};
use crate::show::regions::{self, Filter};
use crate::wizard::{self, Mode};

#[derive(clap::Subcommand)]
#[command(after_help = "Example:\n  scaffold region add eu SBG5")]
pub enum Command {
    /// Add a region to an account, then generate
    ///
    /// An entry goes there only if its `in` says `all` or names the account. One with no `in` first
    /// gets its present place written in. A range that is given by region gets a free one; on a terminal
    /// you can change it.
    #[command(
        after_help = "Examples:\n  scaffold region add eu SBG5\n  scaffold region add eu SBG5 --like GRA11 --set networks.app.cidr=10.9.0.0/24\n  scaffold region add eu NEW1 --country FR"
    )]
    Add {
        #[command(flatten)]
        site: Site,

        /// The region's country, which declares one that the catalog lacks
        #[arg(long, value_name = "CODE")]
        country: Option<String>,

        /// Make it a twin of this region: the same entries and overrides, in new ranges
        #[arg(long, value_name = "REGION")]
        like: Option<String>,

        /// A value at the new site, in YAML, in place of the one that would be chosen; repeat it
        #[arg(long = "set", value_name = "KIND.KEY.FIELD=VALUE")]
        values: Vec<SiteValue>,

        /// Ask nothing: take what is chosen, and fail where a value is missing
        #[arg(long, short)]
        yes: bool,
    },
    /// Remove a region from an account, with all that names it, then generate
    ///
    /// Its overrides and imports go too, and so do the entries that are nowhere else. What exists
    /// there must be forgotten or destroyed.
    #[command(
        after_help = "Examples:\n  scaffold region remove eu SBG5 --destroy eu/SBG5\n  scaffold region remove eu GRA11 --successor SBG5 --destroy eu/GRA11"
    )]
    Remove {
        #[command(flatten)]
        site: Site,

        /// Make what points at the region point at this one: references, and addresses in its ranges
        #[arg(long, value_name = "REGION")]
        successor: Option<String>,
    },
    /// List the catalog's regions
    #[command(
        after_help = "Examples:\n  scaffold region list --subsidiary US\n  scaffold region list --country EU"
    )]
    List(ListArgs),
}

#[derive(clap::Args)]
pub struct Site {
    /// The account's key in the inventory
    account: String,

    /// The region's name, in any letter case
    region: String,

    #[command(flatten)]
    options: Options,
}

#[derive(clap::Args)]
pub struct ListArgs {
    /// Only this cloud's
    #[arg(long, ignore_case = true, value_parser = PossibleValuesParser::new(CLOUDS.iter().map(|cloud| cloud.name.as_str())))]
    cloud: Option<String>,

    /// Only those that this OVHcloud subsidiary reaches
    #[arg(long, value_name = "CODE")]
    subsidiary: Option<String>,

    /// Only this public OpenStack cloud's
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,

    /// Only those in this country, or in the `EU`
    #[arg(long, value_name = "CODE")]
    country: Option<String>,

    /// Old regions too, which may be closed to new projects
    #[arg(long)]
    all: bool,
}

pub fn run(invocation: &Invocation, command: Command) -> io::Result<Status> {
    match command {
        Command::Add {
            site,
            country,
            like,
            values,
            yes,
        } => {
            let region = NewRegion {
                account: &site.account,
                name: &site.region,
                country: country.as_deref(),
                like: like.as_deref(),
                values,
            };
            let dialog = invocation.dialog(if yes { Mode::Silent } else { Mode::Guided });
            editing::run(invocation, &site.options, |editor| {
                wizard::region::add(&dialog, editor, region)
            })
        }
        Command::Remove { site, successor } => editing::run(invocation, &site.options, |editor| {
            Ok(edit::remove_region(
                editor,
                &site.account,
                &site.region,
                successor.as_deref(),
            )?)
        }),
        Command::List(args) => list(invocation, &args),
    }
}

fn list(invocation: &Invocation, args: &ListArgs) -> io::Result<Status> {
    let filter = Filter {
        cloud: args.cloud.as_deref(),
        subsidiary: args.subsidiary.as_deref(),
        preset: args.preset.as_deref(),
        country: args.country.as_deref(),
        with_legacy: args.all,
    };
    match regions::list(&filter) {
        Ok(listed) => output::answer(
            invocation,
            &regions::text(&listed),
            json!({"regions": listed}),
        ),
        Err(problem) => output::refusal(invocation, *problem, json!({"regions": []})),
    }
}
