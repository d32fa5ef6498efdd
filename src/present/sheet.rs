//! CSV that is safe in a spreadsheet.

use std::io;

use super::text;

/// One row, with its line break.
pub fn row(cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<Vec<u8>> {
    let mut row = csv::Writer::from_writer(Vec::new());
    row.write_record(cells.into_iter().map(|it| cell(it.as_ref())))?;
    row.into_inner().map_err(|error| error.into_error())
}

/// Text that a spreadsheet shows as it is: on one line, and after `'` if it would be taken for a formula.
fn cell(text: &str) -> String {
    let text = text::plain(text);
    let is_signed = text.trim_start().starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']);
    if is_signed && !text.parse().is_ok_and(f64::is_finite) { format!("'{text}") } else { text }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_cell_is_a_formula_and_numbers_stay_numbers() {
        for formula in ["=1+1", " =A1", "+A1", "-2+3", "@SUM(A1)", "-inf", "＝A1"] {
            assert_eq!(cell(formula), format!("'{formula}"));
        }
        assert_eq!(["-0.5", "a=b", "\t=1", "a\r\n=1"].map(cell), ["-0.5", "a=b", r"\t=1", r"a\r\n=1"]);
    }
}
