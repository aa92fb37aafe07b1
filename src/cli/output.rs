//! Standard output, on which a broken pipe (as with `head`) is not an error.

use std::io::{self, BufWriter, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use anstream::{AutoStream, ColorChoice};

static COLORS: LazyLock<ColorChoice> = LazyLock::new(|| AutoStream::choice(&io::stdout()));
static IS_CLOSED: AtomicBool = AtomicBool::new(false);

struct Forgiving<W>(W);

/// Buffered standard output. Colours are kept only in a terminal, and only if `NO_COLOR` is unset.
pub fn open() -> impl Write {
    let buffered: Box<dyn Write> = Box::new(BufWriter::with_capacity(64 << 10, Forgiving(io::stdout().lock())));
    BufWriter::new(AutoStream::new(buffered, *COLORS))
}

pub fn has_color() -> bool {
    *COLORS != ColorChoice::Never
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
