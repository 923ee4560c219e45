//! `registries`.

use super::members;
use crate::kinds::Scope;
use crate::providers;

pub fn prepare(scope: &mut Scope) {
    scope.need_storage_region();
    if scope.item.is_existing() {
        return scope.set("by_id", providers::is_uuid(&scope.item.name));
    }
    scope.allow_or_anyone();
    scope.set("users", members(scope.fields.get("users")));
}
