//! Graph files: edge lists, DIMACS and graph6, told apart by their content.

use std::path::Path;

use foldhash::HashMap;
use itertools::Itertools;
use petgraph::graph6::from_graph6_representation;

use crate::model::board::Graph;
use crate::support::{Error, Result};

/// A line's number and its text, without comments.
type Line<'a> = (usize, &'a str);

/// A node and its neighbour, or a node alone.
type Edge<'a> = (&'a str, Option<&'a str>);

const DELIMITERS: [char; 3] = [',', ';', '\t'];
/// How far down a header is looked for. What stands above it is a title.
const HEADER_LINES: usize = 10;

/// Column titles that spreadsheets, Gephi and NetworkX write above an edge list.
const TITLES: [[&str; 2]; 5] = [
    ["source", "target"],
    ["from", "to"],
    ["src", "dst"],
    ["node1", "node2"],
    ["node_1", "node_2"],
];

/// The graph in `text`, which may have at most `most` nodes.
pub fn read(path: &Path, text: &str, directed: bool, most: usize) -> Result<Graph> {
    let numbered = text.lines().flat_map(|line| line.trim_end_matches('\r').split('\r')).zip(1..);
    let lines = numbered
        .map(|(line, number)| (number, line.split(['#', '%']).next().unwrap_or_default().trim()));
    let lines: Vec<Line> = lines
        .filter(|(_, line)| {
            !line.chars().all(|symbol| DELIMITERS.contains(&symbol) || " \"".contains(symbol))
                && !line.starts_with("```")
        })
        .collect();
    let reader = Reader { path, directed, most };
    let is_problem = |line: &str| {
        matches!(fields(line).next_tuple(), Some(("p", "edge" | "edges" | "col" | "tw" | "sp", _)))
    };
    let is_graph6 = |line: &str| {
        line.starts_with(">>")
            || line.starts_with([':', '&'])
            || line.bytes().all(|byte| (63..127).contains(&byte))
    };
    match &lines[..] {
        [] => Err(Error::input("the graph file is empty").in_file(path.display(), None)),
        lines if lines.iter().any(|(_, line)| line.starts_with('p') && is_problem(line)) => {
            reader.dimacs(lines)
        }
        lines if lines.iter().all(|(_, line)| is_graph6(line)) => reader.graph6(lines),
        lines => reader.edge_list(lines),
    }
}

fn fields(line: &str) -> impl Iterator<Item = &str> {
    columns(line).filter(|field| !field.is_empty())
}

/// The fields of a line, with the empty ones that delimiters enclose.
fn columns(line: &str) -> impl Iterator<Item = &str> {
    let edge = line.split_once('{').map_or(line, |(edge, _attributes)| edge);
    // A comma or tab lets names contain spaces.
    let separators: &[char] =
        if edge.contains(DELIMITERS) { &DELIMITERS } else { &[' ', '\u{a0}'] };
    edge.split(separators).map(|field| field.trim().trim_matches('"')).filter(move |field| {
        !matches!(*field, "--" | "->") && (separators == DELIMITERS || !field.is_empty())
    })
}

struct Reader<'a> {
    path: &'a Path,
    directed: bool,
    most: usize,
}

impl Reader<'_> {
    fn error(&self, line: usize, message: impl std::fmt::Display) -> Error {
        Error::input(message).in_file(self.path.display(), line)
    }

    fn size(&self, line: usize, nodes: usize) -> Result<usize> {
        let refusal =
            || self.error(line, format!("a graph has from 1 to {} nodes, not {nodes}", self.most));
        Some(nodes).filter(|nodes| (1..=self.most).contains(nodes)).ok_or_else(refusal)
    }

    fn dimacs(&self, lines: &[Line]) -> Result<Graph> {
        let mut graph: Option<Graph> = None;
        for &(line, text) in lines {
            let number = |word: &str| {
                word.parse::<usize>()
                    .map_err(|_| self.error(line, format!("`{word}` is not a whole number")))
            };
            match (&text.split_whitespace().collect_vec()[..], &mut graph) {
                (["c" | "n", ..], _) => {}
                (["p", _, nodes, ..], None) => {
                    graph = Some(Graph::numbered(self.size(line, number(nodes)?)?, self.directed))
                }
                (["e" | "a", from, to, ..] | [from, to], Some(graph)) => {
                    let nodes = graph.places();
                    let node = |word| match number(word)? {
                        node if (1..=nodes).contains(&node) => Ok(node - 1),
                        node => Err(self.error(
                            line,
                            format!("there is no node {node}: they run from 1 to {nodes}"),
                        )),
                    };
                    graph.link(node(from)?, node(to)?);
                }
                _ => {
                    return Err(self.error(
                        line,
                        "a DIMACS graph has one line `p edge NODES EDGES`, then lines `e FROM TO`",
                    ));
                }
            }
        }
        graph.ok_or_else(|| self.error(1, "the line `p edge NODES EDGES` is missing"))
    }

    fn graph6(&self, lines: &[Line]) -> Result<Graph> {
        let (line, code) = (lines[0].0, lines[0].1.trim_start_matches(">>graph6<<"));
        if lines.len() > 1 {
            return Err(self.error(
                lines[1].0,
                format!("the file holds {} graph6 graphs, and a board is one", lines.len()),
            ));
        }
        // petgraph's reader panics on anything malformed, so the whole code is checked first.
        let sixes: Option<Vec<usize>> = code
            .bytes()
            .map(|byte| (63..127).contains(&byte).then(|| usize::from(byte - 63)))
            .collect();
        let (nodes, body) = match sixes.as_deref() {
            Some(&[63, high @ 0..63, middle, low, ref body @ ..]) => {
                (high << 12 | middle << 6 | low, body.len())
            }
            Some(&[nodes @ 0..63, ref body @ ..]) => (nodes, body.len()),
            _ => {
                return Err(
                    self.error(line, "this is not graph6 (sparse6 and digraph6 are not read)")
                );
            }
        };
        let expected = (self.size(line, nodes)? * (nodes - 1) / 2).div_ceil(6);
        if body != expected {
            return Err(self.error(
                line,
                format!("graph6 for {nodes} nodes has {expected} characters of edges, not {body}"),
            ));
        }
        let mut graph = Graph::numbered(nodes, false);
        for (from, to) in from_graph6_representation::<u32>(code.to_owned()).1 {
            graph.link(from as usize, to as usize);
        }
        Ok(graph)
    }

    /// Nodes are ordered by number if all names are numbers, and otherwise by first mention.
    fn edge_list(&self, lines: &[Line]) -> Result<Graph> {
        let header = lines
            .iter()
            .take(HEADER_LINES)
            .enumerate()
            .find_map(|(index, (_, text))| Some((index, titled_columns(text)?)));
        let edges: Vec<Edge> = match header {
            Some((index, columns)) => lines[index + 1..]
                .iter()
                .map(|&line| self.titled_edge(line, columns))
                .try_collect()?,
            None => lines.iter().map(|&line| self.bare_edge(line)).try_collect()?,
        };
        if header.is_none() && could_be_title(lines, &edges) {
            return Err(self
                .error(lines[0].0, "this line could be a title or part of the graph")
                .with_help("start a title with `#`, or move the line down".to_owned()));
        }
        let (mut names, mut mentions) = (Vec::new(), HashMap::default());
        let mut number = |name| {
            *mentions.entry(name).or_insert_with(|| {
                names.push(name);
                names.len() - 1
            })
        };
        let links = edges.into_iter().filter_map(|(from, to)| {
            let from = number(from);
            Some((from, number(to?)))
        });
        let links = links.collect_vec();
        let mut order = (0..self.size(1, names.len())?).collect_vec();
        if names.iter().all(|name| is_number(name)) {
            order.sort_by_cached_key(|&mention| names[mention].parse::<u64>().ok());
        }
        let mut places = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&mention, place)| places[mention] = place);
        let names = order.iter().map(|&mention| names[mention].to_owned()).collect();
        let mut graph = Graph::named(names, self.directed);
        links.into_iter().for_each(|(from, to)| graph.link(places[from], places[to]));
        Ok(graph)
    }

    fn titled_edge<'a>(&self, (line, text): Line<'a>, [from, to]: [usize; 2]) -> Result<Edge<'a>> {
        let field = |column| columns(text).nth(column).filter(|field| !field.is_empty());
        Ok((field(from).ok_or_else(|| self.error(line, "this edge has no source"))?, field(to)))
    }

    fn bare_edge<'a>(&self, (line, text): Line<'a>) -> Result<Edge<'a>> {
        let mut fields = fields(text);
        let edge = (fields.next().unwrap_or_default(), fields.next());
        fields.find(|extra| extra.parse::<f64>().is_err()).map_or(Ok(edge), |extra| {
            Err(self.error(
                line,
                format!("an edge is two nodes and perhaps a weight, but `{extra}` follows"),
            ))
        })
    }
}

/// The columns of an edge's two ends, if this line is a header.
fn titled_columns(text: &str) -> Option<[usize; 2]> {
    let column = |title: &str| columns(text).position(|field| field.eq_ignore_ascii_case(title));
    TITLES.iter().find_map(|[from, to]| Some([column(from)?, column(to)?]))
}

fn mentioned<'a>(edges: &[Edge<'a>]) -> impl Iterator<Item = &'a str> {
    edges.iter().flat_map(|&(from, to)| std::iter::once(from).chain(to))
}

fn is_number(name: &str) -> bool {
    name.parse::<u64>().is_ok()
}

/// Whether the first line has words that no other has, and is unlike the others in form.
fn could_be_title(lines: &[Line], edges: &[Edge]) -> bool {
    let ([first, rest @ ..], [(_, text), (_, next), ..]) = (edges, lines) else { return false };
    let unlike = first.1.is_none() && rest[0].1.is_some()
        || mentioned(rest).all(is_number)
        || text.contains(DELIMITERS) != next.contains(DELIMITERS);
    unlike && mentioned(&[*first]).all(|word| !is_number(word) && !mentioned(rest).contains(&word))
}
