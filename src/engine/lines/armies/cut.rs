//! The bound by a minimum cut, for when only the lines of the last two directions are still contested.
//!
//! If both armies can have k pieces, then p·White + q·Black can reach (p + q)·k, for any weights p and q. That sum has a
//! maximum which is easy to find. Each line is a vertex, and each site an edge between its two lines, worth p if White can
//! stand there and q if Black can. An edge is lost if its lines go to different armies, so the best division of the lines
//! is a minimum cut. Any flow bounds that cut, so a flow that is not the largest only makes the bound weak.
//!
//! Source: Davies, "Peaceable queens on boards of size 16 to 20", 2026.

use super::field::{Field, LineId};

/// A set of the network's vertices.
type Vertices = u128;
const MOST_VERTICES: usize = Vertices::BITS as usize;
/// With no more sites than this, no number here can overflow.
const MOST_SITES: usize = 1 << 14;
/// The sum of the two weights.
const WHOLE: i32 = 256;
/// How many pairs of weights are tried.
const ATTEMPTS: usize = 4;

/// The sites of White and of Black.
type Armies = [i32; 2];

pub(super) struct Network {
    /// The two vertices of each site.
    ends: Vec<[u8; 2]>,
    /// The sites that some army can still take, and which can.
    edges: Vec<([u8; 2], [bool; 2])>,
    /// For each vertex, what its sites are worth to White, less what they are worth to Black, less what has flowed out.
    excess: [i32; MOST_VERTICES],
    /// What can still flow from one vertex to another, and the vertices to which any can.
    capacity: Vec<[i32; MOST_VERTICES]>,
    reachable: [Vertices; MOST_VERTICES],
    /// The vertices whose excess is negative, and those that the current pass has visited.
    sinks: Vertices,
    seen: Vertices,
    /// The edges and the visits so far.
    pub effort: u64,
}

impl Network {
    /// `None` if the piece has only one direction, or the board too many lines.
    pub fn new(field: &Field) -> Option<Self> {
        let first = field.first_lines();
        let vertices = field.members.len() - first;
        let vertex = |line: &LineId| (line.index() - first) as u8;
        (field.directions.len() >= 2
            && vertices <= MOST_VERTICES
            && field.sites.len() <= MOST_SITES)
            .then(|| Self {
                ends: field
                    .lines
                    .iter()
                    .map(|lines| [1, 2].map(|back| vertex(&lines[lines.len() - back])))
                    .collect(),
                edges: Vec::new(),
                excess: [0; MOST_VERTICES],
                capacity: vec![[0; MOST_VERTICES]; vertices],
                reachable: [0; MOST_VERTICES],
                sinks: 0,
                seen: 0,
                effort: 0,
            })
    }

    /// Whether the armies are shown not to have `size` sites each. They have some `room` now, on which they `can_stand`.
    ///
    /// It keeps one division that favours White and one that favours Black, and weighs the armies so that those two tie.
    /// The best division by those weights then takes the place of one of them.
    pub fn refutes(&mut self, size: u32, room: [u32; 2], can_stand: &[[bool; 2]]) -> bool {
        self.edges.clear();
        let sites = self.ends.iter().copied().zip(can_stand.iter().copied());
        self.edges.extend(sites.filter(|&(_, armies)| armies != [false; 2]));
        self.effort += can_stand.len() as u64 / 4;

        let size = size as i32;
        let mut for_white = [room[0] as i32, 0];
        let mut for_black = [0, room[1] as i32];
        for _ in 0..ATTEMPTS {
            let p = for_black[1] - for_white[1];
            let q = for_white[0] - for_black[0];
            // If a mixture of the two is large enough, no weights can refute the size.
            if p * for_white[0] + q * for_white[1] >= (p + q) * size {
                return false;
            }
            let weight_of_white = WHOLE * p / (p + q);
            let Some(best) = self.best_division([weight_of_white, WHOLE - weight_of_white], size)
            else {
                return true;
            };
            match best {
                [white, black] if white >= size && black < size => for_white = best,
                [white, black] if black >= size && white < size => for_black = best,
                _ => return false,
            }
        }
        false
    }

    /// The armies of the division that is worth most by some `weights`. `None` if that is less than a `size` is worth.
    fn best_division(&mut self, weights: [i32; 2], size: i32) -> Option<Armies> {
        self.lay_out(weights);
        let vertices = self.capacity.len();
        let of_black: i32 =
            self.edges.iter().map(|(_, [_, black])| 2 * weights[1] * i32::from(*black)).sum();
        // Twice the worth of any division is at most this, since each edge has two ends.
        let mut bound =
            of_black + self.excess[..vertices].iter().map(|&excess| excess.max(0)).sum::<i32>();

        let mut has_flowed = true;
        while std::mem::take(&mut has_flowed) {
            self.seen = 0;
            for source in 0..vertices {
                if self.excess[source] > 0 && self.seen >> source & 1 == 0 {
                    let flow = self.push(source, self.excess[source]);
                    self.excess[source] -= flow;
                    bound -= flow;
                    has_flowed |= flow > 0;
                }
                if bound < 2 * WHOLE * size {
                    return None;
                }
            }
        }

        // White has the lines that the flow can still reach.
        let mut armies = [0; 2];
        for &(ends, [white, black]) in &self.edges {
            let is_white = ends.map(|end| self.seen >> end & 1 == 1);
            armies[0] += i32::from(white && is_white == [true; 2]);
            armies[1] += i32::from(black && is_white == [false; 2]);
        }
        Some(armies)
    }

    /// Starts with no flow.
    fn lay_out(&mut self, [p, q]: [i32; 2]) {
        let Self { edges, excess, capacity, reachable, .. } = self;
        excess[..capacity.len()].fill(0);
        reachable[..capacity.len()].fill(0);
        for &(ends, [white, black]) in &*edges {
            let [a, b] = ends.map(usize::from);
            let worth = [p * i32::from(white), q * i32::from(black)];
            // Where edges are joined, two lines can cross twice.
            let earlier = if reachable[a] >> b & 1 == 1 { capacity[a][b] } else { 0 };
            for (from, to) in [(a, b), (b, a)] {
                excess[from] += worth[0] - worth[1];
                capacity[from][to] = earlier + worth[0] + worth[1];
                reachable[from] |= 1 << to;
            }
        }
        let negative = (0..capacity.len()).filter(|&vertex| excess[vertex] < 0);
        self.sinks = negative.fold(0, |sinks, vertex| sinks | 1 << vertex);
        self.effort += edges.len() as u64;
    }

    /// Sends up to some `amount` from a vertex to the sinks, depth first, and returns how much has arrived.
    fn push(&mut self, from: usize, amount: i32) -> i32 {
        self.effort += 2;
        let mut left = amount;
        if self.sinks >> from & 1 == 1 {
            let kept = left.min(-self.excess[from]);
            self.excess[from] += kept;
            left -= kept;
            if left == 0 {
                return amount;
            }
            self.sinks &= !(1 << from);
        }

        self.seen |= 1 << from;
        let mut untried = self.reachable[from];
        while left > 0 && untried & !self.seen != 0 {
            let open = untried & !self.seen;
            let to = if open & self.sinks == 0 { open } else { open & self.sinks }.trailing_zeros()
                as usize;
            untried &= !(1 << to);
            let sent = self.push(to, left.min(self.capacity[from][to]));
            left -= sent;
            self.capacity[from][to] -= sent;
            self.capacity[to][from] += sent;
            if self.capacity[from][to] == 0 {
                self.reachable[from] &= !(1 << to);
            }
            if sent > 0 {
                self.reachable[to] |= 1 << from;
            }
        }
        if left == 0 {
            // It may have room for more.
            self.seen &= !(1 << from);
        }
        amount - left
    }
}
