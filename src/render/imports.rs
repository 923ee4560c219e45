//! Decides which parts are imported, and reports what is imported twice or only in part.

use std::collections::HashMap;

use super::draft::{Draft, Part, Role};
use super::given_ids::{GivenId, GivenIds, NEW};
use super::import_ids;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, list, warning};
use crate::model::Item;
use crate::names::{PlaceId, ResourceType};
use crate::source::Span;

/// The objects imported so far, in any stack.
#[derive(Default)]
pub(super) struct Imported(HashMap<CloudObject, Importer>);

#[derive(PartialEq, Eq, Hash)]
struct CloudObject {
    resource_type: ResourceType,
    /// Set where the ID is a name, since that names an object only at its own site.
    place: Option<PlaceId>,
    id: String,
}

struct Importer {
    /// Its stack and address, for a message.
    name: String,
    span: Span,
}

pub(super) fn resolve(draft: &mut Draft, diagnostics: &mut Diagnostics) {
    let given = GivenIds::read(draft, diagnostics);
    for (index, id) in given.ids() {
        draft.parts[index].given_id = Some(id.to_owned());
    }
    for (index, item) in draft.stack.items.iter().enumerate() {
        if let Some(import) = item.fields.pair("import") {
            resolve_item(draft, index, import.span, &given, diagnostics);
        }
    }
}

/// `key` is where the item says `import`.
fn resolve_item(
    draft: &mut Draft,
    item: usize,
    key: Span,
    given: &GivenIds,
    diagnostics: &mut Diagnostics,
) {
    let whole = draft.stack.whole_of(item);
    let is_adopted = imports_main_part(draft, item)
        || whole.is_some_and(|whole| imports_main_part(draft, whole));
    let mut created = Vec::new();
    for index in draft.parts_of(item) {
        let part = &draft.parts[index];
        if part.role != Role::Managed {
            continue;
        }
        let (id, span) = match given.of(index) {
            Some(GivenId::Id(id, span)) => match import_ids::from_given(draft, part, id) {
                Ok(id) => (id, span),
                Err(problem) => {
                    diagnostics.push(problem.at(span));
                    continue;
                }
            },
            None if is_adopted => match import_ids::from_other_imports(draft, part) {
                Some(id) => (id, key),
                None => {
                    if part.rule().import.is_some() {
                        created.push(part.name.clone());
                    }
                    continue;
                }
            },
            Some(GivenId::New) | None => continue,
        };
        draft.imports.push((index, span));
        draft.parts[index].import = Some(id);
    }
    if !created.is_empty() {
        diagnostics.push(incomplete(&draft.stack.items[item], &created).at(key));
    }
}

fn imports_main_part(draft: &Draft, item: usize) -> bool {
    let mut parts = draft.parts[draft.parts_of(item)].iter();
    parts.any(|part| part.is_main() && part.given_id.is_some())
}

/// `created` names at least one part.
fn incomplete(item: &Item, created: &[String]) -> Diagnostic {
    let message = format!(
        "`{}` is imported, but {} would be created",
        item.entry(),
        list(created)
    );
    let (main, first) = (&item.kind.part, &created[0]);
    warning(Code::ImportIncomplete, message).help(format!(
        "name the parts, as in `import: {{{main}: ID, {first}: ID}}`; `{first}: {NEW}` confirms a new one"
    ))
}

impl Imported {
    pub fn add_all(&mut self, draft: &Draft, diagnostics: &mut Diagnostics) {
        for &(index, span) in &draft.imports {
            let part = &draft.parts[index];
            self.add(
                draft,
                part,
                part.import.as_deref().unwrap_or_default(),
                span,
                diagnostics,
            );
        }
    }

    fn add(
        &mut self,
        draft: &Draft,
        part: &Part,
        id: &str,
        span: Span,
        diagnostics: &mut Diagnostics,
    ) {
        let import = part.rule().import.as_ref();
        let is_name = import.is_none_or(|import| import.is.is_some() && import.id.is_none());
        let place = &draft.stack.places[draft.item_of(part).place];
        let object = CloudObject {
            resource_type: part.resource_type(),
            place: is_name.then(|| place.id.clone()),
            id: id.to_owned(),
        };
        let name = format!("{}:{}", draft.stack.key, draft.address_of(part));
        let importer = Importer {
            name: name.clone(),
            span,
        };
        if let Some(other) = self.0.insert(object, importer) {
            let message = format!("`{id}` would be imported twice");
            let problem = error(Code::DuplicateImport, message)
                .at(span)
                .label(other.span, "also here")
                .note(format!("as {} and as {name}", other.name))
                .help("give an ID for each site or copy: `import: {SITE: ID}`");
            diagnostics.push(problem);
        }
    }
}
