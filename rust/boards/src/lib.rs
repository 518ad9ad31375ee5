//! Cutting a sheet into largest squares.

/// Row, column and size of each cut of at least `min_size`, in cutting order.
pub fn cuts(rows: usize, cols: usize, bits: &[u8], solid: bool, min_size: usize) -> Vec<[usize; 3]> {
    let stride = cols + 1;
    let mut grid = vec![0u8; (rows + 1) * stride];
    for (i, j) in (0..rows).flat_map(|i| (0..cols).map(move |j| (i, j))) {
        let colour = bits[i * cols.div_ceil(8) + j / 8] >> (7 - j % 8) & 1;
        grid[i * stride + j] = if solid { colour } else { 1 + (colour ^ (i ^ j) as u8 & 1) };
    }
    let (mut scores, mut cuts) = (vec![0usize; grid.len()], Vec::new());
    loop {
        for at in (0..rows * stride).rev() {
            let around = [at + 1, at + stride, at + stride + 1];
            let score = |near: usize| if grid[near] == grid[at] { scores[near] } else { 0 };
            scores[at] = if grid[at] == 0 { 0 } else { 1 + around.map(score).into_iter().min().unwrap_or(0) };
        }
        let size = scores.iter().copied().max().unwrap_or(0);
        if size < min_size {
            return cuts;
        }
        for at in (0..rows * stride).filter(|&at| scores[at] == size) {
            if [0, 1, stride, stride + 1].iter().all(|step| grid[at + step * (size - 1)] != 0) {
                (0..size).for_each(|i| grid[at + i * stride..][..size].fill(0));
                cuts.push([at / stride, at % stride, size]);
            }
        }
    }
}
