# IBM-Cloud/ibm 2.5.0. `rules.rs` says what each field means.

{}
