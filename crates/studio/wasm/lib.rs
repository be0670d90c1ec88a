//! The engine as one of the studio's workers sees it: a game's files, and calls that take and give JSON.

mod progress;

use std::error::Error;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use serde_json::{Value, json};
use skirmish::Engine;
use skirmish::front_end::{self, Files, PlayRequest, PlayedBattle, Setting, TEMPLATES};
use skirmish::lab::Lab;
use skirmish::language::{Message, Server};
use wasm_bindgen::prelude::*;

/// What the page can ask for. `web/engine/protocol.ts` has the same, with the type of each result.
#[derive(Deserialize)]
#[serde(tag = "call", rename_all = "snake_case")]
enum Call {
    Templates,
    /// One of the lab's requests.
    Ask {
        name: String,
        request: Value,
    },
    /// A scenario as plain data, for the forms.
    Describe {
        file: PathBuf,
    },
    /// Writes settings into the files. A value is given with the parts of its path.
    Edit {
        file: PathBuf,
        settings: Vec<String>,
        values: Vec<(Vec<String>, Value)>,
    },
    /// Spells a path as requests take it.
    Path {
        parts: Vec<String>,
    },
    /// A message for the language server, if any. The result is the messages that the server sends.
    Language {
        message: Option<Message>,
    },
    /// Begins a battle and makes these choices, by their places.
    Play {
        request: PlayRequest,
        choices: Vec<usize>,
    },
    Choose {
        choice: usize,
    },
    Hint,
}

/// A worker's state.
#[wasm_bindgen]
pub struct Worker {
    engine: Engine,
    files: Files,
    server: Server,
    battle: Option<PlayedBattle>,
    edited: Files,
}

#[wasm_bindgen]
impl Worker {
    /// A worker without files.
    pub fn start() -> Self {
        progress::report_panics();
        let engine = Engine::new();
        Self { server: Server::new(&engine), engine, files: Files::new(), battle: None, edited: Files::new() }
    }

    /// Forgets all files.
    pub fn clear_files(&mut self) {
        self.files.clear();
    }

    /// Adds a file.
    pub fn add_file(&mut self, name: &str, bytes: &[u8]) {
        self.files.insert(name.into(), bytes.into());
    }

    /// The bytes of a file that the last edit has changed.
    pub fn edited_file(&self, name: &str) -> Option<Vec<u8>> {
        self.edited.get(&PathBuf::from(name)).map(|bytes| bytes.to_vec())
    }

    /// Carries out a call. An error is thrown as its text.
    pub fn call(&mut self, call: &str) -> Result<String, String> {
        let result = serde_json::from_str(call).map_err(Into::into).and_then(|call| self.carry_out(call));
        result.map(|result| result.to_string()).map_err(|error| error.to_string())
    }
}

impl Worker {
    fn carry_out(&mut self, call: Call) -> Result<Value, Box<dyn Error>> {
        let lab = Lab::new(&self.engine)
            .threads(1)
            .files(&self.files)
            .monitor(Arc::new(progress::ToPage::default()));
        let path_of = |parts: &[String]| Setting::path_of(&Vec::from_iter(parts.iter().map(String::as_str)));
        Ok(match call {
            Call::Templates => TEMPLATES
                .iter()
                .map(|it| json!({ "name": it.name, "about": it.about, "files": it.files }))
                .collect(),
            Call::Ask { name, request } => {
                let reply = front_end::ask(&lab, &name, request)?;
                json!({
                    "json": reply.json(),
                    "csv": reply.csv(),
                    "page": reply.page()?,
                    "applicable": reply.applicable(),
                })
            }
            Call::Describe { file } => {
                let scenario = front_end::load(&lab, &file, &[])?;
                json!({ "scenario": scenario.to_data(), "teams": front_end::teams(&scenario) })
            }
            Call::Edit { file, mut settings, values } => {
                for (parts, value) in &values {
                    settings.push(Setting::of_data(&path_of(parts), value)?.into());
                }
                let edited = front_end::edit(&lab, &file, &self.files, &settings)?;
                self.edited = edited.into_iter().map(|file| (file.path, file.bytes.into())).collect();
                json!(Vec::from_iter(self.edited.keys()))
            }
            Call::Path { parts } => path_of(&parts).into(),
            Call::Language { message: Some(message) } => json!(Vec::from_iter(self.serve().receive(message))),
            Call::Language { message: None } => json!(self.serve().diagnostics()),
            Call::Play { request, choices } => {
                let battle = self.battle.insert(PlayedBattle::begin(&lab, &request)?);
                let mut screens = vec![battle.screen()];
                for choice in choices {
                    battle.choose(choice)?;
                    screens.push(battle.screen());
                }
                screens.into()
            }
            Call::Choose { choice } => {
                self.battle()?.choose(choice)?;
                self.battle()?.screen()
            }
            Call::Hint => json!(self.battle()?.hint()?),
        })
    }

    /// The language server, with the files at the root of its file system.
    fn serve(&mut self) -> &mut Server {
        let rooted = self.files.iter().map(|(name, bytes)| (PathBuf::from("/").join(name), bytes.clone()));
        self.server.set_files(rooted.collect());
        &mut self.server
    }

    fn battle(&mut self) -> Result<&mut PlayedBattle, &'static str> {
        self.battle.as_mut().ok_or("no battle is being played")
    }
}
