//! Reads accounts out of the files that clouds hand out: an openrc, a clouds.yaml or an ovh.conf.
//!
//! The file is never run. Of a secret, only the fact that it is there is kept, and no message
//! quotes a line of the file.

mod clouds_yaml;
mod login;
mod ovh_conf;
mod settings;
mod shell;
mod windows;

pub use login::{Login, SignIn};

use crate::diagnostic::{Code, Diagnostic, error};
use settings::Settings;

/// One account of a file. A fault in it does not spoil the file's other accounts.
#[derive(Debug)]
pub struct Found {
    /// The key under `clouds`, or the section. An openrc has no name.
    pub name: Option<String>,
    pub login: Result<Login, Box<Diagnostic>>,
}

/// At least one account. The content decides the format, since people rename these files.
pub fn read(text: &str) -> Result<Vec<Found>, Box<Diagnostic>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let accounts = if clouds_yaml::recognises(&text) {
        clouds_yaml::read(&text)?
    } else if ovh_conf::recognises(&text) {
        ovh_conf::read(&text)
    } else if windows::recognises(&text) {
        vec![(None, windows::read(&text).settings())]
    } else {
        vec![(None, shell::read(&text)?.settings())]
    };
    let holds_secrets = accounts
        .iter()
        .any(|(_, settings)| settings.holds_secrets());
    let found: Vec<Found> = accounts
        .into_iter()
        .filter(|(_, settings)| Login::is_described_by(settings))
        .map(|(name, settings)| Found {
            name,
            login: Login::new(&settings),
        })
        .collect();
    match (found.is_empty(), holds_secrets) {
        (false, _) => Ok(found),
        (true, true) => Err(refusal(
            "the file holds secrets but does not say which cloud they open",
            "give the file that names the cloud; for a secure.yaml, that is the clouds.yaml beside it",
        )),
        (true, false) => Err(refusal(
            if text.trim().is_empty() {
                "the file is empty"
            } else {
                "the file describes no account"
            },
            "give an openrc that sets OS_AUTH_URL, a clouds.yaml, or an ovh.conf with a section such as [ovh-eu]",
        )),
    }
}

type Named = (Option<String>, Settings);

fn refusal(message: impl Into<String>, help: &str) -> Box<Diagnostic> {
    error(Code::CredentialsFile, message).help(help).into()
}

#[cfg(test)]
mod tests {
    use include_dir::{Dir, include_dir};

    static SAMPLES: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/credentials");

    #[test]
    fn damaged_files_neither_panic_nor_leak() {
        let pieces = [
            "\"", "'", "`", "$(", "${", "\\", "\n", "\r", "#", ";", "<<", "[", "{", "*", "&", "é",
            " ",
        ];
        let mut random = fastrand::Rng::with_seed(5);
        for file in SAMPLES.files() {
            let sample: Vec<char> = crate::source::decode(file.contents())
                .expect("text")
                .chars()
                .collect();
            for _ in 0..150 {
                let mut text = sample.clone();
                for _ in 0..random.usize(1..4) {
                    let at = random.usize(..text.len());
                    let end = text.len().min(at + random.usize(..2));
                    text.splice(at..end, pieces[random.usize(..pieces.len())].chars());
                }
                let text: String = text.into_iter().collect();
                let found = format!("{:?}", super::read(&text));
                assert!(!found.contains("FAKE-SECRET"), "{text}\n{found}");
            }
        }
    }

    #[test]
    fn keywords_match_in_any_letter_case() {
        let text = "clouds: {a: {profile: OVH-US, auth_type: Password, interface: PUBLIC, auth: {username: u}}}";
        let login = super::read(text)
            .expect("an account")
            .remove(0)
            .login
            .expect("a login");
        assert_eq!(login.endpoints[0].name, "ovh-us");
        assert_eq!(
            (login.sign_in, login.provider_args),
            (Some(super::SignIn::Password), Vec::new())
        );
    }

    #[test]
    fn work_is_bounded() {
        let doubling = format!("A=aa\n{}OS_AUTH_URL=$A", "A=$A$A\n".repeat(200));
        let found = super::read(&doubling).expect("an account").remove(0);
        assert_eq!(found.login.expect("a login").auth_url, None);
        assert!(super::read(&"$(".repeat(100_000)).is_err());
    }
}
