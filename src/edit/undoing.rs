//! Takes back a `region remove` whose destruction is still pending.

use super::editor::Editor;
use super::reading::Refusable;
use crate::lock::Undo;
use crate::names::PlaceId;
use crate::{limits, pipeline};

/// Notes the way back from all that the editor has changed.
pub(super) fn remember(editor: &mut Editor, site: &PlaceId) {
    let on_disk = |path: &String| editor.folder.text(path, limits::FILE_BYTES).ok();
    let Some(old): Option<Vec<String>> = editor.files.keys().map(on_disk).collect() else {
        return;
    };
    let files = editor.files.iter().zip(&old);
    let undo =
        Undo::of(files.map(|((path, new), old)| (path.as_str(), old.as_str(), new.as_str())));
    editor.undo = undo.map(|undo| (site.clone(), undo));
}

/// Returns whether the site is back. It is not if the inventory was edited since.
pub(super) fn take_back(editor: &mut Editor, wanted: &PlaceId) -> Refusable<bool> {
    let (lock, _) = pipeline::read_lock(editor.folder).unwrap_or_default();
    let mut undos = lock.undos.iter();
    let Some((site, undo)) =
        undos.find(|(site, _)| site.as_str().eq_ignore_ascii_case(wanted.as_str()))
    else {
        return Ok(false);
    };
    // Only the inventory's own files are read, so the lock can name no other.
    let sources = &editor.now.sources;
    let files = (0..).map_while(|file| sources.get(file));
    let Some(texts) =
        undo.restored(|path| Some(files.clone().find(|it| it.path == path)?.text.as_str()))
    else {
        return Ok(false);
    };
    editor.rewrite(texts)?;
    editor.note(format!("This takes back the removal of {site}, with all that went with it. If that was applied, take out any `import` there."));
    Ok(true)
}
