//! Random networks with the names and weights that users give them.

use stroop::kernels::random::Stream;

pub struct Random(pub Stream);

impl Random {
    /// Keyed by the style's name, so that a new style changes no other's tables.
    pub fn new(style: &str, index: usize) -> Random {
        let key: Vec<_> = style.bytes().map(u64::from).chain([index as u64]).collect();
        Random(Stream::keyed(&key))
    }

    pub fn between(&mut self, least: usize, most: usize) -> usize {
        least + self.0.below(most - least + 1)
    }

    pub fn chance(&mut self, probability: f64) -> bool {
        self.0.unit() < probability
    }

    pub fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.0.below(choices.len())]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Names {
    Words,
    Phrases,
    HeadingWords,
    Series,
    SameWords,
    FromZero,
    FromOne,
    DisjointNumbers,
}
use Names::*;

pub const ANY: &[Names] = &[
    Words,
    Phrases,
    HeadingWords,
    Series,
    SameWords,
    FromZero,
    FromOne,
    DisjointNumbers,
];
pub const WORDS: &[Names] = &[Words, Phrases, HeadingWords, Series];
pub const DISJOINT: &[Names] = &[Words, HeadingWords, Series, DisjointNumbers];
pub const NUMBERS: &[Names] = &[FromZero, FromOne, DisjointNumbers];

const PLAIN: [&str; 2] = [
    "color,word,shape,location,pitch,digit,size,motion,tone,face,odor,texture,letter,arrow",
    "speech,keypress,gaze,pedal,reach,grasp,nod,point,saccade,lever,tap,step,blink,lick",
];
const PHRASES: [&str; 2] = [
    "ink color,printed word,Apis mellifera,high tone,cue 1,cue 2,left visual field,red light",
    "left hand,right hand,Salix alba,eye movement,key 1,key 2,say it aloud,foot pedal",
];
// No input is named by a whole heading, because a first task `source,target` is a header to any reader.
const HEADINGS: [&str; 2] = [
    "Source memory,input device,stimulus onset,from left,Input 1,target word,weight cue",
    "Output lever,target,response time,Target detection,Source recall,to right,output,weight,hidden",
];

fn names(
    random: &mut Random,
    kind: Names,
    side: usize,
    count: usize,
    before: usize,
) -> Vec<String> {
    let numbered = |prefix: &str, first: usize| {
        (first..first + count)
            .map(|n| format!("{prefix}{n}"))
            .collect()
    };
    let pool = match kind {
        Words => PLAIN[side],
        SameWords => PLAIN[0],
        Phrases => PHRASES[side],
        HeadingWords => HEADINGS[side],
        Series => {
            return numbered(
                random.pick(&[["S", "in", "cue_"], ["R", "out", "V"]][side]),
                1,
            );
        }
        FromZero => return numbered("", 0),
        FromOne => return numbered("", 1),
        DisjointNumbers => return numbered("", before),
    };
    let mut words: Vec<_> = pool.split(',').collect();
    if kind != SameWords {
        random.0.shuffle(&mut words);
    }
    if pool != PLAIN[side] && kind != SameWords {
        words.truncate(random.between(1, words.len()));
        words.extend(PLAIN[side].split(','));
    }
    let mut names: Vec<_> = (0..count)
        .map(|at| match at / words.len() {
            0 => words[at].to_string(),
            round => format!("{}_{}", words[at % words.len()], round + 1),
        })
        .collect();
    if kind != SameWords {
        random.0.shuffle(&mut names);
    }
    names
}

#[derive(Clone, Copy, PartialEq)]
pub enum Weights {
    Binary,
    Counts,
    Decimals,
    Signed,
    SignedCounts,
}
use Weights::*;

pub const ALL: &[Weights] = &[
    Binary,
    Binary,
    Binary,
    Counts,
    Counts,
    Decimals,
    Signed,
    SignedCounts,
];
pub const WEIGHTED: &[Weights] = &[Counts, Decimals, Signed, SignedCounts];

pub struct Drawn {
    pub names: Names,
    pub inputs: Vec<String>,
    pub outputs: Vec<String>,
    pub rows: Vec<Vec<f64>>,
}

pub fn draw(random: &mut Random, kinds: &[Names], weights: &[Weights]) -> Drawn {
    let (kind, weights) = (random.pick(kinds), random.pick(weights));
    let most = random.pick(&[4, 4, 7, 7, 7, 14, 14, 14, 14, 40]);
    let height = random.between(2, most);
    let width = if random.chance(0.3) {
        height
    } else {
        random.between(2, most)
    };
    let density = random.pick(&[0.1, 0.2, 0.3, 0.3, 0.5, 0.5, 0.7, 0.9, 1.0]);
    let largest = random.pick(&[3, 9, 60]);
    let mut entry = || {
        let sign = if matches!(weights, Signed | SignedCounts) {
            random.pick(&[-1.0, 1.0])
        } else {
            1.0
        };
        match weights {
            _ if !random.chance(density) => 0.0,
            Binary => 1.0,
            Counts | SignedCounts => sign * random.between(1, largest) as f64,
            Decimals | Signed => sign * random.between(1, 150) as f64 / 100.0,
        }
    };
    let rows = (0..height)
        .map(|_| (0..width).map(|_| entry()).collect())
        .collect();
    let first = random.pick(&[0, 1, 101]);
    let second = random.pick(&[first + height, 201]);
    let inputs = names(random, kind, 0, height, first);
    let outputs = names(random, kind, 1, width, second);
    let drawn = Drawn {
        names: kind,
        inputs,
        outputs,
        rows,
    };
    if drawn.entries(false).len() < 2 {
        draw(random, kinds, &[weights])
    } else {
        drawn
    }
}

impl Drawn {
    /// Rows, columns and weights, row by row.
    pub fn entries(&self, with_zeros: bool) -> Vec<(usize, usize, f64)> {
        let places =
            (0..self.inputs.len()).flat_map(|i| (0..self.outputs.len()).map(move |o| (i, o)));
        let entries = places.map(|(i, o)| (i, o, self.rows[i][o]));
        entries
            .filter(|entry| with_zeros || entry.2 != 0.0)
            .collect()
    }

    pub fn columns(&self) -> Vec<Vec<f64>> {
        (0..self.outputs.len())
            .map(|o| self.rows.iter().map(|row| row[o]).collect())
            .collect()
    }

    pub fn all(&self, holds: impl Fn(f64) -> bool) -> bool {
        self.rows.iter().flatten().all(|&weight| holds(weight))
    }

    /// As people name things for a tool that splits at spaces and does not quote.
    pub fn remove_spaces(&mut self) {
        for name in self.inputs.iter_mut().chain(&mut self.outputs) {
            *name = name.replace(' ', "_");
        }
    }
}
