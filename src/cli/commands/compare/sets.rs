//! Two sets of points, by any measure.

use console::style;
use serde::Serialize;

use crate::cli::exit::Result;
use crate::cli::output::Output;
use crate::cli::own_file::OwnFile;
use crate::cli::plot::SetsPlot;
use crate::present::json::SetsJson;
use crate::present::text::{self, figure};
use crate::{Comparer, Descriptor, Measure, Method, Name, Outcome, PointSet, Test};

pub struct Pair<'a> {
    pub names: [&'a Name; 2],
    /// As they were typed, for the plot.
    pub labels: [String; 2],
    pub sets: [&'a PointSet; 2],
    /// What made the points, if the files are videos.
    pub descriptor: Option<Descriptor>,
}

#[derive(Serialize)]
struct Line {
    query: String,
    item: String,
    #[serde(flatten)]
    sets: SetsJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    descriptor: Option<&'static str>,
    /// Only under a descriptor's own method.
    #[serde(skip_serializing_if = "Option::is_none")]
    r#match: Option<bool>,
}

impl Pair<'_> {
    pub fn compare(self, method: Method, plot: Option<OwnFile>, output: &mut Output) -> Result {
        let measure = method.measure().ok_or("no measure suits these sets; give --measure")?;
        let [a, b] = self.sets;
        let judge = self.descriptor.filter(|it| it.method().in_space(&it.space()) == method);
        let comparer = Comparer::new(method, self.sets)?;
        let (first, second) = rayon::join(|| comparer.prepare(a), || comparer.prepare(b));
        let (first, second, points) = (first?, second?, [comparer.points(a)?, comparer.points(b)?]);
        let outcome = comparer.compare(&first, &second);
        let is_match = judge.map(|it| it.is_match(self.sets, outcome.distance as f32));
        let counts = points.each_ref().map(|points| points.point_count());

        if let Some(file) = plot {
            let title = [format!("{measure}: distance {}", figure(outcome.distance))].into_iter();
            let title = Vec::from_iter(title.chain(outcome.test.map(p_value))).join(", ");
            let links = comparer.links(&first, &second);
            file.write(
                &SetsPlot { title, measure, names: self.labels.clone(), sets: &points, links }.svg()?,
            )?;
        }
        if !output.is_json {
            self.print_text(measure, outcome, counts, output)?;
            let verdict = is_match.map(|is_match| if is_match { "Their colours match" } else { "No match" });
            return Ok(verdict.into_iter().try_for_each(|verdict| output.line(style(verdict).bold()))?);
        }
        Ok(output.json(&Line {
            query: self.names[0].to_string(),
            item: self.names[1].to_string(),
            sets: SetsJson::new(measure, outcome, &points),
            descriptor: self.descriptor.map(Descriptor::name),
            r#match: is_match,
        })?)
    }

    fn print_text(
        &self,
        measure: Measure,
        outcome: Outcome,
        counts: [usize; 2],
        output: &mut Output,
    ) -> Result {
        for (side, letter) in ["A", "B"].into_iter().enumerate() {
            let set = self.sets[side];
            let sampled =
                if counts[side] < set.point_count() { format!("{} of ", counts[side]) } else { "".into() };
            let kind =
                self.descriptor.map_or_else(|| text::count(set.dimension(), "number"), |it| it.to_string());
            let (points, name) = (text::count(set.point_count(), "point"), text::name(self.names[side]));
            output.line(format_args!("{letter}  {name}  ({sampled}{points} of {kind})"))?;
        }
        let distance = style(format!("Distance {}", figure(outcome.distance))).bold();
        output.line(format_args!("\n{distance} by {measure}; lower is more alike"))?;
        if let Some(test) = outcome.test {
            let finding = if test.is_significant() { "differ" } else { "do not differ" };
            output.line(format_args!(
                "  Statistic {}, {}: their distributions {finding} significantly at the level {}.",
                figure(test.statistic),
                p_value(test),
                Test::LEVEL
            ))?;
        }
        Ok(())
    }
}

fn p_value(test: Test) -> String {
    if test.p_value > 0.0 { format!("p = {}", figure(test.p_value)) } else { "p < 1e-300".into() }
}
