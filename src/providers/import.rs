//! The IDs by which a provider imports.

use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Import {
    /// The provider's ID: `{id}` is the user's, any other name is an argument of the resource.
    /// Without `{id}` it follows from other imports. The default is `{id}` alone.
    pub id: Option<String>,
    pub form: IdForm,
    /// The argument that must equal the ID.
    pub is: Option<String>,
}

/// What the user's ID looks like.
#[derive(Clone, Copy, Default, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum IdForm {
    #[default]
    Plain,
    Uuid,
    UuidPair,
    Number,
    Project,
    Vrack,
    PrivateNetwork,
    Crn,
}

impl IdForm {
    /// What such an ID looks like, if this one does not.
    pub fn mismatch(self, id: &str) -> Option<&'static str> {
        (!self.fits(id)).then(|| self.description())
    }

    pub fn fits(self, id: &str) -> bool {
        match self {
            Self::Plain => !id.trim().is_empty(),
            Self::Uuid => is_uuid(id),
            Self::UuidPair => id
                .split_once('/')
                .is_some_and(|(network, subnet)| is_uuid(network) && is_uuid(subnet)),
            Self::Number => is_number(id),
            Self::Project => is_project_id(id),
            Self::Vrack => is_vrack(id),
            Self::PrivateNetwork => id
                .split_once('_')
                .is_some_and(|(vrack, vlan)| is_vrack(vrack) && is_number(vlan)),
            Self::Crn => id.starts_with("crn:"),
        }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::Plain => "text that is not empty",
            Self::Uuid => "a UUID",
            Self::UuidPair => "two UUIDs, NETWORK/SUBNET",
            Self::Number => "a number",
            Self::Project => "32 hexadecimal digits",
            Self::Vrack => "a service name such as pn-123456",
            Self::PrivateNetwork => "a name such as pn-123456_42",
            Self::Crn => "a CRN",
        }
    }
}

pub fn is_uuid(text: &str) -> bool {
    text.split('-').map(str::len).eq([8, 4, 4, 4, 12]) && is_project_id(&text.replace('-', ""))
}

pub fn is_project_id(text: &str) -> bool {
    text.len() == 32 && text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn is_vrack(text: &str) -> bool {
    text.strip_prefix("pn-").is_some_and(is_number)
}
