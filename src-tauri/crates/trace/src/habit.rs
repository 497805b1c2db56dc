//! Yes-or-no facts about how a run worked. None of them depends on its score or its expected answer.

macro_rules! habits {
    ($($variant:ident $name:literal $title:literal,)*) => {
        /// A study stores them by their order, so a change here needs a new `DERIVED_VERSION`.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        pub enum Habit {
            $($variant,)*
        }

        impl Habit {
            pub const ALL: &[Self] = &[$(Self::$variant,)*];

            /// As after `habit:` in a query.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$variant => $name,)*
                }
            }

            pub fn title(self) -> &'static str {
                match self {
                    $(Self::$variant => $title,)*
                }
            }
        }
    };
}

habits! {
    SplitByLines "split-lines" "First split the input into lines",
    SplitBySize "split-size" "First split the input by length",
    SplitByPattern "split-pattern" "First split the input at a pattern",
    SplitByItems "split-items" "First split the input into its items",
    NeverSplit "split-none" "Never split the input",
    Searched "searched" "Searched the input for words or a pattern",
    KeywordLists "keyword-shortcut" "Sorted text by its own lists of words",
    ShownAll "shown-all" "Showed its models nearly all of the input",
    ShownLittle "shown-little" "Showed its models under a tenth of the input",
    MissedQuestion "task-not-read" "Answered without the question in sight",
    SyntaxError "syntax-error" "Wrote code with a syntax error",
    CodeError "code-error" "Met an error as its code ran",
    OutputCut "output-cut" "Had output cut by the harness",
    LostHistory "lost-history" "Had earlier steps dropped from its prompt",
    AskedHelper "asked-helper" "Asked a helper",
    ManyHelpers "many-helpers" "Made 20 or more sub-calls",
    CallPerLine "call-per-line" "Made a sub-call for each line",
    Recursed "recursed" "Started a nested run",
    HelperFailed "helper-failed" "Had a sub-call fail",
    StarvedHelper "starved-helper" "Left a helper without what it needed",
    Stalled "stall" "Talked for several steps without running code",
    SilentRepl "silent-repl" "Ran code that printed nothing, several times",
    ErrorLoop "error-loop" "Met the same error again and again",
    RepeatLoop "repeat-loop" "Ran the same code again and again",
    PhantomTool "phantom-tool" "Called a tool that its REPL lacks",
    InventedOutput "invented-output" "Imagined its code's output",
    BlindSubmit "blind-submit" "Answered before seeing its code's result",
    AnsweredAtOnce "first-step-answer" "Answered in its first step",
    Forced "forced" "Was made to answer at the step cap",
}

impl Habit {
    pub fn bit(self) -> i64 {
        1 << self as u8
    }
}

/// One run's habits, as a bit for each.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Habits {
    /// Those that its log can show, one way or the other.
    pub known: i64,
    pub present: i64,
    /// None if its log cannot tell.
    pub sub_calls: Option<u32>,
}

impl Habits {
    /// None if its log cannot tell.
    pub fn has(self, habit: Habit) -> Option<bool> {
        (self.known & habit.bit() != 0).then_some(self.present & habit.bit() != 0)
    }

    pub fn with(self, habit: Habit, has: Option<bool>) -> Self {
        let bit = |is_set| if is_set { habit.bit() } else { 0 };
        Self {
            known: self.known | bit(has.is_some()),
            present: self.present | bit(has == Some(true)),
            ..self
        }
    }
}

/// One run's traits, by which it is ranked: a bit for each that its log can show, and for each that it has.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub struct Traits {
    pub known: i64,
    pub present: i64,
}
