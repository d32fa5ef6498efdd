//! Real clips beside generated videos of the same lengths.

use rayon::prelude::*;
use simdb::{Descriptor, Video};

use super::sample::Sample;
use super::survey::{COLOUR, Footage, Gauge, LAGS, STRUCTURE, Survey};
use super::{DRAWS, Figures, print_table};
use crate::Result;
use crate::clips::{self, Clip, points_of};
use crate::generator::{Archive, Colours, Edit, Role, SAMPLES_PER_SECOND};
use crate::plot::Plot;

/// Each draw has so many copies of each strength, of originals up to this length.
const COPIES: usize = 60;
const MAX_COPIED_S: f32 = 20.0;

pub fn compare(list: &str, descriptor: Descriptor, plot: &mut Plot) -> Result<()> {
    let gauge = if descriptor == Descriptor::Structure { &STRUCTURE } else { &COLOUR };
    let clips = clips::read(list, descriptor)?;
    let pair = |clip: &Clip| [clips[clip.group].video.clone(), clip.video.clone()];
    let real = Footage {
        videos: clips.iter().filter(|clip| clip.edit.is_none()).map(|clip| clip.video.clone()).collect(),
        copies: clips.iter().filter_map(|clip| Some((clip.edit?, pair(clip)))).collect(),
    };
    let draw = |seed| imitation(&real, descriptor, Archive::new(seed, 0)).survey(gauge);
    let draws: Vec<Survey> = (1..=DRAWS).into_par_iter().map(draw).collect::<Result<_>>()?;
    let real = real.survey(gauge)?;
    let figures = Vec::from_iter(draws.iter().map(|survey| survey.figures(gauge)));
    print_table(&format!("`{descriptor}`"), &real.figures(gauge), &figures);
    draw_curves([("real", &[real][..]), ("generated", &draws)], gauge, plot);
    Ok(())
}

fn imitation(real: &Footage, descriptor: Descriptor, archive: Archive) -> Footage {
    let stranger = |(salt, real): (u64, &Video)| {
        let seconds = points_of(real).point_count() as f32 / SAMPLES_PER_SECOND;
        match descriptor {
            Descriptor::Structure => archive.stranger(seconds, salt),
            _ => Colours::video_of(archive.histograms_stranger(seconds, salt)),
        }
    };
    let copy = |item, edit| match descriptor {
        Descriptor::Structure => [archive.video(item), archive.copy_of(item, edit, 0)],
        _ => [archive.histograms(item), archive.histograms_copy_of(item, edit, 0)].map(Colours::video_of),
    };
    let is_short =
        |&item: &usize| archive.role(item) == Role::Original && archive.span_s(item).end <= MAX_COPIED_S;
    let edits =
        [Edit::Mild, Edit::Hard].into_iter().filter(|edit| real.copies.iter().any(|it| it.0 == *edit));
    let copies =
        edits.flat_map(|edit| (0..).filter(is_short).take(COPIES).map(move |item| (edit, copy(item, edit))));
    Footage { videos: (0..).zip(&real.videos).map(stranger).collect(), copies: copies.collect() }
}

impl Survey {
    fn figures(&self, gauge: &Gauge) -> Figures {
        let mut figures = vec![
            ("Still samples, share".into(), self.by_lag[0].share_below(gauge.still)),
            ("Samples in shots under 2 s, share".into(), self.shot_s.share_below(2.0)),
            ("Median shot, s".into(), self.shot_s.quantile(0.5)),
            ("Variance on the first 8 axes, share".into(), self.spectrum.iter().take(8).sum()),
            ("Variance on the first 32, share".into(), self.spectrum.iter().take(32).sum()),
        ];
        let mut rows = vec![
            ("after 1/3 s", &self.by_lag[0], &[0.5, 0.9][..]),
            ("after 1 s", &self.by_lag[2], &[0.5, 0.9]),
            ("after 4 s", &self.by_lag[4], &[0.5]),
            ("after 10 s", &self.by_lag[6], &[0.5]),
            ("between unrelated points", &self.unrelated, &[0.5, 1e-2, 1e-3, 1e-4, 1e-5]),
            ("to the nearest in another video", &self.nearest, &[0.5, 0.1, 0.01]),
            ("of a mild copy", &self.copied[0], &[0.5, 0.9, 0.99]),
            ("of a hard copy", &self.copied[1], &[0.5, 0.9]),
        ];
        if let Some([unrelated, copied]) = &self.signatures {
            rows.push(("of unrelated signatures", unrelated, &[0.5, 1e-2, 1e-3]));
            rows.push(("of a copy's signature", copied, &[0.5, 0.9]));
        }
        for (what, sample, shares) in rows.into_iter().filter(|row| row.1.mean().is_finite()) {
            for &share in shares {
                let which = match share {
                    0.5 => "median".into(),
                    ..0.5 => format!("nearest 1 in {:.0}", 1.0 / share),
                    _ => format!("farthest 1 in {:.0}", 1.0 / (1.0 - share)),
                };
                figures
                    .push((format!("{} {what}, {which}", gauge.unit), (gauge.shown)(sample.quantile(share))));
            }
        }
        let matched = ["Mild copies", "Hard copies", "Unrelated look-alikes"]
            .into_iter()
            .zip(self.matched.into_iter().flatten());
        figures.extend(matched.map(|(what, share)| (format!("{what} that match, share"), share)));
        figures
    }
}

/// Each side's curves are the means of its surveys.
fn draw_curves(sides: [(&str, &[Survey]); 2], gauge: &Gauge, plot: &mut Plot) {
    let (unit, shown) = (gauge.unit, gauge.shown);
    let mut panel = |labels: [&str; 3], xs: Vec<f64>, y_at: &dyn Fn(&Survey, usize, f64) -> f64| {
        plot.panel(labels[0], labels[1], labels[2]);
        for (name, surveys) in sides {
            let mean = |at, x| Sample::new(surveys.iter().map(|survey| y_at(survey, at, x))).mean();
            plot.series(name, xs.iter().enumerate().map(|(at, &x)| (x, mean(at, x))));
        }
    };
    let steps = |first: f64, last: f64| {
        Vec::from_iter((0..=24).map(|at| first * (last / first).powf(at as f64 / 24.0)))
    };
    let lags_s = LAGS.map(|lag| lag as f64 / f64::from(SAMPLES_PER_SECOND)).into();
    let shares = Vec::from_iter((1..50).map(|at| at as f64 / 50.0));
    panel(["Shots", "Length, s (log)", "Share of samples in shorter ones"], steps(0.5, 20.0), &|it, _, x| {
        it.shot_s.share_below(x)
    });
    panel(["Change over time", "Lag, s (log)", &format!("{unit}, median")], lags_s, &|it, at, _| {
        shown(it.by_lag[at].quantile(0.5))
    });
    let axes = (1..=60).map(f64::from).collect();
    panel(["Spectrum", "Axis", "Share of variance (log)"], axes, &|it, at, _| {
        it.spectrum.get(at).copied().unwrap_or(0.0)
    });
    panel(
        ["Unrelated points", "Share of pairs that are nearer (log)", unit],
        steps(1e-5, 0.5),
        &|it, _, x| shown(it.unrelated.quantile(x)),
    );
    panel(
        ["Nearest in another video", "Share that are nearer (log)", unit],
        steps(0.005, 0.95),
        &|it, _, x| shown(it.nearest.quantile(x)),
    );
    panel(["Mild copies", "Share that are nearer", unit], shares, &|it, _, x| {
        shown(it.copied[0].quantile(x))
    });
}
