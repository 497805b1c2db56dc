//! Any text as LaTeX, whatever the engine and the fonts of the document that takes it.

use std::collections::BTreeSet;

use super::on_one_line;

/// A longer word may be broken anywhere.
const LONGEST_WORD: usize = 24;
/// LaTeX knows these, but its default font encoding lacks them.
const ONLY_IN_T1: &str = "«»ÐÞðþĄąĐđĘęĦħĮįŊŋŲųǪǫ˛‚„‹›";
const IN_MATHS: &str = "█ bullet α alpha β beta γ gamma δ delta ε varepsilon θ theta κ kappa λ lambda μ mu π pi ρ rho σ sigma \
    τ tau φ varphi χ chi ω omega Δ Delta Σ Sigma ≤ leq ≠ neq ≈ approx ∞ infty";

fn in_maths(character: char) -> Option<&'static str> {
    let mut words = IN_MATHS.split(' ');
    words.find(|word| word.starts_with(character)).and_then(|_| words.next())
}

/// pdfLaTeX is likely to print it as its number.
pub(super) fn has_no_glyph(character: char) -> bool {
    character > '\u{24F}' && !('\u{2010}'..='\u{2212}').contains(&character) && in_maths(character).is_none()
}

/// pdfLaTeX stops at a character that it has no glyph for, so each of those gets a symbol or its number.
pub(super) fn fallbacks(text: &str) -> String {
    let fallback = |character: char| {
        let name = format!(r"u8:\detokenize{{{character}}}\endcsname");
        let number = || format!(r"{{[U+{:04X}]}}\hspace{{0pt plus 2pt}}", u32::from(character));
        let stand_in = in_maths(character).map_or_else(number, |symbol| format!(r"\ensuremath{{\{symbol}}}"));
        format!("\\ifcsname {name}\\else\\expandafter\\def\\csname {name}{{{stand_in}}}\\fi\n")
    };
    let foreign = text.chars().filter(|it| !it.is_ascii() && !"–“”†‡·".contains(*it));
    BTreeSet::from_iter(foreign).into_iter().map(fallback).collect()
}

/// What must come before the escaped `text`, within a group, in a document that is not ours.
pub(super) fn local_setup(text: &str) -> String {
    let needs_t1 = text.contains(r"\textquotedbl") || text.contains(|it| ONLY_IN_T1.contains(it));
    let encoding =
        if needs_t1 { "\\ifdefined\\Umathchar\\else\\fontencoding{T1}\\selectfont\\fi\n" } else { "" };
    format!("{}{encoding}", fallbacks(text))
}

pub(super) fn line(text: &str) -> String {
    escaped(&on_one_line(text))
}

pub(super) fn escaped(text: &str) -> String {
    let (mut out, mut word, mut previous) = (String::new(), 0, ' ');
    for character in text.chars() {
        word = if character == ' ' { 0 } else { word + 1 };
        if word > LONGEST_WORD {
            out += r"\allowbreak{}";
        }
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => out.extend(['\\', character]),
            '\\' => out += r"\textbackslash{}",
            '~' => out += r"\textasciitilde{}",
            '^' => out += r"\textasciicircum{}",
            '`' => out += r"\textasciigrave{}",
            '"' => out += r"\textquotedbl{}",
            '<' => out += r"\textless{}",
            '>' => out += r"\textgreater{}",
            '|' => out += r"\textbar{}",
            '≥' => out += r"$\geq$",
            '−' => out += "$-$",
            // After a line break or a rule, the first two are read as its arguments. The rest form ligatures.
            '[' | '*' => out.extend(['{', character, '}']),
            '-' | '\'' | ',' if previous == character => out.extend(['{', '}', character]),
            _ => out.push(character),
        }
        previous = character;
    }
    out
}
