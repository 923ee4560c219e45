//! Lets each resource's change through, with its history, or refuses it.

use std::collections::BTreeSet;

use super::effect::Effect;
use super::fingerprint::{dependencies, references};
use super::{Action, Change, Comparison, Flag};
use crate::diagnostic::{Diagnostic, error, list};
use crate::lock::{Resource, type_of};
use crate::rules::{self, NeverUnset, Rule};

const ON_PURPOSE: &[Flag] = &[Flag::Replace, Flag::Unapplied];

impl Comparison<'_> {
    pub(super) fn decide(&mut self, address: &str, effect: Effect, is_returning: bool) {
        let Some(mut new) = self.new.resources.get(address).cloned() else { return };
        if is_returning {
            new.replacing |= effect.is_replaced();
            self.new.resources.insert(address.to_owned(), new);
            return;
        }
        let old = &self.old.resources[&self.sources[address]];
        let is_protected = old.protected || new.protected;
        let obstacle = self.obstacle(&new, rules::of(type_of(address)), &effect, is_protected);
        let is_notable = obstacle.is_some() || effect.is_replaced() || !effect.ignored.is_empty();
        let said = |resource: &Resource| {
            self.approval(&[Flag::Unapplied, Flag::Replace], &new.place, Some(resource))
        };
        match (is_notable.then(|| said(&new).or_else(|| said(old))).flatten(), obstacle) {
            (Some(Flag::Unapplied), _) => {
                new.replacing = false;
                self.forecast(
                    Action::Update,
                    address,
                    &new,
                    "taken as it is, since the last version was never applied".to_owned(),
                );
            }
            _ if let Some(problem) = self.namesake(address, &effect) => {
                self.refuse(address, problem, &[Flag::Unapplied]);
            }
            (None, Some(problem)) if !effect.is_forced => self.refuse(address, problem, ON_PURPOSE),
            (said, _) if effect.is_replaced() || said.is_some() => {
                new.replacing = true;
                let needs_replace_flag = effect.replaces.is_empty();
                let detail =
                    if needs_replace_flag { "on purpose".to_owned() } else { self.cause(address, &effect) };
                self.changes.push(Change {
                    needs_replace_flag,
                    ..Change::new(self.name, Action::Replace, address, &new, detail)
                });
            }
            _ => {
                self.forecast_update(address, &new, &effect);
                new.dormant = effect.dormant;
            }
        }
        self.new.resources.insert(address.to_owned(), new);
    }

    fn refuse(&mut self, address: &str, problem: Diagnostic, flags: &'static [Flag]) {
        let target = format!("{}:{}", self.name, self.new.resources[address].entry);
        self.refusals.add(problem.at(self.hints[address].span), target, flags, Some(address.to_owned()));
    }

    /// A replacement that is created first stands beside the old one, so the two need different names.
    fn namesake(&self, address: &str, effect: &Effect) -> Option<Diagnostic> {
        let named_by = &rules::of(type_of(address)).named_by;
        if named_by.is_empty() || !effect.is_replaced() || self.is_renamed(address) {
            return None;
        }
        let names_it = |(user, resource): &(&String, &Resource)| {
            named_by.iter().any(|name| name == type_of(user))
                && dependencies(user, resource).any(|used| used == address)
        };
        let (_, user) = self.new.resources.iter().find(names_it)?;
        let entry = &self.new.resources[address].entry;
        let message =
            format!("`{entry}` cannot be replaced under the same name while `{}` uses it", user.entry);
        let problem =
            error("replace-unapproved", message).note("the cloud refuses a name that two of them have");
        Some(problem.help("give it another `name` in the same edit"))
    }

    /// Why the change cannot pass unless the user says so.
    fn obstacle(
        &self,
        resource: &Resource,
        rule: &Rule,
        effect: &Effect,
        is_protected: bool,
    ) -> Option<Diagnostic> {
        let entry = &resource.entry;
        if !effect.replaces.is_empty() {
            let problem =
                error("replace-unapproved", format!("`{entry}` is protected, and would be replaced"));
            let problem = problem.note(format!("a change of {} forces that", top_level(&effect.replaces)));
            let cautions = effect.replaces.iter().filter_map(|path| rule.cautions.get(path));
            let problem = cautions.fold(problem, Diagnostic::help);
            let keep_name = "a new key or a copy changes the default name; `name` keeps the old one";
            let names =
                ["name", "key_pair"].iter().any(|name| effect.replaces.iter().any(|path| path == name));
            return is_protected.then(|| if names { problem.help(keep_name) } else { problem });
        }
        if let Some(held) = &effect.holds {
            let held = self.new.resources.get(held).map_or(held.clone(), Resource::name);
            let problem = error(
                "replace-unapproved",
                format!("`{held}` must be replaced, and cannot be while `{entry}` uses it"),
            );
            Some(problem.help("add a new one under another key and move over to it, or replace both"))
        } else if let Some(lost) = &effect.loses {
            let lost = self.new.resources[lost].name();
            let problem =
                error("replace-unapproved", format!("a new name for `{lost}` would replace `{entry}`"));
            let problem =
                problem.note("the provider finds it again by its old name, so a later plan would miss it");
            Some(problem.help(format!("keep the old one with `name` on `{lost}`")))
        } else if !effect.rebuilds.is_empty() {
            let problem = error(
                "replace-unapproved",
                format!("`{entry}` would be rebuilt in place, which loses its data"),
            );
            Some(problem.note(format!(
                "a change of {} does that, and `prevent_destroy` does not stop it",
                top_level(&effect.rebuilds)
            )))
        } else if !effect.shrinks.is_empty() {
            let problem =
                error("never-applied", format!("{} of `{entry}` cannot shrink", top_level(&effect.shrinks)));
            Some(
                problem
                    .note("the plan would pass, and the apply would fail")
                    .help("put the old value back, or add another entry and copy the data"),
            )
        } else if let Some(path) = effect.unsets.first() {
            let NeverUnset { why, help, .. } = &rule.never_unset[path];
            let name = path.trim_end_matches(".#");
            Some(
                error("never-applied", format!("`{name}` cannot be taken out of `{entry}`"))
                    .note(why)
                    .help(help),
            )
        } else if !effect.never_applied.is_empty() {
            let problem = error(
                "never-applied",
                format!(
                    "the provider never applies a change of {} to `{entry}`",
                    top_level(&effect.never_applied)
                ),
            );
            let counter = effect.never_applied.iter().find_map(|path| rule.counted_by.get(path));
            let other_way =
                counter.map_or(String::new(), |name| format!(", or change `{name}` along with it"));
            Some(problem.help(format!("put the old value back{other_way}")))
        } else {
            None
        }
    }

    /// Names the other entry when a replacement comes through a reference.
    fn cause(&self, address: &str, effect: &Effect) -> String {
        let new = &self.new.resources[address];
        let forcing = new.args.iter().filter(|(path, _)| effect.replaces.contains(path));
        let used = forcing.flat_map(|(_, fingerprint)| references(fingerprint, address));
        let through: BTreeSet<String> = used
            .filter_map(|(_, used)| Some(self.new.resources.get(&used)?.entry.clone()))
            .filter(|entry| *entry != new.entry)
            .collect();
        let through = if through.is_empty() { String::new() } else { format!(", through {}", list(through)) };
        format!("forced by {}{through}", top_level(&effect.replaces))
    }

    fn forecast_update(&mut self, address: &str, resource: &Resource, effect: &Effect) {
        let rule = rules::find(type_of(address));
        let changed: BTreeSet<&str> =
            effect.in_place().map(|path| path.split('.').next().unwrap_or(path)).collect();
        if !changed.is_empty() {
            let cautions = changed.iter().filter_map(|name| rule?.cautions.get(*name)).map(String::as_str);
            let unknown =
                rule.is_none().then_some("there are no rules for this type, so the plan may replace it");
            let detail = cautions
                .chain(unknown)
                .fold(list(&changed), |detail, caution| format!("{detail}; {caution}"));
            self.forecast(Action::Update, address, resource, detail);
        }
        if !effect.ignored.is_empty() {
            let detail = format!(
                "{}: Terraform will do nothing; to do it on purpose: `scaffold generate --replace {}:{}`",
                list(&effect.ignored),
                self.name,
                resource.entry
            );
            self.forecast(Action::Ignored, address, resource, detail);
        }
    }
}

fn top_level(paths: &[String]) -> String {
    list(paths.iter().map(|path| path.split('.').next().unwrap_or(path)).collect::<BTreeSet<_>>())
}
