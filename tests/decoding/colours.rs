//! The colour descriptors see the file's own colours, in their places and at their times.

use simdb::{Content, Db, Descriptor, Error, Extractor};

use crate::Studio;

/// A third of red over blue for a second, after a second of black.
const FLAG: &str = "color=red:s=160x120:r=25:d=2 -c:v mpeg4 -q:v 2 -vf \
    drawbox=y=40:color=blue:t=fill,drawbox=color=black:t=fill:enable=lt(t\\,1)";

#[test]
fn histograms_hold_the_colours_and_leave_out_solid_frames() {
    let studio = Studio::new();
    let path = studio.generate("flag.mp4", FLAG);
    let cases: [(_, _, &[usize]); 2] = [
        (Descriptor::Rgb8, 25, &[1, 4]),
        (Descriptor::Hsv712, 3, &[8, 116, 178 + 8, 178 + 116, 356 + 116, 534 + 116]),
    ];
    for (descriptor, rate, bins) in cases {
        let video = Extractor::new().descriptor(descriptor).from_path(&path).unwrap();
        let points = video.histograms().unwrap();
        assert_eq!((video.facts().width, video.facts().seconds), (160, 2.0));
        assert_eq!(points.times().unwrap(), Vec::from_iter((rate..2 * rate).map(|n| n as f32 / rate as f32)));
        for point in points.floats().points() {
            assert_eq!(Vec::from_iter((0..point.len()).filter(|&bin| point[bin] > 0.25)), bins);
        }
    }
}

#[test]
fn a_store_keeps_histograms_with_their_facts_and_refuses_another_descriptor() {
    let studio = Studio::new();
    let path = studio.clip("clip.mp4");
    let [hsv, rgb] = [Descriptor::Hsv712, Descriptor::Rgb8]
        .map(|descriptor| Extractor::new().descriptor(descriptor).from_path(&path).unwrap());
    let db = Db::create(studio.path("store"), Descriptor::Hsv712.space()).unwrap();
    let mut batch = db.write().unwrap();
    assert!(matches!(batch.insert("other", rgb), Err(Error::WrongSpace { .. })));
    batch.insert("clip", hsv.clone()).unwrap();
    batch.commit().unwrap();

    let Content::Video(stored) = db.read().unwrap().content("clip").unwrap() else { panic!("no video") };
    assert_eq!((stored.facts(), stored.histograms()), (hsv.facts(), hsv.histograms()));
}
