//! The model as Terraform, in two steps with the lock between them.
//!
//! [`Renderer::draft`] runs the templates and reads their output back as blocks. Regeneration
//! compares those with the lock. [`Renderer::files`] then adds what depends on the outcome
//! (lifecycle rules, history) and prints. So the lock always describes the code that is written.

mod aliases;
mod ansible;
mod credentials;
mod draft;
mod drafts;
mod environment;
mod files;
mod filters;
mod given_ids;
mod graph;
mod guard;
mod history;
mod import_ids;
mod imports;
mod json_arguments;
mod lifecycle;
mod module;
mod needed;
mod part_names;
mod parts;
mod providers;
mod raw;
mod readme;
mod remote_state;
mod renderer;
mod root;
mod routes;
mod settings;
mod templates;
mod value;
mod wires;

pub use draft::{Draft, Part, Provider, Referent, Remote, Role};
pub use drafts::Drafts;
pub use environment::environment;
pub use files::{HEADER_START, is_generated};
pub use lifecycle::{ignored, ignored_in_one_block};
pub use part_names::{Reached, follow};
pub use remote_state::{code_of_read, configures};
pub use renderer::Renderer;
pub use templates::{TEMPLATE_FOLDER, built_in_templates};
pub use wires::traversal;
