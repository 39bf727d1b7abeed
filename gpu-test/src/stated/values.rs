//! Puts stated values into a job's memory, and checks them there.

use anyhow::{Context, Result, ensure};

use super::statement::{Place, Statement};
use crate::format::Number;
use crate::job::{Job, Span};

/// The memory of a place, which for a texture is each of its levels, and the type of a texture's channels.
fn locate(job: &Job, place: Place) -> Result<(Vec<Span>, Option<Number>)> {
    let (buffer, texture) = match place {
        Place::PushConstants => (job.push_constants, None),
        Place::Prints => (job.prints, None),
        Place::Color => {
            let color = job.draws.last().and_then(|draw| draw.colors.first());
            (None, color.map(|it| it.resolve.unwrap_or(it.texture)))
        }
        Place::Descriptor { binding, element } => {
            let descriptor = job.descriptors.iter().find(|it| (it.set, it.binding) == (0, binding));
            descriptor.and_then(|it| it.elements.get(element)).map_or((None, None), |it| (it.buffer, it.texture))
        }
    };
    let texels = texture.map(|index| {
        let texture = &job.textures[index];
        (texture.levels.iter().map(|level| level.texels).collect(), Some(texture.format.number))
    });
    texels.or(buffer.map(|span| (vec![span], None))).context("the shader has no such buffer or texture")
}

/// The values start a buffer, and repeat to fill a texture.
pub fn give(statement: &Statement, job: &Job, block: &mut [u8]) -> Result<()> {
    for (place, words) in &statement.given {
        let (spans, channel) = locate(job, *place)?;
        let count = if channel.is_some() { usize::MAX } else { words.len() };
        for span in spans {
            let cells = block[span.range()].chunks_mut(channel.map_or(4, Number::size));
            for (word, cell) in words.iter().cycle().take(count).zip(cells) {
                if let Some(value) = word.value() {
                    word.number(channel).write(value, cell);
                }
            }
        }
    }
    Ok(())
}

/// An error tells of the first value that is not as stated.
pub fn check(statement: &Statement, job: &Job, block: &[u8], has_prints: bool) -> Result<()> {
    for (place, words) in statement.expected.iter().filter(|it| has_prints || !matches!(it.0, Place::Prints)) {
        let (spans, channel) = locate(job, *place)?;
        let cells = block[spans[0].range()].chunks(channel.map_or(4, Number::size));
        ensure!(words.len() <= cells.len(), "more values are expected than there is room for");
        for (index, (word, cell)) in words.iter().zip(cells).enumerate() {
            let found = word.number(channel).read(cell);
            ensure!(word.accepts(found), "value {index} is {found}, not {word}");
        }
    }
    Ok(())
}
