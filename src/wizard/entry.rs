//! The questions of `add`. They come from the kind's schema, so a new kind needs no code here.

use super::dialog::Dialog;
use super::field::{FieldSchema, Nesting};
use super::question::{NONE, Question, split};
use super::stop::{Refusal, Stop, refuse};
use super::{places, terminal};
use crate::diagnostic::Code;
use crate::edit::{self, Assignment, Destination, Mistake, NewEntry, value_at, with_value};
use crate::model::Model;
use crate::yaml::Node;

/// Asks only if there are several stacks.
pub fn destination(
    dialog: &Dialog,
    model: &Model,
    blueprints: &[&str],
) -> Result<Destination, Stop> {
    const BLUEPRINT: &str = "blueprint:";
    match &model.stacks[..] {
        [] => {
            let help = "add one to the inventory: `stacks: {main: {}}`";
            return Err(Stop::Refused(refuse("there is no stack", help)));
        }
        [only] => return Ok(Destination::Stack(only.key.to_string())),
        _ => {}
    }
    let mut question = Question::new("--stack NAME", "Add it to")
        .choices(model.stacks.iter().map(|stack| (&*stack.key, "A stack")));
    if dialog.is_guided() {
        let rows = blueprints.iter().map(|key| format!("{BLUEPRINT}{key}"));
        question = question.choices(rows.map(|row| (row, "Every stack that uses it")));
    } else if !blueprints.is_empty() {
        question = question.hint("Or give `--blueprint NAME`.");
    }
    let answer = dialog.ask(&question, None, |answer| Ok(answer.to_owned()))?;
    dialog.require_answers()?;
    let answer = answer.unwrap_or_default();
    Ok(match answer.strip_prefix(BLUEPRINT) {
        Some(key) => Destination::Blueprint(key.to_owned()),
        None => Destination::Stack(answer),
    })
}

/// The entry's fields. Whoever gives some by flag is asked only for those that it cannot lack.
pub fn fields(dialog: &Dialog, entry: &NewEntry, given: &[Assignment]) -> Result<Node, Stop> {
    let mut interview = Interview {
        dialog,
        entry,
        schema: FieldSchema(&entry.kind.schema().json),
        fields: Node::map([]),
        offers_optional: given.is_empty() && dialog.is_guided(),
    };
    for Assignment { path, value } in given {
        interview.fields = with_value(&interview.fields, path, value).ok_or_else(|| {
            let message = format!("`{}` is no position in its list", path.join("."));
            Stop::Refused(refuse(message, "count from 0, or give the whole list"))
        })?;
    }
    interview.run()?;
    dialog.require_answers()?;
    let fields = interview.fields;
    let first = Node::map(fields.get("in").map(|places| ("in", places.clone())));
    Ok(first.overridden_by(&fields))
}

struct Interview<'a> {
    dialog: &'a Dialog,
    entry: &'a NewEntry<'a>,
    schema: FieldSchema,
    fields: Node,
    offers_optional: bool,
}

impl Interview<'_> {
    fn run(&mut self) -> Result<(), Stop> {
        // Where such an entry can go depends on its fields.
        if self.entry.kind.provider.is_none() {
            self.ask_required(&[], self.schema)?;
        }
        // The inventory's own check reports these better than a list of what is missing would.
        let mistakes = self.entry.mistakes(&self.fields)?;
        if mistakes.iter().any(|it| self.is_past_asking(it)) {
            return Ok(());
        }
        if mistakes.iter().any(is_about_where) {
            self.ask_places()?;
        }
        if self.entry.kind.provider.is_some() {
            self.ask_required(&[], self.schema)?;
        }
        if self.offers_optional {
            self.ask_optional(&[], self.schema)?;
        }
        while self.dialog.is_guided() && self.mend()? {}
        Ok(())
    }

    /// A stack with no place for the kind, or a wrong flag that cannot be asked for again.
    fn is_past_asking(&self, mistake: &Mistake) -> bool {
        match (mistake.diagnostic.code, mistake.field.first()) {
            (Code::MissingKey, _) => false,
            (code, None) => code == Code::UnknownPlace,
            (_, Some(field)) => !self.dialog.is_guided() || self.schema.child(field).is_none(),
        }
    }

    /// Shows what is still wrong, and asks for what may mend it. False if there is nothing to ask.
    fn mend(&mut self) -> Result<bool, Stop> {
        let mistakes = self.entry.mistakes(&self.fields)?;
        let Some(first) = mistakes.first() else {
            return Ok(false);
        };
        terminal::findings(std::slice::from_ref(&first.diagnostic));
        let before = self.fields.to_json();
        let (path, field) = self.askable(&first.field);
        let mut named = field.children();
        named
            .retain(|(name, _)| first.diagnostic.mentions(name) && !self.has(&joined(&path, name)));
        if is_about_where(first) || path == ["in"] {
            self.ask_places()?;
        } else if let [(name, only)] = named[..] {
            self.ask(&joined(&path, name), only, true)?;
        } else if matches!(field.nesting(), Nesting::Record) {
            let offered = if named.is_empty() {
                field.children()
            } else {
                named
            };
            self.ask_among(&path, "Fields to set", offered)?;
        } else {
            self.ask(&path, field, false)?;
        }
        Ok(self.fields.to_json() != before)
    }

    /// The start of a path that leads to one question, and the field there.
    fn askable(&self, path: &[String]) -> (Vec<String>, FieldSchema) {
        let (mut known, mut field) = (Vec::new(), self.schema);
        for step in path {
            let Some(child) = field.child(step) else {
                break;
            };
            known.push(step.clone());
            field = child;
        }
        (known, field)
    }

    fn has(&self, path: &[String]) -> bool {
        value_at(&self.fields, path).is_some()
    }

    fn ask_places(&mut self) -> Result<(), Stop> {
        let question = Question::new("--set in=PLACE", "Where (in)")
            .choices(places::choices(&self.entry.places(&self.fields)))
            .list();
        self.put(&["in".to_owned()], &question, |answer| {
            match split(answer).map(Node::from).collect::<Vec<_>>()[..] {
                [] => Err(refuse(
                    "it needs a place",
                    "tick one with Space before Enter",
                )),
                [ref one] => Ok(Some(one.clone())),
                ref several => Ok(Some(several.to_vec().into())),
            }
        })
    }

    /// What is looked up needs none, and a stack's `defaults` may give some.
    fn ask_required(&mut self, path: &[String], record: FieldSchema) -> Result<(), Stop> {
        let existing = self.fields.get("existing");
        if existing.is_some_and(|it| it.boolean() != Some(false)) {
            return Ok(());
        }
        for name in record.required() {
            let is_given = path.is_empty() && self.is_given_elsewhere(name);
            if let Some(field) = record.child(name)
                && !is_given
                && !self.has(&joined(path, name))
            {
                self.ask(&joined(path, name), field, true)?;
            }
        }
        Ok(())
    }

    fn is_given_elsewhere(&self, name: &str) -> bool {
        let mut overrides = self
            .fields
            .pairs_of("per_region")
            .chain(self.fields.pairs_of("per_copy"));
        overrides.any(|over| over.value.has(name)) || self.entry.has_default(name)
    }

    fn ask_optional(&mut self, path: &[String], record: FieldSchema) -> Result<(), Stop> {
        let mut unset = record.children();
        unset.retain(|(name, _)| *name != "renamed_from" && !self.has(&joined(path, name)));
        if unset.is_empty() {
            return Ok(());
        }
        let prompt = match path {
            [] => "Other fields".to_owned(),
            _ => format!("Other fields of {}", path.join(".")),
        };
        self.ask_among(path, &prompt, unset)
    }

    fn ask_among(
        &mut self,
        path: &[String],
        prompt: &str,
        offered: Vec<(&str, FieldSchema)>,
    ) -> Result<(), Stop> {
        let rows = offered.iter().map(|(name, it)| (*name, it.description()));
        let question = Question::new("--set FIELD=VALUE", prompt)
            .choices(rows)
            .list();
        let ticked = self.dialog.ask(&question, None, |it| Ok(it.to_owned()))?;
        for name in split(&ticked.unwrap_or_default()) {
            if let Some((_, field)) = offered.iter().find(|(other, _)| *other == name) {
                self.ask(&joined(path, name), *field, false)?;
            }
        }
        Ok(())
    }

    fn ask(&mut self, path: &[String], field: FieldSchema, is_required: bool) -> Result<(), Stop> {
        match field.nesting() {
            _ if !self.dialog.is_guided() => self.ask_value(path, field, is_required),
            Nesting::Value => self.ask_value(path, field, is_required),
            Nesting::Record => self.ask_record(path, field),
            Nesting::Records(item) => self.ask_records(path, item),
            Nesting::RecordsByKey(member) => self.ask_records_by_key(path, field, member),
        }
    }

    fn ask_record(&mut self, path: &[String], record: FieldSchema) -> Result<(), Stop> {
        if !self.has(path) {
            self.set(path, Some(Node::map([])));
        }
        self.ask_required(path, record)?;
        self.ask_optional(path, record)
    }

    fn ask_records(&mut self, path: &[String], item: FieldSchema) -> Result<(), Stop> {
        self.set(path, None);
        for position in 0.. {
            self.ask_record(&joined(path, &position.to_string()), item)?;
            let prompt = format!("Add another to {}?", path.join("."));
            if !self.dialog.confirm(&prompt, false)? {
                break;
            }
        }
        Ok(())
    }

    fn ask_records_by_key(
        &mut self,
        path: &[String],
        field: FieldSchema,
        member: FieldSchema,
    ) -> Result<(), Stop> {
        let question = Question::new("--set FIELD=VALUE", format!("Keys of {}", path.join(".")))
            .hint(format!(
                "{} Put commas between several.",
                field.description()
            ))
            .default(NONE);
        self.put(path, &question, |answer| {
            let members = split(answer).map(|key| (key, Node::map([])));
            Ok((answer != NONE).then(|| Node::map(members)))
        })?;
        let members = value_at(&self.fields, path).map_or(Vec::new(), |it| it.all_pairs().to_vec());
        for pair in members {
            self.ask_record(&joined(path, &pair.key), member)?;
        }
        Ok(())
    }

    fn ask_value(
        &mut self,
        path: &[String],
        field: FieldSchema,
        is_required: bool,
    ) -> Result<(), Stop> {
        let name = path.join(".");
        let kinds = field.kinds();
        let mut question = Question::new(format!("--set {name}=VALUE"), name)
            .hint(field.description())
            .choices(field.words().into_iter().map(|word| (word, "")));
        if !kinds.is_empty() {
            question = question.choices(self.entry.keys_within_reach(&kinds, &self.fields));
        }
        let is_menu = !question.choices.is_empty();
        if is_menu && !kinds.is_empty() {
            question = question.or_other("Its value");
        }
        if is_menu && field.is_list() {
            question = question.list();
        } else if is_menu && !is_required {
            question = question.choice(NONE, "Leave it out");
        } else if !is_required {
            question = question.default(NONE);
        }
        self.put(path, &question, |answer| {
            if !is_required && (answer == NONE || answer.is_empty()) {
                return Ok(None);
            }
            let value = if field.is_list() {
                parse_list(answer)
            } else {
                edit::parse_value(answer)
            };
            value.map(Some).map_err(|cause| refuse(cause, "try again"))
        })
    }

    /// Asks until the inventory has nothing against this field. `read` gives `None` to unset it.
    fn put(
        &mut self,
        path: &[String],
        question: &Question,
        read: impl Fn(&str) -> Result<Option<Node>, Refusal>,
    ) -> Result<(), Stop> {
        let answer = self.dialog.ask(question, None, |answer| {
            let value = read(answer)?;
            let fields = changed(&self.fields, path, value.as_ref());
            let mistakes = self.entry.mistakes(&fields).map_err(|it| vec![*it])?;
            let own = mistakes
                .into_iter()
                .filter(|it| it.field.starts_with(path) && it.diagnostic.code != Code::MissingKey);
            let own: Refusal = own.map(|it| it.diagnostic).collect();
            if own.is_empty() { Ok(value) } else { Err(own) }
        })?;
        if let Some(value) = answer {
            self.set(path, value);
        }
        Ok(())
    }

    fn set(&mut self, path: &[String], value: Option<Node>) {
        self.fields = changed(&self.fields, path, value.as_ref());
    }
}

fn is_about_where(mistake: &Mistake) -> bool {
    mistake.diagnostic.code == Code::AmbiguousPlace && mistake.field.is_empty()
}

/// With a value at the path, or without the key there.
fn changed(fields: &Node, path: &[String], value: Option<&Node>) -> Node {
    let new = match (value, path) {
        (Some(value), _) => with_value(fields, path, value),
        (None, [parent @ .., key]) => value_at(fields, parent)
            .and_then(|map| with_value(fields, parent, &map.without(&[key]))),
        (None, []) => None,
    };
    new.unwrap_or_else(|| fields.clone())
}

/// The brackets around a list may be left out.
fn parse_list(answer: &str) -> Result<Node, String> {
    if answer.starts_with(['[', '{']) {
        return edit::parse_value(answer);
    }
    edit::parse_value(&format!("[{answer}]"))
}

fn joined(path: &[String], step: &str) -> Vec<String> {
    [path, &[step.to_owned()]].concat()
}
