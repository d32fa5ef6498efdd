use super::{assert_refused, read_with, shown, shown_with};
use crate::points::Random;
use crate::{Cause, DecimalMark, SetReader, Space};

const SAVED: &[&str] = &[
    "1.5,-2.25\n1000.5,4.0",
    "x,y\r\n1.5,-2.25\r\n\r\n,\r\n1000.5,4\r\n\x1a",
    "x,y\r1.5,-2.25\r1000.5,4\r",
    "\u{feff}x;y;\n1,5;-2,25;\n1.000,5;4;\n",
    "sep=|\nx|y\n1.5|−2.25\n1,000.5|4\n",
    "\"x\", \"y\"\n\"1.5\", \"-2.25\"\n\"1,000.5\", 4\n",
    "\"1,5\",\"-2,25\"\n\"1000,5\",4\n",
    "1,5\t-2,25\n1000,5\t4\n",
    "   1.5   -2.25 \n 1.0005e3\t4\n",
    "1,5 -2,25\n1000,5 4\n",
    "Pen strokes, 3 May 2024\n\nx,y\nmm,mm\n1.5,-2.25\n1000.5,4\n",
    "Recording,12\nx,y\n1.5,-2.25\n1000.5,4\n",
    "Run 7\n1.5,-2.25\n1000.5,4\n",
    "Run 7 of 12\n1.5 -2.25\n1000.5 4\n",
    "Strokes;;\n;;\n;x;y\n;1,5;-2,25\n;1000,5;4\n",
    "# made by 2 people\n# x y\n1.5 -2.25\n# 9 9\n1000.5 4\n",
    "x,y\n1.5,-2.25\nx,y\n1000.5,4\n",
    "x,y,Notes\n-,-,\n1.5,-2.25,fine\n1000.5,4,\n",
    "# Sample series\n1.5 -2.25\n1000.5 4\n",
    "#,x,y\n1,1.5,-2.25\n2,1000.5,4\n",
    ",x,y\n0,1.5,-2.25\n1,1000.5,4\n",
    ",0,1\n7,1.5,-2.25\n3,1000.5,4\n",
    "0,1\n1.5,-2.25\n1000.5,4.0\n",
    "Unnamed: 0,Frame,x,y\n0,10,1.5,-2.25\n1,11,1000.5,4\n",
    "\"x\" \"y\"\n\"1\" 1.5 -2.25\n\"2\" 1000.5 4\n",
];

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    for text in SAVED {
        assert_eq!(shown(text), "1.5 -2.25, 1000.5 4", "{text:?}");
        let marked = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'));
        let utf_16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        assert_eq!(shown(utf_16), "1.5 -2.25, 1000.5 4", "{text:?}");
    }
}

#[test]
fn ids_times_and_labels_are_no_coordinates() {
    let cases = [
        (
            "video_id,Time (ms),x,class\n07,0,1,a\n8,0,2,b\n07,500,3,a\n",
            "07: 1, 3 at 0 0.5 is a | 8: 2 at 0 is b",
        ),
        ("# t,x\n0.5,1\n", "1 at 0.5"),
        ("timestamp,x\n1700000000000,1\n1700000000040,2\n", "1, 2 at 0 0.04"),
        ("2024-01-01 10:00:00,1\n2024-01-01 10:00:02,2\n", "1, 2 at 0 2"),
        ("left hand,1,2\nleft hand,3,4\n", "left hand: 1 2, 3 4"),
        ("id,400,410\na,1,2\n", "a: 1 2"),
        ("id,x\n#1,5\n#1,6\n", "#1: 5, 6"),
        ("thumb,index\n0.5,0.25\n0.5,0.75\n", "0.5 0.25, 0.5 0.75"),
        ("0,1,2\n3,4,5\n", "0 1 2, 3 4 5"),
        ("0,1,2,3\n4,5,6,7\n", "0 1 2 3, 4 5 6 7"),
        ("7\n", "7"),
        ("id,x\n#a,1\nb,2\n", "#a: 1 | b: 2"),
        ("id,x\n1,5\n2,6\n", "1: 5 | 2: 6"),
        ("id,x\n1.1,5\n1.1,6\n1.10,7\n", "1.1: 5, 6 | 1.10: 7"),
        ("id,x\nNA,5\nnan,6\n", "NA: 5 | nan: 6"),
        ("id,x\n2024-01-01,5\n2024-01-02,6\n", "2024-01-01: 5 | 2024-01-02: 6"),
        ("sample,x\n0,5\n0,6\n1,7\n", "0: 5, 6 | 1: 7"),
        ("sample,x\n0,5\n1,6\n", "5, 6"),
        ("row,col\n5,3\n2,8\n", "5 3, 2 8"),
        ("1\t2\t3\n4\t5\t6\n7  8\t9\n", "1 2 3, 4 5 6, 7 8 9"),
    ];
    for (text, sets) in cases {
        assert_eq!(shown(text), sets, "{text:?}");
    }
}

#[test]
fn a_first_column_that_counts_the_rows_is_a_coordinate() {
    let rows: String = (0..9).map(|row| format!("{row},0.5\n")).collect();
    for header in ["", "x,y\n", "a,b\n"] {
        assert!(shown(format!("{header}{rows}")).starts_with("0 0.5, 1 0.5"), "{header}");
    }
    assert_refused(format!("id,x\n{rows}"), "differs in every row");
}

#[test]
fn coordinates_are_named_unless_they_are_chosen_by_position() {
    let names = |columns: &[&str]| {
        let sets = read_with(&SetReader::new().columns(columns.to_vec()), "y,x\nmm,mm\n1,2\n").unwrap();
        sets[0].legend.coordinates.join(",")
    };
    assert_eq!([names(&[]), names(&["x", "y"]), names(&["1-2"])], ["y,x", "x,y", ""]);
}

#[test]
fn flaws_are_refused_with_their_line_and_cause() {
    assert_refused("", "is empty");
    assert_refused("x,y\n", "is empty");
    assert_refused("x,y\r\n\r\n1,2\r\n\r\n3,nan\r\n", "line 5: column `y` is NaN");
    assert_refused("1,2,3\n4,,6\n", "line 2: column 2 is NaN or missing");
    assert_refused("NA,NA\n1,2\n", "line 1: column 1 is NaN");
    assert_refused("1,2\n#N/A,3\n", "line 2: column 1 is NaN");
    assert_refused("1,2\n3,4,5\n", "line 2: this row has 3 cells and the table has 2 columns");
    assert_refused("1,2\n3,4,5\n6,7,8\n", "line 1: this row has 2 cells");
    assert_refused("1,x,3\n4,5,6\n7,8,9\n", "line 1: column 2: `x` is not a number");
    assert_refused("1,2\n3,1e99\n", "line 2: column 2 is 1e99");
    assert_refused("x,y,z\n1,2\n", "line 1: the header has 3 names");
    assert_refused("1.5;2\n1,5;2\n", "line 2: column 1: `1,5` has another decimal mark");
    assert_refused("id,x\na,1\n,2\n", "line 3: the id is empty");
    assert_refused(b"id,x\ncaf\xe9,1\n", "is not UTF-8");
    assert_refused("x,pose\n1,good\n", "column `pose` holds text");
    assert_refused("x\nabout 1.5\n2.5\n", "line 2: this row has 2 cells");
    assert_refused("id,x\na,1\nTotal,1\n", "sums up the others");
    assert_refused("about 1 2 3\n4 5 6\n7 8 9\n", "line 1: this row has 4 cells");
    assert_refused("x\n#DIV/0!\n2\n", "line 2: column `x`: `#DIV/0!` is not a number");
    assert_refused("x\n1\n\"\"\n2\n", "line 3: column `x` is NaN or missing");
    let reason = shown_with(&SetReader::new().space(Space::euclidean(3)), "x,y\n1,2\n");
    assert!(reason.starts_with("line 2: a point has 2 numbers, and those of the store have 3"), "{reason}");
}

#[test]
fn a_number_in_brackets_is_refused_in_its_place() {
    assert_refused("x,y\n1,(1.5)\n2,(2.5)\n", "line 2: column `y`: `(1.5)` is in brackets");
    assert_refused("x,y\n(1.5),(2.5)\n3,4\n5,6\n", "line 2: column `x`: `(1.5)` is in brackets");
    assert_refused("x,y\n(1),(2)\n3,4\n5,6\n", "line 2: column `x`: `(1)` is in brackets");
    assert_refused("x;y\n(1,5);(2,5)\n3;4\n5;6\n", "line 2: column `x`: `(1,5)` is in brackets");
    assert_refused("(1,5);2\n(1,5);3\n", "line 1: column 1: `(1,5)` is in brackets");
    for suffix in ["(1)", "(1.5)"] {
        let table = format!("name\tx\nwalk {suffix}\t1.5\nrun {suffix}\t2.5\n");
        assert_eq!(shown(&table), shown(table.replace('\t', ",")));
        assert!(shown(&table).starts_with(&format!("walk {suffix}: 1.5")));
    }
    assert_eq!(shown("id,x\n(1),5\n(1),6\n"), "(1): 5, 6");
    assert_eq!(shown("x,y\n(mm),(mm)\n1,2\n"), "1 2");
}

#[test]
fn text_with_a_nul_is_a_flawed_table_and_other_bytes_are_none() {
    assert_refused("x,y\r\n1,2\r\n3,\x004\r\n", "line 3: has a NUL byte");
    assert_refused(format!("{}\0\0", "1,2\n".repeat(2000)), "line 2001: has a NUL byte");
    assert_refused("1\0,\x002\0\n\0", "save the table as UTF-8");

    let folder = tempfile::tempdir().unwrap();
    let judge = |name: &str, bytes: &[u8]| {
        let path = folder.path().join(name);
        std::fs::write(&path, bytes).unwrap();
        (SetReader::recognizes(&path), SetReader::new().read(&path).unwrap_err().cause())
    };
    assert_eq!(judge("a.csv", b"1,2\n3,4\0\n"), (true, Cause::Damaged));
    assert_eq!(judge("a.tar", b"1.txt\0\0\0"), (false, Cause::OtherKind));
    assert_eq!(judge("a.ts", b"G\x40\0\x10"), (false, Cause::OtherKind));
    assert_eq!(judge("a.ts", &[0; 188]), (false, Cause::OtherKind));
}

#[test]
fn what_could_be_read_in_two_ways_needs_a_setting() {
    let counted: String = (0..8).map(|row| format!("{},0.5\n", row / 7)).collect();
    let reader = SetReader::new;
    let cases = [
        ("1,234\t5\n", "--decimal", reader().decimal(DecimalMark::Comma), "1.234 5"),
        ("0,1,2,3\n4,5,6,9\n", "--header", reader().header(true), "4 5 6 9"),
        ("0,1\n0.29552,0.955336\n", "--header", reader().header(false), "0 1, 0.29552 0.955336"),
        ("P,T\n1,20\n2,19\n", "up and down", reader().columns(["P", "T"]), "1 20, 2 19"),
        ("x\n1,5\n2,5\n", "--delimiter", reader().delimiter(b';'), "1.5, 2.5"),
        ("id,x\n1.5,5\n2.5,6\n", "--ignore-column", reader().ignore_column("id"), "5, 6"),
        ("user_id,trial,x\n1,2,3\n", "--id-column", reader().id_column("trial"), "2: 3"),
        ("t,time,x,y\n1,2,3,4\n", "--time-column", reader().time_column("2").columns(["y", "x"]), "4 3 at 2"),
        (&counted, "counts up", reader().id_column("1"), "0: 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5 | 1: 0.5"),
    ];
    for (text, hint, reader, sets) in cases {
        assert_refused(text, hint);
        assert_eq!(shown_with(&reader, text), sets, "{text:?}");
    }
}

const UEA: &str = "#A comment\n@problemName Pen\n@classLabel true a b\n@data\n";

#[test]
fn uea_series_keep_their_lengths_times_and_classes() {
    assert_eq!(shown(format!("{UEA}1,2:3,4:a\n\n5,?:6,NaN:b\n")), "0: 1 3, 2 4 is a | 1: 5 6 is b");
    assert_eq!(shown(format!("{UEA}(0,1),(2,3):(0,4),(2,5):a\n")), "0: 1 4, 3 5 at 0 2 is a");
    assert_refused(format!("{UEA}1,?,2:a\n"), "line 5: value 2 of dimension 1 is NaN");
    assert_refused(format!("{UEA}1,2:3:a\n"), "line 5: dimensions 1 and 2 differ");
    assert_refused(format!("{UEA}1:2:a\n1:b\n"), "line 6: this point has 1 numbers and the first has 2");
}

#[test]
fn no_damage_makes_it_panic() {
    let (mut random, letters) = (Random::new(1), b",;\t \n\"#01.-e:(\xff");
    let uea = format!("{UEA}1,2:3,4:a\n(0,1),(2,3):(0,4),(2,5):a\n");
    for text in SAVED.iter().chain([&&*uea]).cycle().take(1000) {
        let mut bytes = text.as_bytes()[..=random.below(text.len())].to_vec();
        for _ in 0..3 {
            let at = random.below(bytes.len());
            bytes[at] = letters[random.below(letters.len())];
        }
        assert!(read_with(&SetReader::new(), bytes).map_or(true, |sets| !sets.is_empty()));
    }
}
