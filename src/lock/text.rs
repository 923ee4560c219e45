//! The lock's format: lines of `KEYWORD KEY JSON`, sorted, in one section a stack.
//!
//! No line sums up the others, and sections end in a line of their own, so branches that change
//! different stacks merge cleanly.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::record::StackRecord;
use super::undo::Undo;
use crate::diagnostic::{Code, Diagnostic, error};
use crate::folder;
use crate::names::PlaceId;

pub const FILE: &str = "scaffold.lock";

/// Version 2 only adds to version 1, so one reader serves both.
const VERSION: u32 = 2;
const WRITER: &str = env!("CARGO_PKG_VERSION");
const HEADER: &str =
    "# Written by scaffold: what it generated last. Commit this file, and do not edit it.\n";

/// The record of each stack, by its name.
#[derive(Clone, Default)]
pub struct Lock {
    pub stacks: BTreeMap<String, StackRecord>,
    /// By the site that was removed.
    pub undos: BTreeMap<PlaceId, Undo>,
}

impl Lock {
    pub fn parse(text: &str) -> Result<Self, Box<Diagnostic>> {
        let mut reader = LockReader::default();
        for (number, line) in (1..).zip(text.lines().map(str::trim_end)) {
            if line.is_empty() || line.starts_with('#') {
                continue;
            }
            if line.starts_with("<<<<<<<") {
                return Err(in_conflict(number));
            }
            let mut words = line.splitn(3, ' ');
            let [keyword, key, json] = [(); 3].map(|()| words.next().unwrap_or_default());
            if keyword == "version" && reader.open.is_none() {
                check_version(key, json)?;
            }
            reader
                .read(keyword, key, json)
                .map_err(|cause| unusable(number, cause))?;
        }
        if reader.open.is_some() || !reader.has_version {
            let last_line = text.lines().count().max(1);
            return Err(unusable(last_line, "the lock is cut short"));
        }
        Ok(reader.lock)
    }

    /// A site's removal can be taken back for as long as something there waits to be destroyed.
    pub fn drop_spent_undos(&mut self) {
        let stacks = &self.stacks;
        self.undos.retain(|site, _| {
            let mut removed = stacks.values().flat_map(|record| record.removed.values());
            removed.any(|it| it.place == *site && !it.is_forgotten())
        });
    }

    /// Whether two texts hold the same stacks, whichever scaffold wrote them.
    pub fn is_same_but_for_writer(one: &str, other: &str) -> bool {
        let [one, other] =
            [one, other].map(|text| text.split_once("\nstack ").map(|(_, stacks)| stacks));
        one == other
    }

    pub fn to_text(&self) -> String {
        let mut out =
            format!("{HEADER}version {VERSION} {{\"scaffold\":\"{WRITER}\"}}\n").into_bytes();
        // More than a usual line, so that the text is not copied as it grows. Unused room costs nothing.
        let resources = self.stacks.values().map(|record| record.resources.len());
        out.reserve(resources.sum::<usize>() << 10);
        for (name, record) in &self.stacks {
            out.push(b'\n');
            write(&mut out, "stack", [(name, record)]);
            write(&mut out, "file", &record.files);
            write(&mut out, "place", &record.places);
            write(&mut out, "provider", &record.providers);
            write(&mut out, "variable", &record.variables);
            write(&mut out, "resource", &record.resources);
            write(&mut out, "removed", &record.removed);
            write(&mut out, "needs", &record.needs);
            write(&mut out, "reads", &record.reads);
            write(&mut out, "offers", &record.offers);
            out.extend(format!("end {name}\n").bytes());
        }
        write(&mut out, "undo", &self.undos);
        String::from_utf8(out).expect("JSON is UTF-8")
    }
}

#[derive(Default)]
struct LockReader<'a> {
    lock: Lock,
    has_version: bool,
    is_version_1: bool,
    /// The stack whose `end` is still to come.
    open: Option<(&'a str, StackRecord)>,
}

impl<'a> LockReader<'a> {
    fn read(&mut self, keyword: &str, key: &'a str, json: &str) -> Result<(), &'static str> {
        match (keyword, &mut self.open) {
            ("version", None)
                if key
                    .parse()
                    .is_ok_and(|format| (1..=VERSION).contains(&format)) =>
            {
                self.has_version = true;
                self.is_version_1 = key == "1";
            }
            ("stack", None) if self.has_version && !self.lock.stacks.contains_key(key) => {
                let record = serde_json::from_str(json).map_err(|_| "this stack cannot be read")?;
                self.open = Some((
                    key,
                    StackRecord {
                        is_of_version_1: self.is_version_1,
                        ..record
                    },
                ));
            }
            ("end", Some((name, record))) if *name == key => {
                check(key, record)?;
                self.lock
                    .stacks
                    .insert(key.to_owned(), std::mem::take(record));
                self.open = None;
            }
            ("undo", None) => insert(&mut self.lock.undos, key, json)?,
            ("file", Some((_, record))) => insert(&mut record.files, key, json)?,
            ("place", Some((_, record))) => insert(&mut record.places, key, json)?,
            ("provider", Some((_, record))) => insert(&mut record.providers, key, json)?,
            ("variable", Some((_, record))) => insert(&mut record.variables, key, json)?,
            ("resource", Some((_, record))) => insert(&mut record.resources, key, json)?,
            ("removed", Some((_, record))) => insert(&mut record.removed, key, json)?,
            ("needs", Some((_, record))) => insert(&mut record.needs, key, json)?,
            ("reads", Some((_, record))) => insert(&mut record.reads, key, json)?,
            ("offers", Some((_, record))) => insert(&mut record.offers, key, json)?,

            _ => return Err("this line is out of place"),
        }
        Ok(())
    }
}

/// A newer scaffold may record what this one would drop, or guard against what this one would allow.
fn check_version(format: &str, json: &str) -> Result<(), Box<Diagnostic>> {
    let header: serde_json::Value = serde_json::from_str(json).unwrap_or_default();
    let writer = header["scaffold"]
        .as_str()
        .filter(|writer| release(writer) > release(WRITER));
    let message = match writer {
        Some(writer) => {
            format!("{FILE} was written by scaffold {writer}, and this is the older {WRITER}")
        }
        None if format.parse::<u32>().is_ok_and(|format| format > VERSION) => {
            format!("{FILE} has format version {format}, and this scaffold reads up to {VERSION}")
        }
        None => return Ok(()),
    };
    Err(error(Code::LockUnusable, message)
        .help("upgrade scaffold")
        .into())
}

/// The major and the minor number. Releases that differ only after those share their locks.
fn release(version: &str) -> Vec<u32> {
    let numbers = version.split('.').take(2);
    numbers.map_while(|number| number.parse().ok()).collect()
}

fn in_conflict(line: usize) -> Box<Diagnostic> {
    let message = format!("{FILE}:{line}: the lock has a merge conflict");
    let help = "resolve the inventory, leave the marks in the lock and the generated code, and run `scaffold generate`";
    error(Code::LockUnusable, message).help(help).into()
}

fn unusable(line: usize, cause: &str) -> Box<Diagnostic> {
    let help = format!(
        "restore {FILE} and the generated code from one commit, then run `scaffold generate`"
    );
    error(Code::LockUnusable, format!("{FILE}:{line}: {cause}"))
        .help(help)
        .into()
}

fn write<'a, K: AsRef<str> + 'a, T: Serialize + 'a>(
    out: &mut Vec<u8>,
    keyword: &str,
    records: impl IntoIterator<Item = (&'a K, &'a T)>,
) {
    for (key, record) in records {
        for word in [keyword, " ", key.as_ref(), " "] {
            out.extend_from_slice(word.as_bytes());
        }
        serde_json::to_writer(&mut *out, record).expect("records have only text keys");
        out.push(b'\n');
    }
}

fn insert<K: Ord + From<String>, T: DeserializeOwned>(
    records: &mut BTreeMap<K, T>,
    key: &str,
    json: &str,
) -> Result<(), &'static str> {
    let record = serde_json::from_str(json).map_err(|_| "this line cannot be read")?;
    records
        .insert(key.to_owned().into(), record)
        .map_or(Ok(()), |_| Err("this line repeats an earlier one"))
}

/// What the lock names gets deleted or written back as code, so it must be what we would have written.
fn check(name: &str, record: &StackRecord) -> Result<(), &'static str> {
    let is_ours = |path: &String| {
        folder::stays_inside(path) && (path.ends_with(".tf") || path == "README.md")
    };
    let in_own_folder = record
        .folder
        .rsplit_once('/')
        .is_some_and(|(_, last)| last == name);
    if !folder::stays_inside(&record.folder) || !in_own_folder || !record.files.keys().all(is_ours)
    {
        return Err("this stack names a file that scaffold does not write");
    }
    let code = record
        .providers
        .values()
        .map(|provider| &provider.code)
        .chain(record.variables.values())
        .chain(record.needs.values().map(|state| &state.backend))
        .chain([&record.backend]);
    let is_whole = record
        .removed
        .values()
        .all(|resource| resource.fate.is_some());
    if !is_whole
        || code
            .into_iter()
            .any(|code| crate::hcl::parse(code).is_err())
    {
        return Err("this stack is damaged");
    }
    Ok(())
}
