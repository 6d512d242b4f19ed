//! `boardcover explain`

use std::path::PathBuf;

use clap::Args;

use crate::{
    api::{self, Ending, Request, Runner},
    base::{error::Result, file::NewFile},
    cli::{answer::ToFile, console::Console, options::SearchOptions, problem::ProblemOptions},
};

/// Show a problem's exact-cover matrix and formula, or step through its search
#[derive(Args)]
#[command(after_help = "\
Examples:
  boardcover explain queens 4
  boardcover explain bishops --board board.txt --pieces max
  boardcover explain queens 6 --engine backtrack --html search.html
  boardcover explain queens 4 --engine sat --html clauses.html")]
pub(in crate::cli) struct Explain {
    /// Write a page that steps through the search of dlx, or of backtrack or sat if that is the --engine
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    #[command(flatten)]
    problem: ProblemOptions,
    #[command(flatten)]
    search: SearchOptions,
}

impl Explain {
    pub fn run(self, console: &mut Console) -> Result<Ending> {
        console.accept_formats(&[])?;
        let mut runner = Runner::new(self.search.options(console));
        let problem = console.build(&self.problem.spec())?;
        let Some(path) = &self.html else {
            let form = if console.is_json() { api::Explain::Json } else { api::Explain::Text };
            let reply = runner.run(&problem, &Request::Explain(form), console)?;
            return console.conclude(&reply);
        };

        // A signal must not end the process while the unfinished file lies about.
        console.start_watching();
        let file = NewFile::create(path)?;
        let mut page = Vec::new();
        let request = Request::Explain(api::Explain::Viewer);
        let reply = runner.run(&problem, &request, &mut ToFile { console, file: &mut page })?;
        if reply.ending() == Ending::Answered {
            file.save(page)?;
            console.note(format_args!("wrote {}", path.display()));
        }
        console.conclude(&reply)
    }
}
