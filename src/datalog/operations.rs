//! What each function of the language computes, for both back ends. A truth is 0 or 1, and a set is its handle.

use std::cell::RefCell;
use std::cmp::Ordering;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::compiler::functions::{Function, SIGNATURES};
use super::compiler::types::NO_VALUE;
use super::set::Set;
use super::symbols::Symbols;
use crate::limits;

/// Bounds what one call can allocate.
const MAX_TEXT_BYTES: usize = 64 << 20;

/// The implementation of a function. It always gets three operands, and ignores any past its arity.
pub type Operation = fn(&Symbols<'_>, [u32; 3]) -> u32;

thread_local! {
    static PATTERNS: RefCell<FxHashMap<String, Regex>> = RefCell::default();
}

/// Calls the function at index `FUNCTION` of `SIGNATURES`, with the dispatch done at compile time.
#[inline(always)]
pub fn apply<const FUNCTION: usize>(symbols: &Symbols<'_>, operands: [u32; 3]) -> u32 {
    (const { operation(SIGNATURES[FUNCTION].function) })(symbols, operands)
}

pub const fn operation(function: Function) -> Operation {
    match function {
        Function::Or => |_, [a, b, _]| a | b,
        Function::And => |_, [a, b, _]| a & b,
        Function::Not => |_, [a, ..]| 1 - a,
        Function::Equal => |_, [a, b, _]| (a == b && a != NO_VALUE).into(),
        Function::Unequal => |_, [a, b, _]| (a != b && a != NO_VALUE && b != NO_VALUE).into(),
        Function::Less => |symbols, cells| compare(symbols, cells, Ordering::is_lt),
        Function::AtMost => |symbols, cells| compare(symbols, cells, Ordering::is_le),
        Function::Greater => |symbols, cells| compare(symbols, cells, Ordering::is_gt),
        Function::AtLeast => |symbols, cells| compare(symbols, cells, Ordering::is_ge),

        Function::Add => |symbols, cells| compute(symbols, cells, |a, b| Some(a.saturating_add(b))),
        Function::Subtract => |symbols, cells| compute(symbols, cells, |a, b| Some(a.saturating_sub(b))),
        Function::Multiply => |symbols, cells| compute(symbols, cells, |a, b| Some(a.saturating_mul(b))),
        Function::Divide => |symbols, cells| compute(symbols, cells, |a, b| (b != 0).then(|| a.saturating_div(b))),
        Function::Remainder => |symbols, cells| compute(symbols, cells, |a, b| (b != 0).then(|| a.wrapping_rem(b))),

        Function::StartsWith => |symbols, cells| test(symbols, cells, |text, start| text.starts_with(start)),
        Function::EndsWith => |symbols, cells| test(symbols, cells, |text, end| text.ends_with(end)),
        Function::Contains => |symbols, cells| test(symbols, cells, |text, part| text.contains(part)),
        Function::Matches => |symbols, cells| test(symbols, cells, |text, it| with_pattern(it, |it| it.is_match(text))),
        Function::Capture => |symbols, cells| capture(symbols, cells).unwrap_or(NO_VALUE),
        Function::Replace => |symbols, cells| replace(symbols, cells).unwrap_or(NO_VALUE),
        Function::Concat => |symbols, [a, b, _]| {
            symbols.text(b).map_or(NO_VALUE, |end| convert(symbols, a, |start| [start, &end].concat()))
        },
        Function::After => |symbols, cells| after(symbols, cells).unwrap_or(NO_VALUE),
        Function::Lower => |symbols, [text, ..]| convert(symbols, text, str::to_lowercase),
        Function::Upper => |symbols, [text, ..]| convert(symbols, text, str::to_uppercase),
        Function::Trim => |symbols, [text, ..]| convert(symbols, text, |text| text.trim().to_owned()),
        Function::Length => |symbols, [text, ..]| measure(symbols, text, |text| text.chars().count().try_into().ok()),
        Function::Distance => |symbols, cells| distance(symbols, cells).unwrap_or(NO_VALUE),
        Function::ToNumber => |symbols, [text, ..]| measure(symbols, text, |text| text.trim().parse().ok()),
        Function::ToText => {
            |symbols, [a, ..]| symbols.number(a).map_or(NO_VALUE, |it| symbols.of_text(&it.to_string()))
        }
        Function::Key => |symbols, cells| if cells.contains(&NO_VALUE) { NO_VALUE } else { symbols.of_key(cells) },

        Function::Nothing => |_, _| Set::nothing().0,
        Function::Everything => |_, _| Set::everything().0,
        Function::Only => |_, [element, ..]| if element == NO_VALUE { Set::nothing().0 } else { Set::only(element).0 },
        Function::Union => |_, [a, b, _]| (Set(a) | Set(b)).0,
        Function::Intersection => |_, [a, b, _]| (Set(a) & Set(b)).0,
        Function::Difference => |_, [a, b, _]| (Set(a) - Set(b)).0,
        Function::Some => |_, [set, ..]| Set(set).some().into(),
        Function::Has => |_, [set, element, _]| Set(set).has(element).into(),
        Function::Weak => |_, _| Set::weak().0,
        Function::When => |_, [decision, outcome, _]| Set::when(decision, outcome).0,
        Function::Scenarios => |_, [set, ..]| Set(set).scenarios().0,
        Function::Forget => |_, [set, decisions, _]| Set(set).forget(Set(decisions)).0,
        Function::ForgetAll => |_, [set, ..]| Set(set).forget_all().0,
    }
}

#[inline]
fn compare(symbols: &Symbols<'_>, [a, b, _]: [u32; 3], is_wanted: fn(Ordering) -> bool) -> u32 {
    symbols.number(a).zip(symbols.number(b)).is_some_and(|(a, b)| is_wanted(a.cmp(&b))).into()
}

fn compute(symbols: &Symbols<'_>, [a, b, _]: [u32; 3], formula: fn(i64, i64) -> Option<i64>) -> u32 {
    let result = symbols.number(a).zip(symbols.number(b)).and_then(|(a, b)| formula(a, b));
    result.map_or(NO_VALUE, |number| symbols.of_number(number))
}

fn test(symbols: &Symbols<'_>, [a, b, _]: [u32; 3], holds: fn(&str, &str) -> bool) -> u32 {
    symbols.text(a).zip(symbols.text(b)).is_some_and(|(a, b)| holds(&a, &b)).into()
}

fn measure(symbols: &Symbols<'_>, text: u32, number: fn(&str) -> Option<i64>) -> u32 {
    symbols.text(text).and_then(|text| number(&text)).map_or(NO_VALUE, |number| symbols.of_number(number))
}

fn convert(symbols: &Symbols<'_>, text: u32, change: impl Fn(&str) -> String) -> u32 {
    symbols.text(text).map_or(NO_VALUE, |text| symbols.of_text(&bounded(change(&text))))
}

fn distance(symbols: &Symbols<'_>, [one, other, _]: [u32; 3]) -> Option<u32> {
    let [one, other] = [one, other].map(|cell| symbols.text(cell).filter(|text| text.len() <= 1_000));
    Some(strsim::osa_distance(&one?, &other?) as u32)
}

fn after(symbols: &Symbols<'_>, [text, start, _]: [u32; 3]) -> Option<u32> {
    Some(symbols.of_text(symbols.text(text)?.strip_prefix(&*symbols.text(start)?)?))
}

fn capture(symbols: &Symbols<'_>, [text, pattern, _]: [u32; 3]) -> Option<u32> {
    let text = symbols.text(text)?;
    let groups = with_pattern(&symbols.text(pattern)?, |pattern| pattern.captures(&text))?;
    Some(symbols.of_text(groups.get(usize::from(groups.len() > 1))?.as_str()))
}

fn replace(symbols: &Symbols<'_>, [text, pattern, with]: [u32; 3]) -> Option<u32> {
    let (text, with, mut result, mut done) = (symbols.text(text)?, symbols.text(with)?, String::new(), 0);
    with_pattern(&symbols.text(pattern)?, |pattern| {
        for groups in pattern.captures_iter(&text) {
            result += &text[done..groups.get_match().start()];
            groups.expand(&with, &mut result);
            (result, done) = (bounded(std::mem::take(&mut result)), groups.get_match().end());
        }
    });
    Some(symbols.of_text(&(result + &text[done..])))
}

fn bounded(text: String) -> String {
    limits::require(text.len() <= MAX_TEXT_BYTES, "64 MiB in one text");
    text
}

fn with_pattern<T>(pattern: &str, work: impl FnOnce(&Regex) -> T) -> T {
    PATTERNS.with_borrow_mut(|known| {
        if !known.contains_key(pattern) {
            known.insert(pattern.to_owned(), Regex::new(pattern).expect("it was checked when the rules were loaded"));
        }
        work(&known[pattern])
    })
}
