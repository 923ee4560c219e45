//! `vpc_instances`.

use crate::diagnostic::{Code, error};
use crate::kinds::Scope;
use crate::providers;

const USER_DATA_BYTES: usize = 64 << 10;

pub fn prepare(scope: &mut Scope) {
    let fields = scope.fields;
    super::claim_name(scope);
    super::resource_group(scope);
    let subnet = super::subnet(scope, fields.get("subnet"));
    scope.set("subnet", subnet);
    if let Some(name) = fields.text_of("image").filter(|image| !is_id(image)) {
        scope.set("image_lookup", super::lookup_label("image", name));
        if !super::is_name(name) {
            let problem = error(
                Code::InvalidValue,
                format!("`{name}` is neither the name nor the ID of an image"),
            );
            scope.report(
                problem
                    .at(fields.span_of("image"))
                    .help("`ibmcloud is images` lists them"),
            );
        }
    }
    if fields
        .text_of("user_data")
        .is_some_and(|data| data.len() > USER_DATA_BYTES)
    {
        let problem = error(
            Code::InvalidValue,
            format!("IBM Cloud takes at most {USER_DATA_BYTES} bytes of user data"),
        );
        scope.report(
            problem
                .at(fields.span_of("user_data"))
                .help("have the instance download the rest"),
        );
    }
}

/// A UUID, as a rule after the region's code: `r006-`.
fn is_id(image: &str) -> bool {
    providers::is_uuid(image)
        || image
            .split_once('-')
            .is_some_and(|(_, rest)| providers::is_uuid(rest))
}
