//! Standard output, on which a reader that has had enough, such as `head`, is no error.

use std::io::{self, BufWriter, Write};
use std::sync::atomic::{AtomicBool, Ordering};

static IS_CLOSED: AtomicBool = AtomicBool::new(false);

struct Forgiving<W>(W);

/// It has colours only in a terminal, and without `NO_COLOR`.
pub fn open() -> impl Write {
    BufWriter::new(Forgiving(anstream::stdout().lock()))
}

pub fn is_closed() -> bool {
    IS_CLOSED.load(Ordering::Relaxed)
}

impl<W: Write> Write for Forgiving<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        forgiven(self.0.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        forgiven(self.0.flush())
    }
}

fn forgiven(result: io::Result<()>) -> io::Result<()> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {
            IS_CLOSED.store(true, Ordering::Relaxed);
            Ok(())
        }
        other => other,
    }
}
