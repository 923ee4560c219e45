//! Turns links into addresses. A value that crosses modules gets an output and a variable of its
//! own, so that no module call needs `depends_on`.

use heck::ToSnakeCase;

use super::draft::{Draft, Part, Wire};
use super::part_names::{self, Reached};
use super::settings;
use crate::diagnostic::{Code, Diagnostics, error};
use crate::hcl::{Block, LINK_END, LINK_START};
use crate::model::{Miss, link_code, split_link};
use crate::source::Span;
use crate::yaml::{Node, Type, Value};

/// A block that holds links.
struct User<'a> {
    /// `None` in the root.
    place: Option<usize>,
    may_hold_secrets: bool,
    /// The values that the block was made from, and the key above them. For errors.
    written: &'a Node,
    key: Span,
}

pub(super) fn connect(draft: &mut Draft, diagnostics: &mut Diagnostics) {
    let stack = draft.stack;
    for index in 0..draft.parts.len() {
        if !holds_link(&draft.parts[index].block) {
            continue;
        }
        let item = draft.item_of(&draft.parts[index]);
        let user = User {
            place: Some(item.place),
            may_hold_secrets: true,
            written: &item.fields,
            key: item.span,
        };
        // A link may lead to this very block, whose labels are then read. So only its body is taken out.
        let mut block = Block {
            body: std::mem::take(&mut draft.parts[index].block.body),
            ..Block::default()
        };
        connect_block(draft, &mut block, &user, diagnostics);
        draft.parts[index].block.body = block.body;
    }
    for (index, pair) in stack.outputs.iter().enumerate() {
        let mut block = std::mem::take(&mut draft.outputs[index]);
        let user = User {
            place: None,
            may_hold_secrets: block.get("sensitive") == Some("true"),
            written: &pair.value,
            key: pair.span,
        };
        connect_block(draft, &mut block, &user, diagnostics);
        draft.outputs[index] = block;
    }
}

/// Where `fields` name an item, by this path or with `None` by any. For errors.
pub(super) fn link_span(fields: &Node, item: usize, path: Option<&str>) -> Option<Span> {
    let code = link_code(item, path.unwrap_or_default());
    let wanted = match path {
        Some(_) => &code,
        None => code.trim_end_matches(LINK_END),
    };
    let found = fields.find(&mut |node| match &node.value {
        Value::Scalar(_, Type::Link(linked)) => *linked == item,
        Value::Scalar(code, Type::Code) => code.contains(wanted),
        _ => false,
    });
    found.map(|node| node.span)
}

fn holds_link(block: &Block) -> bool {
    let mut is_linked = false;
    block.each_code(&mut |code| is_linked |= code.contains(LINK_START));
    is_linked
}

fn connect_block(draft: &mut Draft, block: &mut Block, user: &User, diagnostics: &mut Diagnostics) {
    block.each_code_mut(&mut |code| {
        while let Some(link) = split_link(code) {
            let resolved = resolve(draft, link.item, &link.path, user).unwrap_or_else(|miss| {
                let span = link_span(user.written, link.item, Some(&link.path));
                miss.at(span.unwrap_or(user.key)).report(diagnostics);
                "null".to_owned()
            });
            *code = [link.before, &resolved, link.after].concat();
        }
    });
}

/// The code by which the user reads `path` of an item.
fn resolve(draft: &mut Draft, item: usize, path: &str, user: &User) -> Result<String, Miss> {
    let Reached { part, attributes } = part_names::follow(draft, item, path)?;
    let part = &draft.parts[part];
    if !user.may_hold_secrets && part.is_secret(attributes) {
        return Err(settings::unmarked_secret().into());
    }
    let owner = draft.item_of(part);
    let code = traversal(part, attributes);
    if user.place == Some(owner.place) {
        return Ok(code);
    }
    let output = format!("{}_{}_{attributes}", owner.kind.part, part.block.name());
    let wire = Wire {
        place: owner.place,
        output: output.to_snake_case(),
    };
    lay(draft, wire, code, user.place)
}

/// The part's address and the attributes, with a number among them as an index: `a.0.b` is `a[0].b`.
pub fn traversal(part: &Part, attributes: &str) -> String {
    let (names, indexing) = attributes.split_at(attributes.find('[').unwrap_or(attributes.len()));
    let mut code = part.address.clone();
    for name in names.split_terminator('.') {
        if name.parse::<u32>().is_ok() {
            code.extend(["[", name, "]"]);
        } else {
            code.extend([".", name]);
        }
    }
    code + indexing
}

/// Leads `code` out of its module, and into the one at `to` or the root. Returns its code there.
fn lay(draft: &mut Draft, wire: Wire, code: String, to: Option<usize>) -> Result<String, Miss> {
    let Wire { place, output } = wire.clone();
    let source = &draft.stack.places[place].module;
    let variable = format!("{source}_{output}");
    let exported = draft.modules[place]
        .exports
        .insert(output.clone(), code.clone());
    let passed = to.and_then(|to| draft.modules[to].inputs.insert(variable.clone(), wire));
    let is_taken = exported.is_some_and(|other| other != code)
        || passed.is_some_and(|other| other.place != place)
        || draft.variables.contains_key(&variable);
    if is_taken {
        let message = format!("two values would both pass through `{variable}`");
        let problem = error(Code::NameClash, message);
        return Err(problem
            .help("rename one of the entries, or the variable")
            .into());
    }
    Ok(match to {
        Some(_) => format!("var.{variable}"),
        None => format!("module.{source}.{output}"),
    })
}
