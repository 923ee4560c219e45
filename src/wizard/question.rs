//! A question, apart from how it is put. Every answer is text, as a flag's value is.

use clap::ValueEnum;

use super::stop::{Refusal, refuse};
use crate::catalog::Offer;
use crate::diagnostic::list;

pub struct Question {
    /// The flag that answers it, and a placeholder: `--project ID`.
    pub flag: String,
    pub prompt: String,
    /// Where to find the answer, or what it decides.
    pub hint: String,
    /// Without one, the question must be answered.
    pub default: Option<String>,
    /// Without any, the answer is typed.
    pub choices: Vec<Choice>,
    /// Whether the answer is several choices, joined by commas.
    pub is_list: bool,
    /// The prompt for an answer that the choices lack, if one is allowed.
    pub other: Option<&'static str>,
}

pub struct Choice {
    pub value: String,
    pub about: String,
}

/// The answer that declines an offer.
pub const NONE: &str = "none";

impl Question {
    pub fn new(flag: impl Into<String>, prompt: impl Into<String>) -> Self {
        Self {
            flag: flag.into(),
            prompt: prompt.into(),
            hint: String::new(),
            default: None,
            choices: Vec::new(),
            is_list: false,
            other: None,
        }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self {
            hint: hint.into(),
            ..self
        }
    }

    pub fn default(self, answer: impl Into<String>) -> Self {
        Self {
            default: Some(answer.into()),
            ..self
        }
    }

    /// With the default and the hint that the catalog has for a cloud.
    pub fn offer(self, offer: &Offer) -> Self {
        Self {
            default: offer.default.clone(),
            ..self.hint(&offer.hint)
        }
    }

    pub fn choice(mut self, value: impl Into<String>, about: impl Into<String>) -> Self {
        self.choices.push(Choice {
            value: value.into(),
            about: about.into(),
        });
        self
    }

    pub fn choices(
        mut self,
        all: impl IntoIterator<Item = (impl Into<String>, impl Into<String>)>,
    ) -> Self {
        for (value, about) in all {
            self = self.choice(value, about);
        }
        self
    }

    /// The values of a flag, described as `--help` describes them.
    pub fn values<E: ValueEnum>(self, offered: &[E]) -> Self {
        self.choices(
            offered
                .iter()
                .map(|value| (name_of(value), help_of(value).unwrap_or_default())),
        )
    }

    pub fn list(self) -> Self {
        Self {
            is_list: true,
            ..self
        }
    }

    pub fn or_other(self, prompt: &'static str) -> Self {
        Self {
            other: Some(prompt),
            ..self
        }
    }

    /// The flag without its placeholder.
    pub fn flag_name(&self) -> &str {
        self.flag.split(' ').next().unwrap_or_default()
    }
}

pub fn name_of<E: ValueEnum>(value: &E) -> String {
    value
        .to_possible_value()
        .map(|value| value.get_name().to_owned())
        .unwrap_or_default()
}

fn help_of<E: ValueEnum>(value: &E) -> Option<String> {
    Some(value.to_possible_value()?.get_help()?.to_string())
}

pub fn value_named<E: ValueEnum>(name: &str) -> Result<E, Refusal> {
    E::from_str(name, true).map_err(|_| {
        let names = list(E::value_variants().iter().map(name_of));
        refuse(
            format!("`{name}` is not one of the choices"),
            format!("choose from {names}"),
        )
    })
}

/// A repeated flag as one answer.
pub fn joined(values: &[String]) -> Option<String> {
    (!values.is_empty()).then(|| values.join(", "))
}

/// The items of an answer that is a list.
pub fn split(answer: &str) -> impl Iterator<Item = &str> {
    answer.split([',', ' ']).filter(|item| !item.is_empty())
}

/// An empty answer, or `none`, leaves the value out.
pub fn unless_declined(answer: &str) -> Option<String> {
    (!answer.is_empty() && answer != NONE).then(|| answer.to_owned())
}
