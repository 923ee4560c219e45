//! Turns links into addresses. A value that crosses modules gets an output and a variable of its
//! own, so that no module call needs `depends_on`. One from a needed stack comes out of its state.

use std::cell::Cell;

use super::draft::{Draft, Part, Remote, Wire};
use super::part_names::{self, Reached};
use super::{remote_state, settings};
use crate::diagnostic::{Code, Diagnostics, error};
use crate::hcl::{Block, LINK_END, LINK_START, Statement};
use crate::lock::Offer;
use crate::model::{Borrowed, Miss, link_code, split_link};
use crate::names::snake_case;
use crate::source::Span;
use crate::yaml::{Node, Type, Value};
use crate::{kinds, providers};

/// A block that holds links.
struct User<'a> {
    /// `None` in the root.
    place: Option<usize>,
    /// One of its links has led to a secret outside its own module.
    reads_secret: Cell<bool>,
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
            reads_secret: Cell::default(),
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
            reads_secret: Cell::default(),
            written: &pair.value,
            key: pair.span,
        };
        connect_block(draft, &mut block, &user, diagnostics);
        if user.reads_secret.get() {
            settings::mark_sensitive(&mut block, &pair.value, diagnostics);
        }
        draft.outputs[index] = block;
    }
}

/// Providers and their checks stand in the root, and link only to needed stacks.
pub(super) fn connect_providers(draft: &mut Draft, diagnostics: &mut Diagnostics) {
    let stack = draft.stack;
    if stack.borrowed.is_empty() {
        return;
    }
    let mut providers = std::mem::take(&mut draft.providers);
    let mut checks = std::mem::take(&mut draft.checks);
    let accounts = stack.provider_args.values().chain(stack.projects.values());
    let further = stack.providers.iter().map(|pair| &pair.value);
    let user = User {
        place: None,
        reads_secret: Cell::default(),
        written: &Node::from(accounts.chain(further).collect::<Vec<_>>()),
        key: stack.span,
    };
    let configured = providers.iter_mut().filter_map(|it| it.block.as_mut());
    for block in configured.chain(&mut checks) {
        connect_block(draft, block, &user, diagnostics);
    }
    draft.providers = providers;
    draft.checks = checks;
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
    for statement in &mut block.body {
        match statement {
            Statement::Block(nested) => connect_block(draft, nested, user, diagnostics),
            Statement::Argument { name, code } if code.contains(LINK_START) => {
                *code = connected(draft, code, name == "depends_on", user, diagnostics).into();
            }
            Statement::Argument { .. } | Statement::Comment(_) | Statement::Blank => {}
        }
    }
}

fn connected(
    draft: &mut Draft,
    code: &str,
    only_waits: bool,
    user: &User,
    diagnostics: &mut Diagnostics,
) -> String {
    let (mut done, mut rest) = (String::new(), code);
    // The copies that a `*` lists fail alike, and are reported once.
    let mut missed = None;
    while let Some(link) = split_link(rest) {
        let item = draft.stack.linked(link.item);
        let code_for_link = kinds::definition(&item.kind.name).code_for_link;
        if let Some(other) = code_for_link(item, link.item, &link.path) {
            done += link.before;
            done += &connected(draft, &other, only_waits, user, diagnostics);
            rest = link.after;
            continue;
        }
        let resolved = match draft.stack.borrowed_by(link.item) {
            Some(borrowed) => read(draft, borrowed, &link.path, only_waits, user),
            None => resolve(draft, link.item, &link.path, user),
        };
        let resolved = resolved.unwrap_or_else(|miss| {
            let wanted = Some((draft.stack.linked(link.item).span, link.path.clone()));
            if missed != wanted && matches!(miss, Miss::Problem(_)) {
                let span = link_span(user.written, link.item, Some(&link.path));
                miss.at(span.unwrap_or(user.key)).report(diagnostics);
                missed = wanted;
            }
            "null".to_owned()
        });
        done.extend([link.before, &resolved]);
        rest = link.after;
    }
    done + rest
}

/// The code by which the user reads `path` of an item.
fn resolve(draft: &mut Draft, item: usize, path: &str, user: &User) -> Result<String, Miss> {
    let Reached { part, attributes } = part_names::follow(draft, item, path)?;
    let part = &draft.parts[part];
    let owner = draft.item_of(part);
    let code = traversal(part, attributes);
    if user.place == Some(owner.place) {
        return Ok(code);
    }

    let is_secret = part.is_secret(&draft.stack.shapes, attributes);
    user.reads_secret.update(|so_far| so_far || is_secret);
    let wire = Wire {
        place: owner.place,
        output: output_name(draft, part, attributes),
    };
    // To mark a whole resource would make a secret of its other attributes.
    if is_secret && !attributes.is_empty() {
        draft.modules[wire.place]
            .secret_exports
            .insert(wire.output.clone());
    }
    lay(draft, wire, code, user.place)
}

/// The same for an item of a needed stack.
fn read(
    draft: &mut Draft,
    borrowed: &Borrowed,
    path: &str,
    only_waits: bool,
    user: &User,
) -> Result<String, Miss> {
    let remote = remote(draft, borrowed, path, only_waits)?;
    user.reads_secret
        .update(|so_far| so_far || remote.offer.secret);
    let lender = &draft.stack.needs[remote.need].key;
    let variable = format!("{}_{}", snake_case(lender), remote.output);
    let in_root = remote_state::code_of_read(lender, &remote.output, &remote.offer);
    let earlier = draft.remotes.get(&variable);
    let is_taken = earlier.is_some_and(|it| it.need != remote.need || it.offer != remote.offer)
        || draft.variables.contains_key(&variable)
        || user
            .place
            .is_some_and(|place| draft.modules[place].inputs.contains_key(&variable));
    if is_taken {
        return Err(taken(&variable));
    }
    draft.remotes.insert(variable.clone(), remote);
    let Some(place) = user.place else {
        return Ok(in_root);
    };
    draft.modules[place].remotes.insert(variable.clone());
    Ok(format!("var.{variable}"))
}

fn remote(
    draft: &Draft,
    borrowed: &Borrowed,
    path: &str,
    only_waits: bool,
) -> Result<Remote, Miss> {
    let mut needs = draft.stack.needs.iter();
    let need = needs.position(|need| need.stack == borrowed.stack);
    let need = need.ok_or(Miss::AlreadyReported)?;
    let lender = &draft.needed[need];
    let reached = part_names::follow(lender, borrowed.index, path)?;
    let part = &lender.parts[reached.part];
    // To wait for a resource, it is enough that its ID has reached the state.
    let attributes = match reached.attributes {
        "" if only_waits && !part.is_module_call() => "id",
        attributes => attributes,
    };
    let module = &lender.stack.places[lender.item_of(part).place].module;
    let code = traversal(part, attributes);
    let is_identifier = names_object(attributes);
    // The engine refuses an unmarked output that holds a secret, so what may be one is marked.
    let is_unknown = part.is_module_call()
        || lender
            .stack
            .shapes
            .get(part.mode(), &part.resource_type())
            .is_none()
            && providers::find(&part.resource_type()).is_none();
    Ok(Remote {
        need,
        part: reached.part,
        output: format!("{module}_{}", output_name(lender, part, attributes)),
        offer: Offer {
            address: lender.address_of(part),
            attributes: code[part.address.len()..].to_owned(),
            secret: part.is_secret(&lender.stack.shapes, attributes)
                || (is_unknown && !is_identifier),
            wrapped: !is_identifier,
        },
        code,
    })
}

/// Whether attributes end in an ID or a name, which is neither null nor secret.
fn names_object(attributes: &str) -> bool {
    let last_word = attributes.rsplit(['.', '_']).next();
    matches!(last_word, Some("id" | "ids" | "name" | "crn"))
}

fn output_name(draft: &Draft, part: &Part, attributes: &str) -> String {
    let kind = &draft.item_of(part).kind.part;
    snake_case(&format!("{kind}_{}_{attributes}", part.block.name())).into()
}

fn taken(variable: &str) -> Miss {
    let message = format!("two values would both pass through `{variable}`");
    let problem = error(Code::NameClash, message);
    problem
        .help("rename one of the entries, or the variable")
        .into()
}

/// The part's address and the attributes, with a number among them as an index: `a.0.b` is `a[0].b`.
pub fn traversal(part: &Part, attributes: &str) -> String {
    let (names, indexing) = attributes.split_at(attributes.find('[').unwrap_or(attributes.len()));
    let mut code = String::with_capacity(part.address.len() + attributes.len() + 2) + &part.address;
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
        || draft.variables.contains_key(&variable)
        || draft.remotes.contains_key(&variable);
    if is_taken {
        return Err(taken(&variable));
    }
    Ok(match to {
        Some(_) => format!("var.{variable}"),
        None => format!("module.{source}.{output}"),
    })
}
