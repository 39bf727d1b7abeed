#version 460
#extension GL_NV_viewport_array2 : require
#extension GL_NV_stereo_view_rendering : require
#extension GL_NVX_multiview_per_view_attributes : require
#extension GL_NV_push_constant_bank : require
layout(viewport_relative, secondary_view_offset = 2) out int gl_Layer; //> OpDecorate %gl_Layer SecondaryViewportRelativeNV 2
layout(viewport_relative) out int other;                        //! applies only to `gl_Layer`
layout(push_constant) uniform First { vec4 a; };
layout(push_constant, bank = 3, member_offset = 16) uniform Second { vec4 b; } second; //> OpDecorate %second BankNV 3
layout(bank = 1) uniform Third { vec4 c; };                     //! `bank` does not apply to a uniform

void main() {
    gl_ViewportMask[0] = 3;                                     //> OpDecorate %gl_Layer ViewportRelativeNV
    gl_SecondaryPositionNV = a;                                 //> OpCapability ShaderStereoViewNV
    gl_SecondaryViewportMaskNV[0] = 1;                          //> OpDecorate %second MemberOffsetNV 16
    gl_PositionPerViewNV[1] = second.b;                         //> OpCapability PerViewAttributesNV
    gl_ViewportMaskPerViewNV[0] = 1;                            //> BuiltIn ViewportMaskPerViewNV
}
