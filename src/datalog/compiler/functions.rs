//! The functions and operators of the language, with their types and their documentation.

use serde::{Deserialize, Serialize};

/// The type of a parameter or a result in a function's signature.
#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Number,
    Text,
    /// A regular expression, which is a constant or a parameter.
    Pattern,
    Truth,
    Key,
    Decision,
    Decisions,
    /// A type variable: any type, but the same throughout one call.
    Same,
    /// Like `Same`, but only a number or an id.
    Ordered,
    /// A set whose elements have the type `Same`.
    SetOfSame,
    /// A set with no element type, which is either everything or empty in each scenario.
    Scenarios,
    Any,
}

pub struct Signature {
    pub function: Function,
    pub name: &'static str,
    pub parameters: &'static [(&'static str, Sort)],
    pub result: Sort,
    pub docs: &'static str,
}

macro_rules! functions {
    ($($function:ident $name:literal ($($parameter:ident: $sort:ident),*) -> $result:ident $docs:literal)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        pub enum Function { $($function),* }

        /// All signatures. Of several overloads, the first whose types fit is chosen.
        pub const SIGNATURES: &[Signature] = &[$(Signature {
            function: Function::$function,
            name: $name,
            parameters: &[$((stringify!($parameter), Sort::$sort)),*],
            result: Sort::$result,
            docs: $docs,
        }),*];
    };
}

functions! {
    Or "||" (a: Truth, b: Truth) -> Truth "Either holds."
    And "&&" (a: Truth, b: Truth) -> Truth "Both hold."
    Not "!" (a: Truth) -> Truth "It does not hold."
    Equal "==" (a: Same, b: Same) -> Truth "They are equal."
    Unequal "!=" (a: Same, b: Same) -> Truth "They differ."
    Less "<" (a: Ordered, b: Ordered) -> Truth "`a` is less. Nodes and elements compare in document order."
    AtMost "<=" (a: Ordered, b: Ordered) -> Truth "`a` is less or equal."
    Greater ">" (a: Ordered, b: Ordered) -> Truth "`a` is greater."
    AtLeast ">=" (a: Ordered, b: Ordered) -> Truth "`a` is greater or equal."

    Add "+" (a: Number, b: Number) -> Number
        "The sum. Numbers have a sign and 64 bits, and results stop at those bounds."
    Subtract "-" (a: Number, b: Number) -> Number "The difference. `-a` is `0 - a`."
    Multiply "*" (a: Number, b: Number) -> Number "The product."
    Divide "/" (a: Number, b: Number) -> Number "The quotient, rounded towards 0. It has no value if `b` is 0."
    Remainder "%" (a: Number, b: Number) -> Number "What that division leaves."

    StartsWith "starts_with" (text: Text, start: Text) -> Truth "The text starts so."
    EndsWith "ends_with" (text: Text, end: Text) -> Truth "The text ends so."
    Contains "contains" (text: Text, part: Text) -> Truth "The part stands somewhere in the text."
    Matches "matches" (text: Text, pattern: Pattern) -> Truth
        "Some part of the text matches. `^` and `$` anchor it, and `(?i)` ignores letter case."
    Capture "capture" (text: Text, pattern: Pattern) -> Text
        "The first group of the first match, or all of that match if the pattern has no group. It has no value \
         without a match."
    Replace "replace" (text: Text, pattern: Pattern, with: Text) -> Text
        "The text with each match replaced. `${1}` in `with` stands for the first group."
    Concat "concat" (a: Text, b: Text) -> Text "One text after the other. It also takes more than two."
    After "after" (text: Text, start: Text) -> Text
        "The text without that start. It has no value if it starts otherwise."
    Lower "lower" (text: Text) -> Text "The text in lower case."
    Upper "upper" (text: Text) -> Text "The text in upper case."
    Trim "trim" (text: Text) -> Text "The text without white space at its ends."
    Length "length" (text: Text) -> Number "The number of its characters."
    Distance "distance" (a: Text, b: Text) -> Number
        "How many characters must be added, removed, replaced or swapped to make one text of the other. It has no \
         value if either has over 1,000 bytes."
    ToNumber "number" (text: Text) -> Number "The whole number that the text spells. It has no value if it spells none."
    ToText "text" (number: Number) -> Text "The number in decimal digits."
    Key "key" (a: Any, b: Any) -> Key
        "One value that stands for both, such as for an element of a set. It also takes more than two."

    Nothing "nothing" () -> Scenarios "The empty set."
    Everything "everything" () -> Scenarios "The set of all values, in every scenario."
    Only "only" (element: Same) -> SetOfSame "The set of this one element."
    Union "|" (a: SetOfSame, b: SetOfSame) -> SetOfSame "The union. A lattice joins its sets in this way."
    Intersection "&" (a: SetOfSame, b: SetOfSame) -> SetOfSame "The intersection."
    Difference "-" (a: SetOfSame, b: SetOfSame) -> SetOfSame "The elements of `a` that are not in `b`."
    Some "some" (set: SetOfSame) -> Truth "In some scenario, the set is not empty."
    Has "has" (set: SetOfSame, element: Same) -> Truth "In some scenario, the set has the element."
    Weak "weak" () -> Scenarios
        "Everything in the scenarios that allow weak assumptions. So `set - weak()` is what needs none."
    When "when" (decision: Decision, outcome: Number) -> Scenarios
        "Everything in the scenarios where the decision has this outcome, 0 or 1."
    Scenarios "scenarios" (set: SetOfSame) -> Scenarios "Everything in the scenarios where the set is not empty."
    Forget "forget" (set: SetOfSame, decisions: Decisions) -> SetOfSame
        "The union of the set over all outcomes of these decisions."
    ForgetAll "forget_all" (set: SetOfSame) -> SetOfSame "The same over all decisions."
}

impl Sort {
    /// How the documentation names a result of this sort.
    pub fn name(self) -> &'static str {
        match self {
            Sort::Number => "A number",
            Sort::Text => "A text",
            Sort::Truth => "A condition",
            Sort::Key => "A key",
            _ => "A set",
        }
    }
}

impl Signature {
    /// Whether the function is variadic. Further arguments are folded into the result from the left.
    pub fn takes_more(&self) -> bool {
        matches!(self.function, Function::Concat | Function::Key)
    }
}

impl std::fmt::Display for Signature {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let names: Vec<_> = self.parameters.iter().map(|parameter| parameter.0).collect();
        match names[..] {
            _ if self.name.starts_with(char::is_alphabetic) => write!(out, "{}({})", self.name, names.join(", ")),
            [only] => write!(out, "{}{only}", self.name),
            _ => out.write_str(&names.join(&format!(" {} ", self.name))),
        }
    }
}
