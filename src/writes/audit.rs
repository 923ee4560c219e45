//! Notices a lock that has lost a line, by the generated code that it is about to replace.
//!
//! A resource that the lock does not know could leave the code with nobody asked.

use super::list::FileChange;
use super::written::Written;
use crate::diagnostic::{Code, Diagnostic, error};
use crate::names::Address;
use crate::{hcl, lock};

pub(super) fn lost_line(old: &Written, change: &FileChange) -> Option<Diagnostic> {
    let (contents, text) = (old.contents.as_ref()?, change.before.as_ref()?);
    let name = change.path.strip_prefix(&old.folder)?.strip_prefix('/')?;
    // Only a file that was written along with this lock says anything about it.
    old.files
        .get(name)
        .filter(|digest| **digest == lock::digest(text))?;
    let lost = if name == "outputs.tf" {
        let has_marker = text.contains(&format!("output \"{}\"", lock::MARKER));
        let fits = contents
            .history
            .as_ref()
            .map_or(!has_marker, |digest| text.contains(digest));
        (!fits).then(|| "some history".to_owned())
    } else {
        let module = name.strip_prefix("modules/")?.strip_suffix("/main.tf")?;
        let blocks = hcl::parse(text).ok()?;
        let mut addresses = blocks.iter().filter_map(|block| address(module, block));
        addresses
            .find(|address| !contents.addresses.contains(address))
            .map(|address| address.to_string())
    }?;
    let message = format!(
        "{} lacks a line: {} has {lost}, and the lock does not",
        lock::FILE,
        change.path
    );
    let help = format!(
        "restore it from the commit that generated this code: `git checkout REV -- {}`",
        lock::FILE
    );
    Some(error(Code::LockUnusable, message).help(help))
}

fn address(module: &str, block: &hcl::Block) -> Option<Address> {
    let prefix = match block.kind.as_str() {
        "resource" => "",
        "module" => "module.",
        _ => return None,
    };
    Some(Address::in_module(
        module,
        &format!("{prefix}{}", block.labels.join(".")),
    ))
}
