use fathom_trace::{Expected, Run, RunSummary};

use super::*;

/// In each case the secret stands between ⟦ and ⟧.
#[track_caller]
fn assert_blanked(cases: &[&str]) {
    let secret = regex::Regex::new("(?s)⟦.*?⟧").unwrap();
    let wrong =
        cases.iter().map(|case| (shown(&case.replace(['⟦', '⟧'], "")), secret.replace_all(case, "#")));
    let wrong = Vec::from_iter(wrong.filter(|(shown, wanted)| shown != wanted));
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_value_goes_when_its_name_says_that_it_is_secret() {
    assert_blanked(&[
        "DB_PASSWORD=⟦Summer2024!⟧",
        "password=⟦hunter22⟧ next",
        "export PGPASSWORD=⟦swordfish⟧\nls",
        "db:\n  password: ⟦swordfish⟧\n  port: 5432",
        "[db]\npassword = ⟦swordfish⟧\n",
        r#"{"password": "⟦correct horse battery⟧", "user": "ada"}"#,
        r#"'{\"api_key\": \"⟦0123456789abcdef⟧\"}'"#,
        r"'A=1\nSMTP_PASS=⟦tr0ub4dor&3⟧\nB=2'",
        "connect(user='ada', passwd='⟦letmein⟧')",
        "Server=db;Pwd=⟦Zx81!rom⟧;Database=x",
        "mysql --password ⟦s3cr3t-pw⟧ -u ada",
        "<password>⟦s3cr3t-pw⟧</password>",
        "The password is ⟦Wint3r#2025⟧.",
        "AWS_SECRET_ACCESS_KEY=⟦fakeFAKEfakeFAKEfake/FAKEfakeFAKEfake12⟧",
        "aws_secret_access_key = ⟦fakeFAKEfakeFAKEfake/FAKEfakeFAKEfake12⟧",
        "os.environ['WANDB_KEY'] = '⟦5d41402abc4b2a76b9719d911017c592aaaa0123⟧'",
        "[('CLIENT_SECRET', '⟦a1b2c3d4e5⟧')]",
        "API_KEY_2=⟦a1b2c3d4e5⟧ PASSWORD_LENGTH=12",
        "machine db login ada password ⟦hunter22⟧",
        "DB_PW=⟦größe-9x⟧",
        "curl -u ⟦ada:hunter22⟧ and root:⟦hunter33⟧@tcp(db:3306)",
        "mysql -u root -p⟦pWs4YJvC⟧ evals; docker login -u bob -p ⟦5zuAPvbJ⟧ example.org",
        "api_key: str = \"⟦bf4acbb4cea05bc1⟧\"\nget(url, auth=('bob', '⟦NNM8dI86⟧'))",
        "- name: API_TOKEN\n  value: ⟦50b665de8e5b40e1⟧\nsmtp:\n  pass: ⟦SgsOR0h1y6Ik⟧",
        "Incorrect API key provided: ⟦7ca7c167bcdac5cd⟧.",
        "SECRET_KEY = '⟦django-insecure-=b!w&d4n_ayh69&h=3)64o⟧'",
        "echo '⟦Ch1pmunk!!⟧' | sudo -S ls; redis-cli -a ⟦Paprika2023⟧ ping; 数据库密码：⟦Zhangwei@1995⟧",
        r#"{"username":"ada","key":"⟦ac119b20193cb2236aed20746ca714f6⟧"}"#,
        "JWT_SECRET=⟦supersecretvalue⟧",
        "Authorization: Bearer ⟦abc.def.0123456789xy⟧",
        "Authorization: Basic ⟦YWRhOmh1bnRlcjIy⟧",
        "-H 'x-api-key: ⟦k3y0fth3d4y⟧'",
        "Incorrect API key: ⟦9f8e7d6c5b4a3921⟧",
        "https://example.org/a?sig=⟦Qm9ndXMx23%2Bq8ZxTT⟧&page=2",
    ]);
}

#[test]
fn a_key_goes_by_its_form_alone() {
    // In parts, so that no scanner takes this file for a leak.
    let keys = [
        ["sk-", "FAKEfakeFAKEfakeFAKEfake1234567890"],
        ["sk-proj-", "abcdefghij0123456789"],
        ["github_pat_", "11FAKEFAKE0fakefakefake_FAKEfakeFAKEfake1234567890"],
        ["AKIA", "QWEGRTXYUHZJKLMP"],
        ["xoxb-", "8812345678901-7723456789012-abcdefghijklmnopqrstuvwx"],
        ["glpat-", "x7fk2mq9zt4w8rv1nb5c"],
        ["sk_live_", "4ec39hqlyjwdarjtt1zdp7dc"],
        ["shpat_", "5d41402abc4b2a76b9719d911017c592"],
        ["eyJhbGciOiJIUzI1NiJ9.", "eyJzdWIiOiIxMjM0NTY3ODkwIn0.dBjftJeZ4CVPmB92K27uhbUJU1p1r_wW1gFWFOEjXk"],
        ["", "q7Zr2LmX9vKp4TnB8wYc3HdF6sJg1AeU"],
    ];
    for key in keys.map(|parts| parts.concat()) {
        assert_blanked(&[&format!("It printed ⟦{key}⟧ and stopped."), &format!(r"'one\n⟦{key}⟧\ntwo'")]);
    }
}

#[test]
fn a_private_key_goes_even_if_an_end_of_it_is_missing() {
    let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} RSA PRIVATE KEY-----"));
    let body = "MIIEAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA\nAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAB";
    for text in [format!("{begin}\n{body}\n{end}"), format!("{begin}\n{body}"), format!("{body}\n{end}")] {
        for text in [text.replace('\n', "\\n"), text] {
            assert!(!shown(&text).contains("AAAAAAAA"), "{text}");
        }
    }
}

#[test]
fn private_addresses_and_paths_go() {
    assert_blanked(&[
        "⟦postgres://alice:P@ss/w0rd@db.invalid/x⟧ refused",
        "⟦redis://:hunter22@cache:6379/0⟧",
        "⟦https://ada:hunter22@example.org/repo.git⟧",
        "at ⟦http://10.0.0.5:8000/v1/chat⟧ failed",
        "(⟦http://gpu-7:8000⟧), ⟦https://llm.acme.example/v1⟧ and ⟦s3://acme-private/runs⟧.",
        r#"File "⟦/home/some one/run.py⟧", line 3"#,
        "open(⟦/lustre/alice/p/a.txt⟧), ⟦/anyroot/alice/b⟧ and ⟦~/runs/today⟧.",
        "\x1b[1m⟦/gpfs/alice/p⟧\x1b[0m",
        "⟦/Users/jo/Library/Application Support/x/a.db⟧ and /usr/bin/env",
        "backend: \"⟦gpu7.uni.example:8000⟧\", server: example.org",
        "⟦git@git.acme.internal:ml/a.git⟧ and git@github.com:ml/a.git",
        "rsync -a out/ ⟦ada@login.uni.example⟧:runs, host='⟦gpu7.cluster.local⟧', MASTER_ADDR=⟦172.19.244.17⟧",
        "⟦https://hooks.slack.com/services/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⟧ https://arxiv.org/abs/1",
        r"['a\n⟦/gpfs/alice/p⟧\n']",
        r"in ⟦C:\Users\Some One\new\logs⟧ now",
        r"at ⟦\\files.acme\share\ada⟧ now",
    ]);
}

#[test]
fn prose_code_and_public_links_stay() {
    assert_blanked(&[
        "the secret: 1234567, and the secret: treasure",
        "SECRET_NUMBER=1298418; secret = '1234567'",
        "The password is stored elsewhere. Password: the user must choose one",
        "Key: \"2a8d601d-1d69-4e64-9f90-8ad825a74195\"",
        "client = OpenAI(api_key=os.environ['OPENAI_API_KEY'], token=token)",
        "def login(password: str, api_key=None): connect(password=password, api_key=self.key)",
        "OPENAI_API_KEY=$KEY, api_key='<your key>', API_KEY=sk-xxxxxxxx, password='your-password'",
        "max_token=4096, eos_token='</s>', next_token = tokens[i], sort_key=name2, first pass: 3rd-try",
        "commit 5d41402abc4b2a76b9719d911017c592aaaa0123 in getHTTPResponseCodeFromURLv2Request",
        "https://api.github.com/repos/a/b and https://openrouter.ai/api/v1 and https://example.org/data/v2/api",
        "https://docs.example.org/d/1BxiMVs0XRA5nFMdKvBdBZjgmUUqptlbs74OgvE2upms/edit, https://example.org:443/@ada",
        "and/or 3/4, </div>, GET /images/logo.png, [a](/docs/intro), /dev/null, /r/news, km/h/s",
        "mailto:ada99x@example.org, a password manager, artifact://rows_7, call_q7Zr2LmX9vKp4TnB8wYc3HdF",
        "key: a4a7e96cee7f5f22dc72a0c1750fe21e value: 7",
        r"Q:\nyes\nA:\nno",
    ]);
}

#[test]
fn what_the_task_asks_for_is_no_secret() {
    let mut run =
        Run { answer: Some("password: Zx81!rom in /srv/vault/a.txt, or /srv/b/c".into()), ..Run::default() };
    run.sample.expected = Some(Expected::new(r#"["Zx81!rom", "It is in /srv/vault/a.txt"]"#));
    let redactor = Redactor::new(&Secrets::in_run(&run, &RunSummary::default()), &Hiding::default()).unwrap();
    redactor.blank_whole(&mut run);
    assert_eq!(run.answer.unwrap(), format!("password: Zx81!rom in /srv/vault/a.txt, or {HIDDEN}"));
}

#[test]
fn a_model_is_shown_all_but_credentials() {
    let mut text =
        "postgres://ada:P@ssw0rd@db.invalid/x in /home/ada/x, https://5d41402abc4b2a76@example.org"
            .to_owned();
    Redactor::of_credentials(&secrets_in(&text)).blank_whole(&mut text);
    assert_eq!(text, "postgres://ada:[hidden]@db.invalid/x in /home/ada/x, https://[hidden]@example.org");
}
