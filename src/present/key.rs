//! A name as text that is exact, and safe in a URL. Names themselves can be any bytes.

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;

use crate::Name;

const MARK: char = '~';

pub fn of(name: &Name) -> String {
    format!("{MARK}{}", URL_SAFE_NO_PAD.encode(name.as_bytes()))
}

/// The name that a key stands for. Any other text is a name itself.
pub fn name(text: &str) -> Name {
    let decoded = text.strip_prefix(MARK).and_then(|code| URL_SAFE_NO_PAD.decode(code).ok());
    decoded.map_or_else(|| text.into(), Name::from)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_comes_back_from_its_key() {
        for bytes in [&b""[..], b"/v/a.mp4", b"\xff\0?#%", b"~YQ"] {
            assert_eq!(name(&of(&bytes.into())).as_bytes(), bytes);
        }
        assert_eq!(["/v/a.mp4", "~/a.mp4"].map(name), ["/v/a.mp4", "~/a.mp4"]);
    }
}
