#version 450
#extension GL_ARB_fragment_shader_interlock : require
#extension GL_EXT_fragment_shader_barycentric : require
layout(input_attachment_index = 0) uniform subpassInputMS earlier;
in vec4 p;
out vec4 c;

void main() {
    c = fwidthFine(p);                              //> OpCapability DerivativeControl
    c.xy = interpolateAtOffset(p.zw, vec2(0.25));   //> OpExtInst %v4float * InterpolateAtOffset %p
    c = subpassLoad(earlier, gl_SampleID);          //> OpCapability SampleRateShading
    c.xyz = gl_BaryCoordEXT * gl_ViewportIndex;     //> OpCapability MultiViewport
    endInvocationInterlockARB();                    //! must come after
    beginInvocationInterlockARB();                  //> PixelInterlockOrderedEXT
    if (p.x > 0) beginInvocationInterlockARB();     //! in a branch or a loop
    endInvocationInterlockARB();                    //> OpEndInvocationInterlockEXT
    interpolateAtCentroid(c);                       //! needs an input
    EmitVertex();                                   //! does not exist in the fragment stage
    c.x = gl_VertexIndex;                           //! does not exist in the fragment stage
    c.x = gl_ViewIndex;                             //! GL_EXT_multiview
}
