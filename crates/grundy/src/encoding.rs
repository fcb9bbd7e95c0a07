//! Bytes to text, as people save it.

use std::borrow::Cow;
use std::io::{self, ErrorKind, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// With fewer bytes outside ASCII than this, the detector often takes Chinese for Cyrillic or Korean.
const FEW_BYTES: usize = 40;
/// No Western word has more accents and marks in a row than `«é»`.
const LONGEST_WESTERN_RUN: usize = 3;
/// How much a [`reader`] asks for at a time, which is also the most that the detector sees of a stream.
const CHUNK: usize = 1 << 16;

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

/// The Unicode form of a text that starts with `head`, and the length of its byte order mark.
/// Without a mark, zero bytes give UTF-16 away.
pub(crate) fn sniff(head: &[u8]) -> (&'static Encoding, usize) {
    Encoding::for_bom(head).unwrap_or_else(|| {
        let head = &head[..head.len().min(256) & !1];
        let zeros = |offset| head.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count();
        match (zeros(0), zeros(1)) {
            (even, odd) if odd > even && odd * 8 >= head.len() => (UTF_16LE, 0),
            (even, odd) if even > odd && even * 8 >= head.len() => (UTF_16BE, 0),
            _ => (UTF_8, 0),
        }
    })
}

/// The encoding of a text that starts with `bytes`. The detector decides, except where it cannot: it does not
/// know UTF-16, and a few bytes are too little for it to tell one code page from another.
fn encoding(bytes: &[u8], is_whole: bool) -> &'static Encoding {
    let (unicode, mark) = sniff(bytes);
    if unicode != UTF_8 || mark > 0 {
        return unicode;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, is_whole);
    let guess_in = |country: &[u8]| detector.guess(Some(country), Utf8Detection::Allow);
    let western = guess_in(b"de");
    let runs = || bytes.split(u8::is_ascii).filter(|run| !run.is_empty());
    let is_one_mark = |run: &[u8]| run.iter().all(|&byte| byte == run[0] && byte < b'\xC0');
    // Common Chinese characters are pairs of high bytes. So is the `öß` of `größer`, but that is inside a word.
    let is_paired = runs().all(|run| run.len() % 2 == 0 && run.iter().all(|&byte| byte > 0xA0));
    let is_sparse = runs().all(|run| run.len() <= LONGEST_WESTERN_RUN || is_one_mark(run));
    let mut words = bytes.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic());
    let is_western = is_sparse
        && western == WINDOWS_1252
        && words.all(|word| word.iter().any(u8::is_ascii) || is_one_mark(word));
    match () {
        () if western == UTF_8 => UTF_8,
        () if is_paired && !is_western && runs().flatten().count() < FEW_BYTES => guess_in(b"cn"),
        () if is_sparse => WINDOWS_1252,
        () => western,
    }
}

/// `input` as UTF-8, in whichever encoding [`decode`] finds for the first lines that are not ASCII. It hands on
/// what has come without waiting for more. Bytes that break the encoding are an [`ErrorKind::InvalidData`],
/// after all the text before them.
pub(crate) fn reader(input: impl Read) -> impl Read {
    Reader { input, decoder: None, bytes: Vec::new(), text: io::Cursor::default(), state: State::Fresh }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Fresh,
    Reading,
    Ended,
    Malformed(&'static Encoding),
}

struct Reader<R> {
    input: R,
    /// `None` while all has been ASCII.
    decoder: Option<Decoder>,
    /// What has been read and not decoded.
    bytes: Vec<u8>,
    text: io::Cursor<Vec<u8>>,
    state: State,
}

impl<R: Read> Reader<R> {
    fn fill(&mut self) -> io::Result<()> {
        let kept = self.bytes.len();
        self.bytes.resize(kept + CHUNK, 0);
        let read = self.input.read(&mut self.bytes[kept..]);
        self.bytes.truncate(kept + read.as_ref().unwrap_or(&0));
        let has_ended = read? == 0;
        // One byte may be half a character of UTF-16.
        if self.state == State::Fresh && self.bytes.len() < 2 && !has_ended {
            return Ok(());
        }
        let is_wide = self.state == State::Fresh && self.bytes.contains(&0);
        self.state = if has_ended { State::Ended } else { State::Reading };
        let mut text = std::mem::take(&mut self.text).into_inner();
        text.clear();
        if self.decoder.is_none() {
            let ascii = if is_wide { 0 } else { Encoding::ascii_valid_up_to(&self.bytes) };
            let rest = &self.bytes[ascii..];
            if rest.is_empty() || !(is_wide || has_ended || rest.len() >= CHUNK || rest.contains(&b'\n')) {
                text.extend(self.bytes.drain(..ascii));
            } else {
                self.decoder = Some(encoding(&self.bytes, has_ended).new_decoder_with_bom_removal());
            }
        }
        if let Some(decoder) = &mut self.decoder {
            text.resize(decoder.max_utf8_buffer_length(self.bytes.len()).unwrap_or(0), 0);
            let (result, _, written) =
                decoder.decode_to_utf8_without_replacement(&self.bytes, &mut text, has_ended);
            text.truncate(written);
            self.bytes.clear();
            if result != DecoderResult::InputEmpty {
                self.state = State::Malformed(decoder.encoding());
            }
        }
        self.text = io::Cursor::new(text);
        Ok(())
    }
}

impl<R: Read> Read for Reader<R> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        loop {
            match (self.text.read(into)?, self.state) {
                (0, State::Fresh | State::Reading) if !into.is_empty() => self.fill()?,
                (0, State::Malformed(encoding)) => {
                    let cause = format!("the text is not valid {}, as it was until here", encoding.name());
                    return Err(io::Error::new(ErrorKind::InvalidData, cause));
                }
                (length, _) => return Ok(length),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1251};

    use super::*;

    /// Gives a byte at a time, and then fails as a pipe would block.
    struct Trickle<'a>(&'a [u8]);

    impl Read for Trickle<'_> {
        fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
            if self.0.is_empty() { Err(ErrorKind::WouldBlock.into()) } else { self.0.read(&mut into[..1]) }
        }
    }

    #[track_caller]
    fn comes_back(encoding: &'static Encoding, words: &str) {
        for first in words.split('|') {
            for second in words.split('|').chain(["no"]) {
                let text = format!("take 1..n\noutput \"{first}\" else \"{second}\"\n");
                let bytes = encoding.encode(&text).0;
                assert_eq!(decode(&bytes), text);
                assert_eq!(io::read_to_string(reader(&bytes[..])).unwrap(), text);
            }
        }
    }

    #[test]
    fn a_few_characters_are_enough() {
        comes_back(GBK, "先手|后手|负|输|是|否|甲|乙|必胜|必败|平局|不行|李四|先手必胜|对|错|A赢了");
        comes_back(
            WINDOWS_1252,
            "größer|ação|süß|sí|Sì|é|gagné|não|Müller|£|½|«é»|“win”|naïve|Þór|¡Sí!|1\u{A0}2|————",
        );
        comes_back(UTF_8, "先手|é|Да|→");
    }

    #[test]
    fn a_sentence_tells_other_encodings() {
        comes_back(GBK, "两个人轮流取石子，每次至少取一个，取到最后一个的人获胜");
        comes_back(SHIFT_JIS, "先手の勝ちです");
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
            let mut found = String::new();
            let error = reader(Trickle(&bytes)).read_to_string(&mut found).unwrap_err();
            assert_eq!((&*found, error.kind(), &*decode(&bytes)), (text, ErrorKind::WouldBlock, text));
        }
    }

    #[test]
    fn a_stream_that_changes_its_encoding_stops_there() {
        let mut found = Vec::new();
        let error = reader("é\n".as_bytes().chain(&b"a\n\xE9\n"[..])).read_to_end(&mut found).unwrap_err();
        assert_eq!((&found[..], error.kind()), ("é\na\n".as_bytes(), ErrorKind::InvalidData));
    }
}
