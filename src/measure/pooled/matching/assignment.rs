//! Prices to start from: those of the cheapest way to give each point a successor of its own.
//!
//! That is a matching but for its odd cycles, and far quicker to find, by shortest augmenting paths.

/// For each point a price, such that no edge costs less than those of its ends. The costs are even.
pub(super) fn starting_prices(len: usize, costs: &[i64]) -> Vec<i64> {
    let others = |point: usize| (0..len).filter(move |&other| other != point);
    let least = |point: usize| others(point).map(|other| costs[point * len + other]).min().unwrap_or(0);
    let (mut row_prices, mut column_prices) = (vec![0; len], Vec::from_iter((0..len).map(least)));
    let mut owners = vec![None; len];
    for root in 0..len {
        // For each column, the length of the shortest path to it, and the column before it on that.
        let mut paths = vec![(i64::MAX, None); len];
        let (mut open, mut closed) = (Vec::from_iter(0..len), Vec::new());
        let (mut row, mut last, mut length) = (Some(root), None, 0);
        while let Some(from) = row {
            let (costs, offset) = (&costs[from * len..][..len], length - row_prices[from]);
            let mut nearest = (i64::MAX, 0);
            for (place, &column) in open.iter().enumerate() {
                let offer = offset + costs[column] - column_prices[column];
                if offer < paths[column].0 && column != from {
                    paths[column] = (offer, last);
                }
                if paths[column].0 < nearest.0 {
                    nearest = (paths[column].0, place);
                }
            }
            let column = open.swap_remove(nearest.1);
            closed.push(column);
            (row, last, length) = (owners[column], Some(column), nearest.0);
        }
        row_prices[root] += length;
        for column in closed {
            let gain = length - paths[column].0;
            column_prices[column] -= gain;
            owners[column].into_iter().for_each(|owner: usize| row_prices[owner] += gain);
        }
        while let Some(column) = last {
            last = paths[column].1;
            owners[column] = last.map_or(Some(root), |before| owners[before]);
        }
    }
    row_prices.into_iter().zip(column_prices).map(|(a, b)| a.midpoint(b)).collect()
}
