//! Finds the item that a key or a `{ref}` names.

use std::collections::HashMap;

use super::item::Item;
use super::miss::Miss;
use super::place::Place;
use super::stack::Stack;
use crate::diagnostic::{Code, error, list};
use crate::names::Reference;
use crate::schema::{self, KINDS, Scope};
use crate::source::Span;

pub(super) struct Links<'a> {
    stack: &'a Stack,
    /// The items of each entry, by kind and key, in the order of places.
    entries: HashMap<(&'a str, &'a str), Vec<usize>>,
}

/// One of an entry's copies.
struct Picked {
    item: usize,
    is_named: bool,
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
        let (key, copy) = match text.split_once('.') {
            Some((key, copy)) => (key, Some(copy)),
            None => (text, None),
        };
        let items = self.entry(kinds, key, span)?;
        let here = self.near(items, from.place);
        if here.is_empty() {
            return Err(self.elsewhere(items, from, span, ""));
        }
        let picked = self.pick_copy(here, copy, Some(from), span)?;
        if copy.is_some() && !picked.is_named {
            return Err(self.unknown(kinds, text, span));
        }
        Ok(picked.item)
    }

    /// The item, and the path within it. `from` is `None` in the root module.
    pub fn reference(
        &self,
        reference: &Reference,
        from: Option<&Item>,
        span: Span,
    ) -> Result<(usize, String), Miss> {
        let Reference {
            kind, key, path, ..
        } = reference;
        if schema::kind(kind).is_none() {
            let problem = error(Code::UnknownReference, format!("there is no kind `{kind}`"));
            let kinds = KINDS.iter().map(|kind| kind.name.as_str());
            return Err(problem.at(span).suggest(kind, kinds).into());
        }
        let items = self.entry(&[kind], key, span)?;
        let found = self.in_view(items, reference.site.as_deref(), from);
        let (Some(&first), Some(&last)) = (found.first(), found.last()) else {
            return Err(self.out_of_view(items, reference, from, span));
        };
        if self.place_of(first).id != self.place_of(last).id {
            let problem = error(
                Code::AmbiguousPlace,
                format!("`{key}` is at several places"),
            );
            let help = format!("write `{key}@SITE` with one of {}", self.places_of(items));
            return Err(problem.at(span).help(help).into());
        }
        let picked = self.pick_copy(&found, path.first().map(String::as_str), from, span)?;
        let within = if picked.is_named { &path[1..] } else { path };
        Ok((picked.item, within.join(".")))
    }

    /// The items of the entry that has this key, among these kinds.
    fn entry<'b>(
        &'b self,
        kinds: &[&'b str],
        key: &'b str,
        span: Span,
    ) -> Result<&'b [usize], Miss> {
        let mut declared = kinds
            .iter()
            .filter_map(|kind| self.entries.get(&(*kind, key)));
        let Some(items) = declared.next() else {
            return Err(self.unknown(kinds, key, span));
        };
        if declared.next().is_some() {
            let message = format!("`{key}` is a key of both {}", kinds.join(" and "));
            return Err(error(Code::NameClash, message)
                .at(span)
                .help("rename one of them")
                .into());
        }
        Ok(items)
    }

    /// The items that a `{ref}` may mean: those at its `@SITE`, or else those around its owner.
    fn in_view(&self, items: &[usize], site: Option<&str>, from: Option<&Item>) -> Vec<usize> {
        let mut found = items.to_vec();
        if let Some(site) = site {
            found.retain(|&item| self.place_of(item).is_named_by(site));
        } else if let Some(from) = from {
            let here = &self.stack.places[from.place];
            if here.region.is_some() {
                return self.near(items, from.place).to_vec();
            }
            found.retain(|&item| self.place_of(item).account.key == here.account.key);
        }
        // Seen from outside its sites, a spanning entry is its account-wide resource.
        if self.is_spanning(&found) && self.place_of(found[0]).region.is_none() {
            found.retain(|&item| self.place_of(item).region.is_none());
        }
        found
    }

    /// The items at a place, or failing that, those of its account as a whole.
    fn near<'b>(&self, items: &'b [usize], place: usize) -> &'b [usize] {
        let here = self.at(items, place);
        if !here.is_empty() || self.is_spanning(items) {
            return here;
        }
        let account = self.stack.places[..=place]
            .iter()
            .rposition(|place| place.region.is_none());
        account.map_or(&[], |account| self.at(items, account))
    }

    fn at<'b>(&self, items: &'b [usize], place: usize) -> &'b [usize] {
        let start = items.partition_point(|&item| self.stack.items[item].place < place);
        let end = items.partition_point(|&item| self.stack.items[item].place <= place);
        &items[start..end]
    }

    fn is_spanning(&self, items: &[usize]) -> bool {
        items
            .first()
            .is_some_and(|&item| self.stack.items[item].kind.scope == Scope::Spanning)
    }

    /// Picks among the copies at one place: the one named, else the referrer's namesake, else the only one.
    fn pick_copy(
        &self,
        copies: &[usize],
        named: Option<&str>,
        from: Option<&Item>,
        span: Span,
    ) -> Result<Picked, Miss> {
        if let Some(item) = self.copy_called(copies, named) {
            return Ok(Picked {
                item,
                is_named: true,
            });
        }
        let namesake = self.copy_called(copies, from.and_then(|from| from.copy.as_deref()));
        match (namesake, copies) {
            (Some(item), _) | (None, &[item]) => Ok(Picked {
                item,
                is_named: false,
            }),
            _ => Err(self.several_copies(copies, span)),
        }
    }

    fn copy_called(&self, copies: &[usize], name: Option<&str>) -> Option<usize> {
        let name = name?;
        copies
            .iter()
            .copied()
            .find(|&item| self.stack.items[item].copy.as_deref() == Some(name))
    }

    fn several_copies(&self, copies: &[usize], span: Span) -> Miss {
        let key = &self.stack.items[copies[0]].key;
        let names = copies
            .iter()
            .filter_map(|&item| self.stack.items[item].copy.as_ref());
        let names = list(names.map(|copy| format!("{key}.{copy}")));
        let problem = error(Code::AmbiguousCopy, format!("`{key}` has several copies"));
        problem.at(span).help(format!("name one of {names}")).into()
    }

    fn unknown(&self, kinds: &[&str], key: &str, span: Span) -> Miss {
        let of_these_kinds = self.entries.keys().filter(|(kind, _)| kinds.contains(kind));
        let mut keys: Vec<&str> = of_these_kinds.map(|(_, key)| *key).collect();
        keys.sort_unstable();
        let message = format!("`{key}` is not among this stack's {}", kinds.join(" or "));
        let mut problem = error(Code::UnknownReference, message)
            .at(span)
            .suggest(key, keys);
        if schema::kind(kinds[0]).is_some_and(|kind| kind.lookup) {
            problem = problem.help(format!(
                "to use one that exists in the cloud, declare it: `{}: {{{key}: {{existing: NAME}}}}`",
                kinds[0]
            ));
        }
        problem.into()
    }

    fn out_of_view(
        &self,
        items: &[usize],
        reference: &Reference,
        from: Option<&Item>,
        span: Span,
    ) -> Miss {
        if items.is_empty() {
            return Miss::AlreadyReported;
        }
        if reference.site.is_none()
            && let Some(from) = from
        {
            return self.elsewhere(items, from, span, ", or write `KEY@SITE`");
        }
        let site = reference.site.as_deref().unwrap_or_default();
        let message = format!("`{}` is not at {site}", reference.key);
        let help = format!("it is at {}", self.places_of(items));
        error(Code::ReferenceElsewhere, message)
            .at(span)
            .help(help)
            .into()
    }

    /// The entry is not where `from` is. `other_way` ends the help.
    fn elsewhere(&self, items: &[usize], from: &Item, span: Span, other_way: &str) -> Miss {
        let target = match items.first().map(|&item| &self.stack.items[item]) {
            Some(target) if !target.is_broken && !from.is_broken => target,
            _ => return Miss::AlreadyReported,
        };
        let here = &self.stack.places[from.place].id;
        error(
            Code::ReferenceElsewhere,
            format!("`{}` is not at {here}", target.key),
        )
        .at(span)
        .label(target.span, format!("placed at {}", self.places_of(items)))
        .help(format!("add {here} to its `in`{other_way}"))
        .into()
    }

    fn place_of(&self, item: usize) -> &'a Place {
        &self.stack.places[self.stack.items[item].place]
    }

    /// Where an entry is, for a message.
    fn places_of(&self, items: &[usize]) -> String {
        let mut places: Vec<_> = items.iter().map(|&item| &self.place_of(item).id).collect();
        places.dedup();
        list(places)
    }
}
