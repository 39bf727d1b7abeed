#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_integer_dot_product : require
buffer Data { uint u; int i; ivec2 pair; uint64_t wide; int8_t narrow; u8vec4 bytes; vec2 v; };

void main() {
    u = uaddCarry(u, u, u);                 //> OpIAddCarry
    imulExtended(pair, pair, pair, pair);   //> OpSMulExtended
    i = bitfieldExtract(i, 1, 2);           //> OpBitFieldSExtract %int
    i = findMSB(u);                         //> OpExtInst %int * FindUMsb
    narrow = findMSB(narrow);               //> OpExtInst %int * FindSMsb
    narrow = bitfieldReverse(narrow);       //> OpShiftRightLogical %uint * %uint_24
    narrow = bitCount(narrow);              //> OpBitCount %uint
    wide = findLSB(wide) + bitCount(wide);  //> OpExtInst %int * UMin
    wide = findMSB(int64_t(wide));          //> OpShiftRightArithmetic %long * %long_63
    u = packHalf2x16(v);                    //> PackHalf2x16
    u = pack32(bytes);                      //> OpBitcast %uint
    u = unpack32(wide).y;                   //> OpBitcast %v2uint
    u = dotEXT(bytes, bytes);               //> OpCapability DotProductInput4x8Bit
    i = dotPacked4x8AccSatEXT(u, i, i);     //> OpSUDotAccSat * PackedVectorFormat4x8Bit
    pack16(bytes);                          //! no overload of `pack16`
    dotEXT(i, i);                           //! no overload of `dotEXT`
    bfloat16BitsToIntEXT(v);                //! needs `GL_EXT_bfloat16`
}
