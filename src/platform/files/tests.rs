//! The same checks for both versions.

macro_rules! checks_of {
    ($version:ident) => {
        mod $version {
            use std::fs::{self, File};
            use std::io::Write;
            use std::path::Path;

            use crate::platform::files::$version::*;

            #[test]
            fn a_new_file_keeps_its_own_identity_under_another_name() {
                let folder = tempfile::tempdir().unwrap();
                let [model, new, moved] = ["model", "new", "moved"].map(|name| folder.path().join(name));
                fs::write(&model, "model").unwrap();
                let file = create_like(&model.metadata().unwrap(), &new, File::options().write(true));
                file.unwrap().write_all(b"new").unwrap();
                let before = identity(&new).unwrap();
                fs::rename(&new, &moved).unwrap();
                sync_folder(folder.path()).unwrap();

                assert_eq!(identity(&moved).unwrap(), before);
                assert_ne!(identity(&model).unwrap(), before);
                let ids = [&model, &moved].map(|path| file_id(&path.metadata().unwrap()));
                assert!(ids[0] != ids[1] || ids == [None, None]);
                assert_ne!(free_bytes(folder.path()), Some(0));
                assert!(!lacks_locks(&identity(&new).unwrap_err()));
            }

            #[test]
            fn advice_changes_no_byte_of_a_map() {
                let mut map = memmap2::MmapMut::map_anon(3).unwrap();
                map.copy_from_slice(b"map");
                let map = map.make_read_only().unwrap();
                set_read_ahead(&map, false);
                assert_eq!(&map[..], b"map");
            }

            #[test]
            fn a_path_comes_back_from_its_bytes() {
                let path = Path::new("Vidéos/海.mp4");
                assert_eq!(path_from_bytes(path.as_os_str().as_encoded_bytes()), path);
            }

            #[cfg(feature = "ffmpeg")]
            #[test]
            fn a_missing_file_is_no_circle_and_looking_for_it_touches_nothing() {
                let folder = tempfile::tempdir().unwrap();
                let before = touched(&folder.path().metadata().unwrap());
                assert!(!is_link_circle(&fs::read(folder.path().join("none")).unwrap_err()));
                assert_eq!(touched(&folder.path().metadata().unwrap()), before);
                assert!(large_temporary_folder().is_none_or(Path::is_absolute));
            }
        }
    };
}

checks_of!(portable);
checks_of!(unix);
