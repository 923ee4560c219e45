//! `scaffold schema`.

use std::io;

use super::invocation::Status;
use super::output;

pub fn run() -> io::Result<Status> {
    output::out(&crate::schema::editor())?;
    Ok(Status::Done)
}
