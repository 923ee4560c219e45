//! What must hold of each parser, whatever it is given. `tests/fuzz` drives these.
//! They are not part of the public interface.

use std::collections::BTreeMap;

use crate::diagnostic::{Diagnostics, human};
use crate::folder::Overlay;
use crate::lock::Lock;
use crate::model::{Reference, link_code, split_link};
use crate::pipeline::{self, Request};
use crate::regen::Target;
use crate::yaml::edit::{self, Action, Edit};
use crate::{credentials, hcl, yaml};

/// Targets and references.
pub fn target(text: &str) {
    if let Ok(target) = text.parse::<Target>() {
        assert_eq!(target.to_string().parse().as_ref(), Ok(&target));
    }
    if let Some(reference) = Reference::parse(text) {
        let path = reference.path.join(".");
        assert_eq!(split_link(&link_code(7, &path)), Some(("", 7, path, "")));
    }
}

/// openrc, clouds.yaml and ovh.conf.
pub fn credentials(text: &str) {
    drop(credentials::read(text));
}

pub fn lock(text: &str) {
    if let Ok(lock) = Lock::parse(text) {
        let written = lock.to_text();
        assert_eq!(Lock::parse(&written).expect("what was written reads back").to_text(), written);
    }
}

pub fn formatter(text: &str) {
    drop(hcl::parse(text).map(|blocks| hcl::print(&blocks)));
    assert_eq!(hcl::unquote(&hcl::quote(text)).as_deref(), Some(text));
    if let Ok(code) = hcl::expression(text) {
        let file = hcl::print([&hcl::Block::new("locals", &[]).with("x", format!("[{code}]"))]);
        assert_eq!(hcl::check(&file), Ok(()));
        assert_eq!(hcl::format(&file), Ok(file.clone()));
    }
}

/// The first line is the action's initial and the path, and the rest is the YAML.
pub fn edit(text: &str) {
    let Some((order, text)) = text.split_once('\n') else { return };
    let mut words = order.split(' ');
    let action = match words.next() {
        Some("s") => Action::Set(serde_json::json!({"a": ["no", order]})),
        Some("f") => Action::SetFirst(order.into()),
        Some("a") => Action::Append(order.into()),
        Some("k") => Action::RenameKey("renamed".to_owned()),
        _ => Action::Remove,
    };
    if let Ok(edited) = edit::apply(text, 0, &[Edit::new(&words.collect::<Vec<_>>(), action)]) {
        assert!(yaml::parse(&edited, 0, &mut Diagnostics::default()).is_some());
    }
}

/// An inventory is refused in words, or gives valid code that a second run leaves alone.
pub fn inventory(text: &str) {
    let key = include_str!("../examples/us-keypairs/keys/ops.pub");
    let mut files = BTreeMap::from(
        [("inventory.yaml", text), ("keys/ops.pub", key)]
            .map(|(path, text)| (path.to_owned(), text.to_owned())),
    );
    let run = |files: &BTreeMap<String, String>| {
        pipeline::run(&Overlay { files, under: None }, &Request::default(), &mut |_, _| ())
    };
    let first = run(&files);
    human::render(&first.diagnostics, &first.sources);
    if first.is_refused() {
        return;
    }
    for change in first.plan.records.into_iter().chain(first.plan.files) {
        let written = change.after.expect("nothing is there to delete");
        assert!(!change.path.ends_with(".tf") || hcl_edit::parser::parse_body(&written).is_ok(), "{written}");
        files.insert(change.path, written);
    }
    let second = run(&files);
    assert!(!second.is_refused() && second.plan.is_empty() && second.forecast.is_empty());
}
