// Generated from src-tauri/crates/api/src/table.rs. Do not edit.

import { call, type Job } from "./call";

export const commands = {
	changesSince: (revision: number | null) => call<Changed>("changes_since", {revision}),
	jobs: () => call<RunningJob[]>("jobs", {}),
	jobResult: (id: string) => call<unknown>("job_result", {id}),
	cancelJob: (id: string) => call<null>("cancel_job", {id}),
	status: () => call<Status>("status", {}),
	demoShare: (queries: string[]) => call<DemoShare>("demo_share", {queries}),
	renameStudy: (name: string) => call<null>("rename_study", {name}),
	newStudy: (name: string, folder: string | null) => call<null>("new_study", {name, folder}),
	openStudy: (path: string) => call<null>("open_study", {path}),
	recentStudies: () => call<RecentStudy[]>("recent_studies", {}),
	unrelatedProject: (paths: string[]) => call<string | null>("unrelated_project", {paths}),
	repairs: () => call<Repair[]>("repairs", {}),
	restore: () => call<Repair[]>("restore", {}),
	reopen: () => call<null>("reopen", {}),
	served: () => call<FolderEntry[] | null>("served", {}),
	listFolder: (path: string) => call<FolderEntry[]>("list_folder", {path}),
	newDownload: (name: string) => call<string>("new_download", {name}),
	catchUp: (job: Job<ImportProgress>) => call<null>("catch_up", {}, job),
	takeLaunchPaths: () => call<string[]>("take_launch_paths", {}),
	importPaths: (paths: string[], job: Job<ImportProgress>) => call<ImportReport>("import_paths", {paths}, job),
	importSamples: (job: Job<ImportProgress>) => call<ImportReport>("import_samples", {}, job),
	rereadSources: (paths: string[], job: Job<ImportProgress>) => call<ImportReport>("reread_sources", {paths}, job),
	importSummary: (within: string, skipped: SkippedFile[]) => call<ImportSummary>("import_summary", {within, skipped}),
	sources: () => call<SourceView[]>("sources", {}),
	sourceProblems: (path: string) => call<Problem[]>("source_problems", {path}),
	removal: (paths: string[]) => call<Removal>("removal", {paths}),
	removeSources: (paths: string[], hasConsent: boolean) => call<Removal>("remove_sources", {paths, hasConsent}),
	earlierVersions: (paths: string[]) => call<EarlierVersions>("earlier_versions", {paths}),
	dropEarlierVersions: (paths: string[]) => call<EarlierVersions>("drop_earlier_versions", {paths}),
	previewTable: (path: string) => call<TablePreview>("preview_table", {path}),
	changeMapping: (path: string, change: MappingChange) => call<null>("change_mapping", {path, change}),
	forgetMapping: (path: string) => call<null>("forget_mapping", {path}),
	saveMappings: (paths: string[], to: string) => call<null>("save_mappings", {paths, to}),
	questions: () => call<Question[]>("questions", {}),
	answerQuestion: (answer: Answer) => call<null>("answer_question", {answer}),
	watches: () => call<WatchView[]>("watches", {}),
	addWatch: (folder: string) => call<string>("add_watch", {folder}),
	keepWatching: (folder: string) => call<null>("keep_watching", {folder}),
	removeWatch: (folder: string) => call<null>("remove_watch", {folder}),
	runs: (query: string, sort: Sort, page: Page) => call<RunPage>("runs", {query, sort, page}),
	fields: (query: string) => call<FieldView[]>("fields", {query}),
	search: (query: string, page: Page) => call<SearchResults>("search", {query, page}),
	pairs: (query: string, change: Change | null, page: Page) => call<PairPage>("pairs", {query, change, page}),
	view: (id: string) => call<RunView>("view", {id}),
	steps: (id: string, paths: string[]) => call<StepView[]>("steps", {id, paths}),
	callTree: (id: string) => call<CallNode[]>("call_tree", {id}),
	text: (id: string, place: Place, start: number, len: number) => call<TextSlice>("text", {id, place, start, len}),
	stretch: (id: string, start: number, end: number) => call<TextSlice>("stretch", {id, start, end}),
	fullPrompt: (id: string, step: string) => call<FullPrompt>("full_prompt", {id, step}),
	rawRecord: (id: string, step: string | null, start: number, len: number) => call<RawRecord>("raw_record", {id, step, start, len}),
	find: (id: string, needle: string, only: Field | null) => call<FindResults>("find", {id, needle, only}),
	diff: (a: string, b: string) => call<DiffView>("diff", {a, b}),
	diffNested: (a: string, callA: string | null, b: string, callB: string | null) => call<DiffRow[]>("diff_nested", {a, callA, b, callB}),
	diffSteps: (a: string, stepA: string | null, b: string, stepB: string | null) => call<FieldDiff[]>("diff_steps", {a, stepA, b, stepB}),
	overview: (query: string) => call<Overview>("overview", {query}),
	cells: (request: CellsRequest) => call<MatrixPage>("cells", {request}),
	findings: (query: string) => call<Finding[]>("findings", {query}),
	failures: (query: string) => call<Failures>("failures", {query}),
	habits: (query: string) => call<HabitComparison>("habits", {query}),
	repeats: (query: string, threshold: number) => call<ConditionRepeats[]>("repeats", {query, threshold}),
	comparison: (a: string, b: string) => call<Comparison>("comparison", {a, b}),
	comparisonReasons: (a: string, b: string) => call<ComparisonReasons>("comparison_reasons", {a, b}),
	comparedPairs: (a: string, b: string, only: PairKind | null, page: Page) => call<ComparedPage>("compared_pairs", {a, b, only, page}),
	scores: (query: string, shown: string[]) => call<DatasetScores[]>("scores", {query, shown}),
	spending: (id: string) => call<RunSpending>("spending", {id}),
	figure: (request: FigureRequest) => call<FigureView>("figure", {request}),
	saveFigure: (kind: FigureKind, query: string, path: string) => call<null>("save_figure", {kind, query, path}),
	setConditionKeys: (keys: string[] | null) => call<null>("set_condition_keys", {keys}),
	nameCondition: (condition: string, name: string | null) => call<null>("name_condition", {condition, name}),
	setBaseline: (condition: string | null) => call<null>("set_baseline", {condition}),
	corrections: () => call<CorrectionView[]>("corrections", {}),
	correct: (correction: NewCorrection) => call<CorrectionView>("correct", {correction}),
	setCorrectionUndone: (id: string, undone: boolean) => call<CorrectionView>("set_correction_undone", {id, undone}),
	prices: () => call<Price[]>("prices", {}),
	setPrice: (price: Price) => call<Price>("set_price", {price}),
	removePrice: (model: string, date: string) => call<null>("remove_price", {model, date}),
	codebook: () => call<Code[]>("codebook", {}),
	fullCodebook: () => call<Codebook>("full_codebook", {}),
	changeCodebook: (change: CodebookChange) => call<CodebookChanged>("change_codebook", {change}),
	codeChoices: () => call<CodeChoices>("code_choices", {}),
	keepKey: (code: string, key: string) => call<null>("keep_key", {code, key}),
	dropStartingCodes: () => call<string>("drop_starting_codes", {}),
	restoreStartingCodes: () => call<string>("restore_starting_codes", {}),
	previewFieldLabels: (request: FieldLabelsRequest) => call<FieldLabels>("preview_field_labels", {request}),
	takeFieldLabels: (request: FieldLabelsRequest) => call<FieldLabels>("take_field_labels", {request}),
	removeFieldLabels: (field: string) => call<string>("remove_field_labels", {field}),
	undoCodebookChange: () => call<string>("undo_codebook_change", {}),
	labels: (query: string) => call<Label[]>("labels", {query}),
	addLabel: (label: NewLabel) => call<Label>("add_label", {label}),
	setLabelNote: (label: string, note: string | null) => call<Label>("set_label_note", {label, note}),
	setLabelExample: (label: string, isExample: boolean) => call<Label>("set_label_example", {label, isExample}),
	removeLabel: (label: string) => call<Label>("remove_label", {label}),
	restoreLabel: (label: string) => call<Label>("restore_label", {label}),
	setAuthor: (name: string | null) => call<null>("set_author", {name}),
	mergeLabels: (path: string) => call<MergeReport>("merge_labels", {path}),
	replacedTexts: () => call<ReplacedText[]>("replaced_texts", {}),
	dismissReplacedText: (id: string, dismissed: boolean) => call<null>("dismiss_replaced_text", {id, dismissed}),
	notes: (query: string) => call<Note[]>("notes", {query}),
	addNote: (note: NewNote) => call<Note>("add_note", {note}),
	setNoteText: (note: string, text: string) => call<Note>("set_note_text", {note, text}),
	setNoteRemoved: (note: string, removed: boolean) => call<Note>("set_note_removed", {note, removed}),
	board: (query: string, author: string | null) => call<Board>("board", {query, author}),
	sortNotes: (sorting: NoteSorting) => call<NotesSorted>("sort_notes", {sorting}),
	removeModelNotes: (model: string) => call<string[]>("remove_model_notes", {model}),
	dismissProposedGroups: () => call<null>("dismiss_proposed_groups", {}),
	notePlan: (request: JudgeRequest) => call<JudgePlan>("note_plan", {request}),
	draftNotes: (request: JudgeRequest, job: Job<JudgeProgress>) => call<JudgeReport>("draft_notes", {request}, job),
	proposeGroups: (request: JudgeRequest, job: Job<JudgeProgress>) => call<GroupsProposed>("propose_groups", {request}, job),
	reviewOf: (run: string) => call<RunReview>("review_of", {run}),
	mark: (run: string, remark: Remark, stands: boolean) => call<Mark>("mark", {run, remark, stands}),
	markEvidence: (run: string, passage: EvidencePassage, stands: boolean) => call<EvidencePassage[]>("mark_evidence", {run, passage, stands}),
	acceptFlag: (run: string, code: string) => call<Label>("accept_flag", {run, code}),
	rejectFlag: (run: string, code: string) => call<Mark>("reject_flag", {run, code}),
	savedQueries: () => call<SavedQuery[]>("saved_queries", {}),
	saveQuery: (saved: SavedQuery) => call<SavedQuery>("save_query", {saved}),
	removeQuery: (name: string) => call<null>("remove_query", {name}),
	queues: () => call<Queue[]>("queues", {}),
	startQueue: (plan: QueuePlan) => call<Queue>("start_queue", {plan}),
	queueRuns: (queue: number, page: Page) => call<QueueRun[]>("queue_runs", {queue, page}),
	nextInQueue: (queue: number, after: number) => call<number | null>("next_in_queue", {queue, after}),
	moveQueue: (queue: number, position: number) => call<null>("move_queue", {queue, position}),
	removeQueue: (queue: number) => call<null>("remove_queue", {queue}),
	labelResults: (query: string, author: string | null) => call<LabelResults>("label_results", {query, author}),
	candidates: (request: SimilarRequest, limit: number) => call<Candidates>("candidates", {request, limit}),
	agreement: (query: string, authors: string[]) => call<Agreement>("agreement", {query, authors}),
	stories: () => call<StorySummary[]>("stories", {}),
	story: (id: string) => call<SavedStory>("story", {id}),
	draftStory: (subject: StorySubject) => call<SavedStory>("draft_story", {subject}),
	addStory: (story: Story) => call<SavedStory>("add_story", {story}),
	saveStory: (saved: SavedStory) => call<SavedStory>("save_story", {saved}),
	setStoryRemoved: (id: string, removed: boolean) => call<null>("set_story_removed", {id, removed}),
	makeSlide: (request: SlideRequest) => call<Slide>("make_slide", {request}),
	presented: (story: Story) => call<Story>("presented", {story}),
	reviewPage: (subject: PageSubject, hiding: Hiding) => call<PageReview>("review_page", {subject, hiding}),
	exportPage: (subject: PageSubject, hiding: Hiding, path: string) => call<PageReview>("export_page", {subject, hiding, path}),
	exportFile: (request: ExportRequest, path: string) => call<string>("export_file", {request, path}),
	packStudy: (path: string) => call<Packed>("pack_study", {path}),
	providers: () => call<Provider[]>("providers", {}),
	keyStatus: (address: Address) => call<KeyStatus>("key_status", {address}),
	setKey: (address: Address, key: string, remember: boolean) => call<KeyStatus>("set_key", {address, key, remember}),
	forgetKey: (address: Address) => call<KeyStatus>("forget_key", {address}),
	listModels: (address: Address, typedKey: string | null) => call<OfferedModel[]>("list_models", {address, typedKey}),
	testConnection: (address: Address, model: string | null, typedKey: string | null) => call<Connection>("test_connection", {address, model, typedKey}),
	judgePlan: (request: JudgeRequest) => call<JudgePlan>("judge_plan", {request}),
	tryJudge: (request: JudgeRequest, job: Job<JudgeProgress>) => call<JudgeReport>("try_judge", {request}, job),
	judge: (request: JudgeRequest, job: Job<JudgeProgress>) => call<JudgeReport>("judge", {request}, job),
	judges: (query: string) => call<JudgeSummary[]>("judges", {query}),
	withdrawJudge: (model: string) => call<number>("withdraw_judge", {model}),
	askPlan: (scope: AskScope) => call<AskPlan>("ask_plan", {scope}),
	ask: (request: AskRequest, job: Job<RerunEvent>) => call<Investigation>("ask", {request}, job),
	investigation: (id: string) => call<Investigation>("investigation", {id}),
	investigations: () => call<RunSummary[]>("investigations", {}),
	queueCitedRuns: (investigation: string) => call<Queue>("queue_cited_runs", {investigation}),
	rerunPlan: (id: string) => call<RerunPlan>("rerun_plan", {id}),
	stepSource: (id: string, step: number) => call<StepSource>("step_source", {id, step}),
	previewRerun: (request: RerunRequest) => call<Preview>("preview_rerun", {request}),
	rerun: (request: RerunRequest, job: Job<RerunEvent>) => call<RunSummary>("rerun", {request}, job),
	previewSweep: (plan: SweepPlan) => call<Preview>("preview_sweep", {plan}),
	createSweep: (plan: SweepPlan) => call<Sweep>("create_sweep", {plan}),
	sweeps: () => call<Sweep[]>("sweeps", {}),
	runSweep: (number: number, apiKey: string | null, totals: SweepTotals, job: Job<SweepEvent>) => call<Sweep>("run_sweep", {number, apiKey, totals}, job),
	pinDecisiveStep: (number: number) => call<Mark>("pin_decisive_step", {number}),
	removeSweep: (number: number) => call<null>("remove_sweep", {number}),
};

export type CommandName =
	| "changes_since"
	| "jobs"
	| "job_result"
	| "cancel_job"
	| "status"
	| "demo_share"
	| "rename_study"
	| "new_study"
	| "open_study"
	| "recent_studies"
	| "unrelated_project"
	| "repairs"
	| "restore"
	| "reopen"
	| "served"
	| "list_folder"
	| "new_download"
	| "catch_up"
	| "take_launch_paths"
	| "import_paths"
	| "import_samples"
	| "reread_sources"
	| "import_summary"
	| "sources"
	| "source_problems"
	| "removal"
	| "remove_sources"
	| "earlier_versions"
	| "drop_earlier_versions"
	| "preview_table"
	| "change_mapping"
	| "forget_mapping"
	| "save_mappings"
	| "questions"
	| "answer_question"
	| "watches"
	| "add_watch"
	| "keep_watching"
	| "remove_watch"
	| "runs"
	| "fields"
	| "search"
	| "pairs"
	| "view"
	| "steps"
	| "call_tree"
	| "text"
	| "stretch"
	| "full_prompt"
	| "raw_record"
	| "find"
	| "diff"
	| "diff_nested"
	| "diff_steps"
	| "overview"
	| "cells"
	| "findings"
	| "failures"
	| "habits"
	| "repeats"
	| "comparison"
	| "comparison_reasons"
	| "compared_pairs"
	| "scores"
	| "spending"
	| "figure"
	| "save_figure"
	| "set_condition_keys"
	| "name_condition"
	| "set_baseline"
	| "corrections"
	| "correct"
	| "set_correction_undone"
	| "prices"
	| "set_price"
	| "remove_price"
	| "codebook"
	| "full_codebook"
	| "change_codebook"
	| "code_choices"
	| "keep_key"
	| "drop_starting_codes"
	| "restore_starting_codes"
	| "preview_field_labels"
	| "take_field_labels"
	| "remove_field_labels"
	| "undo_codebook_change"
	| "labels"
	| "add_label"
	| "set_label_note"
	| "set_label_example"
	| "remove_label"
	| "restore_label"
	| "set_author"
	| "merge_labels"
	| "replaced_texts"
	| "dismiss_replaced_text"
	| "notes"
	| "add_note"
	| "set_note_text"
	| "set_note_removed"
	| "board"
	| "sort_notes"
	| "remove_model_notes"
	| "dismiss_proposed_groups"
	| "note_plan"
	| "draft_notes"
	| "propose_groups"
	| "review_of"
	| "mark"
	| "mark_evidence"
	| "accept_flag"
	| "reject_flag"
	| "saved_queries"
	| "save_query"
	| "remove_query"
	| "queues"
	| "start_queue"
	| "queue_runs"
	| "next_in_queue"
	| "move_queue"
	| "remove_queue"
	| "label_results"
	| "candidates"
	| "agreement"
	| "stories"
	| "story"
	| "draft_story"
	| "add_story"
	| "save_story"
	| "set_story_removed"
	| "make_slide"
	| "presented"
	| "review_page"
	| "export_page"
	| "export_file"
	| "pack_study"
	| "providers"
	| "key_status"
	| "set_key"
	| "forget_key"
	| "list_models"
	| "test_connection"
	| "judge_plan"
	| "try_judge"
	| "judge"
	| "judges"
	| "withdraw_judge"
	| "ask_plan"
	| "ask"
	| "investigation"
	| "investigations"
	| "queue_cited_runs"
	| "rerun_plan"
	| "step_source"
	| "preview_rerun"
	| "rerun"
	| "preview_sweep"
	| "create_sweep"
	| "sweeps"
	| "run_sweep"
	| "pin_decisive_step"
	| "remove_sweep";

export const table: Record<CommandName, {access: Access, reads: Topic[], queries?: string[]}> = {
	changes_since: {access: "read", reads: []},
	jobs: {access: "read", reads: ["jobs"]},
	job_result: {access: "read", reads: []},
	cancel_job: {access: "edit", reads: []},
	status: {access: "read", reads: ["status","runs","labels"]},
	demo_share: {access: "read", reads: ["runs","preferences"], queries: ["0"]},
	rename_study: {access: "edit", reads: []},
	new_study: {access: "local-files", reads: []},
	open_study: {access: "local-files", reads: []},
	recent_studies: {access: "local-files", reads: ["status"]},
	unrelated_project: {access: "local-files", reads: []},
	repairs: {access: "read", reads: []},
	restore: {access: "edit", reads: []},
	reopen: {access: "edit", reads: []},
	served: {access: "read", reads: []},
	list_folder: {access: "local-files", reads: []},
	new_download: {access: "local-files", reads: []},
	catch_up: {access: "edit", reads: []},
	take_launch_paths: {access: "local-files", reads: []},
	import_paths: {access: "local-files", reads: []},
	import_samples: {access: "edit", reads: []},
	reread_sources: {access: "local-files", reads: []},
	import_summary: {access: "read", reads: ["runs","preferences"]},
	sources: {access: "read", reads: ["runs","labels"]},
	source_problems: {access: "read", reads: ["runs"]},
	removal: {access: "read", reads: ["runs","labels"]},
	remove_sources: {access: "edit", reads: []},
	earlier_versions: {access: "read", reads: ["runs"]},
	drop_earlier_versions: {access: "edit", reads: []},
	preview_table: {access: "local-files", reads: ["runs"]},
	change_mapping: {access: "local-files", reads: []},
	forget_mapping: {access: "local-files", reads: []},
	save_mappings: {access: "local-files", reads: []},
	questions: {access: "read", reads: ["runs","preferences"]},
	answer_question: {access: "local-files", reads: []},
	watches: {access: "read", reads: ["watches","runs"]},
	add_watch: {access: "local-files", reads: []},
	keep_watching: {access: "local-files", reads: []},
	remove_watch: {access: "edit", reads: []},
	runs: {access: "read", reads: ["runs","preferences","labels","codebook"]},
	fields: {access: "read", reads: ["runs","preferences"], queries: ["0"]},
	search: {access: "read", reads: ["runs","preferences","labels","codebook"]},
	pairs: {access: "read", reads: ["runs","preferences","labels","codebook"]},
	view: {access: "read", reads: ["runs","preferences","labels","codebook"]},
	steps: {access: "read", reads: ["runs"]},
	call_tree: {access: "read", reads: ["runs","preferences"]},
	text: {access: "read", reads: ["runs"]},
	stretch: {access: "read", reads: ["runs"]},
	full_prompt: {access: "read", reads: ["runs"]},
	raw_record: {access: "read", reads: ["runs"]},
	find: {access: "read", reads: ["runs"]},
	diff: {access: "read", reads: ["runs","preferences","labels","codebook"]},
	diff_nested: {access: "read", reads: ["runs"]},
	diff_steps: {access: "read", reads: ["runs"]},
	overview: {access: "read", reads: ["runs","preferences"], queries: ["0"]},
	cells: {access: "read", reads: ["runs","preferences"], queries: ["0.query","0.highlight"]},
	findings: {access: "read", reads: ["runs","preferences"], queries: ["0"]},
	failures: {access: "read", reads: ["runs","preferences","labels","codebook"]},
	habits: {access: "read", reads: ["runs","preferences"], queries: ["0"]},
	repeats: {access: "read", reads: ["runs","preferences"], queries: ["0"]},
	comparison: {access: "read", reads: ["runs","preferences"], queries: ["0","1"]},
	comparison_reasons: {access: "read", reads: ["runs","preferences","labels","codebook"]},
	compared_pairs: {access: "read", reads: ["runs","preferences","labels","codebook"]},
	scores: {access: "read", reads: ["runs","preferences","labels","codebook"]},
	spending: {access: "read", reads: ["runs","preferences"]},
	figure: {access: "read", reads: ["runs","preferences"], queries: ["0.query"]},
	save_figure: {access: "local-files", reads: []},
	set_condition_keys: {access: "edit", reads: []},
	name_condition: {access: "edit", reads: []},
	set_baseline: {access: "edit", reads: []},
	corrections: {access: "read", reads: ["runs"]},
	correct: {access: "edit", reads: []},
	set_correction_undone: {access: "edit", reads: []},
	prices: {access: "read", reads: ["preferences"]},
	set_price: {access: "edit", reads: []},
	remove_price: {access: "edit", reads: []},
	codebook: {access: "read", reads: ["codebook"]},
	full_codebook: {access: "read", reads: ["runs","labels","codebook","queues"]},
	change_codebook: {access: "edit", reads: []},
	code_choices: {access: "read", reads: ["runs","labels","codebook","queues"]},
	keep_key: {access: "edit", reads: []},
	drop_starting_codes: {access: "edit", reads: []},
	restore_starting_codes: {access: "edit", reads: []},
	preview_field_labels: {access: "read", reads: ["runs","preferences","labels","codebook"]},
	take_field_labels: {access: "edit", reads: []},
	remove_field_labels: {access: "edit", reads: []},
	undo_codebook_change: {access: "edit", reads: []},
	labels: {access: "read", reads: ["runs","preferences","labels","codebook"]},
	add_label: {access: "edit", reads: []},
	set_label_note: {access: "edit", reads: []},
	set_label_example: {access: "edit", reads: []},
	remove_label: {access: "edit", reads: []},
	restore_label: {access: "edit", reads: []},
	set_author: {access: "edit", reads: []},
	merge_labels: {access: "local-files", reads: []},
	replaced_texts: {access: "read", reads: ["runs","labels","codebook"]},
	dismiss_replaced_text: {access: "edit", reads: []},
	notes: {access: "read", reads: ["runs","preferences","labels","codebook"]},
	add_note: {access: "edit", reads: []},
	set_note_text: {access: "edit", reads: []},
	set_note_removed: {access: "edit", reads: []},
	board: {access: "read", reads: ["runs","preferences","labels","codebook"]},
	sort_notes: {access: "edit", reads: []},
	remove_model_notes: {access: "edit", reads: []},
	dismiss_proposed_groups: {access: "edit", reads: []},
	note_plan: {access: "read", reads: ["runs","preferences","labels","codebook","keys"]},
	draft_notes: {access: "spend", reads: []},
	propose_groups: {access: "spend", reads: []},
	review_of: {access: "read", reads: ["status","runs","labels","codebook","queues"]},
	mark: {access: "edit", reads: []},
	mark_evidence: {access: "edit", reads: []},
	accept_flag: {access: "edit", reads: []},
	reject_flag: {access: "edit", reads: []},
	saved_queries: {access: "read", reads: ["queues","codebook"]},
	save_query: {access: "edit", reads: []},
	remove_query: {access: "edit", reads: []},
	queues: {access: "read", reads: ["status","runs","labels","codebook","queues"]},
	start_queue: {access: "edit", reads: []},
	queue_runs: {access: "read", reads: ["status","runs","labels","codebook","queues"]},
	next_in_queue: {access: "read", reads: ["status","runs","labels","codebook","queues"]},
	move_queue: {access: "edit", reads: []},
	remove_queue: {access: "edit", reads: []},
	label_results: {access: "read", reads: ["status","runs","preferences","labels","codebook","queues"]},
	candidates: {access: "read", reads: ["runs","preferences","labels","codebook","queues"]},
	agreement: {access: "read", reads: ["runs","preferences","labels","codebook"]},
	stories: {access: "read", reads: ["stories"]},
	story: {access: "read", reads: ["stories"]},
	draft_story: {access: "edit", reads: []},
	add_story: {access: "edit", reads: []},
	save_story: {access: "edit", reads: []},
	set_story_removed: {access: "edit", reads: []},
	make_slide: {access: "read", reads: ["runs","preferences","labels","codebook"]},
	presented: {access: "read", reads: ["runs","keys"]},
	review_page: {access: "read", reads: ["runs","preferences","labels","codebook","stories","keys"]},
	export_page: {access: "local-files", reads: []},
	export_file: {access: "local-files", reads: []},
	pack_study: {access: "local-files", reads: []},
	providers: {access: "read", reads: []},
	key_status: {access: "read", reads: ["keys"]},
	set_key: {access: "edit", reads: []},
	forget_key: {access: "edit", reads: []},
	list_models: {access: "spend", reads: ["keys"]},
	test_connection: {access: "spend", reads: []},
	judge_plan: {access: "read", reads: ["runs","preferences","labels","codebook","keys"]},
	try_judge: {access: "spend", reads: []},
	judge: {access: "spend", reads: []},
	judges: {access: "read", reads: ["runs","preferences","labels","codebook"]},
	withdraw_judge: {access: "edit", reads: []},
	ask_plan: {access: "read", reads: ["runs","preferences","labels","codebook","keys"]},
	ask: {access: "spend", reads: []},
	investigation: {access: "read", reads: ["runs","labels","codebook"]},
	investigations: {access: "read", reads: ["runs","labels","codebook"]},
	queue_cited_runs: {access: "edit", reads: []},
	rerun_plan: {access: "read", reads: ["runs","preferences","keys"]},
	step_source: {access: "read", reads: ["runs"]},
	preview_rerun: {access: "local-files", reads: ["runs","preferences","keys"]},
	rerun: {access: "spend", reads: []},
	preview_sweep: {access: "local-files", reads: ["runs","preferences","labels","keys"]},
	create_sweep: {access: "local-files", reads: []},
	sweeps: {access: "read", reads: ["runs","preferences","sweeps","jobs"]},
	run_sweep: {access: "spend", reads: []},
	pin_decisive_step: {access: "edit", reads: []},
	remove_sweep: {access: "edit", reads: []},
};

const FILTERS_WITHOUT_LABELS = /(^|\s)-?(?!-|(label|flag|cause|judge|author|recheck|is):)[\w.@-]+:("[^"]*"|\S+)/gi;

/** The topics on which the answer to one call depends. `args` are the call's arguments, in order. */
export function topicsRead(name: CommandName, args: readonly unknown[]): Topic[] {
	const { reads, queries = [] } = table[name];
	const at = (path: string) => path.split(".").reduce<unknown>((it, key) => (it as Record<string, unknown> | null)?.[key], args);
	const needsLabels = (query: unknown) => typeof query === "string" && query.replace(FILTERS_WITHOUT_LABELS, "").trim() !== "";
	return queries.flatMap(at).some(needsLabels) ? [...reads, "labels", "codebook"] : reads;
}

/**  The most that a command may do. */
export type Access = "read" | "edit" | 
/**  It calls a model's server. */
"spend" | 
/**  It reads or writes files outside the study. */
"local-files";

/**  Counts the runs that were reviewed for its code, and those whose flag was rejected. */
export type Accuracy = {
	/**  Reviewed or not. */
	flagged: number,
	true_positives: number,
	false_positives: number,
	false_negatives: number,
	true_negatives: number,
	precision: Share | null,
	recall: Share | null,
};

export type Action = {
	kind: ActionKind,
	outcome: Outcome,
	/**  Plain words: "Asks 4 helpers". */
	caption: string,
};

export type ActionKind = "talk" | "read" | "ask" | "compute" | "answer";

/**  A preset's id, an address, or a preset's dialect at another address. */
export type Address = {
	provider: string | null,
	base_url: string | null,
};

export type Agreement = {
	authors: string[],
	/**  Runs that at least two of them reviewed. */
	shared_runs: number,
	codes: CodeAgreement[],
	unsettled: number,
	/**  The first 500, unsettled ones first. */
	disagreements: Dispute[],
};

export type Amendment = 
/**  A setting or the `dataset`. A null value makes it unknown. */
{ kind: "setting"; name: string; value: string | null } | 
/**  The runs are of the same sample as the run `with`; if that is null, each is of a sample of its own. */
{ kind: "pair"; with: string | null } | 
/**  The log is scored by the result row `row`; if that is null, by none. */
{ kind: "join"; row: string | null } | 
/**  The scorer for every run of a dataset, or of none. A null scorer lets Fathom choose. */
{ kind: "scorer"; dataset: string | null; scorer: string | null; 
/**  Its scores count in place of the logged ones. */
in_figures?: boolean } | 
/**  This field is the score. With no runs named, it holds for every file that has the field, now or later. */
{ kind: "score"; field: string } | 
/**  A score that is marked as wrong, now or later, counts as its opposite. */
{ kind: "verdicts" } | 
/**  The runs, which their file no longer holds, leave the experiment. */
{ kind: "drop" };

export type Answer = 
/**  For the files of the shape of the one at `path`. */
{ kind: "mapping"; path: string; change: MappingChange } | { kind: "setting"; query: string; name: string; value: string } | { kind: "repeats"; setting: string; are_repeats: boolean };

export type AnswerPart = { kind: "text"; text: string } | 
/**  A place in `citations`, from 0. */
{ kind: "citation"; index: number };

/**  Where a mark can be pointed at, in pixels from the drawing's top left corner. */
export type Area = {
	x: number,
	y: number,
	width: number,
	height: number,
	/**  An index into the chart's bars, strips, points or lines. */
	mark: number,
	/**  Plain text, not markup. */
	text: string,
};

export type AskMode = 
/**  Simple if the runs fit one request, and else recursive. */
"auto" | 
/**  The runs are written out in one request. */
"simple" | 
/**  The model reads the runs through code. */
"recursive";

/**  What asking would do. */
export type AskPlan = {
	runs: number,
	/**  Never `auto`. */
	mode: AskMode,
	/**  A sentence that names the mode, and says why it is that one. */
	reason: string,
};

export type AskRequest = {
	question: string,
	scope: AskScope,
	model: ModelChoice,
	max_steps: number | null,
	/**  For `llm_query` and its like, all together. */
	max_calls: number | null,
	budget: Budget | null,
	/**  In place of the budget's own. */
	max_dollars: number | null,
};

/**  Which runs a question is about, and how the model is to read them. */
export type AskScope = {
	query: string,
	mode: AskMode,
	/**  The model's window in tokens. */
	window: number | null,
};

export type AtK = {
	k: number,
	/**  How many samples the curve is drawn from. They are the same ones at every k. */
	samples: number,
	/**  The chance that at least one of k attempts is right. */
	pass: number,
	/**  Over samples, so None when there is only one. */
	pass_interval: Interval | null,
	/**  The expected best score of k attempts. */
	best: number,
};

/**  A run as the story calls it. */
export type Attempt = {
	/**  "Second attempt (depth 2)" */
	name: string,
	/**  Its condition's place in the palette. */
	colour: number,
	verdict: StoryVerdict,
};

export type AuthorPair = {
	a: string,
	b: string,
	/**  The runs that both reviewed, and those on which they agree. */
	runs: number,
	agreeing: number,
	/**  Cohen's kappa; null where every verdict is the same. */
	kappa: number | null,
};

/**  A step, or a plain sub-call. */
export type Bar = {
	path: string,
	level: number,
	/**  Bars that overlap on one level get lanes of their own, from 0. */
	lane: number,
	start: number,
	seconds: number,
	outcome: Outcome,
	estimated: boolean,
};

/**  Where a setting came from, weakest first. */
export type Basis = "path" | "results" | "log" | "user";

export type Beat = {
	/**  "Reads the document" */
	text: string,
	/**  "Turns 1–3" */
	turns: string,
	/**  The one to look at. */
	is_key: boolean,
	source: Source | null,
};

/**  The chance of a right answer from each step of a run. */
export type Bisection = {
	run: string,
	/**  The last step from which forks still succeed. Null unless the drop after it is significant, and its place sure. */
	decisive_step: string | null,
	/**  Those that were tried, in order. */
	steps: StepChance[],
	/**  For a drop anywhere. It allows for the search, and for forks that are added later. */
	p_value: number | null,
	sentence: string,
	/**  Roughly how many more forks would name a step, where some drop is in sight. */
	forks_needed: number | null,
	caveats: string[],
};

/**  One text that is blanked, or would be. */
export type Blank = {
	id: string,
	kind: SecretKind,
	/**  Such as `DB_PASSWORD=`; empty if it has no name. */
	lead: string,
	/**  Of a credential only its two ends. */
	text: string,
	places: number,
	is_restored: boolean,
};

export type Block = {
	start: number,
	end: number,
	/**  Fewer than its width, if it stands for scattered lines. */
	characters: number,
	kind: BlockKind,
	/**  Null for the first prompt, and for what no model was shown. */
	path: string | null,
};

export type BlockKind = "shown" | "cut" | 
/**  Printed at a last step. */
"unread" | "failed" | 
/**  Handed to a nested run, which did not print it. */
"given" | "unseen";

/**  The notes of some runs, those of labels included. */
export type Board = {
	/**  Oldest first. */
	notes: NoteCard[],
	/**  Of notes that feed no code yet: a model's groups, and then those of the remaining notes' words. */
	groups: NoteGroup[],
	/**  Everyone with a note on these runs, whoever was asked for. */
	authors: string[],
};

/**  For a run's whole tree. */
export type Budget = {
	dollars: number,
	/**  The user set that limit, so no call of unknown cost may pass. Otherwise `tokens` bounds such calls. */
	dollars_are_given?: boolean,
	tokens: number,
	seconds: number,
	/**  Model turns, those of nested runs included. */
	steps: number,
	/**  Requests at a time. */
	concurrency: number,
};

/**  The main stretch of the run's input that a call was sent, in characters. */
export type CallInput = {
	start: number,
	end: number,
	other_stretches: number,
};

/**  The root run, a nested run, or all the calls of one step. */
export type CallNode = {
	/**  Of the sub-call or the step; empty for the root. */
	path: string,
	/**  How many nodes stand above it. */
	indent: number,
	/**  One line. A nested run under a shared prompt has only its own part here. */
	asked: string,
	/**  One line. Of a step, the tally of its replies. */
	returned: string,
	seconds: number | null,
	/**  With all that lies under it. */
	cost: NodeCost,
	kind: NodeKind,
};

/**  One call, as it compares with the others of its table. */
export type CallRow = {
	/**  Its place among the table's prompts. */
	prompt: number | null,
	/**  How each of its own parts begins; with no shared prompt, how its whole prompt does. */
	parts: string[],
	/**  How its reply begins, after any thinking. */
	reply: string,
	/**  Its place among the table's replies. */
	reply_group: number | null,
	/**  How its reply is unlike the others to the same prompt, in a sentence. */
	odd: string | null,
};

export type CallTable = {
	/**  In the order of their first calls. */
	prompts: SharedPrompt[],
	/**  The commonest first. */
	replies: ReplyGroup[],
	/**  What the replies were grouped by, if not by their whole text: "their first line". */
	tallied_by: string | null,
};

export type CallView = {
	/**  `3.2` */
	path: string,
	level: number,
	model: string | null,
	prompt: TextSlice | null,
	reply: TextSlice | null,
	row: CallRow,
	/**  Null if its prompt holds none of the run's input, or the log cannot tell. */
	input: CallInput | null,
	/**  Whether it was shown the stretch of the input that holds the question. Null if none is known to. */
	has_question: boolean | null,
	/**  Why it failed. */
	error: string | null,
	/**  Why the reply, or the last one of its nested run, ended early. */
	stop: Stop | null,
	seconds: number | null,
	usage: Usage | null,
	/**  One of this many calls that were logged with one call's tokens and an equal share of the time. */
	batch_of: number | null,
	/**  Why it looks as if the helper was not sent its data. */
	starved: string | null,
	nested_step_count: number | null,
	nested_ending: Ending | null,
};

export type Candidate = {
	summary: RunSummary,
	condition: string,
	why: string,
	/**  The parts of `why`, the weightiest first. */
	reasons: string[],
	excerpt: CandidateExcerpt | null,
};

/**  What shows one of a candidate's reasons, or else its answer. */
export type CandidateExcerpt = {
	/**  `note`, or as after `in:` in a query. */
	field: string,
	step: string | null,
	span: Span | null,
	segments: Segment[],
};

/**  The first of the runs with no verdict on a code. There are none until it has a "yes". */
export type Candidates = {
	code: Code,
	yes: number,
	no: number,
	/**  How many runs were ranked. */
	total: number,
	runs: Candidate[],
	/**  The user's latest verdicts on runs that were found this way, oldest first. */
	recent: boolean[],
};

/**  Who says that a code is a run's cause. An earlier one outranks a later, and all but a person's label are suggestions. */
export type CauseBasis = "label" | 
/**  A label that came from a field of the user's files. */
"field" | 
/**  A built-in detector. */
"rule" | "judge" | 
/**  A detector made of a saved query. */
"query";

export type Cell = {
	runs: number,
	scored: number,
	right: number,
	/**  The mean of its scores. */
	score: number | null,
	/**  Fathom made some of them. */
	has_own_score: boolean,
	standing: Standing,
	/**  The id of a run that did as most did, with a log if there is one. */
	run: string,
};

export type CellView = {
	/**  What the model wrote before this cell. */
	prose: TextSlice | null,
	/**  The tool's name, if this is a tool call. */
	tool: string | null,
	code: TextSlice | null,
	output_is_missing: boolean,
	/**  Its standard error tells of a failure, and is not just a warning or noise. */
	has_failed: boolean,
	calls: CallView[],
	call_table: CallTable,
	stdout: TextSlice | null,
	stderr: TextSlice | null,
	stdout_cut: OutputCut | null,
	stderr_cut: OutputCut | null,
	variables: VariableView[],
	seconds: number | null,
};

export type CellsRequest = {
	query: string,
	group: number,
	/**  A query for runs whose cells are to be marked. */
	highlight: string | null,
	only: Columns | null,
	page: Page,
};

/**  What the deeper run of a pair did to the score. Right means a score of 1. */
export type Change = 
/**  Right at the lower depth only. */
"broke" | "fixed" | "same" | 
/**  One side has no score. */
"unscored";

/**  The topics that changed up to and including a revision. */
export type Changed = {
	revision: number,
	topics: Topic[],
};

/**  What a re-run does differently. What is absent stays as it was in the original. */
export type Changes = {
	strategy?: Strategy | null,
	/**  For sub-calls and nested runs at every level. */
	helper?: OtherModel | null,
	/**  A REPL with no function that calls a model. */
	no_helpers?: boolean | null,
	/**  Fathom's messages between turns, in place of the logged ones. */
	own_wording?: boolean,
	/**  For `rag`, which searches by words if absent. */
	embedder?: OtherModel | null,
	temperature?: number | null,
	/**  Sends none, whatever the original had. Some models accept no other. */
	default_temperature?: boolean,
	/**  The same for `top_p` and the reasoning effort. */
	default_sampling?: boolean,
	max_output_tokens?: number | null,
	/**  The root model's, in tokens. */
	window?: number | null,
	/**  Empty for Fathom's own. */
	system_prompt?: string | null,
	question?: string | null,
	/**  A changed question has no expected answer but this. */
	expected?: string | null,
	votes?: number | null,
	passages?: number | null,
	chunk_chars?: number | null,
	confidence_by?: ConfidenceBasis | null,
	history?: History | null,
	budget?: Budget | null,
	max_sub_calls?: number | null,
	fork?: ForkAt | null,
};

export type Choice = {
	label: string,
	/**  The files are read so until the user answers. */
	is_chosen: boolean,
	answer: Answer,
};

export type Citation = {
	/**  The whole id if the study has the run, and else what the model wrote. */
	run: string,
	/**  As cited; where none was, the step that holds the quote. */
	step: string | null,
	quote: string | null,
	/**  The quote stands in that run and step. This does not say that it supports the claim. */
	verified: boolean,
	/**  Why it is not verified. */
	problem: string | null,
	/**  Where a verified quote stands, unless it runs across a message's prose and code. */
	span: Span | null,
	/**  Clipped as in a list. Null if the study has no such run. */
	summary: RunSummary | null,
};

/**  A failure category in the codebook. */
export type Code = {
	/**  As typed in queries and commands: `format-collapse`. */
	name: string,
	title: string,
	definition: string,
	group: string,
	/**  The one character that applies it in the window. */
	key: string | null,
	/**  Its place in the palette of codes. */
	colour: number,
	/**  It keeps its labels, and is no longer offered or flagged. */
	retired: boolean,
};

export type CodeAgreement = {
	code: string,
	runs: number,
	/**  Runs to which anyone applied it, and those on which the authors differ. */
	applied: number,
	disagreements: number,
	/**  Krippendorff's alpha; null where every verdict is the same. */
	alpha: number | null,
	pairs: AuthorPair[],
};

export type CodeChoice = {
	usage: CodeUsage,
} & Code;

export type CodeChoices = {
	codes: CodeChoice[],
	/**  The keys that a code may have, in the order in which they are given out. */
	keys: string[],
};

export type CodeCount = {
	/**  Every run that has the code, however it was found. */
	runs: number,
	/**  Runs with the code, of those reviewed for it; null if none was. Where there is a random sample, of that alone. */
	labelled: Share | null,
	/**  Runs with the flag, reviewed or not. */
	flagged: number,
};

/**  What is null stays as it is, or for a new code is chosen by Fathom. */
export type CodeDraft = {
	/**  In any spelling: "Wrong tool" gives `wrong-tool`. */
	name: string | null,
	title: string | null,
	definition: string | null,
	group: string | null,
	/**  It is taken from any code that has it. Empty for none. */
	key: string | null,
	colour: number | null,
	retired: boolean | null,
};

export type CodeResult = {
	code: Code,
	total: CodeCount,
	/**  In the order of `conditions`. */
	by_condition: CodeCount[],
	/**  Some runs that its shares should cover were reviewed without it. */
	is_partial: boolean,
	/**  The runs that `recheck:` matches for it. */
	recheck: number,
	/**  They select the runs that have it: in all, and in each condition. */
	query: string,
	queries: string[],
};

/**  What a study makes of a code, in the order in which codes are offered. */
export type CodeUsage = 
/**  It was made or reworded in this study, or by a colleague. */
"own" | 
/**  A starting code that has a label, a key or a detector of the user's. */
"used" | 
/**  A starting code that only flags have. */
"flagged" | "unused" | 
/**  A starting code that is out of the codebook. A label brings it back. */
"dropped";

export type CodeView = {
	usage: CodeUsage,
	/**  Names that it had, and codes that were merged into it. */
	former_names: string[],
	label_count: number,
	examples: Label[],
	detectors: DetectorView[],
} & Code;

export type Codebook = {
	codes: CodeView[],
	/**  The keys that a code may have. */
	keys: string[],
	/**  How many starting codes are unused and can be dropped, and how many have been. */
	droppable: number,
	dropped: number,
	/**  The latest change that can be undone. */
	last_change: string | null,
};

export type CodebookChange = { kind: "add"; draft: CodeDraft } | 
/**  Also renames and retires. */
{ kind: "edit"; code: string; draft: CodeDraft } | { kind: "merge"; code: string; into: string } | 
/**  Moves some of a code's labels, by id, to a new code. */
{ kind: "split"; code: string; draft: CodeDraft; labels: string[] };

export type CodebookChanged = {
	summary: string,
	/**  The code that came of it. */
	code: Code,
};

export type ColumnPreview = {
	/**  As written. `a.b` is the member `b` of the object `a`. */
	name: string,
	/**  It is a field of each step, and not of the run. */
	is_of_a_step: boolean,
	values: (string | null)[],
	used_as: FieldUse,
};

export type Columns = "changed" | "highlighted" | 
/**  Some condition got it wrong. */
"missed";

/**  How much of its history a model is shown. */
export type Compaction = {
	turns: number,
	/**  For a whole request, the system prompt included. */
	chars: number,
};

export type ComparedPage = {
	total: number,
	rows: ComparedRow[],
};

/**  A pair, or an unpaired run with the other side null. */
export type ComparedRow = {
	sample: string | null,
	a: ComparedSide | null,
	b: ComparedSide | null,
	change: Shift | null,
	basis: PairBasis | null,
};

export type ComparedSide = {
	cell: Cell,
	/**  Its condition's, or else how many conditions it pools. */
	label: string,
	/**  Null if it pools several. */
	colour: number | null,
	/**  The cell's typical run, clipped as in a list. */
	run: RunSummary,
	/**  Selects all of its repeats. */
	query: string,
};

export type Comparison = {
	a: Side,
	b: Side,
	/**  Counts of pairs. `same` includes the next two, and ties among repeats. */
	broke: number,
	fixed: number,
	same: number,
	both_right: number,
	both_wrong: number,
	unscored: number,
	unpaired_runs: number,
	/**  The samples of the scored pairs, each counted once, and those whose mean score is lower or higher on side B. */
	scored_samples: number,
	samples_lower: number,
	samples_higher: number,
	/**  Each side's scored runs, if the sides share one sample and repeat it. `broke` and `fixed` then say little. */
	repeats: [Successes, Successes] | null,
	/**  Exact McNemar on `broke` and `fixed`; null without a scored pair. The p-value to show is that of `test`. */
	p_value: number | null,
	/**  The test that suits the scores, with the difference of B from A. */
	test: Test | null,
	is_significant: boolean,
	/**  The result in a sentence, and then whether it could be chance. */
	headline: string,
	summary: string,
	/**  What is being compared comes first. */
	differences: Difference[],
	caveats: string[],
};

export type ComparisonLink = {
	title: string,
	/**  Queries. */
	a: string,
	b: string,
};

/**  Why two sides score differently. */
export type ComparisonReasons = {
	/**  Side B's wrong runs, in the pairs where it is right less often than A. Without repeats, those that broke. */
	broke: Setbacks,
	/**  The same of side A. */
	fixed: Setbacks,
	habits: HabitComparison,
};

export type Condition = {
	/**  As after `condition:` in a query. */
	id: string,
	/**  Its values of its group's factors, or the user's name for it: "Depth 2". */
	label: string,
	/**  With its group: "Depth 2 (gpt-5 on oolong)". */
	title: string,
	is_named: boolean,
	/**  Its known values of the settings that make a condition. */
	settings: { [key in string]: string },
	/**  Its value of each of its group's factors, as a column shows it; null where it has none. */
	values: (string | null)[],
	/**  Its place in the palette. */
	colour: number,
	is_rerun: boolean,
	/**  Runs that do not state all of its settings, and are here because the rest of their results file is. */
	runs_assumed: number,
	/**  Eight characters that stand for the id. */
	short_id: string,
};

/**  A condition against its baseline. */
export type ConditionChange = {
	baseline_label: string,
	/**  The part of that label which its own does not share. */
	baseline_brief: string,
	baseline_query: string,
	/**  The samples that were scored under both. */
	pairs: number,
	broke: number,
	fixed: number,
	/**  Its score minus the baseline's, on those samples if there are any. */
	difference: number | null,
	/**  That of the comparison's test. */
	p_value: number | null,
	is_significant: boolean,
	/**  The whole result, in sentences. */
	summary: string,
};

/**  A setting that some run has. */
export type ConditionKey = {
	name: string,
	/**  It tells conditions apart. */
	is_used: boolean,
	/**  It always does. */
	is_fixed: boolean,
	/**  The user said that runs which differ only in it are repeats. */
	are_repeats: boolean,
	value_count: number,
	examples: string[],
};

export type ConditionRepeats = {
	condition: Condition,
	query: string,
	repeats: Repeats,
	lost: Lost,
	/**  Which of its scores are not the logged ones. */
	notes: string[],
	/**  Up to 200 of the repeated samples, the least steady first. */
	samples: RepeatedSample[],
};

export type ConditionView = {
	/**  Selects its runs among those of the overview. */
	query: string,
	totals: Totals,
	change: ConditionChange | null,
} & Condition;

/**  How sure a step was of its answer so far. */
export type Confidence = {
	/**  From 0 to 1. */
	value: number,
	basis: ConfidenceBasis,
};

export type ConfidenceBasis = 
/**  The model's own word. */
"self_reported" | 
/**  The share of several samples that agreed. */
"voted";

/**  What a connection test found. */
export type Connection = {
	host: string,
	/**  Null if the server gives no list. */
	model_count: number | null,
	/**  Null if no model was named. The key may then be untested, as some servers list their models to anyone. */
	reply: TestReply | null,
};

/**  A setting that is the same throughout a group. */
export type Constant = {
	name: string,
	value: string,
	/**  As it reads in a list: "30 steps". */
	text: string,
};

export type CorrectionView = {
	id: string,
	amendment: Amendment,
	/**  What it does, in a sentence. */
	summary: string,
	run_count: number,
	/**  Selects its runs; null for a choice of scorer, or of score for every file. */
	query: string | null,
	created: string,
};

export type CostBasis = "unknown" | "logged" | 
/**  Some or all of it is tokens times a price from the table. */
"estimated";

export type Count = {
	count: number,
	of: number,
};

export type CountedFactor = {
	name: string,
	title: string,
};

export type CourseLane = {
	attempt: Attempt,
	/**  At most six. */
	beats: Beat[],
};

/**  How each scorer does on the runs of one dataset that have an answer and an expected answer. */
export type DatasetScores = {
	dataset: string | null,
	runs: number,
	/**  Those that also have a logged score, and its mean. */
	logged: number,
	logged_mean: number | null,
	/**  Those that Fathom leaves unscored until a scorer is chosen. */
	unsure: number,
	/**  Fathom's scores count in place of the logged ones. */
	in_figures: boolean,
	/**  The user's choice of scorer. */
	chosen: string | null,
	scorers: ScorerResult[],
	/**  Runs on which the logged score and the scorers shown do not all agree. */
	disagreement_count: number,
	/**  The first 200; those where Fathom's own score disputes the logged one come first. */
	disagreements: Disagreement[],
};

export type DemoCounts = {
	runs: number,
	sources: number,
	labels: number,
};

/**  Counts of the demo's runs that fit a query. */
export type DemoShare = {
	shown: number,
	/**  The query did not ask for them. */
	left_out: number,
};

export type Design = "repeats" | 
/**  As many runs without the change stand beside those with it. */
"controlled" | 
/**  Forks of one run, each from the step that can teach the most. */
"bisection";

export type DetectorResult = {
	detector: string,
	code: string,
	is_own: boolean,
} & Accuracy;

export type DetectorView = {
	name: string,
	/**  A sentence, or for the user's own its query. */
	rule: string,
	is_own: boolean,
};

export type Diff = {
	/**  What to call each side: "Depth 1" and "Depth 2", or whatever else tells them apart. */
	name_a: string,
	name_b: string,
	/**  "Sample 7: right at depth 1, wrong at depth 2". */
	title: string,
	/**  One sentence that claims only what the logs show. */
	summary: string,
	/**  What to bear in mind, such as that the extra depth was never used. */
	caveats: string[],
	/**  Both null if the runs do the same things in the same order, or if either has no steps. */
	first_difference: FirstDifference,
	/**  The row before which the runs part. */
	parting_row: number | null,
	rows: DiffRow[],
	settings: SettingDifference[],
	/**  The two answers, with the words that differ marked. */
	answers: WordDiff,
};

export type DiffRow = {
	/**  Step numbers: several for folded idle steps, none for a gap. */
	a: number[],
	b: number[],
	relation: Relation,
	side_a: RowSide | null,
	side_b: RowSide | null,
	/**  The runs nested in these steps, matched up. */
	nested: NestedPair[],
};

export type DiffView = {
	/**  Clipped as in a list. */
	a: RunSummary,
	b: RunSummary,
	/**  Null if the two are not known to be of one sample. */
	pairing: PairBasis | null,
	labels_a: Label[],
	labels_b: Label[],
	cause_a: RunCause | null,
	cause_b: RunCause | null,
	reading_a: ReadingView | null,
	reading_b: ReadingView | null,
	diff: Diff,
};

export type Difference = {
	name: string,
	/**  Each side's values; none if that side never states the setting. */
	a: string[],
	b: string[],
	/**  Both sides state it. */
	is_certain: boolean,
};

export type Disagreement = {
	/**  Clipped as in a list. */
	run: RunSummary,
	/**  One for each of the scorers. */
	scores: number[],
	extracted: (string | null)[],
};

export type Dispute = {
	/**  Clipped as in a list. */
	run: RunSummary,
	code: string,
	applied_by: string[],
	withheld_by: string[],
	/**  Whether the code applies, once someone has settled it. */
	ruling: boolean | null,
};

export type DocumentMap = {
	/**  "25,105 characters" */
	length: string,
	/**  The main model's, and then that of all its helpers. */
	rows: DocumentRow[],
	marks: DocumentMark[],
};

export type DocumentMark = {
	/**  "The question" */
	text: string,
	places: number[],
	/**  It was shown to no model. */
	is_missed: boolean,
};

export type DocumentPart = {
	start: number,
	end: number,
	kind: PartKind,
	/**  When it was shown, on its track's clock; null if that is not known. */
	seconds: number | null,
};

export type DocumentRow = {
	name: string,
	/**  "Shown 80%" */
	share: string,
	parts: DocumentPart[],
};

export type Drawing = {
	svg: string,
	width: number,
	height: number,
	/**  Where two overlap, the later belongs on top. */
	areas: Area[],
};

/**  What dropping the earlier versions of some sources does, or did. */
export type EarlierVersions = {
	/**  The sources that have any. */
	files: string[],
	/**  The runs that nothing replaced. They count until they are dropped. */
	left_over: number,
};

/**  A change against its control. */
export type Effect = {
	/**  What to call each side: "With this edit", "Without it". */
	changed_name: string,
	control_name: string,
	changed: ScoredRuns,
	control: ScoredRuns,
	/**  Fisher's exact test, within each sample. */
	p_value: number | null,
	/**  "With this edit 9 of 10 were right, without it 2 of 10 (p = 0.005)." */
	sentence: string,
	caveats: string[],
};

export type Ending = "answered" | 
/**  The steps ran out, and an answer was then asked for or extracted. */
"forced" | "error" | "budget" | "cancelled" | 
/**  The log stops, with no answer and no reason. */
"incomplete";

/**  A message for people, and a code for the shells to act on. */
export type Error = {
	code: ErrorCode,
	message: string,
};

export type ErrorCode = "not_found" | "bad_query" | "bad_input" | 
/**  A re-run needs the user to attach the context. */
"context_unknown" | 
/**  The sources to be removed carry labels or may be the only copy, and the user has not said to go ahead. */
"needs_consent" | 
/**  The edits or the sources are lost or damaged, and may be restored. */
"damaged" | 
/**  `fathom serve` does not allow it. */
"refused" | "failed";

export type Event = {
	kind: "changed",
} & Changed | { kind: "progress"; job: string; progress: unknown } | 
/**  `job_result` now has its value or its error. */
({ kind: "ended"; job: string }) & { progress?: never };

export type Evidence = {
	field: Field,
	/**  The expected answer, or the telling part, is marked. */
	segments: Segment[],
};

export type EvidencePassage = {
	quote: string,
	/**  Where it was selected, in UTF-16 units, in case the input has it twice. None means any place that has it. */
	start: number | null,
};

export type ExportContent = "runs" | 
/**  Those of nested runs too. */
"steps" | 
/**  Sub-calls, at every level. */
"calls" | "labels" | 
/**  Those that are no label's own. */
"notes" | 
/**  A yes or a no for each run and code that has one. */
"verdicts" | "counts" | "methods" | "gallery" | "codebook";

export type ExportFormat = 
/**  Runs, steps, sub-calls, labels, verdicts or counts. */
"csv" | "jsonl" | 
/**  Methods, counts and a gallery, or one of them. */
"markdown" | "latex" | 
/**  For another study to merge: labels with their codebook, or the codebook alone. */
"exchange";

export type ExportRequest = {
	format: ExportFormat,
	/**  Null for the format's usual content. */
	content: ExportContent | null,
	query: string,
	/**  Only this author's labels. */
	author: string | null,
	/**  The most examples of each code in a gallery; 10 if null. */
	examples: number | null,
	table?: TableChoice,
};

/**  A setting that varies among the conditions of a group. */
export type Factor = {
	name: string,
	/**  As a column's heading: "Step cap". */
	title: string,
	/**  Other settings that always change with it, and so have no column. */
	tied: string[],
};

export type FailureRow = {
	/**  Null for the unexplained. */
	code: string | null,
	title: string,
	description: string,
	count: number,
	/**  Its runs that are labelled with its code. */
	confirmed: number,
	/**  Selects its runs. */
	query: string,
	/**  For each split, a count for each column. */
	counts: number[][],
};

/**  Each wrong run is counted once: under its likeliest cause, or as unexplained. */
export type Failures = {
	scored: number,
	wrong: number,
	/**  The wrong runs that have some credit. */
	partly_right: number,
	/**  The wrong runs whose cause is a label. */
	confirmed: number,
	/**  The unexplained runs that have no logged steps. */
	without_steps: number,
	/**  Who says so, in a few words: "Suggested by rules; 12 confirmed". */
	basis: string,
	/**  The commonest first. */
	causes: FailureRow[],
	unexplained: FailureRow,
	/**  Codes on runs of which they are not the likeliest cause: symptoms, second causes, and trouble in right runs. */
	also_seen: FailureRow[],
	/**  The ways to divide the counts by condition, the most telling first. */
	splits: Split[],
};

/**  A kind of text in a run. The comments say what [`Place::index`] counts. */
export type Field = "question" | "context" | "system_prompt" | "thinking" | 
/**  The part of `Step::prose`. */
"message" | 
/**  The cell. */
"code" | 
/**  The cell. */
"stdout" | 
/**  The cell. */
"stderr" | 
/**  The changed variable, across the step's cells. */
"variable" | 
/**  The sub-call, across the step's cells. */
"call_prompt" | 
/**  The sub-call, across the step's cells. */
"call_reply" | "answer" | "expected" | "feedback";

export type FieldCode = {
	/**  It was not in the codebook. */
	is_new: boolean,
	/**  As the files spell it. */
	values: string[],
	runs: number,
} & Code;

export type FieldDiff = {
	field: Field,
	words: WordDiff,
};

export type FieldJson<Text> = boolean | number | Text;

/**  What taking the field does. */
export type FieldLabels = {
	field: string,
	author: string,
	/**  The commonest first. */
	codes: FieldCode[],
	/**  The values that make no code, such as "none", and how many runs have one. */
	negatives: string[],
	negative_runs: number,
	/**  Runs of the field's files that have no value. */
	empty_runs: number,
	/**  Some labels came from this field before. */
	is_repeat: boolean,
	labels_added: number,
	labels_removed: number,
	/**  Those that gain or lose a label or a "no". */
	runs_changed: number,
	summary: string,
};

export type FieldLabelsRequest = {
	/**  Named as in a query. */
	field: string,
	query: string,
	/**  A run with no value is a "no" for the field's codes. Otherwise it counts neither way. */
	empty_means_no: boolean,
};

export type FieldUse = { kind: "role"; role: Role } | 
/**  It tells apart runs of one sample. One called `condition` makes conditions wherever it differs. */
{ kind: "setting"; name: string } | 
/**  It is one of the run's own fields. */
{ kind: "kept" };

/**  A field or a setting that some of the runs have. */
export type FieldView = {
	name: string,
	/**  Every way in which the files spell it, as in a run's `fields`. Empty for a setting. */
	spellings: string[],
	is_setting: boolean,
	/**  Its name before the colon in a query. */
	filter: string,
	/**  Its name among the keys that make a condition. */
	key: string,
	/**  The runs that have it. */
	runs: number,
	/**  Different values. Counting stops at 1,000. */
	value_count: number,
	has_more_values: boolean,
	/**  The commonest values, cut to a line. */
	examples: string[],
	/**  Every value is a number, or true or false. */
	is_numeric: boolean,
	/**  It has few enough values to make conditions of. */
	can_split: boolean,
	/**  Its mean, if it can be the score: every number in it is from 0 to 1, and most values are numbers. */
	score_mean: number | null,
};

/**  SVG for a light and a dark page. */
export type FigureDrawings = {
	wide: [string, string],
	/**  For a phone held upright, on which a wide one's labels would shrink. */
	narrow: [string, string],
};

export type FigureKind = "score" | 
/**  Wrong runs by their likeliest cause. */
"failures" | "time" | "tokens" | "cost" | "score-cost" | "spread" | "pass-at-k" | 
/**  Input per call, step by step, with a line for each run. */
"growth" | 
/**  The same for the size of the history. */
"history";

export type FigureRequest = {
	kind: FigureKind,
	query: string,
	look: Look,
	/**  Width and height; null suits the content. */
	size: [number, number] | null,
};

export type FigureView = {
	title: string,
	notes: string[],
	drawing: Drawing,
	/**  A query for the runs of each mark. */
	queries: string[],
};

/**  Files that were read in one way, or skipped for one reason. */
export type FileKind = {
	/**  Such as `*\/traces/*.json`. */
	pattern: string,
	paths: string[],
	state: FileState,
	/**  Null if they were skipped. */
	format: string | null,
	/**  A mapping reads them, or could. */
	is_mapped: boolean,
	/**  What they hold, or why they were skipped. */
	summary: string,
};

export type FileReport = {
	path: string,
	/**  Its name for people, such as "RLM log", "Inspect log" or "results table". */
	format: string,
	/**  The study held this content at this path already. */
	unchanged: boolean,
	logged_runs: number,
	rows: number,
	samples: number,
	/**  Its runs that have a result row, or its rows that have a log. */
	joined: number,
	/**  Its runs or rows that another file also holds, and that count once. */
	twins: number,
	/**  Its runs or rows that a dataset gave a question and context, or its samples that were so used. */
	with_dataset: number,
	/**  The above in a sentence. */
	summary: string,
};

export type FileState = "read" | 
/**  It has records, though no answer, score or steps were found. A mapping could read it. */
"may_hold_runs" | 
/**  It is missing, damaged, past a limit, or data in a form that Fathom does not read. */
"unreadable" | 
/**  The user said that it holds no runs. */
"left_out" | 
/**  Means and counts over runs. */
"totals" | 
/**  Code, pictures, notes and settings. */
"other";

export type FindResults = {
	total: number,
	/**  In reading order; the first 5,000. */
	matches: Occurrence[],
	/**  Where it was printed before its model was shown it, and when it first reached a prompt. */
	first_shown: string | null,
};

export type Finding = {
	/**  Such as `token-cap`. */
	kind: string,
	title: string,
	detail: string,
	/**  The title and the detail as one text. */
	summary: string,
	run_count: number,
	runs: string[],
	/**  Selects its runs from among those that were looked at. */
	query: string,
	/**  The comparisons that it is about, if any. */
	comparisons: ComparisonLink[],
	/**  The settings that those compare, for `gap` and `not-significant`. */
	settings: string[],
};

/**  Step numbers; null for a run that had ended by then. */
export type FirstDifference = {
	a: number | null,
	b: number | null,
};

export type FlagState = "open" | 
/**  The user has labelled the run with its code. */
"accepted" | "rejected";

/**  A detector's suggestion of a code. It is no label until someone accepts it. */
export type FlagView = {
	run: string,
	code: string,
	/**  A starting code, the name of a saved query, or a judge's model. */
	detector: string,
	/**  A model suggested it, and not a rule. */
	is_judged: boolean,
	/**  Of a run's built-in flags, the lowest is the likeliest cause. Null for a symptom, and for any other flag. */
	rank: number | null,
	step: string | null,
	quote: string | null,
	span: Span | null,
	/**  A sentence that a person can check. */
	evidence: string,
	/**  How a built-in detector did on runs that it was not written from. Null for any other flag. */
	reliability: string | null,
	state: FlagState,
};

export type FolderEntry = {
	path: string,
	name: string,
	is_folder: boolean,
	/**  Null for a folder. */
	bytes: number | null,
};

/**  The steps before `step` are replayed. With no edit, the model writes that step anew. */
export type ForkAt = {
	/**  Counts root steps from 1. */
	step: number,
	/**  The step's whole message, with its code in `repl` fences. */
	message: string | null,
	/**  Its cells, amid the logged prose. */
	code: string[] | null,
};

export type FullPrompt = {
	messages: Message[],
	/**  Set if the log does not hold exactly what was sent at this step. */
	caveat: string | null,
	/**  What it lacks of the run so far, in a sentence. */
	loss: string | null,
	/**  Since the step before; null at a first step, or if the log lacks that step's prompt. */
	changes: PromptChanges | null,
};

export type GalleryCard = {
	title: string,
	/**  Model, task and time. */
	detail: string,
	quote: Quote,
};

export type GroupView = {
	/**  For asking for its cells. */
	number: number,
	title: string,
	/**  Selects its runs among those of the overview. */
	query: string,
	samples: number,
	/**  The settings that vary among its conditions, in the order of each condition's `values`. */
	factors: Factor[],
	/**  Those that do not, besides the model and the dataset in its title. */
	constants: Constant[],
	/**  What its table does not show, in sentences. */
	notes: string[],
	/**  The id of the condition that the user chose to read all the others against. */
	chosen_baseline: string | null,
	conditions: ConditionView[],
};

/**  What came of asking a model to group notes. The groups themselves are on the board. */
export type GroupsProposed = {
	groups: number,
	notes_sent: number,
	/**  The latest, for which one call had no room. */
	notes_left_out: number,
	spent: Spent,
};

/**  Each pair of values is of the two sides: wrong and right, or A and B. */
export type HabitComparison = {
	/**  The samples with a logged run on each side. */
	samples: number,
	/**  Those that differ come first. A habit that no log can show is left out. */
	habits: HabitRow[],
	sub_calls: [(SubCallCounts | null), (SubCallCounts | null)],
	/**  With `habit:NAME`, each selects a side's runs that have the habit. A study fills them in. */
	queries: [string, string],
	/**  What the rows do not say: how many habits show no difference, or why none could. */
	summary: string,
};

export type HabitRow = {
	/**  As after `habit:` in a query. */
	name: string,
	title: string,
	/**  Over all runs whose logs can show it. */
	counts: [Count, Count],
	/**  Over the samples that have both sides, each with the same weight on both. */
	shares: [number, number] | null,
	/**  Corrected for the number of habits. Null if it was not tested. */
	p_value: number | null,
	differs: boolean,
	is_always_shown: boolean,
};

/**  A text of which the page holds more than the opening. */
export type HeldText = {
	place: Place,
	/**  Its place among the page's texts. */
	text: number,
};

export type Helper = {
	/**  "Main model", "Helper", or for several alike "12 helpers". */
	name: string,
	/**  "4 turns" */
	detail: string,
	presence: Presence,
	helpers: Helper[],
	source: Source | null,
};

export type HelperTree = {
	attempt: Attempt,
	root: Helper,
	remark: string,
};

/**  What the user changes of what is blanked. */
export type Hiding = {
	/**  Blanked too, in any case and spacing. */
	hidden_text: string[],
	/**  The ids of blanks to show after all. */
	restored: string[],
};

export type History = { kind: "whole" } | { kind: "compacted"; compaction: Compaction };

export type Hit = {
	run: string,
	step: string | null,
	/**  As after `in:`. */
	field: string,
	snippet: string,
	/**  The snippet again, with the matches marked. */
	segments: Segment[],
	/**  The first match; null in a field, and for a query of filters alone, whose hits are runs. */
	span: Span | null,
	/**  Set if that match is output which reached no model. */
	unshown: Unshown | null,
	/**  Clipped as in a list. */
	summary: RunSummary,
};

export type ImportPhase = 
/**  Another import is at work on this study. */
"waiting" | "copying" | "reading" | "joining" | 
/**  The runs are in the study by now, and cancelling only puts this off. */
"flagging";

export type ImportProgress = {
	phase: ImportPhase,
	path: string | null,
	/**  Bytes of this phase; `total` is 0 where unknown. */
	done: number,
	total: number,
};

export type ImportReport = {
	/**  Files that were recognised and read, now or earlier. */
	files: number,
	runs_added: number,
	/**  Bad lines, files that were skipped, and joins left open. */
	problems: Problem[],
	read: FileReport[],
	skipped: SkippedFile[],
	/**  All of those by kind, the ones that were read first. */
	kinds: FileKind[],
	/**  The skipped files that may hold runs. */
	unknown_tables: string[],
	/**  What the paths of its data files begin with: their folder, or the only one's path. */
	within: string,
	cancelled: boolean,
};

/**  The sources in one folder, as they are read now. */
export type ImportSummary = {
	/**  Selects their runs. */
	query: string,
	/**  Those of the datasets among them. */
	samples: number,
	kinds: FileKind[],
	questions: Question[],
	/**  Bad lines, and joins left open. */
	problems: Problem[],
};

export type Interval = {
	low: number,
	high: number,
};

/**  A question about the study, and its answer as checked against the study now. */
export type Investigation = {
	/**  The id of the run that did the work. */
	run: string,
	question: string,
	/**  As the model wrote it. Null if it gave none. */
	answer: string | null,
	/**  The answer again, with its citations apart. */
	parts: AnswerPart[],
	citations: Citation[],
	/**  A sentence on how many of them were verified. */
	evidence: string,
	/**  The cited runs that are in the study, once each. */
	cited_runs: string[],
	/**  Cut after 200 characters. */
	query: string,
	/**  How many runs matched it then. */
	run_count: number | null,
	mode: AskMode,
	mode_reason: string | null,
	/**  Why it stopped without an answer. */
	ending_detail: string | null,
	/**  Why the reply that holds the answer ended early. */
	stop: Stop | null,
	summary: RunSummary,
};

/**  The evidence that joined a row to a log or to a dataset's sample, strongest first. */
export type JoinBasis = 
/**  The row names the log's file. */
"file_name" | 
/**  Both state the same sample id. */
"sample_id" | 
/**  The log's path names the row's sample and condition. */
"path" | 
/**  Both hold the same answers in the same order. */
"order" | 
/**  Both have the same question or context. */
"text" | 
/**  The user said so. */
"user";

export type JudgeAccuracy = {
	/**  Null for all codes together. */
	code: string | null,
	/**  Cohen's. Null if both sides always said the same one thing. */
	kappa: number | null,
	/**  Those of the true positives that were labelled only after this model had suggested them. */
	after_suggestion: number,
} & Accuracy;

export type JudgeDisagreement = {
	run: string,
	title: string,
	code: string,
	/**  What the judge said. Null if it missed a code that the reviewers applied. */
	suggestion: JudgeSuggestion | null,
};

/**  What judging would take. Making it calls no model. */
export type JudgePlan = {
	model: string,
	host: string,
	codes: string[],
	/**  Pinned examples that the model is shown. */
	examples: number,
	window: number,
	/**  With where it comes from: “an assumed window of 16,000 tokens”. */
	window_in_words: string,
	budget: Budget,
	batch: JudgeWork,
	trial_work: JudgeWork,
	/**  Null until this judge, as it is now set up, has been tried. */
	trial: JudgeTrial | null,
	/**  Why the batch may not start yet. */
	obstacle: string | null,
	/**  Why there can be no trial. */
	trial_obstacle: string | null,
};

export type JudgeProgress = {
	total: number,
	/**  Failed ones too. */
	done: number,
	cached: number,
	failed: number,
	verified: number,
	unverified: number,
	spent: Spent,
};

export type JudgeReport = {
	model: string,
	/**  Why it ended early. The same request goes on from there. */
	stopped: string | null,
	runs: JudgedRun[],
	/**  As things stand afterwards, with the trial's figures. */
	plan: JudgePlan,
} & JudgeProgress;

export type JudgeRequest = {
	query: string,
	model: ModelChoice,
	/**  None means every code in use. */
	codes: string[],
	/**  Whose reviews a trial is measured against; null for everyone's. */
	author: string | null,
	/**  The model's window in tokens; null for what its server lists. Longer runs are shortened to fit. */
	window: number | null,
	temperature: number | null,
	/**  The most runs in a trial. */
	trial_size: number | null,
	/**  Asks again where the saved reply could not be read. */
	retry: boolean,
	budget: Budget | null,
};

/**  A judge against the reviews, on the runs that it read for a code. */
export type JudgeResult = {
	model: string,
	code: string,
	/**  Those that were also reviewed. The figures are of these. */
	runs: number,
	/**  Those of the true positives that were labelled only after this model had suggested them. */
	after_suggestion: number,
} & Accuracy;

export type JudgeSuggestion = {
	code: string,
	step: string | null,
	quote: string | null,
	span: Span | null,
	/**  The model's own words, which nothing checks. */
	reason: string,
	/**  The code was asked about, and the quote is evidence in the place cited. Only such a suggestion becomes a flag. */
	verified: boolean,
	/**  Why it is not verified. */
	problem: string | null,
};

/**  A model that has flags in the study. */
export type JudgeSummary = {
	model: string,
	flags: number,
	runs: number,
};

/**  The judge against people's reviews. */
export type JudgeTrial = {
	/**  Reviewed runs with a readable reply. The figures are of these. */
	runs: number,
	unreadable: number,
	/**  Over every pair of a run and a code. */
	overall: JudgeAccuracy,
	/**  Those that the judge or a reviewer applied. */
	codes: JudgeAccuracy[],
	disagreements: JudgeDisagreement[],
	/**  What to know before quoting it. */
	notes: string[],
};

export type JudgeWork = {
	runs: number,
	/**  Runs with no saved verdict: one call each. */
	calls: number,
	likely_tokens: number,
	/**  Null if the model has no known price. */
	likely_dollars: number | null,
	/**  How many of this judge's calls the estimate rests on. With none, it is a guess from the prompts' length. */
	measured_calls: number,
};

export type JudgedRun = {
	run: string,
	/**  Its sample and condition. */
	title: string,
	/**  The verdict was saved earlier, and no call was made. */
	cached: boolean,
	/**  The model saw only part of it. */
	shortened: boolean,
	suggestions: JudgeSuggestion[],
	/**  Why there is no verdict: the reply could not be read, or the provider failed. */
	error: string | null,
};

export type KeySource = 
/**  Held in memory until Fathom closes. */
"process" | "environment" | "keychain";

/**  Which key a request to an address would carry. */
export type KeyStatus = {
	host: string,
	/**  The host is this machine. */
	local: boolean,
	required: boolean,
	/**  Null if there is no key. */
	source: KeySource | null,
	/**  The environment variable that holds the key, or else one that could. */
	variable: string | null,
	/**  Why the keychain could not be read, if it was asked. */
	keychain_problem: string | null,
};

export type Label = {
	id: string,
	run: string,
	code: string,
	/**  A step, or a sub-call such as `3.2`. */
	step: string | null,
	quote: string | null,
	/**  Where the quote stands now. */
	span: Span | null,
	/**  Its run, step or quote can no longer be found. */
	detached: boolean,
	note: string | null,
	author: string,
	/**  RFC 3339, in UTC. */
	created: string,
	/**  It is pinned to its code as an example. */
	is_example: boolean,
	origin: LabelOrigin,
	/**  The id of the note that it was made from. */
	from_note: string | null,
};

/**  How a verdict on a code came about. All but a review speak of that code alone, on a run that was picked for it. */
export type LabelOrigin = 
/**  The author read the run. */
"review" | 
/**  A note was put under the code. */
"note" | 
/**  Fathom suggested the run, as it is like the code's examples. */
"suggestion" | 
/**  It was a field of the user's files. */
"field";

export type LabelResults = {
	/**  Selects the runs that were counted. */
	query: string,
	/**  Whose labels these are; null for everyone's together. */
	author: string | null,
	/**  Everyone who has reviewed one of these runs. */
	authors: string[],
	runs: number,
	reviewed: number,
	/**  Those of the reviewed runs that shares are taken from. */
	sampled: number,
	/**  The random queues that those are in. With none, shares are of all reviewed runs. */
	sample: Queue[],
	/**  The runs that `recheck:any` matches. */
	recheck: number,
	/**  Runs whose score was marked as wrong. */
	misscored: number,
	conditions: ReviewedCondition[],
	/**  What a table of the counts can be split by. */
	factors: CountedFactor[],
	codes: CodeResult[],
	together: Together[],
	detectors: DetectorResult[],
	/**  For each model, the codes that it suggested or missed. */
	judges: JudgeResult[],
	/**  What to know before quoting them. */
	notes: string[],
};

export type LandmarkKind = "question" | "expected" | 
/**  A user marked it. */
"evidence";

export type Lane = {
	title: string,
	/**  Null for the lane of what no model was shown. */
	level: number | null,
	summary: string,
	/**  In order of place. No two overlap: a character belongs to the step or call that first showed it. */
	blocks: Block[],
};

export type LevelSpending = {
	/**  Null for totals that the files do not split by level. */
	level: number | null,
	usage: Usage | null,
	dollars: number | null,
	/**  Calls at this level whose tokens were not logged. */
	unlogged_calls: number,
};

export type Look = 
/**  Stands alone: a white ground, the title and the notes. */
"paper" | 
/**  For the window, which prints the title and the notes itself. The ground is transparent. */
"light" | "dark";

/**  Fathom gives such a run no score. */
export type Loss = 
/**  One of Fathom's own limits stopped it, or it was cancelled or killed. */
"limit" | 
/**  A provider or the network failed. */
"outage" | 
/**  A request of Fathom's outgrew the model's window, which ended the run. */
"window";

export type Lost = {
	to_limits: number,
	to_outages: number,
	to_windows: number,
	/**  Those of them that still count, as their files give them a score. */
	scored: number,
	/**  All the side's runs. */
	of: number,
};

export type MapMark = {
	kind: LandmarkKind,
	start: number,
	end: number,
	title: string,
	/**  Who was shown it. */
	sentence: string,
	/**  Some model was. */
	is_shown: boolean,
	/**  Of evidence, as it was marked. */
	quote: string | null,
};

export type MappingChange = { kind: "field"; field: string; used_as: FieldUse } | 
/**  No field plays the role. */
{ kind: "no_field"; role: Role } | 
/**  With a field, that also becomes the score. */
{ kind: "score_out_of"; field: string | null; best: number | null } | 
/**  All else is then worked out afresh. */
{ kind: "runs"; runs: string[] } | 
/**  Whether the file's own records are steps or runs. All else is then worked out afresh. */
{ kind: "records"; are_steps: boolean } | 
/**  A row is one run, though its columns look like those of several arms. The same. */
{ kind: "no_arms" } | 
/**  The files hold neither runs nor samples. */
{ kind: "no_runs" };

export type Mark = {
	run: string,
	author: string,
	remark: Remark,
	/**  It was taken back. It is kept, so that a colleague's copy learns of that. */
	removed: boolean,
	/**  RFC 3339, in UTC. */
	changed: string,
	/**  For a review or a "no", the id of the list of codes that it speaks of. */
	codebook?: string | null,
};

export type MatrixCell = {
	/**  The same sample under the baseline. */
	baseline: Cell | null,
	change: Shift | null,
	/**  Its mean score differs from the baseline's, even if right and wrong do not. */
	is_changed: boolean,
	is_highlighted: boolean,
	/**  Selects its runs. */
	query: string,
} & Cell;

export type MatrixColumn = {
	sample: string | null,
	/**  One for each of the group's conditions; null where the sample was not run. */
	cells: (MatrixCell | null)[],
};

export type MatrixPage = {
	total: number,
	columns: MatrixColumn[],
	/**  The first column with a highlighted cell, on whatever page it is. */
	first_highlighted: number | null,
};

/**  What a colleague's file brought. */
export type MergeReport = {
	labels_added: number,
	labels_changed: number,
	labels_known: number,
	/**  Labels on runs that are not in the study. They are kept, and appear when their runs are imported. */
	labels_waiting: number,
	marks_added: number,
	notes_added: number,
	notes_changed: number,
	/**  Notes that the file removed. Each can be restored. */
	notes_removed: string[],
	codes_added: string[],
	/**  Changed later in the file than here. */
	codes_changed: string[],
	/**  Labels that the file took off. Each can be restored, with its note. */
	labels_removed: string[],
	/**  Notes, definitions and marks that lost to a later version, and are kept beside it. */
	texts_kept: number,
	authors: string[],
	summary: string,
};

/**  One message of the history sent to a model. */
export type Message = {
	role: string,
	content: string,
};

/**  An `index` is of a message of the later prompt. */
export type MessageChange = { kind: "unchanged"; index: number; count: number } | { kind: "added"; index: number } | 
/**  `took_question`: it held the question, and no message of the later prompt does. */
{ kind: "dropped"; message: Message; took_question: boolean } | { kind: "rewritten"; index: number; words: WordDiff; took_question: boolean };

/**  A model, and the way to reach it. */
export type ModelChoice = {
	model: string,
	/**  From the environment or the keychain if absent. Never stored. */
	api_key: string | null,
} & Address;

export type ModelRole = "root" | "helper" | "embedder";

/**  A turn, or a helper's work. */
export type Moment = {
	/**  0 for the main model, 1 for its helpers, 2 for theirs. */
	level: number,
	/**  Moments that overlap on one level have lanes of their own, from 0. */
	lane: number,
	/**  The place in `moments` of the turn that asked for it. */
	parent: number | null,
	start: number,
	seconds: number,
	text: string,
	is_troubled: boolean,
	/**  Its own, counted when it ends; null where they were not logged. */
	tokens: number | null,
	source: Source | null,
};

export type NamedSetting = {
	name: string,
	value: string,
	basis: Basis,
};

/**  Sub-calls with a nested run on at least one side, to be passed to [`diff_nested`]. */
export type NestedPair = {
	a: NestedSide | null,
	b: NestedSide | null,
};

export type NestedSide = {
	path: string,
	/**  0 for a plain call that stands where the other run nested. */
	step_count: number,
	task: string,
	reply: string,
};

export type NewCorrection = {
	/**
	 *  The runs that it matches now are corrected. A choice of scorer ignores it. If it is empty, a choice of
	 *  score holds for runs that are imported later too.
	 */
	query: string,
	amendment: Amendment,
};

export type NewLabel = {
	run: string,
	code: string,
	step: string | null,
	/**  Text to look for in the step, or in the whole run if there is no step. */
	quote: string | null,
	/**  A selection made in the window, which stands in for `step` and `quote`. */
	span: Span | null,
	note: string | null,
	/**  The user if null. */
	author: string | null,
	origin?: LabelOrigin,
	/**  The id of the note that it is made from. */
	from_note?: string | null,
};

export type NewNote = {
	run: string,
	text: string,
	step: string | null,
	/**  Text to look for in the step, or in the whole run if there is no step. */
	quote: string | null,
	/**  A selection made in the window, which stands in for `step` and `quote`. */
	span: Span | null,
	/**  The user if null. */
	author: string | null,
};

export type NodeCost = {
	tokens: number | null,
	token_basis: TokenBasis,
	dollars: number | null,
	cost_basis: CostBasis,
	/**  Some calls have no cost, so the true figure is higher. */
	cost_is_partial: boolean,
};

export type NodeKind = { is: "run"; steps: number; ending: Ending; outcome: Outcome; model: string | null; 
/**  Of the call that started it. */
prompt: TextSlice | null; reply: TextSlice | null } | { is: "step"; plain_calls: number; nested_runs: number; failed_calls: number };

/**  It changes no count, and does not make its run reviewed. */
export type Note = {
	id: string,
	run: string,
	text: string,
	/**  A step, or a sub-call such as `3.2`. */
	step: string | null,
	quote: string | null,
	author: string,
	/**  `author` is a model. Its quote was checked, and its words were not. */
	is_by_model: boolean,
	/**  RFC 3339, in UTC. */
	created: string,
};

export type NoteCard = {
	/**  It is a label's own note, and has that label's id. */
	is_of_label: boolean,
	sample: string | null,
	condition: string,
	/**  Its text, with the words marked that put it in its group. Empty if none did. */
	marked: Segment[],
	/**  The codes that it feeds. */
	codes: NoteCode[],
} & Note;

export type NoteCode = {
	code: string,
	/**  The id of the label that it became. */
	label: string,
};

export type NoteGroup = {
	/**  A name for its code: the words that its notes share, or the model's. */
	title: string,
	definition: string | null,
	/**  Null where Fathom grouped them by their words. */
	model: string | null,
	notes: string[],
};

/**  Makes a label of each note. */
export type NoteSorting = {
	notes: string[],
	/**  A code's name or title. If there is no such code, it is made. */
	code: string,
	/**  For a new code. */
	definition: string | null,
	/**  The user if null. */
	author: string | null,
};

export type NotesSorted = {
	code: Code,
	is_new_code: boolean,
	/**  The ids of the new labels. A note that fed the code already gives none. */
	labels: string[],
	summary: string,
};

/**  A stretch of one text, as a [`Span`] is, and whether it is output that reached no model. */
export type Occurrence = {
	unshown: Unshown | null,
} & Span;

export type OfferedModel = {
	id: string,
	/**  In tokens, where the server states it. */
	window: number | null,
};

export type OnDisk = "same" | "changed" | 
/**  It is there, but only reading it can tell whether it changed: it is in an archive, or made of several files. */
"present" | "missing";

/**  A file that tells of the run. */
export type Origin = {
	path: string,
	position: number,
	/**  "log", "result row" or "dataset sample". */
	role: string,
	joined_by: JoinBasis | null,
};

export type OtherModel = {
	/**  The root model's if absent. Any other never gets the root model's typed key. */
	address: Address | null,
	model: string,
	window: number | null,
};

export type Outcome = "ok" | "empty" | "error" | 
/**  A helper was asked about data that it was not sent. */
"starved" | "forced";

/**  A step (`3`, `3.2.1`), or a sub-call that holds a nested run (`3.2`). */
export type OutlineRow = {
	path: string,
	is_step: boolean,
	level: number,
	action: Action,
	seconds: number | null,
	call_count: number,
	/**  What its model was not shown. */
	tags: StepTag[],
};

/**  What no model was shown of one output. */
export type OutputCut = {
	/**  Null if it was cut before it was logged. Its one range is then the marker that says so. */
	reason: Unshown | null,
	ranges: TextRange[],
	sentence: string,
};

export type Overview = {
	runs: number,
	samples: number,
	groups: GroupView[],
	/**  Every setting in the study, and whether it makes a condition. */
	keys: ConditionKey[],
	/**  The user chose them. */
	keys_are_chosen: boolean,
};

export type Packed = {
	file: string,
	runs: number,
	labels: number,
	/**  What was left out, and where an earlier pack was kept, in sentences. */
	remarks: string[],
};

export type Page = {
	offset: number,
	limit: number,
};

/**  All that an HTML file holds. */
export type PageData = {
	title: string,
	story: Story | null,
	diff: DiffView | null,
	/**  With a diff, its two runs in order. */
	runs: PageRun[],
	/**  Long texts, from their start. */
	texts: string[],
	/**  How many long texts lack their ends. */
	cut_texts: number,
};

export type PageReview = {
	title: string,
	blanks: Blank[],
	/**  How many long texts lack their ends. */
	cut_texts: number,
};

export type PageRun = {
	view: RunView,
	/**  Every step, nested ones too, with each long text cut to its opening. */
	steps: StepView[],
	tree: CallNode[],
	held: HeldText[],
};

export type PageSubject = { kind: "story"; id: string } | { kind: "diff"; a: string; b: string; whole_texts?: boolean } | 
/**  One run or several; two of one sample come with their diff. */
{ kind: "runs"; query: string; 
/**  Long texts are held whole, as far as they fit, and not only their openings. */
whole_texts?: boolean };

/**  One sample at two depths; `a` is the lower. */
export type Pair = {
	a: RunSummary,
	b: RunSummary,
	change: Change,
	basis: PairBasis,
};

/**  How surely two runs are of one sample. */
export type PairBasis = "confirmed" | "probable";

export type PairKind = "broke" | "fixed" | "same" | "unscored" | "unpaired";

export type PairPage = {
	/**  Pairs with the change asked for. The four counts below cover every change. */
	total: number,
	broke: number,
	fixed: number,
	same: number,
	unscored: number,
	/**  Broke, fixed, same, unscored; those with logs on both sides first. */
	pairs: Pair[],
};

export type PartKind = "shown" | 
/**  Printed, and cut by the harness. */
"cut" | 
/**  Sent in a call that failed. */
"failed";

/**  One text in a run. */
export type Place = {
	/**  None for the root run's question, context, system prompt, answer and expected answer. */
	step: string | null,
	field: Field,
	/**  From 0; 0 where the field has only one text. */
	index: number,
};

/**  A note in its opened run. */
export type PlacedNote = {
	/**  Where the quote stands now. */
	span: Span | null,
	/**  Its step or quote can no longer be found. */
	detached: boolean,
} & Note;

export type Presence = "worked" | 
/**  It failed, or was not sent its data. */
"troubled" | 
/**  It was allowed, and never called. */
"unused";

/**  What would be sent where. Every amount is an estimate. */
export type Preview = {
	runs: number,
	sendings: Sending[],
	/**  Null unless every model has a price. */
	dollars: number | null,
	/**  For each run. */
	budget: Budget,
	warnings: string[],
	/**  The runs of a sweep that could not start, and are not counted in `runs`. */
	skipped: Skipped[],
};

/**  A model's price on a day, in US dollars for a million tokens. */
export type Price = {
	model: string,
	/**  `2026-07-02` */
	date: string,
	input: number,
	/**  Null if cached input costs the same as any other. */
	cached_input: number | null,
	output: number,
	note: string | null,
	/**  The user entered it. */
	edited: boolean,
};

export type Problem = {
	path: string,
	/**  From 1; null when it concerns the whole file. */
	line: number | null,
	message: string,
};

export type PromptChanges = {
	/**  "2 messages added and 1 dropped." */
	summary: string,
	/**  In the order of the prompts. */
	messages: MessageChange[],
};

export type Provider = {
	id: string,
	name: string,
	base_url: string,
	/**  A service that needs a key, and not a server that the user runs. */
	hosted: boolean,
	key_variable: string | null,
};

/**  A choice that the files leave open, and that changes the figures. */
export type Question = {
	/**  It stays the same while the question is open. */
	id: string,
	text: string,
	choices: Choice[],
};

export type QuestionSource = "dataset" | 
/**  Another run of the sample. */
"other_run" | 
/**  The model was given one text with the question in it, and this is what the log has of that text. */
"input";

export type Queue = {
	number: number,
	plan: QueuePlan,
	/**  Where the user left off, from 0. */
	position: number,
	total: number,
	/**  By the user. */
	reviewed: number,
	created: string,
};

export type QueueOrder = 
/**  Sample by sample. */
"all" | "random" | 
/**  At random, and equally many from each condition. */
"stratified" | "flagged_first";

/**  The same plan over the same runs gives the same queue, in any study. */
export type QueuePlan = {
	query: string,
	order: QueueOrder,
	/**  The most runs to take. */
	size: number | null,
	seed: number,
	/**  Flags, other people's labels and the condition are hidden, and the order does not give them away. */
	blind: boolean,
};

export type QueueRun = {
	run: string,
	is_reviewed: boolean,
};

export type Quote = {
	/**  "What the helper was sent" */
	caption: string,
	/**  As logged, with … where it is cut. The telling part is marked. */
	segments: Segment[],
	/**  It is a program or its output, and is set as such. */
	is_code: boolean,
	/**  Null in an exported file, as are all sources. */
	source: Source | null,
};

export type QuotePanel = {
	attempt: Attempt | null,
	quotes: Quote[],
	/**  What to see in them. */
	remark: string,
};

/**  A window on a record, as it stands in its file. */
export type RawRecord = {
	path: string,
	text: string,
	start: number,
	total: number,
};

export type ReadingPanel = {
	attempt: Attempt,
	map: DocumentMap,
	/**  Who was shown the marked passages. */
	remark: string,
};

/**  Offsets count characters. */
export type ReadingView = {
	characters: number,
	root_share: number,
	/**  Null if the log lacks sub-calls. */
	seen_share: number | null,
	lanes: Lane[],
	marks: MapMark[],
	caveats: string[],
};

export type RecentStudy = {
	name: string,
	folder: string,
	is_open: boolean,
};

export type Relation = 
/**  The same code with the same output. */
"same" | 
/**  The same kind of action with the same outcome. */
"similar" | 
/**  The same kind of action with another outcome or answer. */
"different" | "only_a" | "only_b";

/**  What an author says of a run, short of a label. */
export type Remark = 
/**  They read it, so a code that was in the codebook and that they did not apply is absent. */
{ kind: "reviewed" } | 
/**  Their "no" for one code. A label of their own outweighs it. */
{ kind: "absent"; code: string; origin?: LabelOrigin } | { kind: "score_is_wrong"; 
/**  Their verdict: the opposite of the score that they saw. The study fills it in. */
is_right?: boolean | null } | { kind: "decisive_step"; step: string; 
/**  Absent where the step is the author's judgement. */
tested?: StepTest | null } | { kind: "flag_rejected"; code: string } | 
/**  Settles a disagreement among authors. */
{ kind: "ruling"; code: string; applies: boolean } | 
/**  The passages of the input that the answer rests on. An author's last list holds for all runs of the sample. */
{ kind: "evidence"; passages: EvidencePassage[] };

/**  What removing some sources does, or did. */
export type Removal = {
	files: string[],
	/**  The runs that no other source tells of. */
	runs: number,
	/**  On any of their runs. All are kept, and come back with the files. */
	labels: number,
	marks: number,
	notes: number,
	/**  Those of `files` that may not be on disk any more as the study has them. */
	only_copies: string[],
};

/**  What a restore would do, or did, about one of the study's databases. */
export type Repair = {
	file: string,
	/**  What is wrong with it, in a sentence. */
	problem: string,
	/**  What takes its place, in sentences. */
	remedy: string,
	/**  What does not come back, in a sentence. Null if nothing is lost. */
	loss: string | null,
	/**  Imported files of which no copy is left. */
	lost_files: string[],
	/**  False if no backup can be used, so the study goes on with what is left. */
	has_backup: boolean,
	/**  Where the file that was replaced now is. Null until then, and if it was missing. */
	kept_as: string | null,
};

export type RepeatedSample = {
	sample: string | null,
	query: string,
	scores: number[],
	repeats: SampleRepeats,
};

export type Repeats = {
	samples: number,
	/**  Samples with two attempts or more. */
	repeated_samples: number,
	runs: number,
	/**  Over the samples' means, as repeats are not independent; over the runs when there is one sample. */
	score: Spread,
	/**  The pooled standard deviation between attempts at one sample. */
	within_sd: number | null,
	/**  The mean over repeated samples. */
	flip_rate: number | null,
	/**  Repeated samples that were both right and wrong. */
	flipped: Share | null,
	/**  Runs that scored the threshold or less. The interval allows for runs of one sample being alike. */
	failure: Share | null,
	/**  The mean over the same samples as `score`. One with no answers to vote on counts at its mean. */
	majority_score: number | null,
	/**  The mean over repeated samples that have answers. */
	agreement: number | null,
	/**  Repeated samples that agree on a wrong answer. None if no answers are known. */
	wrong_agreement: Share | null,
	by_k: AtK[],
};

export type ReplacedKind = "note" | "definition" | "mark";

/**  Words that lost in a merge, as another version was changed later. They stay in sight until they are dismissed. */
export type ReplacedText = {
	id: string,
	kind: ReplacedKind,
	/**  A label's or a note's id, a code's name or a run's id, as `kind` says. */
	subject: string,
	text: string,
};

export type ReplyGroup = {
	text: string,
	calls: number,
};

export type RerunEvent = 
/**  The run can now be read under `live_id`. */
{ kind: "started"; live_id: string } | 
/**  What the run is waiting for. */
{ kind: "activity"; step: string | null; text: string } | 
/**  The reply so far, or the end of a long one, about ten times a second. */
{ kind: "writing"; step: string; text: string } | 
/**  The view of `live_id` has changed. */
{ kind: "step_logged" } | { kind: "status"; status: RerunStatus } | { kind: "warning"; text: string } | 
/**  The last event of a run that was stored. */
{ kind: "finished"; run: RunSummary };

/**  What a re-run would start from. */
export type RerunPlan = {
	question: string | null,
	/**  Null when the context is unknown, and the user has to attach it. */
	context_chars: number | null,
	/**  The length that the logged prompt states. */
	stated_context_chars: number | null,
	/**  Where the context comes from. */
	context_origin: string | null,
	model: string | null,
	depth: number,
	max_steps: number,
	/**  The built-in model's name, if it has a script for this sample. */
	demo_model: string | null,
	strategy: Strategy,
	expected: string | null,
	/**  The logged prompt, if a re-run by the same strategy would keep it. */
	system_prompt: string | null,
	/**  Fathom's own, for the RLM loop. */
	own_system_prompt: string,
	/**  The model that the original's sub-calls went to, if not its own. */
	helper_model: string | null,
	/**  Its loop's wording can be learnt from its log, and a re-run keeps it. */
	has_logged_wording: boolean,
	has_no_helpers: boolean,
	temperature: number | null,
	/**  Its other sampling settings that a re-run keeps, in words. */
	other_sampling: string | null,
	max_output_tokens: number | null,
	compaction: Compaction | null,
	/**  What to offer when compaction is turned on. */
	usual_compaction: Compaction,
	votes: number,
	passages: number,
	chunk_chars: number | null,
	rounds: number,
	confidence_by: ConfidenceBasis,
	budget: Budget,
	max_sub_calls: number,
	/**  A fork can begin at steps 1 to this. 0 if the run cannot be forked. */
	last_fork_step: number,
};

/**  It holds a key, so it cannot be serialised. */
export type RerunRequest = {
	/**  Empty for a new question, which `changes` holds, about `context_file`. */
	run: string,
	/**  The built-in scripted model, in place of an endpoint and its model. */
	demo: boolean,
	model: ModelChoice,
	depth: number | null,
	max_steps: number | null,
	context_file: string | null,
	changes?: Changes,
};

/**  Where a run stands. */
export type RerunStatus = {
	/**  The step that began last, at any level. */
	step: string | null,
	/**  Null until a call has ended, and when the provider did not count it. */
	last_call: Usage | null,
	/**  The size of that step's request, where the strategy keeps a history. */
	history_chars: number | null,
	history_cap: number | null,
	spent: Spent,
	/**  It has an answer, if only a draft. */
	has_answer: boolean,
};

export type ReviewedCondition = {
	condition: Condition,
	/**  Its group's title. */
	group: string,
	query: string,
	runs: number,
	reviewed: number,
	sampled: number,
};

/**  What a field means. */
export type Role = 
/**  The sample's id. */
"id" | "question" | "context" | "answer" | "expected" | "score" | "dataset" | 
/**  An id of this one run, which other files may state too. */
"run_id" | 
/**  The file or folder of the run's log. */
"log" | "error" | "seconds" | "input_tokens" | "output_tokens" | "cached_tokens" | "dollars" | 
/**  A list of steps, events or chat messages, or [`Mapping::RECORDS`]. */
"steps" | 
/**  A list of nested runs, which have the run's own shape. */
"children" | 
/**  What [`Self::Parent`] refers to. */
"node" | 
/**  The id of the run that this one is nested in. */
"parent" | 
/**  With [`Mapping::RECORDS`], the fields whose values tell one run's records from another's. */
"group_by" | 
/**  The kind of an event. The fields of events then go by `KIND.NAME`. */
"step_kind" | "step_number" | 
/**  How deep the run is that the step belongs to. */
"step_depth" | 
/**  A whole chat message. */
"step_chat" | "step_message" | "step_thinking" | "step_tool" | "step_code" | "step_output" | "step_error" | "step_seconds" | "step_answer" | "step_children" | "call_prompt" | "call_reply";

export type RowPreview = {
	id: string | null,
	question: string | null,
	answer: string | null,
	expected: string | null,
	score: number | null,
	condition: string | null,
	step_count: number,
	/**  The captions of the first steps. */
	steps: string[],
};

export type RowSide = {
	/**  The full path of the row's first step. */
	path: string,
	action: Action,
	/**  The short text that best shows what came of it. */
	evidence: Evidence[],
	/**  A fact to point out: "Sent 234 characters, with a literal {context}". */
	remark: string | null,
	expected_first_seen: boolean,
};

/**  A wrong run's likeliest cause. It is a suggestion unless its basis is a label. */
export type RunCause = {
	code: string,
	title: string,
	definition: string,
	basis: CauseBasis,
	/**  A label's author, a detector's code, a judge's model, or a saved query's name. */
	by: string,
	step: string | null,
	quote: string | null,
	span: Span | null,
	/**  A flag's sentence, which a person can check. It is never a label's note. */
	evidence: string | null,
};

export type RunEnding = {
	attempt: Attempt,
	/**  How it ended, in a sentence. */
	remark: string,
	answer: Quote | null,
	/**  Names and values: time, turns, cost. */
	facts: ([string, string])[],
};

export type RunPage = {
	total: number,
	/**  The query has words to look for, so `search` has hits to show. */
	has_text: boolean,
	/**  Question, answer and expected answer are clipped to a line. */
	runs: RunSummary[],
};

export type RunPlace = {
	title: string,
	is_chosen: boolean,
	/**  Chooses it. */
	change: MappingChange,
};

/**  What has been said of a run, besides its labels. */
export type RunReview = {
	/**  The user's name. */
	author: string,
	flags: FlagView[],
	/**  Everyone's, oldest first. */
	marks: Mark[],
	/**  The codes that came after the user's review, and have had no verdict of theirs since. */
	recheck: string[],
};

export type RunSpending = {
	steps: StepInput[],
} & Spending;

/**  The `run` of the command-line contract. Unknown values are null. */
export type RunSummary = {
	id: string,
	source: string,
	/**  Counts runs in the source, from 0. */
	position: number,
	dataset: string | null,
	sample: string | null,
	experiment: string | null,
	model: string | null,
	method: string | null,
	/**  The depth allowed. */
	depth: number | null,
	max_steps: number | null,
	/**  The deepest level at which a model was called; null where no log shows it. */
	deepest_level: number | null,
	nested_run_count: number,
	step_count: number,
	sub_call_count: number,
	/**  From 0 to 1: how much of the input the root model was shown. Null where the log cannot tell. */
	root_share: number | null,
	/**  The same for any model, helpers included. */
	seen_share: number | null,
	question: string | null,
	answer: string | null,
	expected: string | null,
	/**  From 0 to 1: what the user chose to count, or else the logged score, or else Fathom's own. */
	score: number | null,
	score_basis: ScoreBasis | null,
	/**  The field that the user chose as the score. */
	score_field: string | null,
	logged_score: number | null,
	/**  Fathom's own score, which stands beside a logged one. Null where it cannot be sure. */
	own_score: number | null,
	/**  The scorer that gave `own_score`. */
	scorer: string | null,
	ending: Ending,
	/**  Why its result says nothing of the model. It then has no score of Fathom's. */
	lost: Loss | null,
	seconds: number | null,
	input_tokens: number | null,
	output_tokens: number | null,
	token_basis: TokenBasis,
	/**  The token counts leave out the root model's own turns. */
	tokens_omit_root: boolean,
	flags: string[],
	labels: string[],
	/**  The code of a wrong run's likeliest cause. */
	cause: string | null,
	cause_basis: CauseBasis | null,
	/**  The same for all runs of one sample, whatever their condition. It may change with an import. */
	sample_key: string,
	/**  How surely the run belongs with the others of its `sample_key`; null if there are none. */
	pairing: PairBasis | null,
	/**  The run that this one re-ran. */
	parent: string | null,
	/**  The replies came from a script, not a model. */
	scripted: boolean,
	/**  It is one of the demo's invented runs, or a re-run of one. */
	is_demo: boolean,
	/**  The user has corrected its settings, its pair or its join. */
	corrected: boolean,
	/**  It is of an earlier version of its file, and so outside the lists and the figures. */
	replaced: boolean,
	/**  The run that took its place; null if the user dropped it. */
	replaced_by: string | null,
	/**  What its records hold besides, under the names that their files use. */
	fields: { [key in string]: FieldJson<string> },
};

export type RunView = {
	/**  Clipped as in a list; the slices below lead to the whole texts. */
	summary: RunSummary,
	question: TextSlice | null,
	question_source: QuestionSource | null,
	/**  What its log has no place for, such as "sub-calls". */
	not_recorded: string[],
	/**  What its log holds that Fathom cannot read. */
	unknown_parts: string[],
	context: TextSlice | null,
	/**  The length that the first prompt states, which is known even if the context is not. */
	stated_context_chars: number | null,
	/**  Where the context came from if not from this run's log: "the dataset validation.jsonl". */
	context_origin: string | null,
	system_prompt: TextSlice | null,
	answer: TextSlice | null,
	expected: TextSlice | null,
	/**  How it ended, in a sentence. */
	ending: string,
	settings: NamedSetting[],
	/**  The user's own fields, whole and as their files have them. */
	fields: { [key in string]: string },
	origins: Origin[],
	outline: OutlineRow[],
	timeline: Timeline | null,
	reading: ReadingView | null,
	/**  Why there is no `reading`. */
	why_unmapped: string | null,
	/**  One sentence on where the evidence was shown, and what became of the expected answer. It may be empty. */
	trail: TrailPart[],
	expected_first_seen: Span | null,
	/**  Where it was printed no later than that, and reached no model. */
	expected_unshown: Occurrence | null,
	/**  The run to diff with: a re-run's parent, else the nearest run of the sample at another depth. */
	partner: RunSummary | null,
	/**  Other runs of the sample, re-runs included; at most 50. */
	siblings: RunSummary[],
	labels: Label[],
	notes: PlacedNote[],
	cause: RunCause | null,
	/**  It is being re-run now, and is not in the study yet. */
	live: boolean,
};

export type RunningJob = {
	id: string,
	command: string,
};

export type SampleRepeats = {
	score: Spread,
	right: number,
	/**  Attempts that scored the threshold or less. */
	failures: number,
	/**  The chance that, of two attempts, one is right and one wrong. */
	flip_rate: number | null,
	/**  The share of attempts in the largest group of equal answers. None for a single attempt. */
	agreement: number | null,
	/**  The mean score of that group, or of all the groups that tie for largest. */
	majority_score: number | null,
	/**  Over half of the attempts, and at least two, give one answer, and it is wrong. */
	agrees_on_wrong: boolean,
};

/**  With a code, it is a detector: the runs that match are flagged. */
export type SavedQuery = {
	name: string,
	query: string,
	code: string | null,
};

export type SavedStory = {
	id: string,
	/**  Saving needs the latest, so that no one's changes are overwritten. */
	revision: number,
	changed: string,
	story: Story,
};

export type ScoreBasis = "logged" | "fathom" | "field" | 
/**  A reviewer marked the score as wrong. */
"verdict";

export type ScoredRun = {
	id: string,
	/**  Null if it has no score, as when it was lost. */
	is_right: boolean | null,
};

/**  Runs of one kind. */
export type ScoredRuns = {
	/**  Those with a score. */
	tries: number,
	right: number,
	/**  For the chance of a right answer. Null with no tries. */
	interval: Interval | null,
	runs: ScoredRun[],
};

export type ScorerResult = {
	/**  As it is chosen: `exact`, or with a pass mark `key-terms:0.6`. */
	name: string,
	definition: string,
	/**  Runs whose own score it gives. */
	in_use: number,
	/**  It takes part in `disagreements`. */
	is_shown: boolean,
	mean: number,
	/**  Runs to which it gives the logged score. */
	agreeing: number,
};

export type SearchResults = {
	/**  Counts hits: texts that match, in runs that match the whole query. */
	total: number,
	hits: Hit[],
};

export type Secret = {
	/**  A piece of a secret has the id of the whole. */
	id: string,
	kind: SecretKind,
	/**  What stood before it and showed it to be a secret, such as `password=`. */
	lead: string,
	text: string,
};

/**  Stories store it. Of two kinds for one text, the later counts. */
export type SecretKind = "path" | "address" | 
/**  A key, a token or a password. */
"credential" | 
/**  It looks like one of those, but it is what the task asks for, and so it is shown. */
"expected_answer" | 
/**  The user hid it. */
"hidden" | 
/**  One of the user's keys to a provider. It cannot be restored. */
"own_key";

/**  A piece of text that is highlighted or not, so that no markup is ever mixed into a log's words. */
export type Segment = {
	text: string,
	marked: boolean,
};

export type Sending = {
	role: ModelRole,
	model: string,
	/**  Null for the built-in model. */
	host: string | null,
	/**  The host is this machine. */
	local: boolean,
	what: string[],
	calls: number,
	usage: Usage,
	/**  Null if the model has no price. */
	dollars: number | null,
};

export type Setbacks = {
	pairs: number,
	/**  Why `pairs` is more than the comparison's count of those that broke or were fixed, if it is. */
	note: string | null,
	failures: Failures,
};

export type Setting = {
	value: string,
	basis: Basis,
};

export type SettingDifference = {
	name: string,
	a: Setting | null,
	b: Setting | null,
};

export type Share = {
	count: number,
	of: number,
	rate: number,
	interval: Interval,
};

/**  What two or more calls were all sent. */
export type SharedPrompt = {
	calls: number,
	/**  A call's own part stands between each two. The first and the last may be empty. */
	texts: SharedText[],
};

export type SharedText = {
	start: string,
	/**  The characters of a long text that are left out between its ends. */
	omitted: number,
	end: string,
};

/**  What became of a sample from one condition to another. */
export type Shift = "broke" | "fixed" | "same";

export type Side = {
	name: string,
	/**  Null if it spans several colours. */
	colour: number | null,
	/**  Its mean over the samples that both sides scored, or over all if there are none. */
	compared_score: number | null,
} & Totals;

export type SimilarRequest = {
	code: string,
	/**  The runs to rank. Examples count wherever they are. */
	query?: string,
	/**  Neither flags nor the habits that repeat them are used. */
	without_flags?: boolean,
	/**  The ids of runs to leave out. */
	skipped?: string[],
};

export type Skipped = {
	reason: string,
	runs: number,
};

export type SkippedFile = {
	path: string,
	reason: string,
	state: FileState,
};

/**  An empty text is left out. */
export type Slide = {
	/**  A small line above the heading. */
	kicker: string,
	heading: string,
	text: string,
	body: SlideBody,
	/**  What the slide does not show, or cannot claim. */
	small_print: string,
	/**  For the speaker alone. They are never exported. */
	notes: string,
	hidden: boolean,
};

export type SlideBody = { kind: "words" } | 
/**  Quotes, large, in one column for each run: the question, the evidence, a step. */
{ kind: "quotes"; panels: QuotePanel[] } | 
/**  What each run did, as a row of a few boxes. */
{ kind: "course"; lanes: CourseLane[] } | 
/**  Who asked whom. */
{ kind: "helpers"; trees: HelperTree[] } | 
/**  What each model was shown of the document. */
{ kind: "reading"; panels: ReadingPanel[] } | { kind: "endings"; endings: RunEnding[] } | 
/**  How typical it is. */
{ kind: "tally"; rows: TallyRow[] } | { kind: "figure"; 
/**  Opaque to the window, which passes it back untouched. */
figure: null; 
/**  They are drawn afresh whenever the story is read, and never stored. */
drawings: FigureDrawings | null } | { kind: "gallery"; cards: GalleryCard[] } | { kind: "replay"; tracks: Track[] };

export type SlideRequest = { kind: "step"; run: string; step: string } | { kind: "quote"; run: string; span: Span } | { kind: "figure"; figure: FigureKind; query: string } | 
/**  Labelled runs that match, with this code or any. */
{ kind: "gallery"; query: string; code: string | null } | 
/**  One run, or two. A re-run that is under way may be among them. */
{ kind: "replay"; runs: string[] };

export type Sort = {
	key: SortKey,
	descending: boolean,
};

export type SortKey = 
/**  Within each dataset. */
"sample" | "dataset" | "model" | "depth" | "score" | "steps" | "sub_calls" | 
/**  The share of the input that any model was shown. */
"shown" | "seconds" | "tokens" | "ending" | "answer" | "source" | 
/**  A wrong run's likeliest cause. */
"cause" | 
/**  One of the user's own fields, by its name in a query. */
{ field: string };

/**  Where something on a slide stands in the study. */
export type Source = {
	run: string,
	step: string | null,
	span: Span | null,
};

/**  A path that was imported, with every version that was seen at it. */
export type SourceView = {
	path: string,
	format: string,
	/**  Of its text, unpacked. */
	bytes: number,
	/**  More than one if it was written over with other runs. */
	versions: number,
	/**  Without those that were replaced. */
	runs: number,
	/**  Runs of its earlier versions that are outside the lists and the figures. */
	replaced: number,
	/**  Those of `runs` that only an earlier version holds, as nothing replaced them. */
	left_over: number,
	/**  A dataset's. */
	samples: number,
	/**  On its runs. */
	labels: number,
	problems: number,
	on_disk: OnDisk,
	/**  It can be given a mapping. */
	is_table: boolean,
	is_demo: boolean,
};

/**  A stretch of one text, in UTF-16 units as the window counts them. */
export type Span = {
	place: Place,
	start: number,
	end: number,
};

/**  The sum over one run or many. */
export type Spending = {
	input_tokens: number | null,
	output_tokens: number | null,
	token_basis: TokenBasis,
	/**  Runs whose tokens leave out the root model's own turns. */
	runs_omitting_root: number,
	dollars: number | null,
	cost_basis: CostBasis,
	/**  Some calls or runs have no cost, so the true figure is higher. */
	cost_is_partial: boolean,
	/**  They add up to the totals, but for a cost that was logged for a whole run. */
	levels: LevelSpending[],
	/**  The lines of the price table that were used. */
	prices: Price[],
	unpriced_models: string[],
	/**  What the tokens leave out, and what the cost rests on besides, in sentences. */
	token_notes: string[],
	cost_notes: string[],
};

export type Spent = {
	/**  Calls that got a reply, or part of one. */
	calls: number,
	tokens: number,
	/**  The provider did not count some calls, so their tokens were guessed from their text. */
	tokens_are_estimated: boolean,
	/**  Null if no call's cost is known. */
	dollars: number | null,
	/**  Some of it is tokens times a price from the table. */
	dollars_are_estimated: boolean,
	unpriced_calls: number,
};

export type Split = {
	/**  "Depth", or "Condition". */
	title: string,
	columns: SplitColumn[],
};

export type SplitColumn = {
	label: string,
	/**  Null if its conditions have several. */
	colour: number | null,
	/**  Selects its conditions. With a row's query, it selects the runs of their cell. */
	query: string,
	scored: number,
	wrong: number,
};

export type Spread = {
	count: number,
	mean: number,
	/**  The sample standard deviation. None for one value. */
	sd: number | null,
	/**  Of the mean. A t interval is None when nothing varies, as a width of zero would claim certainty. */
	interval: Interval | null,
};

/**  What most of the scored repeats did. Right means a score of 1. */
export type Standing = "right" | "wrong" | "tied" | "unscored";

export type Status = {
	name: string,
	folder: string,
	runs: number,
	sources: number,
	labels: number,
	/**  The demo's part of those three. Null unless the study has both the demo and runs of its own. */
	demo: DemoCounts | null,
	/**  The name that new labels get. */
	author: string,
	is_read_only: boolean,
	/**  Why the latest backup of the edits failed. */
	backup_failure: string | null,
};

export type StepChance = {
	/**  A fork from it replays the steps before, and the model writes this one anew. */
	step: string,
} & ScoredRuns;

/**  What the root model was sent at a step. */
export type StepInput = {
	step: number,
	input_tokens: number | null,
	/**  The tokens are the history's characters divided by four. */
	is_estimate: boolean,
	output_tokens: number | null,
	history_chars: number | null,
};

/**  A root step, whole, to be edited for a fork. */
export type StepSource = {
	message: string,
	code: string[],
	/**  For a demo run: an edit that its script can follow. */
	suggested_code: string[] | null,
};

/**  A few words beside a step's caption. */
export type StepTag = {
	text: string,
	/**  The same in full. */
	sentence: string,
	is_estimate: boolean,
};

/**  The forks that showed a step to be decisive: those from it or an earlier step, and those from later ones. */
export type StepTest = {
	right_before: number,
	tries_before: number,
	right_after: number,
	tries_after: number,
	/**  They had another model than the run, or other settings. */
	is_changed: boolean,
};

export type StepView = {
	path: string,
	level: number,
	action: Action,
	seconds: number | null,
	timestamp: string | null,
	usage: Usage | null,
	confidence: Confidence | null,
	voice: Voice,
	/**  Why the reply ended early. */
	stop: Stop | null,
	/**  What Fathom says of the step, such as that a replay printed something else than the log. */
	note: string | null,
	/**  What its prompt lacks of the run so far, in a sentence. */
	prompt_loss: string | null,
	thinking: TextSlice | null,
	cells: CellView[],
	/**  What the model wrote after its last cell, before it saw any output; its whole message if no code ran. */
	closing_prose: TextSlice | null,
	/**  What the user or the harness said to it. */
	feedback: TextSlice | null,
	/**  The log holds its sub-calls, but not the step itself. */
	is_missing: boolean,
	/**  The answer handed in here, clipped; null if that is simply its message. */
	answer: string | null,
};

export type Stop = 
/**  At the limit on output, or at the end of the model's window. */
"cut_off" | 
/**  By the model. */
"refused" | 
/**  By the provider's content filter. */
"filtered" | 
/**  The server gave up, the connection broke, or the run was stopped. */
"interrupted";

export type Story = {
	title: string,
	slides: Slide[],
	/**  Blanked out wherever it occurs, in any case and spacing. */
	hidden_text: string[],
	/**  The ids of blanks that are shown after all. */
	restored?: string[],
	/**  What its quotes hold of their runs' secrets. A cut may have taken what shows them to be such. */
	secrets?: Secret[],
};

export type StorySubject = { kind: "run"; run: string } | { kind: "pair"; a: string; b: string } | 
/**  All the runs that match. */
{ kind: "experiment"; query: string } | 
/**  The finding at `place`, from 0, among those of `query`. */
{ kind: "finding"; query: string; place: number };

export type StorySummary = {
	id: string,
	title: string,
	/**  Those that are not hidden. */
	slide_count: number,
	changed: string,
};

export type StoryVerdict = "right" | "wrong" | "partly" | "unscored";

export type Strategy = "rlm" | "plain" | "chunking" | "rag" | "vote" | "refine" | "branch";

export type SubCallCounts = {
	runs: number,
	mean: number,
	median: number,
};

/**  Runs that were scored, and how many of them were right. */
export type Successes = {
	tries: number,
	right: number,
};

export type Sweep = {
	number: number,
	plan: SweepPlan,
	created: string,
	total: number,
	done: number,
	/**  Still to be run. */
	waiting: number,
	/**  Runs that cannot start, and will not be tried again. */
	skipped: Skipped[],
	/**  Null if no call's cost is known. It may rest on the price table. */
	dollars: number | null,
	tokens: number,
	/**  The total that holds for them now, if any does. */
	token_limit: number | null,
	lost: Lost,
	/**  What each of its conditions lost, in words. */
	losses: string | null,
	/**  Some process is working through it. */
	running: boolean,
	/**  Why it last stopped with runs still waiting. */
	paused_because: string | null,
	/**  Finds its runs. */
	query: string,
	/**  Of a controlled sweep: one for each changed condition. */
	effects: Effect[],
	bisection: Bisection | null,
};

export type SweepEvent = 
/**  Sent before each run. `next` names its sample and condition. */
{ kind: "progress"; sweep: Sweep; next: string } | 
/**  Of the run that began last, and any run's warnings and end. */
{ kind: "run"; event: RerunEvent };

/**  It is stored in the study, so it holds no key. */
export type SweepPlan = {
	from: SweepSource,
	demo: boolean,
	address: Address,
	model: string,
	/**  For the RLM loop. Each original's own if empty. */
	depths: number[],
	/**  Each original's own if empty. */
	strategies: Strategy[],
	/**  Of each condition, or the number of forks of a bisection. */
	repeats: number,
	design?: Design,
	/**  A bisection pins the step that it names, whenever it ends. */
	pins_step?: boolean,
	/**  The most runs at a time. [`Self::DEFAULT_PARALLEL`] if absent. */
	parallel?: number | null,
	max_steps: number | null,
	context_file: string | null,
	changes: Changes,
	/**  For all its runs together. */
	total_dollars: number,
	/**  The user set that total, so no call of unknown cost may pass. */
	total_dollars_are_given?: boolean,
	/**  If absent, [`Self::USUAL_TOTAL_TOKENS`] holds once a call's cost is unknown. */
	total_tokens?: number | null,
};

export type SweepSource = 
/**  One run of each sample that it matches. */
{ kind: "query"; query: string } | { kind: "run"; run: string } | 
/**  The question in `changes`, about `context_file`. */
{ kind: "new_question" };

/**  New totals for a sweep that is resumed. What is absent stays as it was. */
export type SweepTotals = {
	dollars: number | null,
	tokens: number | null,
	/**  To add to a bisection. */
	more_forks?: number | null,
};

/**  What goes into the counts, and so into the gallery and the methods. */
export type TableChoice = {
	/**  Empty for every code that some run has, the most frequent first. */
	codes: string[],
	/**  The factors to split by; null for the conditions. */
	by: string[] | null,
};

export type TablePreview = {
	columns: ColumnPreview[],
	/**  Where its runs could be. */
	places: RunPlace[],
	score_out_of: number | null,
	/**  The user has had a say in the present one. */
	is_remembered: boolean,
	/**  Why the mapping cannot be used. */
	refusal: string | null,
	/**  It has no answers and no scores, so its rows are samples and not runs. */
	is_dataset: boolean,
	/**  The first rows, as the mapping reads them. */
	rows: RowPreview[],
	problems: string[],
};

export type TallyRow = {
	text: string,
	count: number,
	of: number,
	/**  A condition's colour; null for a neutral one. */
	colour: number | null,
	/**  The story's own runs are among those counted. */
	is_key: boolean,
};

/**  How two sides differ, and whether that could be chance. */
export type Test = {
	kind: TestKind,
	/**  The mean of b minus the mean of a. */
	difference: number,
	interval: Interval | null,
	p_value: number | null,
	/**
	 *  Roughly how many pairs, or samples a side, give 80% power at 0.05 if the observed effect is the true one.
	 *  None if there is no gap, or no variation to weigh it against.
	 */
	samples_needed: number | null,
};

export type TestKind = "mcnemar" | "paired_t" | "welch" | "fisher";

export type TestReply = {
	text: string,
	/**  The model that the server says answered. */
	served_by: string | null,
	window: number | null,
	usage: Usage | null,
	seconds: number,
};

export type TextRange = {
	start: number,
	end: number,
};

/**  A window on one text. `Study::text` gives any other. */
export type TextSlice = {
	place: Place,
	text: string,
	start: number,
	/**  The length of the whole text. */
	total: number,
	/**  The whole text's characters and lines, for showing its size. */
	chars: number,
	lines: number,
};

export type Timeline = {
	seconds: number,
	bars: Bar[],
	/**  Some starts were not logged, and are placed by order and duration. */
	has_estimates: boolean,
};

export type Together = {
	a: string,
	b: string,
	/**  Among the runs reviewed for both codes: those with both, with each, and how many would have both by chance. */
	both: number,
	with_a: number,
	with_b: number,
	by_chance: number,
};

export type TokenBasis = "measured" | 
/**  Some calls were not logged, so the true figure is higher. */
"partial" | "estimated" | "unknown";

/**  A part of what a page shows, which changes as one. */
export type Topic = 
/**  Another study is open, or this one was restored. Every other topic comes with it. */
"study" | 
/**  The study's name, the author's name, and whether backups work. */
"status" | 
/**  Sources and all that is derived from them, with mappings and corrections. */
"runs" | 
/**  Conditions, baselines and prices. */
"preferences" | 
/**  Labels, marks, notes and judges' verdicts. */
"labels" | "codebook" | 
/**  Review queues and saved queries. */
"queues" | "stories" | "sweeps" | "watches" | "keys" | "jobs";

/**  A mean or a total covers the runs that have the value. A spread is over samples, each the mean of its repeats. */
export type Totals = {
	runs: number,
	samples: number,
	scored: number,
	/**  Those of them whose score is Fathom's own, and those whose score is a reviewer's verdict. */
	own_scored: number,
	verdicts: number,
	/**  The mean of the logged scores, where others count in their place. */
	logged_score: number | null,
	lost: Lost,
	with_steps: number,
	/**  Runs whose log shows how deep they went, and those of them that started a nested run. */
	logged: number,
	recursed: number,
	deepest_level: number | null,
	forced: number,
	mean_score: number | null,
	mean_seconds: number | null,
	total_tokens: number | null,
	score: Spread | null,
	seconds: Spread | null,
	/**  For one run, as are the two below. */
	tokens: Spread | null,
	input_tokens: Spread | null,
	dollars: Spread | null,
	spending: Spending,
};

/**  One run on its logged clock. */
export type Track = {
	attempt: Attempt,
	seconds: number,
	/**  By start. */
	moments: Moment[],
	/**  It fills in as the clock runs. */
	map?: DocumentMap | null,
	/**  What the clock and the token counter leave out or estimate. */
	small_print: string,
};

/**  A piece of a sentence, which may name a step or a sub-call. */
export type TrailPart = {
	text: string,
	path: string | null,
};

/**  Why text that was printed reached no model. */
export type Unshown = 
/**  The next prompt lacks it. */
"cut" | 
/**  The next prompt is not logged, and it lies past the harness's limit. */
"estimated_cut" | 
/**  The run ended with the step that printed it. */
"run_ended";

export type Usage = {
	input: number,
	output: number,
};

export type VariableView = {
	name: string,
	is_new: boolean,
	value: TextSlice | null,
};

/**  Whose words a step's message is. */
export type Voice = "model" | 
/**  Taken from the parent run's log, with its helpers' replies. Its code ran again. */
"replayed" | 
/**  The user's. Its code ran, and its sub-calls were live. */
"edited" | 
/**  A strategy's own work. Models speak only in its sub-calls. */
"fathom";

export type WatchView = {
	folder: string,
	/**  Why nothing arrives: the folder is missing, or watching failed. */
	trouble: string | null,
	/**  Its files in no known format, as they last were. */
	skipped: SkippedFile[],
	/**  Those of them that a mapping could read. */
	unknown_tables: string[],
};

/**  Each side's text, with the words that the other lacks marked. */
export type WordDiff = {
	a: Segment[],
	b: Segment[],
	/**  Only the beginning of a very long text was compared. */
	clipped: boolean,
};
