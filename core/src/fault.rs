//! Whose fault an error is, which decides the exit status.

/// The kinds of error that scripts can tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fault {
    /// The work failed: exit status 1.
    Failed = 1,
    /// Bad usage or input: exit status 2.
    Usage = 2,
    /// The work stopped early and can be resumed: exit status 75.
    Resumable = 75,
}

/// An error that knows its [`Fault`]. Its `Display` is the whole message: file, place and cause.
pub trait Faulty: std::error::Error + Send + Sync + 'static {
    /// The kind of this error.
    fn fault(&self) -> Fault;
}

impl Faulty for stroop_kernels::GraphTooLarge {
    fn fault(&self) -> Fault {
        Fault::Usage
    }
}

impl Faulty for stroop_kernels::BadNetwork {
    fn fault(&self) -> Fault {
        Fault::Usage
    }
}

impl Faulty for std::io::Error {
    fn fault(&self) -> Fault {
        Fault::Failed
    }
}
