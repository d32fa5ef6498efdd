//! Changing the type of a set's numbers, where that leaves its distances about as they were.

use std::sync::Arc;

use half::f16;
use half::slice::HalfFloatSliceExt;

use super::{Element, Metric, PointSet, PointsError, Row, RowBuf};

/// How far rounding may move a point under cosine, on a scale from 0 to 2. Embeddings move by about 0.01 in
/// `i8`; a point that is mostly one large number loses all its other numbers.
const MAX_TURN: f32 = 0.05;

/// Up to this dimension points are taken for positions, whose differences matter however far from zero they
/// lie. Wider points are embeddings, and those of a still scene may differ by less than any rounding.
const MAX_POSITION_DIMENSION: usize = 32;

/// The share of the extent of a set of positions by which rounding may move one of its numbers.
const MAX_SHIFT: f32 = 0.1;

/// The row that does not fit, and why.
type Misfit = (usize, String);

impl PointSet {
    /// The same set with another type of number, for a space of this metric.
    ///
    /// `f16` rounds to about three digits, and `i8` takes whole numbers from −128 to 127. Under cosine only a
    /// point's direction counts, so a point that does not fit as it is gets scaled. Whatever else would distort
    /// the set is [`PointsError::Unfit`].
    ///
    /// ```
    /// use simdb::{Element, Metric, Numbers, PointSet};
    ///
    /// let set = PointSet::from_rows(&[[0.1, -0.5]])?;
    /// assert!(set.clone().into_element(Element::I8, Metric::L2).is_err());
    /// assert_eq!(set.into_element(Element::I8, Metric::Cosine)?.numbers(), Numbers::I8(&[25, -127]));
    /// # Ok::<(), simdb::PointsError>(())
    /// ```
    pub fn into_element(mut self, element: Element, metric: Metric) -> Result<PointSet, PointsError> {
        if element == self.element() {
            return Ok(self);
        }
        let (floats, dimension) = (self.rows().numbers().widened().into_owned(), self.dimension());
        let numbers = match (element, metric) {
            (Element::F32, _) => Ok(RowBuf::F32(floats)),
            (Element::F16, Metric::Cosine) => Ok(RowBuf::F16(half_directions(floats, dimension))),
            (Element::F16, _) => halves(&floats, dimension).map(RowBuf::F16),
            (Element::I8, Metric::Cosine) => byte_directions(&floats, dimension).map(RowBuf::I8),
            (Element::I8, _) => bytes(&floats, dimension).map(RowBuf::I8),
        };
        self.numbers =
            Arc::new(numbers.map_err(|(row, cause)| PointsError::Unfit { row, element, cause })?);
        Ok(self)
    }
}

fn largest(numbers: impl IntoIterator<Item = f32>) -> f32 {
    numbers.into_iter().map(f32::abs).fold(0.0, f32::max)
}

fn rounded(floats: &[f32]) -> Vec<f16> {
    let mut halves = vec![f16::ZERO; floats.len()];
    halves.convert_from_f32_slice(floats);
    halves
}

fn half_directions(mut floats: Vec<f32>, dimension: usize) -> Vec<f16> {
    for point in floats.chunks_exact_mut(dimension) {
        let size = largest(point.iter().copied());
        // Below this, the point's smaller numbers would lose digits.
        if size > 0.0 && !(f16::EPSILON.to_f32()..=f16::MAX.to_f32()).contains(&size) {
            point.iter_mut().for_each(|number| *number /= size);
        }
    }
    rounded(&floats)
}

fn halves(floats: &[f32], dimension: usize) -> Result<Vec<f16>, Misfit> {
    let halves = rounded(floats);
    if let Some(at) = halves.iter().position(|half| half.is_infinite()) {
        return Err((at / dimension, format!("{} is beyond ±{}", floats[at], f16::MAX)));
    }
    let from_first =
        floats.iter().zip(floats[..dimension].iter().cycle()).map(|(number, first)| number - first);
    let extent = if dimension <= MAX_POSITION_DIMENSION { largest(from_first) } else { 0.0 };
    // Only numbers too near zero for f16 move by more than its epsilon.
    let allowed = match extent {
        0.0 => f16::EPSILON.to_f32() * largest(floats.iter().copied()),
        _ => MAX_SHIFT * extent,
    };
    match floats.iter().zip(&halves).position(|(float, half)| (float - half.to_f32()).abs() > allowed) {
        Some(at) => {
            Err((at / dimension, format!("{} would become {}, which blurs the set", floats[at], halves[at])))
        }
        None => Ok(halves),
    }
}

fn is_byte(number: f32) -> bool {
    f32::from(number as i8) == number
}

fn bytes(floats: &[f32], dimension: usize) -> Result<Vec<i8>, Misfit> {
    match floats.iter().position(|&number| !is_byte(number)) {
        Some(at) => {
            let rule = "is no whole number from -128 to 127, and only cosine allows scaling";
            Err((at / dimension, format!("{} {rule}", floats[at])))
        }
        None => Ok(floats.iter().map(|&number| number as i8).collect()),
    }
}

fn byte_directions(floats: &[f32], dimension: usize) -> Result<Vec<i8>, Misfit> {
    let mut bytes = Vec::with_capacity(floats.len());
    for (row, point) in floats.chunks_exact(dimension).enumerate() {
        let full = f32::from(i8::MAX);
        let size = if point.iter().copied().all(is_byte) { full } else { largest(point.iter().copied()) };
        let scaled: Vec<f32> = point.iter().map(|number| number / size * full).collect();
        bytes.extend(scaled.iter().map(|number| number.round() as i8));
        let turn = Metric::Cosine.distance(Row::F32(&scaled), Row::I8(&bytes[row * dimension..]));
        if turn > MAX_TURN {
            return Err((
                row,
                format!("one number is so much the largest that rounding moves it by {turn:.2}"),
            ));
        }
    }
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Numbers;
    use crate::points::{Random, fixtures};

    fn convert(rows: &[&[f32]], element: Element, metric: Metric) -> Result<PointSet, String> {
        PointSet::from_rows(rows).unwrap().into_element(element, metric).map_err(|error| error.to_string())
    }

    #[test]
    fn what_fits_exactly_comes_back_exactly() {
        let set = PointSet::from_rows(&[[-128.0, 0.0], [127.0, 3.0], [0.0, 0.0]]).unwrap();
        let set = set.with_times([1.0, 2.0, 3.0]).unwrap();
        for element in [Element::F16, Element::I8] {
            for metric in [Metric::L1, Metric::Cosine] {
                let small = set.clone().into_element(element, metric).unwrap();
                assert_eq!(small.element(), element);
                assert_eq!(small.into_element(Element::F32, metric).unwrap(), set);
            }
        }
    }

    #[test]
    fn directions_survive_at_any_scale() {
        let noise = fixtures::noise(&mut Random::new(1), 512);
        for scale in [1e-12, 1e-6, 1.0, 1e12] {
            let point: Vec<f32> = noise.iter().map(|number| number * scale).collect();
            for (element, allowed) in [(Element::F16, 0.002), (Element::I8, 0.02)] {
                let small = convert(&[&point], element, Metric::Cosine).unwrap();
                assert!(Metric::Cosine.distance(Row::F32(&noise), small.rows().row(0)) < allowed, "{scale}");
            }
        }
    }

    #[test]
    fn what_would_be_distorted_is_refused() {
        let refusal = |rows, element, metric| convert(rows, element, metric).unwrap_err();
        assert!(
            refusal(&[&[1.0], &[0.5]], Element::I8, Metric::L2).starts_with("row 1 does not fit in i8: 0.5")
        );
        assert!(refusal(&[&[128.0]], Element::I8, Metric::L1).contains("128 is no whole number"));
        assert!(refusal(&[&[7e4]], Element::F16, Metric::L2).contains("beyond ±65504"));
        assert!(refusal(&[&[1e-9, 3e-9]], Element::F16, Metric::L2).contains("would become 0"));
        assert!(refusal(&[&[47.6061], &[47.6093]], Element::F16, Metric::L2).contains("blurs"));
        let spike: Vec<f32> = [300.0].into_iter().chain([1.0; 500]).collect();
        assert!(refusal(&[&spike], Element::I8, Metric::Cosine).contains("largest"));

        let fine = convert(&[&[0.1], &[1e-9]], Element::F16, Metric::L2).unwrap();
        assert_eq!(fine.numbers(), Numbers::F16(&[f16::from_f32(0.1), f16::ZERO]));
    }
}
