//! An inventory as it stands at one step of an edit.

use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::folder::Folder;
use crate::inventory::{self, Inventory};
use crate::kinds;
use crate::model::{self, Model};
use crate::source::Sources;

pub type Refusable<T = ()> = Result<T, Box<Diagnostic>>;

pub struct Reading {
    pub sources: Sources,
    pub inventory: Inventory,
    pub model: Model,
    /// An inventory with mistakes can be edited, since the edit may be their cure.
    pub errors: Vec<Diagnostic>,
}

/// Files that are not YAML.
pub struct Unreadable {
    pub sources: Sources,
    pub diagnostics: Vec<Diagnostic>,
}

impl Reading {
    pub fn of(folder: &dyn Folder) -> Result<Self, Unreadable> {
        let mut sources = Sources::default();
        let mut diagnostics = Diagnostics::default();
        let Some(inventory) = inventory::load(folder, &mut sources, &mut diagnostics) else {
            return Err(Unreadable {
                sources,
                diagnostics: diagnostics.into_sorted(),
            });
        };
        let mut model = model::resolve(&inventory, folder, &sources, &mut diagnostics);
        kinds::prepare(&mut model, &mut diagnostics);
        let mut errors = diagnostics.into_sorted();
        errors.retain(Diagnostic::is_error);
        Ok(Self {
            sources,
            inventory,
            model,
            errors,
        })
    }
}
