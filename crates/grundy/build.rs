//! Embeds the catalogue: every rule file in `games/`.

use std::fmt::Write;
use std::path::Path;
use std::{env, error, fs};

fn main() -> Result<(), Box<dyn error::Error>> {
    println!("cargo::rerun-if-changed=games");
    let mut names = Vec::new();
    for entry in fs::read_dir("games")? {
        names.extend(entry?.file_name().to_string_lossy().strip_suffix(".game").map(String::from));
    }
    names.sort();
    let mut list = String::new();
    for name in names {
        let path = format!("/games/{name}.game");
        writeln!(
            list,
            "Entry {{ name: {name:?}, text: include_str!(concat!(env!(\"CARGO_MANIFEST_DIR\"), {path:?})) }},"
        )?;
    }
    Ok(fs::write(Path::new(&env::var("OUT_DIR")?).join("catalogue.rs"), format!("&[{list}]"))?)
}
