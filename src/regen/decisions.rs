//! Lets each resource's change through, with its history, or refuses it.

use std::collections::BTreeSet;

use super::effect::Effect;
use super::fingerprint::{references, uses};
use super::{Action, Change, Comparison, Flag};
use crate::diagnostic::{Code, Diagnostic, error, list};
use crate::lock::Resource;
use crate::names::Address;
use crate::providers::{self, NeverUnset, Rule};

/// The ways out of a change that cannot be made in place. Not every one can be done by hand.
const WAYS_OUT: &[Flag] = &[Flag::Migrated, Flag::Replace, Flag::Unapplied];

impl Comparison<'_> {
    pub(super) fn decide(&mut self, address: &Address, effect: Effect, is_returning: bool) {
        let Some(mut new) = self.new.resources.get(address).cloned() else {
            return;
        };
        if is_returning {
            new.replacing |= effect.is_replaced();
            self.new.resources.insert(address.to_owned(), new);
            return;
        }
        let old = &self.old.resources[&self.sources[address]];
        let said = |flags: &[Flag]| {
            [&new, old]
                .into_iter()
                .find_map(|it| self.approval(flags, &new.place, Some(it)))
        };
        if let Some(problem) = self
            .namesake(address, &effect)
            .filter(|_| said(&[Flag::Unapplied]).is_none())
        {
            return self.refuse(address, problem, &[Flag::Unapplied]);
        }
        let rule = providers::rule(&address.resource_type());
        let obstacle = self.obstacle(&new, rule, &effect, old.protected || new.protected);
        let is_notable = obstacle.is_some() || effect.is_replaced() || !effect.ignored.is_empty();
        let by_hand = obstacle.is_some() && effect.can_be_done_by_hand(rule);
        // Only by its entry, since `--migrated` for a stack or an account means something else.
        let is_done = by_hand
            && self
                .approvals
                .find_by_entry(&[Flag::Migrated], &self.subject(&new.place, Some(&new)))
                .is_some();
        match (
            is_notable
                .then(|| said(&[Flag::Unapplied, Flag::Replace]))
                .flatten(),
            obstacle,
        ) {
            (Some(Flag::Unapplied), _) => {
                new.replacing = false;
                let detail = "taken as it is, since the last version was never applied";
                self.forecast(Action::Update, address, &new, detail.to_owned());
            }
            (None, Some(problem)) if !effect.is_forced && !is_done => {
                self.refuse(
                    address,
                    problem,
                    if by_hand { WAYS_OUT } else { &WAYS_OUT[1..] },
                );
            }
            (said, _) if effect.is_replaced() || said.is_some() => {
                new.replacing = true;
                let needs_replace_flag = effect.replaces.is_empty();
                let detail = if needs_replace_flag {
                    "on purpose".to_owned()
                } else {
                    self.cause(address, &effect)
                };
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

    fn refuse(&mut self, address: &Address, problem: Diagnostic, flags: &'static [Flag]) {
        let target = format!("{}:{}", self.name, self.new.resources[address].entry);
        self.refusals.add(
            problem.at(self.hints[address].span),
            target,
            flags,
            Some(address.to_string()),
        );
    }

    /// A replacement that is created first stands beside the old one, so the two need different names.
    fn namesake(&self, address: &Address, effect: &Effect) -> Option<Diagnostic> {
        let named_by = &providers::rule(&address.resource_type()).named_by;
        // While a replacement is pending, a further name might be the one that the old object has.
        let is_pending = self.old.resources[&self.sources[address]].replacing;
        let may_clash = if self.is_renamed(address) {
            is_pending
        } else {
            effect.is_replaced()
        };
        if !may_clash || named_by.is_empty() {
            return None;
        }
        let (_, user) = self
            .new
            .resources
            .iter()
            .find(|(user, resource)| uses((user, resource), address, named_by))?;
        let entry = &self.new.resources[address].entry;
        let message = format!(
            "`{entry}` cannot be replaced under the same name while `{}` uses it",
            user.entry
        );
        let problem = error(Code::ReplaceUnapproved, message)
            .note("the cloud refuses a name that two of them have");
        Some(problem.help(if is_pending {
            "apply and prune its last replacement first"
        } else {
            "give it another `name` in the same edit"
        }))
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
            let problem = error(
                Code::ReplaceUnapproved,
                format!("`{entry}` is protected, and would be replaced"),
            );
            let problem = problem.note(format!(
                "a change of {} forces that",
                top_level(&effect.replaces)
            ));
            let cautions = effect
                .replaces
                .iter()
                .filter_map(|path| rule.cautions.get(path));
            let problem = cautions.fold(problem, Diagnostic::help);
            let keep_name =
                "a new key or a copy changes the default name; `name` keeps the old one";
            let names = ["name", "key_pair"]
                .iter()
                .any(|name| effect.replaces.iter().any(|path| path == name));
            return is_protected.then(|| {
                if names {
                    problem.help(keep_name)
                } else {
                    problem
                }
            });
        }
        if let Some(held) = &effect.holds {
            let held = self
                .new
                .resources
                .get(held)
                .map_or(held.to_string(), Resource::name);
            let problem = error(
                Code::ReplaceUnapproved,
                format!("`{held}` must be replaced, and cannot be while `{entry}` uses it"),
            );
            Some(
                problem
                    .help("add a new one under another key and move over to it, or replace both"),
            )
        } else if let Some(lost) = &effect.loses {
            let lost = &self.new.resources[lost];
            let field = if lost.copy.is_empty() {
                "`name`".to_owned()
            } else {
                format!("`per_copy: {{{}: {{name: OLD}}}}`", lost.copy)
            };
            let lost = &lost.entry;
            let problem = error(
                Code::ReplaceUnapproved,
                format!("a new name for `{lost}` would replace `{entry}`"),
            );
            let problem = problem
                .note("the provider finds it again by its old name, so a later plan would miss it");
            Some(problem.help(format!("keep the old one with {field} on `{lost}`")))
        } else if !effect.rebuilds.is_empty() {
            let problem = error(
                Code::ReplaceUnapproved,
                format!("`{entry}` would be rebuilt in place, which loses its data"),
            );
            Some(problem.note(format!(
                "a change of {} does that, and `prevent_destroy` does not stop it",
                top_level(&effect.rebuilds)
            )))
        } else if !effect.shrinks.is_empty() {
            let problem = error(
                Code::NeverApplied,
                format!("{} of `{entry}` cannot shrink", top_level(&effect.shrinks)),
            );
            Some(
                problem
                    .note("the plan would pass, and the apply would fail")
                    .help("put the old value back, or add another entry and copy the data"),
            )
        } else if let Some(path) = effect.unsets.first() {
            let NeverUnset { why, help, .. } = &rule.never_unset[path];
            let name = path.trim_end_matches(".#");
            Some(
                error(
                    Code::NeverApplied,
                    format!("`{name}` cannot be taken out of `{entry}`"),
                )
                .note(why)
                .help(
                    help.as_deref()
                        .unwrap_or("take it out by hand, then confirm that"),
                ),
            )
        } else if !effect.never_applied.is_empty() {
            let problem = error(
                Code::NeverApplied,
                format!(
                    "the provider never applies a change of {} to `{entry}`",
                    top_level(&effect.never_applied)
                ),
            );
            let counter = effect
                .never_applied
                .iter()
                .find_map(|path| rule.counted_by.get(path));
            let other_way = counter.map_or(String::new(), |name| {
                format!(", or change `{name}` along with it")
            });
            Some(problem.help(format!("put the old value back{other_way}")))
        } else {
            None
        }
    }

    /// Names the other entry when a replacement comes through a reference.
    fn cause(&self, address: &Address, effect: &Effect) -> String {
        let new = &self.new.resources[address];
        let forcing = new
            .args
            .iter()
            .filter(|(path, _)| effect.replaces.contains(path));
        let used = forcing.flat_map(|(_, fingerprint)| references(fingerprint, address));
        let through: BTreeSet<crate::names::EntryName> = used
            .filter_map(|(_, used)| Some(self.new.resources.get(&used)?.entry.clone()))
            .filter(|entry| *entry != new.entry)
            .collect();
        let through = if through.is_empty() {
            String::new()
        } else {
            format!(", through {}", list(through))
        };
        format!("forced by {}{through}", top_level(&effect.replaces))
    }

    fn forecast_update(&mut self, address: &Address, resource: &Resource, effect: &Effect) {
        let rule = providers::find(&address.resource_type());
        let changed: BTreeSet<&str> = effect
            .in_place()
            .map(|path| path.split('.').next().unwrap_or(path))
            .collect();
        if !changed.is_empty() {
            let cautions = changed
                .iter()
                .filter_map(|name| rule?.cautions.get(*name))
                .map(String::as_str);
            let unknown = rule
                .is_none()
                .then_some("there are no rules for this type, so the plan may replace it");
            let detail = cautions
                .chain(unknown)
                .fold(list(&changed), |detail, caution| {
                    format!("{detail}; {caution}")
                });
            self.forecast(Action::Update, address, resource, detail);
        }
        if !effect.ignored.is_empty() {
            let is_left_out = |path: &String| rule.is_some_and(|rule| rule.ignores_unset(path));
            let advice = match effect.ignored.iter().all(is_left_out) {
                true => "an imported object keeps what the inventory does not state".to_owned(),
                false => format!(
                    "to do it on purpose: `scaffold generate --replace {}:{}`",
                    self.name, resource.entry
                ),
            };
            let detail = format!(
                "{}: Terraform will do nothing; {advice}",
                list(&effect.ignored)
            );
            self.forecast(Action::Ignored, address, resource, detail);
        }
    }
}

fn top_level(paths: &[String]) -> String {
    list(
        paths
            .iter()
            .map(|path| path.split('.').next().unwrap_or(path))
            .collect::<BTreeSet<_>>(),
    )
}
