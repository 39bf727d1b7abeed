//! Runs the example, and compares what it draws with `scene.png`.

use std::fs::File;
use std::io::BufReader;
use std::process::Command;

fn pixels(path: &str) -> Vec<u8> {
    let mut reader = png::Decoder::new(BufReader::new(File::open(path).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    reader.next_frame(&mut pixels).unwrap();
    pixels
}

#[test]
fn the_scene_looks_as_it_should() {
    let path = concat!(env!("CARGO_TARGET_TMPDIR"), "/scene.png");
    assert!(Command::new(env!("CARGO_BIN_EXE_spirea-wgpu-example")).arg(path).status().unwrap().success());

    let (drawn, expected) = (pixels(path), pixels("scene.png"));
    assert_eq!(drawn.len(), expected.len());
    // Drivers may filter textures and cover edges in their own ways.
    let differing = drawn.iter().zip(&expected).filter(|(a, b)| a.abs_diff(**b) > 24).count();
    assert!(differing * 50 < drawn.len(), "{differing} of the {} values in {path} differ", drawn.len());
}
