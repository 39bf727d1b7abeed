"""The kinds of difference between spirea's modules and glslang's that are meant, each with its reason."""

import re
from dataclasses import dataclass


@dataclass(frozen=True)
class Rule:
    """Explains the differences that match `pattern` in full, in a shader whose source has a match for `source`."""

    reason: str
    pattern: str
    source: str = ""

    def explains(self, difference: str, source: str) -> bool:
        return bool(re.fullmatch(self.pattern, difference) and re.search(self.source, source, re.MULTILINE))


OURS = "only spirea: "
THEIRS = "only glslang: "
EITHER = r"only \w+: "

RULES = [
    # Features. spirea validates its modules, so none lacks a capability that its instructions need.
    Rule("spirea declares Shader even where another capability implies it", OURS + "module: Capability Shader"),
    Rule(
        "Another capability of the module implies this one",
        THEIRS + "module: Capability (Geometry|Tessellation|GroupNonUniform|ShaderNonUniform|BFloat16TypeKHR)",
    ),
    Rule(
        "glslang declares the types of what is never used, or is folded away",
        THEIRS + r"module: (Capability (Int8|Int16|Int64|Float16|Float64|Float8EXT|CooperativeMatrixKHR|RayQueryKHR)"
        r"|Extension SPV_KHR_(cooperative_matrix|ray_query))",
    ),
    Rule(
        "glslang declares references that only uncalled functions use",
        rf"{THEIRS}module: (Capability PhysicalStorageBufferAddresses|MemoryModel PhysicalStorageBuffer64 \w+)"
        rf"|{OURS}module: MemoryModel Logical \w+",
        "buffer_reference",
    ),
    Rule("SPIR-V 1.6 has integer dot products", THEIRS + "module: Extension SPV_KHR_integer_dot_product"),
    Rule(
        "glslang declares a descriptor heap that is never used",
        THEIRS + "module: (Capability (DescriptorHeapEXT|UntypedPointersKHR)"
        "|Extension SPV_(EXT_descriptor_heap|KHR_untyped_pointers))",
        "GL_EXT_descriptor_heap",
    ),
    Rule(
        "A heap is no array of descriptors, and needs no capability to be indexed",
        THEIRS + r"module: Capability \w+ArrayNonUniformIndexing",
        "GL_EXT_descriptor_heap",
    ),
    Rule(
        "Vulkan asks for the capability when the handle is not uniform, even if its index is not marked",
        OURS + "module: Capability SampledImageArrayNonUniformIndexing",
        r"nonuniformEXT\s*\(\s*\w*sampler",
    ),
    Rule(
        "A buffer of encoded floats needs the storage capability of their width",
        OURS + "module: (Capability StorageBuffer(8|16)BitAccess|Extension SPV_KHR_8bit_storage)",
        "GL_EXT_(bfloat16|float_e)",
    ),
    Rule(
        "The quad votes need only QuadControlKHR",
        THEIRS + "module: Capability GroupNonUniformVote",
        "GL_EXT_shader_quad_control",
    ),
    Rule(
        "From SPIR-V 1.3 the size of a subgroup needs no extension",
        EITHER + "module: (Capability (GroupNonUniform|SubgroupBallotKHR)|Extension SPV_KHR_shader_ballot)",
        "gl_SubGroupSizeARB",
    ),
    Rule(
        "AMD's extensions are needed only to interpolate a half",
        THEIRS + "module: Extension SPV_AMD_gpu_shader_(half_float|int16)",
        r"\A(?![\s\S]*^[^/\n]*interpolateAt)",
    ),
    Rule(
        "SPV_KHR_opacity_micromap has all that the older extension has",
        THEIRS + "module: Extension SPV_EXT_opacity_micromap",
        "GL_EXT_opacity_micromap_ray_query_mode",
    ),
    Rule(
        "spirea replicates only where a vector's size is specialized, and does so without the pragma",
        EITHER + "module: (Capability ReplicatedCompositesEXT|Extension SPV_EXT_replicated_composites)",
        "use_replicated_composites|GL_EXT_long_vector|GL_NV_cooperative_vector",
    ),
    Rule(
        "Only Vulkan's memory model can say in which scope memory is coherent",
        EITHER + "module: (Capability VulkanMemoryModel|MemoryModel .*)",
        "shadercallcoherent",
    ),
    Rule(
        "AMD's specifications ask for the extension beside the import of its instructions",
        OURS + "module: Extension SPV_AMD_(gcn_shader|shader_ballot|shader_trinary_minmax)",
    ),
    Rule(
        "The specification asks for the capability with the instruction or the loop control",
        OURS + "module: (Capability (RayTracingMotionBlurNV|MultipleWaitQueuesQCOM)"
        "|Extension SPV_(NV_ray_tracing_motion_blur|QCOM_multiple_wait_queues))",
        "Motion|multiple_wait_queuesQCOM",
    ),
    Rule(
        "MeshShadingNV is enough for the built-ins of a mesh shader",
        THEIRS + "module: (Capability (DrawParameters|ShaderViewportMaskNV|PerViewAttributesNV)"
        "|Extension SPV_(NV_viewport_array2|NVX_multiview_per_view_attributes))",
        "GL_NV_mesh_shader",
    ),
    Rule(
        "ShaderStereoViewNV implies this one",
        THEIRS + "module: (Capability ShaderViewportMaskNV|Extension SPV_NV_viewport_array2)",
        "GL_NV_stereo_view_rendering",
    ),
    Rule(
        "The later block matches need only their own capability",
        THEIRS + "module: Capability TextureBlockMatchQCOM",
        "textureBlockMatch(Window|Gather)",
    ),
    Rule(
        "A module with no reference needs no extension for them",
        THEIRS + "module: Extension SPV_KHR_physical_storage_buffer",
        "GL_EXT_buffer_reference",
    ),
    Rule(
        "From SPIR-V 1.3 the masks of a subgroup need no extension",
        THEIRS + "module: (Capability SubgroupBallotKHR|Extension SPV_KHR_shader_ballot)",
        r"gl_SubGroup\w+MaskARB",
    ),
    # The interface.
    Rule("LocalSize says the same, and needs no maintenance4", EITHER + "module: ExecutionMode LocalSize(Id)? .*"),
    Rule("LocalSize has the size of a workgroup that is not specialized", THEIRS + "module: constant BuiltIn Workg.*"),
    Rule(
        "WorkgroupSize specializes a workgroup in every version, where glslang uses LocalSizeId from SPIR-V 1.6",
        OURS + "module: constant BuiltIn WorkgroupSize",
        "local_size_[xyz]_id",
    ),
    Rule("A specialization constant is kept though it is not used", OURS + r"module: constant SpecId \d+"),
    Rule(
        "A ray's data keeps its location",
        OURS + r"(\w*(RayPayload|CallableData)KHR|HitObjectAttribute\w+) variable \w+: Location \d+",
    ),
    Rule("A ray's data is a plain struct", THEIRS + r"struct \w+: Block", "GL_(EXT|NV)_ray_tracing"),
    Rule("A `taskNV` block takes no location", THEIRS + r"(In|Out)put variable \w+: Location 0", "taskNV"),
    Rule("Every view of a heap is a block", OURS + r"laid out struct \w+: Block", "(resource|sampler)heap"),
    Rule("The specification puts these on the variable", THEIRS + r"laid out struct \w+: (Bank|MemberOffset)NV \d+"),
    Rule(
        "An array of textures has the purpose of its elements",
        OURS + r"UniformConstant variable \w+: (BlockMatch|Weight)\w+QCOM",
        r"uniform [^;]*\[",
    ),
    Rule("A block of primitives is marked as well as its members", OURS + r"Output variable \w+: PerPrimitiveEXT"),
    Rule("The variable is invariant, and so all of its members", THEIRS + r"member of struct .*: Invariant"),
    Rule("An integer is never interpolated", OURS + r"member of struct \S+: Flat", r"\bin \w+\s*\{"),
    Rule("Stream 0 is the default", THEIRS + "Output variable .*: Stream 0"),
    Rule("An output that is not captured is in no buffer", THEIRS + r"Output variable \w+: Xfb(Buffer|Stride) \d+"),
    # Memory.
    Rule("Blocks of shared memory all start at its first byte", OURS + r"Workgroup variable \w+: Aliased"),
    Rule(
        "A reference is passed by value, so it has Aliased or Restrict. A variable has their forms for pointers",
        EITHER + r"local \S+: (Aliased|Restrict)(Pointer)?",
        "buffer_reference",
    ),
    Rule(
        "The qualifiers of a reference are about what it points to, and not about the variable that holds it",
        THEIRS + "Op(Load|Store) in Function: Volatile",
        "buffer_reference",
    ),
    Rule(
        "A qualifier that the shader goes against is left out, with a warning",
        THEIRS + r"(StorageBuffer variable|member of laid out struct) \S+: NonReadable",
        r"\A(?=[\s\S]*writeonly)[\s\S]*([-+*/|&^]=|mod\(|atomic)",
    ),
    Rule(
        "A qualifier that the shader goes against is left out, with a warning",
        THEIRS + r"member of laid out struct \S+: NonWritable",
        r"buffer_reference.*readonly",
    ),
    Rule("A readonly uniform block says so", OURS + r"member of laid out struct \S+: NonWritable", "readonly uniform"),
    Rule("The members of a buffer in a heap have its qualifiers", THEIRS + "OpBufferPointerEXT: Non(Read|Writ)able"),
    Rule(
        "The type of a buffer in a heap has the qualifiers of its declaration",
        OURS + r"member of laid out struct \S+: Non(Read|Writ)able",
        "GL_EXT_structured_descriptor_heap",
    ),
    Rule("The variable of a tensor has its qualifiers", THEIRS + r"local \S+: Non(Read|Writ)able", "tensorARM"),
    Rule("Reporting an intersection changes the ray", OURS + "Input variable BuiltIn RayTmaxKHR: Volatile", "NV"),
    Rule("An input changes without being coherent", THEIRS + r"Input variable BuiltIn \w+: Coherent"),
    Rule(
        "glslang copies a struct member by member, each at its own alignment",
        THEIRS + r"Op(Load|Store) in PhysicalStorageBuffer: Aligned \d+",
    ),
    Rule(
        "A reference at the start of a block is aligned as the block is",
        OURS + "OpLoad in PhysicalStorageBuffer: Aligned (8|16)",
        r"buffer_reference_align[^{]*\{\s*[A-Z]",
    ),
    Rule(
        "An element of an array is aligned only as its stride is",
        EITHER + r"OpCooperativeMatrix\w+ in PhysicalStorageBuffer: Aligned \d+",
    ),
    Rule(
        "An atomic operation on a volatile image is Volatile (32768) too",
        EITHER + r"OpAtomic(Load|Store) in Image: scopes and semantics 1 (66|32834|32836)",
        "volatile.*image",
    ),
    Rule("The type of the image has the sign", THEIRS + r"OpImage\w+: (Sign|Zero)Extend"),
    Rule(
        "Vulkan has no atomic counters, so their bit (1024) is left out of the semantics",
        rf"({OURS}Op\w+Barrier: scopes and semantics .* 2376)|({THEIRS}Op\w+Barrier: scopes and semantics .* 3400)",
    ),
    # Values.
    Rule("More is marked NonUniform than must be, which changes no result", OURS + ".*: NonUniform( operand)?"),
    Rule("Integer arithmetic cannot be contracted", THEIRS + "OpI(Add|Sub|Mul): NoContraction"),
    Rule(
        "Full precision is always allowed. spirea has it for constants, comparisons and desktop GLSL's built-ins",
        THEIRS + r"(module: constant|Input variable BuiltIn \w+:|Op[^:]+:) RelaxedPrecision",
    ),
    Rule(
        "A relaxed value is still relaxed when it is chosen, taken apart or put in a vector",
        OURS + "Op(Select|CompositeExtract|CompositeConstruct): RelaxedPrecision",
        r"mediump|lowp|#version \d+ es",
    ),
]
