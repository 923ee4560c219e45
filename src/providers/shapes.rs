//! The shape of each resource type and data source: its fields, as its provider declares them.
//!
//! The shapes of the built-in providers are tables that `tools/shapes/rebuild.py` derives. A project
//! may bring a schema dump of its own, which takes the place of our table for each provider in it.

mod derived;
mod dump;
mod field;
mod shape;
mod value_type;

use std::collections::BTreeMap;

pub use field::{Field, Fields, Replaces, Syntax};
pub use shape::{Mode, Shape};
pub use value_type::ValueType;

use crate::diagnostic::nearest;
use crate::names::ResourceType;
use derived::Derived;

/// The shapes that one project sees. The default has only ours.
#[derive(Default)]
pub struct Shapes {
    /// By provider.
    dumped: BTreeMap<String, Dumped>,
}

/// What a project's own dump says of one provider.
struct Dumped {
    file: String,
    resources: BTreeMap<ResourceType, Shape>,
    data_sources: BTreeMap<ResourceType, Shape>,
}

/// Where a provider's shapes come from.
#[derive(Clone, Copy)]
pub enum ShapeSource<'a> {
    /// Our table, of this release. A partial one lacks some of the provider's types.
    Table {
        version: &'static str,
        is_partial: bool,
    },
    Dump {
        file: &'a str,
    },
}

/// A shape from our own tables, whatever a project brings.
pub fn shape(mode: Mode, resource_type: &ResourceType) -> Option<&'static Shape> {
    Derived::of(resource_type.provider())?.shape(mode, resource_type)
}

/// The providers that we have a table of.
pub fn with_shapes() -> impl Iterator<Item = &'static str> {
    derived::providers()
}

impl Shapes {
    /// A type that a dump lacks is as in our table.
    pub fn get(&self, mode: Mode, resource_type: &ResourceType) -> Option<&Shape> {
        let dumped = self.dumped.get(resource_type.provider());
        let own = dumped.and_then(|dumped| dumped.shapes(mode).get(resource_type));
        own.or_else(|| shape(mode, resource_type))
    }

    /// Whether the type is in the provider's dump, or in our table if it has no dump.
    pub fn lists(&self, mode: Mode, resource_type: &ResourceType) -> bool {
        match self.dumped.get(resource_type.provider()) {
            Some(dumped) => dumped.shapes(mode).contains_key(resource_type),
            None => shape(mode, resource_type).is_some(),
        }
    }

    /// The type that a misspelt name, or one without its last word, most likely stands for.
    pub fn nearest_type(&self, mode: Mode, written: &ResourceType) -> Option<&str> {
        let types = self.types(mode, written.provider());
        let mut longer = types.iter().copied().filter(|name| {
            name.rsplit_once('_')
                .is_some_and(|(start, _)| *written == start)
        });
        nearest(written.as_str(), types.iter().copied()).or_else(|| longer.next())
    }

    /// Every type of a provider, sorted.
    pub fn types(&self, mode: Mode, provider: &str) -> Vec<&str> {
        match self.dumped.get(provider) {
            Some(dumped) => dumped.shapes(mode).keys().map(AsRef::as_ref).collect(),
            None => Derived::of(provider).map_or(Vec::new(), |table| table.types(mode)),
        }
    }

    /// `None` for a provider of which nothing is known.
    pub fn origin(&self, provider: &str) -> Option<ShapeSource<'_>> {
        if let Some(dumped) = self.dumped.get(provider) {
            return Some(ShapeSource::Dump { file: &dumped.file });
        }
        let about = &Derived::of(provider)?.about;
        Some(ShapeSource::Table {
            version: &about.version,
            is_partial: about.partial,
        })
    }

    /// Takes in the text of `terraform providers schema -json`. Of two dumps that have the same
    /// provider, the later one counts. The error says what is wrong with the text.
    pub fn add_dump(&mut self, file: &str, text: &str) -> Result<(), String> {
        let mut providers: BTreeMap<String, Dumped> = BTreeMap::new();
        for (mode, resource_type, mut read) in dump::read(text)? {
            if let Some(ours) = shape(mode, &resource_type) {
                field::inherit_behaviour(&mut read.fields, &ours.fields);
            }
            let dumped = providers
                .entry(resource_type.provider().to_owned())
                .or_insert_with(|| Dumped::new(file));
            match mode {
                Mode::Resource => dumped.resources.insert(resource_type, read),
                Mode::DataSource => dumped.data_sources.insert(resource_type, read),
            };
        }
        self.dumped.extend(providers);
        Ok(())
    }
}

impl Dumped {
    fn new(file: &str) -> Self {
        Self {
            file: file.to_owned(),
            resources: BTreeMap::new(),
            data_sources: BTreeMap::new(),
        }
    }

    fn shapes(&self, mode: Mode) -> &BTreeMap<ResourceType, Shape> {
        match mode {
            Mode::Resource => &self.resources,
            Mode::DataSource => &self.data_sources,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_row_of_every_table_parses() {
        let shapes = Shapes::default();
        let mut counts = Vec::new();
        for provider in with_shapes() {
            for mode in [Mode::Resource, Mode::DataSource] {
                let types = shapes.types(mode, provider);
                for name in &types {
                    let shape = shapes.get(mode, &ResourceType::from(*name)).unwrap();
                    assert!(!shape.fields.is_empty(), "{name}");
                }
                counts.push(types.len());
            }
        }
        assert_eq!(counts, [14, 8, 108, 61, 169, 225]);
    }

    #[test]
    fn a_dump_keeps_what_we_know_of_the_fields_that_we_have() {
        let dump = r#"{"provider_schemas": {"a/b/openstack": {"resource_schemas": {
            "openstack_lb_pool_v2": {"block": {"attributes": {
                "protocol": {"type": "string", "required": true},
                "colour": {"type": ["list", "string"], "optional": true}}}}}}}}"#;
        let mut shapes = Shapes::default();
        shapes.add_dump("schemas.json", dump).unwrap();
        let pool = shapes.get(Mode::Resource, &"openstack_lb_pool_v2".into());
        let replaces = |path| pool.unwrap().field(path).map(|field| field.replaces);
        assert_eq!(replaces("protocol"), Some(Replaces::Yes));
        assert_eq!(replaces("colour"), Some(Replaces::Unknown));
        assert_eq!(replaces("lb_method"), None);
    }
}
