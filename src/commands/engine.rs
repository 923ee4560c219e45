//! The engine to name in printed commands.

use std::env;
use std::path::Path;

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::names::Engine;
use crate::{inventory, limits, source, workspace, yaml};

/// That of the project in or above a folder. Hints are printed for inventories with mistakes too,
/// and before the project is opened, so this reads the one key by itself.
pub fn of_project(folder: &Path) -> Engine {
    let text = inventory_text(folder).filter(|text| text.contains("engine"));
    let root = text.and_then(|text| yaml::parse(&text, 0, &mut Diagnostics::default()));
    Engine::named(root.as_ref().and_then(|root| root.text_of("engine")))
}

fn inventory_text(folder: &Path) -> Option<String> {
    let folder = folder.canonicalize().ok()?;
    let mut paths = folder.ancestors().map(|it| it.join(inventory::FILE));
    let path = paths.find(|path| path.exists()).filter(|it| it.is_file())?;
    source::decode(&workspace::read_argument(&path, limits::FILE_BYTES).ok()?).ok()
}

/// For a new project: OpenTofu, unless only Terraform is installed.
pub fn installed() -> Engine {
    if !is_installed(Engine::Tofu) && is_installed(Engine::Terraform) {
        Engine::Terraform
    } else {
        Engine::Tofu
    }
}

fn is_installed(engine: Engine) -> bool {
    let folders = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&folders).any(|folder| folder.join(engine.program()).is_file())
}

/// A diagnostic whose commands are for this engine.
pub fn retold(found: &Diagnostic, engine: Engine) -> Diagnostic {
    let mut found = found.clone();
    let advice = found.notes.iter_mut().chain(&mut found.help);
    for text in advice.chain([&mut found.message]) {
        *text = engine.retell(text);
    }
    found
}
