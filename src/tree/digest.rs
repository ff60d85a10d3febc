//! A hash of a tree's cells that does not depend on its store.

use sha2::{Digest, Sha256};

use super::cache::Cache;
use super::stack::descend;
use super::{Id, Store, Tree};
use crate::base::OutOfMemory;

/// The first half of a SHA-256. The tag keeps leaves, nodes and roots apart.
#[inline(never)]
fn hash<const N: usize>(tag: u8, words: impl IntoIterator<Item = [u8; N]>) -> u128 {
    let mut hasher = Sha256::new_with_prefix([tag]);
    words.into_iter().for_each(|word| hasher.update(word));
    hasher.finalize()[..16].iter().fold(0, |half, &byte| half << 8 | u128::from(byte))
}

impl Store {
    fn digest(&self, id: Id, known: &mut Cache<Id, u128>) -> Result<u128, OutOfMemory> {
        if id.is_empty() {
            return Ok(0);
        }
        if let Some(digest) = known.get(&id) {
            return Ok(digest);
        }
        let digest = if id.is_leaf() {
            self.leaf_digest(id)
        } else {
            let mut quadrants = [0; 4];
            for (digest, child) in quadrants.iter_mut().zip(self.children(id)) {
                *digest = self.digest(child, known)?;
            }
            hash(b'N', quadrants.map(u128::to_le_bytes))
        };
        known.insert(self.budget(), id, digest)
    }

    /// Empty planes at the top are left out, since another store may lack them.
    #[inline(never)]
    fn leaf_digest(&self, id: Id) -> u128 {
        let planes = self.leaf_planes(id);
        let last = planes.iter().rposition(|plane| !plane.is_empty()).unwrap_or(0);
        let rows = planes[..=last].iter().map(|plane| plane.rows.map(u32::to_le_bytes));
        hash(b'L', rows.map(bytemuck::cast::<_, [u8; 128]>))
    }
}

impl Tree {
    /// The root is trimmed, so equal cells at equal places give equal digests.
    pub fn digest(&self) -> Result<u128, OutOfMemory> {
        let root = descend(self.root.level, || self.store.digest(self.root.id, &mut Cache::new()))?;
        Ok(hash(b'R', [root.to_le_bytes()]))
    }
}
