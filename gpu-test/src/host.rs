//! What a host knows that SPIR-V does not say, such as which samplers compare. Both APIs are given the same.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::launch::Launch;
use crate::reflection::Descriptor;

pub struct Host {
    /// What `--reflect` gave, or null for a module that has no translation.
    translation: Value,
    pub flips_y: bool,
    /// Whether a sampler filters though it has a twin that does not. On Vulkan it then filters the twin's textures too,
    /// so random texels would differ.
    pub filters_beside_twins: bool,
    /// The specialization constants that the options set.
    pub constants: BTreeMap<u32, f64>,
    /// The parameters of a kernel that cannot run on seeded ones.
    pub launch: Option<Launch>,
}

/// What the resources of one element of a descriptor must be like.
#[derive(Default)]
pub struct Needs {
    pub is_depth: bool,
    pub has_one_level: bool,
    pub storage_format: Option<String>,
    pub compares: bool,
    pub is_nearest: bool,
    pub has_two_samplers: bool,
}

impl Host {
    /// `options` are the arguments that the translation had.
    pub fn new(translation: Value, options: &[String]) -> Self {
        let constant = |pair: &[String]| {
            let (id, value) = pair[1].split_once('=').filter(|_| pair[0] == "--spec-const")?;
            Some((id.parse().ok()?, value.parse().ok()?))
        };
        let constants = options.windows(2).filter_map(constant).collect();
        let flips_y = options.iter().rfind(|it| it.ends_with("-flip-y")).is_none_or(|it| it == "--flip-y");
        Self { translation, flips_y, filters_beside_twins: false, constants, launch: None }
    }

    /// Whether a pipeline can give this value to a specialization constant.
    pub fn can_override(&self, id: u32, value: f64) -> bool {
        let fits = |range: &Value| {
            range["min"].as_f64().zip(range["max"].as_f64()).is_none_or(|(min, max)| (min..=max).contains(&value))
        };
        items(&self.translation["overrides"]).any(|it| it["id"] == id && fits(&it["range"]))
    }

    /// The set and the binding of each descriptor that some stage sees.
    pub fn visible_bindings(&self) -> Vec<(u32, u32)> {
        let entries = items(&self.translation["bindGroups"]).flat_map(|group| items(&group["entries"]));
        let number = |value: &Value| value.as_u64()?.try_into().ok();
        let sources = entries.filter(|entry| entry["visibility"] != 0).map(|entry| &entry["source"]);
        sources.filter_map(|source| number(&source["set"]).zip(number(&source["binding"]))).collect()
    }

    /// Whether an override has no default, so that a pipeline must set it.
    pub fn requires_overrides(&self) -> bool {
        items(&self.translation["overrides"]).any(|it| it["default"].is_null())
    }

    /// Whether WGSL takes a flat varying from either vertex, which the other stage must then say too.
    pub fn takes_either_vertex(&self, location: u32) -> bool {
        self.of_entry_points("varyings").any(|it| it["location"] == location && it["sampling"] == "either")
    }

    /// The channels of a colour target. WebGPU wants no more than the output has, and has no format of three.
    pub fn channels(&self, location: u32) -> usize {
        let output = self.of_entry_points("colorOutputs").find(|it| it["location"] == location);
        match output.and_then(|it| it["components"].as_u64()) {
            Some(1) => 1,
            Some(2 | 3) => 2,
            _ => 4,
        }
    }

    fn of_entry_points(&self, list: &'static str) -> impl Iterator<Item = &Value> {
        items(&self.translation["entryPoints"]).flat_map(move |entry| items(&entry[list]))
    }

    /// The location of `PointCoord`, if the entry point with this index is one of points that are drawn as quads.
    ///
    /// OpenGL has points, so there any location serves. `reads_coord` says whether a fragment shader is for points.
    pub fn point_coord_location(&self, entry_point: usize, reads_coord: bool) -> Option<u32> {
        if self.is_opengl() {
            let sets_size = items(&self.translation["state"]["enable"]).any(|it| it == "PROGRAM_POINT_SIZE");
            return (sets_size || reads_coord).then_some(0);
        }
        let mut varyings = items(&self.translation["entryPoints"][entry_point]["varyings"]);
        varyings.find(|it| it["carries"] == "PointCoord")?["location"].as_u64()?.try_into().ok()
    }

    fn is_opengl(&self) -> bool {
        self.translation["samplers"].is_array()
    }

    pub fn prints(&self) -> bool {
        items(&self.translation["printFormats"]).next().is_some()
    }

    pub fn needs(&self, descriptor: &Descriptor, element: usize) -> Needs {
        if self.translation.is_null() {
            let is_depth = descriptor.image.as_ref().is_some_and(|image| image.depth == Some(true));
            return Needs { is_depth, compares: is_depth, ..Needs::default() };
        }
        let is_here = |source: &Value| {
            source["set"] == descriptor.set && source["binding"] == descriptor.binding && source["element"] == element
        };
        if self.is_opengl() {
            return self.opengl_needs(is_here);
        }
        let entries = items(&self.translation["bindGroups"]).flat_map(|group| items(&group["entries"]));
        let mut needs = Needs::default();
        for entry in entries.filter(|entry| is_here(&entry["source"])) {
            needs.is_depth |= entry["texture"]["sampleType"] == "depth";
            needs.has_one_level |= entry["texture"]["viewDimension"] == "1d";
            needs.compares |= entry["sampler"]["type"] == "comparison";
            let is_apart = self.filters_beside_twins && entry["source"]["part"] == "non-filtering-sampler";
            needs.is_nearest |= entry["sampler"]["type"] == "non-filtering" && !is_apart;
            needs.is_nearest |= items(&entry["changes"]).any(|change| change == "sampler-as-buffer");
            needs.has_two_samplers |= entry["source"]["part"] == "comparison-sampler";
            let format = entry["storageTexture"]["format"].as_str().or(entry["texelFormat"].as_str());
            needs.storage_format = format.map(String::from).or(needs.storage_format);
        }
        needs
    }

    fn opengl_needs(&self, is_here: impl Fn(&Value) -> bool) -> Needs {
        let uses = |part: &'static str| items(&self.translation["samplers"]).filter(|it| is_here(&it[part])).collect();
        let (of_texture, of_sampler): (Vec<_>, Vec<_>) = (uses("texture"), uses("sampler"));
        let compares = |uniform: &&Value| uniform["compares"] == true;
        Needs {
            is_depth: of_texture.iter().any(compares),
            compares: of_sampler.iter().any(compares),
            is_nearest: of_sampler.iter().any(|it| it["type"].as_str().is_some_and(|name| name.contains("INT_"))),
            has_two_samplers: of_sampler.iter().any(compares) && !of_sampler.iter().all(compares),
            ..Needs::default()
        }
    }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}
