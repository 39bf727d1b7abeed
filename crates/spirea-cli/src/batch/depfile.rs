//! The rules that tell Make and Ninja what an output was made from.

use std::io;
use std::path::Path;

/// The line which says that `target` is made from `files`. Each path stays as it was given: a build tool knows the
/// target only as it spelt it, and may not read a relative path from the folder that spirea ran in.
pub(super) fn make_rule<'a>(target: &Path, files: impl Iterator<Item = &'a Path>) -> io::Result<Vec<u8>> {
    let mut rule = rule_start(target)?;
    for file in files {
        rule.push(b' ');
        push_escaped(file, &mut rule)?;
    }
    rule.push(b'\n');
    Ok(rule)
}

pub(super) fn rule_start(target: &Path) -> io::Result<Vec<u8>> {
    let mut rule = Vec::new();
    push_escaped(target, &mut rule)?;
    rule.push(b':');
    Ok(rule)
}

fn push_escaped(path: &Path, rule: &mut Vec<u8>) -> io::Result<()> {
    let bytes = path.as_os_str().as_encoded_bytes();
    // These would end the rule or make it something else, and the two tools have no escape for them in common.
    if bytes.iter().any(|byte| byte.is_ascii_control() || b";|=".contains(byte)) || bytes.ends_with(b"\\") {
        return Err(io::Error::other(format!("a rule for Make cannot name `{}`", path.display())));
    }
    for (index, &byte) in bytes.iter().enumerate() {
        match byte {
            b'\\' if cfg!(windows) => rule.push(b'/'),
            b':' if cfg!(windows) => rule.push(byte),
            b'$' => rule.extend(b"$$"),
            b' ' | b'#' | b':' => {
                // Backslashes stand for themselves, but before an escape they count in pairs.
                rule.extend(bytes[..index].iter().rev().take_while(|&&it| cfg!(unix) && it == b'\\'));
                rule.extend([b'\\', byte]);
            }
            _ => rule.push(byte),
        }
    }
    Ok(())
}
