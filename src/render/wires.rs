//! Turns links into addresses. A value that crosses modules gets an output and a variable of its
//! own, so that no module call needs `depends_on`.

use heck::ToSnakeCase;

use super::draft::Wire;
use super::{Draft, Role, raw, settings};
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, nearest};
use crate::hcl::{Block, LINK_START};
use crate::model::{link_code, split_link};
use crate::source::Span;
use crate::yaml::{Node, Type, Value};

pub(super) fn connect(draft: &mut Draft, diagnostics: &mut Diagnostics) {
    let stack = draft.stack;
    for index in 0..draft.parts.len() {
        let item = &stack.items[draft.parts[index].item];
        let mut is_linked = false;
        draft.parts[index]
            .block
            .each_code(&mut |code| is_linked |= code.contains(LINK_START));
        if !is_linked {
            continue;
        }
        // Resolving reads the names of the other blocks, so only the body is taken out.
        let mut block = Block {
            body: std::mem::take(&mut draft.parts[index].block.body),
            ..Block::default()
        };
        connect_block(
            draft,
            &mut block,
            Some(item.place),
            (&item.fields, item.span),
            diagnostics,
        );
        draft.parts[index].block.body = block.body;
    }
    for (index, pair) in stack.outputs.iter().enumerate() {
        let mut block = draft.outputs[index].clone();
        connect_block(
            draft,
            &mut block,
            None,
            (&pair.value, pair.span),
            diagnostics,
        );
        draft.outputs[index] = block;
    }
}

/// Where `fields` name an item, for errors.
pub(super) fn link_span(fields: &Node, item: usize, path: Option<&str>) -> Option<Span> {
    let code = link_code(item, path.unwrap_or_default());
    let wanted = if path.is_some() {
        &code[..]
    } else {
        &code[..code.len() - 1]
    };
    let mut names_it = |node: &Node| {
        node.link() == Some(item)
            || matches!(&node.value, Value::Scalar(code, Type::Code) if code.contains(wanted))
    };
    fields.find(&mut names_it).map(|node| node.span)
}

/// `from` is the block's place, or `None` for the root. `written` is what the block came from.
fn connect_block(
    draft: &mut Draft,
    block: &mut Block,
    from: Option<usize>,
    written: (&Node, Span),
    diagnostics: &mut Diagnostics,
) {
    let may_hold_secrets = from.is_some() || block.get("sensitive") == Some("true");
    block.each_code_mut(&mut |code| {
        while let Some((before, item, path, after)) = split_link(code) {
            let address =
                address(draft, item, &path, from, may_hold_secrets).unwrap_or_else(|problem| {
                    let span = link_span(written.0, item, Some(&path)).unwrap_or(written.1);
                    diagnostics.extend(problem.map(|problem| problem.at(span)));
                    "null".to_owned()
                });
            *code = [before, &address, after].concat();
        }
    });
}

fn address(
    draft: &mut Draft,
    item: usize,
    path: &str,
    from: Option<usize>,
    may_hold_secrets: bool,
) -> Result<String, Option<Box<Diagnostic>>> {
    let (part, attributes) = target(draft, item, path)?;
    let (part, stack) = (&draft.parts[part], draft.stack);
    let owner = draft.item_of(part);
    if !may_hold_secrets
        && part
            .rule()
            .secrets
            .iter()
            .any(|secret| attributes.is_empty() || attributes.starts_with(secret))
    {
        return Err(Some(settings::unmarked_secret().into()));
    }
    let step = |name: &str| {
        if name.parse::<u32>().is_ok() {
            format!("[{name}]")
        } else {
            format!(".{name}")
        }
    };
    let (names, indices) = attributes.split_at(attributes.find('[').unwrap_or(attributes.len()));
    let code = format!(
        "{}{}{indices}",
        part.address,
        names.split_terminator('.').map(step).collect::<String>()
    );
    if from == Some(owner.place) {
        return Ok(code);
    }
    let output = format!("{}_{}_{attributes}", owner.kind.part, part.block.name()).to_snake_case();
    let source = &stack.places[owner.place].module;
    let variable = format!("{source}_{output}");
    let exported = draft.modules[owner.place]
        .exports
        .insert(output.clone(), code.clone());
    let wire = Wire {
        place: owner.place,
        output: output.clone(),
    };
    let wired = from.and_then(|from| draft.modules[from].inputs.insert(variable.clone(), wire));
    if exported.is_some_and(|other| other != code)
        || wired.is_some_and(|other| other.place != owner.place)
        || draft.variables.contains_key(&variable)
    {
        let problem = error(
            Code::NameClash,
            format!("two values would both pass through `{variable}`"),
        );
        return Err(Some(
            problem
                .help("rename one of the entries, or the variable")
                .into(),
        ));
    }
    Ok(if from.is_some() {
        format!("var.{variable}")
    } else {
        format!("module.{source}.{output}")
    })
}

/// The part that a path starts with, or else the main resource, and the attributes that follow.
fn target<'a>(
    draft: &Draft,
    index: usize,
    path: &'a str,
) -> Result<(usize, &'a str), Option<Box<Diagnostic>>> {
    let item = &draft.stack.items[index];
    let (first, rest) = path.split_once('.').unwrap_or((path, ""));
    let own = draft.parts_of(index);
    let find = |index: usize, name: &str| {
        let range = draft.parts_of(index);
        raw::find(&draft.parts[range.clone()], item, name).map(|at| range.start + at)
    };
    // A spanning entry's main resource belongs to its item for the account.
    let main = || find(index, "").or_else(|| find(draft.stack.whole_of(index)?, ""));
    let wanted = first.to_snake_case();
    let named = own
        .clone()
        .any(|at| draft.parts[at].role != Role::Output && draft.parts[at].name == wanted);
    if let Some(part) = named
        .then(|| find(index, first))
        .flatten()
        .filter(|_| !first.is_empty())
    {
        return Ok((part, rest));
    }
    let names = own
        .clone()
        .map(|at| &draft.parts[at])
        .filter(|part| part.role != Role::Output && !part.name.is_empty());
    let is_misspelt = || nearest(first, names.clone().map(|part| part.name.as_str())).is_some();
    // Attributes of attributes are lists, so `a.b` is a part that is not there.
    let is_missing_part = rest.starts_with(|c: char| c.is_ascii_alphabetic())
        && !first.contains('[')
        && (is_misspelt() || rest == "id");
    let is_unrendered = |item: usize| draft.parts_of(item).is_empty();
    match main() {
        Some(part) if !is_missing_part || draft.parts[part].block.kind == "module" => {
            Ok((part, path))
        }
        _ if item.is_broken
            || draft
                .stack
                .whole_of(index)
                .map_or(own.is_empty(), is_unrendered) =>
        {
            Err(None)
        }
        _ => {
            let problem = error(
                Code::UnknownPart,
                format!("`{}` has no part `{first}`", item.entry()),
            );
            Err(Some(
                problem
                    .suggest(first, names.map(|part| part.name.as_str()))
                    .into(),
            ))
        }
    }
}
