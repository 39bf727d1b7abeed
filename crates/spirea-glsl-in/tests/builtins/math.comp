#version 450
#extension GL_EXT_shader_explicit_arithmetic_types : require
buffer Data { vec3 v; ivec3 i; uvec3 u; float x; double d; mat2x3 m; mat3 s; f16vec2 h; i16vec2 e; };

void main() {
    v = clamp(v, 0, 1);                 //> OpExtInst %v3float * FClamp
    i = max(i, 2);                      //> OpExtInst %v3int * SMax
    u = min(u, i);                      //> OpExtInst %v3uint * UMin
    d = sqrt(d);                        //> OpExtInst %double * Sqrt
    x = pow(i.x, 2);                    //> OpExtInst %float * Pow
    h = sin(h);                         //> OpExtInst %v2half * Sin
    v = mod(v, x);                      //> OpFMod %v3float
    x = dot(x, x);                      //> OpFMul %float
    v = refract(v, v, 0.5);             //> Refract * %float_0_5
    i = mix(i, -i, lessThan(u, u));     //> OpULessThan %v3bool
    x = modf(x, x);                     //> ModfStruct
    h = frexp(h, e);                    //> FrexpStruct
    m = outerProduct(v, v.xy);          //> OpOuterProduct %mat2v3float
    s = inverse(m * transpose(m));      //> OpTranspose %mat3v2float
    m = matrixCompMult(m, m);           //> OpFMul %v3float
    sin(d);                             //! no overload of `sin`
    cross(v.xy, v.xy);                  //! no overload of `cross`
    determinant(m);                     //! no overload of `determinant`
    lessThan(x, x);                     //! no overload of `lessThan`
    modf(x, 1.0);                       //! cannot be written
}
