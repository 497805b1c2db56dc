//! The table of commands. A row reaches the window, the browser and `ui/src/api/bindings.ts`.
//!
//! ```text
//! ACCESS name(argument: Type, …) -> Response
//!     , job Progress        it is long work, which reports this and can be cancelled
//!     , reads [Topic, …]    a page asks again when one of these changes
//!     , queries [argument]  these hold queries, so it reads labels too if they mention any
//!     , changes [Topic, …]  only for what is kept outside the study's databases
//!     = |study, …| function;
//! ```
//!
//! The names between the bars are methods of [`crate::command::Call`]. A file to read is an [`InputPath`], and one to
//! write an [`OutputPath`].

use std::path::PathBuf;

use crate::analysis::diff::{DiffRow, FieldDiff};
use crate::analysis::experiment::Comparison;
use crate::analysis::findings::Finding;
use crate::analysis::habits::HabitComparison;
use crate::command::commands;
use crate::files::{FolderEntry, InputPath, OutputPath};
use crate::jobs::RunningJob;
use crate::redact::Hiding;
use crate::story::{Slide, Story};
use crate::studies::RecentStudy;
use crate::trace::{
    Code, EvidencePassage, Field, Label, Mark, Note, Place, Price, Problem, Remark, ReplacedText, RunSummary,
    SavedQuery, StepPath,
};
use crate::*;

commands! {
    // Changes and jobs

    Read changes_since(revision: Option<u64>) -> Changed
        = |session| Ok(session.changes_since(revision));
    Read jobs() -> Vec<RunningJob>, reads [Jobs]
        = |session| Ok(session.jobs.running());
    Read job_result(id: String) -> Json
        = |session| session.jobs.result(&id);
    Edit cancel_job(id: String) -> ()
        = |session| { session.jobs.cancel(|job| job.id == id); Ok(()) };

    // Studies

    Read status() -> Status, reads [Status, Runs, Labels]
        = |study| study.status();
    Read demo_share(queries: Vec<String>) -> DemoShare, reads [Runs, Preferences], queries [queries]
        = |study| study.demo_share(&queries);
    Edit rename_study(name: String) -> ()
        = |study, session| study.rename(&name).map(|()| session.remember_study());
    LocalFiles new_study(name: String, folder: Option<PathBuf>) -> ()
        = |studies, session| session.switch_to(&studies.create(&name, folder)?);
    LocalFiles open_study(path: PathBuf) -> ()
        = |studies, session| session.switch_to(&studies.find_or_unpack(&path)?);
    LocalFiles recent_studies() -> Vec<RecentStudy>, reads [Status]
        = |studies, open_study| Ok(studies.recent(open_study.folder.as_deref().ok()));
    LocalFiles unrelated_project(paths: Vec<PathBuf>) -> Option<String>
        = |session, app| session.studies.as_ref().map_or(Ok(None), |_| projects::unrelated(app, &paths));
    Read repairs() -> Vec<Repair>
        = |study_folder| Study::repairs(study_folder, None);
    Edit restore() -> Vec<Repair>
        = |study_folder| Study::restore(study_folder, None);
    Edit reopen() -> ()
        = |session| session.reopen();

    // Choosing files in a browser

    Read served() -> Option<Vec<FolderEntry>>
        = |files| Ok(files.served());
    LocalFiles list_folder(path: InputPath) -> Vec<FolderEntry>
        = |files| files.list(path);
    LocalFiles new_download(name: String) -> String
        = |files| files.new_download(&name);

    // Importing

    Edit catch_up() -> (), job ImportProgress
        = |app, job| app.catch_up(&job.throttled());
    LocalFiles take_launch_paths() -> Vec<PathBuf>
        = |session| Ok(session.take_launch_paths());
    LocalFiles import_paths(paths: Vec<InputPath>) -> ImportReport, job ImportProgress
        = |ingest, files, job| ingest.import(&files.inputs(paths)?, &job.throttled(), &job.cancel);
    Edit import_samples() -> ImportReport, job ImportProgress
        = |app, job| app.import_demo(&job.throttled());
    LocalFiles reread_sources(paths: Vec<PathBuf>) -> ImportReport, job ImportProgress
        = |ingest, job| ingest.reread_sources(&paths, &job.throttled(), &job.cancel);
    Read import_summary(within: String, skipped: Vec<SkippedFile>) -> ImportSummary, reads [Runs, Preferences]
        = |ingest| ingest.import_summary(&within, skipped);

    // Sources, mappings and watches

    Read sources() -> Vec<SourceView>, reads [Runs, Labels]
        = |ingest| ingest.sources();
    Read source_problems(path: PathBuf) -> Vec<Problem>, reads [Runs]
        = |ingest| ingest.source_problems(&path);
    Read removal(paths: Vec<PathBuf>) -> Removal, reads [Runs, Labels]
        = |ingest| ingest.removal(&paths);
    Edit remove_sources(paths: Vec<PathBuf>, has_consent: bool) -> Removal
        = |ingest| ingest.remove_sources(&paths, has_consent);
    Read earlier_versions(paths: Vec<PathBuf>) -> EarlierVersions, reads [Runs]
        = |ingest| ingest.earlier_versions(&paths);
    Edit drop_earlier_versions(paths: Vec<PathBuf>) -> EarlierVersions
        = |ingest| ingest.drop_earlier_versions(&paths);
    LocalFiles preview_table(path: PathBuf) -> TablePreview, reads [Runs]
        = |ingest| ingest.preview_table(&path, None);
    LocalFiles change_mapping(path: PathBuf, change: MappingChange) -> ()
        = |ingest| ingest.change_mapping(&path, change);
    LocalFiles forget_mapping(path: PathBuf) -> ()
        = |ingest| ingest.forget_mapping(&path);
    LocalFiles save_mappings(paths: Vec<PathBuf>, to: OutputPath) -> ()
        = |publish, files| publish.save_mappings(&paths, &files.output(to)?);
    Read questions() -> Vec<Question>, reads [Runs, Preferences]
        = |ingest| ingest.questions();
    LocalFiles answer_question(answer: Answer) -> ()
        = |ingest| ingest.answer(answer);
    Read watches() -> Vec<WatchView>, reads [Watches, Runs]
        = |ingest| ingest.watches();
    LocalFiles add_watch(folder: InputPath) -> String
        = |ingest, files| ingest.add_watch(&files.input(folder)?);
    LocalFiles keep_watching(folder: String) -> ()
        = |open_study| open_study.keep_watching(folder);
    Edit remove_watch(folder: String) -> ()
        = |ingest| ingest.remove_watch(&folder);

    // Reading runs

    Read runs(query: String, sort: Sort, page: Page) -> RunPage, reads [Runs, Preferences, Labels, Codebook]
        = |study| study.runs(&query, sort, page);
    Read fields(query: String) -> Vec<FieldView>, reads [Runs, Preferences], queries [query]
        = |study| study.fields(&query);
    Read search(query: String, page: Page) -> SearchResults, reads [Runs, Preferences, Labels, Codebook]
        = |study| study.search(&query, page);
    Read pairs(query: String, change: Option<Change>, page: Page) -> PairPage,
        reads [Runs, Preferences, Labels, Codebook]
        = |study| study.pairs(&query, change, page);
    Read view(id: String) -> RunView, reads [Runs, Preferences, Labels, Codebook]
        = |study| study.view(&id);
    Read steps(id: String, paths: Vec<StepPath>) -> Vec<StepView>, reads [Runs]
        = |study| study.steps(&id, &paths);
    Read call_tree(id: String) -> Vec<CallNode>, reads [Runs, Preferences]
        = |study| study.call_tree(&*study.load(&id)?);
    Read text(id: String, place: Place, start: u32, len: u32) -> TextSlice, reads [Runs]
        = |study| study.text(&id, &place, start, len);
    Read stretch(id: String, start: u32, end: u32) -> TextSlice, reads [Runs]
        = |study| study.stretch(&id, start, end);
    Read full_prompt(id: String, step: StepPath) -> FullPrompt, reads [Runs]
        = |study| study.full_prompt(&id, &step);
    Read raw_record(id: String, step: Option<StepPath>, start: u32, len: u32) -> RawRecord, reads [Runs]
        = |study| study.raw_record(&id, step.as_ref(), start, len);
    Read find(id: String, needle: String, only: Option<Field>) -> FindResults, reads [Runs]
        = |study| study.find(&id, &needle, only);
    Read diff(a: String, b: String) -> DiffView, reads [Runs, Preferences, Labels, Codebook]
        = |study| study.diff(&a, &b);
    Read diff_nested(a: String, call_a: Option<StepPath>, b: String, call_b: Option<StepPath>)
        -> Vec<DiffRow>, reads [Runs]
        = |study| study.diff_nested(&a, call_a.as_ref(), &b, call_b.as_ref());
    Read diff_steps(a: String, step_a: Option<StepPath>, b: String, step_b: Option<StepPath>)
        -> Vec<FieldDiff>, reads [Runs]
        = |study| study.diff_steps(&a, step_a.as_ref(), &b, step_b.as_ref());

    // The experiment

    Read overview(query: String) -> Overview, reads [Runs, Preferences], queries [query]
        = |study| study.overview(&query);
    Read cells(request: CellsRequest) -> MatrixPage, reads [Runs, Preferences],
        queries [request.query, request.highlight]
        = |study| study.cells(&request);
    // A finding's query stands for its ids, which may be very many.
    Read findings(query: String) -> Vec<Finding>, reads [Runs, Preferences], queries [query]
        = |study| Ok(study.findings(&query)?.into_iter().map(|it| Finding { runs: vec![], ..it }).collect());
    Read failures(query: String) -> Failures, reads [Runs, Preferences, Labels, Codebook]
        = |study| study.failures(&query);
    Read habits(query: String) -> HabitComparison, reads [Runs, Preferences], queries [query]
        = |study| study.habits(&query);
    Read repeats(query: String, threshold: f64) -> Vec<ConditionRepeats>, reads [Runs, Preferences],
        queries [query]
        = |study| study.repeats(&query, threshold);
    Read comparison(a: String, b: String) -> Comparison, reads [Runs, Preferences], queries [a, b]
        = |study| study.comparison(&a, &b);
    Read comparison_reasons(a: String, b: String) -> ComparisonReasons, reads [Runs, Preferences, Labels, Codebook]
        = |study| study.comparison_reasons(&a, &b);
    Read compared_pairs(a: String, b: String, only: Option<PairKind>, page: Page) -> ComparedPage,
        reads [Runs, Preferences, Labels, Codebook]
        = |study| study.compared_pairs(&a, &b, only, page);
    Read scores(query: String, shown: Vec<String>) -> Vec<DatasetScores>,
        reads [Runs, Preferences, Labels, Codebook]
        = |study| study.scores(&query, &shown);
    Read spending(id: String) -> RunSpending, reads [Runs, Preferences]
        = |study| study.spending(&id);
    // The figure of failures also reads all that `failures` does.
    Read figure(request: FigureRequest) -> FigureView, reads [Runs, Preferences], queries [request.query]
        = |publish| publish.figure(&request);
    LocalFiles save_figure(kind: FigureKind, query: String, path: OutputPath) -> ()
        = |publish, files| publish.save_figure(kind, &query, &files.output(path)?).map(drop);

    // Conditions, corrections and prices

    Edit set_condition_keys(keys: Option<Vec<String>>) -> ()
        = |study| study.set_condition_keys(keys.as_deref());
    Edit name_condition(condition: String, name: Option<String>) -> ()
        = |study| study.name_condition(&condition, name.as_deref());
    Edit set_baseline(condition: Option<String>) -> ()
        = |study| study.set_baseline(condition.as_deref());
    Read corrections() -> Vec<CorrectionView>, reads [Runs]
        = |ingest| ingest.corrections();
    Edit correct(correction: NewCorrection) -> CorrectionView
        = |ingest| ingest.correct(correction);
    Edit set_correction_undone(id: String, undone: bool) -> CorrectionView
        = |ingest| ingest.set_correction_undone(&id, undone);
    Read prices() -> Vec<Price>, reads [Preferences]
        = |study| study.prices();
    Edit set_price(price: Price) -> Price
        = |study| study.set_price(price);
    Edit remove_price(model: String, date: String) -> ()
        = |study| study.remove_price(&model, &date);

    // Labels and the codebook

    Read codebook() -> Vec<Code>, reads [Codebook]
        = |study| study.codebook();
    Read full_codebook() -> Codebook, reads [Runs, Labels, Codebook, Queues]
        = |study| study.full_codebook();
    Edit change_codebook(change: CodebookChange) -> CodebookChanged
        = |study| study.change_codebook(&change);
    Read code_choices() -> CodeChoices, reads [Runs, Labels, Codebook, Queues]
        = |study| study.code_choices();
    Edit keep_key(code: String, key: String) -> ()
        = |study| study.keep_key(&code, &key);
    Edit drop_starting_codes() -> String
        = |study| study.drop_starting_codes();
    Edit restore_starting_codes() -> String
        = |study| study.restore_starting_codes();
    Read preview_field_labels(request: FieldLabelsRequest) -> FieldLabels, reads [Runs, Preferences, Labels, Codebook]
        = |study| study.preview_field_labels(&request);
    Edit take_field_labels(request: FieldLabelsRequest) -> FieldLabels
        = |study| study.take_field_labels(&request);
    Edit remove_field_labels(field: String) -> String
        = |study| study.remove_field_labels(&field);
    Edit undo_codebook_change() -> String
        = |study| study.undo_codebook_change();
    Read labels(query: String) -> Vec<Label>, reads [Runs, Preferences, Labels, Codebook]
        = |study| study.labels(&query);
    Edit add_label(label: NewLabel) -> Label
        = |study| study.add_label(label);
    Edit set_label_note(label: String, note: Option<String>) -> Label
        = |study| study.set_label_note(&label, note.as_deref());
    Edit set_label_example(label: String, is_example: bool) -> Label
        = |study| study.set_label_example(&label, is_example);
    Edit remove_label(label: String) -> Label
        = |study| study.remove_label(&label);
    Edit restore_label(label: String) -> Label
        = |study| study.restore_label(&label);
    Edit set_author(name: Option<String>) -> ()
        = |study| study.set_author(name.as_deref());
    LocalFiles merge_labels(path: InputPath) -> MergeReport
        = |ingest, files| ingest.merge_labels(&files.input(path)?);
    Read replaced_texts() -> Vec<ReplacedText>, reads [Runs, Labels, Codebook]
        = |study| study.replaced_texts();
    Edit dismiss_replaced_text(id: String, dismissed: bool) -> ()
        = |study| study.dismiss_replaced_text(&id, dismissed);

    // Notes

    Read notes(query: String) -> Vec<Note>, reads [Runs, Preferences, Labels, Codebook]
        = |study| study.notes(&query, None);
    Edit add_note(note: NewNote) -> Note
        = |study| study.add_note(note);
    Edit set_note_text(note: String, text: String) -> Note
        = |study| study.set_note_text(&note, &text);
    Edit set_note_removed(note: String, removed: bool) -> Note
        = |study| study.set_note_removed(&note, removed);
    Read board(query: String, author: Option<String>) -> Board, reads [Runs, Preferences, Labels, Codebook]
        = |study| study.board(&query, author.as_deref());
    Edit sort_notes(sorting: NoteSorting) -> NotesSorted
        = |study| study.sort_notes(&sorting);
    Edit remove_model_notes(model: String) -> Vec<String>
        = |study| study.remove_model_notes(&model);
    Edit dismiss_proposed_groups() -> ()
        = |study| study.set_proposed_groups(&[]);
    Read note_plan(request: JudgeRequest) -> JudgePlan, reads [Runs, Preferences, Labels, Codebook, Keys]
        = |lab| lab.note_plan(&request);
    Spend draft_notes(request: JudgeRequest) -> JudgeReport, job JudgeProgress
        = |lab, job| lab.draft_notes(&request, &|now| job.report(now), &job.cancel);
    Spend propose_groups(request: JudgeRequest) -> GroupsProposed, job JudgeProgress
        = |lab, job| lab.propose_groups(&request, &job.cancel);

    // Review

    Read review_of(run: String) -> RunReview, reads [Status, Runs, Labels, Codebook, Queues]
        = |study| study.review_of(&run);
    Edit mark(run: String, remark: Remark, stands: bool) -> Mark
        = |ingest| ingest.mark(&run, remark, stands, None);
    Edit mark_evidence(run: String, passage: EvidencePassage, stands: bool) -> Vec<EvidencePassage>
        = |study| study.mark_evidence(&run, passage, stands, None);
    Edit accept_flag(run: String, code: String) -> Label
        = |study| study.accept_flag(&run, &code, None);
    Edit reject_flag(run: String, code: String) -> Mark
        = |study| study.reject_flag(&run, &code, None);
    Read saved_queries() -> Vec<SavedQuery>, reads [Queues, Codebook]
        = |study| study.saved_queries();
    Edit save_query(saved: SavedQuery) -> SavedQuery
        = |ingest| ingest.save_query(&saved);
    Edit remove_query(name: String) -> ()
        = |ingest| ingest.remove_query(&name);
    Read queues() -> Vec<Queue>, reads [Status, Runs, Labels, Codebook, Queues]
        = |study| study.queues();
    Edit start_queue(plan: QueuePlan) -> Queue
        = |study| study.start_queue(&plan);
    Read queue_runs(queue: u32, page: Page) -> Vec<QueueRun>, reads [Status, Runs, Labels, Codebook, Queues]
        = |study| study.queue_runs(queue, page);
    Read next_in_queue(queue: u32, after: u32) -> Option<u32>, reads [Status, Runs, Labels, Codebook, Queues]
        = |study| study.next_in_queue(queue, after);
    Edit move_queue(queue: u32, position: u32) -> ()
        = |study| study.move_queue(queue, position);
    Edit remove_queue(queue: u32) -> ()
        = |study| study.remove_queue(queue);
    Read label_results(query: String, author: Option<String>) -> LabelResults,
        reads [Status, Runs, Preferences, Labels, Codebook, Queues]
        = |study| study.label_results(&query, author.as_deref());
    Read candidates(request: SimilarRequest, limit: u32) -> Candidates,
        reads [Runs, Preferences, Labels, Codebook, Queues]
        = |study| study.candidates(&request, limit, 1);
    Read agreement(query: String, authors: Vec<String>) -> Agreement,
        reads [Runs, Preferences, Labels, Codebook]
        = |study| study.agreement(&query, &authors);

    // Stories, and files for other people

    Read stories() -> Vec<StorySummary>, reads [Stories]
        = |publish| publish.stories();
    Read story(id: String) -> SavedStory, reads [Stories]
        = |publish| publish.story(&id);
    Edit draft_story(subject: StorySubject) -> SavedStory
        = |publish| publish.add_story(publish.draft_story(&subject)?);
    Edit add_story(story: Story) -> SavedStory
        = |publish| publish.add_story(story);
    Edit save_story(saved: SavedStory) -> SavedStory
        = |publish| publish.save_story(saved);
    Edit set_story_removed(id: String, removed: bool) -> ()
        = |publish| publish.set_story_removed(&id, removed);
    Read make_slide(request: SlideRequest) -> Slide, reads [Runs, Preferences, Labels, Codebook]
        = |publish| publish.make_slide(&request);
    Read presented(story: Story) -> Story, reads [Runs, Keys]
        = |publish| publish.presented(story);
    Read review_page(subject: PageSubject, hiding: Hiding) -> PageReview,
        reads [Runs, Preferences, Labels, Codebook, Stories, Keys]
        = |publish| publish.review_page(&subject, Some(&hiding));
    LocalFiles export_page(subject: PageSubject, hiding: Hiding, path: OutputPath) -> PageReview
        = |publish, files, page_template| {
            publish.export_page(&subject, Some(&hiding), &page_template, &files.output(path)?)
        };
    LocalFiles export_file(request: ExportRequest, path: OutputPath) -> String
        = |publish, files| publish.export(&request, &files.output(path)?);
    LocalFiles pack_study(path: OutputPath) -> Packed
        = |publish, files| publish.pack(&files.output(path)?);

    // Providers. A key comes in from the page, and never goes back to it.

    Read providers() -> Vec<Provider>
        = |lab| Ok(lab.providers());
    Read key_status(address: Address) -> KeyStatus, reads [Keys]
        = |lab| lab.key_status(&address);
    Edit set_key(address: Address, key: String, remember: bool) -> KeyStatus, changes [Keys]
        = |lab| lab.set_key(&address, &key, remember);
    Edit forget_key(address: Address) -> KeyStatus, changes [Keys]
        = |lab| lab.forget_key(&address);
    Spend list_models(address: Address, typed_key: Option<String>) -> Vec<OfferedModel>, reads [Keys]
        = |lab| lab.list_models(&address, typed_key.as_deref());
    Spend test_connection(address: Address, model: Option<String>, typed_key: Option<String>) -> Connection
        = |lab| lab.test_connection(&address, model.as_deref(), typed_key.as_deref());

    // The judge

    Read judge_plan(request: JudgeRequest) -> JudgePlan, reads [Runs, Preferences, Labels, Codebook, Keys]
        = |lab| lab.judge_plan(&request);
    Spend try_judge(request: JudgeRequest) -> JudgeReport, job JudgeProgress
        = |lab, job| lab.try_judge(&request, &|now| job.report(now), &job.cancel);
    Spend judge(request: JudgeRequest) -> JudgeReport, job JudgeProgress
        = |lab, job| lab.judge(&request, &|now| job.report(now), &job.cancel);
    Read judges(query: String) -> Vec<JudgeSummary>, reads [Runs, Preferences, Labels, Codebook]
        = |lab| lab.judges(&query);
    Edit withdraw_judge(model: String) -> u32
        = |lab| lab.withdraw_judge(&model);

    // Asking

    Read ask_plan(scope: AskScope) -> AskPlan, reads [Runs, Preferences, Labels, Codebook, Keys]
        = |lab| lab.ask_plan(&scope);
    Spend ask(request: AskRequest) -> Investigation, job RerunEvent
        = |lab, sandbox, job| lab.ask(&request, sandbox, &|event| job.report(event), &job.cancel);
    Read investigation(id: String) -> Investigation, reads [Runs, Labels, Codebook]
        = |lab| lab.investigation(&id);
    Read investigations() -> Vec<RunSummary>, reads [Runs, Labels, Codebook]
        = |lab| lab.investigations();
    Edit queue_cited_runs(investigation: String) -> Queue
        = |lab| lab.queue_cited_runs(&investigation);

    // Re-runs and sweeps

    Read rerun_plan(id: String) -> RerunPlan, reads [Runs, Preferences, Keys]
        = |lab| lab.rerun_plan(&id);
    Read step_source(id: String, step: u32) -> StepSource, reads [Runs]
        = |lab| lab.step_source(&id, step);
    LocalFiles preview_rerun(request: RerunRequest) -> Preview, reads [Runs, Preferences, Keys]
        = |lab| lab.preview_rerun(&request, 1);
    Spend rerun(request: RerunRequest) -> RunSummary, job RerunEvent
        = |lab, sandbox, job| lab.rerun(request, sandbox, &|event| job.report(event), &job.cancel);
    LocalFiles preview_sweep(plan: SweepPlan) -> Preview, reads [Runs, Preferences, Labels, Keys]
        = |lab| lab.preview_sweep(&plan);
    LocalFiles create_sweep(plan: SweepPlan) -> Sweep
        = |lab| lab.create_sweep(plan);
    Read sweeps() -> Vec<Sweep>, reads [Runs, Preferences, Sweeps, Jobs]
        = |lab| lab.sweeps();
    // One sweep runs at a time, so any other pauses.
    Spend run_sweep(number: u32, api_key: Option<String>, totals: SweepTotals) -> Sweep, job SweepEvent
        = |lab, sandbox, session, job| {
            session.jobs.cancel(|other| other.command == "run_sweep" && other.id != job.id);
            lab.run_sweep(number, api_key.as_deref(), totals, sandbox, &|it| job.report(it), &job.cancel)
        };
    Edit pin_decisive_step(number: u32) -> Mark
        = |lab| lab.pin_decisive_step(number);
    Edit remove_sweep(number: u32) -> ()
        = |lab| lab.remove_sweep(number);
}
