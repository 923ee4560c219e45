//! What can be told of an edit from one resource alone.

use crate::hcl;
use crate::lock::{Fingerprint, Located};
use crate::providers::{self, Rule, covers, is_within};

/// One resource as it was and as it would be.
#[derive(Clone, Copy)]
pub(super) struct ResourceEdit<'a> {
    pub old: Located<'a>,
    pub new: Located<'a>,
    pub rule: &'static Rule,
    /// The paths in its `ignore_changes`.
    pub ignored: &'a [String],
}

impl ResourceEdit<'_> {
    /// Whether it was to be destroyed, and has come back.
    pub fn is_returning(self) -> bool {
        self.old.fate.is_some()
    }

    pub fn ignores(self, path: &str) -> bool {
        self.ignored.iter().any(|ignored| {
            ignored == "all" || is_within(path, ignored) || self.is_in_that_block(path, ignored)
        })
    }

    /// For `ignored` as `BLOCK[0].NAME`: whether the path is that argument, and no other block's too.
    fn is_in_that_block(self, path: &str, ignored: &str) -> bool {
        let Some((block, name)) = ignored.split_once("[0].") else {
            return false;
        };
        let count = format!("{block}.#");
        let has_one = |resource: Located| resource.argument(&count).value() == "1";
        path == providers::dotted(ignored)
            || (path == format!("{block}.{name}") && has_one(self.old) && has_one(self.new))
    }

    /// Whether the argument was taken out, and the provider then leaves it as it is.
    pub fn is_kept(self, path: &str) -> bool {
        if !self.new.argument(path).is_unset() {
            return false;
        }
        let Some(kept) = providers::kept_within(&self.new.address.resource_type(), path) else {
            return false;
        };
        // What stood in a block that is gone has gone with it.
        let count = kept
            .trim_end_matches(".#")
            .rsplit_once('.')
            .map(|(block, _)| format!("{block}.#"));
        self.new.argument(&kept).is_unset()
            && count.is_none_or(|count| self.old.argument(&count) == self.new.argument(&count))
    }

    /// Whether one of several blocks that stay has lost the argument.
    pub fn is_unset_in_a_block(self, path: &str) -> bool {
        let Some((block, _)) = path.rsplit_once('.') else {
            return false;
        };
        let count = format!("{block}.#");
        self.measure_falls(path) && self.old.argument(&count) == self.new.argument(&count)
    }

    pub fn measure_falls(self, path: &str) -> bool {
        let measure = |resource: Located| resource.measures.get(path).copied().unwrap_or(1);
        measure(self.new) < measure(self.old)
    }

    /// Whether it replaces by being set where it was not, or by being taken out.
    pub fn is_toggled(self, path: &str, applied: &Fingerprint) -> bool {
        covers(&self.rule.replaces_when_toggled, path)
            && applied.is_unset() != self.new.argument(path).is_unset()
    }

    /// Whether the edit only writes the argument's default out, or takes it away.
    pub fn is_default_either_way(self, path: &str, applied: &Fingerprint) -> bool {
        let Some(code) = providers::default_code(&self.new.address.resource_type(), path) else {
            return false;
        };
        // The engine reads `"4"` as 4 where it wants a number.
        let spellings = [hcl::quote(&code), code].map(|code| Fingerprint::of_code(&code));
        [applied, self.new.argument(path)]
            .iter()
            .all(|value| value.is_unset() || spellings.contains(value))
    }

    /// Whether this is a number of blocks, and the argument that counts them has changed with it.
    pub fn is_recounted(self, path: &str) -> bool {
        let counter = path
            .strip_suffix(".#")
            .and_then(|blocks| self.rule.counted_by.get(blocks));
        counter.is_some_and(|counter| self.old.argument(counter) != self.new.argument(counter))
    }
}
