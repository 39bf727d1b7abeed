//! Passes clip distances to a fragment shader as ordinary varyings, four to a location.

use spirea_ir::analysis::Usage;
use spirea_ir::{BuiltIn, Module, Result, Scalar, Stage, Type, Value, Values};

use super::carried::{CLIP_LOCATIONS, Carriers, at_each_end, replace_input, written_output};

const FOUR: Type = Scalar::F32.times(4);

fn are_distances(m: &Module, ty: Type) -> bool {
    let is_array = m.types.as_array(ty).is_some_and(|array| array.element == Type::F32);
    is_array && m.types.part_count(ty).is_some_and(|count| count <= 4 * CLIP_LOCATIONS)
}

fn add_carriers(m: &mut Module, carriers: &mut Carriers, entry: usize, ty: Type) -> Result<Values> {
    let count = m.types.part_count(ty).unwrap_or(0).div_ceil(4);
    (0..count).map(|part| carriers.add(m, entry, BuiltIn::ClipDistance, part, FOUR)).collect()
}

/// Has each fragment shader that reads clip distances take them from varyings.
pub fn receive_clip_distances(m: &mut Module, usage: &Usage, carriers: &mut Carriers) -> Result {
    replace_input(m, usage, (Stage::Fragment, BuiltIn::ClipDistance), are_distances, |m, entry, ty| {
        let mut distances = Values::new();
        for carrier in add_carriers(m, carriers, entry, ty)? {
            let four = m.load(carrier);
            distances.append(&mut m.components(four));
        }
        Ok(m.construct(ty, &distances[..m.types.part_count(ty).unwrap_or(0) as usize]))
    })
}

/// Has each vertex shader that writes clip distances give them as varyings too.
pub fn send_clip_distances(m: &mut Module, usage: &Usage, carriers: &mut Carriers) -> Result {
    for entry in 0..m.entry_points.len() {
        let output = written_output(m, usage, entry, BuiltIn::ClipDistance).map(|id| m.globals[id].place);
        let Some(output) = output.filter(|&output| are_distances(m, m.ty(output))) else { continue };
        let count = m.types.part_count(m.ty(output)).unwrap_or(0);
        let outputs = add_carriers(m, carriers, entry, m.ty(output))?;
        at_each_end(m, entry, |m| {
            let all = m.load(output);
            for (first, &carrier) in (0..).step_by(4).zip(&outputs) {
                let distance = |index| if index < count { m.part(all, index) } else { m.zero(Type::F32) };
                let distances: Vec<Value> = (first..first + 4).map(distance).collect();
                let four = m.construct(FOUR, &distances);
                m.store(carrier, four);
            }
        });
    }
    Ok(())
}
