//! What is left to do once a project is written: the exact variables and commands.

use heck::ToSnakeCase;

use super::account::Account;
use super::answers::Answers;
use crate::catalog::{Auth, Credential, PROVIDERS};
use crate::diagnostic::shell_word;
use crate::pipeline::StackOutcome;

/// `folder` leads to the project from where the user stands.
pub fn next_steps(answers: &Answers, stacks: &[StackOutcome], folder: &str) -> String {
    let Some((first, others)) = stacks.split_first() else {
        return String::new();
    };
    let accounts: Vec<&Account> = answers.members.iter().map(|it| &it.account).collect();
    let mut text = String::from("\n1. Give your credentials. They stay in this shell.\n");
    text += &credential_steps(stacks, &accounts);

    text += "\n2. Plan, and apply if the plan is what you want.\n";
    text += &format!("     cd {}\n", shell_word(&path_to(folder, &first.folder)));
    for verb in ["init", "plan", "apply"] {
        text += &format!("     {} {verb}\n", answers.engine);
    }
    for stack in others {
        text += &format!("   Then the same in ../{}.\n", stack.name);
    }

    text += "\n3. To change anything, edit inventory.yaml and run `scaffold generate`.\n";
    text
}

/// With several accounts, each one's steps stand under its name, and then those of none.
fn credential_steps(stacks: &[StackOutcome], accounts: &[&Account]) -> String {
    let names = variables(stacks, accounts);
    let owners = account_names(stacks, accounts);
    let exports = |owner: Option<&str>| -> String {
        let owned = names.iter().filter(|name| owner_of(name, &owners) == owner);
        owned.map(|name| export(name, accounts)).collect()
    };
    let mut groups: Vec<(String, String)> = Vec::new();
    for &owner in &owners {
        let answered = accounts.iter().find(|account| account.name == owner);
        let file = answered.and_then(|account| credentials_file(account));
        let steps = exports(Some(owner)) + &file.unwrap_or_default();
        groups.push((format!("   For account `{owner}`:\n"), steps));
    }
    groups.push(("   For all of them:\n".to_owned(), exports(None)));
    groups.retain(|(_, steps)| !steps.is_empty());
    let has_headings = owners.len() > 1;
    groups
        .into_iter()
        .map(|(heading, steps)| {
            if has_headings {
                heading + &steps
            } else {
                steps
            }
        })
        .collect()
}

/// In the order in which they were given. An example has no answers, so only its stacks know them.
fn account_names<'a>(stacks: &'a [StackOutcome], answered: &[&'a Account]) -> Vec<&'a str> {
    let mut names: Vec<&str> = answered.iter().map(|it| it.name.as_str()).collect();
    for name in stacks.iter().flat_map(|stack| &stack.accounts) {
        if !names.contains(&name.as_str()) {
            names.push(name);
        }
    }
    names
}

/// `TF_VAR_eu_2_api_key` is account `eu_2`'s, though `eu` fits too.
fn owner_of<'a>(variable: &str, accounts: &[&'a str]) -> Option<&'a str> {
    let owners = accounts
        .iter()
        .filter(|account| variable.starts_with(&variable_of(account, "")));
    owners.copied().max_by_key(|name| name.len())
}

/// Those of every stack, each account's together and a name before its secret.
fn variables<'a>(stacks: &'a [StackOutcome], accounts: &[&Account]) -> Vec<&'a str> {
    let has_openrc = accounts.iter().any(|account| openrc(account).is_some());
    let mut names: Vec<&str> = Vec::new();
    for name in stacks.iter().flat_map(|stack| &stack.environment) {
        let is_in_openrc = has_openrc && name.starts_with("OS_");
        if !is_in_openrc && !names.contains(&name.as_str()) {
            names.push(name);
        }
    }
    names.sort_by_key(|name| {
        let owner_and_rank = (0..)
            .zip(credentials())
            .find_map(|(rank, known)| Some((name.strip_suffix(known.variable())?, rank)));
        (owner_and_rank.is_none(), owner_and_rank)
    });
    names
}

fn credentials() -> impl Iterator<Item = &'static Credential> {
    PROVIDERS.iter().flat_map(|provider| &provider.credentials)
}

/// The line that sets a variable, under one that says where its value comes from.
fn export(name: &str, accounts: &[&Account]) -> String {
    let user_of = accounts
        .iter()
        .find(|account| name == variable_of(&account.name, "username"));
    let value = user_of.and_then(|account| account.username.as_deref());
    let value = value.map_or("...".to_owned(), shell_word);
    let line = format!("     export {name}={value}\n");
    match source(name, accounts) {
        Some(source) => format!("   {source}:\n{line}"),
        None => line,
    }
}

fn variable_of(account: &str, ending: &str) -> String {
    format!("TF_VAR_{}_{ending}", account.to_snake_case())
}

fn source(name: &str, accounts: &[&Account]) -> Option<&'static str> {
    for account in accounts {
        for (ending, source) in &account.cloud.starter.credential_sources {
            if name == variable_of(&account.name, ending) {
                return Some(source);
            }
        }
    }
    let name = name.to_lowercase();
    if name == "aws_access_key_id" {
        return Some("An S3 key for the state bucket");
    }
    let known = credentials().find(|known| name.ends_with(known.variable()))?;
    known.source.as_deref()
}

/// What to do with the file that an account signs in from, if it has one.
fn credentials_file(account: &Account) -> Option<String> {
    if let Some(cloud) = account.clouds_yaml.as_deref().map(shell_word) {
        return Some(format!(
            "   Keep the clouds.yaml that has {cloud} in ~/.config/openstack.\n"
        ));
    }
    let path = shell_word(openrc(account)?);
    Some(format!("   Load your openrc:\n     . {path}\n"))
}

/// The file that sets an account's environment.
fn openrc(account: &Account) -> Option<&str> {
    let path = account.openrc.as_deref();
    path.filter(|_| account.auth == Auth::Env)
}

/// A stack's root, as an argument that `cd` cannot take for an option.
fn path_to(project: &str, root: &str) -> String {
    let path = match project {
        "." => root.to_owned(),
        _ => format!("{project}/{root}"),
    };
    if path.starts_with('-') {
        format!("./{path}")
    } else {
        path
    }
}
