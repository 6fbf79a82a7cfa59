//! Names for contents.

use sha2::{Digest, Sha256};

/// The SHA-256 of some pieces, in hexadecimal.
pub fn sha256(pieces: impl IntoIterator<Item = impl AsRef<[u8]>>) -> String {
    let hash = pieces.into_iter().fold(Sha256::new(), Digest::chain_update).finalize();
    hash.iter().map(|byte| format!("{byte:02x}")).collect()
}
