//! What the samples of a window show at each pixel.

use crate::picture::sample::{FRAME_SIDE, Rect, Sample};
use crate::points::vectorized;

type Grid<T> = [[T; FRAME_SIDE]; FRAME_SIDE];

pub(super) struct Survey {
    pub(super) darkest: Box<Grid<u8>>,
    pub(super) brightest: Box<Grid<u8>>,
    /// How often there is an edge on the pixel's left, and above it.
    edges: [Sums; 2],
    /// How far the pixel is from the mean of its neighbours, which is next to nothing in a blur.
    detail: Sums,
}

impl Survey {
    pub(super) fn of(samples: &[Sample]) -> Survey {
        const N: usize = FRAME_SIDE;
        let (mut darkest, mut brightest) = (Box::new([[u8::MAX; N]; N]), Box::new([[0; N]; N]));
        let [mut left_edges, mut top_edges, mut detail] = [(); 3].map(|()| vec![0u16; N * N]);
        vectorized(
            #[inline(always)]
            || {
                for Sample(pixels) in samples {
                    let extremes = darkest.as_flattened_mut().iter_mut().zip(brightest.as_flattened_mut());
                    for ((darkest, brightest), &pixel) in extremes.zip(pixels.iter()) {
                        (*darkest, *brightest) = (pixel.min(*darkest), pixel.max(*brightest));
                    }
                    count_edges(&pixels[..], 1, &mut left_edges);
                    count_edges(&pixels[..], N, &mut top_edges);
                    add_detail(&pixels[..], &mut detail);
                }
            },
        );
        let sums = |totals: &[u16]| Sums::new(totals, samples.len());
        Survey { darkest, brightest, edges: [sums(&left_edges), sums(&top_edges)], detail: sums(&detail) }
    }

    /// The share of the time and of its length that one of `rect.sides()` shows an edge.
    pub(super) fn seam(&self, rect: Rect, side: usize) -> f32 {
        let at = rect.sides()[side];
        let line = if side.is_multiple_of(2) {
            Rect { left: at, right: at + 1, ..rect }
        } else {
            Rect { top: at, bottom: at + 1, ..rect }
        };
        self.edges[side % 2].mean(line)
    }

    /// The mean detail, in grey levels.
    pub(super) fn detail(&self, rect: Rect) -> f32 {
        self.detail.mean(rect)
    }

    /// The mean detail in `outer` without `inner`.
    pub(super) fn detail_between(&self, inner: Rect, outer: Rect) -> f32 {
        let total = |rect: Rect| self.detail(rect) * rect.area();
        (total(outer) - total(inner)) / (outer.area() - inner.area()).max(f32::EPSILON)
    }
}

/// Counts a step between a pixel and the one `stride` before it that stands out from the steps
/// nearby. Those next to it are passed over, since a seam may fall in the middle of a pixel.
#[inline(always)]
fn count_edges(pixels: &[u8], stride: usize, counts: &mut [u16]) {
    let len = pixels.len() - 5 * stride;
    let [a, b, c, d, e, f] = [0, 1, 2, 3, 4, 5].map(|n| &pixels[n * stride..][..len]);
    let counts = &mut counts[3 * stride..][..len];
    for at in 0..len {
        let step = u16::from(c[at].abs_diff(d[at]));
        let (before, after) = (u16::from(a[at].abs_diff(b[at])), u16::from(e[at].abs_diff(f[at])));
        counts[at] += u16::from(step >= 3 + before.min(after) * 2 + before.max(after) / 2);
    }
}

#[inline(always)]
fn add_detail(pixels: &[u8], totals: &mut [u16]) {
    let len = pixels.len() - 2 * FRAME_SIDE;
    let [above, left, centre, right, below] =
        [0, FRAME_SIDE - 1, FRAME_SIDE, FRAME_SIDE + 1, 2 * FRAME_SIDE].map(|first| &pixels[first..][..len]);
    let totals = &mut totals[FRAME_SIDE..][..len];
    for at in 0..len {
        let bend = |a: u8, b: u8| (u16::from(a) + u16::from(b)).abs_diff(2 * u16::from(centre[at]));
        // The lesser of the two, so that straight edges do not count.
        totals[at] += bend(above[at], below[at]).min(bend(left[at], right[at]));
    }
}

/// A summed-area table of totals over a window's samples.
struct Sums {
    above_left: Vec<[u32; FRAME_SIDE + 1]>,
    sample_count: usize,
}

impl Sums {
    fn new(totals: &[u16], sample_count: usize) -> Sums {
        let mut above_left = vec![[0; FRAME_SIDE + 1]; FRAME_SIDE + 1];
        for (y, row) in totals.chunks(FRAME_SIDE).enumerate() {
            let mut in_row = 0;
            for (x, &total) in row.iter().enumerate() {
                in_row += u32::from(total);
                above_left[y + 1][x + 1] = above_left[y][x + 1] + in_row;
            }
        }
        Sums { above_left, sample_count }
    }

    /// The mean over the rectangle's pixels and the samples.
    fn mean(&self, Rect { left, top, right, bottom }: Rect) -> f32 {
        let (upper, lower) = (&self.above_left[top], &self.above_left[bottom]);
        let total = lower[right] + upper[left] - lower[left] - upper[right];
        total as f32 / ((right - left) * (bottom - top) * self.sample_count).max(1) as f32
    }
}
