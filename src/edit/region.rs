//! Adds a region to an account's list, or takes one out.

use serde_json::json;

use super::changes::Changes;
use super::editor::Editor;
use super::reading::Refusable;
use super::spot::Spot;
use super::{growth, shrinking};
use crate::diagnostic::{Code, error};
use crate::model::{Account, Region};
use crate::names::PlaceId;
use crate::yaml::edit::Action;
use crate::{catalog, select};

/// With a country, the region is declared, and need not be in the catalog.
pub fn add_region(editor: &mut Editor, key: &str, name: &str, country: Option<&str>) -> Refusable {
    let account = select::account(&editor.now.model, key)?;
    if let Ok(listed) = region_of(account, name) {
        let message = format!("account `{}` already has {}", account.key, listed.name);
        return Err(error(Code::NameClash, message).at(listed.span).into());
    }
    let known = account
        .catalog()
        .and_then(|regions| catalog::region(regions, name));
    let name = known.map_or(name, |region| &region.name);
    let region = match country {
        Some(code) => json!({"name": name, "country": code.to_ascii_uppercase()}),
        None => json!(name),
    };
    let mut changes = Changes::default();
    changes.below(
        &Spot::of_account(account),
        &["regions"],
        Action::Append(region),
    );
    growth::add_places(editor, changes)?;
    refuse_unknown(editor, key, name)
}

/// The inventory's own advice is to declare the region, which on the command line takes a flag.
fn refuse_unknown(editor: &Editor, key: &str, name: &str) -> Refusable {
    let Ok(added) = region_of(select::account(&editor.now.model, key)?, name) else {
        return Ok(());
    };
    let mut errors = editor.now.errors.iter();
    let Some(unknown) =
        errors.find(|found| found.code == Code::UnknownRegion && found.span() == added.span)
    else {
        return Ok(());
    };
    let mut unknown = unknown.clone();
    unknown.help.pop();
    Err(unknown
        .help("if it is new, give its country: `--country CODE`")
        .into())
}

pub fn remove_region(editor: &mut Editor, key: &str, name: &str) -> Refusable {
    let region = region_of(select::account(&editor.now.model, key)?, name)?;
    let site = PlaceId::site(key, &region.name);
    shrinking::remove_entries(editor, &site)?;

    let mut changes = shrinking::without_mentions(&editor.now, &site);
    let account = select::account(&editor.now.model, key)?;
    let region = region_of(account, name)?;
    for item in Spot::of_account(account).children_of("regions") {
        if item.node.get("name").unwrap_or(item.node).span == region.span {
            changes.remove(&item);
        }
    }
    editor.apply(changes)
}

fn region_of<'a>(account: &'a Account, name: &str) -> Refusable<&'a Region> {
    if let Some(region) = account
        .regions
        .iter()
        .find(|region| region.name.eq_ignore_ascii_case(name))
    {
        return Ok(region);
    }
    let problem = error(
        Code::UnknownTarget,
        format!("account `{}` has no region `{name}`", account.key),
    )
    .at(account.node.span_of("regions"))
    .suggest(
        name,
        account.regions.iter().map(|region| region.name.as_str()),
    );
    Err(problem.into())
}
