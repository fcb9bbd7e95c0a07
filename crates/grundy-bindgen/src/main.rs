//! `grundy-bindgen MODULE FOLDER`: what `wasm-bindgen --target web` does, with nothing to install.

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, module, folder] = &Vec::from_iter(std::env::args_os())[..] else {
        return Err("give the module, and the folder to write to".into());
    };
    let mut bindgen = wasm_bindgen_cli_support::Bindgen::new();
    bindgen.input_path(module).web(true)?.typescript(true).remove_name_section(true);
    Ok(bindgen.omit_default_module_path(true).generate(folder)?)
}
