//! What an object's name says: which words name its site, and which its copy.

use serde_json::Value;

use crate::estate::{KEY_LENGTH, Object, RAW, Row, is_key_character};
use crate::model::Place;

pub(super) struct Naming {
    /// The name, or what stands in for a missing one.
    pub whole: String,
    /// Without the words that name its site.
    pub stem: String,
    pub as_copy: Option<CopyNaming>,
}

/// A name read as that of one copy: `web-2` is copy `2` of `web`.
pub(super) struct CopyNaming {
    pub entry: String,
    pub copy: String,
}

pub(super) fn read(row: &Row, place: &Place) -> Naming {
    let whole = whole_name(row);
    let stem = without_site(&whole, place);
    let instance_key = row.objects.first().map_or(&Value::Null, |main| &main.key);
    let as_copy = as_copy(&stem, instance_key);
    Naming {
        whole,
        stem,
        as_copy,
    }
}

fn whole_name(row: &Row) -> String {
    match row.objects.first() {
        _ if !row.title.is_empty() => row.title.clone(),
        Some(main) if row.name.is_empty() && row.kind == RAW => label_with_noun(main),
        Some(main) if row.name.is_empty() => main.label.clone(),
        _ => row.name.clone(),
    }
}

/// Raw resources of all types share one set of keys, so a key says what it is.
fn label_with_noun(object: &Object) -> String {
    let mut words = object.resource_type.as_str().split('_');
    let noun = words
        .rfind(|word| !["v1", "v2", "v3"].contains(word))
        .unwrap_or_default();
    if object.label.contains(noun) {
        object.label.clone()
    } else {
        format!("{}-{noun}", object.label)
    }
}

fn without_site(name: &str, place: &Place) -> String {
    let storage = place
        .region
        .as_ref()
        .and_then(|region| region.storage.as_deref());
    let mut stem = name.to_owned();
    for word in [place.region_name(), storage, Some(&place.account.key)]
        .into_iter()
        .flatten()
    {
        stem = without(&stem, word).unwrap_or(stem);
    }
    stem
}

/// The copy is the `for_each` key where the name has it, or else a number in the name, or else
/// the `count` or `for_each` key.
fn as_copy(stem: &str, instance_key: &Value) -> Option<CopyNaming> {
    let word = instance_key.as_str().filter(|key| is_word(key));
    let number = stem
        .split(|c: char| !c.is_ascii_alphanumeric())
        .rfind(|word| word.parse::<u16>().is_ok());
    let (start, ending) = stem.split_at(stem.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let (entry, copy) = if let Some(word) = word
        && let Some(entry) = without(stem, word)
    {
        // `db1` beside `web1` is a role and its number.
        let role = word.trim_end_matches(|c: char| c.is_ascii_digit());
        match &word[role.len()..] {
            number if role.is_empty() || number.is_empty() => (entry, word.to_owned()),
            number => (
                stem.replacen(word, role.trim_end_matches(['-', '_']), 1),
                number.to_owned(),
            ),
        }
    } else if let Some(number) = number {
        (without(stem, number)?, number.to_owned())
    } else if !ending.is_empty() {
        (start.to_owned(), ending.to_owned())
    } else if let Some(index) = instance_key.as_u64() {
        (stem.to_owned(), (index + 1).to_string())
    } else {
        (stem.to_owned(), word?.to_owned())
    };
    Some(CopyNaming { entry, copy })
}

/// The name without a word and its separator, unless it lacks the word or is nothing else.
fn without(name: &str, word: &str) -> Option<String> {
    let at = find_word(
        &name.to_ascii_lowercase(),
        &word.to_ascii_lowercase(),
        char::is_alphanumeric,
    )?;
    let (before, after) = (&name[..at], &name[at + word.len()..]);

    let rest = match after.is_empty() {
        true => before
            .trim_end_matches(|c: char| !c.is_alphanumeric())
            .to_owned(),
        false => format!("{before}{}", String::from_iter(after.chars().skip(1))),
    };
    Some(rest).filter(|rest| !rest.is_empty())
}

/// The last place where a word stands with no character beside it that would continue it.
pub(super) fn find_word(name: &str, word: &str, continues: fn(char) -> bool) -> Option<usize> {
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
