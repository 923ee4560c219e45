//! Refusals, gathered so that one decision is asked for once.

use std::collections::BTreeMap;

use super::Flag;
use crate::diagnostic::{Approval, Code, Diagnostic, Diagnostics, WayOut, list};
use crate::names::Target;

/// By code and by the target that would approve it.
#[derive(Default)]
pub(super) struct Refusals(BTreeMap<(Code, String), Refusal>);

struct Refusal {
    diagnostic: Diagnostic,
    flags: &'static [Flag],
    affected: Vec<String>,
}

impl Refusals {
    /// The first diagnostic for a target stands for all that is `affected` under it.
    pub fn add(
        &mut self,
        diagnostic: Diagnostic,
        target: String,
        flags: &'static [Flag],
        affected: Option<String>,
    ) {
        let refusal = self.0.entry((diagnostic.code, target)).or_insert(Refusal {
            diagnostic,
            flags,
            affected: Vec::new(),
        });
        refusal.affected.extend(affected);
        // Offer only what approves all of it.
        refusal.flags = std::cmp::min_by_key(refusal.flags, flags, |flags| flags.len());
    }

    pub fn report(self, diagnostics: &mut Diagnostics) {
        const SHOWN: usize = 4;
        for (
            (_, target),
            Refusal {
                mut diagnostic,
                flags,
                affected,
            },
        ) in self.0
        {
            let more = affected.len().saturating_sub(SHOWN);
            if !affected.is_empty() {
                let rest = if more > 0 {
                    format!(" and {more} more")
                } else {
                    String::new()
                };
                diagnostic = diagnostic.note(format!(
                    "this concerns {}{rest}",
                    list(affected.iter().take(SHOWN))
                ));
            }
            let with_flag = |diagnostic: Diagnostic, flag: &Flag| {
                diagnostic.way_out(WayOut::Approve(Approval {
                    flag: *flag,
                    target: Target::parse(&target).unwrap_or_default(),
                }))
            };
            diagnostics.push(flags.iter().fold(diagnostic, with_flag));
        }
    }
}
