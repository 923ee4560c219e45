//! The real YAML language server, with the schema that `scaffold schema` prints.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use serde_json::{Value, json};
use tempfile::TempDir;

const ACCOUNT: &str = "\
# yaml-language-server: $schema=schema.json
version: 1
name: acme
accounts:
  main:
    cloud: ovh
    project: 11111111111111111111111111111111
";

struct Editor {
    server: Child,
    messages: Receiver<Value>,
    folder: TempDir,
    opened: usize,
}

impl Editor {
    fn start() -> Self {
        let folder = TempDir::new().unwrap();
        let schema = Command::new(env!("CARGO_BIN_EXE_scaffold"))
            .arg("schema")
            .output()
            .unwrap();
        std::fs::write(folder.path().join("schema.json"), schema.stdout).unwrap();
        let mut server = Command::new("yaml-language-server")
            .arg("--stdio")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("yaml-language-server is installed by tests/e2e/run");
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            std::iter::from_fn(|| read_message(&mut output))
                .try_for_each(|message| sender.send(message))
        });

        let mut editor = Self {
            server,
            messages,
            folder,
            opened: 0,
        };
        editor.request(
            "initialize",
            json!({"capabilities": {"workspace": {"configuration": true}}}),
        );
        editor.send(json!({"method": "initialized", "params": {}}));
        editor
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        write!(
            self.server.stdin.as_ref().unwrap(),
            "Content-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
    }

    /// Meanwhile answers the server's question for settings: no schema store, so no network.
    fn receive(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self
                .messages
                .recv_timeout(Duration::from_secs(120))
                .expect("the server answers");
            if message["method"] == "workspace/configuration" {
                let off = json!({"enable": false});
                let yaml = json!({"validate": true, "completion": true, "hover": true, "schemaStore": off, "kubernetesCRDStore": off});
                self.send(json!({"id": message["id"], "result": [yaml, {}, {}, {}, {}]}));
            } else if is_wanted(&message) {
                return message;
            }
        }
    }

    fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({"id": method, "method": method, "params": params}));
        self.receive(|message| message["id"] == method)["result"].take()
    }

    /// Opens a file, and returns its URI and what is marked in it, as the marked text and a message.
    fn open(&mut self, text: &str) -> (String, Vec<(String, String)>) {
        self.opened += 1;
        let uri = format!(
            "file://{}/{}.yaml",
            self.folder.path().display(),
            self.opened
        );
        let document = json!({"uri": uri, "languageId": "yaml", "version": 1, "text": text});
        self.send(json!({"method": "textDocument/didOpen", "params": {"textDocument": document}}));
        let found = self.receive(|message| message["params"]["uri"] == *uri);
        let mark = |found: &Value| {
            let at = |end: &str, unit: &str| found["range"][end][unit].as_u64().unwrap() as usize;
            let line = text.lines().nth(at("start", "line")).unwrap();
            let marked = line
                .get(at("start", "character")..at("end", "character"))
                .unwrap_or(line);
            (
                marked.to_owned(),
                found["message"].as_str().unwrap().to_owned(),
            )
        };
        (
            uri,
            found["params"]["diagnostics"]
                .as_array()
                .unwrap()
                .iter()
                .map(mark)
                .collect(),
        )
    }

    /// What is offered at the end of the text.
    fn offers(&mut self, text: &str) -> Vec<String> {
        let (uri, _) = self.open(text);
        let position = json!({"line": text.lines().count() - 1, "character": text.lines().last().unwrap().len()});
        let offers = self.request(
            "textDocument/completion",
            json!({"textDocument": {"uri": uri}, "position": position}),
        );
        offers["items"]
            .as_array()
            .unwrap()
            .iter()
            .map(|item| item["label"].as_str().unwrap().to_owned())
            .collect()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}

fn read_message(output: &mut impl BufRead) -> Option<Value> {
    let headers: Vec<String> = output
        .lines()
        .map_while(Result::ok)
        .take_while(|line| !line.is_empty())
        .collect();
    let length = headers
        .iter()
        .find_map(|line| line.strip_prefix("Content-Length: ")?.parse().ok())?;
    serde_json::from_reader(output.take(length)).ok()
}

#[test]
#[ignore = "needs tests/e2e/run"]
fn offers_the_regions_of_the_subsidiary_and_the_keys_of_a_kind() {
    let mut editor = Editor::start();
    for (subsidiary, offered, withheld) in [
        ("FR", "GRA11", "US-EAST-VA-1"),
        ("US", "US-EAST-VA-1", "GRA11"),
    ] {
        let offers = editor.offers(&format!(
            "{ACCOUNT}    subsidiary: {subsidiary}\n    regions:\n      - "
        ));
        assert!(offers.iter().any(|name| name == offered), "{offers:?}");
        assert!(offers.iter().all(|name| name != withheld), "{offers:?}");
    }
    let offers = editor.offers(&format!(
        "{ACCOUNT}stacks:\n  prod:\n    instances:\n      web:\n        fla"
    ));
    assert!(offers.iter().any(|key| key == "flavor"), "{offers:?}");
}

#[test]
#[ignore = "needs tests/e2e/run"]
fn marks_a_misspelt_key_and_nothing_that_is_valid() {
    let valid = format!(
        "{ACCOUNT}    subsidiary: fr
    regions: [gra11, {{name: NEW1, country: FR}}]
x-small: &small {{flavor: b3-8}}
blueprints:
  base:
    instances:
      web: {{<<: *small, in: all, image: 24.04, user_data: {{file: init.sh}}}}
      old: *small
stacks:
  prod:
    use: base
    defaults:
      instances: {{keypair: ops}}
    instances:
      web: {{copies: 2, per_region: {{NEW1: {{image: null}}}}}}
      old:
"
    );
    let mut editor = Editor::start();
    assert_eq!(editor.open(&valid).1, []);
    for (right, wrong) in [
        ("copies", "copeis"),
        ("keypair", "keypiar"),
        ("gra11", "gra12"),
    ] {
        let (_, marks) = editor.open(&valid.replace(right, wrong));
        assert_eq!(
            marks.iter().map(|(marked, _)| marked).collect::<Vec<_>>(),
            [wrong],
            "{marks:?}"
        );
    }
}

#[test]
#[ignore = "needs tests/e2e/run"]
fn offers_resource_types_and_the_arguments_of_one() {
    let mut editor = Editor::start();
    let account = format!("{ACCOUNT}    subsidiary: FR\n    regions: [GRA11]\n");
    let entry = format!("{account}stacks:\n  prod:\n    resources:\n      pool:\n        type: ");
    let offers = editor.offers(&entry);
    assert!(offers.iter().any(|name| name == "ovh_vrack"), "{offers:?}");
    let pool = format!("{entry}openstack_lb_pool_v2\n        args:\n          lb");
    let offers = editor.offers(&pool);
    assert!(offers.iter().any(|key| key == "lb_method"), "{offers:?}");
    assert!(offers.iter().all(|key| key != "cidr"), "{offers:?}");
    let other = format!("{entry}random_pet\n        args: {{length: 2}}\n");
    assert_eq!(editor.open(&other).1, []);
}
