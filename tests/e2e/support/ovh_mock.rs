use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use super::process::HINT;
use super::tests_dir;

/// A mock OVH API of one test's own. Only the published provider calls it; the stand-in does not.
pub struct OvhMock {
    /// The provider's `endpoint`.
    pub url: String,
    process: Child,
}

impl OvhMock {
    pub fn start() -> Self {
        let process = Command::new(tests_dir().join("ovh-mock/mock.py"))
            .stdout(Stdio::piped())
            .spawn()
            .unwrap_or_else(|error| panic!("cannot start the OVH mock: {error}; {HINT}"));
        let mut mock = Self {
            url: String::new(),
            process,
        };
        let stdout = mock.process.stdout.take().expect("a pipe");
        let url = BufReader::new(stdout).lines().next().and_then(Result::ok);
        mock.url = url.unwrap_or_else(|| panic!("the OVH mock did not start; {HINT}"));
        mock
    }

    /// The calls so far, each with `verb`, `path`, `request`, `status`, `response` and `app`.
    pub fn calls(&self) -> Vec<Value> {
        let address = self.url.split('/').nth(2).expect("a host in the URL");
        let mut stream = TcpStream::connect(address).expect("the mock listens");
        stream
            .write_all(b"GET /mock/calls HTTP/1.0\r\n\r\n")
            .expect("the mock reads");
        let mut response = String::new();
        stream
            .read_to_string(&mut response)
            .expect("the mock answers");
        assert!(response.starts_with("HTTP/1.0 200"), "{response}");
        serde_json::from_str(response.split_once("\r\n\r\n").expect("a body").1)
            .expect("a list of calls")
    }
}

impl Drop for OvhMock {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
    }
}
