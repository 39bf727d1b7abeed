//! An input that is WGSL, and the options for that.

use spirea::wgsl::InputOptions;

use super::request::Compiler;

#[derive(clap::Args, Clone, Default)]
#[command(next_help_heading = "WGSL input")]
pub(crate) struct WgslInputArgs {
    /// Leave out the bounds checks of buffers, arrays and textures
    #[arg(long)]
    unchecked: bool,
    /// Do not negate the Y of the position: the module is for a Vulkan viewport of negative height
    #[arg(long)]
    keep_y: bool,
    /// Have vertex shaders write a point size of 1, which Vulkan needs to draw points
    #[arg(long)]
    point_size: bool,
}

/// One input that is WGSL.
pub(crate) struct Wgsl {
    pub(crate) text: String,
    pub(crate) options: InputOptions,
}

impl Wgsl {
    pub(super) fn new(text: String, name: String, Compiler { args, wgsl_env, .. }: Compiler) -> Self {
        let mut options = InputOptions::default();
        options.file_name = Some(name);
        options.target_env = wgsl_env;
        options.bounds_checks = !args.wgsl.unchecked;
        options.flip_y = !args.wgsl.keep_y;
        options.point_size = args.wgsl.point_size;
        options.debug_info = args.debug_info;
        options.warnings = args.warnings();
        Self { text, options }
    }
}
