//! `fd`, whose commands end at a `;`.

use super::*;

pub(super) fn read<'a>(describer: &mut Describer<'a>, mode: &Mode, arguments: &Arguments<'a>) {
    let words = describer.words;
    let (mut reader, operands) = (arguments.reader.clone(), arguments.operands());
    let mut first_command = words.len();
    while let Some(argument) = reader.next() {
        describer.option(argument);
        match argument {
            Argument::Option(option @ GivenOption { word, value: Some(value), .. })
                if describer.mode_of(&option) == "exec" =>
            {
                let end = find::end_of_command(words, value.word(), false);
                describer.needs_exact_rule(word);
                match value {
                    Piece::Word(start) if (start as usize) < end => describer.runs(start as usize, end, Feed::Unknown),
                    _ => describer.give(Role::Script, value),
                }
                first_command = first_command.min(word);
                reader.word = words.len().min(end + 1);
            }
            Argument::Operand(operand) if operand.among_options && describer.is_unknown(operand.word) => {
                describer.may_be_any_option(operand.word)
            }
            Argument::Operand(operand) if operand.word > first_command => describer.mention(operand.word),
            _ => {}
        }
    }
    let operands = operands.take_while(|operand| operand.word < first_command);
    // Its error for a pattern with a `/` tells whether there is such a directory.
    let may_be_path = |pattern: &Operand| describer.literal(pattern.piece()).is_none_or(|text| text.contains('/'));
    if let Some(pattern) = operands.clone().next().filter(may_be_path).filter(|_| !describer.has_mode("full-path")) {
        describer.uses(Use::Inspect, pattern.piece());
    }
    describer.operands(mode, operands);
}
