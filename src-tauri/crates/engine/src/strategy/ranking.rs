//! Scores passages against a question, by words or by embeddings. Each gives `(passage, score)`, best first.

use fathom_trace::text::counted;
use fathom_trace::{Charge, Ending};
use tantivy::collector::TopDocs;
use tantivy::directory::RamDirectory;
use tantivy::query::BooleanQuery;
use tantivy::schema::{Schema, TEXT};
use tantivy::{Index, SingleSegmentIndexWriter, TantivyDocument, Term, doc};

use super::stage::Stage;
use crate::calls::Begun;
use crate::{Embedder, Priced, Refusal, RunEnd, log};

pub const TEXTS_PER_REQUEST: usize = 64;
const INDEX_MEMORY_BYTES: usize = 50_000_000;

/// Chinese and Japanese have no blanks between words, so each of their characters counts as one.
fn spaced(text: &str) -> String {
    if text.is_ascii() {
        return text.to_owned();
    }
    let blank = |character: char| ('\u{2e80}'..='\u{9fff}').contains(&character).then_some(' ');
    text.chars()
        .flat_map(|character| [blank(character), Some(character), blank(character)])
        .flatten()
        .collect()
}

/// BM25. Passages that share no word with the question are left out.
pub fn by_words(passages: &[&str], question: &str, most: usize) -> tantivy::Result<Vec<(usize, f32)>> {
    let mut schema = Schema::builder();
    let text = schema.add_text_field("text", TEXT);
    // In one segment, a document's number is its place in the order of adding.
    let mut writer: SingleSegmentIndexWriter<TantivyDocument> = Index::builder()
        .schema(schema.build())
        .single_segment_index_writer(RamDirectory::create(), INDEX_MEMORY_BYTES)?;
    for passage in passages {
        writer.add_document(doc!(text => spaced(passage)))?;
    }
    let (index, mut terms) = (writer.finalize()?, Vec::new());
    let (mut tokenizer, question) = (index.tokenizer_for_field(text)?, spaced(question));
    tokenizer
        .token_stream(&question)
        .process(&mut |token| terms.push(Term::from_field_text(text, &token.text)));
    let query = BooleanQuery::new_multiterms_query(terms);
    let found = index.reader()?.searcher().search(&query, &TopDocs::with_limit(most).order_by_score())?;
    Ok(found.into_iter().map(|(score, address)| (address.doc_id as usize, score)).collect())
}

/// Cosine similarity. Each request is recorded as a sub-call that names its texts, and does not repeat them.
pub fn by_embeddings(
    stage: &mut Stage,
    embedder: &Priced<dyn Embedder + '_>,
    passages: &[&str],
    question: &str,
) -> Result<Vec<(usize, f32)>, RunEnd> {
    let (runner, name, asked) = (stage.runner, embedder.model.name(), [question]);
    let mut batches = vec![("(The question, to be embedded)".to_owned(), &asked[..])];
    for (batch, first) in passages.chunks(TEXTS_PER_REQUEST).zip((1..).step_by(TEXTS_PER_REQUEST)) {
        batches.push((format!("(Passages {first} to {}, to be embedded)", first + batch.len() - 1), batch));
    }
    stage.spend(batches.len(), 0)?;
    let embed = |_, (what, texts): (String, &[&str])| {
        let begun = Begun::now();
        let (outcome, done) = match runner.meter.embed(embedder, texts) {
            Ok(done) => {
                (RunEnd::answered(Ending::Answered, format!("({})", counted(texts.len(), "vector"))), done)
            }
            // A ranking with passages missing would mislead.
            Err(Refusal::Failed(error)) => (runner.halt(runner.failure(error)), Default::default()),
            Err(unsent) => {
                runner.refused(unsent);
                return None;
            }
        };
        runner.paid(1, name, done.usage, Charge::default());
        runner.update(|status| status.last_call = done.usage);
        let usage = log::usage_summary(name, [done.usage.map(|usage| (usage, Charge::default()))]);
        Some((begun.end(name, what, outcome, usage, None), done.vectors))
    };
    let done = runner.allowance.for_plain_calls.map(batches, || runner.proceed().is_ok(), embed);
    let (calls, vectors): (Vec<_>, Vec<_>) = done.into_iter().flatten().unzip();
    stage.calls.extend(calls);
    runner.proceed()?;
    let mut vectors = vectors.into_iter().flatten();
    let asked = vectors.next().unwrap_or_default();
    let mut scores: Vec<_> = vectors.map(|vector| cosine(&asked, &vector)).enumerate().collect();
    scores.sort_by(|a, b| b.1.total_cmp(&a.1));
    Ok(scores)
}

fn cosine(a: &[f32], b: &[f32]) -> f32 {
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    Some(dot(a, b) / (dot(a, a) * dot(b, b)).sqrt()).filter(|cosine| cosine.is_finite()).unwrap_or(0.0)
}
