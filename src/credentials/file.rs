//! Tells which format a file has, and lists its accounts.

use super::login::Login;
use super::refusal::refusal;
use super::settings::Named;
use super::{clouds_yaml, ovh_conf, shell, windows};
use crate::diagnostic::Diagnostic;

/// One account of a file. A fault in it does not spoil the file's other accounts.
#[derive(Debug)]
pub struct Found {
    /// The key under `clouds`, or the section. An openrc has no name.
    pub name: Option<String>,
    pub login: Result<Login, Box<Diagnostic>>,
}

/// At least one account.
pub fn read(text: &str) -> Result<Vec<Found>, Box<Diagnostic>> {
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let mut found = Vec::new();
    let mut holds_secrets = false;
    for (name, settings) in all_settings(&text)? {
        holds_secrets |= settings.holds_secrets();
        if Login::is_described_by(&settings) {
            let login = Login::new(&settings);
            found.push(Found { name, login });
        }
    }
    if found.is_empty() {
        return Err(no_account(&text, holds_secrets));
    }
    Ok(found)
}

/// The content decides the format, since people rename these files.
fn all_settings(text: &str) -> Result<Vec<Named>, Box<Diagnostic>> {
    if clouds_yaml::recognises(text) {
        return clouds_yaml::read(text);
    }
    if ovh_conf::recognises(text) {
        return Ok(ovh_conf::read(text));
    }
    let variables = if windows::recognises(text) {
        windows::read(text)
    } else {
        shell::read(text)?
    };
    Ok(vec![(None, variables.into_settings())])
}

fn no_account(text: &str, holds_secrets: bool) -> Box<Diagnostic> {
    if holds_secrets {
        return refusal(
            "the file holds secrets but does not say which cloud they open",
            "give the file that names the cloud; for a secure.yaml, that is the clouds.yaml beside it",
        );
    }
    let message = if text.trim().is_empty() {
        "the file is empty"
    } else {
        "the file describes no account"
    };
    refusal(
        message,
        "give an openrc that sets OS_AUTH_URL, a clouds.yaml, or an ovh.conf with a section such as [ovh-eu]",
    )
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
            (Some(crate::credentials::SignIn::Password), Vec::new())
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
