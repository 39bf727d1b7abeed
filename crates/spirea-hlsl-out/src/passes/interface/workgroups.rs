//! What a thread group has in Vulkan, and must make for itself in Direct3D.

use spirea_ir::{
    Atomic, Barrier, Binary, BuiltIn, Effects, Module, Op, Ordering, Scope, Space, Stage, Type, Value, Values,
};

const WAIT: Barrier = Barrier {
    waits: Some(Scope::Workgroup),
    scope: Scope::Workgroup,
    orders_workgroup: true,
    orders_buffers: false,
    orders_images: false,
};

/// A `groupshared` variable has no initializer, so the first thread stores that.
pub(super) fn initialize_workgroup_memory(m: &mut Module) {
    let globals = m.globals.values().iter().filter(|it| it.space == Space::Workgroup && it.initializer != Value::NONE);
    let variables: Values = globals.map(|it| it.place).collect();
    if variables.is_empty() {
        return;
    }
    for index in 0..m.entry_points.len() {
        if m.entry_points[index].stage == Stage::Compute {
            m.prepend(m.functions[m.entry_points[index].function].body, |m| {
                let thread = m.read_built_in(BuiltIn::LocalInvocationIndex, Type::U32);
                clear_together(m, thread, &variables);
            });
        }
    }
}

/// Vulkan allows no other initializer than zeros.
fn clear_together(m: &mut Module, thread: Value, variables: &[Value]) {
    fn clear(m: &mut Module, place: Value) {
        if m.ty(place).scalar().is_some() {
            let zero = m.zero(m.ty(place));
            return m.store(place, zero);
        }
        m.for_each_part(m.ty(place), |m, index| {
            let part = m.access(place, &[index]);
            clear(m, part);
        });
    }
    let is_first = m.binary_with(Binary::Equal, thread, 0);
    m.if_then(is_first, |m| variables.iter().for_each(|&variable| clear(m, variable)));
    m.statement(Op::Barrier(WAIT), &[]);
}

/// The number of this thread's wave, and how many there are. Direct3D does not say which threads share a wave, so
/// each wave draws a number.
pub(super) fn number_waves(m: &mut Module, thread: Value) -> [Value; 2] {
    let name = m.add_name("wave_count");
    let counter = m.add_global(name, Type::U32, Space::Workgroup);
    let counter = m.globals[counter].place;
    clear_together(m, thread, &[counter]);
    let (number, zero, one) = (m.named_local("wave", Type::U32), m.u32(0), m.u32(1));
    m.store(number, zero);
    let is_first = m.call_intrinsic("WaveIsFirstLane", Effects::CONVERGES, Type::BOOL, &[]);
    m.if_then(is_first, |m| {
        let drawn = m.emit(Op::Atomic(Atomic::Add, Ordering::Relaxed), Type::U32, &[counter, one]);
        m.store(number, drawn);
    });
    m.statement(Op::Barrier(WAIT), &[]);
    let own = m.load(number);
    [m.call_intrinsic("WaveReadLaneFirst", Effects::CONVERGES, Type::U32, &[own]), m.load(counter)]
}
