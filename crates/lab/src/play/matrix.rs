//! Solves a zero-sum matrix game: the mix of rows that does best against its worst column, and the other way round.

/// Payoffs that are this close are equal.
const TOLERANCE: f64 = 1e-12;

/// What the player of the rows gets, and the player of the columns loses, row by row.
pub(crate) struct Matrix {
    pub(crate) payoffs: Vec<f64>,
    pub(crate) columns: usize,
}

impl Matrix {
    fn rows(&self) -> std::slice::Chunks<'_, f64> {
        self.payoffs.chunks(self.columns)
    }

    /// The minimax mixes of the rows and of the columns. If single ones will do, it takes those whose cell has the
    /// lowest `cost`.
    pub(crate) fn solve(&self, cost: impl Fn(usize) -> f64) -> [Vec<f64>; 2] {
        let row_lows = Vec::from_iter(self.rows().map(|row| row.iter().copied().fold(f64::MAX, f64::min)));
        let column_high = |column| self.rows().map(|row| row[column]).fold(f64::MIN, f64::max);
        let column_highs = Vec::from_iter((0..self.columns).map(column_high));
        let is_saddle =
            |cell: &usize| row_lows[cell / self.columns] >= column_highs[cell % self.columns] - TOLERANCE;
        let saddle = (0..self.payoffs.len()).filter(is_saddle).min_by(|a, b| cost(*a).total_cmp(&cost(*b)));
        let only = |place, count| Vec::from_iter((0..count).map(|other| f64::from(other == place)));
        match saddle {
            Some(cell) => {
                [only(cell / self.columns, row_lows.len()), only(cell % self.columns, self.columns)]
            }
            None => self.by_simplex(),
        }
    }

    /// With all payoffs made positive, the columns' mix is the largest `y` with `payoffs * y <= 1`, scaled to add up
    /// to 1, and the rows' mix is that program's dual.
    fn by_simplex(&self) -> [Vec<f64>; 2] {
        let (rows, columns) = (self.rows().len(), self.columns);
        let (low, high) =
            self.payoffs.iter().fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(*it), high.max(*it)));
        let constraint =
            |row: &[f64]| row.iter().map(|payoff| 1.0 + (payoff - low) / (high - low)).chain([1.0]).collect();
        let mut tableau: Vec<Vec<f64>> = self.rows().map(constraint).collect();
        tableau.push([vec![-1.0; columns], vec![0.0]].concat());
        // The variable of each column and each row of the tableau: first the game's columns, then the rows' slacks.
        let (mut free, mut basic) = (Vec::from_iter(0..columns), Vec::from_iter(columns..columns + rows));
        // Taking the lowest variable each time (Bland's rule) cannot go round in circles.
        while let Some(column) =
            (0..columns).filter(|it| tableau[rows][*it] < -TOLERANCE).min_by_key(|it| free[*it])
        {
            let ratio = |row: usize| tableau[row][columns] / tableau[row][column];
            let bounding = (0..rows).filter(|row| tableau[*row][column] > 1e3 * TOLERANCE);
            let least = bounding.clone().map(ratio).fold(f64::MAX, f64::min);
            let Some(row) =
                bounding.filter(|row| ratio(*row) <= least + TOLERANCE).min_by_key(|row| basic[*row])
            else {
                break;
            };
            pivot(&mut tableau, row, column);
            std::mem::swap(&mut free[column], &mut basic[row]);
        }
        let mut weights = vec![0.0; columns + rows];
        basic
            .iter()
            .zip(&tableau)
            .filter(|(it, _)| **it < columns)
            .for_each(|(it, row)| weights[*it] = row[columns]);
        free.iter()
            .zip(&tableau[rows])
            .filter(|(it, _)| **it >= columns)
            .for_each(|(it, dual)| weights[*it] = *dual);
        [&weights[columns..], &weights[..columns]].map(|weights| {
            let weights = weights.iter().map(|weight| if *weight > TOLERANCE { *weight } else { 0.0 });
            let total: f64 = weights.clone().sum();
            weights.map(|weight| weight / total).collect()
        })
    }
}

/// Exchanges the variables of a row and a column.
fn pivot(tableau: &mut [Vec<f64>], row: usize, column: usize) {
    let mut pivot_row = std::mem::take(&mut tableau[row]);
    let pivot = std::mem::replace(&mut pivot_row[column], 1.0);
    pivot_row.iter_mut().for_each(|entry| *entry /= pivot);
    for other in tableau.iter_mut().filter(|other| !other.is_empty()) {
        let factor = std::mem::take(&mut other[column]);
        other.iter_mut().zip(&pivot_row).for_each(|(entry, along)| *entry -= factor * along);
    }
    tableau[row] = pivot_row;
}

#[cfg(test)]
mod tests {
    use skirmish_formula::Stream;

    use super::Matrix;

    /// By the minimax theorem, two mixes are optimal just when what the one secures is all that the other allows.
    #[test]
    fn neither_mix_can_be_bettered() {
        let mut dice = Stream::from_state([1, 2, 3, 4]);
        for _ in 0..2_000 {
            let (rows, columns, spread) =
                (1 + dice.below(9) as usize, 1 + dice.below(9) as usize, 2 + dice.below(9));
            let payoffs = Vec::from_iter((0..rows * columns).map(|_| dice.below(spread) as f64 / 7.0 - 0.5));
            let [x, y] = Matrix { payoffs: payoffs.clone(), columns }.solve(|_| 0.0);
            let against_column = |column| (0..rows).map(|row| x[row] * payoffs[row * columns + column]).sum();
            let against_row =
                |row| (0..columns).map(|column| y[column] * payoffs[row * columns + column]).sum();
            let secured = (0..columns).map(against_column).fold(f64::MAX, f64::min);
            let allowed = (0..rows).map(against_row).fold(f64::MIN, f64::max);
            assert!((secured - allowed).abs() < 1e-9, "{payoffs:?} in {columns} columns");
            assert!([x, y].iter().all(|mix| (mix.iter().sum::<f64>() - 1.0).abs() < 1e-12));
        }
    }
}
