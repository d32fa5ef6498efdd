//! `simdb completions` and `simdb man`, both made from the definition of the command line.

use std::io;

use clap::CommandFactory;
use clap_complete::Shell;
use clap_mangen::Man;

use crate::cli::Cli;
use crate::cli::exit::Result;
use crate::cli::output::Output;

#[derive(clap::Args)]
#[command(after_help = "Examples:
  simdb completions bash > ~/.local/share/bash-completion/completions/simdb
  simdb completions fish > ~/.config/fish/completions/simdb.fish
  simdb completions zsh > \"${fpath[1]}/_simdb\"")]
pub struct Completions {
    /// The shell to write the script for
    shell: Shell,
}

pub fn completions(arguments: &Completions, output: &mut Output) -> Result {
    // The generator would panic at a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(arguments.shell, &mut Cli::command(), "simdb", &mut script);
    Ok(output.bytes(&script)?)
}

/// One page for all commands, so that there is one file to install.
pub fn man(output: &mut Output) -> Result {
    let mut tool = Cli::command().disable_help_subcommand(true);
    tool.build();
    let (top, mut page) = (Man::new(tool.clone()), Vec::new());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    sections(&tool, &mut page)?;
    output.bytes(&page)?;
    for command in tool.get_subcommands() {
        let mut part = Vec::new();
        sections(
            &command.clone().mut_args(|it| if it.is_global_set() { it.hide(true) } else { it }),
            &mut part,
        )?;
        output.line(format_args!(".SH \"SIMDB {}\"", command.get_name().to_uppercase()))?;
        output.bytes(String::from_utf8(part)?.replace("\n.SH ", "\n.SS ").as_bytes())?;
    }
    Ok(())
}

fn sections(command: &clap::Command, page: &mut Vec<u8>) -> io::Result<()> {
    let man = Man::new(command.clone());
    man.render_synopsis_section(page)?;
    man.render_description_section(page)?;
    man.render_options_section(page)?;
    if command.get_after_help().is_some() { man.render_extra_section(page) } else { Ok(()) }
}
