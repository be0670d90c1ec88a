//! The `skirmish set` command that writes an answer into a scenario's files.

use skirmish_rules::Scenario;

/// A word of a command, quoted for a POSIX shell if it needs that.
pub fn shell_quoted(word: &str) -> String {
    match !word.is_empty() && word.chars().all(|c| c.is_alphanumeric() || "-_./=:,".contains(c)) {
        true => word.to_owned(),
        false => format!("'{}'", word.replace('\'', r"'\''")),
    }
}

/// The command for `answer`, unless that is empty or the scenario is in no file. The settings that the scenario was
/// given come first, since the answer was found with them.
pub(crate) fn command(scenario: &Scenario, answer: &[impl AsRef<str>]) -> Option<String> {
    let program = scenario.program();
    let file = program.file().filter(|_| !answer.is_empty())?.to_str()?;
    let file = if file.starts_with('-') { format!("./{file}") } else { file.into() };
    let settings = program.settings().iter().map(String::as_str).chain(answer.iter().map(AsRef::as_ref));
    let words = ["skirmish", "set", &file].map(shell_quoted).into_iter().chain(settings.map(shell_quoted));
    Some(Vec::from_iter(words).join(" "))
}
