//! Finds the fence in a reply that holds a cell's code.

use std::ops::Range;

use memchr::memmem;

const MARK: &str = "```";
/// In the order that they are preferred.
const LANGUAGES: [&str; 10] =
    ["repl", "python", "py", "bash", "sh", "javascript", "js", "typescript", "ts", "sql"];

pub struct Fences<'a> {
    message: &'a str,
    /// The first line of what may be a fence's code, its language and where it opens. They are sorted.
    openings: Vec<(&'a str, usize, usize)>,
}

impl<'a> Fences<'a> {
    pub fn of(message: &'a str) -> Self {
        let mut openings = Vec::new();
        for found in memmem::find_iter(message.as_bytes(), MARK) {
            // Of a longer row of marks, the last three open the fence.
            let more = message[found + MARK.len()..].bytes().take(MARK.len() - 1);
            let start = found + more.take_while(|byte| *byte == b'`').count();
            for (language, name) in LANGUAGES.iter().enumerate() {
                let body = message[start + MARK.len()..].strip_prefix(name);
                openings.extend(body.map(|body| (first_line(body), language, start)));
            }
        }
        openings.sort_unstable();
        Self { message, openings }
    }

    /// The first fence from byte `from` on that holds exactly `code`, a `repl` fence before any other.
    pub fn holding(&self, code: &str, from: usize) -> Option<Range<usize>> {
        let line = first_line(code);
        LANGUAGES.iter().enumerate().find_map(|(language, name)| {
            let later = &self.openings[self.openings.partition_point(|it| *it < (line, language, from))..];
            later.iter().take_while(|it| (it.0, it.1) == (line, language)).find_map(|&(.., start)| {
                let body = self.message[start + MARK.len() + name.len()..].trim_start();
                let after = body.strip_prefix(code.trim())?.trim_start().strip_prefix(MARK)?;
                Some(start..self.message.len() - after.len())
            })
        })
    }
}

/// It is the same for code alone, and for code with the rest of the reply after it.
fn first_line(code: &str) -> &str {
    let code = code.trim_start();
    code[..memchr::memchr2(b'\n', b'`', code.as_bytes()).unwrap_or(code.len())].trim_end()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fence_is_found_by_its_whole_code() {
        let message = "```py\na\n``` ````repl a```` ```repl\na\nb\n```\n```sh\n`c`\n``` ```repl\n```";
        let fences = Fences::of(message);
        let found = |code, from| fences.holding(code, from).map(|bytes| &message[bytes]);
        assert_eq!(found("a", 0), Some("```repl a```"));
        assert_eq!(found(" a\nb ", 0), Some("```repl\na\nb\n```"));
        assert_eq!(found("`c`", 0), Some("```sh\n`c`\n```"));
        assert_eq!(found("", 0), Some("```repl\n```"));
        assert_eq!([found("a", 20), found("b", 0)], [None, None]);
    }
}
