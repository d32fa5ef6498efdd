//! Columns of text.

use console::{Alignment, measure_text_width, pad_str};

use crate::cli::output::{Output, WriteError};

/// Prints rows in columns that are as wide as their widest cell.
///
/// The last column is not padded, so it is the place for names.
pub fn print<const N: usize>(
    output: &mut Output,
    indent: &str,
    alignments: [Alignment; N],
    rows: &[[String; N]],
) -> Result<(), WriteError> {
    let widths: [usize; N] = std::array::from_fn(|column| {
        rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0)
    });
    for row in rows {
        let width = |column| if column == N - 1 { 0 } else { widths[column] };
        let cells: Vec<_> =
            (0..N).map(|column| pad_str(&row[column], width(column), alignments[column], None)).collect();
        output.line(format_args!("{indent}{}", cells.join("  ")))?;
    }
    Ok(())
}
