//! The flags that let a refused run through.

use super::code::Code;
use crate::names::{PlaceId, ProviderAddress, Target};

/// One way to run a refused command again so that it passes.
#[derive(Clone, Debug)]
pub enum WayOut {
    Approve(Approval),
    /// `--force`.
    OverwriteEdit,
    /// `--force`, after an interrupted run.
    FinishRun,
    /// `--relock`.
    RebuildLock,
    /// `adopt --stack`.
    AdoptInto {
        stack: String,
    },
    /// `adopt --place`.
    AdoptAt {
        provider: ProviderAddress,
        place: PlaceId,
    },
    /// `adopt --forget-rest`.
    ForgetRest,
}

/// The user's word that something may happen to a target, such as `--destroy volumes.data`.
#[derive(Clone, Debug, PartialEq)]
pub struct Approval {
    pub flag: Flag,
    pub target: Target,
}

/// What an approval allows.
#[derive(Clone, Copy, Debug, PartialEq, strum::Display)]
#[strum(serialize_all = "kebab-case", prefix = "--")]
pub enum Flag {
    Forget,
    Destroy,
    Replace,
    Migrated,
    Unapplied,
}

impl WayOut {
    /// What taking it means, in words that follow "to".
    pub fn meaning(&self, code: Code) -> &'static str {
        match self {
            Self::Approve(Approval {
                flag: Flag::Unapplied,
                ..
            }) if code == Code::RemovalUnapproved => "confirm that it was never created",
            Self::Approve(approval) => approval.flag.meaning(),
            Self::OverwriteEdit => "overwrite the edit",
            Self::FinishRun => "finish that run, and overwrite the generated files in its folders",
            Self::RebuildLock => "rebuild the lock, if the inventory still gives exactly that code",
            Self::AdoptInto { .. } => "adopt into this stack",
            Self::AdoptAt { .. } => "put them there",
            Self::ForgetRest => "stop managing them, and keep them in the cloud",
        }
    }

    /// The words to add to the command line.
    pub fn arguments(&self) -> Vec<String> {
        match self {
            Self::Approve(Approval { flag, target }) => vec![flag.to_string(), target.to_string()],
            Self::OverwriteEdit | Self::FinishRun => vec!["--force".to_owned()],
            Self::RebuildLock => vec!["--relock".to_owned()],
            Self::AdoptInto { stack } => vec!["--stack".to_owned(), stack.clone()],
            Self::AdoptAt { provider, place } => {
                vec!["--place".to_owned(), format!("{provider}={place}")]
            }
            Self::ForgetRest => vec!["--forget-rest".to_owned()],
        }
    }
}

impl Flag {
    fn meaning(self) -> &'static str {
        match self {
            Self::Forget => "keep it in the cloud, and stop managing it",
            Self::Destroy => "destroy it",
            Self::Replace => "replace it",
            Self::Migrated => "confirm that you see to it by hand",
            Self::Unapplied => "confirm that the last version was never applied",
        }
    }
}
