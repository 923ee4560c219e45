//! `region add`: lists the region, brings entries there, and gives them their values.
//!
//! What a twin cannot have shows only once the inventory is checked. So the edit is tried, and
//! tried again without those entries, until nothing more must be left out.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::json;

use super::assignment::{FieldName, SiteValue};
use super::changes::Changes;
use super::editor::Editor;
use super::furnishing::{Furnished, Furnishing, without_needless_stacks};
use super::gaps::Filling;
use super::growth::{self, Twin};
use super::outline::{Entry, EntryId, Outline};
use super::reading::Refusable;
use super::spot::Spot;
use super::undoing;
use crate::diagnostic::{Code, Diagnostic, error};
use crate::names::{EntryName, PlaceId};
use crate::source::Span;
use crate::yaml::edit::YamlEdit;
use crate::{catalog, select};

#[derive(Clone)]
pub struct NewRegion<'a> {
    pub account: &'a str,
    pub name: &'a str,
    /// With a country, the region is declared, and need not be in the catalog.
    pub country: Option<&'a str>,
    /// The region of the same account that the new one is to be a twin of.
    pub like: Option<&'a str>,
    pub values: Vec<SiteValue>,
}

/// A value at the new site that the user may want a say in.
pub struct Proposal {
    pub field: FieldName,
    pub site: PlaceId,
    pub why: Reason,
}

pub enum Reason {
    /// This range was chosen.
    Range(ipnet::IpNet),
    /// The other sites each give their own, as this one does.
    ByRegion {
        sibling: PlaceId,
        value: String,
        /// Whether the entry is refused without it.
        is_needed: bool,
    },
    /// The entry stays behind, since this is an ID in the old region.
    Id,
}

/// What the tries so far have shown about a twin.
#[derive(Default)]
struct Lessons {
    /// Each entry that stays behind, and why.
    left_out: BTreeMap<EntryId, String>,
    clashing: BTreeSet<EntryId>,
    ids: Vec<FieldName>,
}

pub fn add_region(editor: &mut Editor, region: &NewRegion) -> Refusable<Vec<Proposal>> {
    let is_plain = region.like.is_none() && region.values.is_empty();
    if is_plain && undoing::take_back(editor, &PlaceId::site(region.account, region.name))? {
        return Ok(Vec::new());
    }
    let account = select::account(&editor.now.model, region.account)?;
    if let Ok(listed) = select::region(account, region.name) {
        let message = format!("account `{}` already has {}", account.key, listed.name);
        return Err(error(Code::NameClash, message).at(listed.span).into());
    }
    let known = account
        .catalog()
        .and_then(|regions| catalog::region(regions, region.name));
    let site = PlaceId::site(&account.key, known.map_or(region.name, |it| &it.name));
    let like = match region.like {
        Some(old) => Some(select::site(account, old)?),
        None => None,
    };
    let old_mistakes = editor.now.errors.clone();
    let mut lessons = Lessons::default();
    loop {
        let twin = like.as_ref().map(|old| Twin {
            old,
            new: &site,
            left_out: lessons.left_out.keys().cloned().collect(),
        });
        growth::add_places(editor, listing(editor, region, &site)?, twin.as_ref())?;
        refuse_unknown(editor, region)?;
        let furnishing = Furnishing {
            site: &site,
            like: like.as_ref(),
            values: &region.values,
            clashing: &lessons.clashing,
        };
        let furnished = furnishing.apply(editor)?;
        let mistakes = new_mistakes(editor, &old_mistakes, &site);
        if like.is_some() && lessons.learn(&furnished, &mistakes) {
            editor.start_over()?;
            continue;
        }
        refuse_stray_values(editor, region, &site, &lessons)?;
        furnished.tell(editor, &site);
        lessons.tell(editor, &site);
        if like.is_some() {
            tell_of_unused_blueprints(editor);
            editor.note(format!(
                "No data is copied: volumes, databases and buckets start empty at {site}."
            ));
        }
        if !mistakes.is_empty() {
            editor.advise(format!(
                "`--set KIND.KEY.FIELD=VALUE` gives a value at {site}"
            ));
        }
        return Ok(proposals(&furnished, &lessons, &mistakes, &site));
    }
}

/// The errors that adding the region like this would bring, beyond those that the editor has now.
/// A missing key is none, since it may be asked for next.
pub fn mistakes_of_region(editor: &Editor, region: &NewRegion) -> Vec<Diagnostic> {
    let tried = editor.afresh().and_then(|mut trial| {
        add_region(&mut trial, region)?;
        Ok(trial.now.errors)
    });
    let mut errors = tried.unwrap_or_else(|refusal| vec![*refusal]);
    errors.retain(|it| it.code != Code::MissingKey && !it.is_among(&editor.now.errors));
    errors
}

/// The change that puts the region into its account's list.
fn listing(editor: &Editor, region: &NewRegion, site: &PlaceId) -> Refusable<Changes> {
    let account = select::account(&editor.now.model, region.account)?;
    let listed = match region.country {
        Some(code) => json!({"name": site.region(), "country": code.to_ascii_uppercase()}),
        None => json!(site.region()),
    };
    let mut changes = Changes::default();
    changes.below(
        &Spot::of_account(account),
        &["regions"],
        YamlEdit::Append(listed),
    );
    Ok(changes)
}

/// The inventory's own advice is to declare the region, which on the command line takes a flag.
fn refuse_unknown(editor: &Editor, region: &NewRegion) -> Refusable {
    let account = select::account(&editor.now.model, region.account)?;
    let Ok(added) = select::region(account, region.name) else {
        return Ok(());
    };
    let mut errors = editor.now.errors.iter();
    let Some(unknown) =
        errors.find(|found| found.code == Code::UnknownRegion && found.span() == added.span)
    else {
        return Ok(());
    };
    let mut unknown = unknown.clone();
    unknown.help.pop();
    Err(unknown
        .help("if it is new, give its country: `--country CODE`")
        .into())
}

fn refuse_stray_values(
    editor: &Editor,
    region: &NewRegion,
    site: &PlaceId,
    lessons: &Lessons,
) -> Refusable {
    let outline = Outline::of(&editor.now);
    let entries = outline.entries.iter().map(|entry| &**entry);
    let coming: Vec<&Entry> = entries
        .filter(|entry| entry.is_at(site) || lessons.left_out.contains_key(&entry.id()))
        .collect();
    for SiteValue { field, .. } in &region.values {
        if !coming.iter().any(|entry| field.is_in(entry)) {
            let names: Vec<EntryName> = coming.iter().map(|entry| entry.name()).collect();
            let message = format!("`--set {field}` is for no entry that goes to {site}");
            let problem = error(Code::UnknownTarget, message);
            let names = names.iter().map(EntryName::as_str).collect::<BTreeSet<_>>();
            return Err(problem.suggest(field.entry.as_str(), names).into());
        }
    }
    Ok(())
}

/// The errors that the edit has brought, each with an entry at the site that it is about.
fn new_mistakes(editor: &Editor, old: &[Diagnostic], site: &PlaceId) -> Vec<(EntryId, Diagnostic)> {
    let errors = editor.now.errors.iter();
    let new: Vec<&Diagnostic> = errors.filter(|it| !it.is_among(old)).collect();
    if new.is_empty() {
        return Vec::new();
    }
    let outline = Outline::of(&editor.now);
    let mut written_at: HashMap<Span, Vec<&Entry>> = HashMap::new();
    for entry in outline.entries.iter().filter(|entry| entry.is_at(site)) {
        for span in entry.spans() {
            written_at.entry(span).or_default().push(entry);
        }
    }
    let mut mistakes = Vec::new();
    for found in new {
        let mut labels = found.labels.iter();
        let blamed = labels.find_map(|label| written_at.get(&label.span));
        mistakes.extend(
            blamed
                .into_iter()
                .flatten()
                .map(|entry| (entry.id(), found.clone())),
        );
    }
    mistakes
}

impl Lessons {
    /// Whether this try has shown anything new.
    fn learn(&mut self, furnished: &Furnished, mistakes: &[(EntryId, Diagnostic)]) -> bool {
        let known = self.left_out.len() + self.clashing.len();
        for (entry, mistake) in mistakes {
            let needs_one_left_out =
                mistake.code == Code::ReferenceElsewhere && !self.left_out.is_empty();
            if needs_one_left_out || matches!(mistake.code, Code::NotOffered | Code::StorageRegion)
            {
                let reason = self.left_out.entry(entry.clone());
                reason.or_insert_with(|| mistake.message.clone());
            } else if mistake.code == Code::NameClash {
                self.clashing.insert(entry.clone());
            }
        }
        for field in &furnished.uncarried.ids {
            let entry = EntryId {
                stack: field.stack.clone().unwrap_or_default(),
                entry: field.entry.clone(),
            };
            let path = field.path.join(".");
            self.left_out.entry(entry).or_insert(format!(
                "its `{path}` is an ID in the old region; to bring it, add `--set {}.{path}=VALUE`",
                field.entry
            ));
            self.ids.push(field.clone());
        }
        self.left_out.len() + self.clashing.len() > known
    }

    fn tell(&self, editor: &mut Editor, site: &PlaceId) {
        let left_out = self.left_out.iter().map(|(id, why)| (&id.entry, why));
        for (entry, why) in left_out.collect::<BTreeSet<_>>() {
            editor.note(format!("`{entry}` does not go to {site}: {why}."));
        }
    }
}

fn tell_of_unused_blueprints(editor: &mut Editor) {
    let outline = Outline::of(&editor.now);
    let unused = outline.owners.iter().filter(|it| it.stacks.is_empty());
    let names: Vec<String> = unused.map(|it| it.spot.key().to_owned()).collect();
    editor.note_of(
        "No stack uses these blueprints, so they stay as they are",
        names,
    );
}

fn proposals(
    furnished: &Furnished,
    lessons: &Lessons,
    mistakes: &[(EntryId, Diagnostic)],
    site: &PlaceId,
) -> Vec<Proposal> {
    let mut reasons = Vec::new();
    let mut free: HashMap<ipnet::IpNet, Vec<&FieldName>> = HashMap::new();
    for new in furnished.ranges.iter().filter(|new| new.is_free_choice) {
        free.entry(new.range).or_default().push(&new.field);
    }
    let ranges = furnished.ranges.iter().map(|new| (&new.field, new.range));
    for (field, range) in without_needless_stacks(ranges) {
        let mut chosen_for = free.get(&range).into_iter().flatten();
        if chosen_for.any(|other| other.is_within(&field)) {
            reasons.push((field, Reason::Range(range)));
        }
    }
    for (field, (sibling, value)) in furnished.gaps_that_are(Filling::Open) {
        let is_needed = mistakes.iter().any(|(id, mistake)| {
            id.entry == field.entry
                && mistake.code == Code::MissingKey
                && field.path.iter().any(|key| mistake.mentions(key))
        });
        let why = Reason::ByRegion {
            sibling: sibling.clone(),
            value,
            is_needed,
        };
        reasons.push((field, why));
    }
    let ids = without_needless_stacks(lessons.ids.iter().map(|field| (field, ())));
    reasons.extend(ids.into_iter().map(|(field, ())| (field, Reason::Id)));
    let proposal = |(field, why)| Proposal {
        field,
        site: site.clone(),
        why,
    };
    reasons.into_iter().map(proposal).collect()
}
