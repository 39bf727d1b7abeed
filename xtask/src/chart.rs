//! Draws the chart of docs/performance.md from that page's first table, so that the two cannot differ.

use std::fmt::Write;
use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

const WIDTH: f64 = 720.0;
const LABEL_WIDTH: f64 = 250.0;
const LONGEST_BAR: f64 = 400.0;
const ROW_HEIGHT: f64 = 32.0;
const TOP: f64 = 44.0;

const STYLE: &str = "text { font: 14px system-ui, sans-serif; fill: #24292f } .title { font-weight: 600 } \
    .page { fill: #fff } .bar { fill: #b83280 } .peer { stroke: #57606a; stroke-dasharray: 3 3 }";

struct Bar<'a> {
    label: String,
    ratio: f64,
    ratio_text: &'a str,
}

/// A row whose first two cells name a job and a peer, and whose last is the ratio.
fn bar(row: &str) -> Option<Bar<'_>> {
    let cells: Vec<_> = row.trim_matches('|').split('|').map(str::trim).collect();
    let [job, peer, .., ratio_text] = cells[..] else { return None };
    Some(Bar { label: format!("{job} ({peer})"), ratio: ratio_text.parse().ok()?, ratio_text })
}

fn draw(bars: &[Bar<'_>]) -> Result<String, std::fmt::Error> {
    let scale = LONGEST_BAR / bars.iter().map(|bar| bar.ratio).fold(1.0, f64::max);
    let bottom = TOP + ROW_HEIGHT * bars.len() as f64;
    let (height, peer) = (bottom + 26.0, LABEL_WIDTH + scale);
    let mut svg = String::new();
    writeln!(svg, r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {height}" width="{WIDTH}">"#)?;
    writeln!(svg, r#"<style>{STYLE}</style><rect class="page" width="100%" height="100%" rx="6"/>"#)?;
    writeln!(svg, r#"<text class="title" x="16" y="26">How many times as fast as its peer spirea is</text>"#)?;
    for (row, Bar { label, ratio, ratio_text }) in bars.iter().enumerate() {
        let (top, length) = (TOP + ROW_HEIGHT * row as f64, ratio * scale);
        let (baseline, before, after) = (top + 16.0, LABEL_WIDTH - 10.0, LABEL_WIDTH + length + 8.0);
        writeln!(svg, r#"<text x="{before}" y="{baseline}" text-anchor="end">{label}</text>"#)?;
        writeln!(svg, r#"<rect class="bar" x="{LABEL_WIDTH}" y="{top}" width="{length:.1}" height="22"/>"#)?;
        writeln!(svg, r#"<text x="{after:.1}" y="{baseline}">{ratio_text}×</text>"#)?;
    }
    writeln!(svg, r#"<path class="peer" d="M{peer:.1} {}V{bottom}"/>"#, TOP - 6.0)?;
    writeln!(svg, r#"<text x="{peer:.1}" y="{}" text-anchor="middle">the peer</text></svg>"#, bottom + 14.0)?;
    Ok(svg)
}

pub(crate) fn generate(page: &Path) -> Result<()> {
    let text = fs::read_to_string(page).with_context(|| format!("cannot read {}", page.display()))?;
    let table = text.lines().skip_while(|line| !line.starts_with('|')).take_while(|line| line.starts_with('|'));
    let (bars, chart) = (table.filter_map(bar).collect::<Vec<_>>(), page.with_extension("svg"));
    fs::write(&chart, draw(&bars)?).with_context(|| format!("cannot write {}", chart.display()))
}
