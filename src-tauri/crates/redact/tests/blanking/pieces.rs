use fathom_redact::{Secret, SecretKind, Tally};
use fathom_trace::text::Segment;
use fathom_trace::{Cell, Cut};

use super::*;

const LOG: &str =
    "DB_PASSWORD=Summer2024! api_key=q7Zr2LmX9vKp4TnB8wYc password: swordfish\n/lustre/alice/data";

fn quoted(redactor: &Redactor, quote: &str) -> String {
    let mut quote = quote.to_owned();
    redactor.blank_quotes(&mut quote);
    quote.replace(HIDDEN, "#")
}

fn hiding(texts: &[&str]) -> Redactor {
    let hiding = Hiding { hidden_text: texts.iter().map(|it| it.to_string()).collect(), ..Hiding::default() };
    Redactor::new(&Secrets::default(), &hiding).unwrap()
}

#[test]
fn a_secret_goes_without_its_name_and_in_part() {
    for (quote, wanted) in [
        ("I logged in with Summer2024!", "I logged in with #"),
        ("key[3:13] is r2LmX9vKp4.", "key[3:13] is #."),
        ("…8wYc and on", "…# and on"),
        ("it was api_key=q7Zr…", "it was api_key=#…"),
        ("…word: swordfish and on", "…word: # and on"),
        ("…alice/data was read", "…# was read"),
        ("…data on swordfish in Summer", "…data on swordfish in Summer"),
        ("https://example.org/lustre/alice/data", "https://example.org/lustre/alice/data"),
    ] {
        assert_eq!(quoted(&redactor(LOG), quote), wanted);
    }
    assert_eq!(redactor(LOG).blank_excerpt("8wYc password"), format!("{HIDDEN} password"));
}

#[test]
fn hidden_text_goes_in_any_case_and_spacing_and_at_a_cut() {
    let redactor = hiding(&["Acme Holdings", " "]);
    for (quote, wanted) in [
        ("to ACME\n holdings.", "to #."),
        ("acme", "acme"),
        ("paid Acme Hol…", "paid #…"),
        ("…ldings, paid", "…#, paid"),
    ] {
        assert_eq!(quoted(&redactor, quote), wanted);
    }
}

#[test]
fn a_highlight_cannot_split_a_blank() {
    let segments =
        |texts: [&str; 3]| Vec::from(texts.map(|text| Segment { text: text.into(), marked: false }));
    let mut quote = segments(["by Ac", "me", " Ltd today"]);
    hiding(&["Acme Ltd"]).blank_quotes(&mut quote);
    assert_eq!(quote, segments([&format!("by {HIDDEN}"), "", " today"]));
}

#[test]
fn a_blank_can_be_restored_unless_it_is_the_users_key() {
    let mut text =
        "postgres://ada:hunter22@db.invalid/x and /srv/ada/x, /srv/ada/x with my-own-key".to_owned();
    let mut secrets = secrets_in(&text);
    secrets.extend([Secret::new(SecretKind::OwnKey, "", "my-own-key")]);
    let redactor = Redactor::new(&secrets, &Hiding::default()).unwrap();
    let mut tally = Tally::new(&redactor);
    tally.count_whole(&text, text.len());
    let blanks = tally.blanks();
    let listed = Vec::from_iter(blanks.iter().map(|it| (it.kind, it.places)));
    assert_eq!(listed, [(SecretKind::OwnKey, 1), (SecretKind::Address, 1), (SecretKind::Path, 2)]);

    let hiding = Hiding { restored: blanks.into_iter().map(|it| it.id).collect(), ..Hiding::default() };
    Redactor::new(&secrets, &hiding).unwrap().blank_whole(&mut text);
    assert_eq!(text.replace(HIDDEN, "#"), "postgres://ada:#@db.invalid/x and /srv/ada/x, /srv/ada/x with #");
}

#[test]
fn a_cut_stays_around_the_same_words_when_a_blank_changes_their_length() {
    let stdout = "A ferry of Acme Holdings. Its owner is Acme Holdings, of Wick. The end.".to_owned();
    let range = stdout.rfind("Holdings").unwrap()..stdout.find(" The end").unwrap();
    let cut = Some(Cut { stdout: Vec::from([range]), ..Cut::default() });
    let mut cell = Cell { stdout, cut, ..Cell::default() };
    hiding(&["Acme Holdings"]).blank_whole(&mut cell);
    assert_eq!(cell.stdout.replace(HIDDEN, "#"), "A ferry of #. Its owner is #, of Wick. The end.");
    assert_eq!(&cell.stdout[cell.cut.unwrap().stdout.remove(0)], ", of Wick.");
}
