//! `bindings MODULE FOLDER` writes a WebAssembly module's JavaScript and TypeScript bindings.

use std::error::Error;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        return Err("usage: bindings MODULE FOLDER".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).out_name("engine").web(true)?.typescript(true).remove_name_section(true);
    Ok(bindgen.generate(folder)?)
}
