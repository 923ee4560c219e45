//! The built-in templates, and those of the project that replace them.

use std::io;

use include_dir::{Dir, File, include_dir};
use tera::{Context, Kwargs, State, Tera, TeraResult, Value};

use super::value;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, leak, warning};
use crate::folder::Folder;
use crate::hcl::{self, Block};
use crate::model::{link_code, split_link};
use crate::{limits, secret};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates");

/// Where a project keeps its own.
pub const TEMPLATE_FOLDER: &str = "templates";

/// The name and text of each template that a project can override.
pub fn built_in_templates() -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = ["kinds", "shared", "providers", "stack"]
        .into_iter()
        .filter_map(|name| FILES.get_dir(name))
        .flat_map(Dir::files);
    files.filter_map(|file: &'static File| Some((file.path().to_str()?, file.contents_utf8()?)))
}

pub struct Templates {
    tera: Tera,
    overridden: Vec<String>,
}

impl Templates {
    pub fn load(folder: &dyn Folder, diagnostics: &mut Diagnostics) -> Option<Self> {
        let own = overrides(folder, diagnostics)?;
        let mut tera = Tera::new();
        tera.autoescape_on([".tf.tera"]);
        tera.set_escape_fn(|text, out| out.write_all(hcl::quote(text).as_bytes()));
        tera.register_filter("hcl", |value: &Value, _: Kwargs, _: &State| {
            Value::safe_string(&value::to_hcl(value))
        });
        tera.register_filter("heredoc", heredoc);
        tera.register_filter("name", name);
        tera.register_filter("ref", |value: &Value, options: Kwargs, _: &State| {
            reference(value, options.must_get("to")?)
        });
        tera.register_filter("markdown", markdown);
        let kept =
            built_in_templates().filter(|(name, _)| own.iter().all(|(other, _)| other != name));
        let all = kept.map(|(name, text)| (name, text as &str)).chain(
            own.iter()
                .map(|(name, text)| (name.as_str(), text.as_str())),
        );
        if let Err(cause) = tera.add_raw_templates(all) {
            diagnostics.push(
                error(
                    Code::Template,
                    format!("a template in {TEMPLATE_FOLDER}/ does not load"),
                )
                .note(secret::mask(&cause.to_string())),
            );
            return None;
        }
        Some(Self {
            tera,
            overridden: own.into_iter().map(|(name, _)| name).collect(),
        })
    }

    pub fn text(&self, name: &str, context: &Context) -> Result<String, Box<Diagnostic>> {
        let mut text = Bounded(Vec::with_capacity(4 << 10));
        let result = self.tera.render_to(name, context, &mut text);
        if text.is_full() {
            return Err(fault(
                name,
                &format!("it renders more than {} MiB", limits::FILE_BYTES >> 20),
            ));
        }
        result.map_err(|cause| fault(name, &cause.to_string()))?;
        String::from_utf8(text.0).map_err(|cause| fault(name, &cause.to_string()))
    }

    /// The blocks that a template renders, which must be of the kinds allowed.
    pub fn blocks(
        &self,
        name: &str,
        context: &Context,
        allowed: &[&str],
    ) -> Result<Vec<Block>, Box<Diagnostic>> {
        let text = self.text(name, context)?;
        if self.overridden.iter().any(|own| own == name) {
            hcl::check(&text).map_err(|cause| fault(name, &cause))?;
        }
        let blocks = hcl::parse(&text).map_err(|cause| fault(name, &cause))?;
        for block in &blocks {
            let labels = if matches!(block.kind.as_str(), "resource" | "data") {
                2
            } else {
                1
            };
            if !allowed.contains(&block.kind.as_str()) {
                return Err(fault(
                    name,
                    &format!(
                        "it renders `{}`, but may only render {}",
                        block.kind,
                        allowed.join(", ")
                    ),
                ));
            } else if block.labels.len() != labels
                || !block.labels.iter().all(|label| hcl::is_identifier(label))
            {
                return Err(fault(
                    name,
                    &format!("a `{}` block needs {labels} plain names", block.kind),
                ));
            } else if block.get("count").or(block.get("for_each")).is_some() {
                return Err(fault(
                    name,
                    "`count` and `for_each` hide addresses from the lock; use `copies` or a template loop",
                ));
            }
        }
        Ok(blocks)
    }
}

/// Ends a template that would fill the memory.
struct Bounded(Vec<u8>);

impl Bounded {
    fn is_full(&self) -> bool {
        self.0.len() as u64 > limits::FILE_BYTES
    }
}

impl io::Write for Bounded {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.is_full() {
            Err(io::ErrorKind::FileTooLarge.into())
        } else {
            self.0.write(bytes)
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

fn fault(name: &str, cause: &str) -> Box<Diagnostic> {
    error(
        Code::Template,
        format!("{TEMPLATE_FOLDER}/{name} does not render"),
    )
    .note(secret::mask(cause))
    .into()
}

fn overrides(folder: &dyn Folder, diagnostics: &mut Diagnostics) -> Option<Vec<(String, String)>> {
    let read = |path: String| {
        let text = folder
            .text(&path, limits::FILE_BYTES)
            .map_err(|cause| format!("{path}: {cause}"))?;
        Ok((
            path[TEMPLATE_FOLDER.len() + 1..].to_owned(),
            text.replace("\r\n", "\n"),
        ))
    };
    let paths = folder
        .find(TEMPLATE_FOLDER, "**/*.tera")
        .map_err(|cause| format!("{TEMPLATE_FOLDER}: {cause}"));
    let own: Vec<(String, String)> =
        match paths.and_then(|paths| paths.into_iter().map(read).collect()) {
            Ok(own) => own,
            Err(cause) => {
                diagnostics.push(error(Code::UnreadableFile, format!("cannot read {cause}")));
                return None;
            }
        };
    for (name, text) in &own {
        let is_included = own.iter().any(|(_, other)| other.contains(name.as_str()));
        if !is_included && built_in_templates().all(|(known, _)| known != name) {
            let problem = warning(
                Code::Template,
                format!("{TEMPLATE_FOLDER}/{name} overrides no built-in template"),
            );
            diagnostics.push(problem.suggest(name, built_in_templates().map(|(known, _)| known)));
        }
        if text.contains("PRIVATE KEY-----") {
            diagnostics.push(
                leak("a private key", crate::source::Span::NONE)
                    .note(format!("it is in {TEMPLATE_FOLDER}/{name}")),
            );
        }
    }
    Some(own)
}

/// Lines of text as a heredoc where that is exact; only for the whole value of an argument.
fn heredoc(value: &Value, _: Kwargs, _: &State) -> Value {
    let text = value.as_str().filter(|_| !value.is_safe());
    Value::safe_string(
        &text
            .and_then(hcl::heredoc)
            .unwrap_or_else(|| value::to_hcl(value)),
    )
}

/// Text as part of a name, unquoted.
fn name(text: &str, _: Kwargs, _: &State) -> TeraResult<Value> {
    match text.is_empty() || hcl::is_word(text) {
        true => Ok(Value::safe_string(text)),
        false => Err(tera::Error::message(
            "`name` takes only letters, digits, `-` and `_`",
        )),
    }
}

/// `[PART.]ATTRIBUTE` of the entry that a key names, or of each in a list.
fn reference(value: &Value, path: &str) -> TeraResult<Value> {
    if let Some(items) = value.as_array() {
        return items
            .iter()
            .map(|item| reference(item, path))
            .collect::<TeraResult<Vec<_>>>()
            .map(Value::from);
    }
    let link = value
        .as_str()
        .filter(|_| value.is_safe())
        .and_then(split_link);
    let (_, item, ..) =
        link.ok_or_else(|| tera::Error::message("`ref` takes a field that names another entry"))?;
    Ok(Value::safe_string(&link_code(item, path)))
}

fn markdown(text: &str, _: Kwargs, _: &State) -> String {
    let escaped = text.chars().flat_map(|c| match c {
        '\\' | '`' | '*' | '_' | '[' | ']' | '<' | '>' | '|' | '&' | '~' | '#' => {
            [Some('\\'), Some(c)]
        }
        _ => [None, Some(if c.is_control() { ' ' } else { c })],
    });
    escaped.flatten().collect()
}
