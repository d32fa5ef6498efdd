//! A serialised video: its windows, layers and coded thumbnails.

#![no_main]

use libfuzzer_sys::fuzz_target;
use simdb::Video;
use simdb_fuzz::{start, video};

fn encoded(frame_count: usize) -> Vec<u8> {
    bincode::serde::encode_to_vec(video(0, 0, frame_count), bincode::config::standard()).unwrap()
}

fuzz_target!(init: start([1, 6].map(encoded)), |bytes: &[u8]| {
    let configuration = bincode::config::standard().with_limit::<{ 1 << 20 }>();
    if let Ok((video, _)) = bincode::serde::borrow_decode_from_slice::<Video, _>(bytes, configuration) {
        video.is_blank();
        video.compare(&video);
    }
});
