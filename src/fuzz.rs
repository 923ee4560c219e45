//! What must hold of each parser, whatever it is given. `tests/fuzz` drives these.
//! They are not part of the public interface.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use crate::diagnostic::{Approval, Diagnostics, Flag, human};
use crate::folder::Overlay;
use crate::lock::{self, Lock};
use crate::model::{link_code, split_link};
use crate::names::{Reference, Target};
use crate::pipeline::{self, Outcome, Request};
use crate::source::Sources;
use crate::state::{EnginePlan, State};
use crate::writes::JOURNAL;
use crate::yaml::edit::{self, Edit, YamlEdit};
use crate::{adopt, credentials, hcl, inventory, prune, regen, review, yaml};

const INVENTORY: &str = include_str!("../examples/us-keypairs/inventory.yaml");
const KEY: &str = include_str!("../examples/us-keypairs/keys/ops.pub");
const TO_ADOPT_INTO: &str = "version: 1
name: fuzz
accounts:
  eu: {cloud: openstack, auth: {clouds_yaml: fuzz}, external_network: Ext-Net, regions: [GRA11]}
stacks: {main: {}}";
const WITH_DUMP: &str = "version: 1
name: fuzz
provider_schemas: dump.json
accounts:
  eu: {cloud: openstack, auth: {clouds_yaml: fuzz}, regions: [GRA11]}
stacks:
  main:
    providers: {time: {source: hashicorp/time, version: '~> 0.14'}}
    resources:
      wait: {type: time_sleep, args: {create_duration: 1s, triggers: {a: b}}, blocks: {a: {b: 1}}}";

type Files = BTreeMap<String, String>;

/// A target or a reference that is printed reads back as it was.
pub fn target(text: &str) {
    if let Some(target) = Target::parse(text) {
        assert_eq!(Target::parse(&target.to_string()), Some(target));
    }
    if let Some(reference) = Reference::parse(text) {
        let path = reference.path.join(".");
        let code = link_code(7, &path);
        let link = split_link(&code).map(|link| (link.before, link.item, link.path, link.after));
        assert_eq!(link, Some(("", 7, path, "")));
    }
}

/// No openrc, clouds.yaml or ovh.conf causes a panic.
pub fn credentials(text: &str) {
    drop(credentials::read(text));
}

/// A lock that can be read, with or without a merge conflict, is one that can be generated against.
pub fn lock(text: &str) {
    if let Ok(lock) = Lock::parse(text) {
        let written = lock.to_text();
        let read_back = Lock::parse(&written).expect("what was written reads back");
        assert_eq!(read_back.to_text(), written);
    }
    if lock::both_sides(text).is_ok() {
        generate(&mut project(INVENTORY, lock::FILE, text));
    }
}

/// No journal causes a panic.
pub fn journal(text: &str) {
    generate(&mut project(INVENTORY, JOURNAL, text));
}

/// No dump of providers' schemas causes a panic, when it is read or when an entry is held against it.
pub fn dump(text: &str) {
    generate(&mut project(WITH_DUMP, "dump.json", text));
}

/// A state is adopted or refused in words, and no state or plan causes a panic.
pub fn state(text: &str) {
    static LOCK: LazyLock<Lock> = LazyLock::new(|| {
        let mut files = project(INVENTORY, JOURNAL, "");
        generate(&mut files);
        Lock::parse(&files[lock::FILE]).expect("what was written reads back")
    });
    let mut lock = LOCK.clone();
    if let Ok(plan) = EnginePlan::parse(text.as_bytes()) {
        review::marked_stack(&lock, &plan);
        review::review(&lock.stacks["main"], &plan, &mut Diagnostics::default());
    }
    let Ok(state) = State::parse(text.as_bytes()) else {
        return;
    };
    drop(prune::prune(&mut lock, "us-keypairs", &state));
    let files = &Files::from([(inventory::FILE.to_owned(), TO_ADOPT_INTO.to_owned())]);
    let choices = adopt::Choices {
        import: text.len().is_multiple_of(2),
        ..adopt::Choices::default()
    };
    let (mut sources, mut found) = (Sources::default(), Diagnostics::default());
    let folder = Overlay { files, under: None };
    let adopted = adopt::adopt(&folder, &state, &choices, &mut sources, &mut found);
    assert_eq!(adopted.is_none(), found.has_errors());
    human::render(&found.into_sorted(), &sources);
}

/// Quoted text reads back as it was, and what is printed is valid and already formatted.
pub fn formatter(text: &str) {
    drop(hcl::parse(text).map(|blocks| hcl::print(&blocks)));
    assert_eq!(hcl::unquote(&hcl::quote(text)).as_deref(), Some(text));
    if let Ok(code) = hcl::expression(text) {
        let file = hcl::print([&hcl::Block::new("locals", &[]).with("x", format!("[{code}]"))]);
        assert_eq!(hcl::check(&file), Ok(()));
        assert_eq!(hcl::format(&file), Ok(file.clone()));
    }
}

/// An edit leaves valid YAML. The input's first line is the action's initial and the path, and
/// the rest is the YAML.
pub fn edit(text: &str) {
    let Some((order, text)) = text.split_once('\n') else {
        return;
    };
    let mut words = order.split(' ');
    let action = match words.next() {
        Some("s") => YamlEdit::Set(serde_json::json!({"a": ["no", order]})),
        Some("f") => YamlEdit::SetFirst(order.into()),
        Some("a") => YamlEdit::Append(order.into()),
        Some("k") => YamlEdit::RenameKey("renamed".to_owned()),
        _ => YamlEdit::Remove,
    };
    if let Ok(edited) = edit::apply(text, 0, &[Edit::new(&words.collect::<Vec<_>>(), action)]) {
        assert!(yaml::parse(&edited, 0, &mut Diagnostics::default()).is_some());
    }
}

/// Each of a series of inventories is refused in words, or gives valid code that a second run leaves alone.
pub fn inventory(text: &str) {
    let mut files = with_key();
    for version in text.split("#next\n").take(3) {
        files.insert(inventory::FILE.to_owned(), version.to_owned());
        if generate(&mut files).is_refused() {
            continue;
        }
        for (_, code) in files.iter().filter(|(path, _)| path.ends_with(".tf")) {
            assert!(hcl_edit::parser::parse_body(code).is_ok(), "{code}");
        }
        let second = generate(&mut files);
        assert!(!second.is_refused());
        assert!(second.forecast.is_empty());
        assert!(second.stacks.iter().all(|stack| !stack.is_changed));
    }
}

/// A project that has only the public key which the examples name.
fn with_key() -> Files {
    Files::from([("keys/ops.pub".to_owned(), KEY.to_owned())])
}

/// That project, with this inventory and one more file.
fn project(inventory: &str, path: &str, text: &str) -> Files {
    let mut files = with_key();
    files.insert(inventory::FILE.to_owned(), inventory.to_owned());
    files.insert(path.to_owned(), text.to_owned());
    files
}

/// Approves whatever it can, and writes the result into `files`.
fn generate(files: &mut Files) -> Outcome {
    let approvals = [Flag::Destroy, Flag::Replace, Flag::Migrated].map(|flag| Approval {
        flag,
        target: Target::default(),
    });
    let request = Request {
        approvals: approvals.into(),
        ..Request::default()
    };
    let mut outcome = pipeline::run(&Overlay { files, under: None }, &request, &mut |_, _| ());
    human::render(&outcome.diagnostics, &outcome.sources);
    regen::summary(&outcome.forecast);
    let writes = std::mem::take(&mut outcome.writes);
    for change in writes.inputs.into_iter().chain(writes.generated) {
        match change.after {
            Some(text) => files.insert(change.path, text),
            None => files.remove(&change.path),
        };
    }
    outcome
}
