//! Codes: directions held as `i8` points of one length, so that a dot product gives the cosine.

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
pub(crate) fn encode(vector: &[f32], code: &mut [i8]) {
    let length = vector.iter().map(|number| number * number).sum::<f32>().sqrt();
    if length > 0.0 {
        for (coded, number) in code.iter_mut().zip(vector) {
            *coded = (number * CODE_NORM / length).round() as i8;
        }
    }
}
