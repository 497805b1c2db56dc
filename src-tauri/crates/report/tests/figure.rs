//! Figures as an XML parser and a PNG decoder read them.

use fathom_report::*;

const LOOKS: [Look; 3] = [Look::Paper, Look::Light, Look::Dark];

fn axis(title: &str, unit: Unit) -> Axis {
    Axis { title: title.into(), unit }
}

fn figure(chart: Chart) -> Figure {
    Figure { title: "The title".into(), notes: vec!["A note".into()], chart }
}

fn bar(series: usize, value: Option<f64>) -> Bar {
    Bar { group: 0, series, value, interval: None, lower_part: None, at_least: false }
}

fn bars(unit: Unit, bars: Vec<Bar>) -> Figure {
    let series = (0..3).map(|colour| Series { name: format!("Depth {colour}"), colour }).collect();
    let groups = vec![vec!["kimi".into(), "oolong".into()]];
    figure(Chart::Bars { axis: axis("Value", unit), groups, series, bars, parts: None })
}

/// A figure of each kind, with `name` wherever text goes and `values` wherever numbers do.
fn each_kind(name: &str, values: &[f64]) -> [Figure; 4] {
    let (x, y) = (axis(name, Unit::Dollars), axis(name, Unit::Count));
    let (groups, one) = (vec![vec![name.to_owned(); 2]], Series { name: name.into(), colour: 1 });
    let series = vec![one.clone()];
    let around = |value: f64| Some((value * 0.5, value * 1.5));
    let bar = |&v: &f64| Bar { interval: around(v), lower_part: Some(v / 2.0), ..bar(0, Some(v)) };
    let strip =
        |&mean: &f64| Strip { group: 0, series: 0, values: values.into(), mean, interval: around(mean) };
    let point =
        |&v: &f64| Point { group: 0, series: 0, x: v, y: v, x_interval: around(v), y_interval: around(v) };
    let line = Line {
        series: one,
        dashed: true,
        points: values.iter().map(|&v| (v, v)).collect(),
        intervals: values.iter().copied().map(around).collect(),
    };
    [
        Chart::Bars {
            axis: y.clone(),
            groups: groups.clone(),
            series: series.clone(),
            bars: values.iter().map(bar).collect(),
            parts: Some((name.into(), name.into())),
        },
        Chart::Strips {
            axis: y.clone(),
            groups: groups.clone(),
            series: series.clone(),
            strips: values.iter().take(8).map(strip).collect(),
        },
        Chart::Scatter {
            x: x.clone(),
            y: y.clone(),
            groups,
            series,
            points: values.iter().map(point).collect(),
        },
        Chart::Lines { x, y, lines: vec![line] },
    ]
    .map(|chart| Figure { title: name.into(), notes: vec![name.into()], chart })
}

/// The SVG's text, once it has proved to hold only plain shapes.
fn texts(figure: &Figure, look: Look) -> Vec<String> {
    let svg = figure.draw(look, None).unwrap().svg;
    let document = roxmltree::Document::parse(&svg).unwrap();
    for element in document.descendants().filter(|node| node.is_element()) {
        let tag = element.tag_name().name();
        assert!(["svg", "g", "polygon", "polyline", "circle", "text"].contains(&tag), "{tag}");
        for attribute in element.attributes() {
            assert!(attribute.name() != "style" && !attribute.name().starts_with("on"), "{attribute:?}");
            assert!(!attribute.value().contains("NaN"), "{attribute:?}");
        }
    }
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts.map(|node| node.text().unwrap().trim().to_owned()).collect()
}

fn has(texts: &[String], text: &str) -> bool {
    texts.iter().any(|candidate| candidate == text)
}

fn decode(figure: &Figure) -> ((u32, u32), Vec<u8>) {
    let mut reader = png::Decoder::new(std::io::Cursor::new(figure.png().unwrap())).read_info().unwrap();
    let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
    let frame = reader.next_frame(&mut pixels).unwrap();
    ((frame.width, frame.height), pixels)
}

#[test]
fn only_paper_has_a_ground_a_title_and_notes() {
    let figure = bars(Unit::Percent, vec![bar(0, Some(0.5))]);
    for look in LOOKS {
        let (texts, svg) = (texts(&figure, look), figure.draw(look, None).unwrap().svg);
        let found = [has(&texts, "The title"), has(&texts, "A note"), svg.contains("#FFFFFF")];
        assert_eq!(found, [look == Look::Paper; 3]);
        assert_eq!(svg.contains("Inter Variable"), look != Look::Paper);
    }
}

#[test]
fn unknown_zero_and_a_lower_bound_are_told_apart() {
    let bound = Bar { at_least: true, interval: Some((20e3, 31e3)), ..bar(2, Some(25_176.0)) };
    let figure = bars(Unit::Count, vec![bound, bar(0, None), bar(1, Some(0.0))]);
    let texts = texts(&figure, Look::Light);
    assert!(has(&texts, "?") && has(&texts, "Unknown") && has(&texts, "≥25.2k"), "{texts:?}");
    let areas = figure.draw(Look::Light, Some((420, 260))).unwrap().areas;
    assert_eq!(
        areas.iter().map(|area| (area.mark, area.text.as_str())).collect::<Vec<_>>(),
        [
            (1, "kimi · oolong · Depth 0: unknown"),
            (2, "kimi · oolong · Depth 1: 0"),
            (0, "kimi · oolong · Depth 2: ≥ 25.2k (20k to 31k)"),
        ]
    );
}

#[test]
fn every_mark_has_one_area() {
    let counts =
        each_kind("name", &[1.0, 2.0, 3.0]).map(|figure| figure.draw(Look::Dark, None).unwrap().areas.len());
    assert_eq!(counts, [3, 3, 3, 1]);
}

#[test]
fn an_empty_chart_says_so() {
    for figure in each_kind("name", &[]) {
        assert_eq!(texts(&figure, Look::Light), ["No data to show"]);
    }
}

#[test]
fn a_scatter_is_logarithmic_beyond_thirty_times() {
    for (values, expected) in [([1.0, 30.0], false), ([1.0, 31.0], true), ([0.0, 31.0], false)] {
        assert_eq!(has(&texts(&each_kind("Cost", &values)[2], Look::Light), "Cost, log scale"), expected);
    }
}

#[test]
fn thousands_of_values_make_a_small_file_that_is_the_same_each_time() {
    let values: Vec<f64> = (0..20_000).map(f64::from).collect();
    let [_, strips, _, lines] = each_kind("name", &values);
    for figure in [&strips, &lines] {
        let drawing = figure.draw(Look::Paper, None).unwrap();
        assert!(drawing.svg.len() < 300_000, "{} bytes", drawing.svg.len());
        assert_eq!(drawing, figure.draw(Look::Paper, None).unwrap());
    }
    assert!(texts(&strips, Look::Paper).iter().any(|text| text.contains("spaced by rank")));
}

#[test]
fn text_from_a_log_stays_text() {
    let long = "x".repeat(5000);
    for (name, shown) in [
        ("<script>a()</script>", "<script>a()</script>"),
        ("&amp; \" ' ]]></svg>", "&amp; \" ' ]]></svg>"),
        ("a\0\u{1b}b\u{ffff}\u{202e}\nc", "a b c"),
        ("答案错误 é 🙂", "答案错误 é 🙂"),
        (&long, "x…x"),
    ] {
        for figure in each_kind(name, &[1.0, 2.0]) {
            for look in LOOKS {
                assert!(texts(&figure, look).iter().any(|text| text.contains(shown)), "{shown}");
            }
        }
    }
    decode(&each_kind(&format!("<&\0\u{202e}答案 e\u{301} 🙂 {long}"), &[1.0])[0]);
}

#[test]
fn no_number_stops_a_figure() {
    let mixed = [f64::NAN, f64::NEG_INFINITY, f64::MIN, -1.0, 0.0, 5e-324, f64::MAX];
    for values in [&mixed[..], &[f64::NAN], &[0.0, 0.0], &[-5.0, -2.0], &[5e-324], &[1e-90, 1e308]] {
        for figure in each_kind("name", values) {
            texts(&figure, Look::Paper);
        }
    }
    for figure in each_kind("name", &mixed) {
        decode(&figure);
    }
}

#[test]
fn the_png_is_the_paper_look_three_times_as_large() {
    let figure = bars(Unit::Percent, vec![bar(1, Some(1.0))]);
    let drawing = figure.draw(Look::Paper, None).unwrap();
    let ((width, height), pixels) = decode(&figure);
    assert_eq!((width, height), (drawing.width * 3, drawing.height * 3));
    let pixel =
        |x: f64, y: f64| &pixels[((y * 3.0) as usize * width as usize + (x * 3.0) as usize) * 4..][..4];
    let bar = &drawing.areas[0];
    assert_eq!(pixel(0.0, 0.0), [0xff; 4]);
    assert_eq!(pixel(bar.x + bar.width / 2.0, bar.y + bar.height / 2.0), [0x24, 0x65, 0xc9, 0xff]);
}

#[test]
fn the_png_draws_its_labels() {
    let titled =
        |title: &str| decode(&Figure { title: title.into(), ..bars(Unit::Percent, vec![bar(1, Some(1.0))]) });
    assert!(titled("Score") != titled("Spent"));
}

/// A missing character is drawn as a box, the same for each.
#[test]
fn the_png_takes_chinese_from_the_installed_fonts() {
    let mut fonts = resvg::usvg::fontdb::Database::new();
    fonts.load_system_fonts();
    let has_chinese = |data: &[u8], index| {
        ttf_parser::Face::parse(data, index).is_ok_and(|face| face.glyph_index('租').is_some())
    };
    let is_installed = fonts.faces().any(|face| fonts.with_face_data(face.id, has_chinese) == Some(true));
    let titled =
        |title: &str| decode(&Figure { title: title.into(), ..bars(Unit::Percent, vec![bar(1, Some(1.0))]) });
    assert_eq!(titled("租金") != titled("答案"), is_installed);
}
