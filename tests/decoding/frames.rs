//! The right frames and facts come out. Most tests decode a plain twin of an awkward file, and
//! expect the same thumbnails of both.

use std::fs;

use simdb::{ContentHash, Extractor};

use crate::{Studio, decode, thumbnails};

#[test]
fn facts_describe_the_file() {
    let options = "testsrc2=s=160x120:r=24:d=3 -f lavfi -i sine=d=5 -vf setsar=2 -c:v mpeg4 -c:a mp2";
    let studio = Studio::new();
    let bytes = fs::read(studio.generate("clip.mov", options)).unwrap();
    let video = decode(studio.path("clip.mov"));
    let facts = video.facts();
    assert_eq!((facts.hash, facts.size_bytes), (ContentHash::of(&bytes), bytes.len() as u64));
    assert_eq!((facts.width, facts.height, facts.seconds, facts.frame_rate), (320, 120, 3.0, 24.0));
    assert_eq!((facts.codec.as_str(), facts.has_sound, facts.partial), ("mpeg4", true, false));
}

#[test]
fn bytes_give_what_the_file_gives_even_with_the_index_at_the_end() {
    let studio = Studio::new();
    let path = studio.clip("clip.mp4");
    let (from_path, from_bytes) =
        (decode(&path), Extractor::new().from_bytes(&fs::read(&path).unwrap()).unwrap());
    assert_eq!((from_path.facts(), thumbnails(&from_path)), (from_bytes.facts(), thumbnails(&from_bytes)));
}

#[test]
fn threads_change_nothing_even_in_a_damaged_file() {
    let studio = Studio::new();
    let whole = studio.generate("whole.avi", "testsrc2=s=320x240:d=4,noise=alls=30:allf=t -q:v 2 -bf 2");
    let mut bytes = fs::read(&whole).unwrap();
    assert!(bytes.len() > 2 << 20, "too small to be given threads");
    bytes.iter_mut().skip(100_000).step_by(20_011).for_each(|byte| *byte = 0);
    for path in [whole, studio.write("damaged.avi", bytes)] {
        let [one, four] = [1, 4].map(|threads| Extractor::new().threads(threads).from_path(&path).unwrap());
        assert_eq!((one.facts(), thumbnails(&one)), (four.facts(), thumbnails(&four)));
    }
}

#[test]
fn time_starts_at_the_first_frame() {
    let studio = Studio::new();
    let prompt = studio.clip("prompt.mkv");
    let late =
        studio.ffmpeg("late.mkv", "-itsoffset 7.1 -i prompt.mkv -f lavfi -i sine=d=10 -c:v copy -c:a mp2");
    assert_eq!(thumbnails(&decode(late)), thumbnails(&decode(prompt)));
}

#[test]
fn a_single_picture_gives_a_frame() {
    let studio = Studio::new();
    for name in ["still.jpg", "still.png", "still.bmp", "still.tiff", "one.gif", "one.mkv", "one.avi"] {
        let codec = if name.ends_with("mkv") { " -c:v ffv1" } else { "" };
        let video = decode(studio.generate(name, &format!("testsrc2=s=120x160 -frames:v 1{codec}")));
        let facts = video.facts();
        assert_eq!((facts.width, facts.height, facts.partial), (120, 160, false), "{name}");
        assert!(facts.seconds < 0.2 && !video.is_blank(), "{name}");
    }
}

#[test]
fn both_frames_of_a_two_frame_gif_are_kept() {
    let studio = Studio::new();
    for (rate, seconds) in [(50, 2.0 / 6.0), (10, 2.0 / 6.0), (1, 2.0)] {
        let make = |name: &str, second: &str| {
            let options = format!("testsrc2=s=64x64:r={rate},{second}=enable=n -frames:v 2");
            decode(studio.generate(&format!("{name}{rate}.gif"), &options))
        };
        let (mirrored, flipped) = (make("mirrored", "hflip"), make("flipped", "vflip"));
        assert_eq!(mirrored.facts().seconds, seconds, "{rate} a second");
        assert_ne!(thumbnails(&mirrored), thumbnails(&flipped), "{rate} a second");
    }
}

#[test]
fn slides_are_not_lost_to_frame_skipping() {
    let studio = Studio::new();
    let slow_after_a_fast_start = "testsrc2=s=160x120:r=25:d=1.4,setpts='if(lt(N,25),N,25*(N-24))'";
    for (n, source) in ["testsrc2=s=160x120:r=1:d=7", slow_after_a_fast_start].into_iter().enumerate() {
        let slides = studio.generate(&format!("{n}.mkv"), &format!("{source} -c:v mpeg4 -bf 2"));
        let twin = studio.ffmpeg(&format!("twin{n}.mkv"), &format!("-i {n}.mkv -c:v ffv1"));
        assert_eq!(thumbnails(&decode(slides)), thumbnails(&decode(twin)), "{source}");
    }
}

#[test]
fn a_last_frame_does_not_stay_as_long_as_a_pause_before_it() {
    let studio = Studio::new();
    let options = "testsrc2=s=64x64:r=25:d=2.04,setpts='PTS+eq(N,50)*2/TB' -vsync passthrough -c:v mpeg4";
    let mut bytes = fs::read(studio.generate("pause.mov", options)).unwrap();
    // The table of durations ends with the pause and the last frame. The edit list would hide the latter.
    let place = |name: &[u8]| bytes.windows(4).rposition(|it| it == name).unwrap();
    let (pause, edits) = (place(b"stts") + 24, place(b"edts"));
    bytes.copy_within(pause..pause + 4, pause + 8);
    bytes[edits..][..4].copy_from_slice(b"free");
    let seconds = Extractor::new().from_bytes(&bytes).unwrap().facts().seconds;
    assert!((4.0..4.34).contains(&seconds), "{seconds}");
}

#[test]
fn rotation_is_applied() {
    let studio = Studio::new();
    let flat = studio.generate("flat.mp4", "testsrc2=s=160x120:d=1 -c:v mpeg4");
    let turned = decode(studio.with_matrix(&flat, [0, 1 << 16, 0, -1 << 16, 0]));
    let twin = decode(studio.ffmpeg("twin.mov", "-i flat.mp4 -vf transpose=clock -c:v ffv1"));
    assert_eq!((turned.facts().width, turned.facts().height), (120, 160));
    assert_eq!(thumbnails(&turned), thumbnails(&twin));
}

#[test]
fn limited_range_is_expanded() {
    let studio = Studio::new();
    let board = |name, format, black, white, range| {
        let squares = format!("lum='if(mod(floor(X/24)+floor(Y/40),2),{white},{black})':cb=128");
        let options =
            format!("nullsrc=s=128x128:d=1,format={format},geq={squares} -color_range {range} -c:v ffv1");
        thumbnails(&decode(studio.generate(name, &options)))
    };
    assert_eq!(board("tv.mkv", "yuv420p", 16, 235, "tv"), board("pc.mkv", "gray", 0, 255, "pc"));
}

#[test]
fn a_jump_of_the_clock_is_closed_up() {
    let studio = Studio::new();
    let options = "testsrc2=s=160x120:d=2,setpts='PTS+gte(N,25)*20*3600/TB' -c:v ffv1";
    assert_eq!(decode(studio.generate("jump.mkv", options)).facts().seconds, 2.0);
}
