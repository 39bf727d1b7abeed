//! Builds small shaders in assembly. Whatever one reads is added to a sum that it outputs, so that nothing is dead.

/// What a shader does with a buffer or a texture.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Read,
    Write,
    Sample,
    SampleGradient,
    Compare,
    Gather,
}

/// The operands of `OpTypeImage`.
pub(super) const TEXTURE: &str = "%float 2D 0 0 0 1 Unknown";

#[derive(Clone, Default)]
pub(super) struct Shader {
    /// The lines from `OpEntryPoint` to the last execution mode, less the current entry point's.
    entry_points: Vec<String>,
    modes: Vec<String>,
    decorations: Vec<String>,
    globals: Vec<String>,
    code: Vec<String>,
    /// The current entry point: its model and name, the variables that it lists, and its sum so far.
    model: &'static str,
    name: &'static str,
    interface: Vec<String>,
    sum: String,
}

const PREAMBLE: &str = "; Version: 1.3
OpCapability Shader
OpCapability Sampled1D
OpCapability InputAttachment
OpCapability SampleRateShading
OpCapability DrawParameters
OpCapability ClipDistance
OpCapability StorageImageExtendedFormats
OpCapability StorageImageReadWithoutFormat
OpCapability StorageImageWriteWithoutFormat
OpCapability RuntimeDescriptorArray
OpCapability GroupNonUniform
OpExtension \"SPV_EXT_descriptor_indexing\"
OpMemoryModel Logical GLSL450";

const TYPES: &str = "%void = OpTypeVoid
%signature = OpTypeFunction %void
%float = OpTypeFloat 32
%int = OpTypeInt 32 1
%uint = OpTypeInt 32 0
%vec2 = OpTypeVector %float 2
%vec3 = OpTypeVector %float 3
%vec4 = OpTypeVector %float 4
%ivec2 = OpTypeVector %int 2
%ivec3 = OpTypeVector %int 3
%uvec2 = OpTypeVector %uint 2
%uvec4 = OpTypeVector %uint 4
%zero = OpConstant %int 0
%half = OpConstant %float 0.5";

impl Shader {
    pub(super) fn vertex() -> Self {
        Self::default().and("Vertex", "main")
    }

    pub(super) fn fragment() -> Self {
        Self::default().and("Fragment", "main")
    }

    /// Its sum goes to set 3, binding 0.
    pub(super) fn compute(size: &str) -> Self {
        Self::default().and("GLCompute", "main").mode(&format!("LocalSize {size}"))
    }

    /// Starts another entry point.
    pub(super) fn and(mut self, model: &'static str, name: &'static str) -> Self {
        if !self.model.is_empty() {
            self.end_entry_point();
        }
        (self.model, self.name, self.sum) = (model, name, "%half".to_owned());
        self.code.push(format!("%f_{name} = OpFunction %void None %signature\n%start_{name} = OpLabel"));
        if model == "Fragment" { self.mode("OriginUpperLeft") } else { self }
    }

    fn mode(mut self, mode: &str) -> Self {
        self.modes.push(format!("OpExecutionMode %f_{} {mode}", self.name));
        self
    }

    fn end_entry_point(&mut self) {
        let sum = self.sum.clone();
        let all = self.emit(&format!("OpCompositeConstruct %vec4 {sum} {sum} {sum} {sum}"));
        let target = match self.model {
            "Vertex" => self.variable("Output", "%vec4", "BuiltIn Position"),
            "Fragment" => self.variable("Output", "%vec4", "Location 0"),
            _ => self.block("StorageBuffer", "DescriptorSet 3, Binding 0", "%vec4", 0),
        };
        self.code.push(format!("OpStore {target} {all}\nOpReturn\nOpFunctionEnd"));
        let (model, name, interface) = (self.model, self.name, std::mem::take(&mut self.interface).join(" "));
        self.entry_points.push(format!("OpEntryPoint {model} %f_{name} \"{name}\" {interface}"));
    }

    pub(super) fn text(&self) -> String {
        let mut whole = self.clone();
        whole.end_entry_point();
        let Self { entry_points, modes, decorations, globals, code, .. } = whole;
        [vec![PREAMBLE.to_owned()], entry_points, modes, decorations, vec![TYPES.to_owned()], globals, code]
            .concat()
            .join("\n")
    }

    /// A new global, with decorations that commas separate.
    fn global(&mut self, definition: &str, decorations: &str) -> String {
        let id = format!("%g{}", self.globals.len());
        self.globals.push(format!("{id} = {definition}"));
        let each = decorations.split(',').filter(|it| !it.trim().is_empty());
        self.decorations.extend(each.map(|it| format!("OpDecorate {id} {it}")));
        id
    }

    /// A type or a constant, declared once.
    fn shared(&mut self, definition: &str) -> String {
        let known = self.globals.iter().filter_map(|it| it.split_once(" = ")).find(|it| it.1 == definition);
        known.map(|it| it.0.to_owned()).unwrap_or_else(|| self.global(definition, ""))
    }

    fn emit(&mut self, instruction: &str) -> String {
        let id = format!("%v{}", self.code.len());
        self.code.push(format!("{id} = {instruction}"));
        id
    }

    fn variable(&mut self, class: &str, ty: &str, decorations: &str) -> String {
        let pointer = self.shared(&format!("OpTypePointer {class} {ty}"));
        let variable = self.global(&format!("OpVariable {pointer} {class}"), decorations);
        self.interface.extend(matches!(class, "Input" | "Output").then(|| variable.clone()));
        variable
    }

    fn first_part(&mut self, class: &str, ty: &str, whole: &str) -> String {
        let pointer = self.shared(&format!("OpTypePointer {class} {ty}"));
        self.emit(&format!("OpAccessChain {pointer} {whole} %zero"))
    }

    /// A pointer to the one member of a new block.
    fn block(&mut self, class: &str, decorations: &str, member: &str, offset: u32) -> String {
        let ty = self.global(&format!("OpTypeStruct {member}"), "Block");
        self.decorations.push(format!("OpMemberDecorate {ty} 0 Offset {offset}"));
        let variable = self.variable(class, &ty, decorations);
        self.first_part(class, member, &variable)
    }

    /// Adds the first component of what `instruction` gives to the sum.
    fn keep(&mut self, instruction: &str) {
        let (mut value, ty) = (self.emit(instruction), instruction.split(' ').nth(1).unwrap());
        let scalar = ["%int", "%uint"].into_iter().find(|it| ty.starts_with(&it[..2])).unwrap_or("%float");
        if ty != scalar {
            value = self.emit(&format!("OpCompositeExtract {scalar} {value} 0"));
        }
        if scalar != "%float" {
            value = self.emit(&format!("OpConvertSToF %float {value}"));
        }
        self.sum = self.emit(&format!("OpFAdd %float {} {value}", self.sum));
    }

    pub(super) fn input(mut self, ty: &str, decorations: &str) -> Self {
        let variable = self.variable("Input", ty, decorations);
        self.keep(&format!("OpLoad {ty} {variable}"));
        self
    }

    /// An input that the entry point lists and never reads.
    pub(super) fn unread_input(mut self, ty: &str, decorations: &str) -> Self {
        self.variable("Input", ty, decorations);
        self
    }

    /// An output whose components are 1, 2, 3 and 4.
    pub(super) fn output(mut self, ty: &str, decorations: &str) -> Self {
        let scalar = ["%int", "%uint"].into_iter().find(|it| ty.starts_with(&it[..2])).unwrap_or("%float");
        let count = ty[ty.len() - 1..].parse().unwrap_or(1);
        let parts: Vec<_> = (1..=count).map(|it| self.shared(&format!("OpConstant {scalar} {it}"))).collect();
        let parts = parts.join(" ");
        let value = if count == 1 { parts } else { self.shared(&format!("OpConstantComposite {ty} {parts}")) };
        let variable = self.variable("Output", ty, decorations);
        self.code.push(format!("OpStore {variable} {value}"));
        self
    }

    /// A buffer in set 0 with one float, at `offset`.
    pub(super) fn buffer(self, class: &str, binding: u32, offset: u32, uses: &[Use]) -> Self {
        self.buffer_at(class, &format!("DescriptorSet 0, Binding {binding}"), offset, uses)
    }

    pub(super) fn buffer_at(mut self, class: &str, decorations: &str, offset: u32, uses: &[Use]) -> Self {
        let member = self.block(class, decorations, "%float", offset);
        for &it in uses {
            match it {
                Use::Write => self.code.push(format!("OpStore {member} %half")),
                _ => self.keep(&format!("OpLoad %float {member}")),
            }
        }
        self
    }

    pub(super) fn push_constant(self, offset: u32) -> Self {
        self.buffer_at("PushConstant", "", offset, &[Use::Read])
    }

    /// Push constants that are an array, which immediates cannot be.
    pub(super) fn push_constant_array(mut self) -> Self {
        let two = self.shared("OpConstant %int 2");
        let array = self.global(&format!("OpTypeArray %vec4 {two}"), "ArrayStride 16");
        let member = self.block("PushConstant", "", &array, 0);
        let element = self.first_part("PushConstant", "%vec4", &member);
        self.keep(&format!("OpLoad %vec4 {element}"));
        self
    }

    /// A specialization constant that is an integer, or the length of an array in `class`.
    pub(super) fn constant(mut self, id: u32, default: u32, class: Option<&str>) -> Self {
        let constant = self.global(&format!("OpSpecConstant %int {default}"), &format!("SpecId {id}"));
        let doubled = self.global(&format!("OpSpecConstantOp %int IAdd {constant} {constant}"), "");
        self.keep(&format!("OpCopyObject %int {doubled}"));
        if let Some(class) = class {
            let array = self.shared(&format!("OpTypeArray %float {doubled}"));
            let variable = self.variable(class, &array, "");
            let element = self.first_part(class, "%float", &variable);
            self.keep(&format!("OpLoad %float {element}"));
        }
        self
    }

    /// An image in set 0, given by the operands of its type. A sampled one is combined with a sampler.
    pub(super) fn image(self, binding: u32, operands: &str, uses: &[Use]) -> Self {
        self.images(binding, operands, None, uses)
    }

    /// An array of them, if there is a `length`. One of length 0 has none in the module.
    pub(super) fn images(mut self, binding: u32, operands: &str, length: Option<u32>, uses: &[Use]) -> Self {
        let image = self.shared(&format!("OpTypeImage {operands}"));
        let is_combined = operands.split(' ').nth(5) == Some("1");
        let ty = if is_combined { self.shared(&format!("OpTypeSampledImage {image}")) } else { image.clone() };
        let whole = match length {
            None => ty.clone(),
            Some(0) => self.shared(&format!("OpTypeRuntimeArray {ty}")),
            Some(length) => {
                let length = self.shared(&format!("OpConstant %int {length}"));
                self.shared(&format!("OpTypeArray {ty} {length}"))
            }
        };
        let index = if operands.contains("SubpassData") { "InputAttachmentIndex 0" } else { "" };
        let mut place =
            self.variable("UniformConstant", &whole, &format!("DescriptorSet 0, Binding {binding}, {index}"));
        if length.is_some() {
            place = self.first_part("UniformConstant", &ty, &place);
        }
        for &it in uses {
            let mut handle = self.emit(&format!("OpLoad {ty} {place}"));
            if is_combined && it == Use::Read {
                handle = self.emit(&format!("OpImage {image} {handle}"));
            }
            self.access(&handle, operands, it);
        }
        self
    }

    /// A 2D texture and a sampler that are separate variables.
    pub(super) fn separate(mut self, texture_binding: u32, sampler_binding: u32, it: Use) -> Self {
        let (image, sampler) = (self.shared(&format!("OpTypeImage {TEXTURE}")), self.shared("OpTypeSampler"));
        let combined = self.shared(&format!("OpTypeSampledImage {image}"));
        let [image, sampler] = [(image, texture_binding), (sampler, sampler_binding)].map(|(ty, binding)| {
            let variable = self.variable("UniformConstant", &ty, &format!("DescriptorSet 0, Binding {binding}"));
            self.emit(&format!("OpLoad {ty} {variable}"))
        });
        let handle = self.emit(&format!("OpSampledImage {combined} {image} {sampler}"));
        self.access(&handle, TEXTURE, it);
        self
    }

    fn access(&mut self, handle: &str, operands: &str, it: Use) {
        let operands: Vec<_> = operands.split(' ').collect();
        let texel = if operands[0] == "%uint" { "%uvec4" } else { "%vec4" };
        let [at, uv, step, value] = [if operands[1] == "Cube" { "%ivec3" } else { "%ivec2" }, "%vec3", "%vec2", texel]
            .map(|ty| self.shared(&format!("OpConstantNull {ty}")));
        let sample = if operands[4] == "1" { "Sample %zero" } else { "" };
        let instruction = match it {
            Use::Write => return self.code.push(format!("OpImageWrite {handle} {at} {value}")),
            Use::Read if operands[5] == "1" => format!("OpImageFetch {texel} {handle} {at} {sample}"),
            Use::Read => format!("OpImageRead {texel} {handle} {at} {sample}"),
            Use::Sample => format!("OpImageSampleExplicitLod {texel} {handle} {uv} Lod %half"),
            Use::SampleGradient => format!("OpImageSampleExplicitLod {texel} {handle} {uv} Grad {step} {step}"),
            Use::Gather => format!("OpImageGather {texel} {handle} {uv} %zero"),
            Use::Compare => {
                let level = self.shared("OpConstant %float 0");
                format!("OpImageSampleDrefExplicitLod %float {handle} {uv} %half Lod {level}")
            }
        };
        self.keep(&instruction);
    }
}
