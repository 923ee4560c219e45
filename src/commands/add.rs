//! `scaffold add`.

use std::io;

use super::editing;
use super::invocation::{Invocation, Status};
use super::options::Options;
use crate::edit::{self, Assignment, Destination, NewEntry};
use crate::names::Target;
use crate::schema::{self, Kind};
use crate::select::parse_target;
use crate::wizard::{Mode, entry};

const AFTER_HELP: &str = "\
On a terminal it asks for the fields; with --set, only for those that the entry cannot lack.

Examples:
  scaffold add instances.web
  scaffold add volumes.data --set in=all --set size=20
  scaffold add keypairs.ops --blueprint app --set public_key.file=keys/ops.pub";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// The new entry
    #[arg(value_name = "KIND.KEY", value_parser = parse_name)]
    name: Name,

    /// A field's value, in YAML. Dots lead into maps and lists; repeat it
    #[arg(long = "set", value_name = "FIELD=VALUE")]
    fields: Vec<Assignment>,

    /// The stack that gets it, if there are several
    #[arg(long, value_name = "NAME")]
    stack: Option<String>,

    /// The blueprint that gets it, in place of a stack
    #[arg(long, value_name = "NAME", conflicts_with = "stack")]
    blueprint: Option<String>,

    /// Ask nothing, and fail if a field is missing
    #[arg(long, short)]
    yes: bool,

    #[command(flatten)]
    options: Options,
}

#[derive(Clone)]
struct Name {
    stack: Option<String>,
    kind: &'static Kind,
    key: String,
}

fn parse_name(text: &str) -> Result<Name, String> {
    const FORM: &str = "name it as KIND.KEY, such as `volumes.data`";
    Target::parse(text).ok_or(FORM)?;
    let target = parse_target(text)?;
    let is_whole = target.place.is_none() && target.path.is_empty();
    let entry = target.entry.filter(|_| is_whole).ok_or(FORM)?;
    Ok(Name {
        stack: target.stack,
        kind: schema::kind(entry.kind()).ok_or(FORM)?,
        key: entry.key().to_owned(),
    })
}

pub fn run(invocation: &Invocation, args: Args) -> io::Result<Status> {
    let given = match (args.name.stack, args.stack, args.blueprint) {
        (None, None, None) => None,
        (Some(stack), None, None) | (None, Some(stack), None) => Some(Destination::Stack(stack)),
        (None, None, Some(blueprint)) => Some(Destination::Blueprint(blueprint)),
        _ => return Err(io::Error::other("say once where the entry goes")),
    };
    let dialog = invocation.dialog(if args.yes { Mode::Silent } else { Mode::Guided });
    editing::run(invocation, &args.options, |editor| {
        let blueprints = editor.now.inventory.blueprints.iter();
        let blueprints: Vec<&str> = blueprints.map(|pair| &*pair.key).collect();
        let destination = match given {
            Some(given) => given,
            None => entry::destination(&dialog, &editor.now.model, &blueprints)?,
        };
        let new = NewEntry::new(editor, args.name.kind, &args.name.key, destination)?;
        let addition = new.writing(&entry::fields(&dialog, &new, &args.fields)?)?;
        Ok(edit::add_entry(editor, addition)?)
    })
}
