//! `bindgen INPUT.wasm FOLDER NAME` writes `NAME.js`, `NAME.d.ts` and `NAME_bg.wasm`.

use std::error::Error;

use wasm_bindgen_cli_support::Bindgen;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [input, folder, name] = &arguments[..] else { return Err("usage: bindgen INPUT.wasm FOLDER NAME".into()) };
    Bindgen::new()
        .input_path(input)
        .out_name(name)
        .web(true)?
        .typescript(true)
        .omit_default_module_path(true)
        .remove_name_section(true)
        .remove_producers_section(true)
        // This is how the package replaces an instance that has trapped.
        .reset_state_function(true)
        .generate(folder)?;
    Ok(())
}
