//! The groups of equal rows.

use super::order::{KeyColumns, extent};

/// Groups are numbered in the order of their keys.
#[derive(Default)]
pub(crate) struct Groups {
    /// The first row of each group.
    pub(crate) firsts: Vec<i64>,
    pub(crate) counts: Vec<i64>,
}

impl Groups {
    /// It also writes the group of each row.
    pub(crate) fn of(keys: &KeyColumns, inverse: &mut [i64]) -> Self {
        assert!(inverse.len() == keys.rows);
        if keys.rows == 0 {
            return Self::default();
        }
        Self::by_counting(keys, inverse).unwrap_or_else(|| Self::by_sorting(keys, inverse))
    }

    /// Counts in a table of all possible keys, if that is not much longer than a column.
    fn by_counting(keys: &KeyColumns, inverse: &mut [i64]) -> Option<Self> {
        let mut possible = 1usize;
        inverse.fill(0);
        for column in &keys.columns {
            let (least, range) = extent(column.iter().copied());
            let radix = usize::try_from(range).ok()?.checked_add(1)?;
            possible = possible
                .checked_mul(radix)
                .filter(|&all| all <= keys.rows + 256)?;
            for (code, key) in inverse.iter_mut().zip(column) {
                *code = *code * radix as i64 + (key - least);
            }
        }
        let mut table = vec![(0, 0); possible];
        for (row, &code) in inverse.iter().enumerate().rev() {
            let (first, count) = &mut table[code as usize];
            (*first, *count) = (row as i64, *count + 1);
        }
        let mut groups = Self::default();
        for (first_then_group, count) in table.iter_mut().filter(|(_, count)| *count > 0) {
            groups.firsts.push(std::mem::replace(
                first_then_group,
                groups.counts.len() as i64,
            ));
            groups.counts.push(*count);
        }
        inverse
            .iter_mut()
            .for_each(|code| *code = table[*code as usize].0);
        Some(groups)
    }

    fn by_sorting(keys: &KeyColumns, inverse: &mut [i64]) -> Self {
        let (mut order, mut groups) = (vec![0; keys.rows], Self::default());
        keys.order(&mut order);
        let tie = |&a: &i64, &b: &i64| {
            (keys.columns.iter()).all(|keys| keys[a as usize] == keys[b as usize])
        };
        for (rows, group) in order.chunk_by(tie).zip(0..) {
            groups.firsts.push(rows[0]);
            groups.counts.push(rows.len() as i64);
            rows.iter().for_each(|&row| inverse[row as usize] = group);
        }
        groups
    }
}
