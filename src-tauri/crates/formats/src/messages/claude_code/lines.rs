//! The kinds of line that Claude Code writes.

use crate::json::Object;
use crate::messages::is_message;
use crate::table::columns::{Names, is_among};
use crate::unknown::phrase;

/// Lines that hold nothing of the run that others do not: progress, titles, snapshots of files, the session's state.
const ASIDES: Names = "stream_event tool_progress tool_use_summary auth_status rate_limit_event prompt_suggestion \
    conversation_reset keep_alive control_request control_response control_cancel_request summary progress tag mode \
    relocated attachment file-history-snapshot attribution-snapshot queue-operation custom-title ai-title last-prompt \
    agent-name agent-color agent-setting permission-mode pr-link worktree-state content-replacement tools-used \
    memory-mode derived-from session-owner saved_hook_context";
/// The same, of the lines whose type is `system`.
const SYSTEM_ASIDES: Names = "init status compact_boundary microcompact_boundary api_retry api_error turn_duration \
    control_request_progress model_refusal_fallback model_refusal_no_fallback local_command local_command_output \
    hook_started hook_progress hook_response stop_hook_summary plugin_install task_notification task_started \
    task_updated task_progress background_tasks_changed thinking_tokens session_state_changed worker_shutting_down \
    commands_changed notification files_persisted memory_recall elicitation_complete permission_denied mirror_error \
    informational away_summary bridge_status";

/// Whether the line is surely Claude Code's. A `result` alone is not, as users add their own scores to it.
pub fn is_telling(line: &Object) -> bool {
    let Some(kind) = line.string(&["type"]) else { return false };
    let has_any = |names: &[&str]| names.iter().any(|name| line.has(name));
    let is_in_transcript = line.has("sessionId") && has_any(&["parentUuid", "isSidechain"]);
    match &*kind {
        "user" | "assistant" => {
            (is_in_transcript || line.has("parent_tool_use_id")) && is_message(&line.object("message"))
        }
        "system" if line.says("subtype", "init") => line.has("session_id") && has_any(&["model", "tools"]),
        "system" => {
            is_in_transcript || (line.has("session_id") && line.has("uuid") && unknown(line).is_none())
        }
        "summary" => line.has("leafUuid"),
        "rate_limit_event" => line.has("rate_limit_info"),
        _ => {
            is_among(&kind, ASIDES)
                && (is_in_transcript || (kind.contains('-') && has_any(&["sessionId", "messageId"])))
        }
    }
}

/// What to report of a line that is no message and no result.
pub fn unknown(line: &Object) -> Option<String> {
    let kind = line.text("type").unwrap_or_default();
    if kind != "system" {
        return (!is_among(&kind, ASIDES)).then(|| phrase("a line of type", &kind));
    }
    let subtype = line.text("subtype").filter(|subtype| !is_among(subtype, SYSTEM_ASIDES))?;
    Some(phrase("a system line of subtype", &subtype))
}
