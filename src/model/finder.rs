//! Decides which stack a key or a `{ref}` means: its own, or else one that it needs.

use super::item::Placed;
use super::links::{Links, Referrer};
use super::miss::Miss;
use super::needs::unknown_stack;
use super::stack::Stack;
use crate::diagnostic::{Code, error, list};
use crate::names::{Reference, split_stack};
use crate::source::Span;

/// Searches on behalf of one stack.
pub(super) struct Finder<'a> {
    pub stacks: &'a [Stack],
    /// One for each of the stacks.
    pub links: &'a [Links<'a>],
    pub own: usize,
}

pub(super) struct Found<T> {
    pub stack: usize,
    /// What that stack's [`Links`] gave.
    pub target: T,
}

/// An entry that is looked for.
struct Wanted<'a> {
    /// What `STACK:` says.
    stack: Option<&'a str>,
    kinds: &'a [&'a str],
    key: &'a str,
    /// An entry with `copies: 0` will do.
    may_be_empty: bool,
    span: Span,
}

impl<'a> Wanted<'a> {
    fn by(reference: &'a Reference, kinds: &'a [&'a str], span: Span) -> Self {
        Self {
            stack: reference.stack.as_deref(),
            kinds,
            key: &reference.key,
            may_be_empty: reference.is_of_every_copy(),
            span,
        }
    }
}

impl Finder<'_> {
    /// A field's `[STACK:]KEY[.COPY]`.
    pub fn key(
        &self,
        text: &str,
        kinds: &[&str],
        from: Referrer,
        span: Span,
    ) -> Result<Found<usize>, Miss> {
        let (stack, name) = split_stack(text);
        let wanted = Wanted {
            stack,
            kinds,
            key: name.split_once('.').map_or(name, |(key, _)| key),
            may_be_empty: false,
            span,
        };
        self.find(&wanted, |links| links.key(name, kinds, from, span))
    }

    /// Whether `[STACK:]KEY[.COPY]` names an entry within this stack's reach.
    pub fn is_key(&self, text: &str, kinds: &[&str]) -> bool {
        let (stack, name) = split_stack(text);
        let key = name.split_once('.').map_or(name, |(key, _)| key);
        self.needed().chain([self.own]).any(|index| {
            stack.is_none_or(|stack| *self.stacks[index].key == *stack)
                && self.links[index].has(kinds, key)
        })
    }

    /// The item, and the path within it. `from` is `None` in the root module.
    pub fn reference(
        &self,
        reference: &Reference,
        from: Option<Referrer>,
        span: Span,
    ) -> Result<Found<(usize, String)>, Miss> {
        let kinds = [reference.kind.as_str()];
        let wanted = Wanted::by(reference, &kinds, span);
        self.find(&wanted, |links| links.reference(reference, from, span))
    }

    /// The items of a `{ref}` with `*`.
    pub fn every_copy(
        &self,
        reference: &Reference,
        from: Option<Referrer>,
        span: Span,
    ) -> Result<Found<Vec<usize>>, Miss> {
        let kinds = [reference.kind.as_str()];
        let wanted = Wanted::by(reference, &kinds, span);
        self.find(&wanted, |links| links.every_copy(reference, from, span))
    }

    /// Of several needed stacks that have the key, one may be alone in having it in the right place.
    fn find<T>(
        &self,
        wanted: &Wanted,
        search: impl Fn(&Links) -> Result<T, Miss>,
    ) -> Result<Found<T>, Miss> {
        let mut found = Vec::new();
        let mut first_miss = None;
        for stack in self.candidates(wanted)? {
            match search(&self.links[stack]) {
                Ok(target) => found.push(Found { stack, target }),
                Err(miss) => first_miss = first_miss.or(Some(miss)),
            }
        }
        if found.len() > 1 {
            return Err(self.ambiguous(wanted, &found));
        }
        found
            .pop()
            .ok_or(first_miss.unwrap_or(Miss::AlreadyReported))
    }

    /// The stacks to search. One that lacks the key is searched only for its error.
    fn candidates(&self, wanted: &Wanted) -> Result<Vec<usize>, Miss> {
        if let Some(name) = wanted.stack {
            let stack = self.named(name, wanted.span)?;
            if stack != self.own && !self.has(stack, wanted) {
                return Err(self.not_in(stack, wanted));
            }
            return Ok(vec![stack]);
        }
        if self.has(self.own, wanted) {
            return Ok(vec![self.own]);
        }
        let needed: Vec<usize> = self.needed().filter(|&it| self.has(it, wanted)).collect();
        if !needed.is_empty() {
            return Ok(needed);
        }
        if self.has_unusable_need() {
            return Err(Miss::AlreadyReported);
        }
        let all = 0..self.stacks.len();
        let others: Vec<usize> = all.filter(|&it| self.has(it, wanted)).collect();
        if !others.is_empty() {
            return Err(self.only_in(&others, wanted));
        }
        if self.stack().needs.is_empty() {
            return Ok(vec![self.own]);
        }
        Err(self.nowhere(wanted))
    }

    fn named(&self, name: &str, span: Span) -> Result<usize, Miss> {
        let mut reachable = self.needed().chain([self.own]);
        if let Some(index) = reachable.find(|&index| &*self.stacks[index].key == name) {
            return Ok(index);
        }
        if self.has_unusable_need() {
            return Err(Miss::AlreadyReported);
        }
        if self.stacks.iter().all(|stack| &*stack.key != name) {
            return Err(unknown_stack(name, self.stacks).at(span).into());
        }
        let message = format!("stack `{}` does not need `{name}`", self.stack().key);
        let problem = error(Code::UnknownReference, message).at(span);
        Err(problem.help(self.advice_to_need(name)).into())
    }

    fn stack(&self) -> &Stack {
        &self.stacks[self.own]
    }

    fn needed(&self) -> impl Iterator<Item = usize> {
        self.stack().needs.iter().map(|need| need.stack)
    }

    fn has(&self, stack: usize, wanted: &Wanted) -> bool {
        self.links[stack].has(wanted.kinds, wanted.key)
            || (wanted.may_be_empty && self.declared(stack, wanted).is_some())
    }

    fn declared(&self, stack: usize, wanted: &Wanted) -> Option<&Placed> {
        let mut kinds = wanted.kinds.iter();
        kinds.find_map(|kind| self.stacks[stack].entry(kind, wanted.key))
    }

    /// A mistake in `needs`, or in a needed stack as a whole, would make every key seem wrong too.
    fn has_unusable_need(&self) -> bool {
        self.stack().needs.len() < self.stack().written_needs().len()
            || self.needed().any(|index| !self.stacks[index].is_placed)
    }

    fn advice_to_need(&self, name: &str) -> String {
        let stack = self.stack();
        let needs = stack.needs.iter().map(|need| &*need.key).chain([name]);
        let needs: Vec<&str> = needs.collect();
        format!("give stack `{}` `needs: [{}]`", stack.key, needs.join(", "))
    }

    fn only_in(&self, others: &[usize], wanted: &Wanted) -> Miss {
        let keys = others.iter().map(|&index| &self.stacks[index].key);
        let noun = if others.len() == 1 { "stack" } else { "stacks" };
        let message = format!(
            "`{}` is not among this stack's {}",
            wanted.key,
            wanted.kinds.join(" or ")
        );
        error(Code::UnknownReference, message)
            .at(wanted.span)
            .note(format!("it is in {noun} {}", list(keys)))
            .help(self.advice_to_need(&self.stacks[others[0]].key))
            .into()
    }

    fn not_in(&self, stack: usize, wanted: &Wanted) -> Miss {
        if !self.stacks[stack].is_placed {
            return Miss::AlreadyReported;
        }
        let message = format!(
            "`{}` is not among the {} of stack `{}`",
            wanted.key,
            wanted.kinds.join(" or "),
            self.stacks[stack].key
        );
        let problem = error(Code::UnknownReference, message).at(wanted.span);
        problem
            .suggest(wanted.key, self.links[stack].keys(wanted.kinds))
            .into()
    }

    fn nowhere(&self, wanted: &Wanted) -> Miss {
        let searched = self.needed().chain([self.own]);
        let keys = searched.flat_map(|index| self.links[index].keys(wanted.kinds));
        let message = format!(
            "`{}` is not among the {} of this stack, nor of those that it needs",
            wanted.key,
            wanted.kinds.join(" or ")
        );
        let problem = error(Code::UnknownReference, message).at(wanted.span);
        problem.suggest(wanted.key, keys).into()
    }

    fn ambiguous<T>(&self, wanted: &Wanted, found: &[Found<T>]) -> Miss {
        let message = format!("`{}` is in several of the needed stacks", wanted.key);
        let mut problem = error(Code::AmbiguousStack, message).at(wanted.span);
        let mut prefixes = Vec::new();
        for Found { stack, .. } in found {
            let key = &self.stacks[*stack].key;
            if let Some(entry) = self.declared(*stack, wanted) {
                problem = problem.label(entry.pair.span, format!("in `{key}`"));
            }
            prefixes.push(format!("`{key}:`"));
        }
        let help = format!("put {} in front", prefixes.join(" or "));
        problem.help(help).into()
    }
}
