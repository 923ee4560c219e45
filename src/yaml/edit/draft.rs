//! A text under edit: finds where each edit belongs, and chooses the splice that makes it.

use super::splice::{Place, Splice};
use super::{Action, Edit, change, child, plain};
use crate::diagnostic::Diagnostics;
use crate::yaml::scan::Scan;
use crate::yaml::write::{self, Indent};
use crate::yaml::{Node, parse};

pub struct Draft {
    text: String,
    root: Node,
    /// Spans before this offset still hold. Edits come last first, so few of them need a new parse.
    stale_from: u32,
    line_end: &'static str,
    indent: Indent,
}

impl Draft {
    pub fn new(text: &str, root: &Node) -> Self {
        let is_crlf = text
            .split_once('\n')
            .is_some_and(|(line, _)| line.ends_with('\r'));
        let nested = root
            .pairs()
            .filter(|pair| pair.value.is_map())
            .map(|pair| pair.value.span.range().start);
        let column = nested
            .filter(|&at| text.starts_line(at))
            .map(|at| text.column(at))
            .next();
        let width =
            column.map(|column| column.saturating_sub(text.column(root.span.range().start)));
        Self {
            text: text.to_owned(),
            root: root.clone(),
            stale_from: u32::MAX,
            line_end: if is_crlf { "\r\n" } else { "\n" },
            indent: width
                .filter(|&width| width > 0)
                .map(Indent)
                .unwrap_or_default(),
        }
    }

    pub fn make(&mut self, edit: &Edit) -> Option<()> {
        if self.locate(edit).is_none() {
            self.reparse()?;
        }
        let (place, rest) = self.locate(edit)?;
        let mut stale_from = place.node.span.start;
        for (range, new) in splices(&place, rest, &edit.action)?.into_iter().rev() {
            self.text.get(range.clone())?;
            stale_from = stale_from.min(range.start as u32);
            self.text
                .replace_range(range, &new.replace('\n', self.line_end));
        }
        self.stale_from = stale_from;
        Some(())
    }

    pub fn finish(mut self) -> Option<(String, Node)> {
        self.reparse()?;
        Some((self.text, self.root))
    }

    fn reparse(&mut self) -> Option<()> {
        let mut problems = Diagnostics::default();
        self.root = parse(&self.text, 0, &mut problems).filter(|_| !problems.has_errors())?;
        self.stale_from = u32::MAX;
        Some(())
    }

    /// The last node on the path that is written there, and the steps left. `None` if it is stale.
    fn locate<'a>(&'a self, edit: &'a Edit) -> Option<(Place<'a>, &'a [String])> {
        let fresh = |offset: u32| (offset < self.stale_from).then_some(());
        let mut place = Place::top(&self.text, self.indent, &self.root);
        let mut rest = &edit.path[..];
        fresh(place.node.span.start)?;
        while let Some((step, deeper)) = rest.split_first()
            && place.is_open()
            && let Some((position, at, node)) = child(place.node, step)
            && place.node.span.contains(at)
        {
            fresh(node.span.start)?;
            place = place.enter(position, node);
            rest = deeper;
        }
        let read = place
            .parent
            .filter(|_| edit.action == Action::Remove)
            .map_or(place.node, |(parent, _)| parent);
        fresh(read.span.end).map(|()| (place, rest))
    }
}

fn splices(place: &Place, rest: &[String], action: &Action) -> Option<Vec<Splice>> {
    let changed = || {
        let mut value = plain(place.node);
        change(&mut value, rest, action).map(|()| value)
    };
    // Whether a key written in this map does it, by adding one or by hiding one that is merged in.
    let takes_key = place.node.is_map()
        && (rest.len() > 1 || !matches!(action, Action::Remove | Action::RenameKey(_)));
    Some(match (rest, action) {
        ([], Action::Remove) => place.remove()?,
        ([], Action::RenameKey(name)) => place.rename(name)?,
        ([], Action::Append(item)) if place.is_open() => place.add(None, item, false),
        ([key, ..], _) if takes_key && place.is_open() => place.add(
            Some(key),
            &changed()?[key],
            rest.len() == 1 && matches!(action, Action::SetFirst(_)),
        ),
        ([key, ..], _) if takes_key && place.written().starts_with('*') => {
            let pair = format!("{}: {}", write::key(key), write::flow(&changed()?[key]));
            vec![(
                place.node.span.range(),
                format!("{{<<: {}, {pair}}}", place.written()),
            )]
        }
        // Writing the map out would cut it off from its anchor, and lose its comments.
        ([_, ..], _) if place.is_open() => return None,
        _ => place.replace(&changed()?),
    })
}
