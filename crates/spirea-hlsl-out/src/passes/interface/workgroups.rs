//! The waves of a thread group.

use spirea_back::lower::workgroup_memory::{WORKGROUP_BARRIER, zero_together};
use spirea_ir::{Atomic, Effects, Module, Op, Ordering, Space, Type, Value};

/// The number of this thread's wave, and how many there are. Direct3D does not say which threads share a wave, so
/// each wave draws a number.
pub(super) fn number_waves(m: &mut Module, thread: Value) -> [Value; 2] {
    let name = m.add_name("wave_count");
    let counter = m.add_global(name, Type::U32, Space::Workgroup);
    let counter = m.globals[counter].place;
    zero_together(m, thread, &[counter]);
    let (number, zero, one) = (m.named_local("wave", Type::U32), m.u32(0), m.u32(1));
    m.store(number, zero);
    let is_first = m.call_intrinsic("WaveIsFirstLane", Effects::CONVERGES, Type::BOOL, &[]);
    m.if_then(is_first, |m| {
        let drawn = m.emit(Op::Atomic(Atomic::Add, Ordering::Relaxed), Type::U32, &[counter, one]);
        m.store(number, drawn);
    });
    m.statement(Op::Barrier(WORKGROUP_BARRIER), &[]);
    let own = m.load(number);
    [m.call_intrinsic("WaveReadLaneFirst", Effects::CONVERGES, Type::U32, &[own]), m.load(counter)]
}
