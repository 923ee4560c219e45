//! How an adopted entry says where it is.

use serde_json::Value;

use crate::catalog;
use crate::estate::{Row, one_or_many};
use crate::model::{Place, Stack};
use crate::schema::KINDS;

/// The value of `in` for the rows of one entry. `None` while there is only one place to choose from.
pub(super) fn of(rows: &[&Row], stack: &Stack) -> Option<Value> {
    let provider = provider(rows[0])?;
    let is_site = stack.places[rows[0].place].region.is_some();
    let (mut chosen, mut others) = (Vec::new(), Vec::new());
    for (index, place) in stack.places.iter().enumerate() {
        let has_provider =
            !catalog::is_cloud_provider(provider) || place.account.cloud.has_provider(provider);
        if place.region.is_some() != is_site || !has_provider {
            continue;
        }
        if rows.iter().any(|row| row.place == index) {
            chosen.push(place);
        } else {
            others.push(place);
        }
    }
    if others.is_empty() {
        return (chosen.len() > 1).then(|| "all".into());
    }
    let mut names: Vec<Value> = Vec::new();
    for place in &chosen {
        let is_whole_account = in_account(&others, place) == 0 && in_account(&chosen, place) > 1;
        names.push(if is_whole_account {
            place.account.key.to_string().into()
        } else {
            selector(place, stack).into()
        });
    }
    names.dedup();
    Some(one_or_many(names))
}

fn provider<'a>(row: &Row<'a>) -> Option<&'a str> {
    match row.objects.first() {
        Some(main) => Some(main.resource_type.provider()),
        None => KINDS
            .iter()
            .find(|kind| kind.name == row.kind)?
            .provider
            .as_deref(),
    }
}

/// How many of `places` are in the account of `place`.
fn in_account(places: &[&Place], place: &Place) -> usize {
    places
        .iter()
        .filter(|other| other.account.key == place.account.key)
        .count()
}

/// A region's name alone, unless that names something else too.
pub(super) fn selector(place: &Place, stack: &Stack) -> String {
    match place.region_name() {
        Some(name)
            if stack
                .places
                .iter()
                .filter(|other| other.is_named_by(name))
                .count()
                == 1 =>
        {
            name.to_owned()
        }
        _ => place.id.to_string(),
    }
}
