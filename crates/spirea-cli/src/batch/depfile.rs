//! Paths as outputs record them, and the rules that tell Make and Ninja what an output was made from.

use std::borrow::Cow;
use std::io;
use std::path::Path;

/// `path` from the working folder, so that what records it is the same wherever the project is.
pub(super) fn relative(path: &Path) -> Cow<'_, Path> {
    let from_here = || {
        // The working folder is known only without its links, so the path must lose them too.
        let real = path.parent()?.canonicalize().ok()?.join(path.file_name()?);
        pathdiff::diff_paths(real, Path::new(".").canonicalize().ok()?)
    };
    path.is_absolute().then(from_here).flatten().map_or(path.into(), Cow::Owned)
}

/// The line which says that `target` is made from `files`. A build tool knows the target only as it spelt it.
pub(super) fn make_rule<'a>(target: &Path, files: impl Iterator<Item = &'a Path>) -> io::Result<Vec<u8>> {
    let mut rule = Vec::new();
    push_escaped(target, &mut rule)?;
    rule.push(b':');
    for file in files {
        rule.push(b' ');
        push_escaped(&relative(file), &mut rule)?;
    }
    rule.push(b'\n');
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
