//! Octal codes, which stand for rule files like any other.

use std::fmt::Write;

use grundy_lang::Diagnostic;

/// The most digits in a code.
const MAX_DIGITS: usize = 1000;

/// The rules that `code` stands for, or `None` if it does not look like a code.
pub fn rules(code: &str) -> Option<Result<String, Diagnostic>> {
    let (whole, digits) = code.split_once(['.', '·'])?;
    if !whole.bytes().chain(digits.bytes()).all(|byte| byte.is_ascii_digit())
        || whole.len() + digits.len() == 0
    {
        return None;
    }
    let error =
        |reason: String| Some(Err(Diagnostic::new(format!("`{code}` is not an octal code: {reason}"))));
    if let Some(digit) = digits.chars().find(|&digit| digit > '7') {
        return error(format!("its digits run from 0 to 7, and {digit} is not one of them"));
    }
    if !["", "0", "4"].contains(&whole) {
        return error(
            "the digit before the point is 0, or 4 if a heap may be split without taking from it".into(),
        );
    }
    if digits.len() > MAX_DIGITS {
        return error(format!("it has more than {MAX_DIGITS} digits"));
    }
    let mut text = format!("# The octal game {code}.\nposition n\n");
    for (taken, digit) in whole.bytes().map(|byte| (0, byte)).chain((1..).zip(digits.bytes())) {
        let rest = if taken == 0 { "n".into() } else { format!("n - {taken}") };
        let half = if taken == 0 { "n // 2".into() } else { format!("({rest}) // 2") };
        let moves = [
            format!("0 if n == {taken}"),
            format!("{rest} if n > {taken}"),
            format!("split(a, {rest} - a) for a in 1..{half}"),
        ];
        for (_, rule) in moves.iter().enumerate().filter(|(bit, _)| digit >> bit & 1 != 0) {
            let _ = writeln!(text, "move {rule}");
        }
    }
    Some(Ok(text))
}
