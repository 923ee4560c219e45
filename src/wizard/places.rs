//! How places are described in a list, so that they can be found by their names.

use crate::catalog::{CLOUDS, Region};
use crate::model::Place;

/// Its city, its country, and what is unusual about it.
pub fn describe(region: &Region) -> String {
    let kind = match region.zones.len() {
        _ if region.local_zone => " (local zone)".to_owned(),
        0 => String::new(),
        zones => format!(" ({zones} zones)"),
    };
    format!("{}{kind}", location(&region.city, &region.country))
}

/// A region for object storage has the city of the regions that use it.
pub fn describe_storage(name: &str, country: &str) -> String {
    let mut regions = CLOUDS.iter().flat_map(|cloud| &cloud.regions);
    let user = regions.find(|region| region.storage.as_deref() == Some(name));
    location(user.map_or("", |region| &region.city), country)
}

/// Where a public cloud's regions are.
pub fn describe_all(regions: &[Region]) -> String {
    let mut places: Vec<String> = Vec::new();
    for region in regions.iter().filter(|region| !region.legacy) {
        let place = location(&region.city, &region.country);
        if !places.contains(&place) {
            places.push(place);
        }
    }
    places.join("; ")
}

/// What `in` can say, given the selector of each place that an entry can go to.
pub fn choices(places: &[(String, Place)]) -> Vec<(String, String)> {
    let mut choices = vec![("all".to_owned(), "Everywhere, now and later".to_owned())];
    let sites = places.iter().filter(|(_, place)| place.region.is_some());
    let mut accounts: Vec<&str> = sites.map(|(_, site)| site.id.account()).collect();
    accounts.dedup();
    if accounts.len() > 1 {
        let about = "Each region of this account";
        choices.extend(accounts.iter().map(|it| (it.to_string(), about.to_owned())));
    }
    for (selector, place) in places {
        let facts = place.region.as_ref().and_then(|region| region.facts);
        choices.push((selector.clone(), facts.map(describe).unwrap_or_default()));
    }
    choices
}

fn location(city: &str, country: &str) -> String {
    let country = crate::catalog::country_name(country);
    if city.is_empty() {
        country.to_owned()
    } else {
        format!("{city}, {country}")
    }
}
