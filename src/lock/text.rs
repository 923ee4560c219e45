//! The lock's format: lines of `KEYWORD KEY JSON`, sorted, in one section a stack.
//!
//! No line sums up the others, and sections end in a line of their own, so branches that change
//! different stacks merge cleanly.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{FILE, Lock, StackRecord};
use crate::diagnostic::{Code, Diagnostic, error};
use crate::folder;

const VERSION: &str = "1";
const HEADER: &str =
    "# Written by scaffold: what it generated last. Commit this file, and do not edit it.\n";

impl Lock {
    pub fn parse(text: &str) -> Result<Self, Box<Diagnostic>> {
        let unusable = |line: usize, cause: &str| {
            let problem = error(Code::LockUnusable, format!("{FILE}:{line}: {cause}"));
            Box::new(problem.help(format!(
                "restore {FILE} and the generated code from one commit (in a merge: `git checkout --ours`), then run `scaffold generate`"
            )))
        };
        let (mut lock, mut has_version) = (Self::default(), false);
        let mut open: Option<(&str, StackRecord)> = None;
        let lines = (1..).zip(text.lines().map(str::trim_end));
        for (number, line) in lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#')) {
            let mut words = line.splitn(3, ' ');
            let [keyword, key, json] = [(); 3].map(|()| words.next().unwrap_or_default());
            let result = match (keyword, &mut open) {
                ("version", None) if key == VERSION => {
                    has_version = true;
                    Ok(())
                }
                ("version", None) if key.parse::<u32>().is_ok() => {
                    let problem = error(
                        Code::LockUnusable,
                        format!(
                            "{FILE} has format version {key}, and this scaffold reads {VERSION}"
                        ),
                    );
                    return Err(problem.help("upgrade scaffold").into());
                }
                ("stack", None) if has_version && !lock.stacks.contains_key(key) => {
                    serde_json::from_str(json)
                        .map(|record| open = Some((key, record)))
                        .map_err(|_| "this stack cannot be read")
                }
                ("end", Some((name, record))) if *name == key => check(key, record).map(|()| {
                    lock.stacks
                        .extend(open.take().map(|(name, record)| (name.to_owned(), record)));
                }),
                ("file", Some((_, record))) => insert(&mut record.files, key, json),
                ("place", Some((_, record))) => insert(&mut record.places, key, json),
                ("provider", Some((_, record))) => insert(&mut record.providers, key, json),
                ("variable", Some((_, record))) => insert(&mut record.variables, key, json),
                ("resource", Some((_, record))) => insert(&mut record.resources, key, json),
                ("removed", Some((_, record))) => insert(&mut record.removed, key, json),
                _ if keyword.starts_with("<<<<<<<") => Err("the lock has a merge conflict"),
                _ => Err("this line is out of place"),
            };
            result.map_err(|cause| unusable(number, cause))?;
        }
        if open.is_some() || !has_version {
            return Err(unusable(
                text.lines().count().max(1),
                "the lock is cut short",
            ));
        }
        Ok(lock)
    }

    pub fn to_text(&self) -> String {
        let mut out = format!("{HEADER}version {VERSION}\n").into_bytes();
        for (name, record) in &self.stacks {
            out.push(b'\n');
            write(&mut out, "stack", [(name, record)]);
            write(&mut out, "file", &record.files);
            write(&mut out, "place", &record.places);
            write(&mut out, "provider", &record.providers);
            write(&mut out, "variable", &record.variables);
            write(&mut out, "resource", &record.resources);
            write(&mut out, "removed", &record.removed);
            out.extend(format!("end {name}\n").bytes());
        }
        String::from_utf8(out).expect("JSON is UTF-8")
    }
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
