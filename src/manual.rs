//! The sections of the docs that `scaffold explain` prints.

use serde::Serialize;

use crate::diagnostic::{Code, Diagnostic, error, nearest};

const DIAGNOSTICS: &str = include_str!("../docs/diagnostics.md");
const PROVIDER_ERRORS: &str = include_str!("../docs/provider-errors.md");

#[derive(Serialize)]
pub struct Section {
    pub title: &'static str,
    pub body: &'static str,
}

/// One section for each diagnostic, titled with its code.
pub fn codes() -> impl Iterator<Item = Section> {
    sections(DIAGNOSTICS).filter(|section| is_kebab_case(section.title))
}

/// The sections for a code, or for the codes and provider errors in a pasted message.
pub fn find(query: &str) -> Result<Vec<Section>, Box<Diagnostic>> {
    let asked = words(query);
    let mut found = Vec::new();
    for section in codes() {
        // A pasted diagnostic starts with `error[CODE]`.
        if words(section.title) == asked || query.contains(&format!("[{}]", section.title)) {
            found.push(section);
        }
    }
    if found.is_empty() {
        found.extend(sections(PROVIDER_ERRORS).filter(|section| quotes(section, &asked)));
    }
    if found.is_empty() {
        return Err(unknown_topic(query).into());
    }
    Ok(found)
}

fn unknown_topic(query: &str) -> Diagnostic {
    let message = "this is neither a diagnostic's code, a resource type nor a known provider error";
    let problem = error(Code::UnknownTopic, message);
    match nearest(query, codes().map(|section| section.title)) {
        Some(near) => problem.help(format!("did you mean `{near}`?")),
        None => problem.help("`scaffold explain` alone lists the codes"),
    }
}

/// A section ends at the next heading below the page's own.
fn sections(page: &'static str) -> impl Iterator<Item = Section> {
    page.split("\n##").skip(1).filter_map(|section| {
        let (title, body) = section.split_once('\n')?;
        Some(Section {
            title: title.trim_matches(['#', ' ', '`', '\r']),
            body: body.trim(),
        })
    })
}

fn is_kebab_case(title: &str) -> bool {
    title.chars().all(|c| c.is_ascii_lowercase() || c == '-')
}

/// Whether a section quotes the error that was asked about. The user may have pasted more than
/// the quote, or only a piece of it, but one word alone would match too much.
fn quotes(section: &Section, asked: &[String]) -> bool {
    let quoted = section
        .body
        .lines()
        .filter_map(|line| line.strip_prefix("> "));
    quoted
        .map(words)
        .any(|quote| holds(asked, &quote) || (asked.len() > 1 && holds(&quote, asked)))
}

/// The words of a text, without the boxes, wrapping and punctuation that an engine adds.
fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_ascii_lowercase)
        .collect()
}

/// Whether the words of `phrase` come in order and close together: a name may stand among them.
fn holds(text: &[String], phrase: &[String]) -> bool {
    const NAME_WORDS: usize = 4;
    (0..text.len()).any(|start| {
        // Each `any` goes on from where the one before it stopped, which keeps the order.
        let mut near = text[start..].iter().take(phrase.len() + NAME_WORDS);
        phrase.iter().all(|word| near.any(|other| other == word))
    })
}
