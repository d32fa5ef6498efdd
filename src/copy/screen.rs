//! A first look at a pair, for a tenth of the cost of comparing it.

use super::overlay::Overlay;
use super::{anchors, piece};
use crate::picture::{CODE_LEN, Footage, Views};
use crate::points::Nearest;

/// Among generated videos, the copies that only screening finds agree by 0.65 or more, and one look-alike in 75 by this.
const MIN_AGREEMENT: f32 = 0.6;

/// Whether the pictures fit at the best anchor of these few samples of the query.
pub(crate) fn passes_screen(query: &Footage, item: &Footage, samples: &[usize]) -> bool {
    let probes = query.probes_where(Views::All, |sample| samples.contains(&sample));
    let anchors = anchors::find([query, item], &Nearest::for_few_probes(item.codes(), CODE_LEN), probes);
    anchors.first().is_some_and(|anchor| {
        let mut overlay = Overlay { videos: [query, item], bounds: anchor.bounds, map: anchor.map };
        piece::fit_pictures(&mut overlay, anchor.samples).is_some_and(|agreement| agreement >= MIN_AGREEMENT)
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::Region;
    use crate::picture::synthetic::Clip;

    #[test]
    fn a_hard_crop_passes_and_other_footage_does_not() {
        let crop = Region { left: 0.2, top: 0.05, right: 0.95, bottom: 0.8 };
        for seed in 0..8 {
            let query = Clip::moving(seed, 4.0).cropped(crop).video();
            let passes = |seed| {
                passes_screen(&query.footage(), &Clip::moving(seed, 8.0).video().footage(), &[4, 5, 6, 7])
            };
            assert_eq!((passes(seed), passes(seed + 100)), (true, false), "{seed}");
        }
    }
}
