#version 460
#extension GL_NV_cooperative_matrix2 : require
#extension GL_NV_cooperative_matrix_decode_vector : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_buffer_reference : require
layout(local_size_x = 32) in;
layout(constant_id = 0) const uint CLAMP = gl_CooperativeMatrixClampModeConstantNV;
buffer Data { float16_t data[]; };
shared float16_t tile[256];
shared tensorLayoutNV<2> kept; //! cannot be `shared`
layout(buffer_reference, buffer_reference_align = 4) buffer Pair { f16vec2 pair; };

#define MATRIX(T, ROWS, COLUMNS, USE) coopmat<T, gl_ScopeWorkgroup, ROWS, COLUMNS, gl_MatrixUse##USE>

float16_t one(const in Pair block, const in uint at[2], const in uint within[2]) { return block.pair[within[1]]; }
f16vec2 both(const in Pair block, const in uint at[2], const in uint within[2]) { return block.pair; }
float larger(const in float a, const in float b) { return max(a, b); }
float changing(float a, float b) { return a += b; }
float scaled(const in uint row, const in uint column, const in float x, const in float y, const in uint n) { return x * y * n; }
float twice(float x) { return 2 * x; }
int twice(int x) { return 2 * x; }

void main() {
    tensorLayoutNV<2, CLAMP> plane = createTensorLayoutNV(2, CLAMP); //> OpTypeTensorLayoutNV %uint_2 %CLAMP
    plane = setTensorLayoutBlockSizeNV(plane, 1, 2); //> OpTensorLayoutSetBlockSizeNV * %uint_1 %uint_2
    plane = setTensorLayoutDimensionNV(plane, 64, 48); //> OpTensorLayoutSetDimensionNV * %uint_64 %uint_48
    plane = setTensorLayoutStrideNV(plane, 24, 1); //> OpTensorLayoutSetStrideNV * %uint_24 %uint_1
    plane = setTensorLayoutClampValueNV(plane, 7); //> OpTensorLayoutSetClampValueNV * %uint_7
    plane = sliceTensorLayoutNV(plane, 0, 32, 8, 16); //> OpTensorLayoutSliceNV * %uint_0 %uint_32 %uint_8 %uint_16
    tensorViewNV<2, true, 1, 0> view = createTensorViewNV(2, true, 1, 0); //> OpTypeTensorViewNV %uint_2 %true %uint_1 %uint_0
    tensorViewNV<3> plain = createTensorViewNV(3, false, 0); //> OpTypeTensorViewNV %uint_3 %false %uint_0 %uint_1 %uint_2
    view = setTensorViewDimensionsNV(view, 16, 32); //> OpTensorViewSetDimensionNV * %uint_16 %uint_32
    view = setTensorViewStrideNV(view, 32, 1); //> OpTensorViewSetStrideNV * %uint_32 %uint_1
    view = setTensorViewClipNV(view, 0, 8, 0, 7); //> OpTensorViewSetClipNV * %uint_0 %uint_8 %uint_0 %uint_7
    setTensorLayoutStrideNV(plane, 1); //! no overload
    plane = createTensorLayoutNV(2); //! needs `tensorLayoutNV<2, specialized 1>`, but this is `tensorLayoutNV<2, 0>`
    createTensorLayoutNV(6); //! at most 5 dimensions
    createTensorLayoutNV(2, 9); //! ClampMode
    createTensorLayoutNV(gl_LocalInvocationIndex); //! must be a constant
    createTensorViewNV(2, false, 1, 1); //! each of its dimensions once
    createTensorViewNV(2, 1); //! constant `bool`

    MATRIX(float16_t, 32, 16, A) a;
    coopMatLoadTensorNV(a, tile, 0, plane); //> OpCooperativeMatrixLoadTensorNV * MakePointerVisible* None
    coopMatLoadTensorNV(a, data, 0, plane, view, one); //> None TensorView|DecodeFunc %* %one
    coopMatLoadTensorNV(a, data, 0, plane, one, both); //> None DecodeFunc|DecodeVectorFunc %one %both
    coopMatStoreTensorNV(a, data, 8, plane, view); //> OpCooperativeMatrixStoreTensorNV * None TensorView
    coopMatLoadTensorNV(a, data, 0, plane, both); //! like `float16_t both(const in Pair, const in uint[2], const in uint[2])`
    coopMatLoadTensorNV(a, data, 0, plane, larger); //! is a buffer reference
    coopMatLoadTensorNV(a, tile, 0, plane, one); //! only what is in a buffer
    coopMatStoreTensorNV(a, data, 0, plane, one); //! names a function

    MATRIX(float, 32, 16, Accumulator) sum = MATRIX(float, 32, 16, Accumulator)(0.0);
    MATRIX(float, 16, 8, Accumulator) pooled;
    MATRIX(float, 16, 32, B) b;
    coopMatReduceNV(sum, sum, gl_CooperativeMatrixReduceRowNV, larger); //> OpCooperativeMatrixReduce* Row %larger
    coopMatReduceNV(pooled, sum, gl_CooperativeMatrixReduce2x2NV, larger); //> 2x2 %larger
    coopMatPerElementNV(sum, sum, scaled, sum, 3); //> OpCooperativeMatrixPerElementOp* %scaled %* %uint_3
    coopMatTransposeNV(b, sum); //> OpCooperativeMatrixTransposeNV
    MATRIX(float, 32, 16, A) same = MATRIX(float, 32, 16, A)(sum); //> OpCooperativeMatrixConvert
    a = MATRIX(float16_t, 32, 16, A)(sum); //> OpCapability CooperativeMatrixConversionsNV
    coopMatReduceNV(pooled, sum, gl_CooperativeMatrixReduceRowNV, larger); //! as many rows
    coopMatReduceNV(sum, sum, gl_CooperativeMatrixReduce2x2NV, larger); //! half the rows
    coopMatReduceNV(sum, sum, 5, larger); //! takes one
    coopMatReduceNV(sum, sum, 1, changing); //! like `float changing(const in float, const in float)`
    coopMatPerElementNV(sum, sum, scaled); //! needs a function like
    coopMatPerElementNV(sum, sum, twice); //! has overloads
    coopMatTransposeNV(sum, sum); //! B and Accumulator
    sum = MATRIX(float, 32, 16, Accumulator)(same); //! cannot be constructed
}
