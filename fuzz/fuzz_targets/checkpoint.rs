//! Checkpoints: any bytes, and any identity and values under the right checksums.
#![no_main]

use std::io::{self, Cursor, Read, Write};
use std::time::Duration;

use grundy::{Budget, Checkpoint, Game};

struct Bytes(Vec<u8>);

impl Checkpoint for Bytes {
    fn name(&self) -> String {
        String::new()
    }

    fn open(&self) -> io::Result<Box<dyn Read>> {
        Ok(Box::new(Cursor::new(self.0.clone())))
    }

    fn replace(&self, contents: &mut dyn FnMut(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        contents(&mut io::sink())
    }
}

const GAMES: [&str; 5] =
    ["take 2, 5, 7", "take 1..n/2", "octal 0.6", "octal 0.F6", "n -> [n / 2, n / 3] if n > 0"];

fn framed(identity: &[u8], values: &[u8], width: usize) -> Vec<u8> {
    let sizes = [identity.len(), values.len() / width, width].map(|size| (size as u64).to_le_bytes());
    let sections = [sizes.as_flattened(), identity, values]
        .map(|bytes| [bytes, &crc32fast::hash(bytes).to_le_bytes()].concat());
    [b"grundy checkpoint\n\x01\0\0\0", &sections.concat()[..]].concat()
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let (rules, width) = (GAMES[usize::from(choice) % GAMES.len()], 1 + usize::from(choice >> 6));
    let identity = format!("[\"{rules}\",{{}}]");
    let budget = Budget::new().memory(16 << 20).timeout(Duration::from_secs(1));
    for file in [bytes.to_vec(), framed(bytes, &[0], 1), framed(identity.as_bytes(), bytes, width)] {
        _ = Game::parse(rules).unwrap().table_with_checkpoint(0, bytes.len() + 20, Bytes(file), &budget);
    }
});
