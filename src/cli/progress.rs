//! The progress bar of a long command. It shows only where standard error is a terminal.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressFinish, ProgressState, ProgressStyle};

use crate::present::text;
use crate::{CareProgress, CareStage, IngestProgress};

const TICK: Duration = Duration::from_millis(200);

pub struct Bar {
    bar: ProgressBar,
    /// What the bar is set up for, and its total.
    stage: Mutex<Option<(&'static str, u64)>>,
}

impl Bar {
    pub fn new() -> Bar {
        Bar { bar: ProgressBar::no_length().with_finish(ProgressFinish::AndClear), stage: Mutex::new(None) }
    }

    pub fn show(&self, progress: IngestProgress) {
        let (template, done, total) = match progress {
            IngestProgress::Listing { files } => ("Listing  {human_pos} files", files as u64, 0),
            IngestProgress::Reading { done_bytes, total_bytes } => {
                ("Reading  {wide_bar:.cyan} {percent:>3}% of {size}  {left:18}", done_bytes, total_bytes)
            }
            IngestProgress::Matching(videos) => {
                ("Matching {wide_bar:.cyan} {human_pos} of {human_len}  {left:18}", videos.done, videos.total)
            }
            IngestProgress::Watching => ("Watching; Ctrl-C stops", 0, 0),
            #[allow(unreachable_patterns, reason = "any other user of the library needs it")]
            _ => return,
        };
        self.advance(template, done, total);
    }

    pub fn show_checked(&self, done: usize, total: usize) {
        self.advance(
            "Checking {wide_bar:.cyan} {human_pos} of {human_len}  {left:18}",
            done as u64,
            total as u64,
        );
    }

    pub fn show_pictures(&self, done: usize, total: usize) {
        self.advance(
            "Pictures {wide_bar:.cyan} {human_pos} of {human_len}  {left:18}",
            done as u64,
            total as u64,
        );
    }

    pub fn show_care(&self, progress: CareProgress) {
        let template = match (progress.stage, progress.total) {
            (CareStage::Waiting, _) => "Waiting for another process {spinner}",
            (CareStage::Reading, _) => "Reading  {wide_bar:.cyan} {percent:>3}% of {size}  {left:18}",
            (CareStage::Checking, _) => "Checking {wide_bar:.cyan} {human_pos} of {human_len}  {left:18}",
            (CareStage::Copying, 1..) => "Copying  {wide_bar:.cyan} {percent:>3}%  {left:18}",
            (CareStage::Copying, 0) => "Copying  {spinner}",
            (_, 1..) => "Indexing {wide_bar:.cyan} {human_pos} of {human_len}  {left:18}",
            (_, 0) => "Indexing {spinner}",
        };
        self.advance(template, progress.done, progress.total);
    }

    fn advance(&self, template: &'static str, done: u64, total: u64) {
        let mut stage = self.stage.lock().unwrap_or_else(PoisonError::into_inner);
        let now = (template, total);
        if stage.replace(now) != Some(now) {
            self.begin(template, total);
        }
        // Threads can overtake each other on their way here.
        self.bar.set_position(done.max(self.bar.position()));
    }

    /// Takes the bar away while something is printed.
    pub fn around<R>(&self, print: impl FnOnce() -> R) -> R {
        self.bar.suspend(print)
    }

    fn begin(&self, template: &str, total: u64) {
        let Ok(style) = ProgressStyle::with_template(template) else { return };
        let field = |text_of: fn(&ProgressState) -> String| {
            move |state: &ProgressState, field: &mut dyn std::fmt::Write| _ = field.write_str(&text_of(state))
        };
        let size = field(|state| text::size(state.len().unwrap_or(0)));
        self.bar
            .set_style(style.progress_chars("━╸ ").with_key("size", size).with_key("left", field(time_left)));
        self.bar.set_length(total);
        self.bar.reset();
        self.bar.enable_steady_tick(TICK);
    }
}

/// By the mean pace so far: work arrives in bursts, which makes the recent pace a poor guide.
fn time_left(state: &ProgressState) -> String {
    let (elapsed_s, share) = (state.elapsed().as_secs_f64(), f64::from(state.fraction()));
    if elapsed_s < 1.0 || share <= 0.0 || share >= 1.0 {
        return String::new();
    }
    format!("{} left", text::length(elapsed_s * (1.0 - share) / share))
}
