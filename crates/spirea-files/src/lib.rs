//! What the `spirea` command and `spirea-build` share of files and threads.

pub mod includes;
pub mod names;
pub mod parallel;
pub mod read;
