//! `scaffold explain`.

use std::io;

use serde_json::json;

use super::invocation::{Invocation, Status};
use super::output;
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::manual::{self, Section};
use crate::providers::Shapes;
use crate::source::Sources;
use crate::yaml::Node;
use crate::{inventory, model, type_page};

#[derive(clap::Args)]
#[command(after_help = "Examples:
  scaffold explain region-wrong-subsidiary
  scaffold explain openstack_lb_pool_v2
  scaffold explain \"No suitable endpoint could be found in the service catalog\"")]
pub struct Args {
    /// A diagnostic's code, a resource type, `data.TYPE`, a provider, or an error from `plan` or `apply`. Without one, list the codes
    #[arg(value_name = "TOPIC")]
    words: Vec<String>,
}

pub fn run(invocation: &Invocation, args: Args) -> io::Result<Status> {
    if args.words.is_empty() {
        let codes: Vec<&str> = manual::codes().map(|section| section.title).collect();
        return output::answer(
            invocation,
            &(codes.join("\n") + "\n"),
            json!({"codes": codes}),
        );
    }
    match manual::find(&args.words.join(" ")) {
        Ok(sections) => {
            let pages: Vec<String> = sections.iter().map(page).collect();
            output::answer(
                invocation,
                &invocation.engine().retell(&pages.join("\n")),
                json!({"sections": sections}),
            )
        }
        Err(problem) => match args.words.as_slice() {
            [word] => explain_type(invocation, word, *problem),
            _ => refuse(invocation, *problem),
        },
    }
}

/// `unknown` is the answer if the word is no type either.
fn explain_type(invocation: &Invocation, word: &str, unknown: Diagnostic) -> io::Result<Status> {
    let mut sources = Sources::default();
    let mut diagnostics = Diagnostics::default();
    let Some(shapes) = shapes(invocation, &mut sources, &mut diagnostics) else {
        let fields = || json!({"sections": []});
        return output::report(invocation, &diagnostics.into_sorted(), &sources, "", fields);
    };
    match type_page::find(word, &shapes) {
        Some(Ok(page)) => output::answer(invocation, &page.text, page.json),
        Some(Err(problem)) => refuse(invocation, *problem),
        None => refuse(invocation, unknown),
    }
}

/// With those of the project, if there is one. Its other mistakes do not matter here.
fn shapes(
    invocation: &Invocation,
    sources: &mut Sources,
    diagnostics: &mut Diagnostics,
) -> Option<Shapes> {
    if let Ok(workspace) = invocation.workspace()
        && let Some(inventory) = inventory::load(&workspace, sources, &mut Diagnostics::default())
        && !inventory
            .root
            .get("provider_schemas")
            .is_none_or(Node::holds_invalid)
    {
        return model::shapes(&inventory.root, &workspace, diagnostics);
    }
    Some(Shapes::default())
}

fn refuse(invocation: &Invocation, problem: Diagnostic) -> io::Result<Status> {
    output::refusal(invocation, problem, json!({"sections": []}))
}

fn page(section: &Section) -> String {
    format!("{}\n\n{}\n", section.title, section.body)
}
