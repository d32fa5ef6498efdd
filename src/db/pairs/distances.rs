//! The distances between all pairs of some videos or point sets.

use rayon::prelude::*;

use crate::db::{Cancellation, Content, Error, Result};
use crate::measure::{Comparer, Measure, Method};
use crate::points::ContentHash;

/// A matrix of distances that is being set up. It is worked out on all threads, and needs no store.
///
/// No distance is negative, identical contents are 0 apart, and a pair has one distance either way round. That is
/// what methods of clustering and classification expect of a precomputed matrix.
///
/// ```
/// use simdb::{Content, Distances, Measure, PointSet};
///
/// let set = |x| PointSet::from_rows(&[[x]]).map(Content::from);
/// let sets = [set(0.0)?, set(3.0)?];
/// assert_eq!(Distances::new(Measure::Chamfer).among(&sets)?, [0.0, 3.0, 3.0, 0.0]);
/// assert_eq!(Distances::new(Measure::Chamfer).between(&[set(1.0)?], &sets)?, [1.0, 2.0]);
/// # Ok::<(), simdb::Error>(())
/// ```
#[derive(Clone, Debug)]
#[must_use = "nothing is compared until the contents are given"]
pub struct Distances<'a> {
    method: Method,
    is_signed: bool,
    cancellation: Cancellation<'a>,
}

impl<'a> Distances<'a> {
    /// Distances by a method. [`Method::default`] is the one that a store of the contents would use.
    pub fn new(method: impl Into<Method>) -> Distances<'a> {
        Distances { method: method.into(), is_signed: false, cancellation: Cancellation::NEVER }
    }

    /// Whether to give the measure's own values, on the diagonal too. Those of the tests and of unbiased MMD are
    /// negative where two sets mix better than chance, which otherwise counts as 0.
    pub fn signed(self, is_signed: bool) -> Self {
        Distances { is_signed, ..self }
    }

    /// Asks this before each pair, from any thread. Once it says yes, the work ends with [`Error::Cancelled`].
    pub fn cancel_when(self, is_cancelled: impl Fn() -> bool + Send + Sync + 'a) -> Self {
        Distances { cancellation: Cancellation::when(is_cancelled), ..self }
    }

    /// The square matrix of some contents, row after row. Each pair is compared once.
    pub fn among(&self, contents: &[Content]) -> Result<Vec<f64>> {
        let (len, mut matrix) = (contents.len(), self.matrix(None, contents)?);
        for row in 0..len {
            (0..row).for_each(|column| matrix[column * len + row] = matrix[row * len + column]);
        }
        Ok(matrix)
    }

    /// The distance from each of `rows` to each of `columns`, row after row.
    ///
    /// A measure that learns from the collection learns from the columns alone. So with test sets in the rows and
    /// training sets in the columns, the distances go with those [among](Distances::among) the training sets.
    pub fn between(&self, rows: &[Content], columns: &[Content]) -> Result<Vec<f64>> {
        self.matrix(Some(rows), columns)
    }

    /// Without `rows`, the lower half of the columns' own matrix.
    fn matrix(&self, rows: Option<&[Content]>, columns: &[Content]) -> Result<Vec<f64>> {
        let Some(first) = columns.first() else { return Ok(Vec::new()) };
        let method =
            first.method_among(self.method.clone(), columns.iter().chain(rows.unwrap_or_default()))?;
        if method.measure() == Some(Measure::Copy) {
            let distance = |a: &&Content, b: &&Content| Ok((1.0 - a.shared_with(b, &method)?.score()).into());
            return self.fill(rows, columns, Ok, distance);
        }
        let sets = columns.iter().map(Content::plain_points).collect::<Result<Vec<_>, _>>()?;
        let comparer = Comparer::new(method, sets)?;
        self.fill(
            rows,
            columns,
            |it| Ok(comparer.prepare(it.plain_points()?)?),
            |a, b| Ok(comparer.distance(a, b)),
        )
    }

    fn fill<'c, T: Send + Sync>(
        &self,
        rows: Option<&'c [Content]>,
        columns: &'c [Content],
        prepare: impl Fn(&'c Content) -> Result<T> + Sync,
        distance: impl Fn(&T, &T) -> Result<f64> + Sync,
    ) -> Result<Vec<f64>> {
        let mut matrix = zeros(rows.unwrap_or(columns).len(), columns.len())?;
        let prepare_all = |contents: &'c [Content]| -> Result<Vec<(ContentHash, T)>> {
            contents
                .par_iter()
                .map(|it| self.cancellation.check().and_then(|()| Ok((it.hash(), prepare(it)?))))
                .collect()
        };
        let (rows, columns) = (rows.map(prepare_all).transpose()?, prepare_all(columns)?);
        matrix.par_chunks_mut(columns.len()).enumerate().with_max_len(1).try_for_each(
            |(number, cells)| {
                let ((row_hash, row), len) = rows
                    .as_ref()
                    .map_or_else(|| (&columns[number], number + 1), |rows| (&rows[number], columns.len()));
                cells[..len].par_iter_mut().zip(&columns).try_for_each(
                    |(cell, (hash, column))| -> Result<()> {
                        self.cancellation.check()?;
                        if self.is_signed {
                            *cell = distance(row, column)?;
                        } else if hash != row_hash {
                            *cell = distance(row, column)?.max(0.0);
                        }
                        Ok(())
                    },
                )
            },
        )?;
        Ok(matrix)
    }
}

fn zeros(rows: usize, columns: usize) -> Result<Vec<f64>> {
    let (len, mut matrix) = (rows.saturating_mul(columns), Vec::new());
    matrix.try_reserve_exact(len).map_err(|_| Error::NoMemory { rows, columns })?;
    matrix.resize(len, 0.0);
    Ok(matrix)
}
