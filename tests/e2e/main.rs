//! Generated code, run by real engines. See docs/testing.md.

#[path = "../git.rs"]
mod git;
#[path = "../inventories.rs"]
mod inventories;
#[path = "../person.rs"]
mod person;
#[path = "../project.rs"]
mod project;
mod support;
#[path = "../texts.rs"]
mod texts;

mod adopt;
mod ansible;
mod bound_edits;
mod cases;
mod ci_job;
mod cluster;
mod editor;
mod estate;
mod examples;
mod forecast;
mod git_model;
mod hazards;
mod history;
mod ibm;
mod imported;
mod layer_model;
mod layers;
mod local_state;
mod model;
mod openstack;
mod ovh;
mod ovh_older_subnet;
mod raw;
mod recipe;
mod regeneration;
mod regions;
mod remote_state;
mod rules;
mod text;
mod upgrade;
mod validate;
mod values;
mod wizard;
