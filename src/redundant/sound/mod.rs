//! Whether all of a copy's sound is in the kept file.

mod block;
mod spectrum;

use self::block::is_same;
use self::spectrum::{BANDS, SPECTRA_PER_SECOND, Spectra, Spectrum};
use super::route::{REACH_S, Route};
use super::window::Window;
use crate::source::{Closeup, DecodeError, Ear, Layout, Sound, Tracks};

/// The spectra that are judged together: half a second, so that one added word stands out.
const BLOCK: usize = 32;

/// The spectra at each end of a track that are not judged: a tenth of a second, in which a cut clicks.
const EDGE: usize = 7;

const REACH: usize = (REACH_S * SPECTRA_PER_SECOND) as usize;

/// Whether each soundtrack of the copy, which comes first, is silent or within one of the kept file's.
pub(super) fn is_all_kept(
    files: [Closeup; 2],
    tracks: [&Tracks; 2],
    route: &Route,
) -> Result<bool, DecodeError> {
    'tracks: for track in &tracks[0].sounds {
        let mut rivals: Vec<Option<&Sound>> = tracks[1].sounds.iter().map(Some).collect();
        rivals.sort_by_key(|rival| rival.map(|rival| rival.number.abs_diff(track.number)));
        if rivals.is_empty() {
            rivals.push(None);
        }
        for rival in rivals {
            let holds = |&[own, theirs]: &[Ear; 2]| {
                let spectra = rival.map(|rival| Spectra::open(files[1], rival, theirs)).transpose()?;
                let start_s = rival.map_or(0.0, |rival| rival.start_s);
                let kept =
                    Kept { window: spectra.map(Window::new), start_s, route: route.clone(), shift: REACH };
                kept.holds(Window::new(Spectra::open(files[0], track, own)?), track.start_s)
            };
            'ways: for way in ways(&track.layout, rival.map(|rival| &rival.layout)) {
                for ears in *way {
                    if !holds(ears)? {
                        continue 'ways;
                    }
                }
                continue 'tracks;
            }
        }
        return Ok(false);
    }
    Ok(true)
}

/// The ways in which a track can be within a kept one. Each lists parts of the two that must all agree.
///
/// The sides are heard apart, since each can carry a language or a microphone of its own.
fn ways(copy: &Layout, kept: Option<&Layout>) -> &'static [&'static [[Ear; 2]]] {
    use Ear::{Both, Left, Right, SurroundLeft, SurroundRight};
    match copy {
        Layout::Mono => &[&[[Both, Both]]],
        // The second is for a mono mix that was saved as stereo.
        Layout::Stereo => &[&[[Left, Left], [Right, Right]], &[[Left, Both], [Right, Both]]],
        Layout::Surround(_) if kept.is_some_and(|kept| kept != copy) => &[],
        Layout::Surround(_) => &[&[[SurroundLeft, SurroundLeft], [SurroundRight, SurroundRight]]],
    }
}

/// One soundtrack of the kept file, with silence before and after it.
struct Kept<'a> {
    /// `None` if the file has no sound.
    window: Option<Window<Spectra<'a>>>,
    start_s: f64,
    route: Route,
    /// Where in its reach the last block was found.
    shift: usize,
}

impl Kept<'_> {
    fn holds(mut self, mut copy: Window<Spectra>, start_s: f64) -> Result<bool, DecodeError> {
        // Blocks overlap by half, so nothing short falls between two.
        let mut spared = 0..0;
        for first in (EDGE..).step_by(BLOCK / 2) {
            let spectra = copy.get(first..first + BLOCK + EDGE)?;
            let block = &spectra[..spectra.len().saturating_sub(EDGE)];
            let copy_s = start_s + first as f64 / SPECTRA_PER_SECOND;
            while !block.is_empty() && !spared.contains(&first) && !self.has(block, copy_s)? {
                let before_s = self.route.kept_s(copy_s);
                if !self.route.advance(copy_s) {
                    return Ok(false);
                }
                // A block with a cut in it is in neither place.
                if (self.route.kept_s(copy_s) - before_s).abs() > REACH_S {
                    spared = first..first + BLOCK + 1;
                }
            }
            if block.len() < BLOCK {
                break;
            }
        }
        Ok(true)
    }

    fn has(&mut self, block: &[Spectrum], copy_s: f64) -> Result<bool, DecodeError> {
        let middle = ((self.route.kept_s(copy_s) - self.start_s) * SPECTRA_PER_SECOND).round() as isize;
        let kept = self.spectra(middle - REACH as isize - 1, block.len() + 2 * REACH + 2)?;
        let mut shifts: Vec<usize> = (0..=2 * REACH).collect();
        shifts.sort_by_key(|shift| shift.abs_diff(self.shift));
        let found = shifts.into_iter().find(|&shift| is_same(block, &kept[shift..]));
        Ok(found.map(|shift| self.shift = shift).is_some())
    }

    fn spectra(&mut self, first: isize, count: usize) -> Result<Vec<Spectrum>, DecodeError> {
        let early = usize::try_from(-first).unwrap_or(0).min(count);
        let mut spectra = vec![[0.0; BANDS]; early];
        if let Some(window) = &mut self.window {
            let first = first.max(0).unsigned_abs();
            spectra.extend_from_slice(window.get(first..first + count - early)?);
        }
        spectra.resize(count, [0.0; BANDS]);
        Ok(spectra)
    }
}
