//! Voronoi cells in two levels: regions, and the cells of each. Finding one of n cells takes about 2√n products.

use std::ops::Range;

use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::buckets::Buckets;
use crate::points::{CODE_LEN, Cells, CodeList, CutCode, SHEAF_ROWS, Sheaf, Sink, Sweep};

/// The points of a cell when it is learned. Smaller cells would save less scanning than it costs to choose them.
const CELL_POINTS: u64 = 128;

/// Their centres take 5 MB, which the first search of an open store reads.
const MAX_CELLS: u64 = 1 << 17;

/// Up to this many cells are one region: choosing among them all costs less than scanning those chosen.
const MAX_CELLS_OF_ONE_REGION: usize = 512;

/// The sample for k-means, for each cell and for each region. More hardly moves the centres.
const SAMPLE_PER_CELL: usize = 32;
const SAMPLE_PER_REGION: usize = 256;

/// Many probes meet the centres a few at a time, so that the pairs which wait for their visit take a few megabytes.
const MAX_WAITING_VISITS: usize = 1 << 17;

/// Centres are labelled with their numbers. Each level, and each region's cells, fill whole sheaves.
#[derive(Clone, Serialize, Deserialize)]
#[serde(try_from = "Stored", into = "Stored")]
pub(super) struct Atlas {
    regions: Vec<Sheaf>,
    cells: Vec<Sheaf>,
    /// For each region, the number of its first cell; then the count of all.
    starts: Vec<u32>,
}

/// Where a code lies, and its products with those centres.
#[derive(Clone, Copy, Default)]
pub(super) struct Home {
    pub(super) region: u32,
    pub(super) cell: u32,
    region_dot: i32,
    cell_dot: i32,
}

impl Atlas {
    /// The codes that [`Atlas::learn`] wants when `total_points` are to be partitioned.
    pub(super) fn sample_size(total_points: u64) -> usize {
        cell_count(total_points) * SAMPLE_PER_CELL
    }

    /// From codes that are not blank, in random order. `None` if there are none.
    pub(super) fn learn(sample: &[&[i8]], total_points: u64) -> Option<Atlas> {
        let count = cell_count(total_points);
        let region_count = if count <= MAX_CELLS_OF_ONE_REGION { 1 } else { count.isqrt() };
        let regions = Cells::of(&sample[..sample.len().min(region_count * SAMPLE_PER_REGION)], region_count)?;
        let mut members = vec![Vec::new(); regions.count()];
        let homes: Vec<u16> =
            sample.par_chunks(1 << 14).flat_map_iter(|codes| regions.assign(codes)).collect();
        sample.iter().zip(homes).for_each(|(&code, home)| members[usize::from(home)].push(code));

        // Each region gets its share of the cells, so that all cells hold about as many points.
        let divide = |(members, centre): (&Vec<&[i8]>, &[i8])| {
            let share = (members.len() * count / sample.len()).clamp(1, u16::MAX.into());
            let cells =
                Cells::of(members, (share + SHEAF_ROWS / 2).max(SHEAF_ROWS) / SHEAF_ROWS * SHEAF_ROWS);
            cells.map_or(centre.to_vec(), |cells| cells.centres().to_vec())
        };
        let centres = regions.centres().par_chunks(CODE_LEN);
        let divided: Vec<Vec<i8>> = members.par_iter().zip(centres).map(divide).collect();

        let mut atlas = Atlas { regions: Vec::new(), cells: Vec::new(), starts: vec![0] };
        append(&mut atlas.regions, regions.centres());
        for centres in divided {
            append(&mut atlas.cells, &centres);
            atlas.starts.push(atlas.cell_count());
        }
        atlas.starts.resize(atlas.regions.len() * SHEAF_ROWS + 1, atlas.cell_count());
        Some(atlas)
    }

    pub(super) fn cell_count(&self) -> u32 {
        (self.cells.len() * SHEAF_ROWS) as u32
    }

    pub(super) fn homes(&self, codes: &CodeList) -> Vec<Home> {
        let mut homes = vec![Home::default(); codes.len()];
        let mut buckets = Buckets::default();
        codes.all().best(&self.regions, |code, region, region_dot| {
            homes[code as usize] = Home { region, region_dot, ..Home::default() };
            buckets.push(region, code);
        });
        for (region, chosen) in buckets.drain(self.region_numbers()) {
            let Range { start, end } = self.rows_of(region);
            Sweep { codes, chosen }.best(
                &self.cells[start / SHEAF_ROWS..end / SHEAF_ROWS],
                |code, cell, dot| {
                    (homes[code as usize].cell, homes[code as usize].cell_dot) = (cell, dot);
                },
            );
        }
        homes
    }

    /// Calls `visit` for each cell in order, with the probes whose products with it and with its region are within
    /// `margin` of those of their own homes.
    pub(super) fn visit<E>(
        &self,
        probes: Sweep<'_>,
        margin: i32,
        mut visit: impl FnMut(u32, Sweep<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (codes, homes) = (probes.codes, self.homes(probes.codes));
        let near = |dot: fn(&Home) -> i32| Near {
            floors: homes.iter().map(|home| dot(home).saturating_sub(margin)).collect(),
            buckets: Buckets::default(),
        };
        let (mut regions, mut cells) = (near(|home| home.region_dot), near(|home| home.cell_dot));
        // A blank probe, such as a crop of an empty part, is as near to every cell as to its home.
        for (probe, floor) in regions.floors.iter_mut().enumerate() {
            *floor = if codes.is_blank(probe) { i32::MAX } else { *floor };
        }
        regions.visit(probes, &self.regions, 0..self.region_numbers().len(), |region, visitors| {
            cells.visit(visitors, &self.cells, self.rows_of(region), &mut visit)
        })
    }

    /// For each probe, the least margin at which it visits the cell of the same place in `targets`.
    pub(super) fn margins_to(&self, probes: &CodeList, targets: &[Home]) -> Vec<i32> {
        let margin = |(probe, (own, target)): (u32, (Home, &Home))| {
            let dot = |sheaves, row: u32| {
                let mut only = Only(0);
                Sweep { codes: probes, chosen: &[probe] }.hits(
                    sheaves,
                    row as usize..row as usize + 1,
                    &mut only,
                );
                only.0
            };
            (own.region_dot - dot(&self.regions, target.region))
                .max(own.cell_dot - dot(&self.cells, target.cell))
        };
        (0..).zip(self.homes(probes).into_iter().zip(targets)).map(margin).collect()
    }

    fn region_numbers(&self) -> Range<u32> {
        0..self.starts.len() as u32 - 1
    }

    fn rows_of(&self, region: u32) -> Range<usize> {
        self.starts[region as usize] as usize..self.starts[region as usize + 1] as usize
    }
}

fn cell_count(total_points: u64) -> usize {
    (total_points / CELL_POINTS).clamp(1, MAX_CELLS) as usize
}

/// Repeats the last centre to fill a sheaf. The first of equals wins, so the repeats are nobody's home.
fn append(sheaves: &mut Vec<Sheaf>, centres: &[i8]) {
    let (centres, first) = (centres.as_chunks().0, sheaves.len() * SHEAF_ROWS);
    for place in 0..centres.len().next_multiple_of(SHEAF_ROWS) {
        let row = first + place;
        Sheaf::put(sheaves, row, &CutCode::new(&centres[place.min(centres.len() - 1)], row as u32));
    }
}

/// The probes of each centre that reaches their floor.
struct Near {
    floors: Vec<i32>,
    buckets: Buckets,
}

impl Near {
    /// Calls `visit` for each of these centres in order, with the probes that are near it.
    fn visit<E>(
        &mut self,
        probes: Sweep<'_>,
        centres: &[Sheaf],
        rows: Range<usize>,
        mut visit: impl FnMut(u32, Sweep<'_>) -> Result<(), E>,
    ) -> Result<(), E> {
        let step = MAX_WAITING_VISITS.div_ceil(probes.chosen.len().max(1)).next_multiple_of(SHEAF_ROWS);
        for start in rows.clone().step_by(step) {
            let end = rows.end.min(start + step);
            probes.hits(centres, start..end, self);
            for (centre, chosen) in self.buckets.drain(start as u32..end as u32) {
                visit(centre, Sweep { chosen, ..probes })?;
            }
        }
        Ok(())
    }
}

impl Sink for Near {
    #[inline(always)]
    fn floor(&self, probe: u32) -> i32 {
        self.floors[probe as usize]
    }

    #[inline(always)]
    fn hit(&mut self, probe: u32, centre: u32, _: i32) {
        self.buckets.push(centre, probe);
    }
}

/// The product of one pair.
struct Only(i32);

impl Sink for Only {
    fn floor(&self, _: u32) -> i32 {
        i32::MIN
    }

    fn hit(&mut self, _: u32, _: u32, dot: i32) {
        self.0 = dot;
    }
}

#[derive(Serialize, Deserialize)]
struct Stored {
    regions: ByteBuf,
    cells: ByteBuf,
    starts: Vec<u32>,
}

impl From<Atlas> for Stored {
    fn from(atlas: Atlas) -> Stored {
        let bytes = |sheaves: &[Sheaf]| ByteBuf::from(bytemuck::cast_slice::<_, u8>(sheaves));
        Stored { regions: bytes(&atlas.regions), cells: bytes(&atlas.cells), starts: atlas.starts }
    }
}

impl TryFrom<Stored> for Atlas {
    type Error = &'static str;

    fn try_from(Stored { regions, cells, starts }: Stored) -> Result<Atlas, &'static str> {
        let sheaves = |bytes: &[u8]| {
            let sheaves = bytemuck::try_cast_slice::<_, Sheaf>(bytes).ok()?;
            let labels = sheaves.iter().flat_map(|sheaf| (0..SHEAF_ROWS).map(|lane| sheaf.label(lane)));
            (!sheaves.is_empty() && labels.eq(0..(sheaves.len() * SHEAF_ROWS) as u32))
                .then(|| sheaves.to_vec())
        };
        let atlas =
            sheaves(&regions).zip(sheaves(&cells)).map(|(regions, cells)| Atlas { regions, cells, starts });
        let fits = |atlas: &Atlas| {
            atlas.starts.len() == atlas.regions.len() * SHEAF_ROWS + 1
                && atlas.starts.is_sorted()
                && atlas.starts.iter().all(|&start| (start as usize).is_multiple_of(SHEAF_ROWS))
                && atlas.starts.last() == Some(&atlas.cell_count())
        };
        atlas.filter(fits).ok_or("the centres do not fit their cells")
    }
}
