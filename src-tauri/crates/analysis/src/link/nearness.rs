//! How two files stand to each other on disk.

use std::collections::BTreeSet;

pub struct Nearness {
    /// Folders in common, from the root down.
    pub shared_folders: i64,
    /// Words in both paths below those folders: `results/baseline.csv` and `logs/baseline/7.jsonl`.
    pub shared_words: i64,
    /// The second is in or under the first's folder, or they are in sibling folders.
    pub is_adjacent: bool,
}

impl Nearness {
    pub fn of(first: &str, second: &str) -> Self {
        let [a, b] = [first, second].map(|path| components(path).collect::<Vec<_>>());
        let [folders_a, folders_b] = [&a, &b].map(|parts| parts.len().saturating_sub(1));
        let shared = a[..folders_a].iter().zip(&b[..folders_b]).take_while(|(a, b)| a == b).count();
        Self {
            shared_folders: shared.min(255) as i64,
            shared_words: words(&a[shared..]).intersection(&words(&b[shared..])).count().min(15) as i64,
            is_adjacent: folders_a == shared || folders_a.max(folders_b) == shared + 1,
        }
    }
}

/// A bare number in a file's name may be a sample's, and an extension says nothing.
fn words(parts: &[&str]) -> BTreeSet<String> {
    let split =
        |name: &str| name.split(|c: char| !c.is_alphanumeric()).map(str::to_lowercase).collect::<Vec<_>>();
    let Some((file, folders)) = parts.split_last() else { return BTreeSet::new() };
    let stem = file.rsplit_once('.').map_or(*file, |(stem, _)| stem);
    let in_file = split(stem).into_iter().filter(|word| word.parse::<u64>().is_err() && word != "jsonl");
    folders.iter().flat_map(|folder| split(folder)).chain(in_file).filter(|word| !word.is_empty()).collect()
}

pub fn components(path: &str) -> impl DoubleEndedIterator<Item = &str> {
    path.split(['/', '\\']).filter(|part| !["", ".", ".."].contains(part))
}
