//! `spirea val`, and the validation options that it shares with the commands that validate first.

use spirea::{DescriptorLayout, TargetEnv, ValidateOptions};

use crate::batch::{Batch, InputArgs, ModuleArgs, Product};
use crate::status::{Fatal, Status};

#[derive(clap::Args)]
pub(crate) struct Args {
    #[command(flatten)]
    pub(crate) input: InputArgs,
    #[command(flatten)]
    module: ModuleArgs,
    #[command(flatten)]
    validation: ValidationArgs,
}

pub(crate) fn run(args: &Args) -> Result<Status, Fatal> {
    let options = args.validation.applied_to(ValidateOptions::default());
    Batch { args: &args.input, reads: args.module.reads(args.validation.target_env), writes: None }.run_each(
        &|source| {
            if let Some(wgsl) = source.wgsl() {
                return Ok(Product { warnings: spirea::wgsl::check(&wgsl.text, &wgsl.options)?, ..Product::default() });
            }
            spirea::validate(source.module(args.validation.target_env), &options)?;
            Ok(Product::default())
        },
    )
}

/// Declares each flag once, with the option that it sets.
macro_rules! validation_args {
    (
        switches { $($(#[$switch_meta:meta])+ $switch:ident,)+ }
        layouts { $($(#[$layout_meta:meta])+ $layout:ident,)+ }
        limits { $($(#[$limit_meta:meta])+ $flag:ident => $limit:ident,)+ }
    ) => {
        #[derive(clap::Args)]
        #[command(next_help_heading = "Validation")]
        pub(crate) struct ValidationArgs {
            /// The environment whose rules apply
            #[arg(long, value_name = "ENV", value_parser = super::target_envs())]
            pub(crate) target_env: Option<TargetEnv>,
            $(#[arg(long)] $(#[$switch_meta])+ $switch: bool,)+
            $(
                #[arg(long, value_name = "SIZE:ALIGN", value_parser = descriptor_layout)]
                $(#[$layout_meta])+
                $layout: Option<DescriptorLayout>,
            )+
            $(#[arg(long, value_name = "N")] $(#[$limit_meta])+ $flag: Option<u32>,)+
        }

        impl ValidationArgs {
            /// A command's default `options`, changed as the flags say.
            pub(crate) fn applied_to(&self, mut options: ValidateOptions) -> ValidateOptions {
                options.target_env = self.target_env.unwrap_or(options.target_env);
                $(options.$switch |= self.$switch;)+
                $(options.$layout = self.$layout.or(options.$layout);)+
                $(options.limits.$limit = self.$flag.unwrap_or(options.limits.$limit);)+
                options
            }
        }
    };
}

validation_args! {
    switches {
        /// Let variables hold pointers, and functions return them, under logical addressing
        relax_logical_pointer,
        /// Lay blocks out as VK_KHR_relaxed_block_layout allows; always on from Vulkan 1.1
        relax_block_layout,
        /// Lay uniform buffers out as VK_KHR_uniform_buffer_standard_layout allows
        uniform_buffer_standard_layout,
        /// Lay buffers and push constants out as VK_EXT_scalar_block_layout allows
        scalar_block_layout,
        /// Allow the scalar layout for blocks in Workgroup storage
        workgroup_scalar_block_layout,
        /// Do not check the layout of blocks
        skip_block_layout,
        /// Let a struct be stored to another struct type with the same members and layout
        relax_struct_store,
        /// Allow LocalSizeId in every environment
        #[arg(long = "allow-localsizeid")]
        allow_local_size_id,
        /// Allow the Offset image operand in every environment
        allow_offset_texture_operand,
        /// Allow bit instructions on integers of any width in Vulkan
        allow_vulkan_32_bit_bitwise,
        /// Allow what HLSL compilers write before they legalize a module
        before_hlsl_legalization,
    }
    layouts {
        /// The layout of buffer and acceleration structure descriptors in a heap
        buffer_descriptor_layout,
        /// The layout of image descriptors in a heap
        image_descriptor_layout,
        /// The layout of sampler descriptors in a heap
        sampler_descriptor_layout,
        /// The layout of tensor descriptors in a heap
        tensor_descriptor_layout,
    }
    limits {
        /// The most members of a struct
        max_struct_members => struct_members,
        /// The deepest nesting of structs
        max_struct_depth => struct_depth,
        /// The most variables in a function
        max_local_variables => local_variables,
        /// The most variables outside functions
        max_global_variables => global_variables,
        /// The most cases of a switch
        max_switch_branches => switch_branches,
        /// The most parameters of a function
        max_function_args => function_args,
        /// The deepest nesting of control flow
        max_control_flow_nesting_depth => control_flow_nesting_depth,
        /// The most indices of an access chain
        max_access_chain_indexes => access_chain_indexes,
        /// The highest id bound
        max_id_bound => id_bound,
    }
}

fn descriptor_layout(text: &str) -> Result<DescriptorLayout, &'static str> {
    let bytes = |number: &str| number.parse().ok().filter(|&bytes| bytes > 0);
    let layout = |(size, align)| Some(DescriptorLayout { size: bytes(size)?, alignment: bytes(align)? });
    text.split_once(':').and_then(layout).ok_or("expected a size and an alignment in bytes, both above 0, such as 16:8")
}
