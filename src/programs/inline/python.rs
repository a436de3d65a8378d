//! Python that only reads, computes and prints.
//!
//! Every value that such code can reach is harmless: a module is never a value, every attribute is listed, nothing
//! that looks up an attribute by a computed name is, and no attribute is assigned to.

use super::tokens::{Kind, Token, Tokens};
use super::{Defined, Report, members, require};
use crate::programs::flow::lists;
use crate::programs::{Language, Use};

const MODULES: [(&str, &str); 22] = [
    ("ast", "literal_eval"),
    ("base64", "b64decode b64encode urlsafe_b64decode urlsafe_b64encode"),
    ("collections", "Counter OrderedDict defaultdict deque"),
    ("csv", "reader writer DictReader DictWriter"),
    ("datetime", "date datetime time timedelta timezone UTC"),
    ("decimal", "Decimal"),
    ("fractions", "Fraction"),
    ("functools", "reduce"),
    ("hashlib", "md5 sha1 sha256 sha512"),
    ("html", "escape unescape"),
    ("itertools", "accumulate chain combinations groupby islice permutations product zip_longest"),
    ("json", "load loads dump dumps JSONDecodeError"),
    ("math", "ceil comb cos e exp factorial floor gcd hypot inf isclose isnan log log10 log2 pi pow prod sin sqrt tan"),
    ("pathlib", "Path"),
    ("pprint", "pprint pformat"),
    ("re", "compile escape findall finditer fullmatch match search split sub subn I M S X DOTALL IGNORECASE MULTILINE"),
    ("statistics", "mean median mode pstdev quantiles stdev variance"),
    ("sys", "argv executable exit maxsize platform stderr stdin stdout version version_info"),
    ("textwrap", "dedent fill indent shorten wrap"),
    ("time", "time"),
    ("tomllib", "load loads"),
    ("yaml", "safe_load safe_load_all safe_dump YAMLError"),
];

/// The attributes of text, numbers, containers, matches, dates and open streams.
const ATTRIBUTES: &str = "__name__ add append bit_length buffer capitalize casefold center clear close copy count date \
    day days decode difference digest discard encode end endswith extend fieldnames find findall finditer flush \
    fromhex fromisoformat fromkeys fromtimestamp fullmatch get group groupdict groups hex hexdigest hour index insert \
    intersection isalnum isalpha isdigit islower isoformat isspace issubset isupper items join keys ljust lower lstrip \
    major match minor minute month most_common now partition pop popleft read readline readlines remove removeprefix \
    removesuffix replace reverse rfind rindex rjust rpartition rsplit rstrip search second seconds setdefault sort span \
    split splitlines start startswith strftime strip strptime sub timestamp title today total_seconds union update \
    upper utc utcfromtimestamp utcnow values write writeheader writerow writerows year zfill";

const FUNCTIONS: &str = "abs all any ascii bin bool bytearray bytes chr dict divmod enumerate exit filter float format \
    frozenset hash hex id int isinstance iter len list map max min next oct ord pow print range repr reversed round set \
    slice sorted str sum tuple type zip";

const KEYWORDS: &str = "and as assert break continue def del elif else except finally for if in is lambda not or pass \
    return try while with";

/// The rest of the language's own names, in Python 2 and 3. Any other name can only be a variable of the code's.
const RESERVED: &str = "aiter anext apply async await breakpoint buffer callable case class classmethod coerce compile \
    copyright credits delattr dir eval exec execfile file getattr global globals hasattr help input intern issubclass \
    license locals memoryview nonlocal object property quit raise raw_input reload setattr staticmethod super vars yield";

struct Checker<'a, 'r> {
    /// A bit for each of [`MODULES`] whose own name is bound to it.
    modules: u32,
    defined: Defined<'a>,
    report: Report<'r>,
}

pub(super) fn check(code: &str, report: Report<'_>) -> Option<()> {
    let mut checker = Checker { modules: 0, defined: Defined::default(), report };
    // A function may use what is imported or defined below it.
    checker.gather(Tokens::new(code, Language::Python))?;
    checker.check(Tokens::new(code, Language::Python))
}

fn module_bit(name: &str) -> Option<u32> {
    MODULES.iter().position(|(module, _)| *module == name).map(|index| 1 << index)
}

impl<'a> Checker<'a, '_> {
    fn gather(&mut self, mut tokens: Tokens<'a>) -> Option<()> {
        loop {
            let earlier = tokens.before;
            let token = tokens.take();
            match token.kind {
                Kind::Edge => return Some(()),
                Kind::Name if matches!(token.text, "import" | "from") => self.import(&mut tokens)?,
                Kind::Name if tokens.before.is("def") => self.defined.add(token.text)?,
                Kind::Name if token.text == "lambda" && tokens.before.is("=") => self.defined.add(earlier.text)?,
                _ => {}
            }
        }
    }

    fn import(&mut self, tokens: &mut Tokens<'a>) -> Option<()> {
        let mut from = None;
        if tokens.last.is("from") {
            from = Some(members(&MODULES, tokens.take().text)?);
            tokens.expect("import")?;
        }
        loop {
            let name = tokens.take().text;
            match from {
                Some(members) => require(lists(members, name)).and_then(|()| self.defined.add(name))?,
                None => self.modules |= module_bit(name)?,
            }
            if !tokens.eat(",") {
                let next = tokens.peek();
                return require(next.starts_line && !next.is_any("as .") || next.is(";") || next.kind == Kind::Edge);
            }
        }
    }

    fn check(&mut self, mut tokens: Tokens<'a>) -> Option<()> {
        keeps_attributes(tokens.clone())?;
        loop {
            let token = tokens.take();
            match token.kind {
                Kind::Edge => return Some(()),
                Kind::Unclear | Kind::Regex => return None,
                Kind::Template => tokens.each_field(token, |field| self.check(field))?,
                Kind::String if is_plain_format(&tokens) => (0..2).for_each(|_| _ = tokens.take()),
                Kind::Mark if token.text == "." => {
                    let name = tokens.take();
                    require(name.kind == Kind::Number || name.is_any(ATTRIBUTES))?;
                    // `Counter.copy(x)` calls the class of `x`, so `Counter.copy(int)` is `type`.
                    require(!name.is("copy") || tokens.eat("(") && tokens.eat(")"))?;
                }
                Kind::Name => self.name(token, &mut tokens)?,
                Kind::String | Kind::Number | Kind::Mark => {}
            }
        }
    }

    /// `type(name).__name__`.
    fn shown_type(&mut self, tokens: &mut Tokens<'a>) -> Option<()> {
        tokens.expect("(")?;
        let argument = tokens.take();
        require(
            argument.text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
                && !lists(RESERVED, argument.text),
        )?;
        [")", ".", "__name__"].into_iter().try_for_each(|next| tokens.expect(next))
    }

    fn name(&mut self, token: Token<'a>, tokens: &mut Tokens<'a>) -> Option<()> {
        let (name, next) = (token.text, tokens.peek());
        match name {
            "import" | "from" => self.import(tokens),
            _ if name.starts_with("__") => require(name == "__name__"),
            // It is bound, is the name of an argument, or is shown by an f-string.
            _ if next.is("=") => Some(()),
            "open" => self.open(tokens),
            // The type of a stream opens files, so a type may only be shown.
            "type" => self.shown_type(tokens),
            "Path" => self.path(tokens),
            _ if module_bit(name).is_some_and(|bit| self.modules & bit != 0) => {
                tokens.expect(".")?;
                let member = tokens.take();
                require(member.is_any(members(&MODULES, name)?))?;
                if member.is("Path") { self.path(tokens) } else { Some(()) }
            }
            _ if lists(RESERVED, name) => None,
            _ if !next.is("(") || next.starts_line => Some(()),
            _ => require(lists(FUNCTIONS, name) || lists(KEYWORDS, name) || self.defined.has(name)),
        }
    }

    /// `open('NAME', 'r', encoding='utf-8')`
    fn open(&mut self, tokens: &mut Tokens<'a>) -> Option<()> {
        self.file(tokens)?;
        while tokens.eat(",") {
            let mut value = tokens.take();
            let is_mode = value.kind == Kind::String || value.is("mode");
            if value.is_any("mode encoding errors newline") {
                tokens.expect("=")?;
                value = tokens.take();
            }
            require(value.plain().is_some_and(|text| !is_mode || matches!(text, "r" | "rb" | "rt")))?;
        }
        tokens.expect(")")
    }

    /// `Path('NAME').read_text(`. As a value, the method would carry the path along.
    fn path(&mut self, tokens: &mut Tokens<'a>) -> Option<()> {
        self.file(tokens)?;
        tokens.expect(")")?;
        tokens.expect(".")?;
        require(tokens.take().is_any("read_text read_bytes") && tokens.peek().is("("))
    }

    fn file(&mut self, tokens: &mut Tokens<'a>) -> Option<()> {
        tokens.expect("(")?;
        let name = tokens.take();
        // Only an f-string makes one brace of two.
        require(!name.plain()?.contains('}'))?;
        (self.report)(Use::Read, name.range());
        Some(())
    }
}

/// Goes on only if no attribute is assigned to. A library would hand its own values to a function put in a module.
fn keeps_attributes(mut tokens: Tokens<'_>) -> Option<()> {
    let (mut depth, mut first, mut has_attribute) = (0_usize, None, false);
    while tokens.take().kind != Kind::Edge {
        let token = tokens.last;
        let is_header = first.is_some_and(|first: Token<'_>| first.is_any("def elif except for if while with"));
        if depth == 0 && (token.starts_line || tokens.before.is(";") || tokens.before.is(":") && is_header) {
            (first, has_attribute) = (None, false);
        }
        first.get_or_insert(token);
        has_attribute |= token.kind == Kind::Name && tokens.before.is(".") && !tokens.peek().is_any("( . [");
        match token.text {
            _ if !matches!(token.kind, Kind::Name | Kind::Mark) => {}
            "(" | "[" | "{" => depth += 1,
            ")" | "]" | "}" => depth = depth.checked_sub(1)?,
            "=" if depth == 0 && !tokens.before.is_any("< > !") => require(!has_attribute)?,
            "as" => require(tokens.take().kind == Kind::Name && tokens.peek().is_any(": , )"))?,
            "for" => loop_variables(&mut tokens)?,
            _ => {}
        }
    }
    Some(())
}

/// `a, (b, *c) in`
fn loop_variables(tokens: &mut Tokens<'_>) -> Option<()> {
    let mut depth = 0_usize;
    while !tokens.take().is("in") {
        require(tokens.last.kind == Kind::Name || tokens.last.is_any(", ( ) *"))?;
        depth = (depth + usize::from(tokens.last.is("("))).checked_sub(usize::from(tokens.last.is(")")))?;
    }
    require(depth == 0)
}

/// Whether the last token is a whole string before `.format`, with no field that looks up an attribute.
fn is_plain_format(tokens: &Tokens<'_>) -> bool {
    let mut ahead = tokens.clone();
    let is_plain_field = |field: &str| !field.split([':', '}']).next().unwrap_or_default().contains(['.', '[']);
    ahead.take().is(".")
        && ahead.take().is("format")
        && !matches!(tokens.before.kind, Kind::String | Kind::Template)
        && tokens.last.plain().is_some_and(|text| text.split('{').skip(1).all(is_plain_field))
}
