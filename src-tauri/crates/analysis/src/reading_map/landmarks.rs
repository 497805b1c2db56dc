//! The passages that matter in the input, and who was shown each.

use std::collections::BTreeMap;
use std::ops::Range;

use fathom_trace::text::{byte_offset, in_any_spacing};
use fathom_trace::{EvidencePassage, Run, StepPath};
use memchr::memmem;
use serde::Serialize;
use specta::Type;

use super::fold::Folded;
use super::input::Characters;
use super::ranges::RangeSet;
use super::sent::{self, Fate};
use super::{ReadingMap, Stretch, question};
use crate::first_mention::{is_listed, line_around, whole_words};

/// Words that stand in more places than this mark none of them.
const MOST_PLACES: usize = 5;
const MOST_EXPECTED_VALUES: usize = 6;
/// A passage up to this long may be printed alone, which is too short for the map, so it is looked for as it is.
const SHORT_BYTES: usize = 64;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "snake_case")]
pub enum LandmarkKind {
    Question,
    Expected,
    /// A user marked it.
    Evidence,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Landmark {
    pub kind: LandmarkKind,
    /// In characters. To be shown any one is to be shown it.
    pub places: Vec<Range<u32>>,
    pub is_guess: bool,
    /// It is a multiple-choice question.
    pub has_options: bool,
    /// How much of it the root was shown.
    pub root_share: f64,
    /// The step whose output took that to a half. The empty path stands for the first prompt.
    pub root_step: Option<StepPath>,
    /// The sub-calls whose model was shown half of it or more.
    pub helpers: Vec<StepPath>,
    /// The root steps that printed it in a part that was cut, before the root was shown it.
    pub cut_steps: Vec<StepPath>,
    /// The first call that was sent it and failed.
    pub failed_call: Option<StepPath>,
}

impl Landmark {
    pub fn is_shown(&self) -> bool {
        self.root_step.is_some() || !self.helpers.is_empty()
    }
}

impl ReadingMap {
    pub(super) fn find_question(&self, run: &Run, input: &Characters) -> Option<Landmark> {
        let question = question::locate(run, input.text)?;
        let has_options = question::has_options(&input.text[question.bytes.clone()]);
        let landmark = self.landmark(run, input, LandmarkKind::Question, vec![question.bytes]);
        Some(Landmark { is_guess: question.is_guess, has_options, ..landmark })
    }

    /// One for each value that the answer lists, if all stand in the input and none could be there by chance.
    pub(super) fn find_expected(&self, run: &Run, input: &Characters) -> Vec<Landmark> {
        let Some(expected) =
            run.sample.expected.as_ref().filter(|it| it.values.len() <= MOST_EXPECTED_VALUES)
        else {
            return Vec::new();
        };
        let asked = self.question.iter().flat_map(|it| &it.places);
        let places = |value: &String| {
            let is_telling = value.len() >= if value.contains(char::is_alphabetic) { 3 } else { 4 };
            // A label that the task offers is in the input by chance.
            let mut task =
                [&run.sample.question, &run.first_prompt, &run.system_prompt].into_iter().flatten();
            if task.any(|text| whole_words(text, value).next().is_some() && !text.contains(input.text)) {
                return None;
            }
            let found = Vec::from_iter(whole_words(input.text, value).take(MOST_PLACES + 1));
            let is_option = |at: &Range<usize>| {
                let (before, after) = line_around(input.text, at);
                is_listed(before, after)
                    || asked.clone().any(|it| it.contains(&input.of_bytes(at.clone()).start))
            };
            (is_telling && (1..=MOST_PLACES).contains(&found.len()) && !found.iter().any(is_option))
                .then_some(found)
        };
        let places = expected.values.iter().map(places);
        let groups = match expected.is_any_of() {
            true => Some(vec![places.flatten().flatten().collect()]),
            false => places.collect::<Option<Vec<_>>>(),
        };
        let groups = groups.into_iter().flatten().filter(|places: &Vec<_>| !places.is_empty());
        groups.map(|places| self.landmark(run, input, LandmarkKind::Expected, places)).collect()
    }

    /// Its words reached the root only in a helper's reply, as those of a short passage can.
    pub fn is_passed_on(&self, landmark: &Landmark) -> bool {
        let holds_it = |it: &Stretch| landmark.places.iter().any(|place| it.touches(place));
        !landmark.helpers.is_empty() && !self.root.iter().any(holds_it)
    }

    /// The least seen of the marked passages, or else of those with the expected answer. One that was missed says the most.
    pub fn least_seen_passage(&self, run: &Run, evidence: &[EvidencePassage]) -> Option<Landmark> {
        let marked = Vec::from_iter(evidence.iter().filter_map(|passage| self.evidence(run, passage)));
        let passages = if marked.is_empty() { &self.expected } else { &marked };
        passages.iter().min_by_key(|it| (it.is_shown(), it.root_step.is_some())).cloned()
    }

    /// None if the passage is not in this run's input.
    pub fn evidence(&self, run: &Run, passage: &EvidencePassage) -> Option<Landmark> {
        let input = Characters::new(&run.sample.context.as_ref()?.text);
        let places = Some(evidence_places(input.text, passage)).filter(|places| !places.is_empty())?;
        Some(self.landmark(run, &input, LandmarkKind::Evidence, places))
    }

    fn landmark(
        &self,
        run: &Run,
        input: &Characters,
        kind: LandmarkKind,
        bytes: Vec<Range<usize>>,
    ) -> Landmark {
        let places = Vec::from_iter(bytes.iter().map(|it| input.of_bytes(it.clone())));
        let share = |set: &RangeSet| places.iter().map(|it| set.share_of(it.clone())).fold(0.0, f64::max);
        let words = Vec::from_iter(bytes.iter().map(|it| &input.text[it.clone()]));
        let [shown, cut, failed] = match words.iter().all(|it| it.len() <= SHORT_BYTES) {
            true => holding(run, &words, &places[0]),
            false => [[&self.root[..], &self.helpers].concat(), self.cut.clone(), self.failed.clone()],
        };
        let touches = |it: &&Stretch| places.iter().any(|place| it.touches(place));
        let (mut readers, mut firsts) = (BTreeMap::<StepPath, RangeSet>::new(), BTreeMap::new());
        for stretch in shown.iter().filter(touches) {
            let seen = readers.entry(stretch.reader()).or_default();
            seen.insert(stretch.range());
            if share(seen) >= 0.5 {
                firsts.entry(stretch.reader()).or_insert(stretch.path.clone());
            }
        }
        let root_step = firsts.remove(&StepPath::default());
        let mut printed = BTreeMap::<&StepPath, RangeSet>::new();
        for stretch in cut.iter().filter(touches).filter(|it| it.level() == 0) {
            printed.entry(&stretch.path).or_default().insert(stretch.range());
        }
        printed.retain(|path, set| share(set) >= 0.5 && root_step.as_ref().is_none_or(|first| *path < first));
        Landmark {
            kind,
            is_guess: false,
            has_options: false,
            root_share: readers.get(&StepPath::default()).map_or(0.0, share),
            root_step,
            helpers: firsts.into_keys().collect(),
            cut_steps: printed.into_keys().cloned().collect(),
            failed_call: failed.iter().find(touches).map(|it| it.path.clone()),
            places,
        }
    }
}

/// `place` as a stretch of each text that holds any of `words`: the shown ones, the cut ones, and those of failed calls.
fn holding(run: &Run, words: &[&str], place: &Range<u32>) -> [Vec<Stretch>; 3] {
    let mut words = Vec::from_iter(words.iter().map(|it| Folded::new(it).bytes).filter(|it| !it.is_empty()));
    words.dedup();
    let mut texts = Vec::from_iter(sent::batches(run).into_iter().flat_map(|batch| batch.texts));
    texts.retain(|sent| {
        let text = Folded::new(sent.text).bytes;
        words.iter().any(|it| memmem::find(&text, it).is_some())
    });
    [Fate::Shown, Fate::Cut, Fate::Failed].map(|fate| {
        let texts = texts.iter().filter(|sent| sent.fate == fate);
        texts.map(|sent| Stretch::new(place.clone(), &sent.path)).collect()
    })
}

/// The bytes of `input` that hold the passage: the place nearest to where it was marked, or else the first few.
pub fn evidence_places(input: &str, EvidencePassage { quote, start }: &EvidencePassage) -> Vec<Range<usize>> {
    let Some(spaced) = regex::Regex::new(&in_any_spacing(quote)).ok().filter(|_| !quote.trim().is_empty())
    else {
        return Vec::new();
    };
    let found = spaced.find_iter(input).map(|it| it.range());
    match start.map(|start| byte_offset(input, start)) {
        Some(marked) => Vec::from_iter(found.min_by_key(|it| it.start.abs_diff(marked))),
        None => found.take(MOST_PLACES).collect(),
    }
}
