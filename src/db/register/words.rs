//! Text as a search by words sees it: without case, accents, percent escapes or punctuation.

use std::borrow::Cow;
use std::iter;

use percent_encoding::percent_decode;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::Grams;
use crate::db::{Name, Provenance};

/// A word such as `IMG1234` is also found by its parts, if one has this many letters. So `4` finds no `mp4`.
const PART_LETTERS: usize = 3;

/// What was typed. Each term is a run of words with a space before and after it; the last lacks the one after.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::db) struct Words(Vec<String>);

impl Words {
    pub(in crate::db) fn new(typed: &str) -> Words {
        let term = |term: &str| {
            let mut spelled = String::from(" ");
            words_of(&plain(term.as_bytes())).for_each(|word| spell(word, &mut spelled));
            spelled
        };
        let mut terms: Vec<String> = typed.split_whitespace().map(term).filter(|term| term != " ").collect();
        terms.last_mut().map(String::pop);
        Words(terms)
    }

    /// `text` is as [`text_of`] gives it. Having no words must not mean everything, to a removal least of all.
    pub(in crate::db) fn are_in(&self, text: &str) -> bool {
        !self.0.is_empty() && self.0.iter().all(|term| text.contains(term))
    }

    pub(in crate::db) fn may_be_in(&self, texts: &Grams) -> bool {
        self.0.iter().all(|term| texts.may_hold(term))
    }
}

/// The words of an item's name, title and URL, and then their parts, each between spaces.
pub(in crate::db) fn text_of(name: &Name, origin: &Provenance) -> String {
    // The name of a crawled item ends in its URL.
    let url = origin.url.as_ref().filter(|url| !name.as_bytes().ends_with(url.as_bytes()));
    let fields =
        [Some(name.as_bytes()), origin.title.as_ref().map(String::as_bytes), url.map(String::as_bytes)];
    let (mut words, mut parts) = (String::from(" "), String::new());
    for field in fields.into_iter().flatten() {
        for word in words_of(&plain(field)) {
            spell(word, &mut words);
            let is_telling = |part: &str| {
                part.len() < word.len()
                    && part.chars().filter(|it| it.is_alphabetic()).count() >= PART_LETTERS
            };
            if cut(word, is_seam).any(is_telling) {
                cut(word, is_seam).for_each(|part| spell(part, &mut parts));
            }
        }
    }
    words + &parts
}

fn plain(text: &[u8]) -> Cow<'_, str> {
    let text = percent_decode(text).decode_utf8_lossy();
    if text.is_ascii() { text } else { text.nfkd().filter(|&it| !is_accent(it)).nfc().collect() }
}

fn words_of(text: &str) -> impl Iterator<Item = &str> {
    let is_gap =
        |it: char| !it.is_alphanumeric() && (it.is_ascii() || !(is_combining_mark(it) || is_unspaced(it)));
    text.split(is_gap).flat_map(|run| cut(run, |a, b| is_unspaced(a) || is_unspaced(b)))
}

/// The pieces between the neighbouring characters that `is_apart` tells apart.
fn cut(mut text: &str, is_apart: impl Fn(char, char) -> bool) -> impl Iterator<Item = &str> {
    iter::from_fn(move || {
        let mut neighbours = text.chars().zip(text.char_indices().skip(1));
        let end = neighbours.find(|&(a, (_, b))| is_apart(a, b)).map_or(text.len(), |(_, (end, _))| end);
        let piece;
        (piece, text) = text.split_at(end);
        Some(piece).filter(|piece| !piece.is_empty())
    })
}

/// Appends a word and a space. The letters named here have no decomposition, and yet are typed as others.
fn spell(word: &str, spelled: &mut String) {
    for letter in word.chars().flat_map(char::to_lowercase) {
        match letter {
            'ß' => spelled.push_str("ss"),
            'æ' => spelled.push_str("ae"),
            'œ' => spelled.push_str("oe"),
            'đ' => spelled.push('d'),
            'ı' => spelled.push('i'),
            'ł' => spelled.push('l'),
            'ø' => spelled.push('o'),
            'ς' => spelled.push('σ'),
            _ => spelled.push(letter),
        }
    }
    spelled.push(' ');
}

fn is_seam(a: char, b: char) -> bool {
    a.is_numeric() != b.is_numeric() || (a.is_lowercase() && b.is_uppercase())
}

/// The marks that people leave out: diacritics, Hebrew and Arabic vowel points, and the variants of an emoji.
/// Other marks, such as those of kana and of Indic scripts, make another letter.
fn is_accent(mark: char) -> bool {
    matches!(mark, '\u{300}'..='\u{36f}' | '\u{591}'..='\u{6ff}' | '\u{fe00}'..='\u{fe0f}')
        && is_combining_mark(mark)
}

/// Where no spaces tell the words apart, each character counts as one, and so any run of them is found.
fn is_unspaced(letter: char) -> bool {
    matches!(letter,
        '\u{e00}'..='\u{eff}' // Thai and Lao
        | '\u{1000}'..='\u{109f}' // Burmese
        | '\u{1780}'..='\u{17ff}' // Khmer
        | '\u{2600}'..='\u{27bf}' | '\u{1f300}'..='\u{1faff}' // Emoji
        | '\u{3041}'..='\u{30fa}' | '\u{30fc}'..='\u{30ff}' // Kana
        | '\u{3005}' | '\u{3400}'..='\u{9fff}' | '\u{20000}'..='\u{3ffff}' // Chinese characters
        | '\u{ac00}'..='\u{d7af}' // Korean, which joins its particles to words
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::db::Metadata;

    #[test]
    fn words_are_found_however_they_were_written() {
        let cases: [(&str, &[&str], &[&str]); 9] = [
            (
                "/v/Crème_Brûlée.mp4",
                &["creme", "BRÛL", "brulee creme", "crème_brûlée.mp"],
                &["reme", "cre brulee", "4"],
            ),
            (
                "http://a.org/caf%C3%A9%20au+lait?x=1",
                &["café au lait", "caf%C3%A9", "a.org"],
                &["c3", "20au"],
            ),
            ("MyHolidayVideo IMG1234", &["myholidayvideo", "holiday my", "1234", "img1234"], &["234", "day"]),
            ("東京都の猫2020", &["京都", "猫 東京", "の猫20"], &["東都", "都東"]),
            ("ｶﾞﾝﾀﾞﾑ か\u{3099}っこう", &["ガンダム", "がっこ"], &["カンタム", "かっこ"]),
            ("고양이가 แมวน้ำ 🐈\u{fe0f}", &["고양이", "น้ำ", "🐈"], &["고이", "🐕"]),
            ("Straße Łódź ΟΔΟΣ İzmir", &["strasse lodz", "οδός izmir"], &["strase"]),
            ("مُحَمَّد हिन्दी", &["محمد", "हिन्"], &["हन"]),
            ("a*b", &["a b"], &["", " ", "*", "%"]),
        ];
        for (name, found, missed) in cases {
            let text = text_of(&name.into(), &Provenance::of(&Metadata::new()));
            found.iter().for_each(|typed| assert!(Words::new(typed).are_in(&text), "{typed} in {text}"));
            missed.iter().for_each(|typed| assert!(!Words::new(typed).are_in(&text), "{typed} in {text}"));
        }
    }
}
