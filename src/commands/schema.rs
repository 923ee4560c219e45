//! `scaffold schema`.

use std::io;

use super::{Status, output};

pub fn run() -> io::Result<Status> {
    output::out(&format!("{:#}\n", crate::schema::editor())).map(|()| Status::Done)
}
