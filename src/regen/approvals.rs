//! What the user has said may happen in this run, and what each such approval covers.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use heck::ToSnakeCase;

use super::granted::Granted;
use crate::diagnostic::{Approval, Code, Diagnostics, Flag, error, warning};
use crate::lock::Resource;
use crate::names::{PlaceId, Target};
use crate::schema;

/// Looking an approval up marks it as used, so look only for what would otherwise be refused.
#[derive(Default)]
pub struct Approvals(Vec<Given>);

struct Given {
    approval: Approval,
    is_used: AtomicBool,
    /// It replaces its target though no edit asks for that.
    is_on_purpose: bool,
}

impl Approvals {
    pub fn new(approvals: &[Approval]) -> Self {
        let given = approvals.iter().map(|approval| Given {
            approval: approval.clone(),
            is_used: AtomicBool::new(false),
            is_on_purpose: false,
        });
        Self(given.collect())
    }

    /// Takes each `--replace` of an entry that met no edit as a wish to replace it anyway. Returns
    /// whether there is one, and the comparison must then be made again.
    pub fn take_unused_on_purpose(&mut self) -> bool {
        for given in &mut self.0 {
            let Approval { flag, target } = &given.approval;
            given.is_on_purpose =
                *flag == Flag::Replace && target.entry.is_some() && !given.is_used.load(Relaxed);
        }
        self.0.iter().any(|given| given.is_on_purpose)
    }

    /// Reports flags that contradict each other, and those that met nothing.
    pub fn report(&self, diagnostics: &mut Diagnostics) {
        for Given {
            approval, is_used, ..
        } in &self.0
        {
            let Approval { flag, target } = approval;
            if *flag == Flag::Destroy && self.has(Flag::Forget, target) {
                let message = format!("`{target}` cannot be both forgotten and destroyed");
                diagnostics.push(error(Code::UnusedApproval, message).help("give one of the two"));
            } else if !is_used.load(Relaxed) {
                let message = format!("`{flag} {target}` approves nothing");
                diagnostics.push(
                    warning(Code::UnusedApproval, message)
                        .note("an approval covers only what changes in this run"),
                );
            }
        }
    }

    /// Whether `flag` is given for a stack as a whole.
    pub fn is_given_for_stack(&self, flag: Flag, stack: &str) -> bool {
        let covers = |target: &Target| {
            target.entry.is_none()
                && target.place.is_none()
                && target.stack.as_ref().is_none_or(|name| name == stack)
        };
        self.choose(&[flag], covers).is_some()
    }

    fn has(&self, flag: Flag, target: &Target) -> bool {
        self.with_flag(flag)
            .any(|given| given.approval.target == *target)
    }

    fn with_flag(&self, flag: Flag) -> impl Iterator<Item = &Given> {
        self.0
            .iter()
            .filter(move |given| given.approval.flag == flag)
    }

    /// The most exact approval wins. Of equally exact ones the earlier of `flags` does, so callers
    /// list the harmless flag first.
    fn choose(&self, flags: &[Flag], covers: impl Fn(&Target) -> bool) -> Option<Flag> {
        let chosen = flags
            .iter()
            .rev()
            .flat_map(|&flag| self.with_flag(flag))
            .filter(|given| covers(&given.approval.target))
            .max_by_key(|given| given.approval.target.exactness())?;
        chosen.is_used.store(true, Relaxed);
        Some(chosen.approval.flag)
    }
}

/// The approvals as one stack sees them. A renamed stack or account answers to both its names.
pub(super) struct StackApprovals<'a> {
    pub all: &'a Approvals,
    pub stack_names: [String; 2],
    /// The key that each renamed account had.
    pub former_accounts: BTreeMap<String, String>,
    /// They count where the command line says nothing.
    pub granted: Granted,
}

impl StackApprovals<'_> {
    /// The one of `flags` that is given for the stack as a whole.
    pub fn for_stack(&self, flags: &[Flag]) -> Option<Flag> {
        self.for_place(flags, &PlaceId::nowhere())
    }

    /// The one of `flags` that is given for a place as a whole.
    pub fn for_place(&self, flags: &[Flag], place: &PlaceId) -> Option<Flag> {
        let given = self.all.choose(flags, |target| {
            target.entry.is_none() && self.reaches(target, place)
        });
        given.or_else(|| self.granted.for_place(flags, place))
    }

    pub fn for_resource(&self, flags: &[Flag], resource: &Resource) -> Option<Flag> {
        self.for_resource_at(flags, resource, &resource.place)
    }

    /// For one site of a resource that spans several.
    pub fn for_resource_at(
        &self,
        flags: &[Flag],
        resource: &Resource,
        place: &PlaceId,
    ) -> Option<Flag> {
        self.given_at(flags, resource, place)
            .or_else(|| self.granted.for_resource(flags, resource, place))
    }

    /// The same, by the command line alone.
    pub fn given_at(&self, flags: &[Flag], resource: &Resource, place: &PlaceId) -> Option<Flag> {
        self.all.choose(flags, |target| {
            self.reaches(target, place)
                && (target.entry.is_none() || means(target, flags, resource))
        })
    }

    /// Whether `flag` is given with the resource's own entry. A wider target, such as a whole
    /// site, is not enough for what an earlier run changed.
    pub fn is_given_by_entry(&self, flag: Flag, resource: &Resource) -> bool {
        let covers = |target: &Target| {
            self.reaches(target, &resource.place) && means(target, &[flag], resource)
        };
        self.all.choose(&[flag], covers).is_some()
    }

    /// Whether it is to be replaced with no edit. An entry alone then means its main resource.
    pub fn is_on_purpose(&self, resource: &Resource) -> bool {
        let mut wishes = self.all.0.iter().filter(|given| given.is_on_purpose);
        let wish = wishes.find(|given| {
            let target = &given.approval.target;
            self.reaches(target, &resource.place)
                && names(target, resource)
                && (resource.part.is_empty() || names_part(target, resource))
        });
        wish.inspect(|given| given.is_used.store(true, Relaxed))
            .is_some()
            || self.granted.is_on_purpose(resource)
    }

    pub fn is_unapplied(&self, resource: &Resource) -> bool {
        self.for_resource(&[Flag::Unapplied], resource).is_some()
    }

    /// Whether the target's stack and place, where it has them, take this place in.
    fn reaches(&self, target: &Target, place: &PlaceId) -> bool {
        if target
            .stack
            .as_ref()
            .is_some_and(|stack| !self.stack_names.contains(stack))
        {
            return false;
        }
        let Some(selector) = &target.place else {
            return true;
        };
        let former = self.former_accounts.get(place.account());
        place.is_named_by(selector)
            || former.is_some_and(|account| place.with_account(account).is_named_by(selector))
    }
}

/// The target of a refusal. A kept part is replaced only by a target that names it.
pub(super) fn target_of(stack: &str, resource: &Resource) -> Target {
    let mut target = Target::stack(stack).with_entry(&resource.entry);
    if is_kept_part(resource) {
        let names = [&resource.copy, &resource.part].into_iter();
        target
            .path
            .extend(names.filter(|it| !it.is_empty()).cloned());
    }
    target
}

fn is_kept_part(resource: &Resource) -> bool {
    let kind = schema::kind(resource.entry.kind());
    kind.is_some_and(|kind| kind.kept_parts.contains(&resource.part))
}

/// Whether a target with an entry covers a resource, for these flags.
fn means(target: &Target, flags: &[Flag], resource: &Resource) -> bool {
    let must_name_part = flags.contains(&Flag::Replace) && is_kept_part(resource);
    names(target, resource) && (!must_name_part || names_part(target, resource))
}

fn names_part(target: &Target, resource: &Resource) -> bool {
    target
        .path
        .last()
        .is_some_and(|name| is_part(resource, name))
}

/// Whether the target's entry, copy and part take this resource in.
fn names(target: &Target, resource: &Resource) -> bool {
    target.entry.as_ref() == Some(&resource.entry)
        && match &target.path[..] {
            [] => true,
            [name] => *name == resource.copy || is_part(resource, name),
            [copy, part, ..] => *copy == resource.copy && is_part(resource, part),
        }
}

fn is_part(resource: &Resource, name: &str) -> bool {
    match resource.part.as_str() {
        "" => schema::kind(resource.entry.kind()).is_some_and(|kind| kind.part == name),
        part => part == name.to_snake_case(),
    }
}
