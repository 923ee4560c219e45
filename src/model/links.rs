//! Finds the item that a key or a `{ref}` names, within one stack.

use foldhash::HashMap;

use super::item::Item;
use super::miss::Miss;
use super::place::Place;
use super::stack::Stack;
use crate::diagnostic::{Code, error, list};
use crate::names::{PlaceId, Reference};
use crate::schema::{self, Scope};
use crate::source::Span;

pub(super) struct Links<'a> {
    stack: &'a Stack,
    /// The items of each entry, by kind and key, in the order of places.
    entries: HashMap<(&'a str, &'a str), Vec<usize>>,
    places: HashMap<&'a str, usize>,
}

/// The item that holds a key or a `{ref}`. It may belong to another stack.
#[derive(Clone, Copy)]
pub(super) struct Referrer<'a> {
    pub item: &'a Item,
    pub place: &'a Place,
}

/// One of an entry's copies.
struct Picked {
    item: usize,
    is_named: bool,
}

impl<'a> Links<'a> {
    pub fn new(stack: &'a Stack) -> Self {
        let mut entries: HashMap<_, Vec<usize>> = HashMap::default();
        for (index, item) in stack.items.iter().enumerate() {
            entries
                .entry((item.kind.name.as_str(), &*item.key))
                .or_default()
                .push(index);
        }
        for (kind, key) in &stack.unplaced {
            entries.entry((kind.name.as_str(), &**key)).or_default();
        }
        let ids = stack.places.iter().map(|place| place.id.as_str());
        Self {
            stack,
            entries,
            places: ids.zip(0..).collect(),
        }
    }

    pub fn has(&self, kinds: &[&str], key: &str) -> bool {
        kinds
            .iter()
            .any(|kind| self.entries.contains_key(&(*kind, key)))
    }

    /// The keys of all entries of these kinds, sorted.
    pub fn keys(&self, kinds: &[&str]) -> Vec<&'a str> {
        let of_these_kinds = self.entries.keys().filter(|(kind, _)| kinds.contains(kind));
        let mut keys: Vec<&str> = of_these_kinds.map(|(_, key)| *key).collect();
        keys.sort_unstable();
        keys
    }

    /// A field's `KEY` or `KEY.COPY`, which must be where `from` is.
    pub fn key(
        &self,
        text: &str,
        kinds: &[&str],
        from: Referrer,
        span: Span,
    ) -> Result<usize, Miss> {
        let (key, copy) = match text.split_once('.') {
            Some((key, copy)) => (key, Some(copy)),
            None => (text, None),
        };
        let items = self.entry(kinds, key, span)?;
        let here = self.near(items, &from.place.id);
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
        from: Option<Referrer>,
        span: Span,
    ) -> Result<(usize, String), Miss> {
        let found = self.copies(reference, from, span)?;
        let path = &reference.path;
        let picked = self.pick_copy(&found, path.first().map(String::as_str), from, span)?;
        let within = if picked.is_named { &path[1..] } else { path };
        Ok((picked.item, within.join(".")))
    }

    /// The items of a `{ref}` with `*`. With `copies: 0` there are none.
    pub fn every_copy(
        &self,
        reference: &Reference,
        from: Option<Referrer>,
        span: Span,
    ) -> Result<Vec<usize>, Miss> {
        match self.copies(reference, from, span) {
            Err(_) if self.has_no_copies(reference, from) => Ok(Vec::new()),
            found => found,
        }
    }

    /// Whether the entry is placed where a `{ref}` looks, and has no item there.
    fn has_no_copies(&self, reference: &Reference, from: Option<Referrer>) -> bool {
        let Some(entry) = self.stack.entry(&reference.kind, &reference.key) else {
            return false;
        };
        let site = reference.site.as_deref();
        let is_in_view = |place: &Place| match (site, from.map(|from| from.place)) {
            (Some(site), _) => place.is_named_by(site),
            (None, Some(here)) if here.id.is_site() && place.id.is_site() => place.id == here.id,
            (None, Some(here)) => place.account.key == here.account.key,
            (None, None) => true,
        };
        let items = self.entries.get(&(&*reference.kind, &*reference.key));
        let mut places = entry.places.iter().map(|&place| &self.stack.places[place]);
        items.is_none_or(|items| self.in_view(items, site, from).is_empty())
            && places.any(is_in_view)
    }

    /// The copies at the one place that a `{ref}` means.
    fn copies(
        &self,
        reference: &Reference,
        from: Option<Referrer>,
        span: Span,
    ) -> Result<Vec<usize>, Miss> {
        let Reference { kind, key, .. } = reference;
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
        Ok(found)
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
    fn in_view(&self, items: &[usize], site: Option<&str>, from: Option<Referrer>) -> Vec<usize> {
        let mut found = items.to_vec();
        if let Some(site) = site {
            found.retain(|&item| self.place_of(item).is_named_by(site));
        } else if let Some(from) = from {
            let here = from.place;
            if here.region.is_some() {
                return self.near(items, &here.id).to_vec();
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
    fn near<'b>(&self, items: &'b [usize], place: &PlaceId) -> &'b [usize] {
        let here = self.at(items, place.as_str());
        if !here.is_empty() || self.is_spanning(items) {
            return here;
        }
        self.at(items, place.account())
    }

    fn at<'b>(&self, items: &'b [usize], place: &str) -> &'b [usize] {
        let Some(&place) = self.places.get(place) else {
            return &[];
        };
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
        from: Option<Referrer>,
        span: Span,
    ) -> Result<Picked, Miss> {
        if let Some(item) = self.copy_called(copies, named) {
            return Ok(Picked {
                item,
                is_named: true,
            });
        }
        let namesake = self.copy_called(copies, from.and_then(|from| from.item.copy.as_deref()));
        match (namesake, copies) {
            (Some(item), _) | (None, &[item]) => Ok(Picked {
                item,
                is_named: false,
            }),
            _ => Err(self.several_copies(copies, from, span)),
        }
    }

    fn copy_called(&self, copies: &[usize], name: Option<&str>) -> Option<usize> {
        let name = name?;
        copies
            .iter()
            .copied()
            .find(|&item| self.stack.items[item].copy.as_deref() == Some(name))
    }

    fn several_copies(&self, copies: &[usize], from: Option<Referrer>, span: Span) -> Miss {
        let key = &self.stack.items[copies[0]].key;
        let names = copies
            .iter()
            .filter_map(|&item| self.stack.items[item].copy.as_ref());
        let names = list(names.map(|copy| format!("{key}.{copy}")));
        let problem = error(Code::AmbiguousCopy, format!("`{key}` has several copies"));
        let mut problem = problem.at(span).help(format!("name one of {names}"));
        if let Some(own) = from.and_then(|from| from.item.copy.as_ref()) {
            problem = problem.help(format!("or give `{key}` a copy `{own}` too"));
        }
        problem.into()
    }

    fn unknown(&self, kinds: &[&str], key: &str, span: Span) -> Miss {
        let message = format!("`{key}` is not among this stack's {}", kinds.join(" or "));
        let mut problem = error(Code::UnknownReference, message)
            .at(span)
            .suggest(key, self.keys(kinds));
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
        from: Option<Referrer>,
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
    fn elsewhere(&self, items: &[usize], from: Referrer, span: Span, other_way: &str) -> Miss {
        let target = match items.first().map(|&item| &self.stack.items[item]) {
            Some(target) if !target.is_broken && !from.item.is_broken => target,
            _ => return Miss::AlreadyReported,
        };
        let here = &from.place.id;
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
