//! `add`: writes an entry, and tells those who ask for its fields what the inventory makes of them.

use super::changes::Changes;
use super::editor::Editor;
use super::outline::{Entry, Outline, Owner};
use super::reading::{Reading, Refusable};
use super::spot::Spot;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, Label, error};
use crate::folder::Overlay;
use crate::model::Place;
use crate::names::EntryName;
use crate::pipeline::{self, Request};
use crate::schema::{self, Kind};
use crate::select;
use crate::source::Sources;
use crate::yaml::edit::{YamlEdit, path_to, plain};
use crate::yaml::{self, Node};

/// Where an entry is to be written.
#[derive(Clone)]
pub enum Destination {
    Stack(String),
    Blueprint(String),
}

/// An entry that is not in the inventory yet.
pub struct NewEntry<'a> {
    editor: &'a Editor<'a>,
    pub kind: &'static Kind,
    pub name: EntryName,
    destination: Destination,
}

/// An error that a new entry brings.
pub struct Mistake {
    pub diagnostic: Diagnostic,
    /// The path of the field that it points at. Empty if it points at none.
    pub field: Vec<String>,
}

impl<'a> NewEntry<'a> {
    pub fn new(
        editor: &'a Editor<'a>,
        kind: &'static Kind,
        key: &str,
        destination: Destination,
    ) -> Refusable<Self> {
        if !schema::is_key(key) {
            let problem = error(Code::InvalidName, format!("`{key}` cannot be a key"));
            return Err(problem
                .help("use a letter, then letters, digits, `-` or `_`")
                .into());
        }
        let new = Self {
            editor,
            kind,
            name: EntryName::new(&kind.name, key),
            destination,
        };
        new.refuse_taken()?;
        Ok(new)
    }

    /// The change that writes it with these fields.
    pub fn writing(&self, fields: &Node) -> Refusable<Addition> {
        let mut changes = Changes::default();
        changes.below(
            &self.destination.spot(&self.editor.now)?,
            &[self.name.kind(), self.name.key()],
            YamlEdit::SetInStyle(plain(fields)),
        );
        Ok(Addition(changes))
    }

    /// Whether the `defaults` of each stack that it goes into give this field.
    pub fn has_default(&self, field: &str) -> bool {
        let outline = Outline::of(&self.editor.now);
        let stacks = self.owner(&outline).map_or(&[][..], |owner| &owner.stacks);
        let path = ["defaults", self.name.kind(), field];
        !stacks.is_empty()
            && stacks
                .iter()
                .all(|it| Spot::of_stack(it).follow(&path).is_some())
    }

    /// Where it could go: each place, after the selector for it.
    pub fn places(&self, fields: &Node) -> Vec<(String, Place)> {
        let anywhere = fields.overridden_by(&Node::map([("in", "all".into())]));
        let Some(reading) = self.reading_with(&anywhere) else {
            return Vec::new();
        };
        let outline = Outline::of(&reading);
        let mut places: Vec<(String, Place)> = Vec::new();
        for &place in self.among(&outline).iter().flat_map(|entry| &entry.places) {
            if places.iter().all(|(_, known)| known.id != place.id) {
                places.push((outline.selector(place), place.clone()));
            }
        }
        places
    }

    /// The keys, and `KEY.COPY`, of the entries of some kinds that are wherever this one is.
    pub fn keys_within_reach(&self, kinds: &[&str], fields: &Node) -> Vec<(String, String)> {
        let Some(reading) = self.reading_with(fields) else {
            return Vec::new();
        };
        let outline = Outline::of(&reading);
        let ours = self.among(&outline);
        let mut keys = Vec::new();
        let Some(first) = ours.first() else {
            return keys;
        };
        for other in outline
            .entries
            .iter()
            .filter(|it| it.stack.key == first.stack.key)
        {
            let kind = &other.kind.name;
            if !kinds.contains(&kind.as_str())
                || !ours.iter().all(|it| reaches(&outline, it, other))
            {
                continue;
            }
            keys.push((other.key.to_owned(), kind.clone()));
            for copy in other.items.iter().filter_map(|item| item.copy.as_deref()) {
                let copy = (format!("{}.{copy}", other.key), kind.clone());
                if !keys.contains(&copy) {
                    keys.push(copy);
                }
            }
        }
        keys
    }

    /// What `check` says with these fields that it did not say before.
    pub fn mistakes(&self, fields: &Node) -> Refusable<Vec<Mistake>> {
        let files = self.writing(fields)?.0.into_texts(&self.editor.now)?;
        let folder = Overlay {
            files: &files,
            under: Some(self.editor.folder),
        };
        let request = Request {
            check_only: true,
            ..Request::default()
        };
        let outcome = pipeline::run(&folder, &request, &mut |_, _| {});
        let found = outcome.diagnostics.into_iter();
        let new = found.filter(|it| it.is_error() && !it.is_among(&self.editor.now.errors));
        let mistake = |diagnostic| Mistake {
            field: self
                .field_of(&diagnostic, &outcome.sources)
                .unwrap_or_default(),
            diagnostic,
        };
        Ok(new.map(mistake).collect())
    }

    fn field_of(&self, diagnostic: &Diagnostic, sources: &Sources) -> Option<Vec<String>> {
        let mut entry = self.destination.spot(&self.editor.now).ok()?.path;
        entry.extend([self.name.kind(), self.name.key()].map(str::to_owned));
        diagnostic.labels.iter().find_map(|Label { span, .. }| {
            let text = &sources.get(span.file)?.text;
            let root = yaml::parse(text, span.file, &mut Diagnostics::default())?;
            Some(path_to(&root, *span)?.strip_prefix(&entry[..])?.to_vec())
        })
    }

    fn reading_with(&self, fields: &Node) -> Option<Reading> {
        let files = self
            .writing(fields)
            .ok()?
            .0
            .into_texts(&self.editor.now)
            .ok()?;
        let folder = Overlay {
            files: &files,
            under: Some(self.editor.folder),
        };
        Reading::of(&folder).ok()
    }

    fn owner<'o>(&self, outline: &'o Outline<'o>) -> Option<&'o Owner<'o>> {
        let path = self.destination.spot(&self.editor.now).ok()?.path;
        outline.owners.iter().find(|owner| owner.spot.path == path)
    }

    /// The entries of its name in the stacks that it goes into.
    fn among<'o>(&'o self, outline: &'o Outline<'o>) -> Vec<&'o Entry<'o>> {
        let stacks = self.owner(outline).into_iter().flat_map(|it| &it.stacks);
        stacks
            .filter_map(|stack| outline.entry(&stack.key, self.name.kind(), self.name.key()))
            .collect()
    }

    /// Under a key that is in use, it would be merged with that entry.
    fn refuse_taken(&self) -> Refusable {
        let own = self.destination.spot(&self.editor.now)?;
        let outline = Outline::of(&self.editor.now);
        let written = own.node.all_pairs_of(self.name.kind()).iter();
        let mut written = written.filter(|pair| &*pair.key == self.name.key());
        let inherited = self.among(&outline).first().map(|it| it.fields.span);
        let Some(span) = written.next().map(|pair| pair.span).or(inherited) else {
            return Ok(());
        };
        let problem = error(Code::NameClash, format!("`{}` is taken", self.name)).at(span);
        Err(problem
            .help("choose another key, or edit this entry")
            .into())
    }
}

/// Whether an entry's stack has one like `other` at each of its places, or for their accounts.
fn reaches(outline: &Outline, entry: &Entry, other: &Entry) -> bool {
    let Some(other) = outline.entry(&entry.stack.key, &other.kind.name, other.key) else {
        return false;
    };
    let mut places = entry.places.iter();
    places.all(|it| other.is_at(&it.id) || other.is_at(&it.id.account().into()))
}

impl Destination {
    fn spot<'r>(&self, reading: &'r Reading) -> Refusable<Spot<'r>> {
        match self {
            Self::Stack(key) => Ok(Spot::of_stack(select::stack(&reading.model, key)?)),
            Self::Blueprint(key) => {
                let all = &reading.inventory.blueprints;
                let found = all.iter().find(|pair| *pair.key == **key);
                found.map(Spot::of_blueprint).ok_or_else(|| {
                    select::unknown("blueprint", key, all.iter().map(|pair| &*pair.key))
                })
            }
        }
    }
}

/// A new entry, ready to be written.
pub struct Addition(Changes);

pub fn add_entry(editor: &mut Editor, addition: Addition) -> Refusable {
    editor.advise("`--set FIELD=VALUE` gives a field; `--set FIELD.INNER=VALUE` one inside it");
    editor.apply(addition.0)
}
