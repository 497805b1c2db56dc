//! Tables as people and spreadsheets save them.

use fathom_api::trace::TokenBasis;

use crate::support::Bench;

#[test]
fn verdicts_percentages_marks_and_titles_read_as_a_clean_table_does() {
    let saved = [
        "id,prediction,gold,score\n1,a,a,1\n2,b,c,0\n",
        "\u{feff}id,prediction,gold,score\r\n\r\n1,a,a,TRUE\r\n\r\n2,b,c,FALSE\r\n\r\n",
        "sep=;\nMarch trial, second try;;;\n;;;\nID;Prediction;Gold;Score\n1;a;a;WAHR\n2;b;c;FALSCH\n",
        "id;prediction;gold;score\r1;a;a;100,0 %\r2;b;c;0,00%",
        "\"id\",\"prediction\",\"gold\",\"score\",,\n\"1\",\"a\",\"a\",\"1,0\",,\n\"2\",\"b\",\"c\",\"0\",,\n,,,,,\n",
    ];
    for text in saved {
        let bench = Bench::new();
        assert_eq!(bench.add_file("table.csv", text).problems, [], "{text}");
        assert_eq!(bench.rows(), ["1|a|a|1", "2|b|c|0"], "{text}");
    }
}

#[test]
fn a_number_that_could_mean_two_things_is_reported_and_left_unknown() {
    let bench = Bench::new();
    let report = bench.add_file("table.tsv", "id\tscore\tseconds\n1\t1\t1,234\n");
    assert!(report.problems[0].line == Some(2) && report.problems[0].message.contains("decimal comma"));
    assert_eq!((bench.only("").score, bench.only("").seconds), (Some(1.0), None));
}

#[test]
fn one_token_count_is_shown_without_the_other() {
    let run = Bench::with(&[("table.csv", "id,score,output_tokens\n1,1,512\n".into())]).only("");
    assert_eq!(
        (run.input_tokens, run.output_tokens, run.token_basis),
        (None, Some(512), TokenBasis::Partial)
    );
}
