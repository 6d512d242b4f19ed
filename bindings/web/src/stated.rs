//! A problem as the page states it, which becomes both a spec and the words of a command line.

use std::sync::Arc;

use boardcover::{
    Result, Tiles,
    api::{Setting, Source, Spec},
};
use serde::{Deserialize, Serialize};

/// An option by the command's name for it, and its value as text.
pub(crate) type Pair = (String, String);

/// `runner.js` has the same type.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Stated {
    settings: Vec<Pair>,
    files: Vec<File>,
}

#[derive(Clone, Serialize, Deserialize)]
struct File {
    /// The option that takes it.
    setting: String,
    name: String,
    text: String,
}

impl Stated {
    fn get(&self, setting: Setting) -> Option<&str> {
        let pair = self.settings.iter().find(|(name, _)| name == setting.name());
        pair.map(|(_, value)| value.as_str())
    }

    pub fn without(mut self, settings: &[Setting]) -> Self {
        self.settings.retain(|(name, _)| settings.iter().all(|setting| setting.name() != name));
        self
    }

    pub fn with(self, setting: Setting, value: impl ToString) -> Self {
        let mut stated = self.without(&[setting]);
        stated.settings.push((setting.name().into(), value.to_string()));
        stated
    }

    /// `min` as a number of pieces is taken only with a rule. The page shows its rule even where that is the default.
    pub fn with_the_rule_in_view(self) -> Self {
        let has_tiles = self.get(Setting::Piece).is_some_and(|name| name.parse::<Tiles>().is_ok());
        let is_min = self.get(Setting::Pieces).is_some_and(|k| k.eq_ignore_ascii_case("min"));
        if is_min && !has_tiles && self.get(Setting::Rule).is_none() {
            return self.with(Setting::Rule, boardcover::Rule::Nonattacking);
        }
        self
    }

    pub fn spec(&self) -> Result<Spec> {
        let mut spec = Spec::default();
        for (name, value) in &self.settings {
            spec.set(name.parse()?, value)?;
        }
        for File { setting, name, text } in &self.files {
            let bytes = Arc::new(text.clone().into_bytes());
            spec.set_source(setting.parse()?, Source::Bytes { name: name.clone(), bytes })?;
        }
        Ok(spec)
    }

    /// The line that runs a `command` on this problem with some more `options`, as it is typed into a shell.
    pub fn command_line(&self, command: &str, options: &[Pair]) -> String {
        let mut words = vec!["boardcover".to_owned(), command.into()];
        let files = self.files.iter().map(|file| (file.setting.clone(), file.name.clone()));
        let is_named = |(name, _): &Pair| name == "piece" || name == "size";
        let (named, flags): (Vec<_>, Vec<_>) = self.settings.iter().cloned().partition(is_named);
        words.extend(named.into_iter().map(|(_, value)| value));
        for (name, value) in files.chain(flags).chain(options.iter().cloned()) {
            words.push(format!("--{name}"));
            // That is the value of a switch.
            words.extend((value != "yes").then_some(value));
        }
        shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
    }
}
