//! Tokens. Characters that come with text pasted from a PDF read as their plain twins.

use logos::Logos;

#[derive(Logos, Clone, Copy, Debug, PartialEq, Eq)]
#[logos(skip r"[ \t\n\r\x0b\x0c\u{a0}\u{ad}\u{2000}-\u{200f}\u{2028}\u{2029}\u{202f}\u{205f}\u{2060}\u{3000}\u{feff}]+")]
#[logos(skip r"#[^\n]*")]
pub enum Token {
    #[regex(r"[0-9][0-9_]*([eE][0-9]+)?")]
    #[regex(r"0b[01_]+|0x[0-9a-fA-F_]+")]
    Number,
    #[regex(r"[A-Za-z_\u{c0}-\u{d6}\u{d8}-\u{f6}\u{f8}-\u{1fff}\u{3040}-\u{d7ff}][0-9A-Za-z_\u{c0}-\u{d6}\u{d8}-\u{f6}\u{f8}-\u{1fff}\u{3040}-\u{d7ff}]*")]
    Name,
    #[regex(r#""([^"\\\n]|\\[^\n])*""#)]
    #[regex(r#"'([^'\\\n]|\\[^\n])*'"#)]
    #[regex(r#"[“„]([^"“”\\\n]|\\[^\n])*["“”]"#)]
    #[regex(r#"‘([^'’\\\n]|\\[^\n])*['’]"#)]
    Text,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token("[")]
    OpenList,
    #[token("]")]
    CloseList,
    #[token("{")]
    OpenSet,
    #[token("}")]
    CloseSet,
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token(".")]
    Dot,
    #[token("..")]
    #[token("…")]
    Dots,
    #[token("=")]
    Assign,
    #[token("==")]
    Equal,
    #[token("!=")]
    #[token("≠")]
    Unequal,
    #[token("<")]
    Less,
    #[regex("<=|≤|⩽")]
    AtMost,
    #[token(">")]
    Greater,
    #[regex(">=|≥|⩾")]
    AtLeast,
    #[token("+")]
    Plus,
    #[regex("-|−|–|‐|‑")]
    Minus,
    #[regex(r"\*|×|·|⋅|∗")]
    Times,
    #[token("**")]
    Power,
    #[token("//")]
    Divide,
    #[token("%")]
    Modulo,
    #[token("&")]
    Ampersand,
    #[token("|")]
    Bar,
    #[token("<<")]
    ShiftLeft,
    #[token(">>")]
    ShiftRight,
    /// Operators of other languages, each of which gets its own advice.
    #[regex(r"/|÷|\^|&&|\|\||!|;|=>|->|<=>|<->|=<|<>|\.\.\.|\.\.=|\.\.<")]
    Foreign,
    /// Where a line begins that does not continue the one above, and at the end of the text.
    Break,
}

/// What to write in place of a [`Token::Foreign`].
pub fn advice(foreign: &str) -> &'static str {
    match foreign {
        "/" | "÷" => "write `//`, which divides and rounds down",
        "^" => "write `**` for a power, or `xor` for the nim-sum",
        "&&" => "write `and`",
        "||" => "write `or`",
        "!" => "write `not`, or `factorial(n)`",
        ";" => "put each statement on a line of its own",
        "=>" | "->" => "write `implies`, or `>=` to compare",
        "<=>" | "<->" => "write `iff`",
        "=<" => "write `<=`",
        "<>" => "write `!=`",
        _ => "write `a..b`, which includes both ends",
    }
}
