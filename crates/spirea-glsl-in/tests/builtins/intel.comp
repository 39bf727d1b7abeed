#version 460
#extension GL_INTEL_shader_integer_functions2 : require
buffer Data { ivec2 i; uvec2 u; };

void main() {
    u = countLeadingZeros(u);                                   //> OpUCountLeadingZerosINTEL
    u = countTrailingZeros(u);                                  //> OpUCountTrailingZerosINTEL
    u = absoluteDifference(i, -i);                              //> OpAbsISubINTEL %v2uint
    u = absoluteDifference(u, ~u);                              //> OpAbsUSubINTEL
    i = addSaturate(i, ~i);                                     //> OpIAddSatINTEL
    u = addSaturate(u, ~u);                                     //> OpUAddSatINTEL
    i = subtractSaturate(i, ~i);                                //> OpISubSatINTEL
    u = subtractSaturate(u, ~u);                                //> OpUSubSatINTEL
    i = average(i, ~i);                                         //> OpIAverageINTEL
    u = average(u, ~u);                                         //> OpUAverageINTEL
    i = averageRounded(i, ~i);                                  //> OpIAverageRoundedINTEL
    u = averageRounded(u, ~u);                                  //> OpUAverageRoundedINTEL
    i = multiply32x16(i, ~i);                                   //> OpIMul32x16INTEL
    u = multiply32x16(u, ~u);                                   //> OpUMul32x16INTEL
    average(1.0, 2.0);                                          //! no overload
}
