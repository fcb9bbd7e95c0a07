//! Bytes to text, as people save it.

use std::borrow::Cow;
use std::io::{self, BufRead, ErrorKind, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// The detector is told to expect GBK. Left to itself, it takes 先手必胜 for Japanese and 甲 for Russian.
const DOMAIN: &[u8] = b"cn";
/// How much of a text's start is searched for zero bytes.
const HEAD: usize = 256;
/// No Western word has this many accented letters in a row.
const FOREIGN_RUN: usize = 4;
/// How far a stream is read for the end of a line.
const LONGEST_WAIT: u64 = 1 << 16;

/// The text of a file: UTF-8 or UTF-16, with or without a byte order mark, or else the older encoding that
/// fits best, such as Windows-1252 or GBK.
///
/// ```
/// assert_eq!(grundy::decode(b"\xFF\xFEo\0k\0"), "ok");
/// assert_eq!(grundy::decode(b"\xCF\xC8\xCA\xD6"), "先手");
/// ```
pub fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding(bytes, true).decode(bytes).0
}

/// The encoding of a text that starts with `bytes`, unless it has a byte order mark, which decoders heed.
/// It is the detector's guess, except for two kinds of text that `decode` promises to read.
fn encoding(bytes: &[u8], is_whole: bool) -> &'static Encoding {
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, is_whole);
    let guess = detector.guess(Some(DOMAIN), Utf8Detection::Allow);

    // The detector knows no UTF-16, in which a quarter or more of a file's characters have a zero byte.
    let units = bytes[..bytes.len().min(HEAD)].as_chunks::<2>().0;
    let [even, odd] = [0, 1].map(|side| units.iter().filter(|unit| unit[side] == 0).count());
    if even != odd && 4 * even.max(odd) >= units.len() {
        return if odd > even { UTF_16LE } else { UTF_16BE };
    }
    // It also misreads `gagné` and `Müller`. So it takes a word, or a long run, of letters that are not ASCII
    // to rule Windows-1252 out. Signs such as `«é»` and `°°` are no such word.
    let is_sign = |run: &[u8]| run[0] < 0xB0 || (run[0] < 0xC0 && run[0] == run[1]);
    let is_foreign = |run: &[u8]| run.iter().all(|&byte| byte > 0xA0) && !is_sign(run);
    let words = bytes.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let mut runs = words.flat_map(|word| word.windows(word.len().clamp(2, FOREIGN_RUN)));
    if guess == UTF_8 || runs.any(is_foreign) { guess } else { WINDOWS_1252 }
}

/// A stream's text, in the encoding that [`decode`] finds for its first lines that are not ASCII.
pub(crate) struct Reader<R> {
    input: R,
    /// `None` while all has been ASCII.
    decoder: Option<Decoder>,
    is_fresh: bool,
    is_malformed: bool,
    has_ended: bool,
}

impl<R: BufRead> Reader<R> {
    pub(crate) fn new(input: R) -> Self {
        Reader { input, decoder: None, is_fresh: true, is_malformed: false, has_ended: false }
    }

    /// The text that has come, without waiting for more than the rest of a line, or `None` at the end. Bytes
    /// that break the encoding are an [`ErrorKind::InvalidData`], after all the text before them.
    pub(crate) fn read(&mut self) -> io::Result<Option<String>> {
        if let Some(decoder) = self.decoder.as_ref().filter(|_| self.is_malformed) {
            let cause = format!("the text is not valid {}, as it was until here", decoder.encoding().name());
            return Err(io::Error::new(ErrorKind::InvalidData, cause));
        } else if self.has_ended {
            return Ok(None);
        }
        let mut bytes = match self.input.fill_buf() {
            Err(error) if error.kind() == ErrorKind::Interrupted => return Ok(Some(String::new())),
            bytes => bytes?.to_vec(),
        };
        self.input.consume(bytes.len());
        self.has_ended = bytes.is_empty();
        let may_be_wide = std::mem::take(&mut self.is_fresh) && (bytes.len() == 1 || bytes.contains(&0));
        if self.decoder.is_none() && (may_be_wide || !bytes.is_ascii()) {
            let start = if may_be_wide { 0 } else { Encoding::ascii_valid_up_to(&bytes) };
            if !bytes[start..].contains(&b'\n') {
                self.input.by_ref().take(LONGEST_WAIT).read_until(b'\n', &mut bytes)?;
                self.has_ended = !bytes.ends_with(b"\n") && self.input.fill_buf()?.is_empty();
            }
            if !bytes.is_ascii() || bytes.contains(&0) {
                self.decoder = Some(encoding(&bytes, self.has_ended).new_decoder());
            }
        }
        let Some(decoder) = &mut self.decoder else { return Ok(String::from_utf8(bytes).ok()) };
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
        let (result, _) = decoder.decode_to_string_without_replacement(&bytes, &mut text, self.has_ended);
        self.is_malformed = result != DecoderResult::InputEmpty;
        Ok(Some(text))
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, WINDOWS_1251};

    use super::*;

    /// Gives a byte at a time, and then fails as a pipe would block.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
            if self.0.is_empty() { Err(ErrorKind::WouldBlock.into()) } else { self.0.read(&mut into[..1]) }
        }
    }

    /// The text up to the end or to an error, and the error's kind.
    fn streamed(input: impl Read) -> (String, Option<ErrorKind>) {
        let (mut reader, mut text) = (Reader::new(io::BufReader::new(input)), String::new());
        loop {
            match reader.read() {
                Ok(Some(piece)) => text += &piece,
                end => return (text, end.err().map(|error| error.kind())),
            }
        }
    }

    #[track_caller]
    fn comes_back(encoding: &'static Encoding, words: &str) {
        for first in words.split('|') {
            for second in words.split('|').chain(["no"]) {
                let text = format!("take 1..n\noutput \"{first}\" else \"{second}\"\n");
                let bytes = encoding.encode(&text).0;
                assert_eq!(decode(&bytes), text);
                assert_eq!(streamed(&bytes[..]), (text.clone(), None));
            }
        }
    }

    #[test]
    fn a_few_characters_are_enough() {
        comes_back(GBK, "先手|后手|负|输|是|否|甲|乙|必胜|必败|平局|不行|李四|先手必胜|对|错|A赢了");
        comes_back(
            WINDOWS_1252,
            "größer|ação|süß|sí|Sì|é|gagné|não|Müller|£|½|«é»|“win”|naïve|Þór|¡Sí!|1\u{A0}2|à\u{A0}:|°°|————",
        );
        comes_back(UTF_8, "先手|é|Да|→");
    }

    #[test]
    fn a_sentence_tells_other_encodings() {
        comes_back(GBK, "两个人轮流取石子，每次至少取一个，取到最后一个的人获胜");
        comes_back(WINDOWS_1251, "Победа первого игрока");
    }

    #[test]
    fn a_stream_hands_on_each_line_that_has_come() {
        let text = "3 4\ncafé 5\n";
        let wide = |text: &str, unit: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(unit).collect();
        let marked = format!("\u{FEFF}{text}");
        let saved: [Vec<u8>; 7] = [
            text.into(),
            marked.as_str().into(),
            WINDOWS_1252.encode(text).0.into(),
            wide(text, u16::to_le_bytes),
            wide(text, u16::to_be_bytes),
            wide(&marked, u16::to_le_bytes),
            wide(&marked, u16::to_be_bytes),
        ];
        for bytes in saved {
            assert_eq!(streamed(Trickle(&bytes)), (text.into(), Some(ErrorKind::WouldBlock)));
            assert_eq!(decode(&bytes), text);
        }
    }

    #[test]
    fn a_stream_that_changes_its_encoding_stops_there() {
        let changing = "é\n".as_bytes().chain(&b"a\n\xE9\n"[..]);
        assert_eq!(streamed(changing), ("é\na\n".into(), Some(ErrorKind::InvalidData)));
    }

    #[test]
    fn a_stream_may_show_its_encoding_in_its_last_byte() {
        assert_eq!(streamed(b"a b\n".chain(&b"b caf\xE9"[..])), ("a b\nb café".into(), None));
    }
}
