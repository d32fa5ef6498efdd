//! Footage that proves nothing, because videos that are otherwise different share it: intros, adverts, end cards.

use serde::{Deserialize, Serialize};

use super::comparison::{Comparison, Segment, Side};
use crate::align::{Span, Spans};

/// Less footage than this tells nothing about a video: the ends of segments are not known well enough.
const TELLING_S: f32 = 1.5;

/// Two segments that only abut can seem to overlap by a sample each.
const SLIVER_S: f32 = 0.7;

/// A match covers nearly all of a video if it leaves no more than this, and this share of the footage.
const LEFT_OVER_S: f32 = 1.0;
const LEFT_OVER_SHARE: f32 = 0.01;

/// How many videos a sharer is tried with. Two different ones are nearly always enough; the limit keeps the work
/// linear when thousands share a stretch.
const MAX_REPRESENTATIVES: usize = 8;

/// A video that made a difference to what is known of another's common footage.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Witness<N> {
    pub(crate) node: N,
    /// Whether later ones are tried with it.
    pub(crate) is_representative: bool,
}

/// Adds to the `common` stretches of one video what some `matches` show, in which it is the query. Gives the new
/// witnesses. To go on with more matches later, pass those of the `representatives` among them again.
///
/// A stretch is common when the video and two others that share it, and match each other, each have footage that
/// both of the other two lack. So copies, excerpts and differently trimmed copies are never witnesses.
/// `between(a, b)` compares two of the others, with `a` as the query. The order of `matches` changes nothing.
pub(crate) fn find_common<N: Copy + Ord, E>(
    common: &mut Spans,
    representatives: &[(N, Comparison)],
    matches: &[(N, Comparison)],
    mut between: impl FnMut(N, N) -> Result<Option<Comparison>, E>,
) -> Result<Vec<Witness<N>>, E> {
    let [mut representatives, mut sharers] = [representatives, matches]
        .map(|matches| Vec::from_iter(matches.iter().filter_map(|(node, found)| Sharer::new(*node, found))));
    sharers.sort_by(|a, b| b.stretch.seconds().total_cmp(&a.stretch.seconds()).then(a.node.cmp(&b.node)));

    let mut witnesses = Vec::new();
    for sharer in sharers {
        let undecided = sharer.stretch.minus(common);
        if undecided.seconds() < SLIVER_S {
            continue;
        }
        let overlapping =
            representatives.iter().filter(|it| it.stretch.intersect(&undecided).seconds() >= SLIVER_S);
        let (mut tried, mut is_represented, mut has_shown) = (0, false, false);
        for other in overlapping.take(MAX_REPRESENTATIVES) {
            tried += 1;
            let Some(mutual) = between(sharer.node, other.node)?.filter(Comparison::is_match) else {
                continue;
            };
            if !is_telling(&sharer.own.intersect(&unshared(&mutual.query, &mutual.in_query()))) {
                is_represented |= undecided.minus(&other.stretch).seconds() < SLIVER_S;
            } else if is_telling(&other.own.intersect(&unshared(&mutual.item, &mutual.in_item())))
                && is_telling(&sharer.lacks.intersect(&other.lacks))
            {
                *common = common.union(&sharer.stretch.intersect(&other.stretch));
                has_shown = true;
            }
        }
        let is_representative = !is_represented && tried < MAX_REPRESENTATIVES;
        if is_representative || has_shown {
            witnesses.push(Witness { node: sharer.node, is_representative });
        }
        if is_representative {
            representatives.push(sharer);
        }
    }
    Ok(witnesses)
}

/// Whether two videos that match share nothing but common footage.
///
/// A match that covers nearly all of either video stands even so, or a clip that sits in many compilations would
/// no longer be found in them.
pub(crate) fn is_only_common(comparison: &Comparison, query_common: &Spans, item_common: &Spans) -> bool {
    comparison.is_match()
        && !nearly_covered(comparison).contains(&true)
        && !Uncommon::of(comparison, query_common, item_common).is_shared()
}

/// Whether the match covers nearly all of the query, and of the item.
pub(super) fn nearly_covered(comparison: &Comparison) -> [bool; 2] {
    [(&comparison.query, comparison.in_query()), (&comparison.item, comparison.in_item())].map(
        |(side, shared)| {
            side.footage.minus(&shared).seconds() <= LEFT_OVER_S + LEFT_OVER_SHARE * side.footage.seconds()
        },
    )
}

/// What is left of a comparison without the footage that is common in either video.
pub(super) struct Uncommon {
    pub(super) query: Rest,
    pub(super) item: Rest,
}

/// One video's part of [`Uncommon`].
pub(super) struct Rest {
    pub(super) footage: Spans,
    pub(super) shared: Spans,
    /// How much was shared with the common footage left in.
    all_shared_s: f32,
}

impl Uncommon {
    pub(super) fn of(comparison: &Comparison, query_common: &Spans, item_common: &Spans) -> Uncommon {
        let rest = |side: &Side, shared: Spans, common: Spans| Rest {
            footage: side.footage.minus(&common),
            shared: shared.minus(&common),
            all_shared_s: shared.seconds(),
        };
        Uncommon {
            query: rest(
                &comparison.query,
                comparison.in_query(),
                query_common.union(&carry(item_common, comparison, |it| [it.item, it.query])),
            ),
            item: rest(
                &comparison.item,
                comparison.in_item(),
                item_common.union(&carry_to_item(query_common, comparison)),
            ),
        }
    }

    /// Whether the two still share footage. Of a very short match, half is enough.
    pub(super) fn is_shared(&self) -> bool {
        [&self.query, &self.item]
            .iter()
            .all(|rest| rest.shared.seconds() >= TELLING_S.min(rest.all_shared_s / 2.0))
    }
}

/// Another video that could be a witness: it shares a stretch, and each of the two has footage that the other lacks.
struct Sharer<N> {
    node: N,
    /// What it shares, in the time of the video under study.
    stretch: Spans,
    /// What it lacks, likewise.
    lacks: Spans,
    /// What the video under study lacks, in the sharer's time.
    own: Spans,
}

impl<N> Sharer<N> {
    fn new(node: N, comparison: &Comparison) -> Option<Sharer<N>> {
        let stretch = comparison.in_query();
        let lacks = unshared(&comparison.query, &stretch);
        let own = unshared(&comparison.item, &comparison.in_item());
        let is_witness = comparison.is_match() && is_telling(&lacks) && is_telling(&own);
        is_witness.then_some(Sharer { node, stretch, lacks, own })
    }
}

/// The footage outside `shared`. Where other footage plays around the shared picture, the side's time says
/// nothing about that picture, so it has none.
fn unshared(side: &Side, shared: &Spans) -> Spans {
    if side.shows_more { Spans::default() } else { side.footage.minus(shared) }
}

fn is_telling(footage: &Spans) -> bool {
    footage.seconds() >= TELLING_S
}

/// Where the item has these moments of the query.
pub(crate) fn carry_to_item(spans: &Spans, comparison: &Comparison) -> Spans {
    carry(spans, comparison, |segment| [segment.query, segment.item])
}

/// The moments of `spans` that lie in the first of a segment's `sides`, at their places in the second.
fn carry(spans: &Spans, comparison: &Comparison, sides: fn(&Segment) -> [Span; 2]) -> Spans {
    let carried = comparison.segments.iter().map(sides).flat_map(|[from, to]| {
        let place = move |time_s: f32| to.start_s + (time_s - from.start_s) * to.seconds() / from.seconds();
        let inside = spans.iter().filter_map(move |span| span.intersect(from));
        inside.map(move |span| Span { start_s: place(span.start_s), end_s: place(span.end_s) })
    });
    carried.collect()
}
