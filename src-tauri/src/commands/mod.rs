//! Everything the UI can ask for. `ui/src/api/bindings.ts` is generated from this list.

mod ask;
mod correct;
mod import;
mod judge;
mod label;
mod overview;
mod provider;
mod read;
mod recovery;
mod rerun;
mod review;
mod sources;
mod story;

use specta_typescript::semantic::Configuration;
use tauri_specta::{Builder, ErrorHandlingMode, collect_commands};

pub fn all() -> Builder<tauri::Wry> {
    Builder::new()
        .commands(collect_commands![
            import::status,
            import::demo_share,
            import::version,
            import::catch_up,
            import::take_launch_paths,
            import::import_paths,
            import::import_samples,
            import::reread_sources,
            import::import_summary,
            import::cancel_import,
            sources::sources,
            sources::source_problems,
            sources::removal,
            sources::remove_sources,
            sources::earlier_versions,
            sources::drop_earlier_versions,
            sources::preview_table,
            sources::change_mapping,
            sources::questions,
            sources::answer_question,
            sources::forget_mapping,
            sources::save_mappings,
            sources::watches,
            sources::add_watch,
            sources::keep_watching,
            sources::remove_watch,
            read::runs,
            read::fields,
            read::search,
            read::pairs,
            read::view,
            read::steps,
            read::text,
            read::full_prompt,
            read::raw_record,
            read::find,
            read::diff,
            read::diff_nested,
            read::diff_steps,
            overview::overview,
            overview::cells,
            overview::findings,
            overview::repeats,
            overview::comparison,
            overview::compared_pairs,
            overview::scores,
            overview::spending,
            overview::figure,
            overview::save_figure,
            correct::set_condition_keys,
            correct::name_condition,
            correct::set_baseline,
            correct::corrections,
            correct::correct,
            correct::set_correction_undone,
            correct::prices,
            correct::set_price,
            correct::remove_price,
            label::codebook,
            label::full_codebook,
            label::change_codebook,
            label::undo_codebook_change,
            label::labels,
            label::add_label,
            label::set_label_note,
            label::set_label_example,
            label::remove_label,
            label::restore_label,
            label::set_author,
            label::merge_labels,
            label::export_file,
            label::pack_study,
            label::replaced_texts,
            label::dismiss_replaced_text,
            recovery::repairs,
            recovery::restore,
            recovery::reopen,
            review::review_of,
            review::mark,
            review::accept_flag,
            review::reject_flag,
            review::saved_queries,
            review::save_query,
            review::remove_query,
            review::queues,
            review::start_queue,
            review::queue_runs,
            review::next_in_queue,
            review::move_queue,
            review::remove_queue,
            review::label_results,
            review::agreement,
            judge::judge_plan,
            judge::try_judge,
            judge::judge,
            judge::cancel_judge,
            judge::judges,
            judge::withdraw_judge,
            provider::providers,
            provider::key_status,
            provider::set_key,
            provider::forget_key,
            provider::list_models,
            provider::test_connection,
            story::stories,
            story::story,
            story::draft_story,
            story::add_story,
            story::save_story,
            story::set_story_removed,
            story::make_slide,
            story::presented,
            story::review_page,
            story::export_page,
            ask::ask_plan,
            ask::ask,
            ask::cancel_ask,
            ask::investigation,
            ask::investigations,
            ask::queue_cited_runs,
            rerun::rerun_plan,
            rerun::rerun,
            rerun::cancel_rerun,
            rerun::step_source,
            rerun::preview_rerun,
            rerun::preview_sweep,
            rerun::create_sweep,
            rerun::sweeps,
            rerun::run_sweep,
            rerun::pause_sweep,
            rerun::remove_sweep,
        ])
        .error_handling(ErrorHandlingMode::Throw)
        .typ::<fathom_api::Error>()
        .typ::<fathom_api::PageData>()
        .dangerously_cast_bigints_to_number()
        // No number that is sent is NaN, so only an `Option` can be null.
        .semantic_types(Configuration::empty().enable_lossless_floats())
        .disable_serde_phases()
}

#[cfg(test)]
mod tests {
    use std::{env, fs};

    #[test]
    fn the_committed_bindings_are_current() {
        let committed = concat!(env!("CARGO_MANIFEST_DIR"), "/ui/src/api/bindings.ts");
        let folder = tempfile::tempdir().unwrap();
        let fresh = folder.path().join("bindings.ts");
        super::all().export(specta_typescript::Typescript::default(), &fresh).unwrap();
        let fresh = fs::read_to_string(fresh).unwrap();
        if fs::read_to_string(committed).unwrap_or_default() != fresh {
            assert!(
                env::var_os("UPDATE_BINDINGS").is_some(),
                "ui/src/api/bindings.ts is stale: run `UPDATE_BINDINGS=1 cargo test -p fathom bindings`"
            );
            fs::write(committed, fresh).unwrap();
        }
    }
}
