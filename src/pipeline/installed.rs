//! What the engine's `init` sets up for a stack, to tell when it must be run again.

use std::collections::BTreeSet;

use crate::lock::StackRecord;

/// A line for each module, provider and the backend. Any new line needs an `init`.
pub(super) fn installed(record: &StackRecord) -> BTreeSet<String> {
    let mut lines = BTreeSet::from([record.folder.clone(), record.backend.clone()]);
    // Every generated module has this file.
    let modules = record
        .files
        .keys()
        .filter(|name| name.ends_with("/versions.tf"));
    lines.extend(modules.cloned());
    for call in record.live().filter(|it| it.address.is_module_call()) {
        let [source, version] =
            ["source", "version"].map(|name| call.resource.argument(name).value());
        lines.insert(format!("{} {source} {version}", call.address));
    }
    for provider in record.providers.values() {
        lines.insert(format!("{} {}", provider.source, provider.version));
    }
    lines
}
