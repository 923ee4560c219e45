//! The resource or data source that is being checked, and where our knowledge of it comes from.

use crate::diagnostic::{Diagnostic, Severity};
use crate::model::{self, Item, Stack};
use crate::names::ResourceType;
use crate::providers::{Mode, Shape, ShapeSource};
use crate::render::{Draft, Part};

pub(super) struct Checked<'a> {
    pub stack: &'a Stack,
    pub item: &'a Item,
    pub part: &'a Part,
    pub mode: Mode,
    pub resource_type: ResourceType,
}

impl<'a> Checked<'a> {
    pub fn new(draft: &'a Draft, part: &'a Part) -> Self {
        Self {
            stack: draft.stack,
            item: draft.item_of(part),
            part,
            mode: part.mode(),
            resource_type: part.resource_type(),
        }
    }

    pub fn shape(&self) -> Option<&'a Shape> {
        self.stack.shapes.get(self.mode, &self.resource_type)
    }

    pub fn origin(&self) -> Option<ShapeSource<'a>> {
        self.stack.shapes.origin(self.resource_type.provider())
    }

    /// What messages and `scaffold explain` call it: `TYPE`, or `data.TYPE`.
    pub fn name(&self) -> String {
        self.mode.qualified(&self.resource_type)
    }

    /// For a name or a value that we do not know: says where we looked, and the way through.
    pub fn with_origin(&self, problem: Diagnostic) -> Diagnostic {
        let provider = self.resource_type.provider();
        match self.origin() {
            Some(ShapeSource::Dump { file }) => problem.note(format!("this is what {file} says")),
            Some(ShapeSource::Table { version, .. }) if self.may_run_other_than(version) => problem
                .note(format!(
                    "this is {provider} {version}; for another release, save its \
                     `tofu providers schema -json` and list that file under `provider_schemas`"
                )),
            _ => problem,
        }
    }

    /// For a fault that no dump shows, such as a conflict. We know those of our own release alone,
    /// so a project that brings a dump gets a warning.
    pub fn by_behaviour(&self, mut problem: Diagnostic) -> Diagnostic {
        let Some(ShapeSource::Dump { file }) = self.origin() else {
            return self.with_origin(problem);
        };
        problem.severity = Severity::Warning;
        problem.note(format!(
            "this holds for the release that scaffold knows; {file} does not say"
        ))
    }

    fn may_run_other_than(&self, version: &str) -> bool {
        let provider = self.resource_type.provider();
        let mut providers = self.stack.providers.iter();
        let settings = providers.find(|pair| &*pair.key == provider);
        let constraint = settings.and_then(|pair| pair.value.text_of("version"));
        constraint.is_none_or(|constraint| !model::ends_at(constraint, version))
    }
}
