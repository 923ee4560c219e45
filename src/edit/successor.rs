//! `--successor`: what points at a site that is about to leave is made to point at another.

use std::collections::{BTreeSet, HashMap, HashSet};

use serde_json::Value as Json;

use super::addresses::with_address;
use super::arrival::with_texts;
use super::assignment::value_at;
use super::changes::Changes;
use super::editor::Editor;
use super::outline::{Entry, Layer, Outline, Owner};
use super::overrides::{fields_at, overrides_at};
use super::ranges::{self, Renumbering};
use super::reading::{Reading, Refusable};
use super::spot::Spot;
use crate::diagnostic::{Code, error};
use crate::model::{Place, Stack};
use crate::names::{Address, PlaceId, Reference};
use crate::yaml::Node;

struct Succession<'a> {
    outline: &'a Outline<'a>,
    old: &'a Place,
    new: &'a Place,
    renumbering: Renumbering,
    changes: Changes,
    /// The entries and outputs that changed.
    repointed: Vec<String>,
    /// Those that name the old region in a way that only the user can judge.
    doubtful: Vec<String>,
}

/// An entry's layer or an output, and the stacks that it goes into.
struct Holder<'a> {
    name: String,
    spot: &'a Spot<'a>,
    stacks: Vec<&'a Stack>,
    /// The paths below it that leave with the old site.
    leaving: Vec<Vec<String>>,
    /// Whether it is at the old and the new site and no other, so that its addresses are the old
    /// site's own, and the new site's are in its override.
    is_twinned: bool,
}

/// The items of each list that was searched, by its path.
type Lists = HashMap<Vec<String>, HashSet<Json>>;

pub fn repoint(editor: &mut Editor, old: &PlaceId, new: &PlaceId) -> Refusable {
    let outline = Outline::of(&editor.now);
    let (Some(old), Some(new)) = (outline.place(old), outline.place(new)) else {
        return Ok(());
    };
    let mut succession = Succession {
        outline: &outline,
        old,
        new,
        renumbering: renumbering(&outline, old, new),
        changes: Changes::default(),
        repointed: Vec::new(),
        doubtful: Vec::new(),
    };
    for owner in &outline.owners {
        succession.in_owner(owner)?;
    }
    let Succession {
        changes,
        repointed,
        doubtful,
        ..
    } = succession;
    let (old, new) = (old.id.clone(), new.id.clone());
    editor.apply(changes)?;
    editor.note_of(&format!("These now point at {new}"), repointed);
    editor.note_of(
        &format!("These still name {old}; see if they should"),
        doubtful,
    );
    Ok(())
}

/// Each range of the old site goes to the same entry's at the new one, unless another site has it too.
fn renumbering(outline: &Outline, old: &Place, new: &Place) -> Renumbering {
    let mut renumbering = Renumbering::default();
    for entry in outline.entries.iter().filter(|it| it.is_at(&old.id)) {
        for (path, range) in ranges::declared_in(&fields_at(entry, old)) {
            let at = |place| ranges::range_of(value_at(&fields_at(entry, place), &path)?);
            let mut others = entry.places.iter().filter(|place| place.id != old.id);
            let is_kept = others.any(|place| at(place) == Some(range));
            let successor = at(new).filter(|_| entry.is_at(&new.id) && !is_kept);
            renumbering.add(&entry.stack.key, range, successor.unwrap_or(range));
        }
    }
    renumbering
}

impl Succession<'_> {
    fn in_owner(&mut self, owner: &Owner) -> Refusable {
        for layer in &owner.layers {
            let staying = layer.entries.iter().filter(|entry| !self.is_leaving(entry));
            let stacks: Vec<&Stack> = staying.map(|entry| entry.stack).collect();
            let keys = layer.place_keys().into_iter();
            let leaving = keys.filter(|key| self.names_old_site(key.key()));
            self.in_holder(&Holder {
                name: layer.name().to_string(),
                spot: &layer.spot,
                stacks,
                leaving: leaving.map(|key| key.path).collect(),
                is_twinned: layer.entries.iter().all(|entry| self.is_twinned(entry)),
            })?;
        }
        for output in owner.spot.children_of("outputs") {
            self.in_holder(&Holder {
                name: format!("outputs.{}", output.key()),
                spot: &output,
                stacks: owner.stacks.clone(),
                leaving: Vec::new(),
                is_twinned: false,
            })?;
        }
        Ok(())
    }

    fn is_leaving(&self, entry: &Entry) -> bool {
        entry.places.len() == 1 && entry.is_at(&self.old.id)
    }

    fn is_twinned(&self, entry: &Entry) -> bool {
        entry.places.len() == 2 && entry.is_at(&self.old.id) && entry.is_at(&self.new.id)
    }

    fn names_old_site(&self, selector: &str) -> bool {
        self.old.is_named_by(selector) && self.old.narrowness(selector) > 0
    }

    fn in_holder(&mut self, holder: &Holder) -> Refusable {
        if holder.stacks.is_empty() {
            return Ok(());
        }
        let mut texts = holder.spot.descendants_where(&|node| node.text().is_some());
        texts.retain(|spot| {
            let field = &spot.path[holder.spot.path.len()];
            !matches!(field.as_str(), "in" | "import")
                && !holder
                    .leaving
                    .iter()
                    .any(|gone| spot.path.starts_with(gone))
        });
        let references = holder.spot.references().into_iter();
        let references: HashMap<_, _> = references.map(|(at, it)| (at.path, it)).collect();
        let code = holder.spot.computed("hcl").into_iter();
        let code: HashSet<_> = code.map(|(at, _)| at.path).collect();
        let mut lists = Lists::new();
        for spot in &texts {
            let text = spot.node.text().unwrap_or_default();
            let new = if let Some(reference) = references.get(&spot.path) {
                self.reference(holder, spot, reference)?
            } else if code.contains(&spot.path) {
                self.code(text)
            } else if self.is_old_region(text) && spot.path.iter().any(|it| it.contains("region")) {
                self.region(holder, spot)
            } else {
                self.address(holder, text)
            };
            if let Some(new) = new {
                self.replace(holder, spot, new, &mut lists);
            }
        }
        Ok(())
    }

    fn replace(&mut self, holder: &Holder, spot: &Spot, new: String, lists: &mut Lists) {
        if !(holder.is_twinned && ranges::named_by(&new).is_some()) {
            self.repointed.push(holder.name.clone());
        }
        match repeated_item(holder.spot, spot, &new, lists) {
            Some(item) => self.changes.remove(&item),
            None => self.changes.replace(spot, new),
        }
    }

    fn reference(
        &self,
        holder: &Holder,
        spot: &Spot,
        reference: &Reference,
    ) -> Refusable<Option<String>> {
        let Some(selector) = reference
            .site
            .as_deref()
            .filter(|it| self.names_old_site(it))
        else {
            return Ok(None);
        };
        let mut is_meant = false;
        for stack in &holder.stacks {
            let targets = self.outline.referents(stack, reference);
            let mut places = targets.iter().flat_map(|target| &target.places);
            let Some(target) = targets.iter().find(|it| it.is_at(&self.old.id)) else {
                // In this stack it is another account's site in the same region.
                if places.any(|place| place.is_named_by(selector)) {
                    return Ok(None);
                }
                continue;
            };
            if places.any(|place| place.id == self.new.id) {
                is_meant = true;
            } else {
                let message = format!("`{}` is not at {}", target.name(), self.new.id);
                let problem = error(Code::ReferenceElsewhere, message)
                    .label(spot.node.span, "this would point at it there")
                    .help(format!("add {} to its `in`, or change this", self.new.id));
                return Err(problem.into());
            }
        }
        let repointed = Reference {
            site: Some(self.outline.selector(self.new)),
            ..reference.clone()
        };
        Ok(is_meant.then(|| repointed.to_string()))
    }

    fn code(&self, code: &str) -> Option<String> {
        let [old, new] = [self.old, self.new].map(|it| Address::of_module(&it.module).to_string());
        Some(with_address(code, &old, &new)).filter(|changed| changed != code)
    }

    fn is_old_region(&self, text: &str) -> bool {
        let region = self.old.region.iter();
        let mut names = region.flat_map(|it| it.storage.iter().chain([&it.name]));
        names.any(|name| name.eq_ignore_ascii_case(text))
    }

    /// A region beside a `{ref}` says where that object is, and goes with it. Any other may be
    /// meant as it is, such as a place for backups.
    fn region(&mut self, holder: &Holder, spot: &Spot) -> Option<String> {
        let beside = parent(holder.spot, spot).filter(|it| it.path != holder.spot.path);
        let references = beside.map_or(Vec::new(), |it| it.references());
        let mut sites = references.iter().filter_map(|(_, it)| it.site.as_deref());
        if spot.key() == "region" && sites.any(|site| self.names_old_site(site)) {
            return self.new.region_name().map(str::to_owned);
        }
        let mut places = holder.stacks.iter().flat_map(|stack| &stack.places);
        if places.any(|place| place.id == self.old.id) {
            self.doubtful.push(holder.name.clone());
        }
        None
    }

    /// A blueprint's address changes only if it does so alike in all its stacks.
    fn address(&self, holder: &Holder, text: &str) -> Option<String> {
        ranges::named_by(text)?;
        let stacks = holder.stacks.iter();
        let mut moved: BTreeSet<Option<String>> = stacks
            .map(|stack| self.renumbering.text(&stack.key, text))
            .collect();
        moved.pop_first().filter(|_| moved.is_empty())?
    }
}

fn parent<'a>(holder: &Spot<'a>, spot: &Spot) -> Option<Spot<'a>> {
    let path = &spot.path[..spot.path.len() - 1];
    Some(Spot {
        file: spot.file,
        path: path.to_vec(),
        node: value_at(holder.node, &path[holder.path.len()..])?,
    })
}

/// The list item, such as a firewall rule, that the new text would make a repeat of its neighbour.
fn repeated_item<'a>(
    holder: &Spot<'a>,
    spot: &Spot<'a>,
    new: &str,
    lists: &mut Lists,
) -> Option<Spot<'a>> {
    let mut item = spot.clone();
    while item.path.len() > holder.path.len() {
        let list = parent(holder, &item)?;
        if !list.node.items().is_empty() {
            let old = spot.node.text();
            let changed = with_texts(item.node, &|text| (Some(text) == old).then(|| new.into()));
            let items = list.node.items().iter().map(Node::to_json);
            let items = lists.entry(list.path).or_insert_with(|| items.collect());
            return items.contains(&changed.to_json()).then_some(item);
        }
        item = list;
    }
    None
}

/// Once the entries' own values are the successor's, its overrides that repeat them can go.
pub fn without_repeats(reading: &Reading, site: &PlaceId) -> Changes {
    let outline = Outline::of(reading);
    let mut changes = Changes::default();
    let Some(site) = outline.place(site) else {
        return changes;
    };
    for layer in outline.layers() {
        for over in layer.spot.children_of("per_region") {
            let mut named = outline.places_named_by(over.key());
            if site.is_named_by(over.key()) && named.all(|place| place.id == site.id) {
                let fields = over.children().into_iter();
                for field in fields.filter(|field| is_repeat(layer, field, site)) {
                    changes.remove(&field);
                }
            }
        }
    }
    changes
}

/// Only values with an address count, since no others were changed.
fn is_repeat(layer: &Layer, field: &Spot, site: &Place) -> bool {
    let key = field.key();
    let mut texts = field.node.texts().into_iter();
    let mut entries = layer
        .entries
        .iter()
        .filter(|it| it.is_at(&site.id))
        .peekable();
    texts.any(|text| ranges::named_by(text).is_some())
        && entries.peek().is_some()
        && entries.all(|entry| {
            let givers = overrides_at(entry, site).into_iter();
            let own = entry.fields.get(key).map(Node::to_json);
            givers.filter(|over| over.value.has(key)).count() == 1
                && entry
                    .fields
                    .get(key)
                    .map(|it| it.overridden_by(field.node).to_json())
                    == own
                && fields_at(entry, site).get(key).map(Node::to_json) == own
        })
}
