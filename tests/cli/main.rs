//! The binary, run as a user would. These need nothing but Rust and git.

#[path = "../git.rs"]
mod git;
#[path = "../inventories.rs"]
mod inventories;
#[path = "../person.rs"]
mod person;
#[path = "../project.rs"]
mod project;
#[path = "../texts.rs"]
mod texts;

mod account;
mod add;
mod adopt;
mod adopt_any_type;
mod adopt_recipes;
mod adopt_refusals;
mod ansible;
mod backends;
mod bound_edits;
mod ci_job;
mod cluster;
mod cluster_edits;
mod docs;
mod engine;
mod environments;
mod every_copy;
mod examples;
mod failures;
mod files;
mod golden;
mod guard;
mod hazards;
mod ibm;
mod import;
mod input;
mod interrupted;
mod json_values;
mod layer_edits;
mod layer_guards;
mod layer_model;
mod layers;
mod limits;
mod local_state;
mod look_up;
mod mistakes;
mod moves;
mod needs;
mod new;
mod new_from;
mod ovh;
mod ovh_adopt;
mod ovh_edits;
mod ovh_lifecycle;
mod ovh_mistakes;
mod ovh_older_subnet;
mod ovh_pools;
mod ovh_projects;
mod ovh_users;
mod provider_schemas;
mod random_edits;
mod raw;
mod regeneration;
mod region;
mod region_values;
mod removals;
mod rename;
mod rendering;
mod resource_types;
mod settling;
mod show;
mod stored;
mod team;
mod templates;
mod threads;
mod twin;
mod unknown_plans;
mod validate;
mod wizard;
