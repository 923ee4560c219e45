//! A real S3 server of one test's own: SeaweedFS, on loopback.

use std::fs::{self, File};
use std::net::TcpListener;
use std::process::{Child, Command};

use serde_json::json;
use tempfile::TempDir;

use super::process::{self, HINT, Output};

const ACCESS_KEY: &str = "FAKEACCESSKEY";
const SECRET_KEY: &str = "FAKESECRETKEY";

/// The parts of SeaweedFS. Each listens on one port for HTTP and on another for gRPC.
const PARTS: [&str; 4] = ["s3", "master", "volume", "filer"];

pub struct S3Server {
    pub url: String,
    process: Child,
    grpc_ports: [u16; 4],
    folder: TempDir,
}

impl S3Server {
    /// It exists from the start, and is empty.
    pub const BUCKET: &str = "acme-state";

    pub fn start() -> Self {
        let folder = TempDir::new().expect("a temporary directory");
        let identities = json!({"identities": [{
            "name": "test",
            "credentials": [{"accessKey": ACCESS_KEY, "secretKey": SECRET_KEY}],
            "actions": ["Admin", "Read", "Write", "List"],
        }]});
        fs::write(folder.path().join("s3.json"), identities.to_string()).unwrap();
        let [http_ports, grpc_ports] = free_ports();
        let mut command = Command::new("weed");
        command
            .args(["server", "-dir=.", "-ip=127.0.0.1", "-master.peers=none"])
            .args(["-master.telemetry=false", "-master.volumeSizeLimitMB=16"])
            .args(["-volume.max=100", "-volume.minFreeSpace=1MiB"])
            .args(["-s3", "-s3.config=s3.json", "-s3.port.iceberg=0"])
            .args(["-s3.localSocket=s3.sock", "-filer.localSocket=filer.sock"]);
        for (index, part) in PARTS.iter().enumerate() {
            command.arg(format!("-{part}.port={}", http_ports[index]));
            command.arg(format!("-{part}.port.grpc={}", grpc_ports[index]));
        }
        let log = File::create(folder.path().join("log")).unwrap();
        let process = command
            .current_dir(folder.path())
            .stdout(log.try_clone().unwrap())
            .stderr(log)
            .spawn()
            .unwrap_or_else(|error| panic!("cannot start weed: {error}; {HINT}"));
        let server = Self {
            url: format!("http://127.0.0.1:{}", http_ports[0]),
            process,
            grpc_ports,
            folder,
        };
        server.make_bucket();
        server
    }

    /// What a stack's `backend` says to keep its state here, as one line of YAML.
    pub fn backend(&self) -> String {
        let settings = json!({
            "bucket": Self::BUCKET,
            "region": "us-east-1",
            "endpoints": {"s3": self.url},
            "use_path_style": true,
            "use_lockfile": true,
            "skip_credentials_validation": true,
            "skip_requesting_account_id": true,
            "skip_metadata_api_check": true,
        });
        json!({"s3": settings}).to_string()
    }

    /// The credentials, for `Root::envs`.
    pub fn environment(&self) -> [(&'static str, &'static str); 3] {
        [
            ("AWS_ACCESS_KEY_ID", ACCESS_KEY),
            ("AWS_SECRET_ACCESS_KEY", SECRET_KEY),
            ("AWS_EC2_METADATA_DISABLED", "true"),
        ]
    }

    /// A variable that makes every `init` come here, whatever endpoint the backend names.
    pub fn redirection(&self) -> (&'static str, String) {
        let path = self.folder.path().join("redirection.tfbackend");
        let url = &self.url;
        let settings = format!("endpoints = {{ s3 = \"{url}\" }}\nuse_path_style = true\n");
        fs::write(&path, settings).unwrap();
        let flag = format!("-backend-config={}", path.display());
        ("TF_CLI_ARGS_init", flag)
    }

    /// An object's headers and then its text, according to the server. `None` if it is not there.
    pub fn object(&self, key: &str) -> Option<String> {
        let answer = self.request(&format!("/{key}"), &["--include"]);
        let answer = answer.expect_ok().stdout;
        if answer.starts_with("HTTP/1.1 404") {
            return None;
        }
        assert!(answer.starts_with("HTTP/1.1 200"), "{answer}");
        Some(answer)
    }

    /// Also waits for the server to listen.
    fn make_bucket(&self) {
        let flags = "--request PUT --fail --retry 90 --retry-delay 1 --retry-all-errors";
        let answer = self.request("", &flags.split(' ').collect::<Vec<_>>());
        let log = fs::read_to_string(self.folder.path().join("log")).unwrap();
        assert!(answer.ok, "SeaweedFS did not start:\n{log}");
    }

    fn request(&self, path: &str, flags: &[&str]) -> Output {
        process::run(
            Command::new("curl")
                .args(["--silent", "--show-error", "--noproxy", "*"])
                .args(["--aws-sigv4", "aws:amz:us-east-1:s3"])
                .args(["--user", &format!("{ACCESS_KEY}:{SECRET_KEY}")])
                .args(flags)
                .arg(format!("{}/{}{path}", self.url, Self::BUCKET)),
        )
    }
}

impl Drop for S3Server {
    fn drop(&mut self) {
        let _ = self.process.kill();
        let _ = self.process.wait();
        // No flag moves these into the server's own folder.
        for (part, port) in PARTS.iter().zip(self.grpc_ports) {
            let _ = fs::remove_file(format!("/tmp/seaweedfs-{part}-grpc-{port}.sock"));
        }
    }
}

/// Below the range that the system gives to outgoing connections, so that none takes one meanwhile.
fn free_ports() -> [[u16; 4]; 2] {
    let mut free = std::iter::repeat_with(|| fastrand::u16(20_000..32_000))
        .filter_map(|port| TcpListener::bind(("127.0.0.1", port)).ok());
    let held = [(); 2].map(|()| PARTS.map(|_| free.next().unwrap()));
    held.map(|listeners| listeners.map(|listener| listener.local_addr().unwrap().port()))
}
