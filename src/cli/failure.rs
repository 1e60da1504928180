//! Turns a command's error into a message and an exit status.

use crate::fault::{Fault, Faulty};
use std::fmt::Display;
use std::io::{self, Write};

/// Why a command ended early. `?` makes one from any [`Faulty`] error.
#[derive(Debug)]
pub enum Failure {
    /// Something to tell the user.
    Error(Fault, String),
    /// Whoever read standard output has seen enough, as `head` does.
    OutputClosed,
}

impl Failure {
    pub(super) fn new(fault: Fault, message: impl Display) -> Failure {
        Failure::Error(fault, message.to_string())
    }

    /// Bad usage or input.
    pub fn usage(message: impl Display) -> Failure {
        Failure::new(Fault::Usage, message)
    }

    /// A signal stopped a command that has so many of its `total` results left to prove.
    pub(super) fn interrupted(unsolved: usize, total: usize) -> Failure {
        let message = format!("interrupted, with {unsolved} of {total} unsolved");
        Failure::new(Fault::Resumable, message)
    }

    /// Prints the message, and gives the exit status.
    pub(super) fn report(self) -> u8 {
        let Failure::Error(fault, message) = self else {
            return 0;
        };
        let heading = if fault == Fault::Resumable {
            "incomplete"
        } else {
            "error"
        };
        // If standard error is closed too, the status is all that can be said.
        let _ = writeln!(io::stderr(), "{heading}: {message}");
        fault as u8
    }
}

impl<E: Faulty> From<E> for Failure {
    fn from(error: E) -> Failure {
        // A bare I/O error comes from standard output: errors about files carry their path.
        match (&error as &dyn std::error::Error).downcast_ref::<io::Error>() {
            Some(cause) if cause.kind() == io::ErrorKind::BrokenPipe => Failure::OutputClosed,
            Some(cause) => Failure::new(
                error.fault(),
                format!("cannot write to standard output: {cause}"),
            ),
            None => Failure::new(error.fault(), error),
        }
    }
}
