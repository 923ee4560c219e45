//! Reads accounts out of the files that clouds hand out: an openrc, a clouds.yaml or an ovh.conf.
//!
//! The file is never run. Of a secret, only the fact that it is there is kept, and no message
//! quotes a line of the file.

mod clouds_yaml;
mod file;
mod login;
mod ovh_conf;
mod refusal;
mod settings;
mod shell;
mod variables;
mod windows;

pub use file::{Found, read};
pub use login::{Login, SignIn};
