//! The forecast in words.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::{Action, Change};

/// Past this many lines, groups of sites that lose nothing are only counted.
const LINES: usize = 40;
const WIDTH: usize = 80;

/// The forecast for people: sites with the same changes are listed together. Harm is never left out.
pub fn summary(changes: &[Change]) -> String {
    let mut out = String::new();
    let mut hidden = 0;
    for stack in changes.chunk_by(|a, b| a.stack == b.stack) {
        let mut groups: Vec<(Vec<&str>, String, bool)> = Vec::new();
        for site in stack.chunk_by(|a, b| a.place == b.place) {
            let lines = site_lines(site);
            match groups.iter_mut().find(|(_, other, _)| *other == lines) {
                Some((sites, ..)) => sites.push(&site[0].place),
                None => groups.push((vec![&site[0].place], lines, site[0].action.is_harmful())),
            }
        }
        let mut heading = Some(&stack[0].stack);
        for (sites, lines, is_harmful) in groups {
            if !is_harmful && out.lines().count() >= LINES {
                hidden += sites.len();
                continue;
            }
            out.extend(heading.take().map(|name| format!("stack {name}\n")));
            let shown = if is_harmful || sites.len() <= 4 {
                sites.len()
            } else {
                3
            };
            let more =
                (shown < sites.len()).then(|| format!("and {} more sites", sites.len() - shown));
            out += &wrapped(
                "  ",
                sites[..shown]
                    .iter()
                    .map(|&site| site.to_owned())
                    .chain(more),
            );
            out += &lines;
        }
    }
    if hidden > 0 {
        let _ = writeln!(
            out,
            "and {hidden} more sites, where nothing is lost; `--format json` lists everything"
        );
    }
    let mut totals: BTreeMap<Action, usize> = BTreeMap::new();
    changes
        .iter()
        .for_each(|change| *totals.entry(change.action).or_default() += 1);
    let total = |(action, count): (&Action, &usize)| {
        format!(
            "{count} {}{}",
            if *action == Action::Ignored {
                ""
            } else {
                "to "
            },
            action.word()
        )
    };
    if !totals.is_empty() {
        let _ = writeln!(
            out,
            "Forecast: {}.",
            totals
                .iter()
                .rev()
                .map(total)
                .collect::<Vec<_>>()
                .join(", ")
        );
    }
    out
}

/// A line for each action and reason. What is new is named by entry, anything else by resource.
fn site_lines(changes: &[Change]) -> String {
    let mut lines: BTreeMap<(Action, &str), Vec<&str>> = BTreeMap::new();
    for change in changes {
        let name = if change.action == Action::Create && is_whole(changes, change) {
            change.entry.as_str()
        } else {
            &change.target
        };
        let names = lines.entry((change.action, &change.detail)).or_default();
        if names.last() != Some(&name)
            && (change.action != Action::Create || !names.contains(&name))
        {
            names.push(name);
        }
    }
    let line = |((action, detail), names): ((Action, &str), Vec<&str>)| {
        let start = format!("    {:8}", action.word());
        let reason = detail
            .split_inclusive("; ")
            .map(|clause| format!("{:14}{}\n", "", clause.trim_end_matches("; ")));
        wrapped(&start, names.into_iter().map(str::to_owned)) + &reason.collect::<String>()
    };
    lines.into_iter().map(line).collect()
}

/// Whether an entry's first resource is created too, so that the entry as a whole is new.
fn is_whole(changes: &[Change], change: &Change) -> bool {
    let is_first = |other: &Change| {
        other
            .target
            .strip_prefix(other.entry.as_str())
            .is_some_and(|rest| matches!(rest, "" | ".1"))
    };
    is_first(change)
        || changes.iter().any(|other| {
            other.action == Action::Create && other.entry == change.entry && is_first(other)
        })
}

fn wrapped(start: &str, names: impl Iterator<Item = String>) -> String {
    let (mut out, mut column) = (start.to_owned(), start.len());
    for (index, name) in names.enumerate() {
        if index > 0 && column + name.len() + 3 > WIDTH {
            out += &format!(",\n{:1$}", "", start.len());
            column = start.len();
        } else if index > 0 {
            out += ", ";
            column += 2;
        }
        column += name.len();
        out += &name;
    }
    out + "\n"
}

impl Action {
    fn word(self) -> &'static str {
        match self {
            Self::Destroy => "destroy",
            Self::Replace => "replace",
            Self::Forget => "forget",
            Self::Ignored => "ignored",
            Self::Move => "move",
            Self::Import => "import",
            Self::Update => "update",
            Self::Create => "create",
        }
    }

    fn is_harmful(self) -> bool {
        self <= Self::Forget
    }
}
