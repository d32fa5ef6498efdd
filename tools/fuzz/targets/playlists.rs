//! HLS or DASH playlists, parted by zeros, in a crawl that has some segments for them.

#![no_main]

use std::fs;

use libfuzzer_sys::fuzz_target;
use simdb::internals::audit_archive;
use simdb_fuzz::{record, scratch, start};

const SEEDS: [&str; 4] = [
    "#EXTM3U\n#EXT-X-MEDIA-SEQUENCE:1\n#EXT-X-MAP:URI=\"i\",BYTERANGE=\"9@0\"\n#EXTINF:2,\n1\n\
     #EXT-X-KEY:METHOD=NONE\n#EXTINF:2,\n#EXT-X-BYTERANGE:4@2\n2\n#EXT-X-ENDLIST\n",
    "#EXTM3U\n#EXT-X-MEDIA:TYPE=AUDIO,GROUP-ID=\"a\",NAME=\"n\",URI=\"p1\"\n\
     #EXT-X-STREAM-INF:BANDWIDTH=1,AUDIO=\"a\",CODECS=\"avc1\"\np0\n\0#EXTM3U\n#EXTINF:2,\n1\n\0#EXTM3U\n#EXTINF:2,\n2\n",
    "<MPD mediaPresentationDuration='PT4S'><Period start='PT0S'><AdaptationSet contentType='video'>\
     <SegmentTemplate initialization='$RepresentationID$' media='$Time%01d$' timescale='1' duration='2'>\
     <SegmentTimeline><S t='1' d='1' r='-1'/><S t='3' d='1' r='1'/></SegmentTimeline></SegmentTemplate>\
     <Representation id='i'/><Representation bandwidth='2'><SegmentTemplate media='$Number$' startNumber='1'/>\
     </Representation></AdaptationSet></Period></MPD>",
    "<MPD type='dynamic'><Period><AdaptationSet><Representation><BaseURL>1</BaseURL><SegmentList>\
     <Initialization sourceURL='i' range='0-9'/><SegmentURL mediaRange='2-5'/><SegmentURL media='2'/>\
     </SegmentList></Representation><Representation><BaseURL>3</BaseURL></Representation></AdaptationSet></Period></MPD>",
];

fuzz_target!(init: start(SEEDS.map(Vec::from)), |bytes: &[u8]| {
    let mut crawl = record("i", "200 OK", b"\0\0\0\x18ftypiso5 moov mvex");
    for (number, playlist) in bytes.split(|&byte| byte == 0).take(4).enumerate() {
        crawl.extend(record(&format!("p{}", number.saturating_sub(1)), "200 OK", playlist));
        for segment in 1..=3 {
            crawl.extend(record(&segment.to_string(), "200 OK", &[&b"\0\0\0\x18moof"[..], &[segment]].concat()));
        }
    }
    let folder = scratch();
    let path = folder.path().join("a.warc");
    fs::write(&path, crawl).unwrap();
    audit_archive(&path).unwrap();
});
