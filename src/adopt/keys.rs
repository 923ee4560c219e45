//! Gives rows their keys, from their names in the cloud. Rows that differ only by their site or by
//! a number share one, and so become one entry.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use heck::ToSnakeCase;
use serde_json::Value;

use super::estate::{RAW, Row, linked_row};
use crate::model::{Place, Stack};

/// The kinds of which people run several alike.
const COPIED: [&str; 4] = ["instances", "volumes", "vpc_instances", RAW];

/// Room is left for a number that tells two keys apart.
const KEY_LENGTH: usize = 56;

/// What a row's name says.
struct Reading {
    /// The name, or what stands in for a missing one.
    whole: String,
    /// Without the words that name its site.
    stem: String,
    /// The stem without its copy's name, and that name.
    copy: Option<(String, String)>,
}

pub(super) fn assign(rows: &mut [Row], stack: &Stack) {
    let readings: Vec<Reading> = rows
        .iter()
        .map(|row| read(row, &stack.places[row.place]))
        .collect();
    let mut taken: HashSet<(&str, String)> = HashSet::new();
    // Instances name either kind of network by its key alone.
    let space = |kind: &'static str| kind.trim_start_matches("private_");
    for item in &stack.items {
        taken.extend(
            [item.key.to_snake_case(), item.label.clone()]
                .map(|label| (space(&item.kind.name), label)),
        );
    }
    for (name, members, has_copies) in families(rows, &readings) {
        let copy = |at: usize| {
            readings[at]
                .copy
                .as_ref()
                .filter(|_| has_copies)
                .map(|(_, copy)| copy.clone())
        };
        let kind = rows[members[0]].kind;
        let labels = |key: &str| {
            let copies = members
                .iter()
                .filter_map(|&at| copy(at))
                .map(|copy| format!("{key}_{copy}"));
            copies
                .chain([key.to_owned()])
                .map(|label| (space(kind), label.to_snake_case()))
                .collect::<Vec<_>>()
        };
        let wanted = as_key(&name, kind);
        let candidates =
            std::iter::once(wanted.clone()).chain((2..).map(|number| format!("{wanted}-{number}")));
        let key = candidates
            .into_iter()
            .find(|key| labels(key).iter().all(|label| !taken.contains(label)));
        let key = key.unwrap_or(wanted);
        taken.extend(labels(&key));
        let is_spread = members
            .iter()
            .any(|&at| rows[at].place != rows[members[0]].place);
        for &at in &members {
            let row = &mut rows[at];
            (row.key, row.copy) = (key.clone(), copy(at));
            write_name(row, is_spread.then(|| &stack.places[row.place]));
        }
    }
    let keys: Vec<(String, Option<String>)> = rows
        .iter()
        .map(|row| (row.key.clone(), row.copy.clone()))
        .collect();
    for row in rows {
        let own = &row.copy;
        row.fields.values_mut().for_each(|value| {
            resolve(value, &|at| match &keys[at] {
                (key, Some(copy)) if Some(copy) != own.as_ref() => format!("{key}.{copy}"),
                (key, _) => key.clone(),
            })
        });
    }
}

/// Each entry's name, its rows, and whether they are copies.
fn families(rows: &[Row], readings: &[Reading]) -> Vec<(String, Vec<usize>, bool)> {
    let mut left: BTreeSet<usize> = (0..rows.len()).collect();
    let mut families = Vec::new();
    let mut gather = |name: &dyn Fn(usize) -> Option<String>,
                      has_copies: bool,
                      is_family: &dyn Fn(&[usize]) -> bool| {
        let mut groups: BTreeMap<_, Vec<usize>> = BTreeMap::new();
        for (at, name) in left.iter().filter_map(|&at| Some((at, name(at)?))) {
            let main_type = rows[at].objects.first().map(|main| &main.resource_type);
            groups
                .entry((main_type.is_none(), rows[at].kind, main_type, name))
                .or_default()
                .push(at);
        }
        for ((.., name), members) in groups.into_iter().filter(|(_, members)| is_family(members)) {
            left.retain(|at| !members.contains(at));
            families.push((name, members, has_copies));
        }
    };
    let sites = |members: &[usize]| {
        members
            .iter()
            .map(|&at| rows[at].place)
            .collect::<HashSet<_>>()
            .len()
    };
    let are_copies = |members: &[usize]| {
        let copy = |at: usize| {
            readings[at]
                .copy
                .as_ref()
                .map(|(_, copy)| copy.to_snake_case())
        };
        let distinct: HashSet<_> = members
            .iter()
            .map(|&at| (rows[at].place, copy(at)))
            .collect();
        // An instance's attachments are named after keys, so it cannot have two copies of one volume.
        let is_named_twice = |row: &Row| {
            let named = row
                .fields
                .get("volumes")
                .and_then(Value::as_array)
                .into_iter()
                .flatten();
            named
                .filter_map(linked_row)
                .filter(|at| members.contains(at))
                .count()
                > 1
        };
        distinct.len() == members.len()
            && sites(members) < members.len()
            && !rows.iter().any(is_named_twice)
    };
    let copied = |at: usize| {
        readings[at]
            .copy
            .clone()
            .filter(|_| COPIED.contains(&rows[at].kind))
    };
    gather(&|at| Some(copied(at)?.0), true, &are_copies);
    gather(&|at| Some(readings[at].stem.clone()), false, &|members| {
        members.len() > 1 && sites(members) == members.len()
    });
    families.extend(
        left.into_iter()
            .map(|at| (readings[at].whole.clone(), vec![at], false)),
    );
    families.sort_by_key(|(_, members, _)| (rows[members[0]].objects.is_empty(), members[0]));
    families
}

fn read(row: &Row, place: &Place) -> Reading {
    let main = row.objects.first();
    let whole = match main {
        _ if !row.title.is_empty() => row.title.clone(),
        Some(main) if row.name.is_empty() && row.kind == RAW => {
            let words: Vec<&str> = main
                .resource_type
                .split('_')
                .filter(|word| !["v1", "v2", "v3"].contains(word))
                .collect();
            let noun = words[words.len() - 1];
            if main.label.contains(noun) {
                main.label.clone()
            } else {
                format!("{}-{noun}", main.label)
            }
        }
        Some(main) if row.name.is_empty() => main.label.clone(),
        _ => row.name.clone(),
    };
    let region = place.region.as_deref();
    let site = [
        region.map(|region| &*region.name),
        region.and_then(|region| region.storage.as_deref()),
        Some(&place.account.key),
    ];
    let stem = site
        .into_iter()
        .flatten()
        .fold(whole.clone(), |name, word| {
            without(&name, word).unwrap_or(name)
        });
    let number = stem
        .split(|c: char| !c.is_ascii_alphanumeric())
        .rfind(|word| !word.is_empty() && word.parse::<u16>().is_ok());
    let ending = &stem[stem.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
    let copy = match main.map(|main| &main.key) {
        Some(Value::String(key)) if is_word(key) && without(&stem, key).is_some() => {
            without(&stem, key).zip(Some(key.clone()))
        }
        _ if let Some(number) = number => without(&stem, number).zip(Some(number.to_owned())),
        _ if !ending.is_empty() => Some((
            stem[..stem.len() - ending.len()].to_owned(),
            ending.to_owned(),
        )),
        Some(Value::Number(index)) => index
            .as_u64()
            .map(|index| (stem.clone(), (index + 1).to_string())),
        Some(Value::String(key)) if is_word(key) => Some((stem.clone(), key.clone())),
        _ => None,
    };
    Reading { whole, stem, copy }
}

/// The name without a word and its separator, unless it lacks the word or is nothing else.
fn without(name: &str, word: &str) -> Option<String> {
    let at = find(
        &name.to_ascii_lowercase(),
        &word.to_ascii_lowercase(),
        char::is_alphanumeric,
    )?;
    let (before, after) = (&name[..at], &name[at + word.len()..]);
    let skip_separator = |text: &str| text.chars().skip(1).collect::<String>();
    let rest = match after.is_empty() {
        true => before
            .trim_end_matches(|c: char| !c.is_alphanumeric())
            .to_owned(),
        false => format!("{before}{}", skip_separator(after)),
    };
    Some(rest).filter(|rest| !rest.is_empty())
}

/// The last place where a word stands with no character beside it that would continue it.
fn find(name: &str, word: &str, continues: fn(char) -> bool) -> Option<usize> {
    let mut places = name.rmatch_indices(word).map(|(at, _)| at);
    places.find(|&at| {
        !name[..at].ends_with(continues) && !name[at + word.len()..].starts_with(continues)
    })
}

fn is_word(text: &str) -> bool {
    text.len() <= KEY_LENGTH
        && text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(is_key_character)
}

fn is_key_character(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '-' || c == '_'
}

pub(super) fn as_key(name: &str, kind: &str) -> String {
    let words: Vec<&str> = name
        .split(|c| !is_key_character(c))
        .filter(|word| !word.is_empty())
        .collect();
    let mut key = words.join("-");
    // In an instance's `networks`, `public` is the external network.
    if !key.starts_with(|c: char| c.is_ascii_alphabetic())
        || (key == "public" && kind.ends_with("networks"))
    {
        key = format!("{}-{key}", kind.trim_end_matches('s'));
    }
    key.truncate(KEY_LENGTH);
    key.trim_end_matches(['-', '_']).to_owned()
}

/// Adds `name` or `existing`, with placeholders for what differs within the entry, unless the key gives it.
fn write_name(row: &mut Row, site: Option<&Place>) {
    let mut pattern = row.name.clone();
    let words = [
        (
            "{region}",
            site.and_then(Place::region_name),
            char::is_alphanumeric as fn(char) -> bool,
        ),
        (
            "{account}",
            site.map(|site| &*site.account.key),
            char::is_alphanumeric,
        ),
        ("{copy}", row.copy.as_deref(), char::is_numeric),
    ];
    for (placeholder, word, continues) in words {
        if let Some((at, word)) =
            word.and_then(|word| Some((find(&pattern, word, continues)?, word)))
            && pattern[..at].matches('{').count() == pattern[..at].matches('}').count()
            && !pattern[..at].ends_with(['$', '%'])
        {
            pattern.replace_range(at..at + word.len(), placeholder);
        }
    }
    let usual = if row.copy.is_some() {
        format!("{}-{{copy}}", row.key)
    } else {
        row.key.clone()
    };
    if row.objects.is_empty() {
        row.set(
            "existing",
            if pattern == usual {
                true.into()
            } else {
                Value::from(pattern)
            },
        );
    } else if row.name.contains('{') {
        // It could be taken for a placeholder, so the name becomes a raw argument.
    } else if !pattern.is_empty() && (pattern != usual || row.kind == RAW) {
        row.fields.shift_insert(
            usize::from(row.fields.contains_key("type") && row.kind == RAW),
            "name".to_owned(),
            pattern.into(),
        );
    }
}

fn resolve(value: &mut Value, key: &dyn Fn(usize) -> String) {
    match (linked_row(value), &mut *value) {
        (Some(row), _) => *value = key(row).into(),
        (_, Value::Array(items)) => items.iter_mut().for_each(|item| resolve(item, key)),
        (_, Value::Object(pairs)) => pairs.values_mut().for_each(|item| resolve(item, key)),
        _ => {}
    }
}
