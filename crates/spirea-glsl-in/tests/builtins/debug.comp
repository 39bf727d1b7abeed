#version 450
#extension GL_EXT_debug_printf : require
#extension GL_EXT_abort : require
#extension GL_EXT_expect_assume : require
#extension GL_ARB_shader_clock : require
buffer Data { int a; int b; int list[2]; } data;

void main() {
    debugPrintfEXT("at %v2u", clock2x32ARB());      //> OpString "at %v2u"
    assumeEXT(expectEXT(data.a, 1) > 0);            //> OpExpectKHR %int
    debugPrintfEXT("%d", data.list);                //! cannot format a `int[2]`
    abortEXT("ints: %d %i", data.a, data.b);        //> OpAbortKHR
    //> OpConstantDataKHR
    //> UTFEncodedKHR
    //> OpMemberDecorate * 1 Offset 12
    //> OpMemberDecorate * 2 Offset 16
}
