# Types of no cloud's provider. `rules.rs` says what each field means.

# A call of a user's module. It takes no lifecycle block, so only the lock protects it.
module:
  protect: scaffold cannot see what the module holds

time_sleep:
  replaces: [triggers]

terraform_data:
  replaces: [triggers_replace]
  repeats: {output: input}
