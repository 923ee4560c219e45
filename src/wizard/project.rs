//! The questions about a new project.

mod flags;

use clap::ValueEnum;

pub use flags::ProjectFlags;

use super::dialog::Dialog;
use super::form::Form;
use super::question::{NONE, Question, joined, name_of, split, unless_declined, value_named};
use super::stop::{Stop, refuse};
use super::{account, files, places};
use crate::catalog;
use crate::diagnostic::Diagnostic;
use crate::names::Engine;
use crate::starter::{self, Account, Answers, Backend, Ci, Member, StarterChoice};
use flags::MemberFlags;

const FIRST_ENVIRONMENT: &str = "main";

/// `folder` is the name of the project's folder. `check` runs the inventory's checks.
pub fn ask(
    dialog: &Dialog,
    flags: &ProjectFlags,
    folder: &str,
    usual_engine: Engine,
    check: &dyn Fn(&Answers) -> Vec<Diagnostic>,
) -> Result<Answers, Stop> {
    let mut scripted = flags.members()?.into_iter();
    dialog.tell("Enter takes the [default]. Nothing is written before the summary; Ctrl-C quits.");
    let answers = Answers {
        name: starter::name_from(folder).unwrap_or_else(|| "infra".into()),
        environments: vec![FIRST_ENVIRONMENT.into()],
        ..Answers::default()
    };
    let form = &mut Form {
        dialog,
        answers,
        check,
    };
    let mut members: Vec<MemberFlags> = Vec::new();
    while let Some(flags) = next_member(dialog, &mut scripted)? {
        member(form, &flags)?;
        members.push(flags);
    }
    name(form, flags.name.as_deref())?;
    environments(form, joined(&flags.environments))?;
    backend(form, flags.backend.as_ref().map(name_of))?;
    state_bucket(form, flags.state_bucket.as_deref())?;
    state_region(form, flags.state_region.as_deref())?;
    resources(form, joined(&flags.starters))?;
    public_key(form, flags.public_key.as_deref())?;
    for (index, flags) in members.iter().enumerate() {
        flavor(form, index, flags.flavor.as_deref())?;
        image(form, index, flags.image.as_deref())?;
        external_network(form, index)?;
    }
    engine(form, flags.engine.as_ref().map(name_of), usual_engine)?;
    ci(form, flags.ci.as_ref().map(name_of))?;
    dialog.require_answers()?;
    Ok(form.answers.clone())
}

fn next_member(
    dialog: &Dialog,
    scripted: &mut impl Iterator<Item = MemberFlags>,
) -> Result<Option<MemberFlags>, Stop> {
    match scripted.next() {
        Some(flags) => Ok(Some(flags)),
        None => Ok(dialog
            .confirm("Add another account?", false)?
            .then(MemberFlags::default)),
    }
}

fn member(form: &mut Form<Answers>, flags: &MemberFlags) -> Result<(), Stop> {
    let with = |account: &Account| {
        let mut answers = form.answers.clone();
        answers.members.push(Member {
            account: account.clone(),
            ..Member::default()
        });
        answers
    };
    let taken: Vec<String> = form
        .answers
        .members
        .iter()
        .map(|member| member.account.name.clone())
        .collect();
    let account = account::ask(form.dialog, &flags.account, &taken, &|account| {
        (form.check)(&with(account))
    })?;
    form.answers = with(&account);
    let is_given = flags.import_vrack.is_some() || flags.import_project.is_some();
    if !account.cloud.starter.imports && is_given {
        return Err(misplaced(
            "--import-vrack` or `--import-project",
            "an account with `--cloud ovh`",
        ));
    }
    if is_given
        || account.cloud.starter.imports
            && form
                .dialog
                .confirm("Import a vRack, or this project itself?", false)?
    {
        vrack(form, taken.len(), flags.import_vrack.as_deref())?;
        project_name(form, taken.len(), flags.import_project.as_deref())?;
    }
    Ok(())
}

fn misplaced(flag: &str, needed: &str) -> Stop {
    Stop::Refused(refuse(
        format!("`{flag}` has no use here"),
        format!("it goes with {needed}"),
    ))
}

fn vrack(form: &mut Form<Answers>, member: usize, given: Option<&str>) -> Result<(), Stop> {
    let question = Question::new("--import-vrack ID", "vRack to import")
        .hint("Its ID, such as pn-000001. Nothing is ordered.")
        .default(NONE);
    form.ask_text(question, given, |answers, id| {
        answers.members[member].vrack = unless_declined(&id)
    })
}

fn project_name(form: &mut Form<Answers>, member: usize, given: Option<&str>) -> Result<(), Stop> {
    let question = Question::new("--import-project NAME", "Project to import")
        .hint("To manage the project itself, give its name as the control panel shows it.")
        .default(NONE);
    form.ask_text(question, given, |answers, name| {
        answers.members[member].project_name = unless_declined(&name)
    })
}

/// The folder's name will do, so this is not asked.
fn name(form: &mut Form<Answers>, given: Option<&str>) -> Result<(), Stop> {
    if given.is_none() {
        return Ok(());
    }
    form.ask_text(
        Question::new("--name NAME", "Name"),
        given,
        |answers, name| answers.name = name,
    )
}

fn environments(form: &mut Form<Answers>, given: Option<String>) -> Result<(), Stop> {
    let question = Question::new("--environment NAME", "Environments")
        .hint("Each has a state of its own. Put commas between several: staging, prod")
        .default(FIRST_ENVIRONMENT);
    form.ask(question, given.as_deref(), |answers, names| {
        answers.environments = split(names).map(str::to_owned).collect();
        if answers.environments.is_empty() {
            return Err(refuse(
                "a project needs an environment",
                "give a name, such as `prod`",
            ));
        }
        Ok(())
    })
}

fn backend(form: &mut Form<Answers>, given: Option<String>) -> Result<(), Stop> {
    let question = Question::new("--backend KIND", "Keep the state in")
        .values(Backend::value_variants())
        .default(name_of(&Backend::Local));
    form.ask(question, given.as_deref(), |answers, name| {
        value_named(name).map(|kind| answers.backend = kind)
    })
}

fn state_bucket(form: &mut Form<Answers>, given: Option<&str>) -> Result<(), Stop> {
    if form.answers.backend == Backend::Local {
        return given.map_or(Ok(()), |_| Err(misplaced("--state-bucket", "`--backend`")));
    }
    let question =
        Question::new("--state-bucket NAME", "State bucket").hint("It must exist before `init`.");
    form.ask_text(question, given, |answers, name| {
        answers.state_bucket = Some(name)
    })
}

fn state_region(form: &mut Form<Answers>, given: Option<&str>) -> Result<(), Stop> {
    let question = Question::new("--state-region NAME", "The bucket's region");
    let question = match form.answers.backend {
        Backend::Local => {
            return given.map_or(Ok(()), |_| Err(misplaced("--state-region", "`--backend`")));
        }
        Backend::OvhS3 => question.choices(catalog::storage_regions().map(|region| {
            (
                &region.name,
                places::describe_storage(&region.name, &region.country),
            )
        })),
        Backend::S3 => question.hint("Such as eu-west-3."),
    };
    let is_ovh = form.answers.backend == Backend::OvhS3;
    form.ask_text(question, given, |answers, name| {
        answers.state_region = Some(if is_ovh { name.to_uppercase() } else { name });
    })
}

fn resources(form: &mut Form<Answers>, given: Option<String>) -> Result<(), Stop> {
    let question = Question::new("--starter KIND", "Start with")
        .values(StarterChoice::value_variants())
        .list()
        .default(name_of(&StarterChoice::Network));
    form.ask(question, given.as_deref(), |answers, names| {
        answers.resources = split(names)
            .filter(|name| *name != NONE)
            .map(value_named)
            .collect::<Result<_, _>>()?;
        Ok(())
    })
}

fn public_key(form: &mut Form<Answers>, given: Option<&str>) -> Result<(), Stop> {
    let may_decline = form.dialog.is_guided() && given.is_none();
    let found = if may_decline {
        files::public_keys()
    } else {
        Vec::new()
    };
    let mut question = Question::new("--public-key FILE", "SSH public key")
        .choices(found.iter().map(|path| (path, "")))
        .or_other("SSH public key's file");
    if !form.answers.has_server() {
        question = question.choice(NONE, "").default(NONE);
    } else {
        question = question.hint("The server needs one. `ssh-keygen -t ed25519` makes a pair.");
        question = question.choices(may_decline.then_some((NONE, "Go without the server")));
    }
    form.ask(question, given, |answers, path| {
        if path != NONE {
            answers.public_key = Some(format!("{}\n", files::read(path)?.trim()));
        } else if answers.has_server() && !may_decline {
            return Err(refuse(
                "the server needs a public key",
                "give one, or leave the server out",
            ));
        } else {
            answers
                .resources
                .retain(|resource| *resource != StarterChoice::Server);
        }
        Ok(())
    })
}

fn flavor(form: &mut Form<Answers>, member: usize, given: Option<&str>) -> Result<(), Stop> {
    if !form.answers.has_server() {
        return given.map_or(Ok(()), |_| Err(misplaced("--flavor", "`--starter server`")));
    }
    let account = &form.answers.members[member].account;
    let question = Question::new(
        "--flavor NAME",
        format!("Server's flavor in {}", account.name),
    );
    let question = question.offer(&account.cloud.starter.flavor);
    form.ask_text(question, given, |answers, name| {
        answers.members[member].flavor = Some(name)
    })
}

fn image(form: &mut Form<Answers>, member: usize, given: Option<&str>) -> Result<(), Stop> {
    if !form.answers.has_server() {
        return given.map_or(Ok(()), |_| Err(misplaced("--image", "`--starter server`")));
    }
    let account = &form.answers.members[member].account;
    let question = Question::new(
        "--image NAME",
        format!("Server's image in {}", account.name),
    );
    let question = question.offer(&account.cloud.starter.image);
    form.ask_text(question, given, |answers, name| {
        answers.members[member].image = Some(name)
    })
}

/// Its flag is one of the account's, and has been taken by now.
fn external_network(form: &mut Form<Answers>, member: usize) -> Result<(), Stop> {
    let account = &form.answers.members[member].account;
    if !form.answers.has_server()
        || !account.cloud.needs_external_network()
        || account.external_network.is_some()
    {
        return Ok(());
    }
    let question = Question::new(
        "--external-network NAME",
        format!("External network in {}", account.name),
    )
    .hint(
        "The server's public address comes from it. `openstack network list --external` shows it.",
    );
    form.ask_text(question, None, |answers, name| {
        answers.members[member].account.external_network = Some(name)
    })
}

fn engine(form: &mut Form<Answers>, given: Option<String>, usual: Engine) -> Result<(), Stop> {
    let question = Question::new("--engine NAME", "Plan and apply with")
        .values(Engine::value_variants())
        .default(name_of(&usual));
    form.ask(question, given.as_deref(), |answers, name| {
        value_named(name).map(|engine| answers.engine = engine)
    })
}

fn ci(form: &mut Form<Answers>, given: Option<String>) -> Result<(), Stop> {
    let question = Question::new("--ci KIND", "Check the generated code in CI")
        .values(Ci::value_variants())
        .default(name_of(&Ci::None));
    form.ask(question, given.as_deref(), |answers, name| {
        value_named(name).map(|kind| answers.ci = kind)
    })
}
