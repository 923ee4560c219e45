//! An item's name in the cloud.

use super::Entry;
use crate::diagnostic::{Code, Diagnostics, error};
use crate::model::Place;
use crate::source::Span;
use crate::yaml::Node;

impl Entry<'_> {
    /// `is_numbered` adds the copy to a name that has no place for it.
    pub(super) fn name(
        &self,
        fields: &Node,
        place: &Place,
        copy: Option<&str>,
        is_numbered: bool,
        diagnostics: &mut Diagnostics,
    ) -> String {
        let looked_up = fields
            .get("existing")
            .filter(|existing| existing.boolean().is_none());
        let written = looked_up.or(fields.get("name"));
        let pattern = written.and_then(Node::text).unwrap_or(&self.pair.key);
        let values = [
            ("{stack}", Some(&*self.stack.key)),
            ("{account}", Some(&*place.account.key)),
            ("{region}", place.region_name()),
            ("{copy}", copy),
        ];
        let mut name = pattern.to_owned();
        for (start, _) in pattern
            .match_indices('{')
            .filter(|&(at, _)| !pattern[..at].ends_with(['$', '%']))
        {
            let word = pattern[start + 1..]
                .split_once('}')
                .map_or("", |(word, _)| word);
            if word.is_empty() || !word.bytes().all(|byte| byte.is_ascii_lowercase()) {
                continue;
            }
            let placeholder = &pattern[start..start + word.len() + 2];
            let known = values
                .iter()
                .filter(|(_, value)| value.is_some())
                .map(|(known, _)| *known);
            if known.clone().all(|known| known != placeholder) {
                let problem = error(
                    Code::UnknownPlaceholder,
                    format!("`{placeholder}` stands for nothing here"),
                );
                diagnostics.push(
                    problem
                        .at(written.map_or(Span::NONE, |node| node.span))
                        .suggest(placeholder, known),
                );
            }
        }
        for (placeholder, value) in values.iter().filter(|_| pattern.contains('{')) {
            name = name.replace(placeholder, value.unwrap_or(placeholder));
        }
        match copy {
            Some(copy) if is_numbered && looked_up.is_none() && !pattern.contains("{copy}") => {
                format!("{name}-{copy}")
            }
            _ => name,
        }
    }
}
