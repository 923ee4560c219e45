//! `scaffold show`.

use std::io;

use serde_json::json;

use super::invocation::{Invocation, Status};
use super::output;
use crate::diagnostic::Diagnostics;
use crate::names::Target;
use crate::render::Renderer;
use crate::source::Sources;
use crate::{pipeline, select, show};

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  scaffold show\n  scaffold show prod:instances.web@SBG5")]
pub struct Args {
    /// A stack, an account or a site to list; or an entry, for its values and their origins
    #[arg(default_value = "all", value_parser = select::parse_target)]
    target: Target,
}

pub fn run(invocation: &Invocation, args: Args) -> io::Result<Status> {
    let workspace = invocation.workspace()?;
    let mut sources = Sources::default();
    let mut diagnostics = Diagnostics::default();
    let mut items = Vec::new();
    let mut text = String::new();
    if let Some(model) = pipeline::load(&workspace, &mut sources, &mut diagnostics)
        && let Some(renderer) = Renderer::new(&workspace, &mut diagnostics)
    {
        // It is shown even with mistakes, since finding a value's origin is how some are mended.
        let target = select::with_bare_stack(&model, args.target);
        let (lock, _) = pipeline::read_lock(&workspace).unwrap_or_default();
        match show::show(
            &model,
            &sources,
            &renderer,
            &lock,
            &target,
            &mut diagnostics,
        ) {
            Ok(shown) => (items, text) = shown,
            Err(problem) => diagnostics.push(*problem),
        }
    }
    output::report(
        invocation,
        &diagnostics.into_sorted(),
        &sources,
        &text,
        || json!({"items": items}),
    )
}
