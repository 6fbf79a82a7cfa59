//! varisat, made to keep to a budget.
//!
//! varisat has no time limit, but it stops when its proof cannot be written. So the proof goes to
//! a writer that throws it away, and fails once the budget is spent.

use std::io::{self, Write};
use std::panic::{AssertUnwindSafe, catch_unwind};

use varisat::{ExtendFormula, ProofFormat, Solver};

use super::Cnf;
use crate::support::{Budget, Meter, Stop};

/// Roughly the nanoseconds that it takes to load a literal and a variable, and the search behind a
/// byte of proof.
const LITERAL_WORK: u64 = 30;
const VARIABLE_WORK: u64 = 400;
const BYTE_WORK: u64 = 90;
/// The bytes of proof for each variable that only name it and give its value.
const IDLE_BYTES: usize = 14;

/// Throws a proof away, and takes its length as the measure of the work behind it.
struct ProofMeter {
    meter: Meter<'static>,
    idle_bytes: usize,
}

impl Write for ProofMeter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let idle = self.idle_bytes.min(bytes.len());
        self.idle_bytes -= idle;
        let work =
            VARIABLE_WORK * (idle / IDLE_BYTES) as u64 + BYTE_WORK * (bytes.len() - idle) as u64;
        self.meter.spend(work).map_err(io::Error::other)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A solver for one growing formula. It must not be asked again after a [`Stop`].
pub struct Engine {
    solver: Solver<'static>,
    /// How many of the formula's clauses the solver has.
    loaded: usize,
}

impl Engine {
    /// A solver for a formula of about so many variables.
    pub fn new(variables: usize, budget: &Budget) -> Self {
        let mut solver = Solver::new();
        let proof = ProofMeter { meter: Meter::owning(budget), idle_bytes: IDLE_BYTES * variables };
        solver.write_proof(proof, ProofFormat::Varisat);
        Self { solver, loaded: 0 }
    }

    /// The truth of each variable, or `None` if nothing satisfies the formula.
    pub fn solve(&mut self, cnf: &Cnf) -> Result<Option<Vec<bool>>, Stop> {
        catch_unwind(AssertUnwindSafe(|| self.load(cnf).and_then(|()| self.search(cnf))))
            .unwrap_or_else(|_| Err(Stop::Failed("varisat panicked".into())))
    }

    fn load(&mut self, cnf: &Cnf) -> Result<(), Stop> {
        let (mut literals, mut meter) = (Vec::new(), Meter::new(cnf.meter.budget()));
        meter.budget().check()?;
        for clause in cnf.clauses_from(self.loaded) {
            meter.spend(LITERAL_WORK * clause.len() as u64)?;
            literals.clear();
            literals.extend(clause.iter().map(|lit| varisat::Lit::from_dimacs(lit.0 as isize)));
            self.solver.add_clause(&literals);
            self.loaded += 1;
        }
        Ok(())
    }

    fn search(&mut self, cnf: &Cnf) -> Result<Option<Vec<bool>>, Stop> {
        if let Err(error) = self.solver.solve() {
            cnf.meter.budget().check()?;
            return Err(Stop::Failed(format!("varisat: {error}")));
        }
        Ok(self.solver.model().map(|literals| {
            let mut assignment = vec![false; cnf.variables];
            literals.iter().for_each(|lit| assignment[lit.index()] = lit.is_positive());
            assignment
        }))
    }
}
