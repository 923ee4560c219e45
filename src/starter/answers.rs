//! The answers from which a new project is made.

use clap::ValueEnum;

use super::account::Account;
use crate::names::Engine;

#[derive(Clone, Debug, Default)]
pub struct Answers {
    pub name: String,
    pub members: Vec<Member>,
    /// One stack each.
    pub environments: Vec<String>,
    pub backend: Backend,
    pub state_bucket: Option<String>,
    pub state_region: Option<String>,
    pub resources: Vec<StarterChoice>,
    /// The key's text, not its path.
    pub public_key: Option<String>,
    pub ci: Ci,
    pub engine: Engine,
}

/// An account, and what the project starts with in it.
#[derive(Clone, Debug, Default)]
pub struct Member {
    pub account: Account,
    /// The ID of a vRack to import.
    pub vrack: Option<String>,
    /// The present name of the account's project, if that is to be imported.
    pub project_name: Option<String>,
    pub flavor: Option<String>,
    pub image: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Backend {
    /// A file on this machine, which git ignores
    #[default]
    Local,
    /// A bucket of OVHcloud Object Storage
    OvhS3,
    /// A bucket of Amazon S3
    S3,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
pub enum StarterChoice {
    /// A private network in each region
    Network,
    /// One server in each account, with your SSH key. It is billed
    Server,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, ValueEnum)]
pub enum Ci {
    /// No job
    #[default]
    None,
    /// A GitHub Actions workflow
    Github,
    /// A GitLab CI job
    Gitlab,
}

impl Answers {
    pub fn has_server(&self) -> bool {
        self.resources.contains(&StarterChoice::Server)
    }
}

/// The nearest thing to `text` that can name a project or an account.
pub fn name_from(text: &str) -> Option<String> {
    let words = text
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .filter(|word| !word.is_empty());
    let name = words.collect::<Vec<_>>().join("-");
    Some(name[name.find(|c: char| c.is_ascii_alphabetic())?..].to_owned())
}
