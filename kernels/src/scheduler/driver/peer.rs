//! Work stealing between processes, over any way of passing messages in order.
//!
//! A rank with an idle thread asks another at random. If that one owns a search, it lends the last
//! waiting subtrees. If it has only borrowed some, it sends their end to the thief, and has the owner
//! make that a loan of its own. So every loan is between the owner and one borrower, who explores it
//! with the same driver and returns what is left: normally just a count of nodes.

use super::journal::{Journal, Listed};
use super::ledger::{Ledger, Part, Path};
use super::open::{AnySearch, Open, Subtree};
use super::{Tree, decode};
use crate::random::Stream;
use crate::simd::Level;
use crate::{Monitor, Query, TreeWork};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

/// A loan that no thread has started by then goes back, so that it cannot hold up its search.
const LONGEST_WAIT: Duration = Duration::from_millis(100);
/// Loans come in bursts, so more are expected for this long after each.
const BURST: Duration = Duration::from_millis(30);

/// What one [`Peer`] says to another.
#[derive(Debug, Serialize, Deserialize)]
pub struct PeerMessage(Message);

impl PeerMessage {
    /// The answer of a rank that has no [`Peer`].
    pub fn refusal() -> PeerMessage {
        PeerMessage(Message::Refusal)
    }
}

#[derive(Debug, Serialize, Deserialize)]
enum Message {
    /// Answered by a `Refusal`, or else by `Subtrees` and their `Terms`, in either order.
    Request,
    Refusal,
    Subtrees(Vec<u8>),
    /// From the owner of the search.
    Terms(Terms),
    /// The borrower has sent the end of a loan to the rank that asked it.
    End {
        id: u64,
        thief: usize,
    },
    Recall {
        id: u64,
    },
    /// The last word on every loan.
    Return {
        id: u64,
        parts: Vec<u8>,
    },
}

#[derive(Debug, Serialize, Deserialize)]
struct Terms {
    id: u64,
    query: Vec<u8>,
    /// The [`Tree::layout`] that the subtrees refer to.
    layout: u128,
    limit: u64,
}

/// The query of the last loan. The next is likely to be of the same piece, whose preparation can
/// take longer than a loan waits. So that goes on until the piece is given up.
struct Prepared {
    bytes: Vec<u8>,
    query: Query<'static>,
    preparing: Monitor,
}

/// What has so far come in answer to this rank's request.
#[derive(Default)]
struct Answer {
    parts: Option<Vec<u8>>,
    /// With their owner.
    terms: Option<(usize, Terms)>,
    is_recalled: bool,
}

struct Lent {
    from: Listed,
    path: Path,
    borrower: usize,
    is_recalled: bool,
}

struct Borrowed {
    parts: Vec<u8>,
    /// Set once a thread has built the tree.
    search: Arc<OnceLock<Arc<dyn AnySearch>>>,
    monitor: Monitor,
    since: Instant,
}

/// One rank's part in work stealing. Its calls return the messages to send, each with its receiver.
pub struct Peer {
    rank: usize,
    ranks: usize,
    pool: Arc<rayon::ThreadPool>,
    simd: Level,
    victims: Stream,
    /// Present while a request is out.
    answer: Option<Answer>,
    is_recalling: bool,
    is_stopped: bool,
    next_id: u64,
    lent: BTreeMap<u64, Lent>,
    /// By owner and id.
    borrowed: BTreeMap<(usize, u64), Borrowed>,
    prepared: Option<Prepared>,
    last_loan: Option<Instant>,
    outbox: Vec<(usize, PeerMessage)>,
}

impl Peer {
    /// Peer number `rank` of at least two `ranks`, which explores what it borrows on `pool`.
    pub fn new(rank: usize, ranks: usize, pool: Arc<rayon::ThreadPool>, simd: Level) -> Peer {
        Peer {
            rank,
            ranks,
            pool,
            simd,
            victims: Stream::keyed(&[rank as u64]),
            answer: None,
            is_recalling: false,
            is_stopped: false,
            next_id: 0,
            lent: BTreeMap::new(),
            borrowed: BTreeMap::new(),
            prepared: None,
            last_loan: None,
            outbox: Vec::new(),
        }
    }

    /// Answers a message. `journals` belong to the solves that this rank is running.
    pub fn receive(
        &mut self,
        sender: usize,
        message: PeerMessage,
        journals: &[Journal],
    ) -> Vec<(usize, PeerMessage)> {
        match message.0 {
            Message::Request => self.offer(sender, journals),
            other => self.handle(sender, other),
        }
        std::mem::take(&mut self.outbox)
    }

    fn handle(&mut self, sender: usize, message: Message) {
        match message {
            Message::Request | Message::Refusal => return self.answer = None,
            Message::Subtrees(parts) => self.answer.get_or_insert_default().parts = Some(parts),
            Message::Terms(terms) => {
                self.answer.get_or_insert_default().terms = Some((sender, terms))
            }
            Message::End { id, thief } => {
                let Lent { from, path, .. } = &self.lent[&id];
                self.lend(thief, from.clone(), from.search.place_end_of(path));
            }
            Message::Recall { id } => {
                if let Some(Answer {
                    terms: Some((owner, terms)),
                    is_recalled,
                    ..
                }) = &mut self.answer
                {
                    *is_recalled |= (*owner, terms.id) == (sender, id);
                }
                self.give_back((sender, id));
            }
            Message::Return { id, parts } => {
                let Lent { from, path, .. } = self.lent.remove(&id).expect("a loan returns once");
                from.search.take_back(&path, &parts);
            }
        }
        self.last_loan = Some(Instant::now());
        let is_complete = |answer: &mut Answer| answer.parts.is_some() && answer.terms.is_some();
        if let Some(Answer {
            parts: Some(parts),
            terms: Some((owner, terms)),
            is_recalled,
        }) = self.answer.take_if(is_complete)
        {
            let id = terms.id;
            if is_recalled || owner == self.rank {
                self.send(owner, Message::Return { id, parts });
            } else {
                let borrowed = self.start(terms, parts);
                self.borrowed.insert((owner, id), borrowed);
            }
        }
    }

    /// Returns finished loans and recalls useless ones. If `may_steal` and a thread has nothing to
    /// do, it asks for work. It should be called every few milliseconds.
    pub fn step(&mut self, journals: &[Journal], may_steal: bool) -> Vec<(usize, PeerMessage)> {
        let is_over = |loan: &Borrowed| match loan.search.get() {
            Some(search) => self.is_stopped || search.is_settled(),
            None => self.is_stopped || loan.since.elapsed() > LONGEST_WAIT,
        };
        let over = self.borrowed.iter().filter(|(_, loan)| is_over(loan));
        for key in Vec::from_iter(over.map(|(&key, _)| key)) {
            self.give_back(key);
        }
        let is_wanted_back =
            |loan: &Lent| !loan.is_recalled && (!self.may_lend() || loan.from.search.is_settled());
        let wanted_back = self.lent.iter().filter(|(_, loan)| is_wanted_back(loan));
        for id in Vec::from_iter(wanted_back.map(|(&id, _)| id)) {
            self.recall(id);
        }
        if may_steal && self.answer.is_none() && !self.is_stopped && self.has_idle_thread(journals)
        {
            let victim = (self.rank + 1 + self.victims.below(self.ranks - 1)) % self.ranks;
            self.answer = Some(Answer::default());
            self.send(victim, Message::Request);
        }
        std::mem::take(&mut self.outbox)
    }

    /// Has the next steps call in all loans. Returns whether all are back, and then lends again.
    pub fn recall_loans(&mut self) -> bool {
        self.is_recalling = !self.lent.is_empty();
        !self.is_recalling
    }

    /// Has the next steps return and recall all loans, for good.
    pub fn stop(&mut self) {
        self.is_stopped = true;
        if let Some(prepared) = self.prepared.take() {
            prepared.preparing.cancel();
        }
    }

    /// Whether it has no loan either way, and waits for no answer.
    pub fn is_quiet(&self) -> bool {
        self.answer.is_none() && self.lent.is_empty() && self.borrowed.is_empty()
    }

    /// Whether a message is likely to come at any moment.
    pub fn expects_message(&self) -> bool {
        self.answer.is_some()
            || self.is_recalling
            || self.last_loan.is_some_and(|last| last.elapsed() < BURST)
    }

    fn may_lend(&self) -> bool {
        !self.is_recalling && !self.is_stopped
    }

    fn has_idle_thread(&self, journals: &[Journal]) -> bool {
        let threads = self.pool.current_num_threads();
        // A solve that is between searches keeps one thread busy.
        let own = |journal: &Journal| match journal.open_searches().is_empty() {
            true => 1,
            false => journal.open_subtrees(),
        };
        let borrowed = |loan: &Borrowed| {
            (loan.search.get()).map_or(threads, |search| search.subtrees_at_hand())
        };
        let work = journals
            .iter()
            .map(own)
            .chain(self.borrowed.values().map(borrowed));
        work.sum::<usize>() < threads
    }

    fn offer(&mut self, thief: usize, journals: &[Journal]) {
        let own = journals.iter().flat_map(Journal::open_searches);
        let mut lendable = own.filter(|from| from.tree.is_some() && self.may_lend());
        if let Some(((path, parts), from)) =
            lendable.find_map(|from| Some((from.search.lend()?, from)))
        {
            self.send(thief, Message::Subtrees(parts));
            return self.lend(thief, from, path);
        }
        let end = |(&key, loan): (_, &Borrowed)| Some((key, loan.search.get()?.split_off()?));
        match self.borrowed.iter().find_map(end) {
            Some(((owner, id), parts)) => {
                self.send(thief, Message::Subtrees(parts));
                self.send(owner, Message::End { id, thief });
            }
            None => self.send(thief, Message::Refusal),
        }
    }

    fn lend(&mut self, borrower: usize, from: Listed, path: Path) {
        let (id, limit) = (self.next_id, from.search.limit());
        let (query, layout) = from
            .tree
            .clone()
            .expect("only a search with a query is lent");
        let query = query.to_vec();
        self.lent.insert(
            id,
            Lent {
                from,
                path,
                borrower,
                is_recalled: false,
            },
        );
        (self.next_id, self.last_loan) = (id + 1, Some(Instant::now()));
        self.send(
            borrower,
            Message::Terms(Terms {
                id,
                query,
                layout,
                limit,
            }),
        );
        if !self.may_lend() {
            // At once, or the borrower might pass some of it on again.
            self.recall(id);
        }
    }

    fn recall(&mut self, id: u64) {
        if let Some(loan) = self.lent.get_mut(&id) {
            loan.is_recalled = true;
            let borrower = loan.borrower;
            self.send(borrower, Message::Recall { id });
        }
    }

    /// The query that `bytes` hold, with what was prepared for the last one if that had the same piece.
    fn prepare(&mut self, bytes: Vec<u8>) -> &Prepared {
        let prepared = match self.prepared.take() {
            Some(last) if last.bytes == bytes => last,
            last => {
                let mut query: Query = decode(&bytes).expect("every rank runs the same release");
                let preparing = match last {
                    Some(last) if query.share_piece_with(&last.query) => last.preparing,
                    _ => {
                        last.inspect(|last| last.preparing.cancel());
                        Monitor::default()
                    }
                };
                Prepared {
                    bytes,
                    query,
                    preparing,
                }
            }
        };
        self.prepared.insert(prepared)
    }

    fn start(&mut self, terms: Terms, parts: Vec<u8>) -> Borrowed {
        let prepared = self.prepare(terms.query);
        let (query, preparing) = (prepared.query.clone(), prepared.preparing.clone());
        let loan = Borrowed {
            parts,
            search: Arc::default(),
            monitor: Monitor::default(),
            since: Instant::now(),
        };
        let (simd, monitor) = (self.simd, loan.monitor.clone());
        let work = Explore {
            parts: loan.parts.clone(),
            layout: terms.layout,
            limit: terms.limit,
            search: loan.search.clone(),
            monitor: monitor.clone(),
        };
        self.pool.spawn(move || {
            if !monitor.is_cancelled() {
                query.with_tree(simd, &preparing, work);
            }
        });
        loan
    }

    /// Returns a loan as it stands, without waiting for its threads. A recall may come too late.
    fn give_back(&mut self, (owner, id): (usize, u64)) {
        if let Some(loan) = self.borrowed.remove(&(owner, id)) {
            loan.monitor.cancel();
            let parts = loan.search.get().map_or(loan.parts, |search| {
                search.parts().expect("a borrower lends nothing")
            });
            self.send(owner, Message::Return { id, parts });
        }
    }

    fn send(&mut self, rank: usize, message: Message) {
        match rank == self.rank {
            true => self.handle(rank, message),
            false => self.outbox.push((rank, PeerMessage(message))),
        }
    }
}

struct Explore {
    parts: Vec<u8>,
    layout: u128,
    limit: u64,
    search: Arc<OnceLock<Arc<dyn AnySearch>>>,
    monitor: Monitor,
}

impl TreeWork for Explore {
    type Output = ();

    fn run<T: Tree>(self, tree: &T, _root: T::Node) {
        // In another tree, the subtrees could be refuted falsely. The loan then goes back untouched.
        if tree.layout() != self.layout {
            return;
        }
        let parts: Vec<Part<Subtree<T::Node>, T::Found>> =
            decode(&self.parts).expect("every rank runs the same release");
        let open = Arc::new(Open::new(Ledger::new(self.limit, parts)));
        self.search.get_or_init(|| open.clone());
        open.explore(tree, &self.monitor);
    }
}
