use super::{LISTED, Sandbox, assert_outcomes, make, with_kept};

const OTHER_SOUND: &str = "has sound that";

/// Plucked notes over a bass.
const MUSIC: &str = "0.2*exp(-4*mod(t,0.4))*sin(2*PI*t*(300+37*mod(floor(t/0.4)*7,11)))+0.08*sin(2*PI*110*t)";

/// Syllables of a gliding pitch and its harmonics.
fn voice(pitch_hz: u32) -> String {
    let phase = format!("2*PI*({pitch_hz}*t+4*sin(5*t))");
    format!("0.05*abs(sin(7*t))*(sin({phase})+sin(2*{phase})+sin(3*{phase})+sin(5*{phase}))")
}

fn input(sound: &str) -> String {
    format!("-f lavfi -i aevalsrc='{sound}':d=6:c=stereo")
}

/// `kept.mkv` with these soundtracks.
fn dub(sandbox: &Sandbox, name: &str, sounds: &[&str]) {
    let inputs: Vec<_> = sounds.iter().map(|sound| input(sound)).collect();
    let maps: String = (0..=sounds.len()).map(|input| format!(" -map {input}")).collect();
    make(sandbox, name, &format!("-i kept.mkv {}{maps} -c:v copy -c:a aac", inputs.join(" ")));
}

#[test]
fn the_same_sound_in_another_form_is_listed() {
    let sandbox = with_kept();
    dub(&sandbox, "film.mkv", &[&format!("{MUSIC}+{}", voice(150))]);
    dub(&sandbox, "silent.mkv", &["0"]);
    let edits = [
        ("mono.mkv", "-c:v copy -c:a mp2 -b:a 48k -ac 1 -ar 22050 -af volume=0.3"),
        ("late.mp4", "-c:v copy -c:a aac -b:a 64k -af adelay=300|300"),
        ("excerpt.mkv", "-ss 1.7 -t 3 -c:v mpeg4 -q:v 4 -c:a ac3"),
        ("stream.ts", "-c:v mpeg2video -q:v 4 -r 25 -c:a mp2"),
    ];
    edits.iter().for_each(|(name, arguments)| make(&sandbox, name, &format!("-i film.mkv {arguments}")));
    let names = edits.iter().map(|(name, _)| *name).chain(["silent.mkv", "kept.mkv"]);
    assert_outcomes(&sandbox, "film.mkv", &names.map(|name| (name, LISTED)).collect::<Vec<_>>());
}

#[test]
fn other_sound_is_not_listed() {
    let sandbox = with_kept();
    let (film, dubbed) = (format!("{MUSIC}+{}", voice(150)), format!("{MUSIC}+{}", voice(190)));
    dub(&sandbox, "film.mkv", &[&film]);
    dub(&sandbox, "tone.mkv", &["0.1*sin(2*PI*440*t)"]);
    dub(&sandbox, "dubbed.mkv", &[&dubbed]);
    dub(&sandbox, "music.mkv", &[MUSIC]);
    dub(&sandbox, "remark.mkv", &[&format!("{film}+between(t,3,3.5)*{}", voice(230))]);
    dub(&sandbox, "both.mkv", &[&film, &dubbed]);
    let names = ["tone.mkv", "dubbed.mkv", "music.mkv", "remark.mkv", "both.mkv"];
    assert_outcomes(&sandbox, "film.mkv", &names.map(|name| (name, OTHER_SOUND)));

    let mut expected = names.map(|name| (name, if name == "dubbed.mkv" { LISTED } else { OTHER_SOUND }));
    expected[4] = ("film.mkv", LISTED);
    assert_outcomes(&sandbox, "both.mkv", &expected);
}

#[test]
fn channels_that_the_kept_file_mixes_are_not_listed() {
    let sandbox = with_kept();
    dub(&sandbox, "sides.mkv", &[&format!("{MUSIC}|{}", voice(150))]);
    let edits = [
        ("mono.mkv", "-ac 1"),
        ("mono-as-stereo.mkv", "-af pan=stereo|c0<c0+c1|c1<c0+c1"),
        ("surround.mkv", "-af pan=5.1|BL=c0|BR=c1"),
        ("subwoofer.mkv", "-af pan=5.1|BL=c0|BR=c1|LFE=c1"),
    ];
    for (name, arguments) in edits {
        make(&sandbox, name, &format!("-i sides.mkv -c:v copy -c:a flac {arguments}"));
    }
    make(&sandbox, "again.mkv", "-i surround.mkv -c:v copy -c:a ac3");
    let names = ["sides.mkv", "mono.mkv", "mono-as-stereo.mkv", "surround.mkv", "subwoofer.mkv", "again.mkv"];
    for (kept, listed) in
        [(0, &names[1..3]), (1, &names[2..3]), (3, &[names[0], names[1], names[2], names[5]][..])]
    {
        let others = names.into_iter().filter(|&name| name != names[kept]);
        let expected = others.map(|name| (name, if listed.contains(&name) { LISTED } else { OTHER_SOUND }));
        assert_outcomes(&sandbox, names[kept], &expected.collect::<Vec<_>>());
    }
}

#[test]
fn sound_counts_wherever_it_is() {
    let sandbox = with_kept();
    dub(&sandbox, "film.mkv", &[MUSIC]);
    dub(&sandbox, "opposed.mkv", &[&format!("{MUSIC}|-({MUSIC})")]);
    let again = format!("-i kept.mkv {} -c:v mpeg4 -q:v 4 -c:a aac", input(MUSIC));
    make(&sandbox, "over-black.mkv", &format!("{again} -vf tpad=start_duration=2 -af atrim=end=1"));
    make(&sandbox, "afterwards.mkv", &format!("{again} -af adelay=7000|7000"));
    let names = ["film.mkv", "opposed.mkv", "over-black.mkv", "afterwards.mkv"];
    assert_outcomes(&sandbox, "kept.mkv", &names.map(|name| (name, OTHER_SOUND)));
}
