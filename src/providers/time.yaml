# hashicorp/time. `rule.rs` says what each field means.

types:
  time_sleep:
    replaces: [triggers]
