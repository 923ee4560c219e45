//! `scaffold templates`.

use std::io;

use serde_json::json;

use super::{Invocation, Status, output};
use crate::diagnostic::nearest;
use crate::render::{TEMPLATE_FOLDER, built_in_templates};
use crate::source::Sources;

/// Its name and its text.
type Template = (&'static str, &'static str);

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
    let wanted = if args.all {
        built_in_templates().collect()
    } else {
        args.templates
    };
    if wanted.is_empty() {
        let names: Vec<&str> = built_in_templates().map(|(name, _)| name).collect();
        let text = names.join("\n") + "\n";
        return output::report(
            invocation,
            &[],
            &Sources::default(),
            &text,
            || json!({"templates": names}),
        );
    }
    let workspace = invocation.workspace()?;
    let (mut written, mut kept, mut text) = (Vec::new(), Vec::new(), String::new());
    for (name, template) in wanted {
        let path = format!("{TEMPLATE_FOLDER}/{name}");
        if workspace.add(&path, template)? {
            text += &format!("Wrote {path}.\n");
            written.push(path);
        } else {
            text += &format!("Kept {path}, which is already there.\n");
            kept.push(path);
        }
    }
    output::report(
        invocation,
        &[],
        &Sources::default(),
        &text,
        || json!({"written": written, "kept": kept}),
    )
}

fn named(written: &str) -> Result<Template, String> {
    let found = built_in_templates().find(|(name, _)| stem(name) == stem(written));
    found.ok_or_else(|| {
        match nearest(
            stem(written),
            built_in_templates().map(|(name, _)| stem(name)),
        ) {
            Some(near) => format!("did you mean `{near}`?"),
            None => "`scaffold templates` lists them".to_owned(),
        }
    })
}

/// Without its folder and its endings. No two templates share one.
fn stem(name: &str) -> &str {
    name.rsplit('/')
        .next()
        .and_then(|file| file.split('.').next())
        .unwrap_or(name)
}
