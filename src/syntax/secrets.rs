//! Finds passwords and tokens in a text, so that no output repeats them.
//!
//! The search is on the text and not the XML tree, since secrets also lie in comments, in Java and in error messages.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use super::search::contains;

/// Matches the end of a name that marks a secret. The patterns below refer to it as `NAME`.
const NAME: &str = "(?:pass(?:word|wd|phrase|wort)|(?:\\b|_)pass|pwd|secret|token\
    |(?:api|access|private|secret)[-_.]?key|credentials?|\\bauthorization|contrase(?:n|ñ)a|senha)\
    (?:[-_.]?(?:value|text|hash|[0-9]))?";
/// A string in any kind of quotes. One of its groups has the content.
const QUOTED: &str = r#"(?:"([^"<\n]*)"|'([^'<\n]*)'|&quot;([^<\n]*?)&quot;|&apos;([^<\n]*?)&apos;)"#;
/// The rest of a start tag, and its text, which a `value`, `from`, `literal` or `replace` may wrap.
const CONTENT: &str =
    r"(?:[^<>]*[^<>/])?>\s*(?:<(?:[\w.-]+:)?(?:value|from|literal|replace)>\s*)*(?:<!\[CDATA\[(.*?)\]\]>|([^<]*))";

const MAX_URL_BYTES: usize = 500;
const BLOCK_BYTES: usize = 8 << 10;
/// No match of `SIGN_OF_A_NAME` is longer, so blocks overlap by this much.
const MAX_SIGN_BYTES: usize = 32;

/// In each of these patterns, the capture group that matches is the secret.
const BESIDE_A_NAME: [&str; 3] = [
    // An attribute, a comparison, or Java or JSON.
    r#"xmlns:\w*NAME\s*=|NAME(?:["']?\s*:|\s*(?:==?|!=|\())\s*QUOTED"#,
    // The query of a URL, or a connection string.
    r#"(?:NAME|[?&;](?:key|sig|signature|auth))=([^\s"'&;<$][^\s"'&;<]*)"#,
    r"<[\w:.-]*NAME(?:>\s*(?:<!\[CDATA\[(.*?)\]\]>|([^<]*))|\sCONTENT)",
];
const BEFORE_A_HOST: [&str; 3] = [
    r#"://[^\s"'<>/:@]*:([^\s"'<>0-9][^\s"'<>]*|[^\s"'<>/]+)@"#,
    r#"://([^\s"'<>/:@]+)@"#,
    r#"jdbc:oracle:\w+:[^\s"'<>/@]+/([^\s"'<>]+)@"#,
];
const IN_A_HEADER: &str = r"(?-i)\b(?:Bearer|Basic) +([\w.~+/-]+[0-9A-Z][\w.~+/-]{4,}=*)";

/// A text in lower case matches one of these wherever a pattern with a name can match. Each is a stem, and a pattern
/// that holds the stem.
const SIGNS: [(&str, &str); 10] = [
    ("pass", "pass(?:w|phrase|[^a-z]|value|text|hash)"),
    ("pwd", "pwd"),
    ("secret", "secret"),
    ("token", "token"),
    ("credential", "credential"),
    ("auth", "authorization|[?&;]auth="),
    ("contrase", "contrase"),
    ("senha", "senha"),
    ("key", "(?:api|access|private)[-_.]?key|[?&;]key="),
    ("[?&;]sig", "[?&;]sig(?:nature)?="),
];

/// A search for so few words is several times quicker than one for the signs, and it needs no flag that ignores case.
static STEM: LazyLock<Regex> = LazyLock::new(|| any_of(SIGNS.map(|(stem, _)| stem)));
static SIGN_OF_A_NAME: LazyLock<Regex> = LazyLock::new(|| any_of(SIGNS.map(|(_, sign)| sign)));
static HOSTS: LazyLock<[Regex; 3]> = LazyLock::new(|| BEFORE_A_HOST.map(pattern));
static HEADER: LazyLock<Regex> = LazyLock::new(|| pattern(IN_A_HEADER));
static PATTERNS: LazyLock<Patterns> = LazyLock::new(|| Patterns {
    plain: BESIDE_A_NAME.map(pattern),
    property: pattern(r#"<([\w:.-]+)\s(?:[^<>]*\s)?(?:name|key|id|propertyName)\s*=\s*["'][^"'<>]*NAME["'][^<>]*>"#),
    property_element: pattern(
        "(?:property|param|parameter|header|entry|preference|variable|option|setting|attribute)$",
    ),
    copy: pattern(
        r"<(?:[\w.-]+:)?(?:from|to)\b[^<>]*/>|<(?:[\w.-]+:)?(?:from|to)[\s>].*?</(?:[\w.-]+:)?(?:from|to)\s*>",
    ),
    secret_destination: pattern(
        r#"^<(?:[\w.-]+:)?to\s?.*NAME(?:/text\(\))?(?:["'](?:\s[^<>]*)?/?>|\s*(?:\]\]>\s*)?</)"#,
    ),
    value_attribute: pattern(r#"\s(?:value|expression|default|fixed)\s*=\s*(?:"([^"<]*)"|'([^'<]*)')"#),
    content: pattern("^<CONTENT"),
    quoted: pattern("QUOTED"),
    reference: pattern(r"\w:[\w.-]+\(|getVariable|\["),
});

struct Patterns {
    plain: [Regex; BESIDE_A_NAME.len()],
    /// A start tag that gives a secret's name in an attribute.
    property: Regex,
    /// Matches the names of the elements whose text is the value of such a property.
    property_element: Regex,
    /// The `from` or the `to` of a copy.
    copy: Regex,
    secret_destination: Regex,
    value_attribute: Regex,
    content: Regex,
    quoted: Regex,
    /// Matches an expression that fetches a secret, so that its string literals are keys and not secrets.
    reference: Regex,
}

fn pattern(text: &str) -> Regex {
    let whole = text.replace("NAME", NAME).replace("QUOTED", QUOTED).replace("CONTENT", CONTENT);
    let mut builder = RegexBuilder::new(&whole);
    builder.unicode(false).case_insensitive(true).dot_matches_new_line(true).build().expect("the pattern is valid")
}

fn any_of(patterns: [&str; SIGNS.len()]) -> Regex {
    Regex::new(&format!("(?-u){}", patterns.join("|"))).expect("the patterns are valid")
}

pub fn find(text: &str) -> Vec<Range<usize>> {
    // Each pattern needs one of these signs, which a bare name lacks. Few other texts pass the quick tests below.
    if !text.bytes().any(|byte| matches!(byte, b'=' | b':' | b'(' | b'<' | b' ')) {
        return Vec::new();
    }
    let (mut found, all) = (Vec::new(), 0..text.len());
    if may_name_a_secret(text.as_bytes()) {
        found = by_their_names(text);
    }
    if memchr::memchr_iter(b'@', text.as_bytes()).any(|at| may_end_a_user(&text.as_bytes()[..at])) {
        found.extend(HOSTS.iter().flat_map(|pattern| groups(pattern, text, all.clone())));
    }
    if ["Bearer ", "Basic "].iter().any(|it| contains(text, it)) {
        found.extend(groups(&HEADER, text, all));
    }
    found.retain(|secret| !matches!(&text[secret.clone()], "" | "true" | "false" | "yes" | "no"));
    found
}

/// Lowers the case of one block at a time, so that the copy stays in the processor's cache.
fn may_name_a_secret(text: &[u8]) -> bool {
    let mut block = Vec::new();
    (0..text.len()).step_by(BLOCK_BYTES).any(|start| {
        block.clear();
        block.extend(
            text[start..text.len().min(start + BLOCK_BYTES + MAX_SIGN_BYTES)].iter().map(u8::to_ascii_lowercase),
        );
        let around = |at: usize| &block[at.saturating_sub(MAX_SIGN_BYTES)..block.len().min(at + MAX_SIGN_BYTES)];
        STEM.find_iter(&block).any(|stem| SIGN_OF_A_NAME.is_match(around(stem.start())))
    })
}

/// Whether the last word of the text has a scheme. A very long word is taken to have one, which keeps this linear.
fn may_end_a_user(text: &[u8]) -> bool {
    let last = &text[text.len().saturating_sub(MAX_URL_BYTES)..];
    let word = last.rsplit(|byte| b" \t\n\"'<>".contains(byte)).next().unwrap_or_default();
    let is_database = || word.windows(5).any(|it| it.eq_ignore_ascii_case(b"jdbc:"));
    word.len() == MAX_URL_BYTES || word.windows(3).any(|it| it == b"://") || is_database()
}

fn by_their_names(text: &str) -> Vec<Range<usize>> {
    let (patterns, all) = (&*PATTERNS, 0..text.len());
    let mut found: Vec<_> = patterns.plain.iter().flat_map(|plain| groups(plain, text, all.clone())).collect();
    for property in patterns.property.captures_iter(text.as_bytes()) {
        let (tag, element) = (property.get_match().range(), &property[1]);
        let is_code = element.ends_with(b"toProperty") || element.ends_with(b"variable");
        let mut values = groups(&patterns.value_attribute, text, tag.clone());
        if patterns.property_element.is_match(element) {
            values.extend(groups(&patterns.content, text, tag.start..all.end));
        }
        let is_code = is_code || text[tag].contains("expression");
        found.extend(values.into_iter().flat_map(|value| if is_code { constants(text, value) } else { vec![value] }));
    }
    let sides: Vec<_> = patterns.copy.find_iter(text.as_bytes()).collect();
    for pair in sides.windows(2).filter(|pair| patterns.secret_destination.is_match(pair[1].as_bytes())) {
        let values = [&patterns.value_attribute, &patterns.content].map(|it| groups(it, text, pair[0].range()));
        found.extend(values.concat().into_iter().flat_map(|value| constants(text, value)));
    }
    found
}

/// The text with an asterisk for each byte of a secret, so that offsets and lines stay as they were.
pub fn masked<'t>(text: &'t str, secrets: &[Range<usize>]) -> Cow<'t, str> {
    if secrets.is_empty() {
        return Cow::Borrowed(text);
    }
    let mut bytes = text.as_bytes().to_vec();
    for secret in secrets {
        bytes[secret.clone()].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b'*');
    }
    Cow::Owned(String::from_utf8(bytes).expect("a secret is made of whole characters"))
}

/// Masks the secrets in a text that stands on its own, such as a condition or a location.
pub fn without_secrets(text: &str) -> Cow<'_, str> {
    masked(text, &find(text))
}

/// Also masks whole-word occurrences of known `secrets`, for a text cut from the context that marked them as such.
pub fn without_any_of<'t>(text: &'t str, secrets: &[String]) -> Cow<'t, str> {
    let is_in_word = |neighbour: Option<char>| neighbour.is_some_and(char::is_alphanumeric);
    let occurrences = secrets.iter().flat_map(|it| text.match_indices(it)).map(|(at, it)| at..at + it.len());
    let stands_alone = |it: &Range<usize>| {
        !is_in_word(text[..it.start].chars().next_back()) && !is_in_word(text[it.end..].chars().next())
    };
    masked(text, &occurrences.filter(stands_alone).chain(find(text)).collect::<Vec<_>>())
}

/// For each match in this part of the text, the group that took part, without white space around it.
fn groups(pattern: &Regex, text: &str, part: Range<usize>) -> Vec<Range<usize>> {
    let matches = pattern.captures_iter(text[part.clone()].as_bytes());
    let trimmed = |group: regex::bytes::Match<'_>| {
        let start = part.start + group.end() - group.as_bytes().trim_ascii_start().len();
        start..start + group.as_bytes().trim_ascii().len()
    };
    matches.filter_map(|captures| captures.iter().skip(1).flatten().next().map(trimmed)).collect()
}

/// The ranges of the string literals in an expression, or all of `code` if it is a plain value. Empty if the expression
/// only fetches the secret.
fn constants(text: &str, code: Range<usize>) -> Vec<Range<usize>> {
    let (strings, written) = (groups(&PATTERNS.quoted, text, code.clone()), &text[code.clone()]);
    match &strings[..] {
        [] if written.starts_with('$') || written.contains('(') => Vec::new(),
        [] => vec![code],
        _ if written.starts_with(['"', '\'', '&']) || !PATTERNS.reference.is_match(written.as_bytes()) => strings,
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_way_to_write_a_secret_is_masked_and_nothing_around_it() {
        for text in [
            r#"<invoke x:password="S3cr3té" name="Pay"/>"#,
            "<a dbPwd = 'S3cr3té'/>",
            r#"<property name="oracle.webservices.auth.password" type="xs:string">S3cr3té</property>"#,
            r#"<property name="password"> <replace>S3cr3té</replace></property>"#,
            r#"<!-- <property value="S3cr3té" name="api-key"/> -->"#,
            r#"<param key="client_secret"><value><![CDATA[S3cr3té]]></value></param>"#,
            r#"<bpelx:toProperty name="javax.xml.ws.security.auth.password">'S3cr3té'</bpelx:toProperty>"#,
            r#"<bpelx:inputProperty name="auth.token" expression="'S3cr3té'"/>"#,
            r#"<variable name="password" type="xsd:string"><from>string("S3cr3té")</from></variable>"#,
            "<wsse:Password Type=\"text\">\n S3cr3té\n</wsse:Password><password/> kept <a/>",
            "<copy><from>'S3cr3té'</from><to>$login.payload/ns:password</to></copy>",
            "<copy><from><literal>S3cr3té</literal></from><to variable=\"apiToken\"/></copy>",
            r#"<copy><from expression="'S3cr3té'"/><to variable="in" query="/a/Password" part="p"/></copy>"#,
            "<copy><from>'S3cr3té'</from><to variable='in'><query><![CDATA[ns:pwd]]></query></to></copy>",
            "http://admin:S3cr3té@host:8001/a?wsdl",
            "https://S3cr3té@host/a",
            "https://host/a?user=me&amp;access_token=S3cr3té&amp;wsdl",
            "jdbc:oracle:thin:scott/S3cr3té@host:1521:db",
            "jdbc:sqlserver://host;user=me;password=S3cr3té;x=1",
            "$in/ns:password = &quot;S3cr3té&quot; and $ok",
            r#"login.setPassword("S3cr3té"); {"token": "S3cr3té"}"#,
        ] {
            assert_eq!(without_secrets(text), text.replace("S3cr3té", "********"));
        }
        assert_eq!(without_secrets("'Bearer ab12.CD34-ef56'"), "'Bearer **************'");
    }

    #[test]
    fn the_quick_test_passes_every_name_of_a_secret() {
        let names = "password passwd passphrase passwort pass db_pass passValue passText passHash pass1 pwd secret token \
            apiKey access-key private_key secret.key credential credentials authorization contrasena contraseña senha";
        let in_queries = ["?key", "&sig", ";signature", "?auth"];
        for name in names.split(' ').chain(in_queries) {
            assert_eq!(without_secrets(&format!(" {name}=S3cr3t")), format!(" {name}=******"));
        }
    }

    #[test]
    fn a_name_is_found_across_the_end_of_a_block() {
        for padding in BLOCK_BYTES - 20..=BLOCK_BYTES {
            let text = format!("{}Authorization='S3cr3t'", " ".repeat(padding));
            assert_eq!(without_secrets(&text).trim_start(), "Authorization='******'");
        }
    }

    #[test]
    fn names_of_secrets_and_ways_to_fetch_them_stay() {
        for text in [
            r#"<a xmlns:token="urn:token"><xsd:element name="password" type="xsd:token"/></a>"#,
            r#"<assign name="SetPassword"><copy><from>$in.password</from><to>$out.password</to></copy></assign>"#,
            "<copy><from>ora:getPreference('db')</from><to>$out.password</to></copy>",
            "<copy><from>'kept'</from><to>$password/expiry</to></copy>",
            r#"<bpelx:exec name="getToken">log(1);</bpelx:exec>"#,
            r#"<bpelx:toProperty name="auth.password" variable="secret"/> kept <a/>"#,
            "$a/token=$b/token and http://host:8001/a/@b and Basic authentication, to bypass='it'",
        ] {
            assert_eq!(without_secrets(text), text);
        }
    }
}
