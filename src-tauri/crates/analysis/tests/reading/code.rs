use fathom_analysis::code::{
    CallKind, CellCode, Language, Part, RunCode, ScanKind, Span, Split, is_syntax_error,
};
use fathom_analysis::outline::outline;
use fathom_trace::Context;
use proptest::prelude::*;

use crate::build::*;

fn parsed(cells: &[&str]) -> RunCode {
    RunCode::of(&run(1, cells.iter().map(|source| code(source, "")).collect()))
}

fn last(cells: &[&str]) -> CellCode {
    parsed(cells).step(cells.len() - 1)[0].clone()
}

fn printed_parts(cells: &[&str]) -> Vec<Part> {
    last(cells)
        .prints
        .iter()
        .flat_map(|print| &print.values)
        .filter_map(|value| value.part().cloned())
        .collect()
}

fn characters(start: i64, end: Option<i64>) -> Part {
    Part::Characters(Span { start, end })
}

#[test]
fn the_context_is_followed_through_names_cells_and_functions() {
    assert_eq!(
        printed_parts(&["text = context\nn = 10 * 2", "print(text[n:n + 5])"]),
        [characters(20, Some(25))]
    );
    let peek = "def peek(text, n):\n    print(text[-n:])";
    assert_eq!(printed_parts(&[peek, "peek(context, 30)"]), [characters(-30, None)]);
    assert_eq!(printed_parts(&[peek]), []);
    assert_eq!(printed_parts(&["def f(context):\n    print(context)\nf('other')"]), []);
    assert_eq!(printed_parts(&["short_context = 'other'\nprint(short_context)"]), []);
}

#[test]
fn a_bound_that_a_loop_or_a_branch_may_change_is_unknown() {
    assert_eq!(printed_parts(&["n = 5\nif x:\n    n = 9\nprint(context[:n])"]), [Part::Unknown]);
    assert_eq!(printed_parts(&["n = 5\nwhile x:\n    print(context[:n])\n    n += 1"]), [Part::Unknown]);
    let steps =
        vec![code("n = 5", ""), failing("1 / 0\nn = 9", "ZeroDivisionError: x"), code("context[:n]", "")];
    assert_eq!(RunCode::of(&run(1, steps)).step(2)[0].slices[0].part, Part::Unknown);
}

#[test]
fn the_first_split_is_told_by_its_kind() {
    let cases = [
        ("print(context[:50].split())", None),
        ("for row in context.strip().splitlines():\n    row.split('|')", Some(Split::Lines)),
        ("parts = re.split(r'#+ ', context)\nrows = context.split('\\n')", Some(Split::Pattern)),
        ("parts = [context[i:i + 50] for i in range(0, len(context), 50)]", Some(Split::Characters)),
        (
            "at = 0\nwhile at < len(context):\n    use(context[at:at + 9])\n    at += 9",
            Some(Split::Characters),
        ),
        ("for m in re.finditer('a', context):\n    print(context[m.start():m.end() + 9])", None),
        (
            "for (let i = 0; i < context.length; i += 9) use(context.slice(i, i + 9));",
            Some(Split::Characters),
        ),
        ("const rows = context.split(/\\r?\\n/);", Some(Split::Lines)),
    ];
    for (source, split) in cases {
        assert_eq!(parsed(&[source]).first_split(), split, "{source}");
    }
    let mut listed = run(1, vec![code("[context[i:i + 2] for i in range(0, len(context), 2)]", "")]);
    listed.sample.context = Some(Context { text: "[1,2,3]".into(), is_json: true });
    assert_eq!(RunCode::of(&listed).first_split(), Some(Split::Items));
}

#[test]
fn code_on_a_slice_does_not_scan_the_whole_context() {
    assert!(!parsed(&["head = context[:20]\nprint(len(context), head.find('a'))"]).scans_whole_context());
    assert!(parsed(&["text = context.lower()", "print('ferry' in text)"]).scans_whole_context());
    assert!(parsed(&["const data = JSON.parse(context);"]).scans_whole_context());
}

#[test]
fn calls_are_told_apart_and_know_if_they_are_in_a_loop() {
    let code = last(&[
        "import json\nown = lambda x: x",
        "rows = fetch(own(1))\nlist(map(lambda r: llm_query(r), rows))",
    ]);
    let calls =
        Vec::from_iter(code.calls.iter().map(|call| (call.name.as_str(), call.kind, call.site.in_loop)));
    let expected = [
        ("own", CallKind::Own, false),
        ("fetch", CallKind::Tool, false),
        ("llm_query", CallKind::Model, true),
        ("map", CallKind::BuiltIn, false),
        ("list", CallKind::BuiltIn, false),
    ];
    assert_eq!(calls, expected);
    assert!(code.calls[2].arguments[0].origin.tool);
}

#[test]
fn what_is_handed_in_knows_its_sources_and_the_step_that_made_it() {
    let count = "n = 0\nfor row in context.split('.'):\n    if 'ferry' in row:\n        n += 1";
    let handed_in = |cells: &[&str]| {
        let value = last(cells).hand_in.unwrap().value;
        (value.origin.context, value.origin.helper, value.made_in)
    };
    assert_eq!(handed_in(&[count, "FINAL(f'Answer: {n}')"]), (true, false, Some(0)));
    assert_eq!(handed_in(&["pass", &format!("{count}\nFINAL_VAR('n')")]), (true, false, Some(1)));
    assert_eq!(handed_in(&["answer['content'] = llm_query('Hi').strip()"]), (false, true, Some(0)));
    assert_eq!(handed_in(&["const guess = 'four';\nreturn guess;"]), (false, false, None));
}

#[test]
fn keyword_tests_are_listed_once_where_they_are_written() {
    let source = "PLACES = ['where', 'city']\ndef label(q):\n    if any(w in q for w in PLACES):\n        return 1\n    \
        elif 'who' in q or q.startswith('name'):\n        return 2\n    elif '|' in q:\n        return 3\nlabel(context)";
    let code = last(&[source]);
    let words = Vec::from_iter(code.keyword_tests.iter().map(|test| test.words.join(" ")));
    assert_eq!(words, ["where city", "who name"]);
    assert_eq!(&source[code.keyword_tests[0].site.bytes.clone()], "any(w in q for w in PLACES)");
    assert!(matches!(code.scans[0].kind, ScanKind::Search { .. }));
}

#[test]
fn the_language_follows_the_code_and_strings_hide_what_is_in_them() {
    let code = last(&["# One\n# two\npage = '''\nconst a = 1; // no\nconsole.log(a)\n''' # three"]);
    assert_eq!((code.language, code.has_syntax_error, code.calls.len()), (Language::Python, false, 0));
    let comments = Vec::from_iter(code.comments.iter().map(|it| (it.text.as_str(), it.is_opening)));
    assert_eq!(comments, [("One\ntwo", true), ("three", false)]);
    assert_eq!(last(&["let a = 1", "a + 1"]).language, Language::JavaScript);
    assert!(last(&["for x in parts print(x)"]).has_syntax_error);
}

#[test]
fn bad_json_is_not_a_syntax_error_of_the_code() {
    let refuses = |stderr| is_syntax_error(&failing("x", stderr).cells[0]);
    assert!(refuses("IndentationError: unexpected indent") && refuses("SyntaxError: invalid syntax"));
    assert!(
        !refuses("SyntaxError: Unexpected token 'a', \"a\" is not valid JSON") && !refuses("KeyError: 1")
    );
}

#[test]
fn huge_deep_and_recursive_code_is_read_in_part_on_a_small_stack() {
    let nested = |open: &str, close: &str| format!("x = {}1{}", open.repeat(3_000), close.repeat(3_000));
    let chain: String = (0..200).map(|n| format!("def f{n}(x):\n    return [[[f{}(x)]]]\n", n + 1)).collect();
    let sources = [
        nested("(", ")"),
        nested("[y for y in z if ", "]"),
        nested("f(lambda: ", ")"),
        nested("", " + 1"),
        format!("let {}", nested("a.map(() => ", ")")),
        format!("{chain}f0(context)"),
        "x = 1\n".repeat(20_000),
    ];
    let read = move || {
        assert!(sources.iter().all(|source| last(&[source]).is_partly_read));
        assert!(!last(&["def f(x):\n    return f(x) + f(x)\nf(1)"]).is_partly_read);
        assert!(!last(&[&format!("s = 'ab'\n{}", "s = s + s\n".repeat(80))]).is_partly_read);
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(read).unwrap().join().unwrap();
}

const TOKENS: &str = "(context|x|print|f|\\.split|\\.slice|len| for | in | if |def |const |=>|lambda |import |return |\
    -9223372036854775807|//|/\\*|[-+*=:,;()\\[\\]{}'\"`#0-9\n 天😀\\\\]){0,40}";

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn any_text_has_a_caption_and_sites_within_it(first in TOKENS, second in TOKENS) {
        let run = run(1, vec![code(&first, "Harbour"), code(&second, "")]);
        prop_assert_eq!(outline(&run).len(), 2);
        for (step, _, code) in RunCode::of(&run).cells() {
            let sites = code.calls.iter().map(|it| &it.site).chain(code.assignments.iter().map(|it| &it.site));
            for bytes in sites.map(|site| &site.bytes).chain(code.comments.iter().map(|it| &it.bytes)) {
                prop_assert!(run.steps[step].cells[0].code.get(bytes.clone()).is_some());
            }
        }
    }
}
