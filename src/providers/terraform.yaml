# The engines' own provider. `rule.rs` says what each field means.

types:
  terraform_data:
    replaces: [triggers_replace]
    repeats: {output: input}
