//! A run as a list of addressed texts, for search, find and quoting.

use crate::{Field, Place, Run, Step, StepPath};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Passage<'a> {
    pub place: Place,
    pub text: &'a str,
}

impl Step {
    /// This step's own non-empty texts in reading order; nested runs are not entered.
    pub fn passages(&self, path: &StepPath) -> Vec<Passage<'_>> {
        let mut texts = vec![(Field::Thinking, 0, self.thinking.as_deref().unwrap_or_default())];
        let prose = self.prose();
        let (mut calls, mut variables) = (0, 0);
        for (index, cell) in self.cells.iter().enumerate() {
            texts.extend([(Field::Message, index, prose[index]), (Field::Code, index, &cell.code)]);
            for call in &cell.calls {
                texts.extend([
                    (Field::CallPrompt, calls, &*call.prompt),
                    (Field::CallReply, calls, &call.response),
                ]);
                calls += 1;
            }
            texts.extend([(Field::Stdout, index, &*cell.stdout), (Field::Stderr, index, &cell.stderr)]);
            for variable in &cell.changed {
                texts.push((Field::Variable, variables, &variable.value));
                variables += 1;
            }
        }
        texts.push((Field::Message, self.cells.len(), prose[self.cells.len()]));
        texts.push((Field::Feedback, 0, self.feedback.as_deref().unwrap_or_default()));
        let place = |field, index: usize| Place { step: Some(path.clone()), field, index: index as u32 };
        let texts = texts.into_iter().filter(|(_, _, text)| !text.is_empty());
        texts.map(|(field, index, text)| Passage { place: place(field, index), text }).collect()
    }

    /// One of its passages.
    fn text(&self, field: Field, index: usize) -> Option<&str> {
        let text: &str = match field {
            Field::Thinking if index == 0 => self.thinking.as_ref()?,
            Field::Feedback if index == 0 => self.feedback.as_ref()?,
            Field::Message => self.prose().get(index).copied()?,
            Field::Code => &self.cells.get(index)?.code,
            Field::Stdout => &self.cells.get(index)?.stdout,
            Field::Stderr => &self.cells.get(index)?.stderr,
            Field::Variable => &self.variables().nth(index)?.value,
            Field::CallPrompt => &self.calls().nth(index)?.prompt,
            Field::CallReply => &self.calls().nth(index)?.response,
            _ => return None,
        };
        Some(text).filter(|text| !text.is_empty())
    }
}

impl Run {
    /// Every non-empty text of the tree, once, in reading order.
    pub fn passages(&self) -> Vec<Passage<'_>> {
        let own = |field| self.own_text(field).map(|text| Passage { place: Place::of_run(field), text });
        let before = [Field::Question, Field::Context, Field::SystemPrompt].into_iter().filter_map(own);
        let after = [Field::Answer, Field::Expected].into_iter().filter_map(own);
        before.chain(self.step_passages()).chain(after).filter(|passage| !passage.text.is_empty()).collect()
    }

    /// The texts of the steps alone. The search index stores positions in this list.
    pub fn step_passages(&self) -> Vec<Passage<'_>> {
        self.walk().into_iter().flat_map(|(path, step)| step.passages(&path)).collect()
    }

    pub fn text_at(&self, place: &Place) -> Option<&str> {
        let Some(path) = &place.step else { return self.own_text(place.field) };
        self.step(path)?.text(place.field, place.index as usize)
    }

    fn own_text(&self, field: Field) -> Option<&str> {
        match field {
            Field::Question => self.sample.question.as_deref(),
            Field::Context => self.sample.context.as_ref().map(|context| context.text.as_str()),
            Field::SystemPrompt => self.system_prompt.as_deref(),
            Field::Answer => self.answer.as_deref(),
            Field::Expected => self.sample.expected.as_ref().map(|expected| expected.text.as_str()),
            _ => None,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Cell, SubCall, Variable};

    #[test]
    fn a_place_has_the_text_of_its_passage_and_no_other_has_any() {
        let cell = |name: &str| Cell {
            code: format!("{name}()"),
            stdout: format!("out {name}"),
            changed: vec![Variable { value: format!("value {name}"), ..Variable::default() }],
            calls: vec![SubCall { prompt: format!("ask {name}"), ..SubCall::default() }],
            ..Cell::default()
        };
        let step = Step {
            thinking: Some("Hm.".into()),
            message: "First ```repl a()``` then ```repl b()```".into(),
            cells: vec![cell("a"), cell("b")],
            feedback: Some("Go on.".into()),
            ..Step::default()
        };
        let run = Run { steps: vec![step], ..Run::default() };
        let passages = run.passages();
        assert_eq!(passages.len(), 12);
        for (field, index) in Field::ALL.into_iter().flat_map(|field| (0..4).map(move |index| (field, index)))
        {
            let place = Place { step: Some(StepPath::default().child(0)), field, index };
            let listed = passages.iter().find(|passage| passage.place == place);
            assert_eq!(run.text_at(&place), listed.map(|passage| passage.text), "{place:?}");
        }
    }
}
