//! Finds the rectangles that last through a window: the picture within its borders, and pictures
//! inside or beside it. A wrong one costs only space, since the whole frame is always kept too.

use super::sample::{FRAME_SIDE, Rect, Sample};
use super::window::Surround;
use crate::points::vectorized;

/// Four pictures in a grid are the most that a thumbnail-sized frame can usefully hold.
const MAX_INNER: usize = 4;

/// A 16:9 picture in a 9:16 frame is 40 pixels high, and a cinema picture there 30.
const MIN_SIDE: usize = 22;
const MIN_AREA: f32 = 0.1;

/// An inset has this share of the picture's width and height. A narrower strip is a caption or a toolbar.
const MIN_INSET: f32 = 0.3;

/// Rectangles that overlap more than this are one picture; the spatial fit covers the difference.
const SAME_OVERLAP: f32 = 0.86;

/// A rectangle whose sides moved by no more pixels than this continues its track.
const JITTER: usize = 2;

/// A bar's lines keep to one grey, within some levels, but for a logo's worth of their pixels.
const BAR_LEVELS: u8 = 2;
const BAR_SHARE: f32 = 0.97;

/// A side is a seam if it shows an edge for this share of its length and of the time.
const SEAM_SHARE: f32 = 0.55;

/// One seam alone may be a horizon or a table's edge, so it must be clearer.
const LONE_SEAM_SHARE: f32 = 0.75;

/// How many of the clearest lines are tried on each axis.
const LINES: usize = 6;

/// A surround is plain if its detail, in grey levels, is under this, or under this share of the picture's.
const PLAIN_DETAIL: f32 = 0.7;
const PLAIN_SHARE: f32 = 0.15;

type Grid<T> = [[T; FRAME_SIDE]; FRAME_SIDE];

/// The frame, then the inner rectangles. `earlier` are those of the window before.
pub(super) fn find(samples: &[Sample], earlier: &[Rect]) -> Vec<(Rect, Surround)> {
    // The samples at the ends may be blends with the neighbouring shots.
    let samples = if samples.len() > 4 { &samples[1..samples.len() - 1] } else { samples };
    let survey = Survey::of(samples);
    let mut found = vec![(Rect::FRAME, Surround::Plain)];
    let mut add = |rect: Rect, surround| {
        let is_near =
            |old: &&Rect| old.sides().iter().zip(rect.sides()).all(|(a, b)| a.abs_diff(b) <= JITTER);
        let rect = *earlier.iter().find(is_near).unwrap_or(&rect);
        if found.len() <= MAX_INNER && found.iter().all(|&(other, _)| overlap(rect, other) < SAME_OVERLAP) {
            found.push((rect, surround));
        }
    };

    let within_bars = survey.within_bars();
    let seamed = survey.seamed(within_bars);
    let is_on_backdrop = |inner: &&Rect| {
        let (around, inside) = (survey.detail_between(**inner, within_bars), survey.detail.mean(**inner));
        is_centred(**inner, within_bars)
            && around < (PLAIN_SHARE * inside).max(PLAIN_DETAIL.min(inside / 2.0))
    };
    let bands = survey.centred_bands(within_bars);
    let picture = *seamed.iter().chain(&bands).find(is_on_backdrop).unwrap_or(&within_bars);
    add(picture, Surround::Plain);
    add(within_bars, Surround::Plain);

    // Rectangles that are put together from the sides of clearer ones are left out.
    let mut insets: Vec<Rect> = Vec::new();
    for rect in seamed {
        let (inner, outer) = (rect.region(), picture.region());
        let is_inside = inner.share_in(outer) > 0.95 && overlap(rect, picture) < SAME_OVERLAP;
        let is_broad =
            inner.width() >= MIN_INSET * outer.width() && inner.height() >= MIN_INSET * outer.height();
        let is_apart = seam_count(rect, within_bars) == 4
            && insets.iter().all(|&other| overlap(rect, other) < 0.5)
            || insets.iter().all(|other| inner.share_in(other.region()) < 0.1);
        if is_inside && is_broad && is_apart {
            insets.push(rect);
            add(rect, Surround::Detailed);
        }
    }
    found
}

fn seam_count(rect: Rect, bounds: Rect) -> usize {
    rect.sides().iter().zip(bounds.sides()).filter(|(side, bound)| *side != bound).count()
}

/// A backdrop shows equally on both sides of its picture, as a sky or a wall does not.
fn is_centred(inner: Rect, outer: Rect) -> bool {
    let across = (inner.left + inner.right).abs_diff(outer.left + outer.right);
    across.max((inner.top + inner.bottom).abs_diff(outer.top + outer.bottom)) <= 2 * JITTER
}

fn area(rect: Rect) -> f32 {
    rect.region().area()
}

fn is_large(rect: Rect) -> bool {
    rect.right >= rect.left + MIN_SIDE && rect.bottom >= rect.top + MIN_SIDE && area(rect) >= MIN_AREA
}

/// Intersection over union.
fn overlap(a: Rect, b: Rect) -> f32 {
    let shared = a.region().intersect(b.region()).area();
    shared / (area(a) + area(b) - shared)
}

/// What the samples of a window show at each pixel.
struct Survey {
    darkest: Box<Grid<u8>>,
    brightest: Box<Grid<u8>>,
    /// How often there is an edge on the pixel's left, and above it.
    edges: [Sums; 2],
    /// How far the pixel is from the mean of its neighbours, which is next to nothing in a blur.
    detail: Sums,
}

impl Survey {
    fn of(samples: &[Sample]) -> Survey {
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

    /// What remains when bars of any one grey are peeled off each side.
    fn within_bars(&self) -> Rect {
        let mut rect = Rect::FRAME;
        // Twice, since the bars on one axis may stop those on the other from being of one grey.
        for _ in 0..2 {
            let column = |x| (rect.top..rect.bottom).map(move |y| (x, y));
            let left = rect.left + self.bar_width((rect.left..rect.right).map(column));
            let right = rect.right - self.bar_width((left..rect.right).rev().map(column));
            let row = |y| (left..right).map(move |x| (x, y));
            let top = rect.top + self.bar_width((rect.top..rect.bottom).map(row));
            let bottom = rect.bottom - self.bar_width((top..rect.bottom).rev().map(row));
            rect = Some(Rect { left, top, right, bottom }).filter(|&peeled| is_large(peeled)).unwrap_or(rect);
        }
        rect
    }

    /// How many of the lines, from the first, are of the first one's grey.
    fn bar_width(
        &self,
        lines: impl Iterator<Item = impl ExactSizeIterator<Item = (usize, usize)> + Clone>,
    ) -> usize {
        let mut lines = lines.peekable();
        let middle = lines.peek().and_then(|line| line.clone().nth(line.len() / 2));
        let Some(grey) = middle.map(|(x, y)| self.darkest[y][x]) else { return 0 };
        let is_grey = |&(x, y): &(usize, usize)| {
            self.darkest[y][x].abs_diff(grey).max(self.brightest[y][x].abs_diff(grey)) <= BAR_LEVELS
        };
        lines
            .take_while(|line| line.clone().filter(is_grey).count() as f32 >= BAR_SHARE * line.len() as f32)
            .count()
    }

    /// The rectangles within `bounds` whose every side is a seam or a side of `bounds`, clearest first.
    fn seamed(&self, bounds: Rect) -> Vec<Rect> {
        let column = |x, top, bottom| self.edges[0].mean(Rect { left: x, top, right: x + 1, bottom });
        let row = |y, left, right| self.edges[1].mean(Rect { left, top: y, right, bottom: y + 1 });
        let xs = clearest_lines(bounds.left, bounds.right, |x| {
            best_stretch(bounds.top, bounds.bottom, |a, b| column(x, a, b))
        });
        let ys = clearest_lines(bounds.top, bounds.bottom, |y| {
            best_stretch(bounds.left, bounds.right, |a, b| row(y, a, b))
        });
        let pairs = |lines: &[usize]| -> Vec<(usize, usize)> {
            lines.iter().flat_map(|&a| lines.iter().filter(move |&&b| b > a).map(move |&b| (a, b))).collect()
        };
        let mut rects = Vec::new();
        for (left, right) in pairs(&xs) {
            for (top, bottom) in pairs(&ys) {
                let rect = Rect { left, top, right, bottom };
                if !is_large(rect) || rect == bounds {
                    continue;
                }
                let columns = [left, right].into_iter().filter(|x| ![bounds.left, bounds.right].contains(x));
                let rows = [top, bottom].into_iter().filter(|y| ![bounds.top, bounds.bottom].contains(y));
                let seams: Vec<f32> = columns
                    .map(|x| column(x, top, bottom))
                    .chain(rows.map(|y| row(y, left, right)))
                    .collect();
                let least = if seams.len() == 1 { LONE_SEAM_SHARE } else { SEAM_SHARE };
                let mean = seams.iter().sum::<f32>() / seams.len() as f32;
                if mean >= least && seams.iter().all(|&seam| seam >= SEAM_SHARE * 0.6) {
                    rects.push((
                        seams.iter().map(|seam| seam - SEAM_SHARE / 2.0).sum::<f32>() * area(rect).sqrt(),
                        rect,
                    ));
                }
            }
        }
        rects.sort_by(|a, b| b.0.total_cmp(&a.0));
        rects.into_iter().map(|(_, rect)| rect).collect()
    }

    /// For each axis, the centred band of `bounds` that stands out most at its two edges. A backdrop
    /// made from the picture itself may show no seam, only a sudden loss of detail.
    fn centred_bands(&self, bounds: Rect) -> Vec<Rect> {
        const DEPTH: usize = 3;
        let inset = |axis: usize, by: usize| match axis {
            0 => Rect { left: bounds.left + by, right: bounds.right.saturating_sub(by), ..bounds },
            _ => Rect { top: bounds.top + by, bottom: bounds.bottom.saturating_sub(by), ..bounds },
        };
        let clarity = |axis: usize, by: usize| {
            let band = inset(axis, by);
            let ring = |outer: usize, inner: usize| {
                let total = |by| self.detail.mean(inset(axis, by)) * area(inset(axis, by));
                (total(outer) - total(inner)) / (area(inset(axis, outer)) - area(inset(axis, inner)))
            };
            let (outside, inside) = (ring(by - DEPTH - 1, by - 1), ring(by, by + DEPTH));
            let seams = match axis {
                0 => [band.left, band.right].map(|x| Rect { left: x, right: x + 1, ..band }),
                _ => [band.top, band.bottom].map(|y| Rect { top: y, bottom: y + 1, ..band }),
            };
            let seams = seams.map(|line| self.edges[axis].mean(line));
            (seams[0] + seams[1]) / 2.0 + (inside - outside) / (inside + outside + PLAIN_DETAIL) / 2.0
        };
        let best = |axis: usize| {
            let margins = (2 * DEPTH..).take_while(|&by| is_large(inset(axis, by)));
            let (clarity, by) =
                margins.map(|by| (clarity(axis, by), by)).max_by(|a, b| a.0.total_cmp(&b.0))?;
            (clarity >= SEAM_SHARE * 0.7).then(|| inset(axis, by))
        };
        [0, 1].into_iter().filter_map(best).collect()
    }

    /// The mean detail in `outer`, without `inner` and the seam around it.
    fn detail_between(&self, inner: Rect, outer: Rect) -> f32 {
        let grown = Rect {
            left: inner.left.saturating_sub(2).max(outer.left),
            top: inner.top.saturating_sub(2).max(outer.top),
            right: (inner.right + 2).min(outer.right),
            bottom: (inner.bottom + 2).min(outer.bottom),
        };
        let total = |rect| self.detail.mean(rect) * area(rect);
        (total(outer) - total(grown)) / (area(outer) - area(grown)).max(f32::EPSILON)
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

/// The two bounds, and the lines between them that score best and better than their neighbours.
fn clearest_lines(start: usize, end: usize, score: impl Fn(usize) -> f32) -> Vec<usize> {
    let scores: Vec<(usize, f32)> = (start + 2..end - 1).map(|line| (line, score(line))).collect();
    let is_peak = |three: &&[(usize, f32)]| three[1].1 >= three[0].1 && three[1].1 > three[2].1;
    let mut peaks: Vec<(usize, f32)> = scores.windows(3).filter(is_peak).map(|three| three[1]).collect();
    peaks.sort_by(|a, b| b.1.total_cmp(&a.1));
    peaks.into_iter().take(LINES).map(|(line, _)| line).chain([start, end]).collect()
}

/// The most by which any stretch of a line, of whole blocks of pixels, is a seam.
fn best_stretch(start: usize, end: usize, seam: impl Fn(usize, usize) -> f32) -> f32 {
    const BLOCK: usize = 8;
    let (mut best, mut ending_here) = (0.0f32, 0.0f32);
    for from in (start..end).step_by(BLOCK) {
        ending_here = (ending_here + seam(from, (from + BLOCK).min(end)) - SEAM_SHARE / 2.0).max(0.0);
        best = best.max(ending_here);
    }
    best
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
