//! What one project may hold. Each limit is far above real use, and is checked before the work
//! that it bounds.

/// An inventory file, a template, what it renders for one entry, or a `{file}` value.
pub const FILE_BYTES: u64 = 8 << 20;
/// The lock, a generated file, a state or a plan.
pub const RECORD_BYTES: u64 = 512 << 20;
/// All the files of `provider_schemas` together.
pub const SCHEMA_BYTES: u64 = 64 << 20;
/// Levels of YAML or HCL.
pub const NESTING: usize = 48;
/// Levels of HCL that are each an operand of the one around it.
pub const NESTED_OPERATORS: usize = 10;
/// Values in one YAML file, each alias counted at the size of what it stands for.
pub const YAML_VALUES: usize = 150_000;
/// Text in one YAML file, counted the same way.
pub const YAML_TEXT_BYTES: usize = 64 << 20;
/// Copies of one entry at one place.
pub const COPIES: usize = 1_000;
/// Sites of every stack, plus every copy of every entry at each of its places, with its
/// rules, pools, users and the like.
pub const ITEMS: usize = 150_000;
/// The values of all those copies together, once overrides and files are filled in.
pub const ITEM_BYTES: usize = 256 << 20;
/// Stacks in one chain of `needs`.
pub const LAYERS: usize = 100;
