//! `scaffold new`.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use serde_json::json;

use super::generate::{self, Options};
use super::output::{self, counted};
use super::{Format, Invocation, Status, engine};
use crate::folder::Overlay;
use crate::pipeline::{self, Outcome, Request};
use crate::starter::{self, Answers};
use crate::wizard::project::{self, ProjectFlags};
use crate::wizard::{Dialog, Stop};
use crate::workspace::{self, Workspace};
use crate::{examples, inventory, lock, regen};

const AFTER_HELP: &str = "\
On a terminal it asks for what the flags leave out; with --cloud, only for what has no default.

Examples:
  scaffold new acme
  scaffold new acme --from openrc.sh
  scaffold new acme --example ovh-eu-us
  scaffold new acme --cloud ovh --subsidiary FR --project ID --region GRA11,SBG5
  scaffold new acme --from eu.sh --subsidiary FR --yes --and --from us.sh";

#[derive(clap::Args)]
#[command(after_help = AFTER_HELP)]
pub struct Args {
    /// The project's folder. No file in it is overwritten
    #[arg(value_name = "DIR")]
    folder: PathBuf,

    /// Start from an example
    #[arg(long, value_name = "NAME", value_parser = PossibleValuesParser::new(examples::names()))]
    #[arg(conflicts_with_all = [
        "AccountFlags", "name", "environments", "backend", "state_bucket", "state_region", "starters",
        "public_key", "import_vrack", "import_project", "flavor", "image", "and",
    ])]
    example: Option<String>,

    #[command(flatten)]
    flags: ProjectFlags,
}

pub fn run(invocation: &Invocation, args: Args) -> io::Result<Status> {
    let root = invocation.directory.join(&args.folder);
    // Before the questions, so that nobody answers them in vain.
    refuse_to_overwrite(
        &root,
        [inventory::FILE, lock::FILE]
            .into_iter()
            .chain(starter::COMPANIONS),
    )?;
    let (answers, files) = match &args.example {
        Some(name) => {
            let answers = Answers {
                name: name.clone(),
                ci: args.flags.ci.unwrap_or_default(),
                ..Answers::default()
            };
            let files = answers.with_companions(examples::files(name));
            (answers, files)
        }
        None => match interview(&invocation.dialog(args.flags.mode()), &root, &args.flags) {
            Ok(Some(answers)) => {
                let files = answers.with_companions(answers.inventory_files());
                (answers, files)
            }
            Ok(None) => return output::err("Nothing was written.\n").map(|()| Status::Refused),
            Err(stop) => return output::stopped(invocation, stop),
        },
    };
    refuse_to_overwrite(&root, files.keys().map(String::as_str))?;
    std::fs::create_dir_all(&root).map_err(workspace::about(&root))?;
    let options = Options::default();
    let outcome = generate::regenerate(
        invocation,
        &Workspace::open(&root, super::progress::say_waiting)?,
        &files,
        &options,
        options.request(),
    )?;
    if outcome.is_refused() || invocation.format == Format::Json {
        return generate::report(invocation, &outcome, &options);
    }
    let folder: PathBuf = root
        .strip_prefix(".")
        .ok()
        .filter(|rest| *rest != "")
        .unwrap_or(&root)
        .components()
        .collect();
    let folder = folder.to_string_lossy();
    let written = counted(
        outcome.plan.records.len() + outcome.plan.files.len(),
        "file",
    );
    let text = format!(
        "Wrote {written} in {folder}.\n{}",
        starter::next_steps(&answers, &outcome.stacks, &folder, engine())
    );
    output::report(
        invocation,
        &outcome.diagnostics,
        &outcome.sources,
        &text,
        || json!({}),
    )
}

/// `None` when the user turns the summary down.
fn interview(dialog: &Dialog, root: &Path, flags: &ProjectFlags) -> Result<Option<Answers>, Stop> {
    let folder = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let folder = folder.file_name().unwrap_or_default().to_string_lossy();
    let answers = project::ask(dialog, flags, &folder, &|answers| {
        check(&answers.inventory_files()).diagnostics
    })?;
    if dialog.is_guided() {
        let files = answers.inventory_files();
        let lines = files[inventory::FILE]
            .lines()
            .filter(|line| !line.is_empty() && !line.trim().starts_with('#'));
        let inventory: String = lines.map(|line| format!("  {line}\n")).collect();
        let forecast = regen::summary(&check(&files).forecast);
        output::err(&format!(
            "\nThe inventory will be:\n{inventory}\n{forecast}\n"
        ))
        .map_err(Stop::Terminal)?;
    }
    Ok(dialog
        .confirm("Write the project?", true)?
        .then_some(answers))
}

fn check(files: &BTreeMap<String, String>) -> Outcome {
    let request = Request {
        check_only: true,
        ..Request::default()
    };
    pipeline::run(&Overlay { files, under: None }, &request, &mut |_, _| {})
}

fn refuse_to_overwrite<'a>(root: &Path, paths: impl Iterator<Item = &'a str>) -> io::Result<()> {
    if root.exists() && !root.is_dir() {
        return Err(io::Error::other(format!(
            "{} is not a folder",
            root.display()
        )));
    }
    match paths
        .filter(|path| root.join(path).symlink_metadata().is_ok())
        .collect::<Vec<_>>()
        .join(", ")
    {
        taken if taken.is_empty() => Ok(()),
        taken => Err(io::Error::other(format!(
            "{} already has {taken}, and `new` never overwrites",
            root.display()
        ))),
    }
}
