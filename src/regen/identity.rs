//! Where a stack's state is and where its providers point. Changing either strands what exists.

use std::collections::{BTreeMap, HashMap};

use super::{Comparison, Flag};
use crate::diagnostic::{Code, error, shell_word};
use crate::hcl;
use crate::lock::Provider;
use crate::source::Span;

const MOVED: &[Flag] = &[Flag::Migrated, Flag::Unapplied];

impl Comparison<'_> {
    pub(super) fn check_state_location(&mut self) {
        let location = |code: &str| match hcl::parse_block(code) {
            Some(block) => {
                let arguments = block.arguments().chain(
                    block
                        .blocks()
                        .filter(|nested| !is_harmless(&nested.kind))
                        .flat_map(|nested| nested.arguments()),
                );
                state_location(
                    block.name(),
                    arguments.map(|(name, code)| (name, hcl::compact(code).into_owned())),
                )
            }
            None => state_location("local", std::iter::empty()),
        };
        let (was, is) = (location(&self.old.backend), location(&self.new.backend));
        let (old_folder, new_folder) = (&self.old.folder, &self.new.folder);
        if (was == is && old_folder == new_folder)
            || self
                .approval(MOVED, &crate::names::PlaceId::nowhere(), None)
                .is_some()
        {
            return;
        }
        let span = if was == is {
            self.declared.stack
        } else {
            self.declared.backend
        };
        let mut problem = error(
            Code::StateMoved,
            format!("stack `{}` would no longer find its state", self.name),
        )
        .at(span);
        if old_folder != new_folder {
            problem = problem.note(format!(
                "its folder changes from {old_folder} to {new_folder}"
            ));
            problem = problem.help(format!(
                "move the folder first, with its state and your own files: `mv {} {}`",
                shell_word(old_folder),
                shell_word(new_folder)
            ));
        }
        if was != is {
            problem = problem.note(format!("its backend was {was}\nand would be    {is}"));
            problem =
                problem.help("approve this, then run `tofu init -migrate-state` before any plan");
        }
        self.refusals
            .add(problem, format!("{}:", self.name), MOVED, None);
    }

    pub(super) fn check_identities(&mut self) {
        let mut before: HashMap<(&str, &str), &Provider> = HashMap::new();
        for (address, provider) in &self.old.providers {
            let known = before
                .entry((address.provider(), &provider.place))
                .or_insert(provider);
            *known = if known.retired { provider } else { known };
        }
        let mut kept_projects = Vec::new();
        for (address, provider) in &self.new.providers {
            // A retired alias whose name comes back must point where it did, whichever account has it now.
            let Some(&old) = before
                .get(&(address.provider(), provider.place.as_str()))
                .or(self.old.providers.get(address).as_ref())
            else {
                continue;
            };
            if let Some(project) = old
                .identity
                .get("project")
                .filter(|_| !provider.identity.contains_key("project"))
            {
                kept_projects.push((address.clone(), project.clone()));
            }
            let Some(difference) = difference(&old.identity, &provider.identity) else {
                continue;
            };
            let account = provider.place.account();
            if self.approval(MOVED, &provider.place, None).is_none() {
                let problem = error(
                    Code::AccountRetargeted,
                    format!(
                        "account `{account}` would point somewhere else in stack `{}`",
                        self.name
                    ),
                );
                let problem = problem
                    .at(self
                        .declared
                        .accounts
                        .get(account)
                        .map_or(Span::NONE, |(span, _)| *span))
                    .note(difference);
                let problem = problem.note("Terraform would find nothing there, create everything anew, and leave what exists unmanaged");
                let problem =
                    problem.help("to move house, add the new project as an account of its own");
                self.refusals
                    .add(problem, format!("{}:{account}", self.name), MOVED, None);
            }
        }
        for (address, project) in kept_projects {
            self.new.providers.entry(address).and_modify(|provider| {
                drop(provider.identity.insert("project".to_owned(), project))
            });
        }
    }
}

/// A project that is only newly declared, or no longer, is no difference.
fn difference(old: &BTreeMap<String, String>, new: &BTreeMap<String, String>) -> Option<String> {
    let differs = |key: &&String| {
        old.get(*key) != new.get(*key)
            && (*key != "project" || (old.contains_key(*key) && new.contains_key(*key)))
    };
    let key = old.keys().chain(new.keys()).find(differs)?;
    let [was, is] = [old, new].map(|identity| identity.get(key).map_or("not set", String::as_str));
    Some(format!("its {key} was {was}\nand would be {is}"))
}

/// What decides which state a backend opens: its name and its arguments, less those that only
/// say how to sign in, lock or retry.
fn state_location<'a>(name: &str, arguments: impl Iterator<Item = (&'a str, String)>) -> String {
    let deciding = arguments.filter(|(name, _)| !is_harmless(name));
    let mut deciding: Vec<String> = deciding
        .map(|(name, value)| format!(" {name} = {value}"))
        .collect();
    deciding.sort();
    format!("{name}{}", deciding.join(","))
}

fn is_harmless(setting: &str) -> bool {
    const HARMLESS: [&str; 15] = [
        "skip_",
        "use_",
        "retry_",
        "max_retries",
        "lock",
        "unlock",
        "encrypt",
        "kms_",
        "acl",
        "dynamodb_",
        "profile",
        "shared_",
        "username",
        "assume_role",
        "exec",
    ];
    HARMLESS.iter().any(|start| setting.starts_with(start))
}
