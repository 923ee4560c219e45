//! The forecast in words.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::forecast::{Action, Change};

/// Past this many lines, groups of sites that lose nothing are only counted.
const LINES: usize = 40;
const WIDTH: usize = 80;

/// Sites of one stack that have the same changes.
struct SiteGroup<'a> {
    sites: Vec<&'a str>,
    lines: String,
    may_lose: bool,
}

/// The forecast for people: sites with the same changes are listed together. Harm is never left out.
pub fn summary(changes: &[Change]) -> String {
    let mut out = String::new();
    let mut hidden = 0;
    for stack in changes.chunk_by(|a, b| a.stack == b.stack) {
        let mut heading = Some(format!("stack {}\n", stack[0].stack));
        for group in site_groups(stack) {
            if !group.may_lose && out.lines().nth(LINES - 1).is_some() {
                hidden += group.sites.len();
                continue;
            }
            out.extend(heading.take());
            out += &group.site_names();
            out += &group.lines;
        }
    }
    if hidden > 0 {
        out += &format!(
            "and {hidden} more sites, where nothing is lost; `--format json` lists everything\n"
        );
    }
    if !changes.is_empty() {
        out += &format!("Forecast: {}.\n", totals(changes));
    }
    out
}

/// Such as `2 to create, 1 to destroy`.
pub fn totals(changes: &[Change]) -> String {
    let mut counts: BTreeMap<Action, usize> = BTreeMap::new();
    for change in changes {
        *counts.entry(change.action).or_default() += 1;
    }
    let totals = counts.iter().rev().map(|(action, count)| match action {
        Action::Ignored => format!("{count} {action}"),
        _ => format!("{count} to {action}"),
    });
    totals.collect::<Vec<_>>().join(", ")
}

fn site_groups(stack: &[Change]) -> Vec<SiteGroup<'_>> {
    let mut groups: Vec<SiteGroup> = Vec::new();
    let mut by_lines: HashMap<String, usize> = HashMap::new();
    for site in stack.chunk_by(|a, b| a.place == b.place) {
        let index = by_lines
            .entry(site_lines(site))
            .or_insert_with_key(|lines| {
                groups.push(SiteGroup {
                    sites: Vec::new(),
                    lines: lines.clone(),
                    may_lose: site[0].action <= Action::Change,
                });
                groups.len() - 1
            });
        groups[*index].sites.push(site[0].place.as_str());
    }
    groups
}

impl SiteGroup<'_> {
    fn site_names(&self) -> String {
        const SHOWN: usize = 3;
        if self.may_lose || self.sites.len() <= SHOWN + 1 {
            return wrapped("  ", &self.sites);
        }
        let more = format!("and {} more sites", self.sites.len() - SHOWN);
        wrapped("  ", &[&self.sites[..SHOWN], &[more.as_str()]].concat())
    }
}

/// A line for each action and reason. What is new is named by entry, anything else by resource.
fn site_lines(changes: &[Change]) -> String {
    let mut lines: BTreeMap<(Action, &str), Vec<&str>> = BTreeMap::new();
    // An entry is new as a whole if its first resource is.
    let firsts = changes
        .iter()
        .filter(|it| it.action == Action::Create && is_first_of_entry(it));
    let new_entries: HashSet<_> = firsts.map(|first| &first.entry).collect();
    let mut created = HashSet::new();
    for change in changes {
        let is_created = change.action == Action::Create;
        let name = if is_created && new_entries.contains(&change.entry) {
            change.entry.as_str()
        } else {
            &change.target
        };
        let names = lines.entry((change.action, &change.detail)).or_default();
        let is_listed =
            names.last() == Some(&name) || (is_created && !created.insert((&change.detail, name)));
        if !is_listed {
            names.push(name);
        }
    }
    let mut out = String::new();
    for ((action, detail), names) in lines {
        out += &wrapped(&format!("    {action:7} "), &names);
        for clause in detail.split_terminator("; ") {
            out += &format!("{:14}{clause}\n", "");
        }
    }
    out
}

fn is_first_of_entry(change: &Change) -> bool {
    let copy_and_part = change.target.strip_prefix(change.entry.as_str());
    matches!(copy_and_part, Some("" | ".1"))
}

fn wrapped(start: &str, names: &[&str]) -> String {
    let (mut out, mut column) = (start.to_owned(), start.len());
    for (index, name) in names.iter().enumerate() {
        if index > 0 && column + name.len() + 3 > WIDTH {
            out += &format!(",\n{:1$}", "", start.len());
            column = start.len();
        } else if index > 0 {
            out += ", ";
            column += 2;
        }
        column += name.len();
        out += name;
    }
    out + "\n"
}
