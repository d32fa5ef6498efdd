use super::{LISTED, Sandbox, assert_outcomes, edit, footage, make, with_kept};

const OTHER_DETAIL: &str = "text or detail";

#[test]
fn plain_copies_and_parts_are_listed() {
    let sandbox = with_kept();
    let edits = [
        ("smaller.mkv", "-vf scale=160:120"),
        ("mirrored.mkv", "-vf hflip"),
        ("turned.mkv", "-vf transpose=clock"),
        ("flipped.mkv", "-vf transpose=cclock_flip"),
        ("excerpt.mkv", "-ss 1.4 -t 3"),
        ("cropped.mkv", "-vf crop=256:192:20:30"),
        ("bars.mkv", "-vf pad=420:240:50:0:navy"),
        ("grey.mkv", "-vf hue=s=0"),
        ("darker.mkv", "-vf lutyuv=y=val*0.8"),
        ("black-first.mkv", "-vf tpad=start_duration=2"),
        ("stream.ts", "-r 25"),
    ];
    edits.iter().for_each(|(name, arguments)| edit(&sandbox, name, arguments));
    assert_outcomes(&sandbox, "kept.mkv", &edits.map(|(name, _)| (name, LISTED)));
}

#[test]
fn a_part_that_was_cut_out_is_listed_and_the_whole_is_not() {
    let sandbox = Sandbox::new();
    sandbox.render("kept.mkv", &footage(1, 12));
    edit(&sandbox, "cut.mkv", r"-vf select='not(between(t\,5\,7.5))',setpts=N/12/TB");
    assert_outcomes(&sandbox, "kept.mkv", &[("cut.mkv", LISTED)]);
    assert_outcomes(&sandbox, "cut.mkv", &[("kept.mkv", "footage that")]);
}

#[test]
fn half_a_second_more_is_too_much() {
    let sandbox = with_kept();
    edit(&sandbox, "short.mkv", "-t 5.5");
    assert_outcomes(&sandbox, "short.mkv", &[("kept.mkv", "lacks")]);
}

#[test]
fn what_the_kept_file_has_lost_is_not_listed() {
    for (loss, words) in [
        ("crop=300:240:0:0", "around the picture"),
        ("drawbox=0:0:320:24:black:fill", OTHER_DETAIL),
        ("hue=s=0", "colours"),
        ("hue=h=90", "colours"),
        ("scale=160:120", "higher resolution"),
    ] {
        let sandbox = with_kept();
        edit(&sandbox, "lesser.mkv", &format!("-vf {loss}"));
        assert_outcomes(&sandbox, "lesser.mkv", &[("kept.mkv", words)]);
    }
}

#[test]
fn what_a_copy_adds_is_not_listed() {
    let sandbox = with_kept();
    sandbox.render("other.mkv", &footage(2, 6));
    edit(&sandbox, "caption.mkv", &format!("-vf {}", writing(100, 210, "1101", "between(t,3,3.6)")));
    edit(&sandbox, "note.mkv", &format!("-vf pad=320:300:0:0:white,{}", writing(100, 270, "1101", "1")));
    edit(&sandbox, "inset.mkv", "-i other.mkv -filter_complex [1]scale=420:300[b];[b][0]overlay=30:20");
    edit(&sandbox, "angles.mkv", "-i other.mkv -map 0 -map 1");
    let expected = [
        ("caption.mkv", OTHER_DETAIL),
        ("note.mkv", "around the picture"),
        ("inset.mkv", "around the picture"),
        ("angles.mkv", "several video tracks"),
    ];
    assert_outcomes(&sandbox, "kept.mkv", &expected);
}

#[test]
fn what_shows_for_one_frame_is_not_listed() {
    let sandbox = with_kept();
    let names = ["30.mkv", "31.mkv", "32.mkv"];
    for name in names {
        edit(&sandbox, name, &format!("-vf drawbox=100:100:60:30:white:fill:enable='eq(n,{})'", &name[..2]));
    }
    assert_outcomes(&sandbox, "kept.mkv", &names.map(|name| (name, "lacks")));
}

#[test]
fn one_other_letter_on_one_slide_is_not_listed() {
    let sandbox = Sandbox::new();
    let slides = format!("{},fps=0.5,fps=5,scale=640:480,drawbox=0:400:640:50:white:fill", footage(1, 6));
    for (name, letters) in [("kept.mkv", "11010011"), ("other.mkv", "11011011")] {
        sandbox.render(name, &format!("{slides},{}", writing(200, 420, letters, "between(t,2,3.9)")));
    }
    make(&sandbox, "same.mkv", "-i kept.mkv -vf scale=480:360 -c:v mpeg4 -q:v 8");
    assert_outcomes(&sandbox, "kept.mkv", &[("same.mkv", LISTED), ("other.mkv", OTHER_DETAIL)]);
}

#[test]
fn one_more_stroke_in_the_small_type_of_a_large_screen_is_not_listed() {
    let sandbox = Sandbox::new();
    let windows = ["100:400:500:300:navy", "900:100:700:200:gray", "1200:700:300:300:black"];
    let strokes = ["800:800:7:1:black", "800:809:7:1:black"];
    let boxes: String = windows.iter().chain(&strokes).map(|it| format!(",drawbox={it}:fill")).collect();
    let screen = format!("color=white:1920x1080:r=2:d=3{boxes}");
    sandbox.render("kept.mp4", &screen);
    sandbox.render("other.mp4", &format!("{screen},drawbox=800:801:1:4:black:fill"));
    assert_outcomes(&sandbox, "kept.mp4", &[("other.mp4", OTHER_DETAIL)]);
}

#[test]
fn subtitles_must_be_in_the_kept_file_in_any_format() {
    let sandbox = with_kept();
    for (name, words) in [("en", "Good morning"), ("de", "Guten Morgen")] {
        sandbox.write(&format!("{name}.srt"), format!("1\n00:00:01,000 --> 00:00:02,000\n{words}\n"));
        edit(&sandbox, &format!("{name}.mkv"), &format!("-i {name}.srt -c:s srt"));
    }
    edit(&sandbox, "en.mp4", "-i en.srt -c:s mov_text");
    let withheld = "subtitles";
    assert_outcomes(&sandbox, "kept.mkv", &["en.mkv", "en.mp4", "de.mkv"].map(|name| (name, withheld)));
    assert_outcomes(&sandbox, "en.mkv", &[("kept.mkv", LISTED), ("en.mp4", LISTED), ("de.mkv", withheld)]);
}

#[test]
fn closed_captions_are_subtitles() {
    let sandbox = with_kept();
    edit(&sandbox, "plain.m2v", "-r 25");
    let mut stream = std::fs::read(sandbox.path("plain.m2v")).unwrap();
    let first_slice = stream.windows(4).position(|code| code == [0, 0, 1, 1]).unwrap();
    stream.splice(first_slice..first_slice, *b"\0\0\x01\xb2GA94\x03\xc1\xff\xfc\xc8\xe9\xff");
    sandbox.write("captioned.m2v", stream);
    assert_outcomes(&sandbox, "kept.mkv", &[("plain.m2v", LISTED), ("captioned.m2v", "subtitles")]);
}

/// Filters that draw letters ten pixels tall, a stroke for each 1 and a dash for each 0, while `when`
/// holds. Not every ffmpeg has fonts.
fn writing(left: usize, top: usize, letters: &str, when: &str) -> String {
    let letter = |(place, letter)| {
        let (down, size) = if letter == '1' { (0, "2:10") } else { (4, "6:2") };
        format!("drawbox={}:{}:{size}:black:fill:enable='{when}'", left + 9 * place, top + down)
    };
    letters.chars().enumerate().map(letter).collect::<Vec<_>>().join(",")
}
