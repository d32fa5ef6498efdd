//! The options that choose a measure and set it up.

use std::num::NonZero;

use super::Usage;
use super::values::{distance, one_of};
use crate::{Kernel, Measure, MeasureError, Method, Metric, Normalize, Sampling, Space};

const HEADING: &str = "Measures of point sets";

/// One measure with its settings.
#[derive(clap::Args)]
pub struct MethodOptions {
    /// How to compare [default: copy for video; for point sets, the one that suits their space]
    #[arg(long, value_name = "M", value_parser = one_of(Measure::ALL, Measure::name))]
    pub measure: Option<Measure>,

    #[command(flatten)]
    pub settings: Settings,
}

impl MethodOptions {
    pub fn method(&self) -> Result<Method, Usage> {
        Ok(self.settings.methods(self.measure.as_slice())?.swap_remove(0))
    }

    /// Refuses settings that a store of this space has no use for.
    pub fn check_for(&self, space: &Space) -> Result<(), Usage> {
        if *space == Space::video() && self.measure.is_none_or(|it| it == Measure::Copy) {
            self.settings.refuse_for_video()?;
        }
        Ok(())
    }
}

/// The settings of whichever measures a command runs.
#[derive(clap::Args, Default, PartialEq)]
pub struct Settings {
    /// The distance between two points [default: the store's, or else l2]
    #[arg(long, value_parser = one_of(Metric::ALL, Metric::name), help_heading = HEADING)]
    pub metric: Option<Metric>,

    /// Shift and scale each set's columns first
    #[arg(long, value_name = "HOW", help_heading = HEADING)]
    #[arg(value_parser = one_of(Normalize::ALL, Normalize::name))]
    normalize: Option<Normalize>,

    /// Take N evenly spaced points of each set
    #[arg(long, value_name = "N", group = "sampling", help_heading = HEADING)]
    sample: Option<NonZero<usize>>,

    /// Take N random points of each set, the same on every run
    #[arg(long, value_name = "N", group = "sampling", help_heading = HEADING)]
    sample_random: Option<NonZero<usize>>,

    /// Take every K-th point of each set
    #[arg(long, value_name = "K", group = "sampling", help_heading = HEADING)]
    every: Option<NonZero<usize>>,

    /// The kernel of mmd [default: rbf]
    #[arg(long, value_parser = one_of(Kernel::ALL, Kernel::name), help_heading = HEADING)]
    kernel: Option<Kernel>,

    /// The width of that kernel [default: the median distance between points]
    #[arg(long, value_name = "W", value_parser = width, help_heading = HEADING)]
    width: Option<f32>,

    /// Use the unbiased estimate of mmd
    #[arg(long, help_heading = HEADING)]
    unbiased: bool,

    /// Take a test's p-value from N random permutations
    #[arg(long, value_name = "N", help_heading = HEADING)]
    pub permutations: Option<NonZero<usize>>,

    /// Count points within this distance as equal
    #[arg(long, value_name = "E", value_parser = epsilon, help_heading = HEADING)]
    epsilon: Option<f32>,

    /// Keep the path of dtw within N points of the diagonal
    #[arg(long, value_name = "N", help_heading = HEADING)]
    band: Option<usize>,
}

impl Settings {
    /// A method for each measure, or the default method if there are none.
    /// An option that none of them has a use for is a mistake.
    pub fn methods(&self, measures: &[Measure]) -> Result<Vec<Method>, Usage> {
        let named = measures.iter().map(|&measure| Method::new(measure));
        let methods =
            Vec::from_iter(named.chain(measures.is_empty().then(Method::default)).map(|it| self.apply(it)));
        match Method::check_settings(&methods) {
            Err(MeasureError::Unused { setting, reason }) => {
                Err(Usage::new(format!("--{setting} {reason}; leave it out")))
            }
            checked => checked.map(|()| methods).map_err(|error| Usage::new(error.to_string())),
        }
    }

    /// Call it once the input has turned out to be video, which `copy` compares without settings.
    pub fn refuse_for_video(&self) -> Result<(), Usage> {
        if *self == Settings::default() {
            return Ok(());
        }
        Err(Usage::new("the measure `copy` has no settings; leave out the options for point sets"))
    }

    fn apply(&self, method: Method) -> Method {
        let samplings = [
            self.sample.map(|count| Sampling::Systematic(count.get())),
            self.sample_random.map(|count| Sampling::Random(count.get())),
            self.every.map(|step| Sampling::Every(step.get())),
        ];
        let method = samplings.into_iter().flatten().fold(method, Method::sample);
        let method = self.metric.into_iter().fold(method, Method::metric);
        let method = self.normalize.into_iter().fold(method, Method::normalize);
        let method = self.kernel.into_iter().fold(method, Method::kernel);
        let method = self.width.into_iter().fold(method, Method::width);
        let method = self.permutations.map(NonZero::get).into_iter().fold(method, Method::permutations);
        let method = self.epsilon.into_iter().fold(method, Method::epsilon);
        self.band.into_iter().fold(method, Method::band).unbiased(self.unbiased)
    }
}

fn epsilon(text: &str) -> Result<f32, &'static str> {
    Some(distance(text)?)
        .filter(|epsilon| (0.0..f32::INFINITY).contains(epsilon))
        .ok_or("give a finite number, 0 or more")
}

fn width(text: &str) -> Result<f32, &'static str> {
    epsilon(text).ok().filter(|&width| width > 0.0).ok_or("give a number above 0")
}
