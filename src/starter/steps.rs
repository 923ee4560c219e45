//! What is left to do once a project is written: the exact variables and commands.

use heck::ToSnakeCase;

use super::{Account, Answers, Auth, Ci};
use crate::diagnostic::shell_word;
use crate::model::Cloud;
use crate::pipeline::StackOutcome;
use crate::render::credential_endings;

/// Where to get a credential, by how the name of its first variable ends.
const SOURCES: [(&str, &str); 6] = [
    ("username", "Your OpenStack user:"),
    (
        "application_credential_id",
        "An application credential, from Identity in Horizon:",
    ),
    (
        "application_key",
        "OVHcloud API keys; the stack's README.md lists the routes to grant:",
    ),
    ("client_id", "An OVHcloud service account:"),
    (
        "api_key",
        "An IBM Cloud API key, from `ibmcloud iam api-key-create NAME`:",
    ),
    ("aws_access_key_id", "An S3 key for the state bucket:"),
];

/// `folder` leads to the project from where the user stands.
pub fn next_steps(
    answers: &Answers,
    stacks: &[StackOutcome],
    folder: &str,
    engine: &str,
) -> String {
    let Some((first, others)) = stacks.split_first() else {
        return String::new();
    };
    let accounts = || answers.members.iter().map(|member| &member.account);
    let mut text = String::from("\n1. Give your credentials. They stay in this shell.\n");
    for name in variables(stacks, accounts()) {
        let user_of = accounts()
            .find(|account| name == format!("TF_VAR_{}_username", account.name.to_snake_case()));
        if user_of.is_some_and(|account| account.cloud == Cloud::Ovh) {
            text +=
                "   An OpenStack user from the project's Users & Roles, not your OVHcloud login:\n";
        } else if let Some((_, source)) = SOURCES
            .iter()
            .find(|(ending, _)| name.to_lowercase().ends_with(ending))
        {
            text += &format!("   {source}\n");
        }
        let value = user_of.and_then(|account| account.username.as_deref());
        text += &format!(
            "     export {name}={}\n",
            value.map_or("...".to_owned(), shell_word)
        );
    }
    for account in accounts() {
        if let Some(cloud) = &account.clouds_yaml {
            text += &format!(
                "   Keep the clouds.yaml that has {} in ~/.config/openstack.\n",
                shell_word(cloud)
            );
        } else if let Some(path) = openrc(account) {
            text += &format!("   Load your openrc:\n     . {}\n", shell_word(path));
        }
    }
    let root = if folder == "." {
        first.folder.clone()
    } else {
        format!("{folder}/{}", first.folder)
    };
    let root = if root.starts_with('-') {
        format!("./{root}")
    } else {
        root
    };
    text += &format!(
        "\n2. Plan, and apply if the plan is what you want.\n     cd {}\n",
        shell_word(&root)
    );
    for verb in ["init", "plan", "apply"] {
        text += &format!("     {engine} {verb}\n");
    }
    for stack in others {
        text += &format!("   Then the same in ../{}.\n", stack.name);
    }
    text += "\n3. To change anything, edit inventory.yaml and run `scaffold generate`.\n";
    if answers.ci != Ci::None {
        text +=
            "   For CI, set its variable SCAFFOLD_GIT_URL to where you install scaffold from.\n";
    }
    text
}

/// Those of every stack, each account's together and a name before its secret.
fn variables<'a, 'b>(
    stacks: &'a [StackOutcome],
    mut accounts: impl Iterator<Item = &'b Account>,
) -> Vec<&'a str> {
    let has_openrc = accounts.any(|account| openrc(account).is_some());
    let mut names: Vec<&str> = Vec::new();
    for name in stacks.iter().flat_map(|stack| &stack.environment) {
        if !(names.contains(&name.as_str()) || has_openrc && name.starts_with("OS_")) {
            names.push(name);
        }
    }
    names.sort_by_key(|name| {
        let credential = (0..)
            .zip(credential_endings())
            .find_map(|(rank, ending)| Some((name.strip_suffix(ending)?, rank)));
        (credential.is_none(), credential)
    });
    names
}

/// The file that sets an account's environment.
fn openrc(account: &Account) -> Option<&str> {
    account
        .openrc
        .as_deref()
        .filter(|_| account.auth == Auth::Env)
}
