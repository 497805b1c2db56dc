//! The words that people use in the names of fields. A name counts by its words, so `solver_reply` holds "reply".

use std::sync::LazyLock;

use fathom_trace::text::pattern;
use regex::Regex;

use crate::fields::is_secret;
use crate::leaves::ABOVE;
use crate::row::column_name;
use crate::table::columns::{Names, is_among};

/// What a sample is called.
pub const SAMPLE: Names = "sample task case problem instance item example question query qa q test doc puzzle \
    scenario entry record row datum prompt exercise episode game level pair";
pub const ID: Names = "id ids idx index uid uuid guid key identifier no num number qid pid tid";
/// What else has an id.
pub const NOT_A_SAMPLE: Names = "session trace request response span model experiment exp batch job user parent config \
    tool call message node trial seed context window agent worker thread run rollout attempt turn step chunk answer \
    option choice label gold correct pred predicted source category judge completion";
pub const RUN: Names = "run session trace rollout trajectory episode conversation";

pub const QUESTION: Names = "question query asked ask q";
/// These are a question only if nothing else is.
pub const TASK: Names =
    "task problem instruction instructions goal intent objective prompt input request statement claim";
pub const CONTEXT: Names = "context contexts document passage haystack";

pub const ANSWER: Names = "answer ans prediction predictions predicted predict pred preds response responses resps reply \
    output completion generation generated said guess produced submission submitted hypothesis candidate attempt";
/// These say that a value is the model's.
pub const BY_THE_MODEL: Names = "model llm lm agent solver assistant system student ai bot rlm final extracted parsed \
    selected chosen given actual filtered";
/// These take a model's answer apart from its whole reply.
pub const EXTRACTED: Names = "final extracted parsed predicted prediction pred filtered answer";
/// These name an answer only with a word that says whose it is.
pub const VALUE: Names = "result value text choice option label solution letter class patch sql code program";
pub const EXPECTED: Names = "gold golden truth gt groundtruth expected expect reference references ref target targets \
    ideal true correct right oracle canonical standard wanted desired key human";
/// These are the expected answer when they stand alone.
pub const EXPECTED_ALONE: Names = "gold golden truth gt groundtruth expected reference references ref target targets \
    ideal oracle label labels solution";

pub const VERDICT: Names = "correct correctness correctly right pass passed passes resolved solved won verdict judge judged \
    judgement judgment grade graded em";
pub const SCORE: Names =
    "score scores reward accuracy acc f1 match matched matches mark marks points rating credit";
/// These may mean only that nothing crashed, or measure something else than being right.
pub const WEAK_SCORE: Names = "success successful succeeded rouge rouge1 rouge2 rougel bleu meteor precision recall \
    similarity coverage quality faithfulness hit win";
/// These are a score if their values are such as "pass" and "fail".
pub const OUTCOME: Names = "result outcome status eval evaluation label";
pub const NOT_A_SCORE: Names = "count num n max min threshold time tokens cost confidence prob probability logprob error \
    parse parsed format valid retrieved std stderr length len weight incorrect id index idx possible model cache cached self";

pub const ERROR: Names = "error err exception";
pub const TIME: Names = "time latency duration elapsed seconds secs sec runtime wall ms";
/// What each step uses some of.
pub const AMOUNT: Names = "tokens usage cost usd time latency duration seconds ms";
pub const MOMENT: Names =
    "start started end ended finish finished stamp timestamp created updated date at unix ts epoch";
pub const REPEAT: Names = "trial repeat repetition rep replicate run attempt seed epoch rollout";
pub const MODEL: Names = "model llm engine";
/// Whose model is not the one under test.
pub const OTHER_MODEL: Names =
    "judge grader eval evaluator embed embedding user sub leaf helper reward critic";

pub const MEAN: Names = "mean avg average median rate overall macro micro";
/// A mean, a count or another figure over many runs.
pub const TOTAL: Names = "total totals avg average mean median std stdev stddev stderr sum count counts num n rate pct \
    percent percentage ratio overall macro micro ci aggregate aggregated summary stats statistics p50 p90 p95 p99";
/// What a run used or achieved, which is no choice of the experimenter's.
pub const MEASURE: Names = "time times latency duration elapsed seconds secs ms tokens token cost usd price calls \
    iterations steps turns length len chars bytes words lines score reward accuracy acc f1 em loss error errors \
    correct passed failed success completed precision recall confidence prob usage spent";
/// How a run went.
pub const HOW_IT_WENT: Names = "status reason finish stop outcome winner valid ok done success truncated timed cause exit \
    result verdict answer response output prediction pred parsed failed failure error complete completed partial \
    explanation rationale feedback reasoning preview detail submitted final";
/// What differs between runs whatever their condition.
pub const BOOKKEEPING: Names = "id uuid sha sha1 sha256 md5 hash commit fingerprint timestamp date created started \
    finished updated unix ts url endpoint host path dir file filename cwd pid port headers key secret password";
/// These mark a limit or a choice, also beside a word such as "tokens".
pub const LIMIT: Names = "max min limit budget cap top temperature temp size shot shots fewshot k threshold window use \
    enable enabled disable allow with without";
/// Objects whose members are settings.
pub const CONFIG: Names = "config configuration cfg settings args arguments params parameters options kwargs hyperparameters \
    sampling generation budget";
/// What an arm of an experiment is called.
pub const ARM: Names = "arm variant strategy approach technique treatment condition method mode agent system pipeline \
    baseline policy setting setup style scaffold harness framework retriever prompt template solver";
/// What a list of runs is called when the name says nothing of them.
pub const RECORDS: Names = "results result rows records predictions samples examples items data runs outputs outcomes \
    tasks details detailed entries cases questions evaluations evals responses instances episodes per all list \
    individual task question sample test tests problems logs trials simulations";

pub const STEP: Names = "step steps turn turns iteration iterations iter round rounds move moves";
pub const STEPS: Names = "trajectory traj trace history events transcript actions log timeline scratchpad";
pub const KIND: Names = "kind type event";
pub const CODE: Names = "code python command commands cmd action actions act script program cell sql";
pub const TOOL: Names = "tool function";
pub const ARGUMENTS: Names = "args arguments input params parameters";
pub const OUTPUT: Names =
    "stdout observation observations observed obs output outputs result results returned";
pub const MESSAGE: Names = "response responses reply replies content text message completion said assistant";
pub const THOUGHT: Names = "thought thoughts think thinking reasoning rationale plan";
pub const SUB_CALL: Names = "subcall subcalls subquery subqueries sub helper helpers";
pub const PROMPT: Names = "prompt instruction query question input request";

/// A field's name, as words.
#[derive(Debug, Clone)]
pub struct Name {
    /// As [`column_name`] spells it, without the mark of a field above the run.
    pub whole: String,
    /// The words of its last part.
    pub own: Vec<String>,
    /// The words of the objects that hold it.
    pub outer: Vec<String>,
    /// How many objects hold it, but for those whose members count as columns.
    pub depth: i32,
    pub is_above: bool,
    /// It may hold a key or a password.
    pub is_secret: bool,
    /// It is within an item of a short list.
    pub is_numbered: bool,
}

pub fn words(name: &str) -> Vec<String> {
    static ACRONYM: LazyLock<Regex> = LazyLock::new(|| pattern(r"([A-Z0-9])([A-Z][a-z]{2})"));
    let is_capitalised = name.contains(|c: char| c.is_ascii_uppercase());
    let name = if is_capitalised { ACRONYM.replace_all(name, "${1}_$2") } else { name.into() };
    column_name(&name).split('_').filter(|word| !word.is_empty()).map(Into::into).collect()
}

pub fn any_among(words: &[String], names: Names) -> bool {
    words.iter().any(|word| is_among(word, names))
}

impl Name {
    /// A table's heading has no parts, unless it names a group such as `usage.`.
    pub fn of(path: &str) -> Self {
        let (name, is_above) = path.strip_prefix(ABOVE).map_or((path, false), |name| (name, true));
        let is_number = |part: &&str| part.bytes().all(|it| it.is_ascii_digit());
        let mut parts: Vec<_> = name.split('.').collect();
        let is_numbered = parts[1..].iter().any(is_number);
        while parts.len() > 1 && parts.last().is_some_and(is_number) {
            parts.pop();
        }
        let (own, outer) = parts.split_last().map_or(("", &[][..]), |(own, outer)| (*own, outer));
        let whole = column_name(name);
        let depth = if whole == column_name(own) { 0 } else { outer.len().max(1) as i32 };
        Self {
            whole,
            own: words(own),
            outer: words(&outer.join(" ")),
            depth,
            is_above,
            is_secret: is_secret(name),
            is_numbered,
        }
    }

    pub fn has(&self, names: Names) -> bool {
        any_among(&self.own, names)
    }

    pub fn is_under(&self, names: Names) -> bool {
        any_among(&self.outer, names)
    }

    pub fn ends_with(&self, names: Names) -> bool {
        self.own.last().is_some_and(|word| is_among(word, names))
    }

    /// Every word is among one of the lists.
    pub fn is_only(&self, lists: &[Names]) -> bool {
        !self.own.is_empty() && self.own.iter().all(|word| lists.iter().any(|names| is_among(word, names)))
    }

    /// How far down the list of known names it stands, if it is there.
    pub fn place_among(&self, names: Names) -> Option<i32> {
        let place =
            is_among(&self.whole, names).then(|| names.split(' ').position(|known| known == self.whole))?;
        place.map(|place| place as i32)
    }

    /// It is about a text, such as its length or its hash, and is not that text.
    pub fn is_about_a_text(&self) -> bool {
        let about = "tokens token length len chars count num n time type id idx format path file sha sha256 hash prob \
            probs logprob logprobs score key ms seconds mode shape size template is has ok valid status url cost record no";
        self.has(about) || self.is_under("usage record stats")
    }
}
