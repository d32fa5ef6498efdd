//! Codes: directions held as `i8` points of one length, so that a dot product gives the cosine.

/// The numbers in a code, which make it one cache line.
pub(crate) const CODE_LEN: usize = 64;

pub(crate) type Code = [i8; CODE_LEN];

/// The length of a code, up to rounding.
pub(crate) const CODE_NORM: f32 = 127.0;

/// The dot product of two codes with this cosine.
pub(crate) const fn dot_of_cosine(cosine: f32) -> i32 {
    (cosine * CODE_NORM * CODE_NORM) as i32
}

pub(crate) fn cosine_of_dot(dot: i32) -> f32 {
    dot as f32 / (CODE_NORM * CODE_NORM)
}

/// A code of all zeros stands for a point that says nothing. It is never indexed and never a hit.
pub(crate) fn is_blank(code: &[i8]) -> bool {
    code.iter().all(|&number| number == 0)
}

/// Sets `code` to the direction of `vector`, unless that is zero.
///
/// The descriptor's stored points depend on how this rounds.
#[inline(always)]
pub(crate) fn encode(vector: &[f32], code: &mut [i8]) {
    const LANES: usize = 8;
    let mut squares = [0.0; LANES];
    for numbers in vector.chunks(LANES) {
        squares.iter_mut().zip(numbers).for_each(|(square, number)| *square += number * number);
    }
    let length = squares.iter().sum::<f32>().sqrt();
    if length > 0.0 {
        let scale = CODE_NORM / length;
        for (coded, number) in code.iter_mut().zip(vector) {
            *coded = (number * scale + 0.5f32.copysign(*number)) as i8;
        }
    }
}
