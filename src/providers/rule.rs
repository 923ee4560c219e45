//! One row of a provider's table: what a resource type holds, and what an edit does to it.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::adopt_rule::AdoptRule;
use super::import::Import;
use super::paths::covers;
use super::values::{Condition, Unique, ValueRule};

/// Other types, each with the arguments through which it uses a resource.
pub type Users = BTreeMap<String, Vec<String>>;

/// An argument is named by its path: `network` covers `network.uuid`.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rule {
    /// The row does not say how the type is imported, nor what an edit does where its shape is silent.
    pub(super) unstudied: bool,
    /// What destroying it loses. A type that has this is protected by default.
    pub protect: Option<String>,
    /// It only joins two objects, so as a part of an entry it is never protected.
    pub only_joins: bool,
    /// Creating it places an order.
    pub ordered: bool,
    /// The `plan_code` of an order that states none, by realm.
    pub order_plan: BTreeMap<String, String>,
    pub import: Option<Import>,
    pub ignore: Vec<Ignore>,
    /// Ignored once imported, for good: the state never learns these.
    pub ignore_imported: Vec<Ignore>,
    /// An edit of these destroys the object and creates another, though the shape does not say so.
    pub(super) replaces: Vec<String>,
    /// Setting one of these replaces it, and so does taking it out. Any other edit of it is in place.
    pub replaces_when_toggled: Vec<String>,
    /// Planned as an update, but loses data, so `prevent_destroy` does not help.
    pub rebuilds: Vec<String>,
    /// The provider never sends a change, or sends one that always fails.
    pub never_applied: Vec<String>,
    /// Repeated blocks that are all alike, each with the argument that their number changes along with.
    pub counted_by: BTreeMap<String, String>,
    /// Numbers and versions.
    pub grows_only: Vec<String>,
    /// Versions that go up by one minor version in an apply.
    pub grows_by_one: Vec<String>,
    /// Arguments that refer to a lookup of a size, and cannot go to a smaller one.
    pub ranks: BTreeMap<String, Ranks>,
    /// Taking one of these out means that the present value stays, so the forecast is silent.
    pub kept_when_unset: Vec<String>,
    /// Taking one of these out does not do what anyone means by it. Each path is exact.
    pub never_unset: BTreeMap<String, NeverUnset>,
    /// Attributes that only repeat an argument.
    pub repeats: BTreeMap<String, String>,
    /// What a user should hear when an argument changes.
    pub cautions: BTreeMap<String, String>,
    /// The same, for an edit from or to certain values.
    pub cautions_if: Vec<Caution>,
    pub values: Vec<ValueRule>,
    pub unique: Vec<Unique>,
    /// For each argument, other spellings of its values, each with the one that it stands for.
    pub spellings: BTreeMap<String, BTreeMap<String, String>>,
    /// Arguments that the kinds wrote otherwise in a lock of version 1, to the same effect.
    pub restated: Vec<String>,
    /// Arguments that copy a value of another resource when they are applied, and do not follow it.
    pub tracks: BTreeMap<String, Tracked>,
    /// Types that it keeps from being deleted without referring to them: one that it `depends_on`,
    /// and if an argument is given, one that has the same value in it.
    pub holds: BTreeMap<String, Option<String>>,
    pub takes_along: Option<TakesAlong>,
    pub lost_if_unstated: Option<Lost>,
    /// A list of regions; dropping one deletes the object there, in place.
    pub spans: Option<String>,
    /// Types that keep it from being deleted while they use it.
    pub held_by: Users,
    /// Types that find it again by its name, and are replaced once that has changed.
    pub name_kept_by: Users,
    /// Types that name it, and cannot be given it while two have that name.
    pub named_by: Users,
    /// Why it needs `create_before_destroy`.
    pub destroy_last: Option<String>,
    /// Attributes that are secrets, for a type that has no shape.
    pub secrets: Vec<String>,
    /// The provider makes a secret for it, which the state then holds.
    pub makes_secret: Option<MadeSecret>,
    /// The argument that holds its name, where that is not `name`.
    pub name_in: Option<String>,
    /// It is a bucket that a backend can keep states in, and this argument is its name.
    pub holds_states: Option<String>,
    /// Its region is the storage region of its site.
    pub in_storage_region: bool,
    pub region_check: Option<RegionCheck>,
    /// Without it, a type is adopted by its shape alone.
    pub adopt: Option<AdoptRule>,
    pub routes: Routes,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ranks {
    /// The lookup's argument that names the size.
    pub by: String,
    /// The smallest first.
    pub order: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Caution {
    pub edited: String,
    /// What holds before the edit, and after it.
    #[serde(default)]
    pub was: Condition,
    #[serde(default)]
    pub is: Condition,
    pub says: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tracked {
    /// The argument that refers to the other resource, and the argument of that one.
    pub through: String,
    pub of: String,
}

/// The cloud deletes another object along with this one: that of type `of`, which a `block` refers
/// to in `through`, if the block sets `when`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TakesAlong {
    pub of: String,
    pub block: String,
    pub through: String,
    pub when: String,
}

/// What the replacement of an imported object loses, if a `block` has none of the arguments in `unless`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lost {
    pub block: String,
    pub unless: Vec<String>,
    pub says: String,
}

/// A lookup of an imported object that `spans` regions. It stops a plan that would drop one unasked.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RegionCheck {
    /// The name that a template gives this lookup.
    pub part: String,
    /// Code for the regions that the lookup found.
    pub regions: String,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ignore {
    pub args: Vec<String>,
    pub why: String,
    /// Only while this argument is set, and not to `false`.
    pub when: Option<String>,
    /// Only where the kind has worked out this value for its template.
    pub given: Option<String>,
    /// Only for a resource of this name.
    pub named: Option<String>,
    /// Only while this argument is left out.
    pub unless: Option<String>,
    /// Each argument only while a kind writes it, and the user does not.
    #[serde(default)]
    pub unwritten: bool,
    /// Each argument only while the code leaves it out.
    #[serde(default)]
    pub unset: bool,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct NeverUnset {
    pub why: String,
    /// With none, the way is to do it by hand.
    pub help: Option<String>,
    /// Only if it has this value.
    pub was: Option<String>,
    /// An argument that takes its place.
    pub unless: Option<String>,
    /// Destroying what it refers to unsets it.
    #[serde(default)]
    pub unless_destroyed: bool,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct MadeSecret {
    /// An import brings it back.
    pub read_back: bool,
    /// With this argument set, none is made.
    pub unless: Option<String>,
}

/// OVH API routes, each as `METHOD /path`. `P` is the project's path, and `{id}` the object's ID.
#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Routes {
    pub read: Vec<String>,
    pub create: Vec<String>,
    pub update: Vec<String>,
    pub delete: Vec<String>,
    /// For the data source of the same name.
    pub lookup: Vec<String>,
}

impl Rule {
    /// Whether this is ignored for as long as the code leaves it out.
    pub fn ignores_unset(&self, path: &str) -> bool {
        self.ignore
            .iter()
            .chain(&self.ignore_imported)
            .any(|ignore| ignore.unset && covers(&ignore.args, path))
    }
}
