//! The names that people give to columns, best first. A name is lower case with `_` between words.
//!
//! Row ids depend on these lists. Teach new words to `words` instead.

use std::sync::LazyLock;

use fathom_trace::text::pattern;
use regex::Regex;

/// Names separated by blanks.
pub type Names = &'static str;

pub fn is_among(name: &str, names: Names) -> bool {
    // Inference asks this for every word of every column, and unoptimised iterators make that crawl.
    let (name, names, mut at) = (name.as_bytes(), names.as_bytes(), 0);
    while at < names.len() {
        let start = at;
        while at < names.len() && names[at] != b' ' {
            at += 1;
        }
        if at - start == name.len() && names[start..at] == *name {
            return true;
        }
        at += 1;
    }
    false
}

pub const SAMPLE: Names = "sample_id sample qa_id instance_id question_id example_id problem_id item_id id qid uid \
    sample_idx sample_index q_idx query_id task_id idx";
pub const DATASET: Names = "dataset dataset_name benchmark";
pub const QUESTION: Names = "question query root_prompt";
pub const CONTEXT: Names = "context context_window_text document passage input";
/// Other names for a task's text, trusted only beside an expected answer.
pub const TASK: Names = "problem prompt";
pub const ANSWER: Names = "rlm_response llm_response predicted prediction pred predicted_answer model_answer \
    final_answer rlm_answer produced response model_response model_output output extracted_answer raw_response";
/// A table of several methods fills one of these in each row.
pub const ANSWER_BY_METHOD: Names = "rlm_response llm_response";
pub const EXPECTED: Names = "gold gold_answer gold_answers ground_truth expected expected_answer expected_output \
    correct_answer true_answer reference reference_answer target targets outputs answers gold_label";
/// The model's answer beside an expected one; otherwise the expected one.
pub const EITHER_ANSWER: Names = "answer";
pub const SCORE: Names = "score correct is_correct passed exact_match em success";
/// Scores that still mean right or wrong beside a `score`. `success` may then mean only that nothing crashed.
pub const VERDICT: Names = "correct is_correct passed exact_match em";
/// A row's sample, if no better column names it.
pub const LAST_RESORT_SAMPLE: Names = "index";
pub const SECONDS: Names = "execution_time latency_s elapsed_s seconds elapsed_seconds time_s time_seconds \
    duration_s latency_seconds duration_seconds elapsed_time wall_time";
pub const INPUT_TOKENS: Names = "input_tokens prompt_tokens total_input_tokens";
pub const OUTPUT_TOKENS: Names = "output_tokens completion_tokens total_output_tokens";
pub const CACHED_TOKENS: Names = "cached_tokens cached_input_tokens prompt_cache_hit_tokens";
pub const DOLLARS: Names = "cost_usd total_cost_usd cost total_cost";
pub const ERROR: Names = "error exception error_message";
pub const LOG: Names = "trace_path log_path log_file trace_file log trajectory_path";

pub const SETTINGS: [(&str, Names); 12] = {
    use fathom_trace::settings::*;
    [
        (MODEL, "model model_name root_model"),
        (METHOD, "method"),
        (DEPTH, "max_depth depth"),
        (MAX_STEPS, "max_iterations max_steps max_iters"),
        (TEMPERATURE, "temperature"),
        (SYSTEM_PROMPT, "system_prompt"),
        (MAX_TOKENS, "max_tokens max_new_tokens max_output_tokens max_completion_tokens"),
        (TOP_P, "top_p"),
        (REASONING_EFFORT, "reasoning_effort"),
        (SUB_MODEL, "sub_model recursive_model"),
        (REPEAT, "repeat rep attempt seed epoch"),
        (EXPERIMENT, "experiment condition experiment_name"),
    ]
};

/// Lists that make a record a conversation or a trajectory, which must not be read as a bare row.
pub const TRANSCRIPTS: Names = "messages history events steps completion trajectory iterations";

/// Fields that make an unscored record one event of a trace, whose id and output are not a sample's.
pub const EVENT: Names = "type event event_type role span_id";

/// Whether a header's field is a setting, and not a total, a date, an address or a secret.
pub fn is_setting_name(name: &str) -> bool {
    static OTHER: LazyLock<Regex> = LazyLock::new(|| {
        let totals =
            "total|avg|average|mean|median|std|count|num|n|accuracy|acc|score|scores|correct|cost|rate";
        let times = "time|timestamp|date|created|started|finished|elapsed|duration|id";
        let private = "url|endpoint|base|host|path|dir|token|auth|authorization|headers";
        pattern(&format!(r"(?i)(^|[_-])({totals}|{times}|{private})($|[_-])|key|secret|password"))
    });
    !OTHER.is_match(name)
}

/// What a document calls the list of its records.
pub const LISTS: Names = "results rows records predictions samples examples items data";
