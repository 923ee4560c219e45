//! Finds a state's objects by their values, so that no recogniser has to go through them all.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use serde_json::{Map, Value};

use super::object::Object;

/// A block's name, or none for the object's own attributes; an attribute; and its text.
type Key<'a> = (Option<&'a str>, &'a str, &'a str);

/// A place, a resource type and an attribute.
type Column = (Option<usize>, &'static str, &'static str);

pub(super) struct Index<'a> {
    objects: &'a [Object],
    by_text: HashMap<Key<'a>, Vec<&'a Object>>,
    /// Those that were asked for.
    columns: RefCell<HashMap<Column, Rc<BTreeSet<&'a str>>>>,
}

impl<'a> Index<'a> {
    pub fn of(objects: &'a [Object]) -> Self {
        let mut index = Self {
            objects,
            by_text: HashMap::new(),
            columns: RefCell::default(),
        };
        for object in objects {
            index.add(object, None, &object.values);
            for (name, value) in &object.values {
                let blocks = value.as_array().into_iter().flatten().chain([value]);
                for block in blocks.filter_map(Value::as_object) {
                    index.add(object, Some(name), block);
                }
            }
        }
        index
    }

    /// An empty text finds nothing.
    pub fn with_attribute<'s>(&'s self, attribute: &'s str, text: &'s str) -> &'s [&'a Object] {
        self.find((None, attribute, text))
    }

    pub fn with_block<'s>(
        &'s self,
        block: &'s str,
        attribute: &'s str,
        text: &'s str,
    ) -> &'s [&'a Object] {
        self.find((Some(block), attribute, text))
    }

    pub fn texts_at(
        &self,
        place: Option<usize>,
        resource_type: &'static str,
        attribute: &'static str,
    ) -> Rc<BTreeSet<&'a str>> {
        let mut columns = self.columns.borrow_mut();
        let column = columns.entry((place, resource_type, attribute));
        let texts = column.or_insert_with(|| {
            let here = self.objects.iter().filter(|it| it.place == place);
            let of_type = here.filter(|it| it.resource_type == resource_type);
            Rc::new(of_type.map(|it| it.text(attribute)).collect())
        });
        texts.clone()
    }

    fn find<'s>(&'s self, key: Key<'s>) -> &'s [&'a Object] {
        let by_text: &HashMap<Key<'s>, Vec<&'a Object>> = &self.by_text;
        by_text.get(&key).map_or(&[], Vec::as_slice)
    }

    fn add(&mut self, object: &'a Object, block: Option<&'a str>, values: &'a Map<String, Value>) {
        for (attribute, value) in values {
            let Some(text) = value.as_str().filter(|text| !text.is_empty()) else {
                continue;
            };
            let known = self.by_text.entry((block, attribute, text)).or_default();
            if known.last().is_none_or(|last| !std::ptr::eq(*last, object)) {
                known.push(object);
            }
        }
    }
}
