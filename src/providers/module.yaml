# A call of a user's module, which has no provider. `rule.rs` says what each field means.

types:
  # It takes no lifecycle block, so only the lock protects it.
  module:
    protect: scaffold cannot see what the module holds
