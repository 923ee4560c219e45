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
    let is_code = |title: &str| {
        title
            .bytes()
            .all(|byte| byte.is_ascii_lowercase() || byte == b'-')
    };
    sections(DIAGNOSTICS).filter(move |section| is_code(section.title))
}

/// The sections for a code, or for the codes and provider errors in a pasted message.
pub fn find(query: &str) -> Result<Vec<Section>, Box<Diagnostic>> {
    let asked = words(query);
    let mut found: Vec<Section> = codes()
        .filter(|section| {
            words(section.title) == asked || query.contains(&format!("[{}]", section.title))
        })
        .collect();
    if found.is_empty() {
        found.extend(sections(PROVIDER_ERRORS).filter(|section| {
            let mut quoted = section
                .body
                .lines()
                .filter_map(|line| line.strip_prefix("> "))
                .map(words);
            quoted.any(|phrase| holds(&asked, &phrase) || asked.len() > 1 && holds(&phrase, &asked))
        }));
    }
    if !found.is_empty() {
        return Ok(found);
    }
    let problem = error(
        Code::UnknownTopic,
        "this is neither a diagnostic's code nor a known provider error",
    );
    Err(Box::new(
        match nearest(query, codes().map(|section| section.title)) {
            Some(near) => problem.help(format!("did you mean `{near}`?")),
            None => problem.help("`scaffold explain` alone lists the codes"),
        },
    ))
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

/// Without the boxes, wrapping and punctuation that an engine adds.
fn words(text: &str) -> Vec<String> {
    let words = text
        .split(|c: char| !c.is_ascii_alphanumeric())
        .filter(|word| !word.is_empty());
    words.map(str::to_ascii_lowercase).collect()
}

/// Whether the words of `phrase` come in order and close together: a name may stand among them.
fn holds(text: &[String], phrase: &[String]) -> bool {
    const NAME_WORDS: usize = 4;
    (0..text.len()).any(|start| {
        let mut near = text[start..].iter().take(phrase.len() + NAME_WORDS);
        phrase.iter().all(|word| near.any(|other| other == word))
    })
}
