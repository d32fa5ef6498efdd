//! Frames and pieces lie on the timeline, whatever the file's own clock. Each frame shows its number.

use std::fs;
use std::path::Path;

use simdb::{Db, DecodeError, Extractor, Occurrence, Place, Playback, Span, Stamp, StreamFormat, Transcoder};

use super::{Studio, decode};

const RATE: f32 = 25.0;
const BITS: usize = 10;
const NEVER: &dyn Fn() -> bool = &|| false;

/// Stripes for the bits of each frame's number.
fn numbered(first: u32, seconds: u32) -> String {
    let stripes = format!("format=gray,geq=lum='255*mod(floor((N+{first})/pow(2,X)),2)'");
    format!(
        "nullsrc=s={BITS}x2:r={RATE}:d={seconds},{stripes},scale=160:48:flags=neighbor,setsar=1,format=yuv420p"
    )
}

/// A tone that starts at this time.
fn tone(from_s: f32, seconds: u32) -> String {
    format!("-f lavfi -i aevalsrc='gte(t,{from_s})*cos(3000*(t-{from_s}))/2':s=44100:d={seconds}")
}

fn open(studio: &Studio, path: &Path) -> Playback {
    open_with(studio, path, Extractor::new())
}

fn open_with(studio: &Studio, path: &Path, extractor: Extractor) -> Playback {
    let video = decode(path);
    let db = Db::create(studio.path(path.with_extension("simdb")), video.descriptor().space()).unwrap();
    let place = Place::new(path.parent().unwrap(), Path::new(path.file_name().unwrap()));
    let mut batch = db.write().unwrap();
    batch.insert(Occurrence::new("it").at(place, Stamp::of(&fs::metadata(path).unwrap())), video).unwrap();
    batch.commit().unwrap();
    let item = db.read().unwrap().item("it").unwrap().unwrap();
    Transcoder::new(extractor).open(&item, &[], NEVER).unwrap()
}

fn numbers(studio: &Studio, file: &[u8]) -> Vec<u32> {
    studio.write("shown", file);
    let grey = studio.ffmpeg(
        "shown.raw",
        &format!("-y -i shown -vf setpts=PTS-STARTPTS,scale={BITS}:1:flags=area,format=gray -f rawvideo"),
    );
    let number = |stripes: &[u8]| stripes.iter().rev().fold(0, |sum, &grey| 2 * sum + u32::from(grey > 127));
    fs::read(grey).unwrap().chunks(BITS).map(number).collect()
}

/// The time of the first frame, and the size.
fn outline(studio: &Studio, file: &[u8]) -> (f32, String) {
    studio.write("shown", file);
    let listing = studio.ffmpeg("shown.txt", "-y -copyts -i shown -map 0:v -c copy -f framecrc");
    let listing = fs::read_to_string(listing).unwrap();
    let field = |key: &str| listing.lines().find_map(|line| line.strip_prefix(key)).unwrap();
    let tick: f32 = field("0,").split(',').nth(1).unwrap().trim().parse().unwrap();
    (tick / field("#tb 0: 1/").parse::<f32>().unwrap(), field("#dimensions 0: ").into())
}

fn tone_start_s(studio: &Studio, file: &[u8]) -> f32 {
    studio.write("shown", file);
    let raw =
        studio.ffmpeg("heard.raw", "-y -copyts -i shown -af aresample=48000:async=1:first_pts=0 -ac 1 -f s8");
    fs::read(raw).unwrap().iter().position(|&it| (it as i8).unsigned_abs() > 20).unwrap() as f32 / 48_000.0
}

fn piece(playback: &Playback, start_s: f32, end_s: f32, format: StreamFormat) -> Vec<u8> {
    playback.piece(Span { start_s, end_s }, format, NEVER).unwrap()
}

/// For a video of 12 seconds.
fn assert_on_time(studio: &Studio, playback: &Playback) {
    for (start_s, end_s, frames) in [(0.0, 1.0, 0..25), (7.0, 9.0, 175..225), (11.0, 12.0, 275..300)] {
        let piece = piece(playback, start_s, end_s, StreamFormat::Mp4);
        assert_eq!(numbers(studio, &piece), Vec::from_iter(frames), "{playback:?}");
        assert_eq!(outline(studio, &piece).0, start_s, "{playback:?}");
    }
    assert_eq!(numbers(studio, &playback.frame(9.5, 320, NEVER).unwrap()), [237], "{playback:?}");
    assert_eq!(numbers(studio, &playback.poster(320, NEVER).unwrap()).len(), 1);
}

#[test]
fn every_container_seeks_to_the_very_frame() {
    let studio = Studio::new();
    for (name, options) in [
        ("reordered.mp4", "-c:v mpeg4 -bf 2 -g 70"),
        ("late.mkv", "-c:v mpeg4 -g 70 -output_ts_offset 30"),
        ("old.avi", "-c:v mpeg4 -g 70"),
        ("program.mpg", "-bf 2 -g 70"),
        ("bare.m2v", "-g 70"),
        ("animation.gif", "-loop 0"),
    ] {
        let path = studio.generate(name, &format!("{} {options}", numbered(0, 12)));
        assert_on_time(&studio, &open(&studio, &path));
    }
}

#[test]
fn sound_keeps_its_place_in_a_broadcast_that_starts_late() {
    let studio = Studio::new();
    // The picture starts a second after the sound, and its key frames are far apart.
    let inputs = format!("{} -itsoffset 1 -f lavfi -i {}", tone(9.0, 13), numbered(0, 12));
    let options = format!(
        "{inputs} -vsync 0 -c:v mpeg2video -bf 2 -g 150 -sc_threshold 1000000000 -output_ts_offset 500"
    );
    let playback = open(&studio, &studio.ffmpeg("late.ts", &options));
    assert_on_time(&studio, &playback);
    assert_eq!(playback.original_type(NEVER).unwrap(), None);
    for format in StreamFormat::ALL {
        let piece = piece(&playback, 7.0, 9.0, format);
        let (heard_s, shown_s) = (tone_start_s(&studio, &piece), outline(&studio, &piece).0);
        assert!(
            (heard_s - 8.0).abs() < 0.03 && (shown_s - 7.0).abs() < 0.01,
            "{format:?}: {heard_s}, {shown_s}"
        );
    }
}

#[test]
fn a_clock_that_starts_again_is_closed_up() {
    let studio = Studio::new();
    let half =
        |name, first| fs::read(studio.generate(name, &format!("{} -g 70", numbered(first, 6)))).unwrap();
    let joined = studio.write("joined.ts", [half("a.ts", 0), half("b.ts", 150)].concat());
    assert_on_time(&studio, &open(&studio, &joined));
}

#[test]
fn a_slide_is_on_show_until_the_next() {
    let studio = Studio::new();
    let path = studio.generate("slides.mp4", &format!("{},fps=1/5:round=up -c:v mpeg4", numbered(0, 15)));
    let playback = open(&studio, &path);
    assert_eq!(numbers(&studio, &piece(&playback, 6.0, 7.0, StreamFormat::Mp4)), [125; 30]);
    assert_eq!(numbers(&studio, &playback.frame(99.0, 320, NEVER).unwrap()), [250]);
}

#[test]
fn pieces_are_upright_with_square_pixels_and_even_sides() {
    let studio = Studio::new();
    let lying = studio.generate("lying.mp4", &format!("{},transpose=cclock -c:v mpeg4", numbered(0, 1)));
    let turned = studio.with_matrix(&lying, [0, 1 << 16, 0, -1 << 16, 0]);
    let odd = studio.generate("odd.mkv", &format!("{},scale=81:47,setsar=2 -c:v ffv1", numbered(0, 1)));
    for (path, size) in [(turned, "160x48"), (odd, "162x48")] {
        let piece = piece(&open(&studio, &path), 0.0, 4.0, StreamFormat::Mp4);
        assert_eq!(outline(&studio, &piece).1, size);
        assert_eq!(numbers(&studio, &piece), Vec::from_iter(0..25));
    }
}

#[test]
fn a_browser_is_offered_the_original_only_if_it_would_play_all_of_it_on_time() {
    let studio = Studio::new();
    let offered = |name, options: &str| {
        let path =
            studio.generate(name, &format!("{} {} -c:v libvpx {options}", numbered(0, 1), tone(0.0, 1)));
        open(&studio, &path).original_type(NEVER).unwrap()
    };
    assert_eq!(offered("plain.webm", "-c:a libopus").unwrap(), r#"video/webm; codecs="vp8""#);
    assert_eq!(offered("late.webm", "-c:a libopus -output_ts_offset 3"), None);
    assert_eq!(offered("cinema.mkv", "-c:a ac3"), None);
}

#[test]
fn cancelling_gives_no_piece() {
    let studio = Studio::new();
    let playback = open(&studio, &studio.clip("a.mp4"));
    let piece = playback.piece(Span { start_s: 0.0, end_s: 1.0 }, StreamFormat::Mp4, &|| true);
    assert!(matches!(piece, Err(DecodeError::Cancelled)));

    let cancelled = open_with(&studio, &studio.clip("b.mp4"), Extractor::new().cancel_when(|| true));
    assert!(matches!(cancelled.poster(64, NEVER), Err(DecodeError::Cancelled)));
}
