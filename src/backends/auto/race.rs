//! Several backends at work on one question, in step by the work that they count.
//!
//! The leader runs on the caller's thread. Whenever it reports work, it waits until each rival has
//! reported its share of that, and gives up if one has answered by then. No clock has a say, so the
//! winner is the same on any machine and with any number of threads.

use std::sync::mpsc::{self, Receiver};
use std::sync::{Arc, Mutex, PoisonError};

use crate::backends::Backend;
use crate::model::{Answer, Model, Question};
use crate::support::{Budget, Stop};

/// The work of starting a rival and of its first report, which it is charged in advance.
const ENTRY_WORK: u64 = 500_000;
/// The reports by which a rival may run ahead, when there are threads to spare.
const SLACK: usize = 16;

/// A backend that may overtake the leader.
#[derive(Clone)]
pub struct Rival {
    pub backend: Arc<dyn Backend>,
    /// The work that it gets for each hundred of the leader's.
    pub percent: u64,
    /// The work that the leader does before this starts.
    pub delay: u64,
}

/// The leader's answer, which is cut short if there is a second: that of the rival that won.
pub fn race(
    leader: &dyn Backend,
    rivals: Vec<Rival>,
    model: &Model,
    question: Question,
    budget: &Budget,
) -> (Answer, Option<(Answer, Rival)>) {
    let runners =
        rivals.into_iter().map(|rival| Runner { rival, work: ENTRY_WORK, news: None }).collect();
    let job = Job { model: model.clone(), question, budget: budget.silent() };
    let field = Arc::new(Mutex::new(Field { job, runners, leaders_work: 0, winner: None }));
    let shared = field.clone();
    let pacer = move |work| shared.lock().unwrap_or_else(PoisonError::into_inner).keep_up(work);
    let own = leader.answer(model, question, &budget.paced_by(pacer));
    let winner = field.lock().unwrap_or_else(PoisonError::into_inner).winner.take();
    (own, winner)
}

#[derive(Clone)]
struct Job {
    model: Model,
    question: Question,
    budget: Budget,
}

enum News {
    Work(u64),
    Answer(Box<Answer>),
}

/// The rivals that are still in the race.
struct Field {
    job: Job,
    runners: Vec<Runner>,
    leaders_work: u64,
    winner: Option<(Answer, Rival)>,
}

struct Runner {
    rival: Rival,
    work: u64,
    /// Its thread stops at the first report after this is dropped.
    news: Option<Receiver<News>>,
}

impl Field {
    /// Lets the rivals match more work of the leader's, which is stopped if one of them answers.
    fn keep_up(&mut self, work: u64) -> Result<(), Stop> {
        if self.winner.is_some() {
            return Err(Stop::Interrupted);
        }
        self.leaders_work += work;
        let lead = self.leaders_work;
        let is_behind = |Runner { rival, work, .. }: &Runner| {
            *work < lead.saturating_sub(rival.delay) / 100 * rival.percent
        };
        while let Some(index) = self.runners.iter().position(is_behind) {
            let Runner { rival, work, news } = &mut self.runners[index];
            match news.get_or_insert_with(|| self.job.start(rival)).recv() {
                Ok(News::Work(more)) => *work += more,
                Ok(News::Answer(answer)) if answer.is_decided() => {
                    self.winner = Some((*answer, rival.clone()));
                    return Err(Stop::Interrupted);
                }
                _ => drop(self.runners.remove(index)),
            }
        }
        Ok(())
    }
}

impl Job {
    fn start(&self, rival: &Rival) -> Receiver<News> {
        let slack = if rayon::current_num_threads() > 1 { SLACK } else { 0 };
        let (sender, news) = mpsc::sync_channel(slack);
        let (job, backend, reporter) = (self.clone(), rival.backend.clone(), sender.clone());
        // With no slack, the empty report holds the rival back until the leader waits again.
        let pacer = move |work| {
            let sent = [work, 0].into_iter().try_for_each(|work| reporter.send(News::Work(work)));
            sent.map_err(|_| Stop::Interrupted)
        };
        // A rival that gets no thread has no news, and so drops out.
        _ = std::thread::Builder::new().spawn(move || {
            let answer = backend.answer(&job.model, job.question, &job.budget.paced_by(pacer));
            _ = sender.send(News::Answer(answer.into()));
        });
        news
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;
    use crate::Spec;
    use crate::backends::Visit;
    use crate::support::Meter;

    /// Works for so many milliseconds by its own count, dawdling in each, and then ends.
    struct Plodder {
        name: &'static str,
        milliseconds: u64,
        dawdle: Duration,
        ending: Result<(), Stop>,
    }

    impl Backend for Plodder {
        fn name(&self) -> &str {
            self.name
        }

        fn solutions(&self, _: &Model, budget: &Budget, _: Visit) -> Result<(), Stop> {
            let mut meter = Meter::new(budget);
            for _ in 0..self.milliseconds {
                std::thread::sleep(self.dawdle);
                meter.spend(1_000_000)?;
            }
            self.ending.clone()
        }
    }

    fn plodder(name: &'static str, milliseconds: u64) -> Plodder {
        Plodder { name, milliseconds, dawdle: Duration::ZERO, ending: Ok(()) }
    }

    fn winner(leader: &Plodder, rivals: impl IntoIterator<Item = (Plodder, u64)>) -> String {
        let model = Model::Finite(Spec::load("sudoku-4").unwrap().fill().unwrap().compile());
        let rival = |(backend, percent)| Rival { backend: Arc::new(backend), percent, delay: 0 };
        let rivals = rivals.into_iter().map(rival).collect();
        let (own, winner) = race(leader, rivals, &model, Question::Solve, &Budget::unlimited());
        let answer = winner.map_or(own, |(answer, _)| answer);
        assert!(answer.is_decided());
        answer.backend.unwrap()
    }

    #[test]
    fn counted_work_and_shares_decide_the_winner_and_the_clock_does_not() {
        let slowly = |plodder| Plodder { dawdle: Duration::from_millis(1), ..plodder };
        for threads in [1, 2] {
            rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
                let leader = plodder("leader", 40);
                assert_eq!(winner(&leader, [(slowly(plodder("rival", 30)), 100)]), "rival");
                assert_eq!(winner(&slowly(leader), [(plodder("rival", 30), 50)]), "leader");
            });
        }
    }

    #[test]
    fn a_rival_that_gives_up_leaves_the_race_to_the_others() {
        let quitter = || Plodder { ending: Err(Stop::Failed("crash".into())), ..plodder("", 2) };
        assert_eq!(winner(&plodder("leader", 40), [(quitter(), 100)]), "leader");
        let rivals = [(quitter(), 100), (plodder("rival", 9), 100)];
        assert_eq!(winner(&plodder("leader", u64::MAX), rivals), "rival");
    }
}
