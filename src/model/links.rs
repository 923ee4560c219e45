//! Finds the item that a key or a `{ref}` names.

use std::collections::HashMap;

use super::{Item, Place, Stack};
use crate::diagnostic::{Code, Diagnostic, error, list};
use crate::names::Reference;
use crate::schema::{self, KINDS, Scope};
use crate::source::Span;

/// An error, or `None` where the cause was already reported.
pub(super) type Miss = Option<Box<Diagnostic>>;

pub(super) struct Links<'a> {
    stack: &'a Stack,
    /// By kind and key. Each list is in the order of places.
    entries: HashMap<(&'a str, &'a str), Vec<usize>>,
}

impl<'a> Links<'a> {
    pub fn new(stack: &'a Stack) -> Self {
        let mut entries: HashMap<_, Vec<usize>> = HashMap::new();
        for (index, item) in stack.items.iter().enumerate() {
            entries
                .entry((item.kind.name.as_str(), &*item.key))
                .or_default()
                .push(index);
        }
        for (kind, key) in &stack.unplaced {
            entries.entry((kind.name.as_str(), &**key)).or_default();
        }
        Self { stack, entries }
    }

    /// A field's `KEY` or `KEY.COPY`, which must be where `from` is.
    pub fn key(&self, text: &str, kinds: &[&str], from: &Item, span: Span) -> Result<usize, Miss> {
        let (key, copy) = text
            .split_once('.')
            .map_or((text, None), |(key, copy)| (key, Some(copy)));
        let mut declared = kinds
            .iter()
            .filter_map(|kind| self.entries.get(&(*kind, key)));
        let all = declared
            .next()
            .ok_or_else(|| self.unknown(kinds, key, span))?;
        if declared.next().is_some() {
            let problem = error(
                Code::NameClash,
                format!("`{key}` is a key of both {}", kinds.join(" and ")),
            );
            return Err(Some(problem.at(span).help("rename one of them").into()));
        }
        let here = self.near(all, from.place);
        if here.is_empty() {
            return Err(self.elsewhere(all, from, span, ""));
        }
        match self.copy(here, copy, Some(from), span)? {
            (_, false) if copy.is_some() => Err(self.unknown(kinds, text, span)),
            (index, _) => Ok(index),
        }
    }

    /// The item, and the path within it. `from` is `None` in the root module.
    pub fn reference(
        &self,
        reference: &Reference,
        from: Option<&Item>,
        span: Span,
    ) -> Result<(usize, String), Miss> {
        let Reference {
            kind,
            key,
            site,
            path,
        } = reference;
        if schema::kind(kind).is_none() {
            let problem =
                error(Code::UnknownReference, format!("there is no kind `{kind}`")).at(span);
            return Err(Some(
                problem
                    .suggest(kind, KINDS.iter().map(|kind| kind.name.as_str()))
                    .into(),
            ));
        }
        let all = self
            .entries
            .get(&(kind.as_str(), key.as_str()))
            .ok_or_else(|| self.unknown(&[kind], key, span))?;
        let place = |index: usize| self.place_of(index);
        let only = |test: &dyn Fn(&Place) -> bool| -> Vec<usize> {
            all.iter()
                .copied()
                .filter(|&index| test(place(index)))
                .collect()
        };
        let mut found = match (
            site,
            from.map(|from| (from, &self.stack.places[from.place])),
        ) {
            (Some(site), _) => only(&|place| place.is_named_by(site)),
            (None, Some((from, at))) if at.region.is_some() => self.near(all, from.place).to_vec(),
            (None, Some((_, at))) => only(&|place| place.account.key == at.account.key),
            (None, None) => all.clone(),
        };
        // Seen from outside its sites, a spanning entry is its account-wide resource.
        if found.first().is_some_and(|&first| {
            self.stack.items[first].kind.scope == Scope::Spanning && place(first).region.is_none()
        }) {
            found.retain(|&index| place(index).region.is_none());
        }
        let places = || list(distinct(all.iter().map(|&index| place(index).id.as_str())));
        let (Some(&first), Some(&last)) = (found.first(), found.last()) else {
            return Err(match (site, from) {
                (None, Some(from)) => self.elsewhere(all, from, span, ", or write `KEY@SITE`"),
                _ if all.is_empty() => None,
                _ => {
                    let problem = error(
                        Code::ReferenceElsewhere,
                        format!("`{key}` is not at {}", site.as_deref().unwrap_or_default()),
                    );
                    Some(
                        problem
                            .at(span)
                            .help(format!("it is at {}", places()))
                            .into(),
                    )
                }
            });
        };
        if place(first).id != place(last).id {
            let problem = error(
                Code::AmbiguousPlace,
                format!("`{key}` is at several places"),
            )
            .at(span);
            return Err(Some(
                problem
                    .help(format!("write `{key}@SITE` with one of {}", places()))
                    .into(),
            ));
        }
        let (index, named_copy) =
            self.copy(&found, path.first().map(String::as_str), from, span)?;
        Ok((index, path[usize::from(named_copy)..].join(".")))
    }

    /// The items at a place, or failing that, those of its account as a whole.
    fn near<'b>(&self, all: &'b [usize], place: usize) -> &'b [usize] {
        let at = |place: usize| {
            let before = all.partition_point(|&index| self.stack.items[index].place < place);
            &all[before..all.partition_point(|&index| self.stack.items[index].place <= place)]
        };
        let is_spanning = all
            .first()
            .is_some_and(|&first| self.stack.items[first].kind.scope == Scope::Spanning);
        match at(place) {
            [] if !is_spanning => self.stack.places[..=place]
                .iter()
                .rposition(|place| place.region.is_none())
                .map_or(&[], at),
            found => found,
        }
    }

    /// Picks among the copies at one place: the one named, else the referrer's namesake, else the only one.
    fn copy(
        &self,
        copies: &[usize],
        named: Option<&str>,
        from: Option<&Item>,
        span: Span,
    ) -> Result<(usize, bool), Miss> {
        let called = |name: Option<&str>| {
            copies
                .iter()
                .copied()
                .find(|&index| name.is_some() && self.stack.items[index].copy.as_deref() == name)
        };
        if let Some(index) = called(named) {
            return Ok((index, true));
        }
        let only = copies.first().copied().filter(|_| copies.len() == 1);
        called(from.and_then(|from| from.copy.as_deref()))
            .or(only)
            .map(|index| (index, false))
            .ok_or_else(|| {
                let key = &self.stack.items[copies[0]].key;
                let names = copies.iter().filter_map(|&index| {
                    Some(format!("{key}.{}", self.stack.items[index].copy.as_ref()?))
                });
                let problem =
                    error(Code::AmbiguousCopy, format!("`{key}` has several copies")).at(span);
                Some(problem.help(format!("name one of {}", list(names))).into())
            })
    }

    fn unknown(&self, kinds: &[&str], key: &str, span: Span) -> Miss {
        let mut keys: Vec<&str> = self
            .entries
            .keys()
            .filter(|(kind, _)| kinds.contains(kind))
            .map(|(_, key)| *key)
            .collect();
        keys.sort_unstable();
        let problem = error(
            Code::UnknownReference,
            format!("`{key}` is not among this stack's {}", kinds.join(" or ")),
        )
        .at(span);
        let problem = problem.suggest(key, keys);
        let can_look_up = kinds
            .first()
            .and_then(|kind| schema::kind(kind))
            .is_some_and(|kind| kind.lookup);
        let lookup = format!(
            "to use one that exists in the cloud, declare it: `{}: {{{key}: {{existing: NAME}}}}`",
            kinds[0]
        );
        Some(
            if can_look_up {
                problem.help(lookup)
            } else {
                problem
            }
            .into(),
        )
    }

    fn elsewhere(&self, all: &[usize], from: &Item, span: Span, other_way: &str) -> Miss {
        let target = &self.stack.items[*all.first()?];
        if target.is_broken || from.is_broken {
            return None;
        }
        let here = &self.stack.places[from.place].id;
        let places = list(distinct(
            all.iter().map(|&index| self.place_of(index).id.as_str()),
        ));
        let problem = error(
            Code::ReferenceElsewhere,
            format!("`{}` is not at {here}", target.key),
        )
        .at(span);
        let problem = problem.label(target.span, format!("placed at {places}"));
        Some(
            problem
                .help(format!("add {here} to its `in`{other_way}"))
                .into(),
        )
    }

    fn place_of(&self, item: usize) -> &'a Place {
        &self.stack.places[self.stack.items[item].place]
    }
}

fn distinct<'a>(sorted: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
    let mut names: Vec<&str> = sorted.collect();
    names.dedup();
    names
}
