//! `region remove`: takes a region out of its account's list, with all that names it.

use super::editor::Editor;
use super::reading::Refusable;
use super::spot::Spot;
use super::undoing;
use super::{shrinking, successor};
use crate::diagnostic::{Code, error};
use crate::select;

/// What points at the region is made to point at the `successor`, a region of the same account.
pub fn remove_region(
    editor: &mut Editor,
    key: &str,
    name: &str,
    successor: Option<&str>,
) -> Refusable {
    let account = select::account(&editor.now.model, key)?;
    let site = select::site(account, name)?;
    let successor = successor.map(|it| select::site(account, it)).transpose()?;
    if successor.as_ref() == Some(&site) {
        let problem = error(Code::WrongAnswer, format!("{site} cannot succeed itself"));
        return Err(problem.help("name a region that stays").into());
    }
    if let Some(successor) = &successor {
        successor::repoint(editor, &site, successor)?;
    }
    shrinking::remove_entries(editor, &site)?;

    let mut changes = shrinking::without_mentions(&editor.now, &site);
    let account = select::account(&editor.now.model, key)?;
    let region = select::region(account, name)?;
    for item in Spot::of_account(account).children_of("regions") {
        if item.node.get("name").unwrap_or(item.node).span == region.span {
            changes.remove(&item);
        }
    }
    editor.apply(changes)?;
    match &successor {
        Some(successor) => editor.apply(successor::without_repeats(&editor.now, successor)),
        None => {
            undoing::remember(editor, &site);
            editor.advise(format!(
                "`--successor REGION` makes what points at {site} point at another region"
            ));
            Ok(())
        }
    }
}
