//! The templates of a new project's files, in `templates/new`.

use include_dir::{Dir, include_dir};
use serde_json::Value;
use tera::{Context, Tera};

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/templates/new");

pub(super) fn text(name: &str) -> &'static str {
    let text = FILES.get_file(name).and_then(|file| file.contents_utf8());
    text.expect("the template is built in")
}

pub(super) fn render(name: &str, context: &Value) -> String {
    let context = Context::from_serialize(context).expect("the context is a map");
    Tera::one_off(text(name), &context, false).expect("the built-in template fits its context")
}
