# hashicorp/random. `rule.rs` says what each field means.

conventions:
  # The ID of a random string is the string.
  ids_are_secrets: true

types:
  random_password:
    unstudied: true
    secrets: [result, bcrypt_hash]
