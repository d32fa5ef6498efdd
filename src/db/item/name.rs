//! What an item is called.

use std::fmt;
use std::path::{self, Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::platform::files;
use crate::store::Key;

/// An item's name: a caller's own key, or a file's path. It is bytes, since a path need not be UTF-8.
///
/// ```
/// use std::path::Path;
///
/// let name = simdb::Name::from(Path::new("/videos/a.mp4"));
/// assert_eq!(name.to_string(), "/videos/a.mp4");
/// assert_eq!(name.to_path_buf(), Path::new("/videos/a.mp4"));
/// ```
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Name(#[serde(with = "serde_bytes")] Vec<u8>);

impl Name {
    /// The name that ingest gives a file: its absolute path, with links to folders resolved.
    ///
    /// A link to a file keeps its own name. The file need not exist any more.
    pub fn of_file(path: impl AsRef<Path>) -> Name {
        let path = path.as_ref();
        let path = path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let resolved =
            |folder: &Path| Some(folder.canonicalize().ok()?.join(path.strip_prefix(folder).ok()?));
        path.ancestors().skip(1).find_map(resolved).unwrap_or(path).into()
    }

    /// The ways in which a store may have a path, the most literal first. An empty path has none: an unset
    /// shell variable must not mean everything.
    pub fn spellings(path: impl AsRef<Path>) -> Vec<PathBuf> {
        let path = path.as_ref();
        let Ok(absolute) = path::absolute(path) else { return Vec::new() };
        let mut spellings = vec![path.into(), absolute, Name::of_file(path).to_path_buf()];
        spellings.extend(path.canonicalize());
        // What follows a `#` may be a URL, whose slashes must stay as they are.
        let given = path.as_os_str().as_encoded_bytes();
        for split in (1..given.len()).filter(|&place| given[place] == b'#') {
            let file = Name::of_file(Name::from(&given[..split]).to_path_buf());
            spellings.push(file.member(&given[split + 1..]).to_path_buf());
        }
        spellings.dedup_by(|a, b| a.as_os_str() == b.as_os_str());
        spellings
    }

    /// The name with the bytes that are not UTF-8 escaped, so that two names stay two.
    pub fn to_text(&self) -> String {
        self.0.utf8_chunks().map(|it| format!("{}{}", it.valid(), it.invalid().escape_ascii())).collect()
    }

    /// The name exactly. `Display` replaces whatever is not UTF-8.
    pub fn as_bytes(&self) -> &[u8] {
        &self.0
    }

    /// The name of one of the many items in the file of this name: this name, `#`, and the item's id.
    pub fn member(&self, id: impl AsRef<[u8]>) -> Name {
        Name([&self.0[..], b"#", id.as_ref()].concat())
    }

    /// The path that the name was made from. Outside Unix, that holds for paths that are valid Unicode.
    pub fn to_path_buf(&self) -> PathBuf {
        files::path_from_bytes(&self.0)
    }
}

macro_rules! name_from {
    ($($source:ty),* => |$value:ident| $bytes:expr) => {$(
        impl From<$source> for Name {
            fn from($value: $source) -> Name {
                Name($bytes)
            }
        }
    )*};
}

name_from!(&str, String, &String, &Name => |text| text.as_bytes().to_vec());
name_from!(&Path, PathBuf, &PathBuf => |path| path.as_os_str().as_encoded_bytes().to_vec());
name_from!(&[u8], Vec<u8> => |bytes| bytes.to_vec());

impl PartialEq<&str> for Name {
    fn eq(&self, other: &&str) -> bool {
        self.0 == other.as_bytes()
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&String::from_utf8_lossy(&self.0))
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", self.0.escape_ascii())
    }
}

impl Key for Name {
    fn write(&self, bytes: &mut Vec<u8>) {
        self.0.write(bytes);
    }

    fn read(bytes: &mut &[u8]) -> Option<Name> {
        Key::read(bytes).map(Name)
    }
}
