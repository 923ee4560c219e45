//! `scaffold new`.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};

use clap::builder::PossibleValuesParser;
use serde_json::json;

use super::ci_job::PlacedJob;
use super::engine;
use super::generating::regenerate;
use super::invocation::{Format, Invocation, Status};
use super::options::Options;
use super::output::{self, counted};
use super::{outcome, terminal};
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
    let always_written = [inventory::FILE, lock::FILE]
        .into_iter()
        .chain(starter::COMPANIONS);
    refuse_to_overwrite(&root, always_written)?;
    if let Some(name) = &args.example {
        let answers = Answers {
            name: name.clone(),
            ci: args.flags.ci.unwrap_or_default(),
            engine: args.flags.engine.unwrap_or_else(engine::installed),
            ..Answers::default()
        };
        return write(
            invocation,
            &root,
            &answers,
            answers.with_engine(examples::files(name)),
        );
    }
    match interview(&invocation.dialog(args.flags.mode()), &root, &args.flags) {
        Ok(Some(answers)) => write(invocation, &root, &answers, answers.inventory_files()),
        Ok(None) => {
            output::err("Nothing was written.\n")?;
            Ok(Status::Refused)
        }
        Err(stop) => output::stopped(invocation, stop),
    }
}

/// Writes the project and generates it.
fn write(
    invocation: &Invocation,
    root: &Path,
    answers: &Answers,
    inventory_files: BTreeMap<String, String>,
) -> io::Result<Status> {
    let mut files = answers.with_companions(inventory_files);
    refuse_to_overwrite(root, files.keys().map(String::as_str))?;
    std::fs::create_dir_all(root).map_err(workspace::about(root))?;
    let job = PlacedJob::new(root, answers)?;
    if let Some(job) = &job {
        job.add_if_inside(&mut files);
        refuse_to_overwrite(root, files.keys().map(String::as_str))?;
    }
    let workspace = Workspace::open(root, terminal::say_waiting)?;
    let options = Options::default();
    let mut outcome = regenerate(invocation, &workspace, &files, &options, options.request())?;
    if let Some(job) = job.as_ref().filter(|_| !outcome.is_refused()) {
        outcome.writes.inputs.extend(job.write_if_outside()?);
    }
    if outcome.is_refused() || invocation.format == Format::Json {
        return outcome::report(invocation, &outcome, &options);
    }
    let folder = tidy(root);
    let written = counted(outcome.writes.all().count(), "file");
    let steps = starter::next_steps(answers, &outcome.stacks, &folder);
    let last_step = job.map(|job| job.job.steps).unwrap_or_default();
    let text = format!("Wrote {written} in {folder}.\n{steps}{last_step}");
    output::report(
        invocation,
        &outcome.diagnostics,
        &outcome.sources,
        &text,
        || json!({}),
    )
}

/// A path as the user would type it: `infra` for `./infra/`.
fn tidy(path: &Path) -> String {
    let path = match path.strip_prefix(".") {
        Ok(rest) if rest != "" => rest,
        _ => path,
    };
    PathBuf::from_iter(path.components())
        .to_string_lossy()
        .into_owned()
}

/// `None` when the user turns the summary down.
fn interview(dialog: &Dialog, root: &Path, flags: &ProjectFlags) -> Result<Option<Answers>, Stop> {
    // `.` has a name only once it is made absolute.
    let folder = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    let folder_name = folder.file_name().unwrap_or_default().to_string_lossy();
    let answers = project::ask(
        dialog,
        flags,
        &folder_name,
        engine::installed(),
        &|answers| check(&answers.inventory_files()).diagnostics,
    )?;
    if dialog.is_guided() {
        output::err(&summary(&answers)).map_err(Stop::Terminal)?;
    }
    let is_confirmed = dialog.confirm("Write the project?", true)?;
    Ok(is_confirmed.then_some(answers))
}

/// The inventory without its comments, and its forecast.
fn summary(answers: &Answers) -> String {
    let files = answers.inventory_files();
    let mut text = String::from("\nThe inventory will be:\n");
    for line in files[inventory::FILE].lines() {
        if !line.is_empty() && !line.trim().starts_with('#') {
            text += &format!("  {line}\n");
        }
    }
    format!("{text}\n{}\n", regen::summary(&check(&files).forecast))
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
    let taken: Vec<&str> = paths
        .filter(|path| root.join(path).symlink_metadata().is_ok())
        .collect();
    if taken.is_empty() {
        return Ok(());
    }
    Err(io::Error::other(format!(
        "{} already has {}, and `new` never overwrites",
        root.display(),
        taken.join(", ")
    )))
}
