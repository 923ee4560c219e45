//! `scaffold explain`.

use std::io;

use serde_json::json;

use super::invocation::{Invocation, Status};
use super::output;
use crate::manual::{self, Section};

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
            output::answer(invocation, &pages.join("\n"), json!({"sections": sections}))
        }
        Err(problem) => output::refusal(invocation, *problem, json!({"sections": []})),
    }
}

fn page(section: &Section) -> String {
    format!("{}\n\n{}\n", section.title, section.body)
}
