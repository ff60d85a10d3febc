//! A chart as SVG or PNG. Its font is compiled in, so that a PNG needs none from the system.

use std::io;
use std::ops::Range;

use plotters::coord::Shift;
use plotters::coord::ranged1d::{KeyPointHint, NoDefaultFormatting, ValueFormatter};
use plotters::prelude::*;

use super::axis::Ruler;
use super::chart::{Chart, Panel};
use crate::base::Error;
use crate::picture::bitmap::{DEAD, FAINTEST, GRID_LINE, LIVE};
use crate::picture::image::{ImageFormat, png};
use crate::picture::palette::{Rgb, Theme};
use crate::picture::size::{self, Size};

const FONT: &str = "sans-serif";
const TEXT_SIZE: u32 = 16;
const CHARACTER_WIDTH: u32 = 8;
const TITLE_HEIGHT: u32 = 36;
const CAVEAT_HEIGHT: u32 = 18;
const FOOT_HEIGHT: u32 = 44;

type Drawn<B> = Result<(), DrawingAreaErrorKind<<B as DrawingBackend>::ErrorType>>;

pub fn size(given: Option<Size>, with_box: bool) -> Result<Size, Error> {
    let (usual, least) = if with_box { (640, 300) } else { (450, 200) };
    size::at_least(given.unwrap_or([800, usual]), [300, least], "plot")
}

pub fn write(chart: &Chart, format: ImageFormat, size: Size) -> Result<Vec<u8>, Error> {
    plotters::style::register_font(FONT, FontStyle::Normal, epaint_default_fonts::UBUNTU_LIGHT)
        .map_err(|_| io::Error::other("the built-in font is damaged"))?;
    if format == ImageFormat::Svg {
        let mut svg = String::new();
        draw(SVGBackend::with_string(&mut svg, size.into()), chart).map_err(io::Error::other)?;
        return Ok(svg.into_bytes());
    }
    let (mut pixels, mut file) = (vec![0; 3 * size[0] as usize * size[1] as usize], Vec::new());
    draw(BitMapBackend::with_buffer(&mut pixels, size.into()), chart).map_err(io::Error::other)?;
    png::write(&mut file, size, None, &pixels)?;
    Ok(file)
}

fn draw<B: DrawingBackend>(backend: B, chart: &Chart) -> Drawn<B> {
    let (page, theme) = (backend.into_drawing_area(), chart.options.theme);
    page.fill(&colour(theme.colour(DEAD)))?;
    let (width, height) = page.dim_in_pixel();
    let head = TITLE_HEIGHT + chart.caveat(0).map_or(0, |_| CAVEAT_HEIGHT);
    let panel_height = (height - head - FOOT_HEIGHT) / chart.panels.len() as u32;
    let ruler = |panel: &Panel| panel.axis.ruler(panel_height as usize / 35);
    let rulers: Vec<_> = chart.panels.iter().map(ruler).collect();
    let left = rulers.iter().map(label_width).max().unwrap_or(0) + 2 * TEXT_SIZE + 6;
    let generations = chart.generations.ruler(width.saturating_sub(left) as usize / 80);

    let style = (FONT, TEXT_SIZE + 5).into_font().color(&colour(theme.colour(LIVE)));
    page.draw_text(&chart.title, &style, (left as i32 + 8, 14))?;
    if let Some(caveat) = chart.caveat(width.saturating_sub(left) / CHARACTER_WIDTH) {
        let style = (FONT, TEXT_SIZE).into_font().color(&colour(theme.colour(LIVE)));
        page.draw_text(&caveat, &style, (left as i32 + 8, TITLE_HEIGHT as i32 + 2))?;
    }
    let mut rest = page.margin(head, 0, 0, 0);
    for (at, (panel, ruler)) in chart.panels.iter().zip(&rulers).enumerate() {
        let foot = if at + 1 == chart.panels.len() { FOOT_HEIGHT } else { 0 };
        let (area, below) = rest.split_vertically(panel_height + foot);
        draw_panel(&area, panel, [&generations, ruler], [left, foot], theme)?;
        rest = below;
    }
    page.present()
}

/// `left` and `foot` are the room for the labels of the two axes.
fn draw_panel<B: DrawingBackend>(
    area: &DrawingArea<B, Shift>,
    panel: &Panel,
    [x, y]: [&Ruler; 2],
    [left, foot]: [u32; 2],
    theme: Theme,
) -> Drawn<B> {
    let text = (FONT, TEXT_SIZE).into_font().color(&colour(theme.colour(LIVE)));
    let mut plot = ChartBuilder::on(area)
        .margin(8)
        .margin_right(label_width(x) / 2 + 12)
        .x_label_area_size(foot)
        .y_label_area_size(left)
        .build_cartesian_2d(x, y)?;
    plot.configure_mesh()
        .x_desc(&x.title)
        .y_desc(&y.title)
        .label_style(text.clone())
        .axis_style(colour(theme.colour(FAINTEST)))
        .bold_line_style(colour(theme.colour(GRID_LINE)))
        .draw()?;
    for (curve, accent) in panel.curves.iter().zip(theme.accents()) {
        let pen = colour(accent).stroke_width(1);
        let paths = curve.strokes.iter().map(|stroke| PathElement::new(stroke.clone(), pen));
        let swatch = move |(x, y)| Rectangle::new([(x, y - 1), (x + 18, y + 1)], pen.filled());
        plot.draw_series(paths)?.label(curve.legend()).legend(swatch);
        let lone = curve.strokes.iter().filter(|stroke| stroke.len() == 1);
        plot.draw_series(lone.map(|stroke| Circle::new(stroke[0], 2, pen.filled())))?;
    }
    if panel.curves.len() > 1 {
        plot.configure_series_labels()
            .position(SeriesLabelPosition::UpperLeft)
            .background_style(colour(theme.colour(DEAD)).mix(0.8))
            .label_font(text)
            .draw()?;
    }
    Ok(())
}

fn label_width(ruler: &Ruler) -> u32 {
    ruler.ticks.iter().map(|(_, label)| label.len() as u32).max().unwrap_or(0) * CHARACTER_WIDTH
}

fn colour([red, green, blue]: Rgb) -> RGBColor {
    RGBColor(red, green, blue)
}

/// To plotters every axis runs from 0 to 1.
impl Ranged for &Ruler {
    type FormatOption = NoDefaultFormatting;
    type ValueType = f64;

    fn map(&self, place: &f64, (start, end): (i32, i32)) -> i32 {
        start + (place * f64::from(end - start)).round() as i32
    }

    fn key_points<Hint: KeyPointHint>(&self, hint: Hint) -> Vec<f64> {
        let is_labelled = !hint.weight().allow_light_points();
        self.ticks.iter().filter(|_| is_labelled).map(|&(place, _)| place).collect()
    }

    fn range(&self) -> Range<f64> {
        0.0..1.0
    }
}

impl ValueFormatter<f64> for &Ruler {
    fn format_ext(&self, place: &f64) -> String {
        let tick = self.ticks.iter().find(|(at, _)| at == place);
        tick.map(|(_, label)| label.clone()).unwrap_or_default()
    }
}
