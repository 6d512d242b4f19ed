//! A problem that is built once, and a method for each request that Python can make of it.
//!
//! Options come as pairs of a name and a value in text. Each notation, such as that of a size or a range, then has one
//! parser for all front ends.

use std::{
    num::{NonZeroU32, NonZeroU64},
    path::PathBuf,
    str::FromStr,
    sync::Arc,
};

use boardcover::{
    Engine, Error,
    api::{AnyProblem, Compare, Options, Proposal, Request, Setting, Source, Spec, Verify, parse},
};
use pyo3::{prelude::*, pybacked::PyBackedBytes};

use crate::{
    listing::Listing,
    reply::Reply,
    search,
    values::from_python,
    wording::{WordedNote, value_error, worded},
};

/// The name of each option, and its value in text.
pub(crate) type Keywords = Vec<(String, String)>;
/// What messages call a file, and its bytes.
pub(crate) type File = (String, PyBackedBytes);
/// The name and the drawing of each tile, and how the tiles may turn.
pub(crate) type DrawnTiles = (Vec<(String, String)>, Option<String>);

/// A problem of any family, with the spec that it was built from.
#[pyclass(frozen)]
pub(crate) struct Wrapped {
    spec: Spec,
    pub built: Arc<AnyProblem>,
    /// What there is to say of how it was read.
    #[pyo3(get)]
    notes: Vec<WordedNote>,
}

fn source((name, bytes): File) -> Source {
    Source::Bytes { name, bytes: Arc::new(bytes.to_vec()) }
}

pub(crate) fn spec(
    keywords: Keywords,
    files: Vec<(String, File)>,
    tiles: Option<DrawnTiles>,
) -> Result<Spec, Error> {
    let mut spec = Spec::default();
    for (name, value) in keywords {
        spec.set(name.parse()?, &value)?;
    }
    for (name, file) in files {
        spec.set_source(name.parse()?, source(file))?;
    }
    if let Some((drawings, turns)) = tiles {
        spec.set_tiles(&drawings, turns.as_deref())?;
    }
    Ok(spec)
}

pub(crate) fn options(keywords: Keywords) -> PyResult<Options> {
    let mut options = Options::default();
    for (name, value) in keywords {
        name.parse().and_then(|setting| options.set(setting, &value)).map_err(value_error)?;
    }
    Ok(options)
}

pub(crate) fn parsed<T: FromStr<Err = Error>>(setting: Setting, text: &str) -> PyResult<T> {
    parse(setting, text).map_err(value_error)
}

fn engines(names: &[String]) -> PyResult<Vec<Engine>> {
    names.iter().map(|name| parsed(Setting::Engine, name)).collect()
}

impl Wrapped {
    fn ask(&self, python: Python, request: Request, keywords: Keywords) -> PyResult<Reply> {
        let problem = self.built.posed_for(&request, &self.spec).map_err(value_error)?;
        search::answer(python, &problem, &request, options(keywords)?)
    }
}

#[pymethods]
impl Wrapped {
    #[new]
    fn build(
        python: Python,
        keywords: Keywords,
        files: Vec<(String, File)>,
        tiles: Option<DrawnTiles>,
    ) -> PyResult<Self> {
        let spec = spec(keywords, files, tiles).map_err(value_error)?;
        let (built, notes) = python.detach(|| spec.build()).map_err(value_error)?;
        Ok(Self { spec, built: Arc::new(built), notes: notes.iter().map(worded).collect() })
    }

    fn subject(&self) -> String {
        self.built.subject()
    }

    fn has_tiles(&self) -> bool {
        matches!(*self.built, AnyProblem::Tiling(_))
    }

    fn vertex_names(&self) -> Vec<String> {
        match &*self.built {
            AnyProblem::Graph(graph) => graph.names().to_vec(),
            _ => Vec::new(),
        }
    }

    fn obstacle(&self, python: Python) -> PyResult<Option<String>> {
        python.detach(|| self.built.obstacle()).map_err(value_error)
    }

    fn frequencies(
        &self,
        python: Python,
        is_verified: bool,
        keywords: Keywords,
    ) -> PyResult<Reply> {
        let mut verify = Verify::default();
        verify.frequencies = true;
        let request =
            if is_verified { Request::Verify(Box::new(verify)) } else { Request::Frequencies };
        self.ask(python, request, keywords)
    }

    fn draw(&self, parts: &Bound<PyAny>, kinds: Vec<usize>, format: &str) -> PyResult<Vec<u8>> {
        let values = from_python(&self.built, parts, kinds)?;
        self.built.draw(&values, parsed(Setting::Format, format)?).map_err(value_error)
    }

    fn count(&self, python: Python, by_size: bool, keywords: Keywords) -> PyResult<Reply> {
        self.ask(python, if by_size { Request::CountBySize } else { Request::Count }, keywords)
    }

    fn solve(&self, python: Python, random: bool, keywords: Keywords) -> PyResult<Reply> {
        self.ask(python, Request::Solve { limit: Some(NonZeroU64::MIN), random }, keywords)
    }

    fn solutions(
        &self,
        python: Python,
        limit: Option<NonZeroU64>,
        random: bool,
        keywords: Keywords,
    ) -> PyResult<Listing> {
        Listing::start(python, &self.built, Request::Solve { limit, random }, options(keywords)?)
    }

    fn maximum(&self, python: Python, keywords: Keywords) -> PyResult<Reply> {
        self.ask(python, Request::Max, keywords)
    }

    fn minimum(&self, python: Python, keywords: Keywords) -> PyResult<Reply> {
        self.ask(python, Request::Min, keywords)
    }

    fn check(
        &self,
        parts: &Bound<PyAny>,
        kinds: Vec<usize>,
        keywords: Keywords,
    ) -> PyResult<Reply> {
        let proposal = Proposal::Values(from_python(&self.built, parts, kinds)?);
        self.ask(parts.py(), Request::Check(proposal), keywords)
    }

    fn check_file(&self, python: Python, file: File, keywords: Keywords) -> PyResult<Reply> {
        let legend = self.spec.legend_for_a_placement();
        self.ask(python, Request::Check(Proposal::Text(source(file), legend)), keywords)
    }

    fn encode(&self, python: Python, keywords: Keywords) -> PyResult<Reply> {
        self.ask(python, Request::Encode, keywords)
    }

    fn verify(
        &self,
        python: Python,
        ask: &str,
        engine_names: Vec<String>,
        expect: Option<&str>,
        keywords: Keywords,
    ) -> PyResult<Reply> {
        let mut verify = Verify::default();
        verify.question = parsed(Setting::Ask, ask)?;
        verify.engines = engines(&engine_names)?;
        verify.expect = expect.map(str::parse).transpose().map_err(value_error)?;
        self.ask(python, Request::Verify(Box::new(verify)), keywords)
    }

    fn certify(
        &self,
        python: Python,
        ask: &str,
        folder: PathBuf,
        proof: Option<&str>,
        keywords: Keywords,
    ) -> PyResult<Reply> {
        let mut verify = Verify::default();
        verify.question = parsed(Setting::Ask, ask)?;
        verify.certificate = Some(folder);
        verify.proof = proof.map(|proof| parsed(Setting::Proof, proof)).transpose()?;
        self.ask(python, Request::Verify(Box::new(verify)), keywords)
    }

    fn compare(
        &self,
        python: Python,
        ask: &str,
        engine_names: Vec<String>,
        runs: Option<NonZeroU32>,
        warmup: Option<u32>,
        keywords: Keywords,
    ) -> PyResult<Reply> {
        let mut compare = Compare::default();
        compare.question = parsed(Setting::Ask, ask)?;
        compare.engines = engines(&engine_names)?;
        compare.runs = runs;
        compare.warmup = warmup;
        self.ask(python, Request::Compare(Box::new(compare)), keywords)
    }
}
