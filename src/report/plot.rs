//! The time of an audit against the size of its graph, as SVG.

use std::io;

use plotters::prelude::*;

use crate::experiment::{PRESETS, Timing};

const COLORS: [RGBColor; 2] = [RGBColor(0, 114, 178), RGBColor(213, 94, 0)];

pub fn time_against_nodes(timings: &[Timing]) -> io::Result<String> {
    let mut svg = String::new();
    draw(timings, &mut svg).map_err(io::Error::other)?;
    Ok(svg)
}

fn draw(timings: &[Timing], svg: &mut String) -> Result<(), DrawingAreaErrorKind<io::Error>> {
    let most_nodes = timings.iter().map(|timing| timing.nodes).max().unwrap_or_default();
    let longest = timings.iter().flat_map(|timing| timing.milliseconds).fold(0.0, f64::max);
    let area = SVGBackend::with_string(svg, (720, 440)).into_drawing_area();
    area.fill(&WHITE)?;
    let mut chart = ChartBuilder::on(&area)
        .margin(16)
        .x_label_area_size(44)
        .y_label_area_size(56)
        .build_cartesian_2d(0..most_nodes + most_nodes / 20 + 1, 0.0..longest * 1.1)?;
    let font = ("sans-serif", 16);
    chart
        .configure_mesh()
        .light_line_style(TRANSPARENT)
        .label_style(font)
        .x_desc("nodes")
        .y_desc("milliseconds for one audit")
        .draw()?;
    for (preset, (name, color)) in PRESETS.into_iter().zip(COLORS).enumerate() {
        let dots =
            timings.iter().map(|it| Circle::new((it.nodes, it.milliseconds[preset]), 3, color.mix(0.6).filled()));
        chart.draw_series(dots)?.label(name).legend(move |(x, y)| Circle::new((x + 10, y), 4, color.filled()));
    }
    chart
        .configure_series_labels()
        .position(SeriesLabelPosition::UpperLeft)
        .label_font(font)
        .background_style(WHITE)
        .draw()?;
    area.present()
}
