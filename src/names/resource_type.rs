//! The type of a resource or a data source.

use super::text::text_name;

text_name! {
    /// Such as `openstack_compute_keypair_v2`. The call of a user's module has the type `module`.
    ResourceType
}

impl ResourceType {
    /// The name of its provider.
    pub fn provider(&self) -> &str {
        Self::provider_of(&self.0)
    }

    /// The same for a type that is still text. By the engines' rule, it is the type's first word.
    pub fn provider_of(type_name: &str) -> &str {
        type_name.split(['_']).next().unwrap_or_default()
    }

    pub fn is_module_call(&self) -> bool {
        self.0 == "module"
    }
}
