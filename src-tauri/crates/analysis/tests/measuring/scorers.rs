use fathom_analysis::score::{Scorer, Task, answer_key};
use fathom_trace::Expected;

#[track_caller]
fn check(scorer: Scorer, expected: &str, score: f64, answers: &[&str]) {
    for answer in answers {
        let grade = scorer.grade(answer, &Expected::new(expected));
        assert_eq!(grade.score, score, "{answer:?} for {expected:?} gave {grade:?}");
    }
}

#[test]
fn exact_forgives_only_presentation() {
    check(Scorer::Exact, "New York", 1.0, &[" new  york.", "\"New York\"", "**New York**"]);
    check(Scorer::Exact, "New York", 0.0, &["New York City", "FINAL_VAR('New York')", ""]);
    check(Scorer::Exact, "5", 0.0, &[".5", "-5"]);
}

#[test]
fn contains_counts_whole_values() {
    check(Scorer::Contains, "['4821', 'Teal']", 1.0, &["teal, then **4821**.", "是4821和teal"]);
    check(Scorer::Contains, "['4821', 'Teal']", 0.5, &["48210 and teal", "4821 steals"]);
    check(Scorer::Contains, "", 0.0, &["anything"]);
}

#[test]
fn oolong_reads_labels_comparisons_counts_and_dates() {
    check(Scorer::Oolong, "['spam']", 1.0, &["spam", "Label: **[spam]**", "Most of the messages are spam"]);
    check(
        Scorer::Oolong,
        "['spam']",
        0.0,
        &["Label: Spam", "**Label:** spam", "spam\n", "Label: spam\nWhy: counted"],
    );
    check(Scorer::Oolong, "['less common than']", 1.0, &["Answer: ham is less common than spam"]);
    check(Scorer::Oolong, "[7]", 0.5625, &["Answer: 9", "5"]);
    check(Scorer::Oolong, "[7]", 0.0, &["Answer: 7 messages", "User: 8"]);
    let dates = [
        "Date: 03/09/2024",
        "Date: March 9th, 2024",
        "9 Mar 2024",
        "3/9/24",
        "Date: Saturday, March 9, 2024",
        "2024-03-09",
    ];
    check(Scorer::Oolong, "[datetime.date(2024, 3, 9)]", 1.0, &dates);
    check(Scorer::Oolong, "[datetime.date(2024, 9, 3)]", 0.0, &dates);
    check(Scorer::Oolong, "Shield, Sleep", 0.5, &[r"\boxed{\text{Sleep, Light}}"]);
    check(Scorer::Oolong, "12", 0.75, &[r"Total: \boxed{11}"]);
}

#[test]
fn key_terms_pass_at_the_mark() {
    let expected = "The bridge was closed in 1,987 by floods";
    check(Scorer::KeyTerms { pass_mark: 0.75 }, expected, 1.0, &["Floods closed it (1987)."]);
    check(Scorer::KeyTerms { pass_mark: 0.8 }, expected, 0.0, &["Floods closed it (1987).", "it was in the"]);
    check(Scorer::KeyTerms { pass_mark: 1.0 }, "3 metres", 0.0, &["3.5 metres"]);
    check(Scorer::KeyTerms { pass_mark: 1.0 }, "北京", 1.0, &["首都是北京。"]);
}

#[test]
fn choice_takes_the_most_explicit_letter() {
    let picks_b = [
        "b",
        "(B)",
        "B. Paris",
        r"So $\boxed{\text{B}}$",
        "A careful look shows that the answer is **B**.",
        "Answer: A\nNo, wait.\n**Final answer:**\n**B) Paris**\n(C) is wrong.",
        "Option B fits best.",
        "The answer is B, I think",
        "Only Paris fits.\n\nB",
    ];
    check(Scorer::Choice, "(B)", 1.0, &picks_b);
    let picks_none =
        ["A bird", "The answer is a bird", "Answer: A bird", "Answer: A or B", "A. Rome\nB. Paris"];
    check(Scorer::Choice, "A", 0.0, &picks_none);
}

#[test]
fn numeric_compares_values() {
    let halves =
        [r"\boxed{\frac{1}{2}}", r"$\dfrac12$", "50%", r"\boxed{50\%}", "about .50", "1 / 2", "5e-1"];
    check(Scorer::Numeric, "0.5", 1.0, &halves);
    let thousands = [
        "$1,000.00",
        r"\boxed{1{,}000 \text{ km}}",
        "Answer: 10 * 100 = 1000, in 3 steps",
        r"1 \times 10^{3}",
    ];
    check(Scorer::Numeric, "10 * 100\n#### 1,000", 1.0, &thousands);
    check(Scorer::Numeric, "50", 1.0, &["50%", r"\boxed{x = 50}", "pages 40-50"]);
    check(Scorer::Numeric, "-3.5", 1.0, &["−3.5", r"\boxed{-3\frac{1}{2}}", "-7/2"]);
    check(Scorer::Numeric, "2", 0.0, &["-2", r"\sqrt{2}", r"\boxed{2\pi}", "x^2", "2.01", "2/0"]);
    check(Scorer::Numeric, "9007199254740993", 1.0, &["9,007,199,254,740,993.0"]);
    check(Scorer::Numeric, "9007199254740993", 0.0, &["9007199254740992"]);
    check(Scorer::Numeric, "2/3", 1.0, &["0.6667", "4/6", "0.6666666666666666", "66.67%"]);
    check(Scorer::Numeric, "2/3", 0.0, &["0.67", "0.6666"]);
    check(Scorer::Numeric, "0.3", 1.0, &["0.30000000000000004"]);
    check(Scorer::Numeric, r"\frac{\sqrt{3}}{2}", 1.0, &[r"\boxed{ \dfrac{\sqrt{3}}{2} }"]);
}

#[test]
fn collections_are_read_in_any_spelling() {
    let same = ["['fir', 'elm']", "Result: {Elm, Fir}.", "They are:\n- elm\n- fir", r"\boxed{\{elm, fir\}}"];
    check(Scorer::Set, "[elm, fir]", 1.0, &same);
    check(Scorer::Set, "[elm, fir]", 0.0, &["[elm]", "elm, fir, oak", "[]"]);
    check(Scorer::Set, "[]", 1.0, &["[]", "Final Answer: [ ]", "None"]);
    check(
        Scorer::Pairs,
        "(1, 2)\n(3, 10)",
        1.0,
        &["[[2, 1], ['3', '10']]", "As (low, high): (10, 3), (1, 2), (1, 2)"],
    );
    check(Scorer::Pairs, "[(2, 1), (3, 4)]", 0.5, &["(1, 2)\n(3, 4)"]);
    check(Scorer::Pairs, "[]", 1.0, &["No valid pairs."]);
    let grids = [
        "[[[1,2],[3,4]]]",
        "From [[0]] I get\n```json\n[\n [1, 2],\n [3, 4]\n]\n```",
        "Output:\n1 2\n3 4",
        "12\n34",
    ];
    check(Scorer::Grid, "[[1, 2], [3, 4]]", 1.0, &grids);
    check(Scorer::Grid, "[[1, 2], [3, 4]]", 0.0, &["[[3, 4], [1, 2]]", "[[1, 2, 3, 4]]", "no idea"]);
    check(Scorer::AnyOf, "['Rome', 'Roma']", 1.0, &["roma", "It is Rome."]);
}

#[test]
fn ruler_finds_values_inside_words() {
    check(Scorer::Ruler, "['4821', 'Teal']", 1.0, &["48210 steals"]);
    check(Scorer::Ruler, "['4821', 'Teal']", 0.5, &["teal"]);
    check(Scorer::RulerQa, "['4821', 'Teal']", 1.0, &["teal"]);
}

#[test]
fn a_scorer_that_nobody_chose_scores_only_what_it_is_sure_of() {
    let (right, wrong) = (Some(1.0), Some(0.0));
    for (expected, answer, score) in [
        ("Paris", "I read it all.\nAnswer: **Paris**", right),
        ("Paris", "Rome", wrong),
        ("Paris", "The capital is Paris, on the Seine.", None),
        ("Armenian", "Armenia", None),
        ("United States", "USA", None),
        ("three days", "3 days", None),
        ("14 crates", "15 crates", wrong),
        ("yes", "('FINAL', 'yes')", None),
        ("Bangor", "Bangor\nThe answer is: Bangor\nThe answer is: Ban", None),
        ("1966", "The answer is 1966.\nNext question.\nThe answer is 12.", None),
        ("yes", "Yes, both were.", None),
        ("yes", "No, only one of the two was ever there.", wrong),
        ("get_user", "get_user_details", wrong),
        ("get_user", "I will first look at the context in some detail.", wrong),
        ("get_user", "The tool to call next is get_user, I believe.", None),
        ("14", "14 were late, out of 60.", None),
        ("14", "15 were late, out of 60.", wrong),
        ("14", "Fourteen", None),
        ("3.14159", "3.14", None),
        (r"\frac{\sqrt{2}}{2}", r"\boxed{1/\sqrt{2}}", None),
        ("B", "It must be the bridge.", None),
        ("['Rome', 'Roma']", "Roma", None),
        ("['Rome', 'Oslo']", "['Rome']", wrong),
        ("[1, 2, 3]", "[3, 2, 1]", None),
        ("[elm, fir]", "Both elm and fir lead to it.", None),
        ("(101, 102)\n(101, 103)", "101 goes with 102 and 103", None),
        ("(101, 102)\n(101, 103)", "The list of 787 is too long to give.", wrong),
        ("[[1, 2], [3, 4]]", "[[[0, 0], [0, 0]], [[1, 2], [3, 4]]]", None),
    ] {
        let expected = Expected::new(expected);
        let scorer = Scorer::suited(&[], &expected).unwrap();
        assert_eq!(scorer.sure_score(answer, &expected, &Task::default()), score, "{scorer}: {answer}");
    }
}

#[test]
fn answers_that_say_the_same_share_a_key() {
    for (scorer, expected, [a, same, other]) in [
        (Scorer::Exact, "x", ["Paris.", " paris", "Rome"]),
        (Scorer::Contains, "['4821']", ["It is 4821.", "4821, not 1111", "1111"]),
        (Scorer::Contains, "['4821']", ["It is 1111.", "Line 3 has 1111", "2222"]),
        (Scorer::Oolong, "[3]", ["Answer: 4", "4", "5"]),
        (Scorer::KeyTerms { pass_mark: 1.0 }, "x", ["The red door", "a door, red", "a blue door"]),
        (Scorer::Choice, "A", ["(b)", "The answer is B.", "C"]),
        (Scorer::Numeric, "3", ["0.50", r"\boxed{\frac{1}{2}}", "5"]),
        (Scorer::Numeric, "50", ["50%", "50", "5"]),
    ] {
        let key = |answer| answer_key(&scorer, answer, Some(&Expected::new(expected))).unwrap();
        assert!(key(a) == key(same) && key(a) != key(other), "{scorer}: {a}");
    }
}

#[test]
fn a_scorer_is_chosen_by_name_and_then_by_shape() {
    let suited = |names: &[&str], expected| {
        Scorer::suited(names, &Expected::new(expected)).map_or("none", |it| it.name())
    };
    assert_eq!(suited(&["trec_coarse", "ruler.json"], "[4]"), "oolong");
    assert_eq!(suited(&["oolong/S-NIAH4k.csv"], "4"), "contains");
    assert_eq!(suited(&["oolong_vs_ruler", "rulers", "oolong-pairs"], "4"), "numeric");
    let shapes = ["(C)", "['a1', 'b2']", "['4821']", "['more common than']", "1,000", "007", "open_locker"];
    let scorers = ["choice", "set", "numeric", "oolong", "numeric", "exact", "exact"];
    assert_eq!(shapes.map(|expected| suited(&[], expected)), scorers);
    assert_eq!(suited(&[], "The bridge was closed by floods"), "none");
    assert_eq!([suited(&["ruler"], "['a']"), suited(&["qa_2.jsonl"], "['a']")], ["ruler", "ruler-qa"]);
    assert_eq!(suited(&["oolong-real"], "7"), "oolong-real");
    let shapes = [
        "(1, 2)\n(1, 3)",
        "[[101, 102], [101, 103]]",
        "[[1, 2], [3, 4]]",
        "[]",
        "['Paris', 'in Paris']",
        "(3, 4)",
    ];
    let scorers = ["pairs", "pairs", "grid", "set", "any-of", "exact"];
    assert_eq!(shapes.map(|expected| suited(&[], expected)), scorers);
    assert_eq!(suited(&["oolong"], "[(1, 2)]"), "pairs");
}

#[test]
fn names_round_trip() {
    for scorer in Scorer::ALL {
        assert_eq!((scorer.to_string().parse(), scorer.name().parse()), (Ok(scorer), Ok(scorer)));
    }
    assert_eq!("key-terms:0.6".parse(), Ok(Scorer::KeyTerms { pass_mark: 0.6 }));
    assert!(
        "fuzzy"
            .parse::<Scorer>()
            .unwrap_err()
            .contains("exact, contains, oolong, key-terms, choice, numeric")
    );
    for bad in ["key-terms:60", "key-terms:NaN", "key-terms:0", "exact:1", ""] {
        assert!(bad.parse::<Scorer>().is_err(), "{bad}");
    }
}
