//! Searches the text of a whole file.

use memchr::memmem;

/// Like `str::contains`, but several times quicker on a long text.
pub fn contains(text: &str, word: &str) -> bool {
    memmem::find(text.as_bytes(), word.as_bytes()).is_some()
}
