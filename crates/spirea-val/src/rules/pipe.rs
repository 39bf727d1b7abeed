//! OpenCL's pipes.

use spirea_spirv::grammar::{AccessQualifier, Op, StorageClass};

use crate::rules::prelude::*;
use crate::vocabulary::signature::Param::*;
use crate::vocabulary::signature::{Param, Params, Signature, rule_from_signatures, takes};

const READABLE: Params = &[Passes(|it| pipe(it, &[AccessQualifier::ReadOnly]))];
const WRITABLE: Params = &[Passes(|it| pipe(it, &[AccessQualifier::WriteOnly]))];
const ONE_WAY: Params = &[Passes(|it| pipe(it, &[AccessQualifier::ReadOnly, AccessQualifier::WriteOnly]))];
const RESERVE_ID: Param = Object(Op::TypeReserveId);
const RESERVATION: Params = &[RESERVE_ID];
const INTEGER: Params = &[Is(I32)];
const DATA: Params = &[Passes(|it| it.declared_by(&[Op::TypePointer])?.pointer_in(&[StorageClass::Generic]).done())];
/// The size and the alignment.
const PACKET: Params = &[Is(I32), Is(I32)];
const SCOPE: Params = &[Unchecked];

rule_from_signatures!(signature);

const fn signature(op: Op) -> Option<Signature> {
    use Op::*;
    Some(match op {
        ReadPipe => takes(&[READABLE, DATA, PACKET]).gives(Is(I32)),
        WritePipe => takes(&[WRITABLE, DATA, PACKET]).gives(Is(I32)),
        ReservedReadPipe => takes(&[READABLE, RESERVATION, INTEGER, DATA, PACKET]).gives(Is(I32)),
        ReservedWritePipe => takes(&[WRITABLE, RESERVATION, INTEGER, DATA, PACKET]).gives(Is(I32)),
        ReserveReadPipePackets => takes(&[READABLE, INTEGER, PACKET]).gives(RESERVE_ID),
        ReserveWritePipePackets => takes(&[WRITABLE, INTEGER, PACKET]).gives(RESERVE_ID),
        GroupReserveReadPipePackets => takes(&[SCOPE, READABLE, INTEGER, PACKET]).gives(RESERVE_ID),
        GroupReserveWritePipePackets => takes(&[SCOPE, WRITABLE, INTEGER, PACKET]).gives(RESERVE_ID),
        CommitReadPipe => takes(&[READABLE, RESERVATION, PACKET]),
        CommitWritePipe => takes(&[WRITABLE, RESERVATION, PACKET]),
        GroupCommitReadPipe => takes(&[SCOPE, READABLE, RESERVATION, PACKET]),
        GroupCommitWritePipe => takes(&[SCOPE, WRITABLE, RESERVATION, PACKET]),
        IsValidReserveId => takes(&[RESERVATION]).gives(Is(BOOL)),
        GetNumPipePackets | GetMaxPipePackets => takes(&[ONE_WAY, PACKET]).gives(Is(I32)),
        ConstantPipeStorage => takes(&[]).gives(Object(TypePipeStorage)),
        CreatePipeFromPipeStorage => takes(&[]).gives(Object(TypePipe)),
        _ => return None,
    })
}

fn pipe(pipe: Subject<'_>, allowed: &[AccessQualifier]) -> Result {
    let access = pipe.declared_by(&[Op::TypePipe])?.def().and_then(|def| def.get(0));
    let holds = access.is_some_and(|access| allowed.contains(&access));
    pipe.must(holds, format_args!("be a {} pipe", any_of(allowed))).done()
}
