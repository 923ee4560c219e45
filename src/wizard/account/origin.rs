//! The first question about an account: which cloud, or which file.

use super::flags::AccountFlags;
use crate::catalog::{self, CLOUDS, Cloud};
use crate::credentials::{self, Found, Login};
use crate::diagnostic::list;
use crate::wizard::dialog::Dialog;
use crate::wizard::question::{Question, name_of, value_named};
use crate::wizard::stop::{Stop, refuse};
use crate::wizard::{files, terminal};

pub struct Origin {
    pub cloud: &'static Cloud,
    /// What a file said; all of it unknown without one.
    pub login: Login,
    /// The account's name in a clouds.yaml or an ovh.conf.
    pub name: Option<String>,
    pub path: Option<String>,
}

pub fn ask(dialog: &Dialog, flags: &AccountFlags) -> Result<Origin, Stop> {
    if flags.from.is_none()
        && let Some(cloud) = cloud(dialog, flags)?
    {
        return Ok(Origin {
            cloud,
            login: Login::default(),
            name: None,
            path: None,
        });
    }
    dialog.require_answers()?;
    let (path, all) = file(dialog, flags.from.as_deref())?;
    let Found { name, login } = pick(dialog, flags.pick.as_deref(), all)?;
    let login = login.map_err(|problem| Stop::Refused(vec![*problem]))?;
    terminal::findings(&login.warnings);
    let cloud = flags.cloud.unwrap_or(cloud_of(&login));
    if !cloud.takes("auth_url") {
        return Err(Stop::Refused(refuse(
            format!("the file is not for {}", cloud.title),
            "leave out `--from` or `--cloud`",
        )));
    }
    Ok(Origin {
        cloud,
        login,
        name,
        path: Some(path),
    })
}

/// A file that signs in at no known endpoint is for the cloud that takes any auth URL.
fn cloud_of(login: &Login) -> &'static Cloud {
    let known = login.endpoints.first().copied().map(catalog::cloud_of);
    let open = CLOUDS.iter().copied().find(|cloud| cloud.needs_auth_url());
    known.or(open).unwrap_or_default()
}

/// `None` asks for a file.
fn cloud(dialog: &Dialog, flags: &AccountFlags) -> Result<Option<&'static Cloud>, Stop> {
    const FILE: &str = "file";
    let mut question = Question::new("--cloud NAME", "Cloud").values(&CLOUDS);
    question = if dialog.is_guided() {
        question.choice(FILE, "Read it from an openrc, a clouds.yaml or an ovh.conf")
    } else {
        question.hint("Or give `--from FILE`, with an openrc, a clouds.yaml or an ovh.conf.")
    };
    let given = flags.cloud.as_ref().map(name_of);
    let accept = |answer: &str| (answer != FILE).then(|| value_named(answer)).transpose();
    Ok(dialog.ask(&question, given.as_deref(), accept)?.flatten())
}

/// Its full path, and its accounts.
fn file(dialog: &Dialog, given: Option<&str>) -> Result<(String, Vec<Found>), Stop> {
    let question = Question::new("--from FILE", "File")
        .hint("It is read, never run, and no secret is copied.");
    let accept = |path: &str| {
        let all = credentials::read(&files::read(path)?).map_err(|problem| vec![*problem])?;
        match all.as_slice() {
            [
                Found {
                    login: Err(problem),
                    ..
                },
            ] => Err(vec![(**problem).clone()]),
            _ => Ok((
                std::path::absolute(files::locate(path))
                    .unwrap_or_default()
                    .display()
                    .to_string(),
                all,
            )),
        }
    };
    Ok(dialog.ask(&question, given, accept)?.unwrap_or_default())
}

fn pick(dialog: &Dialog, given: Option<&str>, mut all: Vec<Found>) -> Result<Found, Stop> {
    let mut index = Some(0);
    if all.len() > 1 || given.is_some() {
        let names: Vec<&str> = all
            .iter()
            .filter_map(|found| found.name.as_deref())
            .collect();
        let urls = all
            .iter()
            .map(|found| found.login.as_ref().ok()?.auth_url.clone());
        let question = Question::new("--pick NAME", "Which of the file's accounts?").choices(
            names
                .iter()
                .copied()
                .zip(urls.map(Option::unwrap_or_default)),
        );
        let accept = |answer: &str| match names.iter().position(|name| *name == answer) {
            Some(index) => all[index]
                .login
                .as_ref()
                .map(|_| index)
                .map_err(|problem| vec![(**problem).clone()]),
            None if names.is_empty() => Err(refuse(
                "an openrc has only one account",
                "leave out `--pick`",
            )),
            None => Err(refuse(
                format!("the file has no account `{answer}`"),
                format!("choose from {}", list(&names)),
            )),
        };
        index = dialog.ask(&question, given, accept)?;
    }
    dialog.require_answers()?;
    Ok(all.swap_remove(index.unwrap_or_default()))
}
