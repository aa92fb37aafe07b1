//! Finds the name that a misspelt one was meant to be.

/// Whether two names are at most one edit apart, ignoring case. A transposition is one edit.
pub fn is_slip(name: &str, meant: &str) -> bool {
    strsim::osa_distance(&name.to_lowercase(), &meant.to_lowercase()) <= 1
}

/// The other candidate at the least edit distance, ignoring case, if that is at most 2 (1 for a short name).
pub fn nearest<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    /// Comparing takes time in proportion to the product of the lengths.
    const MAX_BYTES: usize = 200;
    let (lower, most) = (name.to_lowercase(), name.len().div_ceil(6).min(2));
    let alike = candidates.into_iter().filter(|it| *it != name && it.len().abs_diff(name.len()) <= most);
    let short = alike.filter(|it| it.len() <= MAX_BYTES);
    let distances = short.map(|it| (strsim::osa_distance(&lower, &it.to_lowercase()), it));
    distances.filter(|&(distance, _)| distance <= most).min().map(|(_, nearest)| nearest)
}

/// Like [`nearest`], among the fields of a schema. There `line4` is no slip for `line1`, but a field of its own.
pub fn nearest_field<'a>(name: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    fn number(name: &str) -> &str {
        &name[name.trim_end_matches(|it: char| it.is_ascii_digit()).len()..]
    }
    let has_other_number = |other: &str| ![number(name), ""].contains(&number(other)) && !number(name).is_empty();
    nearest(name, candidates.into_iter().filter(|it| !has_other_number(it)))
}
