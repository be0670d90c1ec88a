//! `skirmish lsp`, over the real protocol.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

struct Editor {
    server: Child,
    replies: BufReader<ChildStdout>,
    folder: tempfile::TempDir,
}

impl Editor {
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::Builder::new().prefix("my game é ").tempdir().unwrap();
        files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
        let mut command = Command::new(env!("CARGO_BIN_EXE_skirmish"));
        let mut server = command.arg("lsp").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let mut editor = Self { replies: BufReader::new(server.stdout.take().unwrap()), server, folder };
        assert_eq!(
            editor.ask("initialize", json!({ "capabilities": {} }))["capabilities"]["hoverProvider"],
            true
        );
        editor.send(json!({ "method": "initialized", "params": {} }));
        editor
    }

    fn uri(&self, name: &str) -> String {
        format!("file://{}/{name}", self.folder.path().display()).replace(' ', "%20").replace('é', "%C3%A9")
    }

    fn send(&mut self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let text = message.to_string();
        write!(self.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
    }

    fn next(&mut self) -> Value {
        let mut header = String::new();
        (0..2).for_each(|_| _ = self.replies.read_line(&mut header).unwrap());
        let mut body = vec![0; header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap()];
        self.replies.read_exact(&mut body).unwrap();
        serde_json::from_slice(&body).unwrap()
    }

    fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "id": 1, "method": method, "params": params }));
        std::iter::repeat_with(|| self.next()).find(|it| it["id"] == 1).unwrap()["result"].clone()
    }

    fn open(&mut self, name: &str, text: &str) {
        let document = json!({ "uri": self.uri(name), "languageId": "ron", "version": 1, "text": text });
        self.send(json!({ "method": "textDocument/didOpen", "params": { "textDocument": document } }));
    }

    /// The next diagnostics that are published for a file.
    fn diagnostics(&mut self, name: &str) -> Vec<Value> {
        let uri = self.uri(name);
        let published = std::iter::repeat_with(|| self.next()).find(|it| it["params"]["uri"] == uri).unwrap();
        published["params"]["diagnostics"].as_array().unwrap().clone()
    }

    /// Opens a text, and asks about the place of its `|`.
    fn ask_at(&mut self, method: &str, name: &str, marked: &str) -> Value {
        let before = marked.split('|').next().unwrap();
        let (line, character) =
            (before.matches('\n').count(), before.rsplit('\n').next().unwrap().encode_utf16().count());
        self.open(name, &marked.replace('|', ""));
        let params = json!({ "textDocument": { "uri": self.uri(name) }, "position": { "line": line, "character": character } });
        self.ask(&format!("textDocument/{method}"), params)
    }

    fn labels(&mut self, marked: &str) -> Vec<String> {
        let items = self.ask_at("completion", "battle.ron", marked);
        items.as_array().unwrap().iter().map(|it| it["label"].as_str().unwrap().into()).collect()
    }

    fn hover(&mut self, marked: &str) -> String {
        self.ask_at("hover", "battle.ron", marked)["contents"]["value"].as_str().unwrap_or("").into()
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            assert_eq!(self.ask("shutdown", Value::Null), Value::Null);
            self.send(json!({ "method": "exit" }));
            assert!(self.server.wait().unwrap().success());
        }
    }
}

/// Each location as `file:line:character`.
fn places(locations: &Value) -> Vec<String> {
    let place = |it: &Value| {
        let (file, start) = (it["uri"].as_str().unwrap().rsplit('/').next().unwrap(), &it["range"]["start"]);
        format!("{file}:{}:{}", start["line"], start["character"])
    };
    locations.as_array().unwrap().iter().map(place).collect()
}

const BASE: &str = r#"Ruleset(
    extends: "standard",
    import: [(file: "monsters.csv", into: "classes")],
    constants: {"bite": 4},
    classes: {"Beast": (stats: {"max_health": 30}, growth: {"max_health": 5})},
)"#;
const RULES: &str = r#"Ruleset(extends: "base.ron", classes: {"Alpha": (extends: "Lynx")})"#;
const GAME: &[(&str, &str)] = &[
    ("base.ron", BASE),
    ("rules.ron", RULES),
    ("monsters.csv", "name,extends,max_health\nRat,Beast,9\nLynx,Beast,41\n"),
];

#[test]
fn three_syntax_errors_are_three_diagnostics_here_and_in_check() {
    let text = r#"Scenario(
    seed = 3,
    characters: [
        (name: "A" class: "Warrior"),
        (name: "B", class: "Mage", level: 30%),
    ],
)"#;
    let mut editor = Editor::new(&[("battle.ron", text)]);
    editor.open("battle.ron", text);
    let found = editor.diagnostics("battle.ron");
    let starts = Vec::from_iter(
        found.iter().map(|it| ["line", "character"].map(|key| it["range"]["start"][key].as_u64().unwrap())),
    );
    assert_eq!(starts, [[1, 9], [3, 18], [4, 44]]);
    let mut check = Command::new(env!("CARGO_BIN_EXE_skirmish"));
    let output = check.args(["check", "--format", "json"]).arg(editor.folder.path()).output().unwrap();
    let checked: Value = serde_json::from_slice(&output.stdout).unwrap();
    let worded =
        |it: &Value| json!(format!("{}\n{}", it["message"].as_str().unwrap(), it["help"].as_str().unwrap()));
    assert_eq!(
        Vec::from_iter(checked["diagnostics"].as_array().unwrap().iter().map(worded)),
        Vec::from_iter(found.iter().map(|it| it["message"].clone()))
    );
    editor.open(
        "battle.ron",
        r#"Scenario(characters: [(name: "A", class: "Warrior"), (name: "B", class: "Mage")])"#,
    );
    assert_eq!(editor.diagnostics("battle.ron"), [] as [Value; 0]);
}

#[test]
fn one_slip_is_one_error_and_the_next_is_still_found() {
    let engine = skirmish::Engine::new();
    for slip in [
        r#"(name: "A, class: "Warrior"),"#,
        r#"(name: "A", class: "Warrior),"#,
        r#"(name: "A", class: "Warrior","#,
        r#"(name: "A", class: "Warrior")),"#,
        r#"(name: "A", class: "Warrior"],"#,
        r#"(name: "A", tags: ["x", class: "Warrior"),"#,
        r#"(name: "A", tags: ["x"), class: "Warrior"),"#,
        r#"(name: "A", class: "Warrior")"#,
        r#"(name: 'Al', class: "Warrior"),"#,
        r#"(name: “A”, class: "Warrior"),"#,
        r#"(name: "A", name: "B", class: "Warrior"),"#,
        r#"(name: "A", level: , class: "Warrior"),"#,
        r#"(name: "A", level: 1,5, class: "Warrior"),"#,
        r#"(name: "A\q", class: "Warrior"),"#,
    ] {
        let text = format!("Scenario(characters: [\n{slip}\n(name: \"B\", class: \"Mage\"),\n],\nseed: 2d6)");
        let error = engine.parse(&text).unwrap_err();
        let lines = Vec::from_iter(error.diagnostics().iter().map(|it| it.location.as_ref().unwrap().line));
        assert!(matches!(lines[..], [2 | 3, 5]), "{slip}\n{error}");
    }
}

#[test]
fn a_misspelt_name_is_marked_after_any_text_and_has_a_quick_fix() {
    let mut editor = Editor::new(GAME);
    // A decomposed accent, a character of two UTF-16 units, and Windows' line ends.
    let before = "characters: [(name: \"Zoe\u{308} 🐺\", class: ";
    editor.open("battle.ron", &format!("Scenario(rules: \"rules.ron\",\r\n{before}\"Lynxx\")])"));
    let found = editor.diagnostics("battle.ron");
    let start = before.encode_utf16().count();
    let range =
        json!({ "start": { "line": 1, "character": start }, "end": { "line": 1, "character": start + 7 } });
    assert_eq!((found.len(), &found[0]["range"]), (1, &range));
    let uri = editor.uri("battle.ron");
    let params =
        json!({ "textDocument": { "uri": uri }, "range": range, "context": { "diagnostics": found } });
    let fixes = editor.ask("textDocument/codeAction", params);
    assert_eq!(fixes[0]["edit"]["changes"][uri], json!([{ "range": range, "newText": "\"Lynx\"" }]));
    let marked = format!("Scenario(rules: \"rules.ron\",\r\n{before}\"|Rat\")])");
    assert_eq!(places(&editor.ask_at("definition", "battle.ron", &marked)), ["monsters.csv:1:0"]);
}

#[test]
fn a_mistake_in_another_file_is_marked_there_and_an_open_document_counts_before_the_disk() {
    let mut editor = Editor::new(&[("rules.ron", "Ruleset(classes: {\"A\": (stats: 3)})")]);
    editor.open("battle.ron", r#"Scenario(rules: "rules.ron")"#);
    assert_eq!(editor.diagnostics("rules.ron").len(), 1);
    editor.open("rules.ron", r#"Ruleset(extends: "standard")"#);
    assert!(editor.diagnostics("rules.ron").iter().all(|it| it["severity"] == 2));
}

#[test]
fn completion_works_in_a_file_that_does_not_load() {
    let mut editor = Editor::new(GAME);
    let broken = |rest: &str| {
        format!(
            "Scenario(rules: \"rules.ron\", seed = 1, characters: [(name: \"Ann\", class: \"Rat\"),\n{rest}"
        )
    };
    for (rest, wanted, unwanted) in [
        (r#"(name: "B", class: "W|"#, &["Lynx", "Alpha", "Warrior"][..], "bite"),
        (r#"(name: "B", class: |)])"#, &["Rat"], "name"),
        (r#"(name: "B", |)])"#, &["class", "level"], "name"),
        (r#"(name: "B", stats: {"|"#, &["max_health", "strength"], "Rat"),
        (r#"(name: "B", reserve: |"#, &["true"], "Rat"),
        (r#"(name: "B", statuses: [(|"#, &["status", "turns"], "class"),
        ("], actions: [F|", &["Fight", "Reward"], "Apply"),
        (r#"], actions: [Do(who: "|"#, &["Ann"], "Rat"),
        (r#"], actions: [Do(effects: [If(then: [Damage(to: |"#, &["Lowest", "Enemies"], "Damage"),
        (
            r#"], actions: [Do(effects: [Damage(amount: "2 * target.|")"#,
            &["bite", "strength", "health", "floor"],
            "Rat",
        ),
        (r#"], actions: [Expect(that: "has(Ann, '|')")"#, &["Rat"], "floor"),
        (r#"], actions: [Do(effects: [Say(text: "Ow {bi|}")"#, &["bite"], "Rat"),
    ] {
        let labels = editor.labels(&broken(rest));
        assert!(wanted.iter().all(|it| labels.contains(&it.to_string())), "{rest}: {labels:?}");
        assert!(!labels.contains(&unwanted.into()), "{rest}: {labels:?}");
    }
    assert!(editor.labels(&broken(r#"], actions: [Do(effects: [Say(text: "Ow bi|")"#)).is_empty());
    let items = editor.ask_at("completion", "battle.ron", &broken(r#"(class: "Wo|x")])"#));
    let edit = &items.as_array().unwrap().iter().find(|it| it["label"] == "Lynx").unwrap()["textEdit"];
    assert_eq!(
        (&edit["range"]["start"]["character"], &edit["range"]["end"]["character"]),
        (&json!(9), &json!(12))
    );
}

#[test]
fn hover_gives_the_manuals_text_a_rolls_mean_and_a_classs_stats() {
    let mut editor = Editor::new(GAME);
    let text = r#"Scenario(rules: "rules.ron", characters: [(name: "A", class: "Alpha", reserve: false)],
        actions: [Damage(who: "A", amount: "floor(2d6 + 4d6kh3) + bite")])"#;
    let mut hover =
        |word: &str| editor.hover(&text.replacen(word, &format!("{}|{}", &word[..1], &word[1..]), 1));
    assert!(hover("reserve").contains("Whether it starts in reserve.\n\nDefault: `false`"));
    assert!(hover("Damage").contains("nobody gets the credit") && hover("amount") == hover("Damage"));
    assert!(hover("floor").contains("a whole number"));
    assert_eq!(hover("2d6"), "`2d6`: mean 7, from 2 to 12");
    // 15,869 / 1,296.
    assert_eq!(hover("4d6"), "`4d6kh3`: mean 12.24, from 3 to 18");
    assert!(hover("bite").contains(r#""bite": 4"#));
    // Alpha extends the sheet's Lynx, which grows as a Beast does.
    assert!(hover("Alpha").contains("| `max_health` | 41 | 46 | 51 | 61 | 86 |"), "{}", hover("Alpha"));
}

#[test]
fn definitions_and_references_go_through_extends_and_into_a_sheet() {
    let battle = r#"Scenario(rules: "rules.ron", characters: [(name: "A", class: "Lynx")], actions: [Expect(that: "has(A, 'Beast')")])"#;
    let mut editor = Editor::new(&[GAME, &[("battle.ron", battle)]].concat());
    let mut ask = |method, file, marked: String| places(&editor.ask_at(method, file, &marked));
    assert_eq!(ask("definition", "battle.ron", battle.replace("Lynx", "Ly|nx")), ["monsters.csv:2:0"]);
    assert_eq!(ask("definition", "battle.ron", battle.replace("Beast", "Be|ast")), ["base.ron:4:15"]);
    assert_eq!(ask("definition", "battle.ron", battle.replace("(A", "(|A")), ["battle.ron:0:50"]);
    assert_eq!(
        ask("references", "base.ron", BASE.replace("Beast", "B|east")),
        ["base.ron:4:15", "battle.ron:0:103", "monsters.csv:1:4", "monsters.csv:2:5"]
    );
    assert_eq!(
        ask("references", "rules.ron", RULES.replace("Lynx", "L|ynx")),
        ["battle.ron:0:62", "monsters.csv:2:0", "rules.ron:0:59"]
    );
    let outline = editor.ask_at("documentSymbol", "base.ron", BASE);
    assert_eq!(
        Vec::from_iter(outline.as_array().unwrap().iter().map(|it| it["name"].clone())),
        ["bite", "Beast"]
    );
}

#[test]
fn every_field_and_every_kind_of_entry_is_described_in_the_manual() {
    let (mut editor, mut undescribed) = (Editor::new(&[]), Vec::new());
    for start in [
        "Scenario(",
        "Scenario(characters: [(",
        "Scenario(map: (",
        "Scenario(actions: [",
        "Scenario(actions: [Fight(",
        "Scenario(expect: [",
        "Ruleset(",
        "Ruleset(import: [(",
        "Ruleset(experience: (",
        "Ruleset(basic_attack: (",
        "Ruleset(turn_order: ",
        "Ruleset(attack: [",
        "Ruleset(attack: [Heal(to: Select(",
        "Ruleset(tactics: [(",
        "Ruleset(triggers: [(",
        "Ruleset(triggers: [(on: ",
        "Ruleset(basic_attack: (area: ",
        r#"Ruleset(items: {"A": (modifiers: [("#,
        r#"Ruleset(items: {"A": ("#,
        r#"Ruleset(classes: {"A": ("#,
        r#"Ruleset(abilities: {"A": ("#,
        r#"Ruleset(statuses: {"A": ("#,
        r#"Ruleset(pools: {"A": ("#,
        r#"Ruleset(tables: {"A": ("#,
        r#"Ruleset(terrain: {"A": ("#,
    ] {
        let items = editor.ask_at("completion", "battle.ron", &format!("{start}|"));
        assert!(items.as_array().unwrap().len() >= 3, "{start}");
        let bare = items.as_array().unwrap().iter().filter(|it| it["documentation"].is_null());
        undescribed.extend(bare.map(|it| format!("{start}{}", it["label"].as_str().unwrap())));
    }
    assert_eq!(undescribed, [""; 0], "each of these needs a row in one of the manual's tables");
}

#[test]
fn no_cursor_in_no_cut_of_a_file_stops_the_server() {
    let text = std::fs::read_to_string(crate::support::repository("assets/starter/rules.ron"))
        .unwrap()
        .replace('|', "");
    let mut editor = Editor::new(&[]);
    for cut in (0..text.len()).step_by(97).filter(|cut| text.is_char_boundary(*cut)) {
        let (before, after) = text.split_at(cut);
        for marked in [format!("{before}|"), format!("{before}é\"|{after}"), format!("|{after}")] {
            assert!(editor.ask_at("completion", "rules.ron", &marked).is_array());
            editor.ask_at("hover", "rules.ron", &marked);
        }
    }
}
