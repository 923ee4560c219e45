//! What is new to a stack: created, imported, or refused because it exists already.

use std::collections::HashSet;

use super::{Action, Change, Comparison, Flag};
use crate::diagnostic::{Code, error};
use crate::lock::{Fate, Resource};
use crate::names::PlaceId;
use crate::providers;

impl Comparison<'_> {
    /// What is created or imported, and imports that are added to or changed on a known resource.
    pub(super) fn forecast_new(&mut self) {
        let key = |resource: &Resource| (resource.place.clone(), resource.name());
        let is_forgotten = |old: &&Resource| old.fate == Some(Fate::Forget);
        let forgotten: HashSet<(PlaceId, String)> = self
            .old
            .removed
            .values()
            .filter(is_forgotten)
            .map(key)
            .collect();
        for (address, new) in &self.new.resources {
            let (hint, rule) = (
                &self.hints[address],
                providers::find(&address.resource_type()),
            );
            let is_unapplied = || {
                self.approval(&[Flag::Unapplied], &new.place, Some(new))
                    .is_some()
            };
            let was_forgotten = || {
                self.old.removed.get(address).filter(is_forgotten).is_some()
                    || (!forgotten.is_empty() && forgotten.contains(&key(new)))
            };
            let outcome = match self
                .sources
                .get(address)
                .map(|source| &self.old.resources[source].imported)
            {
                Some(id) if !hint.has_import || *id == new.imported => continue,
                Some(Some(_)) if !is_unapplied() => {
                    let problem = error(
                        Code::NeverApplied,
                        format!(
                            "`{}` is already imported, so Terraform would ignore its new ID",
                            new.entry
                        ),
                    );
                    Err(problem.help(
                        "to manage another object, forget this one and import that under a new key",
                    ))
                }
                Some(_) => Ok((Action::Import, "unless the state already holds it")),
                None if hint.has_import => Ok((Action::Import, "")),
                None if was_forgotten() && is_unapplied() => continue,
                None if was_forgotten() && rule.is_none_or(|rule| rule.import.is_some()) => {
                    let problem = error(
                        Code::ForgottenReturns,
                        format!(
                            "`{}` was forgotten, so it still exists and would be created twice",
                            new.entry
                        ),
                    );
                    Err(problem.help("give it its `import`, with an ID for each part"))
                }
                None => Ok((
                    Action::Create,
                    if rule.is_some_and(|rule| rule.ordered) {
                        "this places an order"
                    } else {
                        ""
                    },
                )),
            };
            match outcome {
                Ok((action, detail)) => self.changes.push(Change::new(
                    self.name,
                    action,
                    address,
                    new,
                    detail.to_owned(),
                )),
                Err(problem) => {
                    let target = format!("{}:{}", self.name, new.entry);
                    self.refusals.add(
                        problem.at(hint.span),
                        target,
                        &[Flag::Unapplied],
                        Some(address.to_string()),
                    );
                }
            }
        }
    }
}
