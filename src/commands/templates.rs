//! `scaffold templates`.

use std::io;

use serde_json::json;

use super::invocation::{Invocation, Status};
use super::output;
use crate::diagnostic::nearest;
use crate::render::{TEMPLATE_FOLDER, built_in_templates};

#[derive(Clone)]
struct Template {
    name: &'static str,
    text: &'static str,
}

#[derive(clap::Args)]
#[command(after_help = "Example:\n  scaffold templates instances")]
pub struct Args {
    /// Templates to copy into templates/: `kinds/instances.tf.tera`, or just `instances`
    #[arg(value_name = "NAME", value_parser = named)]
    templates: Vec<Template>,

    /// Copy every template
    #[arg(long, conflicts_with = "templates")]
    all: bool,
}

pub fn run(invocation: &Invocation, args: Args) -> io::Result<Status> {
    if args.all {
        copy(invocation, built_in().collect())
    } else if args.templates.is_empty() {
        list(invocation)
    } else {
        copy(invocation, args.templates)
    }
}

fn list(invocation: &Invocation) -> io::Result<Status> {
    let names: Vec<&str> = built_in().map(|template| template.name).collect();
    output::answer(
        invocation,
        &(names.join("\n") + "\n"),
        json!({"templates": names}),
    )
}

fn copy(invocation: &Invocation, templates: Vec<Template>) -> io::Result<Status> {
    let workspace = invocation.workspace()?;
    let mut written = Vec::new();
    let mut kept = Vec::new();
    let mut text = String::new();
    for template in templates {
        let path = format!("{TEMPLATE_FOLDER}/{}", template.name);
        if workspace.add(&path, template.text)? {
            text += &format!("Wrote {path}.\n");
            written.push(path);
        } else {
            text += &format!("Kept {path}, which is already there.\n");
            kept.push(path);
        }
    }
    output::answer(invocation, &text, json!({"written": written, "kept": kept}))
}

fn built_in() -> impl Iterator<Item = Template> {
    built_in_templates().map(|(name, text)| Template { name, text })
}

fn named(written: &str) -> Result<Template, String> {
    let wanted = stem(written);
    if let Some(template) = built_in().find(|template| stem(template.name) == wanted) {
        return Ok(template);
    }
    match nearest(wanted, built_in().map(|template| stem(template.name))) {
        Some(near) => Err(format!("did you mean `{near}`?")),
        None => Err("`scaffold templates` lists them".to_owned()),
    }
}

/// A name without its folder and its endings. No two templates share one.
fn stem(name: &str) -> &str {
    let file = name.rsplit_once('/').map_or(name, |(_, file)| file);
    file.split_once('.').map_or(file, |(stem, _)| stem)
}
