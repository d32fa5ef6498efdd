//! `simdb compare`

mod sets;
mod videos;

use std::path::PathBuf;

use crate::cli::exit::Result;
use crate::cli::input::Input;
use crate::cli::operand::Operand;
use crate::cli::output::Output;
use crate::cli::own_file::OwnFile;
use crate::present::options::{MethodOptions, Usage};
use crate::{Content, Descriptor, Measure, Metric, PointSet, SetReader, Space};

#[derive(clap::Args)]
pub struct Arguments {
    /// A video, a still picture or a file of points; FILE#ID takes one set of many. In JSON, the query
    a: PathBuf,

    /// Another; in JSON, the item
    b: PathBuf,

    /// Draw both sets on their principal axes, with the points that the measure joins
    #[arg(long, value_name = "FILE.svg")]
    plot: Option<PathBuf>,

    #[command(flatten)]
    method: MethodOptions,

    #[command(flatten)]
    input: Input,
}

pub fn run(arguments: &Arguments, output: &mut Output) -> Result {
    let method = arguments.method.method()?;
    let operands = [&arguments.a, &arguments.b].map(|path| Operand::new(path));
    let descriptor = arguments.descriptor(&operands)?;
    let plot = arguments.plot.as_deref().map(OwnFile::plot).transpose()?;

    let space = descriptor.map(Descriptor::space);
    let files = arguments.input.read(&operands.each_ref().map(|it| it.file.clone()), space.as_ref(), None)?;
    let items = operands.iter().zip(files).map(|(operand, contents)| operand.choose(contents));
    let (names, contents): (Vec<_>, Vec<_>) = items.collect::<Result<_>>()?;
    let names = [&names[0], &names[1]];
    let points = |side: usize| contents[side].points();
    let method =
        method.in_space(&space.unwrap_or_else(|| Space::euclidean(points(0).map_or(1, PointSet::dimension))));
    if let [Content::Video(a), Content::Video(b)] = &contents[..] {
        videos::warn_of_blanks(names, [a, b]);
        if descriptor == Some(Descriptor::Structure) {
            return videos::compare(names, [a, b], output);
        }
    }
    let labels = operands.map(|operand| operand.given.display().to_string());
    let sets = points(0).zip(points(1)).ok_or(UNLIKE)?.into();
    if method.measure() == Some(Measure::Copy) {
        if plot.is_some() {
            return Err(Usage::new(NO_PLOT).into());
        }
        return videos::align(names, sets, arguments.method.settings.metric.unwrap_or(Metric::L2), output);
    }
    sets::Pair { names, labels, sets, descriptor }.compare(method, plot, output)
}

const NO_PLOT: &str = "`copy` has no plot; give a measure of point sets, such as --measure fr";
const UNLIKE: &str = "a video cannot be compared with a file of points; give two of one kind";

impl Arguments {
    /// How to read the files if they are videos, and whether the options suit that.
    fn descriptor(&self, operands: &[Operand; 2]) -> Result<Option<Descriptor>> {
        operands.iter().try_for_each(Operand::check)?;
        let descriptor = match operands.each_ref().map(|it| SetReader::recognizes(&it.file)) {
            [true, true] if self.input.descriptor.is_some() => {
                return Err(
                    Usage::new("--descriptor is for videos, and these are points; leave it out").into()
                );
            }
            [true, true] => return Ok(None),
            [false, false] => self
                .input
                .descriptor
                .unwrap_or(Descriptor::usual_for(self.method.measure.unwrap_or(Measure::Copy))),
            _ => return Err(UNLIKE.into()),
        };
        if descriptor == Descriptor::Structure {
            if let Some(measure) = self.method.measure.filter(|&measure| measure != Measure::Copy) {
                return Err(Usage::new(format!(
                    "`{measure}` needs a colour descriptor; leave out --descriptor"
                ))
                .into());
            }
            if self.plot.is_some() {
                return Err(Usage::new(NO_PLOT).into());
            }
            self.method.settings.refuse_for_video()?;
        }
        Ok(Some(descriptor))
    }
}
