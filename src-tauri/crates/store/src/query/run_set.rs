//! A set of runs, which SQL can test with `among(?, number)`.

/// One bit for each number, as runs are numbered densely from 1.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct RunSet(Vec<u8>);

impl RunSet {
    pub fn insert(&mut self, run: i64) {
        let byte = run as usize / 8;
        if byte >= self.0.len() {
            self.0.resize(byte + 1, 0);
        }
        self.0[byte] |= 1 << (run % 8);
    }

    pub fn remove(&mut self, run: i64) {
        if let Some(byte) = self.0.get_mut(run as usize / 8) {
            *byte &= !(1 << (run % 8));
        }
    }

    pub fn contains(&self, run: i64) -> bool {
        Self::is_in(&self.0, run)
    }

    pub(crate) fn is_in(bytes: &[u8], run: i64) -> bool {
        bytes.get(run as usize / 8).is_some_and(|byte| byte & (1 << (run % 8)) != 0)
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|byte| u64::from(byte.count_ones())).sum()
    }

    pub fn numbers(&self) -> impl Iterator<Item = i64> {
        (0..self.0.len() as i64 * 8).filter(|run| self.contains(*run))
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        &self.0
    }
}

impl FromIterator<i64> for RunSet {
    fn from_iter<I: IntoIterator<Item = i64>>(runs: I) -> Self {
        let mut set = Self::default();
        runs.into_iter().for_each(|run| set.insert(run));
        set
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_set_holds_what_was_put_in_once_each() {
        let set = super::RunSet::from_iter([16, 7, 8, 7, 1]);
        assert_eq!((Vec::from_iter(set.numbers()), set.count()), (vec![1, 7, 8, 16], 4));
        assert!(!set.contains(9) && !set.contains(900));
    }
}
