//! The questions about one account, for `new` and `account add`.
//!
//! A question that does not apply is still put when its flag is given, so that the inventory's
//! check says why the key does not belong.

mod flags;
mod origin;

pub use flags::AccountFlags;

use super::dialog::Dialog;
use super::form::Form;
use super::places;
use super::question::{NONE, Question, joined, name_of, split, unless_declined, value_named};
use super::stop::{Stop, refuse};
use crate::catalog::{self, Auth};
use crate::credentials::{Login, SignIn};
use crate::diagnostic::{Diagnostic, list};
use crate::starter::Account;
use origin::Origin;

/// `taken` are the names of the other accounts. `check` runs the inventory's checks with the
/// account added, and must find no error but those that the account causes.
pub fn ask(
    dialog: &Dialog,
    flags: &AccountFlags,
    taken: &[String],
    check: &dyn Fn(&Account) -> Vec<Diagnostic>,
) -> Result<Account, Stop> {
    let origin = origin::ask(dialog, flags)?;
    let login = &origin.login;
    let answers = Account {
        name: unused("account", taken),
        cloud: origin.cloud,
        clouds_yaml: flags.clouds_yaml.clone(),
        openstack_args: login.provider_args.clone(),
        username: login.username.clone(),
        openrc: origin.path.clone().filter(|_| origin.name.is_none()),
        ..Account::default()
    };
    let form = &mut Form {
        dialog,
        answers,
        check: &|account| check(&account.with_stand_ins()),
    };
    subsidiary(form, flags.subsidiary.as_deref(), login)?;
    preset(form, flags, login)?;
    auth_url(form, flags.auth_url.as_deref(), login)?;
    auth(form, flags.auth_name(), &origin)?;
    domain(
        form,
        flags.domain.as_deref().or(login.domain.as_deref()),
        login,
    )?;
    project(form, flags.project.as_deref().or(login.project.as_deref()))?;
    regions(form, joined(&flags.regions), login)?;
    resource_group(form, flags.resource_group.as_deref())?;
    name(form, flags.account_name.as_deref(), &origin, taken)?;
    dialog.require_answers()?;
    form.answers.external_network = flags.external_network.clone();
    form.answers.visibility = flags.visibility.clone();
    form.verify()?;
    Ok(form.answers.clone())
}

fn subsidiary(form: &mut Form<Account>, given: Option<&str>, login: &Login) -> Result<(), Stop> {
    if !form.answers.cloud.takes("subsidiary") && given.is_none() {
        return Ok(());
    }
    let fits = |name: &str| {
        login.endpoints.is_empty() || login.endpoints.iter().any(|known| known.name == name)
    };
    let mut codes: Vec<(&str, String)> = Vec::new();
    for endpoint in catalog::endpoints().filter(|endpoint| fits(&endpoint.name)) {
        let names = &catalog::cloud_of(endpoint).subsidiary_names;
        let about = |code| format!("{:18} {}", names[code], endpoint.name);
        codes.extend(
            endpoint
                .subsidiaries
                .iter()
                .map(|code| (code.as_str(), about(code))),
        );
    }
    let only = (codes.len() == 1).then(|| codes[0].0);
    let question = Question::new("--subsidiary CODE", "Subsidiary")
        .hint("The OVHcloud site that bills you. It decides the API and the regions on offer.")
        .choices(codes.clone());
    form.ask(question, given.or(only), |account, code| {
        if let Some(other) = catalog::endpoint_of(code).filter(|endpoint| !fits(&endpoint.name)) {
            let message = format!(
                "subsidiary {code} belongs to {}, which the file is not for",
                other.name
            );
            return Err(refuse(
                message,
                format!("choose from {}", list(codes.iter().map(|(code, _)| code))),
            ));
        }
        account.subsidiary = Some(code.to_uppercase());
        Ok(())
    })
}

fn preset(form: &mut Form<Account>, flags: &AccountFlags, login: &Login) -> Result<(), Stop> {
    let is_open = form.answers.cloud.takes("preset")
        && flags.auth_url.is_none()
        && flags.clouds_yaml.is_none();
    let given = flags.preset.as_deref().or(login
        .preset
        .filter(|_| is_open)
        .map(|preset| preset.name.as_str()));
    if given.is_none() && (!is_open || login.auth_url.is_some()) {
        return Ok(());
    }
    let question = Question::new("--preset NAME", "Known provider")
        .choice(NONE, "A private cloud, or one not listed")
        .choices(
            catalog::presets().map(|preset| (&preset.name, places::describe_all(&preset.regions))),
        )
        .default(NONE);
    form.ask_text(question, given, |account, name| {
        account.preset = unless_declined(&name.to_lowercase())
    })
}

fn auth_url(form: &mut Form<Account>, given: Option<&str>, login: &Login) -> Result<(), Stop> {
    let account = &form.answers;
    let is_needed = account.needs_auth_url();
    let overrides =
        |url: &&str| account.cloud.takes("subsidiary") && catalog::signing_in_at(url).is_none();
    let given = given.or(login
        .auth_url
        .as_deref()
        .filter(|url| is_needed || overrides(url)));
    if !is_needed && given.is_none() {
        return Ok(());
    }
    let question = Question::new("--auth-url URL", "Keystone URL")
        .hint("OS_AUTH_URL in an openrc, or Identity under API Access in Horizon.");
    form.ask_text(question, given, |account, url| account.auth_url = Some(url))
}

fn auth(form: &mut Form<Account>, given: Option<String>, origin: &Origin) -> Result<(), Stop> {
    if form.answers.clouds_yaml.is_some() {
        return Ok(());
    }
    let found = match origin.login.sign_in {
        None | Some(SignIn::Password) => None,
        Some(SignIn::ApplicationCredential) => Some(Auth::ApplicationCredential),
        Some(SignIn::OAuth2) => Some(Auth::Oauth2),
        Some(SignIn::Other) if origin.name.is_some() && given.is_none() => {
            form.answers.clouds_yaml = origin.name.clone();
            return Ok(());
        }
        Some(SignIn::Other) => Some(Auth::Env),
    };
    let given = given.or(found.as_ref().map(name_of));
    if given.is_none() && (!form.answers.cloud.needs_auth_url() || origin.login.sign_in.is_some()) {
        return Ok(());
    }
    let question = Question::new("--auth METHOD", "Sign in with")
        .values(&[Auth::Variables, Auth::ApplicationCredential, Auth::Env])
        .default(name_of(&Auth::Variables));
    form.ask(question, given.as_deref(), |account, name| {
        value_named(name).map(|auth| account.auth = auth)
    })
}

fn domain(form: &mut Form<Account>, given: Option<&str>, login: &Login) -> Result<(), Stop> {
    if given.is_none() && (!has_password(&form.answers) || login.sign_in.is_some()) {
        return Ok(());
    }
    let usual = form.answers.cloud.default_domain().unwrap_or_default();
    let question = Question::new("--domain NAME", "User's domain").default(usual);
    form.ask_text(question, given, |account, name| {
        account.domain = (name != usual).then_some(name)
    })
}

/// Other ways to sign in to OpenStack decide the domain and the project themselves.
fn has_password(account: &Account) -> bool {
    account.cloud.needs_auth_url()
        && account.auth == Auth::Variables
        && account.clouds_yaml.is_none()
}

fn project(form: &mut Form<Account>, given: Option<&str>) -> Result<(), Stop> {
    if given.is_none() && !form.answers.cloud.requires("project") && !has_password(&form.answers) {
        return Ok(());
    }
    let question =
        Question::new("--project ID", "Project ID").offer(&form.answers.cloud.starter.project);
    form.ask_text(question, given, |account, id| account.project = Some(id))
}

fn regions(form: &mut Form<Account>, given: Option<String>, login: &Login) -> Result<(), Stop> {
    let known = form.answers.reachable_regions();
    let find = |name: &str| {
        known
            .iter()
            .find(|region| region.name.eq_ignore_ascii_case(name))
    };
    let spelt = |name: &str| find(name).map_or(name, |region| &region.name).to_owned();
    let mut offered: Vec<String> = login.regions.iter().map(|name| spelt(name)).collect();
    let others = known
        .iter()
        .filter(|region| !region.legacy && !offered.contains(&region.name));
    offered.extend(others.map(|region| region.name.clone()).collect::<Vec<_>>());
    let mut question = Question::new("--region NAME", "Regions").list();
    question = question.choices(offered.iter().map(|name| {
        (
            name,
            find(name)
                .map(|region| places::describe(region))
                .unwrap_or_default(),
        )
    }));
    question = match (known.is_empty(), offered.is_empty()) {
        (false, _) => question.or_other("Other regions, as NAME:COUNTRY"),
        (true, false) => question.or_other("Other regions"),
        (true, true) => question
            .hint("As the cloud spells them, such as RegionOne. Put commas between several."),
    };
    match login.regions.as_slice() {
        [] => {}
        [_] => question = question.default(&offered[0]),
        several => question = question.hint(format!("The file lists {}.", several.join(", "))),
    }
    form.ask(question, given.as_deref(), |account, answer| {
        account.regions = split(answer).map(spelt).collect();
        if account.regions.is_empty() {
            return Err(refuse(
                "an account needs a region",
                "in a list, tick one with Space before Enter",
            ));
        }
        Ok(())
    })
}

fn resource_group(form: &mut Form<Account>, given: Option<&str>) -> Result<(), Stop> {
    const USUAL: &str = "the default one";
    if !form.answers.cloud.takes("resource_group") && given.is_none() {
        return Ok(());
    }
    let question = Question::new("--resource-group NAME", "Resource group").default(USUAL);
    form.ask_text(question, given, |account, name| {
        account.resource_group = (name != USUAL).then_some(name)
    })
}

fn name(
    form: &mut Form<Account>,
    given: Option<&str>,
    origin: &Origin,
    taken: &[String],
) -> Result<(), Stop> {
    let usual = usual_name(&form.answers, origin);
    let question =
        Question::new("--account NAME", "Name for this account").default(unused(&usual, taken));
    form.ask(question, given, |account, name| {
        if taken.iter().any(|other| other == name) {
            return Err(refuse(
                format!("there is already an account `{name}`"),
                "choose another name",
            ));
        }
        account.name = name.to_owned();
        Ok(())
    })
}

/// What the file calls the account, or else the narrowest thing that the catalog knows of it.
fn usual_name(account: &Account, origin: &Origin) -> String {
    // Horizon calls every cloud `openstack`, and an ovh.conf names only the endpoint.
    let in_file = origin.name.as_deref();
    let in_file = in_file.filter(|&name| name != "openstack" && catalog::endpoint(name).is_none());
    let cloud = &account.cloud.name;
    if let Some(name) = in_file.and_then(crate::starter::name_from) {
        name
    } else if let Some(endpoint) = account.known_endpoint() {
        endpoint
            .name
            .trim_start_matches(&format!("{cloud}-"))
            .to_owned()
    } else {
        account
            .known_preset()
            .map_or(cloud, |preset| &preset.name)
            .clone()
    }
}

fn unused(name: &str, taken: &[String]) -> String {
    let mut names =
        std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}{number}")));
    names.find(|name| !taken.contains(name)).unwrap_or_default()
}
