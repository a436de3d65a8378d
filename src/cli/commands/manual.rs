//! `shvet completions` and `shvet man`, both made from the definitions of the options.

use std::io::{self, Write};
use std::process::ExitCode;

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;
use clap_mangen::Man;

#[derive(Args)]
pub struct CompletionsArgs {
    /// The shell
    shell: Shell,
}

pub fn completions(args: CompletionsArgs, mut cli: Command) -> Result<ExitCode> {
    // The generator panics if it cannot write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli, "shvet", &mut script);
    io::stdout().write_all(&script)?;
    Ok(ExitCode::SUCCESS)
}

/// Prints one page for every subcommand together.
pub fn man(cli: Command) -> Result<ExitCode> {
    let mut cli = cli.disable_help_subcommand(true);
    cli.build();
    let (top, mut page) = (Man::new(cli.clone()), Vec::new());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    page.extend(b".SH COMMANDS\n");
    cli.get_subcommands().try_for_each(|command| write_command(&mut page, command))?;
    page.extend(include_bytes!("manual.roff"));
    io::stdout().write_all(&page)?;
    Ok(ExitCode::SUCCESS)
}

fn write_command(page: &mut Vec<u8>, command: &Command) -> Result<()> {
    if command.has_subcommands() {
        return command.get_subcommands().try_for_each(|command| write_command(page, command));
    }
    let (man, mut sections) = (Man::new(command.clone()), Vec::new());
    man.render_description_section(&mut sections)?;
    man.render_options_section(&mut sections)?;
    writeln!(page, ".SS {}", command.get_bin_name().unwrap_or_default())?;
    // Their own headings would end the section that they stand in.
    for line in str::from_utf8(&sections)?.lines().filter(|line| !line.starts_with(".SH")) {
        writeln!(page, "{line}")?;
    }
    Ok(())
}
