//! Asking several backends the same questions, and comparing what they say.

use std::time::{Duration, Instant};

use itertools::Itertools;

use super::{Problem, admit};
use crate::backends::Backend;
use crate::model::{Answer, Question};
use crate::support::{Budget, Result};

/// What one backend said to one question.
#[derive(Clone, Debug)]
pub struct Reply {
    /// The backend's name.
    pub backend: String,
    /// The question.
    pub question: Question,
    /// The verified answer, or why it was refused.
    pub answer: Result<Answer, String>,
    /// How long the backend took.
    pub time: Duration,
}

/// How a cross-check ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// At least two backends decided each question, and nothing conflicts.
    Agree,
    /// An answer was refused, or two answers cannot both be true.
    Disagree,
    /// Nothing conflicts, but fewer than two backends decided some question.
    Undecided,
}

/// The replies to a cross-check, and what is wrong with them.
#[derive(Clone, Debug)]
pub struct CrossCheck {
    /// A reply for each question and backend.
    pub replies: Vec<Reply>,
    /// Each refusal and conflict, in plain words.
    pub conflicts: Vec<String>,
    /// The questions that fewer than two backends decided.
    pub undecided: Vec<Question>,
}

impl CrossCheck {
    /// Asks each backend each question, in turn, allowing `limit` for each.
    pub fn run(
        problem: &Problem,
        backends: &[&dyn Backend],
        questions: &[Question],
        budget: &Budget,
        limit: Option<Duration>,
    ) -> Result<Self> {
        questions.iter().try_for_each(|&question| admit(problem.spec, question))?;
        let replies = questions.iter().cartesian_product(backends).map(|(&question, backend)| {
            let started = Instant::now();
            let answer = backend.answer(&problem.compiled.model, question, &budget.within(limit));
            let time = started.elapsed();
            let answer =
                problem.accept(answer, question).map_err(|fault| fault.message().to_owned());
            Reply { backend: backend.name().to_owned(), question, answer, time }
        });
        Ok(Self::compare(replies.collect()))
    }

    /// Compares verified replies about one puzzle, across backends and across questions.
    pub fn compare(replies: Vec<Reply>) -> Self {
        let refusal = |reply: &Reply| {
            reply
                .answer
                .as_ref()
                .err()
                .map(|fault| format!("{} is refused: {fault}", reply.speaker()))
        };
        let mut conflicts: Vec<String> = replies.iter().filter_map(refusal).collect();
        let answers = replies
            .iter()
            .filter_map(|reply| Some((reply, reply.answer.as_ref().ok()?)))
            .collect_vec();
        for ((claimant, claim), (witness, evidence)) in answers.iter().cartesian_product(&answers) {
            if let Some((claim, evidence)) = claim.conflict_with(evidence) {
                conflicts.push(format!(
                    "{} says {claim}, but {} {evidence}",
                    claimant.speaker(),
                    witness.speaker()
                ));
            }
        }
        let decided = |question| {
            answers
                .iter()
                .filter(|(reply, answer)| reply.question == question && answer.is_decided())
                .count()
        };
        let undecided = replies
            .iter()
            .map(|reply| reply.question)
            .dedup()
            .filter(|&question| decided(question) < 2)
            .collect();
        Self { replies, conflicts, undecided }
    }

    /// How the cross-check ended.
    pub fn verdict(&self) -> Verdict {
        match (self.conflicts.is_empty(), self.undecided.is_empty()) {
            (false, _) => Verdict::Disagree,
            (true, false) => Verdict::Undecided,
            (true, true) => Verdict::Agree,
        }
    }
}

impl Reply {
    fn speaker(&self) -> String {
        format!("{} ({})", self.backend, self.question.name())
    }
}
