use super::build::*;
use super::*;

/// A playlist of `N.ts`.
fn playlist(numbers: std::ops::Range<u8>, has_ended: bool) -> Vec<u8> {
    let segments: String = numbers.clone().map(|number| format!("#EXTINF:2,\r\n{number}.ts\r\n")).collect();
    let end = if has_ended { "#EXT-X-ENDLIST" } else { "" };
    ok("v/list.m3u8", format!("#EXTM3U\r\n#EXT-X-MEDIA-SEQUENCE:{}\r\n{segments}{end}", numbers.start))
}

fn segment(number: u8) -> Vec<u8> {
    ok(&format!("v/{number}.ts"), ts(number))
}

fn stream(numbers: impl IntoIterator<Item = u8>) -> Vec<u8> {
    numbers.into_iter().flat_map(ts).collect()
}

#[test]
fn segments_join_in_the_playlist_s_order_wherever_it_lies() {
    for place in 0..4 {
        let mut records = vec![segment(2), ok("v/0.ts?token=1", ts(0)), segment(1), segment(7)];
        records.insert(place, playlist(0..3, true));
        assert_found(&crawl(&records), &[("video v/list.m3u8", &stream(0..3)), ("video v/7.ts", &ts(7))]);
    }
}

#[test]
fn a_stream_goes_on_over_a_short_gap_but_not_over_a_long_one() {
    let found = crawl(&[playlist(0..40, true), segment(0), segment(2), segment(30), segment(31)]);
    assert_found(
        &found,
        &[("partial v/list.m3u8", &stream([0, 2])), ("partial v/list.m3u8 (2)", &stream(30..32))],
    );
}

#[test]
fn the_fetches_of_a_live_playlist_make_one_video() {
    let mut records: Vec<_> = (0..6).flat_map(|now| [playlist(now..now + 3, false), segment(now)]).collect();
    assert_found(&crawl(&records), &[("partial v/list.m3u8", &stream(0..6))]);
    records.extend([playlist(5..7, true), segment(6), segment(6)]);
    assert_found(&crawl(&records), &[("video v/list.m3u8", &stream(0..7))]);
}

#[test]
fn two_crawls_of_a_stream_are_two_videos() {
    let later = |number: u8| ok(&format!("v/{number}.ts"), ts(10 + number));
    let found = crawl(&[playlist(0..2, true), segment(0), playlist(0..2, true), later(0), later(1)]);
    assert_found(&found, &[("partial v/list.m3u8", &ts(0)), ("video v/list.m3u8 (2)", &stream(10..12))]);
    let found =
        crawl(&[segment(0), segment(1), playlist(0..2, true), later(0), later(1), playlist(0..2, true)]);
    assert_found(&found, &[("video v/list.m3u8", &stream(0..2)), ("video v/list.m3u8 (2)", &stream(10..12))]);
}

fn fragmented(folder: &str) -> Vec<u8> {
    let text = "#EXTM3U\n#EXT-X-MAP:URI=\"init\"\n#EXTINF:2,\n1\n#EXTINF:2,\n2\n#EXT-X-ENDLIST\n";
    ok(&format!("{folder}/list"), text)
}

#[test]
fn a_master_playlist_gives_fragments_their_sound() {
    let master = "#EXTM3U\n#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID=\"a\",NAME=\"n\",URI=\"s/list\"\n\
        #EXT-X-STREAM-INF:BANDWIDTH=1,AUDIO=\"a\"\n/p/list\n#EXT-X-STREAM-INF:BANDWIDTH=2\nunfetched/list\n";
    let mut records = vec![ok("master", master)];
    for (folder, seed) in [("p", 0), ("s", 10)] {
        let at = |name| format!("{folder}/{name}");
        records.extend([
            fragmented(folder),
            ok(&at("2"), fragment(seed + 2)),
            ok(&at("1"), fragment(seed + 1)),
        ]);
        records.push(ok(&at("init"), init(seed)));
    }
    let found = crawl(&records);
    assert_found(&found, &[("video p/list", &[init(0), fragment(1), fragment(2)].concat())]);
    assert!(found[0].sound == [init(10), fragment(11), fragment(12)].concat());
}

#[test]
fn an_initialisation_segment_can_be_a_revisit_but_not_be_missing() {
    let digest = "WARC-Payload-Digest: sha1:A\r\n";
    let mut records = vec![fragmented("p"), ok("p/1", fragment(1)), ok("p/2", fragment(2))];
    assert_eq!(
        outline(&crawl(&records)),
        ["it cannot be played: the archive lacks its initialisation segment p/list"]
    );
    records.extend([
        record("resource", "other/init", digest, &init(0)),
        record("revisit", "p/init", digest, b""),
    ]);
    assert_found(&crawl(&records), &[("video p/list", &[init(0), fragment(1), fragment(2)].concat())]);
}

#[test]
fn byte_ranges_are_taken_from_a_whole_file_or_from_ranges_of_it() {
    let file = [init(0), fragment(1), fragment(2)].concat();
    let (head, each) = (init(0).len(), fragment(1).len());
    let text = format!(
        "#EXTM3U\n#EXT-X-MAP:URI=\"all\",BYTERANGE=\"{head}@0\"\n#EXTINF:2,\n#EXT-X-BYTERANGE:{each}@{head}\nall\n\
         #EXTINF:2,\n#EXT-X-BYTERANGE:{each}\nall\n#EXT-X-ENDLIST\n"
    );
    assert_found(&crawl(&[ok("list", &text), ok("all", &file)]), &[("video list", &file)]);
    let range = |start, end| ranged("all", "", &file, start, end);
    let found = crawl(&[ok("list", &text), range(head + each, file.len()), range(0, head)]);
    assert_found(&found, &[("partial list", &[init(0), fragment(2)].concat())]);
}

#[test]
fn fragments_without_a_playlist_need_the_one_head_beside_them() {
    let found = crawl(&[
        ok("p/init", init(0)),
        ok("p/1", fragment(1)),
        ok("q/1", fragment(2)),
        ok("q/2", fragment(3)),
    ]);
    let refusal =
        "it cannot be played: the archive lacks the playlist that names it and the fragments beside it q/1";
    assert_found(&found, &[("video p/1", &[init(0), fragment(1)].concat()), (refusal, b"")]);
}

#[test]
fn an_encrypted_stream_is_refused() {
    let text = "#EXTM3U\n#EXT-X-KEY:METHOD=AES-128,URI=\"key\"\n#EXTINF:2,\n0.ts\n#EXTINF:2,\n1.ts\n";
    let found = crawl(&[ok("list", text), ok("1.ts", noise(1, 999)), ok("list", text)]);
    assert_eq!(outline(&found), ["it is encrypted; decrypt it, and ingest the result list"]);
}
