//! A long document. One run prints it all and the output is cut, and its helpers' parts stop short of the entry that counts.

use super::Script;

pub const SCRIPT: Script = Script {
    id: "diary",
    question: "Which firm now services the lift?",
    expected: NEW_FIRM,
    context,
    plain: [NEW_FIRM; 3],
    shallow: [&[LOOK, PRINT_ALL, ASK_ABOUT_MOST, ANSWER], SEARCHING, SEARCHING],
    deep: [&[LOOK, PRINT_ALL, ASK_ABOUT_ALL, ANSWER], SEARCHING, SEARCHING],
    nested: &[],
    helper: |prompt| {
        [NEW_FIRM, OLD_FIRM].into_iter().find(|firm| prompt.contains(firm)).unwrap_or("NONE").to_owned()
    },
};

const SEARCHING: &[&str] = &[LOOK, SEARCH, ANSWER];
const OLD_FIRM: &str = "Harlow Hoists";
const NEW_FIRM: &str = "Pennant Engineering";

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const ENTRIES_A_MONTH: usize = 28;

// The lists' lengths share no factor, so that no two entries read alike.
const PEOPLE: [&str; 7] = ["Asha", "Bruno", "Carys", "Dmitri", "Efua", "Farid", "Greta"];
const JOBS: [&str; 13] = [
    "changed two bulbs",
    "bled the radiator",
    "oiled the hinges",
    "mopped up a leak",
    "tested the alarm",
    "moved the shelves",
    "painted over a stain",
    "reset the thermostat",
    "unblocked a drain",
    "replaced a tile",
    "fitted a new lock",
    "cleared the vents",
    "rehung the blind",
];
const ROOMS: [&str; 11] = [
    "post room",
    "east lobby",
    "canteen",
    "archive",
    "boiler room",
    "loading bay",
    "print shop",
    "studio",
    "bike store",
    "library",
    "top office",
];

fn context() -> String {
    let entries = (0..MONTHS.len() * ENTRIES_A_MONTH).map(|at| {
        let entry = match at {
            40 => format!("{OLD_FIRM} services the lift, as it has every spring."),
            150 => format!("The lift stuck for an hour, and {OLD_FIRM} came out to it."),
            315 => format!("From today {NEW_FIRM} services the lift, on a new contract."),
            _ => format!(
                "{} {} in the {}. Job {}, {} minutes.",
                PEOPLE[at * 3 % PEOPLE.len()],
                JOBS[at * 5 % JOBS.len()],
                ROOMS[at * 4 % ROOMS.len()],
                1000 + at * 3,
                10 + at * 37 % 83
            ),
        };
        format!("{} {}. {entry}\n", at % ENTRIES_A_MONTH + 1, MONTHS[at / ENTRIES_A_MONTH])
    });
    format!("CARETAKERS' DIARY, WEIR HOUSE\n{}", String::from_iter(entries))
}

const LOOK: &str = r#"I will look at the opening.

```repl
print(context[:300])
```"#;

const PRINT_ALL: &str = r#"It is a diary with an entry a day. I will read it through.

```repl
print(context)
```"#;

const ASK_ABOUT_MOST: &str = r#"That was too long to show. Twelve helpers should cover it.

```repl
task = "Which firm does this part name for the lift? Give its name only, or NONE.\n\n"
replies = llm_query_batched([task + context[i:i + 1800] for i in range(0, 12 * 1800, 1800)])
firms = [reply for reply in replies if reply != "NONE"]
print(firms)
```"#;

const ASK_ABOUT_ALL: &str = r#"That was too long to show. Helpers can read it in parts, to the end.

```repl
task = "Which firm does this part name for the lift? Give its name only, or NONE.\n\n"
replies = llm_query_batched([task + context[i:i + 1800] for i in range(0, len(context), 1800)])
firms = [reply for reply in replies if reply != "NONE"]
print(firms)
```"#;

const SEARCH: &str = r#"It is a diary with an entry a day. Few of them will speak of the lift.

```repl
entries = [line for line in context.splitlines() if "lift" in line]
print("\n".join(entries))
firms = [llm_query("Which firm does this entry name? Give its name only.\n\n" + entries[-1])]
print(firms)
```"#;

const ANSWER: &str = r#"The last firm named is the one that has it now.

```repl
answer["content"] = firms[-1]
answer["ready"] = True
```"#;
