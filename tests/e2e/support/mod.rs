//! Drives the engines, the OpenStack lab and the OVH mock. See docs/testing.md.
//!
//! Nothing here skips: without its tools, a test fails.

mod ansible;
mod lab;
mod ovh_mock;
mod plan;
mod process;
mod root;
mod s3;
pub mod schemas;

pub use ansible::AnsibleInventory;
pub use lab::{Lab, Tenant};
pub use ovh_mock::OvhMock;
pub use plan::Plan;
pub use process::{Output, setting};
pub use root::{Engine, Root};
pub use s3::S3Server;

/// Turns `fn name(engine: Engine)` into the tests `name::tofu` and `name::terraform`.
macro_rules! both_engines {
    ($($name:ident),+ $(,)?) => {$(
        mod $name {
            #[test]
            #[ignore = "needs tests/e2e/run"]
            fn tofu() {
                super::$name($crate::support::Engine::Tofu);
            }

            #[test]
            #[ignore = "needs tests/e2e/run"]
            fn terraform() {
                super::$name($crate::support::Engine::Terraform);
            }
        }
    )+};
}
pub(crate) use both_engines;

/// Whether OVH and IBM are the published providers, which call an API, or the stand-in.
pub fn published_providers() -> bool {
    std::env::var("SCAFFOLD_PUBLISHED_PROVIDERS").is_ok_and(|value| value == "1")
}

fn tests_dir() -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests")
}
