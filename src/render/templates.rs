//! The built-in templates, and those of the project that replace them.

use std::collections::{BTreeMap, HashMap};
use std::io;
use std::sync::OnceLock;

use include_dir::{Dir, File, include_dir};
use tera::{Context, Tera, TeraResult};

use super::filters;
use crate::diagnostic::{Code, Diagnostic, Diagnostics, error, leak, warning};
use crate::folder::Folder;
use crate::hcl::{self, Block};
use crate::source::Span;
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
    /// The built-in ones, each parsed when it is first used, since a run needs few of them.
    built_in: HashMap<&'static str, OnceLock<Tera>>,
    /// All of them, if the project has any of its own. Their mistakes must show at once.
    with_own: Option<Tera>,
    overridden: Vec<String>,
}

impl Templates {
    pub fn load(folder: &dyn Folder, diagnostics: &mut Diagnostics) -> Option<Self> {
        let own = match read_own(folder) {
            Ok(own) => own,
            Err(cause) => {
                diagnostics.push(error(Code::UnreadableFile, format!("cannot read {cause}")));
                return None;
            }
        };
        check_own(&own, diagnostics);
        let kept = built_in_templates().filter(|(name, _)| !own.contains_key(*name));
        let kept: Vec<(&str, &str)> = kept.collect();
        let all = kept
            .into_iter()
            .chain(own.iter().map(|(name, text)| (&**name, &**text)));
        let with_own = match (!own.is_empty()).then(|| parse(all)).transpose() {
            Ok(with_own) => with_own,
            Err(cause) => {
                let message = format!("a template in {TEMPLATE_FOLDER}/ does not load");
                diagnostics
                    .push(error(Code::Template, message).note(secret::mask(&cause.to_string())));
                return None;
            }
        };
        Some(Self {
            built_in: built_in_templates()
                .map(|(name, _)| (name, OnceLock::new()))
                .collect(),
            with_own,
            overridden: own.into_keys().collect(),
        })
    }

    fn holding(&self, name: &str) -> &Tera {
        let with_includes = || {
            let own = built_in_templates().find(|(known, _)| *known == name);
            let text = own.map_or("", |(_, text)| text);
            let included = built_in_templates().filter(|(other, _)| text.contains(other));
            parse(included.chain(own)).expect("the built-in templates parse")
        };
        self.with_own
            .as_ref()
            .unwrap_or_else(|| self.built_in[name].get_or_init(with_includes))
    }

    pub fn text(&self, name: &str, context: &Context) -> Result<String, Box<Diagnostic>> {
        let mut text = Bounded(Vec::with_capacity(4 << 10));
        let result = self.holding(name).render_to(name, context, &mut text);
        if text.is_full() {
            let cause = format!("it renders more than {} MiB", limits::FILE_BYTES >> 20);
            return Err(fault(name, &cause));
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
            check_block(block, allowed).map_err(|cause| fault(name, &cause))?;
        }
        Ok(blocks)
    }
}

fn parse<'a>(templates: impl Iterator<Item = (&'a str, &'a str)>) -> TeraResult<Tera> {
    let mut tera = Tera::new();
    tera.autoescape_on([".tf.tera"]);
    tera.set_escape_fn(|text, out| out.write_all(hcl::quote(text).as_bytes()));
    filters::register(&mut tera);
    tera.add_raw_templates(templates)?;
    Ok(tera)
}

fn check_block(block: &Block, allowed: &[&str]) -> Result<(), String> {
    let kind = block.kind.as_str();
    if !allowed.contains(&kind) {
        let allowed = allowed.join(", ");
        return Err(format!(
            "it renders `{kind}`, but may only render {allowed}"
        ));
    }
    let labels = if matches!(kind, "resource" | "data") {
        2
    } else {
        1
    };
    if block.labels.len() != labels || !block.labels.iter().all(|label| hcl::is_identifier(label)) {
        return Err(format!("a `{kind}` block needs {labels} plain names"));
    }
    if block.get("count").or(block.get("for_each")).is_some() {
        let cause =
            "`count` and `for_each` hide addresses from the lock; use `copies` or a template loop";
        return Err(cause.to_owned());
    }
    Ok(())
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

/// The project's own templates, by their names within its folder for them.
fn read_own(folder: &dyn Folder) -> Result<BTreeMap<String, String>, String> {
    let paths = folder.find(TEMPLATE_FOLDER, "**/*.tera");
    let mut own = BTreeMap::new();
    for path in paths.map_err(|cause| format!("{TEMPLATE_FOLDER}: {cause}"))? {
        let text = folder
            .text(&path, limits::FILE_BYTES)
            .map_err(|cause| format!("{path}: {cause}"))?;
        let name = &path[TEMPLATE_FOLDER.len() + 1..];
        own.insert(name.to_owned(), text.replace("\r\n", "\n"));
    }
    Ok(own)
}

fn check_own(own: &BTreeMap<String, String>, diagnostics: &mut Diagnostics) {
    for (name, text) in own {
        let is_included = own.values().any(|other| other.contains(name.as_str()));
        if !is_included && built_in_templates().all(|(known, _)| known != name) {
            let message = format!("{TEMPLATE_FOLDER}/{name} overrides no built-in template");
            let known = built_in_templates().map(|(known, _)| known);
            diagnostics.push(warning(Code::Template, message).suggest(name, known));
        }
        if text.contains(secret::PRIVATE_KEY_LINE) {
            let problem = leak("a private key", Span::NONE);
            diagnostics.push(problem.note(format!("it is in {TEMPLATE_FOLDER}/{name}")));
        }
    }
}
