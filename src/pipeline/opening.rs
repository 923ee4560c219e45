//! Reads the lock, and makes sure that it accounts for the code on disk before anything is compared.

use std::collections::{BTreeMap, BTreeSet};
use std::io::ErrorKind;

use super::Run;
use crate::diagnostic::{Code, Diagnostic, WayOut, error, list};
use crate::folder::Folder;
use crate::lock::{self, Lock};
use crate::{limits, prune};

/// The lock and its text, which is `None` if there is no lock yet.
pub fn read_lock(folder: &dyn Folder) -> Result<(Lock, Option<String>), Box<Diagnostic>> {
    match folder.text(lock::FILE, limits::RECORD_BYTES) {
        Ok(text) => Ok((
            Lock::parse(&text)?,
            Some(if text.contains('\r') {
                text.replace("\r\n", "\n")
            } else {
                text
            }),
        )),
        Err(cause) if cause.kind() == ErrorKind::NotFound => Ok((Lock::default(), None)),
        Err(cause) => Err(error(
            Code::LockUnusable,
            format!("cannot read {}: {cause}", lock::FILE),
        )
        .into()),
    }
}

impl Run<'_> {
    /// Returns the lock's text, if there is one.
    pub(super) fn open_lock(&mut self, folder: &dyn Folder) -> Option<String> {
        let (lock, text) = read_lock(folder)
            .map_err(|problem| self.diagnostics.push(*problem))
            .ok()?;
        self.lock = lock;
        self.check_selected();
        self.find_unrecorded(text.is_some());
        if let Some(state) = &self.request.prune {
            match prune::prune(&mut self.lock, &self.model.name, state) {
                Ok(stack) => self.selected = vec![stack],
                Err(problem) => self.diagnostics.push(*problem),
            }
        }
        text
    }

    fn check_selected(&mut self) {
        let declared = self.model.stacks.iter().map(|stack| &*stack.key);
        let known: BTreeSet<&str> = declared
            .chain(self.lock.stacks.keys().map(String::as_str))
            .collect();
        for name in self
            .selected
            .iter()
            .filter(|name| !known.contains(name.as_str()))
        {
            let problem = error(
                Code::UnknownReference,
                format!("there is no stack `{name}`"),
            );
            self.refusals
                .push(problem.suggest(name, known.iter().copied()));
        }
    }

    fn find_unrecorded(&mut self, has_lock: bool) {
        let stacks = &self.model.stacks;
        let carried_on = stacks
            .iter()
            .filter(|stack| self.former_name(stack).is_some());
        let recorded = carried_on
            .map(|stack| &stack.folder)
            .chain(self.lock.stacks.values().map(|record| &record.folder));
        self.unrecorded = self
            .writes
            .unrecorded_roots(&self.model.output, &recorded.map(String::as_str).collect());
        let is_orphan = |root: &&String| stacks.iter().all(|stack| stack.folder != **root);
        if !self.unrecorded.is_empty() && !self.request.relock {
            let what = if has_lock {
                "has no record of"
            } else {
                "is missing, but there is"
            };
            let problem = error(
                Code::LockUnusable,
                format!(
                    "{} {what} generated code in {}",
                    lock::FILE,
                    list(&self.unrecorded)
                ),
            )
            .note("without it, nothing would notice what an edit destroys")
            .help(format!("restore it: `git checkout -- {}`", lock::FILE))
            .help("if that code was never applied, delete its folder");

            self.diagnostics.push(problem.way_out(WayOut::RebuildLock));
        } else if let Some(root) = self.unrecorded.iter().find(is_orphan) {
            let problem = error(
                Code::LockUnusable,
                format!("the inventory has no stack for {root}"),
            );
            self.refusals
                .push(problem.help("put the stack back, or delete the folder"));
        }
    }

    /// A root that the lock lacks is recorded only if it holds exactly these files.
    pub(super) fn can_relock(&mut self, root: &str, files: &BTreeMap<String, String>) -> bool {
        let is_exact = self.writes.holds_exactly(root, files);
        if !is_exact {
            let message = format!(
                "the inventory does not give the code in {root}, so the lock cannot be rebuilt"
            );
            let help = "put the inventory back as it was when that code was generated; history cannot be rebuilt, so restore the lock";
            self.diagnostics
                .push(error(Code::LockUnusable, message).help(help));
        }
        is_exact
    }
}
