//! `scaffold explain`.

use std::io;

use serde_json::json;

use super::{Invocation, Status, output};
use crate::manual::{self, Section};
use crate::source::Sources;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  scaffold explain region-wrong-subsidiary
  scaffold explain \"No suitable endpoint could be found in the service catalog\"")]
pub struct Args {
    /// A diagnostic's code, or an error from `plan` or `apply`. Without one, list the codes
    #[arg(value_name = "CODE")]
    words: Vec<String>,
}

pub fn run(invocation: &Invocation, args: Args) -> io::Result<Status> {
    let sources = Sources::default();
    if args.words.is_empty() {
        let codes: Vec<&str> = manual::codes().map(|section| section.title).collect();
        return output::report(
            invocation,
            &[],
            &sources,
            &(codes.join("\n") + "\n"),
            || json!({"codes": codes}),
        );
    }
    let (sections, problem) = match manual::find(&args.words.join(" ")) {
        Ok(sections) => (sections, None),
        Err(problem) => (Vec::new(), Some(*problem)),
    };
    let page = |section: &Section| format!("{}\n\n{}\n", section.title, section.body);
    let text = sections.iter().map(page).collect::<Vec<_>>().join("\n");
    output::report(
        invocation,
        problem.as_slice(),
        &sources,
        &text,
        || json!({"sections": sections}),
    )
}
