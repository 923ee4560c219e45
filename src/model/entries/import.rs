//! An item's own share of its entry's `import`.

use std::rc::Rc;

use super::Entry;
use crate::model::Place;
use crate::schema::Scope;
use crate::yaml::{Node, Pair, Value};

impl Entry<'_> {
    /// Narrows an `import` that is given by site or by copy down to one item's.
    pub(super) fn with_own_import(
        &self,
        fields: Node,
        place: &Place,
        copy: Option<&str>,
        copies: &[Option<Rc<str>>],
    ) -> Node {
        let mut import = fields.get("import").cloned();
        while let Some(map) = import
            .clone()
            .filter(|import| import.pairs().next().is_some())
        {
            let keys = map.pairs().map(|pair| &*pair.key);
            let places: Vec<&str> = keys
                .filter(|key| self.selectors.contains(&key.to_ascii_lowercase()))
                .collect();
            // A spanning entry's own ID stands beside those of its sites.
            let rest = Some(map.without(&places)).filter(|rest| rest.pairs().next().is_some());
            if map
                .pairs()
                .all(|pair| copies.contains(&Some(pair.key.clone())))
            {
                import = copy.and_then(|copy| map.get(copy)).cloned();
            } else if rest.is_none() || (self.kind.scope == Scope::Spanning && !places.is_empty()) {
                let here = places.iter().filter(|key| place.is_named_by(key));
                import = here
                    .max_by_key(|key| place.narrowness(key))
                    .and_then(|key| map.get(key))
                    .cloned()
                    .or(rest);
            } else {
                break;
            }
        }
        match fields.pair("import") {
            Some(written) => {
                let own = Pair {
                    value: import.into(),
                    ..written.clone()
                };
                fields
                    .without(&["import"])
                    .overridden_by(&fields.with(Value::Map(Rc::new([own]))))
            }
            None => fields,
        }
    }
}
