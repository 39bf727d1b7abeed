//! Reads another tool's command line by a table of its flags. clap cannot: they have one dash and many letters, take
//! a varying number of values, or apply only to the inputs after them.

use std::ffi::{OsStr, OsString};
use std::fmt::{Display, Write};
use std::iter::Peekable;
use std::str::FromStr;
use std::vec;

use clap_lex::OsStrExt;

use crate::status::{self, Fatal};

/// What is wrong with a flag's values.
pub(super) type Problem = String;

/// A flag that changes the settings `T`.
pub(super) struct Flag<T> {
    /// Separated by `, `. `-o <file>` takes the next argument, and `-o<file>` the rest of its own.
    spellings: &'static str,
    action: Action<T>,
}

enum Action<T> {
    Switch(fn(&mut T)),
    Read(fn(&mut T, &mut Values) -> Result<(), Problem>),
    /// It has no effect on the output, and its values are passed over.
    Idle,
    Refuse(&'static str),
}

pub(super) const fn switch<T>(spellings: &'static str, set: fn(&mut T)) -> Flag<T> {
    Flag { spellings, action: Action::Switch(set) }
}

pub(super) const fn option<T>(
    spellings: &'static str,
    read: fn(&mut T, &mut Values) -> Result<(), Problem>,
) -> Flag<T> {
    Flag { spellings, action: Action::Read(read) }
}

pub(super) const fn idle<T>(spellings: &'static str) -> Flag<T> {
    Flag { spellings, action: Action::Idle }
}

pub(super) const fn refused<T>(spellings: &'static str, reason: &'static str) -> Flag<T> {
    Flag { spellings, action: Action::Refuse(reason) }
}

/// What follows a flag's name: the rest of its argument, and then the other arguments.
pub(super) struct Values {
    attached: Option<OsString>,
    rest: Peekable<vec::IntoIter<OsString>>,
}

impl Values {
    pub(super) fn next<V: From<OsString>>(&mut self) -> Result<V, Problem> {
        let value = self.attached.take().or_else(|| self.rest.next());
        value.filter(|it| !it.is_empty()).map(V::from).ok_or_else(|| "a value is missing".to_owned())
    }

    pub(super) fn text(&mut self) -> Result<String, Problem> {
        self.next::<OsString>()?.into_string().map_err(|it| format!("`{}` is not UTF-8", it.display()))
    }

    pub(super) fn with<V, E: Display>(&mut self, parse: impl FnOnce(&str) -> Result<V, E>) -> Result<V, Problem> {
        parse(&self.text()?).map_err(|reason| reason.to_string())
    }

    pub(super) fn number(&mut self) -> Result<u32, Problem> {
        self.with(|text| text.parse().map_err(|_| format!("`{text}` is not a number of 32 bits")))
    }

    /// The next argument, if it is a `V`.
    pub(super) fn optional<V: FromStr>(&mut self) -> Option<V> {
        let value = self.rest.peek()?.to_str()?.parse().ok()?;
        self.rest.next();
        Some(value)
    }

    pub(super) fn take_rest(&mut self) -> impl Iterator<Item = OsString> {
        self.rest.by_ref()
    }

    /// Passes over as many of `<name> <number> <number>` as there are, and at least one.
    pub(super) fn skip_triples(&mut self) -> Result<(), Problem> {
        loop {
            self.text()?;
            self.number()?;
            self.number()?;
            let mut numbers = self.rest.clone().skip(1).take(2).filter_map(|it| it.to_str()?.parse::<u32>().ok());
            if numbers.nth(1).is_none() {
                return Ok(());
            }
        }
    }
}

/// A tool's command line.
pub(super) struct Table<T: 'static> {
    /// What follows `Usage:` in the help.
    pub(super) usage: &'static str,
    pub(super) flags: &'static [Flag<T>],
    /// Whether the case of a flag with two dashes makes no difference.
    pub(super) ignores_case: bool,
    /// Takes an argument that is no flag.
    pub(super) input: fn(&mut T, OsString),
}

impl<T> Table<T> {
    pub(super) fn read(&self, settings: &mut T, arguments: Vec<OsString>) -> Result<(), Fatal> {
        let mut values = Values { attached: None, rest: arguments.into_iter().peekable() };
        while let Some(argument) = values.rest.next() {
            if argument == "-" || !argument.starts_with("-") {
                (self.input)(settings, argument);
                continue;
            }
            let named = argument.display();
            let unknown = || Fatal(format!("`{named}` is not an option; `--help` lists them"));
            let (flag, spelling, attached) = self.find(&argument).ok_or_else(unknown)?;
            values.attached = attached.map(OsStr::to_owned);
            match flag.action {
                Action::Switch(set) => {
                    set(settings);
                    Ok(())
                }
                Action::Read(read) => read(settings, &mut values),
                Action::Idle => spelling.matches('<').try_for_each(|_| values.next::<OsString>().map(drop)),
                Action::Refuse(reason) => return Err(Fatal(format!("`{named}` is not supported: {reason}"))),
            }
            .map_err(|problem| Fatal(format!("`{named}`: {problem}")))?;
        }
        Ok(())
    }

    /// The flag of exactly this name, or else the one with the longest name that a value is attached to.
    fn find<'a>(&self, argument: &'a OsStr) -> Option<(&Flag<T>, &'static str, Option<&'a OsStr>)> {
        let ignores_case = self.ignores_case && argument.starts_with("--");
        let mut longest: Option<(_, _, &OsStr)> = None;
        for flag in self.flags {
            for spelling in flag.spellings.split(", ") {
                let (name, values) = spelling.split_at(spelling.find([' ', '<']).unwrap_or(spelling.len()));
                if values.starts_with('<') {
                    let is_shorter = |value: &&OsStr| longest.is_none_or(|(.., known)| value.len() < known.len());
                    longest = argument.strip_prefix(name).filter(is_shorter).map(|it| (flag, spelling, it)).or(longest);
                } else if argument == name || ignores_case && argument.eq_ignore_ascii_case(name) {
                    return Some((flag, spelling, None));
                }
            }
        }
        longest.map(|(flag, spelling, value)| (flag, spelling, Some(value)))
    }

    pub(super) fn print_help(&self) -> Result<(), Fatal> {
        let mut working = String::new();
        let mut idle = String::new();
        let mut refused = String::new();
        for Flag { spellings, action } in self.flags {
            _ = match action {
                Action::Switch(_) | Action::Read(_) => writeln!(working, "  {spellings}"),
                Action::Idle => writeln!(idle, "  {spellings}"),
                Action::Refuse(reason) => writeln!(refused, "  {spellings}\n      {reason}"),
            };
        }
        let mut text =
            format!("Usage: {}\n\nThis is spirea {}, acting as that tool.\n", self.usage, env!("CARGO_PKG_VERSION"));
        for (heading, list) in [("Options", working), ("Accepted, with no effect", idle), ("Not supported", refused)] {
            _ = write!(text, "\n{heading}:\n{list}");
        }
        status::print(text.as_bytes())
    }
}
