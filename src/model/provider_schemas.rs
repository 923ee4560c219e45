//! Reads the schema dumps that `provider_schemas` lists.

use crate::diagnostic::{Code, Diagnostic, Diagnostics, error};
use crate::folder::{self, Folder};
use crate::limits;
use crate::providers::Shapes;
use crate::yaml::Node;

/// `None` if one cannot be used, since all that it declares would seem to be unknown.
pub fn shapes(root: &Node, folder: &dyn Folder, diagnostics: &mut Diagnostics) -> Option<Shapes> {
    let mut shapes = Shapes::default();
    let mut bytes_left = limits::SCHEMA_BYTES;
    let listed = root.one_or_many_of("provider_schemas");
    for node in listed {
        let path = folder::beside("", node.text()?);
        if let Err(problem) = add(&mut shapes, &path, folder, &mut bytes_left) {
            diagnostics.push(problem.at(node.span));
            return None;
        }
    }
    Some(shapes)
}

fn add(
    shapes: &mut Shapes,
    path: &str,
    folder: &dyn Folder,
    bytes_left: &mut u64,
) -> Result<(), Box<Diagnostic>> {
    const HOW: &str = "make it with `tofu providers schema -json > FILE`, in a root with only the providers that you need";
    let text = folder.text(path, limits::SCHEMA_BYTES).map_err(|cause| {
        error(Code::UnreadableFile, format!("cannot read {path}: {cause}")).help(HOW)
    })?;
    *bytes_left = bytes_left.checked_sub(text.len() as u64).ok_or_else(|| {
        let limit = limits::SCHEMA_BYTES >> 20;
        let message = format!("with {path}, the schema files are larger than {limit} MiB in all");
        error(Code::OverLimit, message).help(HOW)
    })?;
    shapes.add_dump(path, &text).map_err(|cause| {
        let message = format!("{path} is not a dump of providers' schemas: {cause}");
        error(Code::SchemaFile, message).help(HOW).into()
    })
}
