//! A soundtrack as the loudness of narrow bands, moment by moment. Unlike the waveform, that survives
//! every codec.

use std::f32::consts::PI;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use realfft::{RealFftPlanner, RealToComplex};

use crate::redundant::window::Stream;
use crate::source::{Closeup, DecodeError, Ear, SOUND_HZ, Sound, Tap};

/// 64 ms, which tells the harmonics of a voice apart.
const SPAN: usize = 1024;
const HOP: usize = SPAN / 4;
pub(super) const SPECTRA_PER_SECOND: f64 = SOUND_HZ as f64 / HOP as f64;

/// From 47 Hz to 7.3 kHz: resamplers differ above that.
const BINS: Range<usize> = 3..470;
pub(super) const BANDS: usize = 72;

/// The amplitude in each band. A sine wave of full scale has about 1.
pub(super) type Spectrum = [f32; BANDS];

struct Analyser {
    fft: Arc<dyn RealToComplex<f32>>,
    taper: Vec<f32>,
    /// The first bin of each band, and the end of the last.
    edges: [usize; BANDS + 1],
}

static ANALYSER: LazyLock<Analyser> = LazyLock::new(|| {
    /// Bands are two bins wide at the bottom, and widen with pitch as the ear's do.
    const KNEE_BINS: f32 = 48.0;
    let growth = (BINS.len() as f32 / KNEE_BINS).ln_1p() / BANDS as f32;
    Analyser {
        fft: RealFftPlanner::new().plan_fft_forward(SPAN),
        taper: (0..SPAN).map(|n| (PI * n as f32 / SPAN as f32).sin().powi(2) * 4.0 / SPAN as f32).collect(),
        edges: std::array::from_fn(|band| {
            BINS.start + (KNEE_BINS * (growth * band as f32).exp_m1()).round() as usize
        }),
    }
});

/// The spectra of one track. Each is of the `SPAN` samples that end with its hop.
pub(super) struct Spectra<'a> {
    file: Closeup<'a>,
    track: &'a Sound,
    ear: Ear,
    tap: Tap<'a>,
    samples: Vec<f32>,
}

impl<'a> Spectra<'a> {
    pub(super) fn open(file: Closeup<'a>, track: &'a Sound, ear: Ear) -> Result<Spectra<'a>, DecodeError> {
        Ok(Spectra { file, track, ear, tap: file.sound(track, ear)?, samples: vec![0.0; SPAN] })
    }
}

impl Stream for Spectra<'_> {
    type Item = Spectrum;

    fn next(&mut self) -> Result<Option<Spectrum>, DecodeError> {
        let bytes = self.tap.take(HOP * size_of::<f32>())?;
        let (hop, _) = bytes.as_chunks();
        if hop.len() < HOP {
            return Ok(None);
        }
        self.samples.drain(..HOP);
        self.samples.extend(hop.iter().map(|&sample| f32::from_le_bytes(sample)));

        let Analyser { fft, taper, edges } = &*ANALYSER;
        let mut tapered: Vec<f32> =
            self.samples.iter().zip(taper).map(|(sample, taper)| sample * taper).collect();
        let mut bins = fft.make_output_vec();
        fft.process(&mut tapered, &mut bins).expect("both have the lengths that were planned");
        let power =
            |band: usize| bins[edges[band]..edges[band + 1]].iter().map(|bin| bin.norm_sqr()).sum::<f32>();
        Ok(Some(std::array::from_fn(|band| power(band).sqrt())))
    }

    fn rewind(&mut self) -> Result<(), DecodeError> {
        Spectra::open(self.file, self.track, self.ear).map(|fresh| *self = fresh)
    }
}
