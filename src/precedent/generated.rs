//! The code that was generated last for one stack.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use crate::folder::Folder;
use crate::hcl::{self, Block};
use crate::limits;
use crate::lock::StackRecord;

pub(super) struct Generated<'a> {
    folder: &'a dyn Folder,
    record: &'a StackRecord,
    /// By their last label. `None` where the output is not kept: then anything may have been in it.
    blocks: OnceCell<Option<BTreeMap<String, Vec<Block>>>>,
}

impl<'a> Generated<'a> {
    pub fn new(folder: &'a dyn Folder, record: &'a StackRecord) -> Self {
        Self {
            folder,
            record,
            blocks: OnceCell::new(),
        }
    }

    /// Whether any expression holds this code, however it is laid out.
    pub fn has_code(&self, wanted: &str) -> bool {
        let Some(blocks) = self.blocks() else {
            return true;
        };
        let wanted = hcl::compact(wanted);
        let mut is_found = false;
        for block in blocks.values().flatten() {
            block.each_code(&mut |code| is_found = is_found || holds(code, &wanted));
        }
        is_found
    }

    /// Whether there is this data source, with the same arguments and blocks of these names, or of all.
    pub fn has_lookup(&self, lookup: &Block, names: Option<&[String]>) -> bool {
        let wanted = content(lookup, names);
        self.has_block(lookup.name(), |old| {
            old.kind == lookup.kind && old.labels == lookup.labels && content(old, names) == wanted
        })
    }

    /// Whether a resource at `TYPE.NAME` ignores changes at this path.
    pub fn ignores(&self, address: &str, path: &str) -> bool {
        let labels: Vec<&str> = address.split('.').collect();
        let path = hcl::compact(path);
        self.has_block(labels.last().unwrap_or(&""), |old| {
            let mut lists = old.blocks().filter_map(|inner| inner.get("ignore_changes"));
            old.labels == labels && lists.any(|list| holds(list, &path))
        })
    }

    fn has_block(&self, name: &str, is_wanted: impl Fn(&Block) -> bool) -> bool {
        match self.blocks() {
            Some(blocks) => blocks.get(name).into_iter().flatten().any(is_wanted),
            None => true,
        }
    }

    fn blocks(&self) -> Option<&BTreeMap<String, Vec<Block>>> {
        self.blocks.get_or_init(|| self.read()).as_ref()
    }

    fn read(&self) -> Option<BTreeMap<String, Vec<Block>>> {
        let mut blocks: BTreeMap<String, Vec<Block>> = BTreeMap::new();
        for name in self.record.files.keys() {
            if !name.ends_with(".tf") {
                continue;
            }
            let path = format!("{}/{name}", self.record.folder);
            let text = self.folder.text(&path, limits::RECORD_BYTES);
            for block in hcl::parse(&text.unwrap_or_default()).unwrap_or_default() {
                let name = block.name().to_owned();
                blocks.entry(name).or_default().push(block);
            }
        }
        let is_kept = !blocks.is_empty() || self.record.files.is_empty();
        is_kept.then_some(blocks)
    }
}

/// Whether `wanted`, which is compact, stands in the code, and not as a piece of a longer name.
fn holds(code: &str, wanted: &str) -> bool {
    let code = hcl::compact(code);
    code.match_indices(wanted).any(|(start, _)| {
        !code[..start].ends_with(is_name_character)
            && !code[start + wanted.len()..].starts_with(is_name_character)
    })
}

fn is_name_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '-')
}

/// A block's arguments and nested blocks of these names, or of all, in a form that can be compared.
fn content(block: &Block, names: Option<&[String]>) -> Vec<String> {
    let mut lines = Vec::new();
    for (name, code) in block.arguments() {
        if is_among(name, names) {
            lines.push(format!("{name} = {}", hcl::compact(code)));
        }
    }
    lines.sort();
    for nested in block.blocks() {
        if nested.kind != "lifecycle" && is_among(&nested.kind, names) {
            lines.push(format!("{} {:?}", nested.kind, content(nested, None)));
        }
    }
    lines
}

fn is_among(name: &str, paths: Option<&[String]>) -> bool {
    paths.is_none_or(|paths| crate::providers::covers(paths, name))
}
