//! Running the program, and running a scenario through the library.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use skirmish::{BattleSetup, Engine, Event};

/// A path in the repository.
pub(crate) fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The program, set to run in the repository's root.
pub(crate) fn program() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_skirmish"));
    command.current_dir(repository("")).env_remove("CLICOLOR_FORCE");
    command
}

/// What came of running the program.
#[derive(Debug)]
pub(crate) struct Ran {
    pub(crate) code: Option<i32>,
    pub(crate) out: String,
    pub(crate) err: String,
}

/// Runs the program in the repository's root.
pub(crate) fn skirmish(arguments: &[&str]) -> Ran {
    piped(arguments, "")
}

/// Runs the program with something on its standard input.
pub(crate) fn piped(arguments: &[&str], input: impl AsRef<[u8]>) -> Ran {
    finish(program().args(arguments), input.as_ref())
}

/// Runs a command, whose words have one space between them, on a scenario.
pub(crate) fn on(scenario: &str, command: &str) -> Ran {
    piped(&command.split(' ').chain(["-"]).collect::<Vec<_>>(), scenario)
}

pub(crate) fn finish(command: &mut Command, input: &[u8]) -> Ran {
    let mut child =
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let mut stdin = child.stdin.take().unwrap();
    let output = std::thread::scope(|scope| {
        // The program may stop before it has read everything.
        scope.spawn(move || _ = stdin.write_all(input));
        child.wait_with_output().unwrap()
    });
    ended(output)
}

/// Runs a command until it is well under way, and then presses Ctrl-C once. It must end within five more
/// seconds of processor time, which a busy machine does not stretch, and by that signal. Its code is then 130,
/// as in a shell.
#[cfg(target_os = "linux")]
pub(crate) fn interrupted(command: &mut Command) -> Ran {
    interrupted_after(command, 30)
}

/// The same, after so many hundredths of a second of processor time.
#[cfg(target_os = "linux")]
pub(crate) fn interrupted_after(command: &mut Command, start: u64) -> Ran {
    use std::os::unix::process::ExitStatusExt;

    let output = pressing_ctrl_c(command, start, start + 500);
    assert_eq!(output.status.signal(), Some(2), "Ctrl-C did not end it: {}", output.status);
    Ran { code: Some(130), ..ended(output) }
}

/// Runs a command for `start` hundredths of a second of processor time, and presses Ctrl-C. If it is still running
/// after `patience` hundredths in all, it is killed.
#[cfg(target_os = "linux")]
pub(crate) fn pressing_ctrl_c(command: &mut Command, start: u64, patience: u64) -> std::process::Output {
    // Tests that were started in the background ignore Ctrl-C, and a child inherits that, though not a handler.
    static HANDLED: std::sync::Once = std::sync::Once::new();
    HANDLED.call_once(|| ctrlc::set_handler(|| std::process::exit(130)).unwrap());
    let child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let id = child.id();
    let signal =
        |name: &str| Command::new("sh").args(["-c", &format!("kill -{name} {id}")]).status().unwrap();
    std::thread::scope(|scope| {
        let output = scope.spawn(|| child.wait_with_output().unwrap());
        // Whether it is still running once it has used so many hundredths of a second.
        let runs_for = |ticks: u64| loop {
            let stat = std::fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
            match stat.split(' ').nth(13).filter(|_| !output.is_finished()) {
                None => break false,
                Some(used) if used.parse::<u64>().unwrap() >= ticks => break true,
                Some(_) => std::thread::sleep(std::time::Duration::from_millis(10)),
            }
        };
        assert!(runs_for(start), "it ended by itself");
        signal("INT");
        if runs_for(patience) {
            signal("KILL");
        }
        output.join().unwrap()
    })
}

fn ended(output: std::process::Output) -> Ran {
    Ran {
        code: output.status.code(),
        out: String::from_utf8(output.stdout).unwrap(),
        err: String::from_utf8(output.stderr).unwrap(),
    }
}

impl Ran {
    /// Its output on one line, however that was wrapped.
    pub(crate) fn unwrapped(&self) -> String {
        self.out.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// Its output as JSON, given that it ended with this exit code.
    #[track_caller]
    pub(crate) fn json_with(&self, code: i32) -> Value {
        assert_eq!(self.code, Some(code), "{}\n{}", self.out, self.err);
        serde_json::from_str(&self.out).unwrap()
    }

    /// Its output, given that it succeeded.
    #[track_caller]
    pub(crate) fn ok(self) -> String {
        assert_eq!(self.code, Some(0), "{}\n{}", self.out, self.err);
        self.out
    }

    /// Its output as JSON, given that it succeeded.
    #[track_caller]
    pub(crate) fn json(self) -> Value {
        self.json_with(0)
    }

    /// Asserts that it refused its input, with an error that mentions each of `parts`.
    #[track_caller]
    pub(crate) fn refused(&self, parts: &[&str]) {
        assert_eq!(self.code, Some(2), "{}\n{}", self.out, self.err);
        for part in parts {
            assert!(self.err.contains(part), "`{part}` is not in:\n{}", self.err);
        }
    }
}

/// The number at a JSON pointer.
#[track_caller]
pub(crate) fn number(report: &Value, pointer: &str) -> f64 {
    report.pointer(pointer).and_then(Value::as_f64).unwrap_or_else(|| panic!("{pointer} in {report}"))
}

/// A temporary folder to run the program in.
pub(crate) struct Folder(tempfile::TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn skirmish(&self, arguments: &[&str]) -> Ran {
        finish(program().current_dir(self.0.path()).args(arguments), b"")
    }
}

/// Every event of a scenario's battle.
#[track_caller]
pub(crate) fn events(scenario: &str) -> Vec<Event> {
    let engine = Engine::new();
    let mut battle = engine.start(BattleSetup::new(&engine.parse(scenario).unwrap())).unwrap();
    battle.run().unwrap_or_else(|error| panic!("{error}"));
    battle.take_events()
}

/// The lines that these events put in the log.
pub(crate) fn lines(events: &[Event]) -> Vec<&str> {
    events.iter().map(|event| event.text.as_str()).filter(|text| !text.is_empty()).collect()
}
