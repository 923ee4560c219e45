//! The binary, run as a user would. These need nothing but Rust and git.

mod add;
#[path = "../inventories.rs"]
mod inventories;
#[path = "../person.rs"]
mod person;
#[path = "../project.rs"]
mod project;
mod region_values;
#[path = "../texts.rs"]
mod texts;
mod twin;

mod account;
mod adopt;
mod backends;
mod docs;
mod engine;
mod environments;
mod examples;
mod failures;
mod files;
mod golden;
mod hazards;
mod ibm;
mod import;
mod input;
mod interrupted;
mod layer_edits;
mod layer_guards;
mod layer_model;
mod layers;
mod local_state;
mod look_up;
mod mistakes;
mod needs;
mod new;
mod new_from;
mod ovh;
mod provider_schemas;
mod random_edits;
mod raw;
mod regeneration;
mod region;
mod rename;
mod rendering;
mod show;
mod stored;
mod templates;
mod unknown_plans;
mod validate;
mod wizard;
