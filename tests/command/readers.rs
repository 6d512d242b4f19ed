//! Input as people save it reads like a clean file, and a mistake is shown rather than guessed at.

use boardcover::{Board, Cell, Error, Piece, Problem, Square, format::*};

const CLEAN: &str = "3 4\n1 1 0 1\n0 1 # 0\n1 B 1 0\n";

fn board(bytes: impl AsRef<[u8]>) -> boardcover::Result<Board> {
    read_board(bytes, &Piece::bishop(), &Legend::default()).map(|reading| reading.value)
}

/// The same text, as editors and spreadsheets save it.
fn saved(text: &str) -> Vec<Vec<u8>> {
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        format!("\u{feff}{text}").encode_utf16().flat_map(order).collect()
    };
    let texts = [
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("   {}", text.replace('\n', "  \n\n   ")),
        text.replace(' ', "\t"),
        text.replace(' ', "\u{a0}"),
        format!("\u{feff}{text}"),
        text.trim_end().to_owned(),
        format!("\n```text\n{text}\n```\n"),
    ];
    let others = [utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)];
    texts.into_iter().map(String::into_bytes).chain(others).collect()
}

#[track_caller]
fn assert_fault<T: std::fmt::Debug>(result: boardcover::Result<T>, line: usize, hint: &str) {
    let Err(Error::Input(error)) = result else { panic!("no input error: {result:?}") };
    assert!(error.line() == Some(line) && error.message().contains(hint), "{error}");
}

#[test]
fn a_board_reads_the_same_however_it_was_saved() {
    let others = [
        "..*.\nx.#X\n.b.*",
        "1,1,0,1\n0,1,#,0\n1,@,1,0\n,,,\n",
        "3;4;;\n1;1;0;1;\n0;1;#;0;\n1;B;1;0;\n",
        "\"1\",\"1\",\"0\",\"1\"\n0, 1, #, 0\n1,B,1,0",
        "3 . . * .\n2 x . # x\n1 . B . x\n  a b c d\n",
        "8 . . * .\n7 x . # x\n6 . B . x\n",
        "8 7 6 5\n. . * .\nx . # x\n. B . x\n",
        "  ABCD\n1 ..*. 1\n2 x.#x 2\n3 .B.x 3\n",
        ",0,1,2,3\n0,1,1,0,1\n1,0,1,#,0\n2,1,B,1,0\n",
        "0,1,2,3\n1.0,1.0,0.0,1.0\n0,1,#,0\nTrue,B,True,False\n",
        "array([['1', '1', '0', '1'],\n       ['0', '1', '#',\n        '0'],\n       ['1', 'B', '1', '0']], dtype='<U1')",
        "# 8x8x8\n# Board 1\n=======\n..*.\nx.#X\n.b.*",
        "3 4\n..*.\n  x.#X\n\n.b.*",
        "```..*.\nx.#X\n.b.*```",
        "Example input\n# from the lecture\n3x4\n1101\n01#0\n1B10",
    ];
    for bytes in saved(CLEAN).into_iter().chain(others.map(Vec::from)) {
        assert_eq!(
            board(&bytes).unwrap(),
            board(CLEAN).unwrap(),
            "{:?}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_first_line_is_the_size_only_if_it_fits() {
    for (text, rows, columns) in [
        ("1\n1\n", 1, 1),
        ("11\n11\n", 2, 2),
        ("1 1\n1 1\n", 2, 2),
        ("1 1\n1\n", 1, 1),
        ("0\n", 0, 0),
    ] {
        assert_eq!(board(text).unwrap(), Board::new(rows, columns).unwrap(), "{text:?}");
    }
}

#[test]
fn a_mistake_in_a_board_names_its_line_and_the_fix() {
    for (text, line, hint) in [
        ("..o.\n....\n", 1, "--legend"),
        ("oooo\n....\n", 1, "--legend"),
        ("3\n...\n..\n...\n", 3, "has 2 cells"),
        ("\n```\n..\n.o\n```", 4, "--legend"),
        ("B,,,\n,,,\n,,,\n,,,\n", 1, "none is open"),
        ("x\t\t\nx\t\t\n", 1, "none is open"),
        ("x,,,\n,x,,\n,,x,\n,,,x\n", 2, "different fields"),
        ("R N K .\n. . . .\n", 1, "unknown symbol `R`"),
        ("K.RN\n....\n", 1, "unknown symbol `K`"),
        ("0 1\n", 1, "a size or a row"),
        ("0x0\n", 1, "a size or a row"),
        ("1\n", 1, "a size or a row"),
        ("10\n", 1, "a size or a row"),
        ("8 0\n", 1, "SIZE"),
        ("..\n ..\n  ..\n", 2, "different columns"),
        (". .\n  . .\n", 2, "different columns"),
        (". .   .\n.   . .\n", 1, "a missing cell"),
        ("..\n..\n\n..\n..\n", 4, "--cases"),
        ("1\t0\n\t\n1\t1\n", 2, "row of empty cells"),
        ("1,0;1,0\n0,0;1,0\n", 1, "decimal commas"),
        ("NA,NA,1,1\n1,1,1,1\n", 1, "a title or a row"),
        ("NA\n1\n1\n", 1, "a title or a row"),
        ("board: ...\n...\n", 1, "a title or a row"),
        ("... is the top row\n...\n", 1, "a title or a row"),
        (",u,v\n0,1,1\n1,1,1\n", 1, "a title or a row"),
        ("2 2\n1 1\n", 1, "but 1 follow"),
        ("1 1\n2 2\n3 3\n", 2, "unknown symbol `2`"),
        ("1 0 0 0\n1 1 1 1\n1 1 1 2\n", 3, "unknown symbol `2`"),
        (",0,1,2\n0,0,0,1\n1,1,1,0\n2,1,0\n", 2, "different fields"),
        ("1 0 1\n1 1 0\n0 1 2\n", 3, "unknown symbol `2`"),
        ("o o o\n. . . .\n", 1, "a title or a row"),
        ("1 1 1\n2 1 1\n", 2, "unknown symbol `2`"),
        ("012\n111\n111\n", 1, "unknown symbol `2`"),
        ("0 0\n0 B\n", 1, "'0=open'"),
        ("..\n.1\n", 2, "a piece or a wall"),
        ("[[1 1 ... 1]\n ...\n [1 1 ... 1]]", 2, "in brackets"),
        ("[[1]]\n[[1]]", 2, "have ended"),
        ("3\n...\n...\n", 1, "but 2 follow"),
        ("2\n..\n..\n3\n...\n", 4, "remove what follows"),
        ("..\n..\nthe end\n", 3, "unknown symbol"),
        ("1,,1\n1,1,\n", 1, "is empty"),
        ("1,1,\n,1,1\n", 2, "different fields"),
        ("1 10 1\n1 1 1 1\n", 1, "separate all"),
        ("..\n.\0\n", 2, "UTF-8"),
        ("letting n = 4\nletting blocks = [[1,2],\n[0,1]]", 3, "off the board"),
        ("letting n = 4\nletting init = [[1,2],", 2, "cut short"),
    ] {
        assert_fault(board(text), line, hint);
    }
}

#[test]
fn csplib_counts_blocks_from_1_and_queens_from_0() {
    let text = "language ESSENCE' 1.0\n$ note\nletting n = 4\nletting blocks = [[1,\n2],]\nletting init = [[1,2]]";
    for bytes in saved(text) {
        let board = board(bytes).unwrap();
        assert_eq!(
            [Square::new(0, 1), Square::new(1, 2)].map(|square| board.get(square).unwrap()),
            [Cell::Hole, Cell::Placed]
        );
    }
}

#[test]
fn a_legend_overrides_only_the_symbols_that_it_names() {
    let board = read_board("0 1 2 .", &Piece::rook(), &"0=open,1=hole,2=wall".parse().unwrap())
        .unwrap()
        .value;
    assert_eq!([Cell::Open, Cell::Hole, Cell::Wall].map(|cell| board.count(cell)), [2, 1, 1]);
}

const COVER: &str = "| note\na 1:2|b |x y\na x:1\nb x:red y\nx\n";
const PIECES: &str = "[camel]\nletter = \"C\"\nleaps = [[1, 3]]\n";
const PLACEMENTS: [&str; 3] = [".Q..\n...Q\nQ...\n..Q.\n", "b4 d3 a2 c1\n", "2\n4\n1\n3\n"];

#[test]
fn the_other_files_read_the_same_however_they_were_saved() {
    let queens = Problem::queens(4).unwrap();
    for bytes in saved(COVER) {
        assert_eq!(read_cover(bytes).unwrap().value, read_cover(COVER).unwrap().value);
    }
    for bytes in saved(PIECES) {
        assert!(
            read_pieces(bytes)
                .unwrap()
                .get("camels")
                .unwrap()
                .moves_like(&"leaper:1,3".parse().unwrap())
        );
    }
    for bytes in PLACEMENTS.into_iter().flat_map(saved) {
        assert_eq!(queens.check(&read_placement(bytes, &queens).unwrap().value), Ok(()));
    }
}

#[test]
fn a_mistake_in_another_file_names_its_line() {
    for (text, line, hint) in [
        ("a b\na a\n", 2, "twice"),
        ("a b\n\na ghost\n", 3, "not declared"),
        ("a b\na:1 b\n", 2, "only secondary"),
        ("a a\n", 1, "declared twice"),
        ("3:2|a\n", 1, "bounds"),
        ("a| x\n", 1, "space before the bar"),
        ("a | 2|x\n", 1, "no bounds"),
    ] {
        assert_fault(read_cover(text), line, hint);
    }
    assert_fault(read_pieces("[a]\nleaps = [[0, 0]]"), 2, "nowhere");
    assert_fault(read_pieces("[a]\nleap = [[1, 2]]"), 2, "unknown field");
    assert_fault(read_placement("a1\ni9", &Problem::queens(8).unwrap()), 2, "a1 to h8");
}

#[test]
fn a_placement_is_read_as_people_and_programs_write_it() {
    let queens = Problem::queens(4).unwrap();
    for (text, note) in [
        ("1Q2/3Q/Q3/2Q1 w - - 0 1", None),
        ("[2, 4, 1, 3]", None),
        ("['b4', 'd3', 'a2', 'c1']", None),
        ("[\".Q..\", \"...Q\", \"Q...\", \"..Q.\"]", None),
        ("{\"type\": \"placement\",\n\"squares\": [[1, 2], [2, 4], [3, 1], [4, 3]]}", None),
        ("1 3 0 2", Some("from 0")),
        ("(1, 3, 0, 2)", Some("from 0")),
        ("0100\n0001\n1000\n0010", Some("each `1`")),
        ("[[0, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 0]]", Some("each `1`")),
        (".X..\n...X\nX...\n..X.", Some("each `X`")),
    ] {
        for bytes in saved(text) {
            let reading = read_placement(&bytes, &queens).expect(text);
            assert_eq!(reading.value, read_placement(PLACEMENTS[0], &queens).unwrap().value);
            assert_eq!(reading.notes.len(), note.iter().len(), "{text}");
            assert!(note.iter().all(|note| reading.notes[0].contains(note)), "{text}");
        }
    }
}

#[test]
fn a_title_above_a_placement_is_skipped_with_a_note() {
    let queens = Problem::queens(4).unwrap();
    for text in PLACEMENTS {
        let reading = read_placement(format!("My answer:\n{text}"), &queens).unwrap();
        assert_eq!(queens.check(&reading.value), Ok(()));
        assert_eq!(reading.notes, ["skipped line 1, `My answer:`, as a title"]);
    }
}

#[test]
fn an_ambiguous_placement_is_refused_with_the_cause() {
    for (text, line, hint) in [
        ("b4 d3 a2 c1\nc4 a3 d2 b1\n", 2, "second placement"),
        ("1 2\n2 4\n", 2, "rows and columns"),
        ("XY..\n...X\nX...\n..X.", 1, "unknown symbol"),
        ("1,2 2,4", 1, "rows and columns"),
        ("1 3 0 4", 1, "from 0 to 3"),
        ("1Q2/3Q/Q3/2Q2", 1, "not for a board of 4x4"),
        ("1Q2/3Q/Q3/2Q1\n2Q1/Q3/3Q/1Q2", 2, "second placement"),
        ("4 queens\n2 4 1 3", 1, "`queens` does not belong"),
        ("b4 d3 a2 c1\nthe end", 2, "`the` does not belong"),
        ("Q...\n.X..\n....\n....", 2, "marks a hole"),
        ("0Q00\n000Q\nQ000\n00Q0", 1, "marks a hole"),
        ("1Q2/3Q/Q2*/2Q1", 1, "is open"),
        ("First b4\nd3 a2 c1", 1, "`First` does not belong"),
        ("The first is b4\nd3 a2 c1", 1, "a title or"),
        ("\\chessboard[setpieces={Qb4,Nd3}]", 1, "no known piece"),
        ("\\chessboard[setfen=1Q2/3Q/Q3/2Q1]", 1, "setpieces"),
        ("2\n4\n1\n3\n\n3\n1\n4\n2", 6, "one column too many"),
        (".Q..\n...Q\nQ...\n", 1, "this grid is 3x4"),
    ] {
        assert_fault(read_placement(text, &Problem::queens(4).unwrap()), line, hint);
    }
}

#[test]
fn pasted_text_that_cannot_be_read_names_the_cause() {
    assert_fault(read_cover("My puzzle\na b\na\nb"), 2, "line 1 is read as the items");
    assert_fault(read_cover("a,b,c\na,b\nc"), 2, "spaces separate names");
    assert_fault(read_pieces("[a]\nletter = “C”\nleaps = [[1, 2]]"), 2, "straight quotes");
}

#[test]
fn dots_that_a_word_processor_joined_are_squares() {
    assert_eq!(board("……\n..*…\n").unwrap(), board("......\n..*...\n").unwrap());
}

#[test]
fn a_damaged_character_matters_only_in_data() {
    assert_eq!(board(b"Caf\xe9 puzzle\n....\n").unwrap(), board("....").unwrap());
    assert_eq!(read_cover(b"| caf\xe9\na\na").unwrap().value, read_cover("a\na").unwrap().value);
    assert_fault(board(b"1\xa01\n1\xa01"), 1, "UTF-8");
    assert_fault(read_cover(b"caf\xe9 b\ncaf\xe8 b"), 1, "UTF-8");
    assert_fault(read_cover(b"a b | x\na x:\xe9\nb x:\xe8"), 2, "UTF-8");
    assert_fault(read_regions(b"A\xe9\nA\xe8"), 1, "UTF-8");
    assert_fault(read_pieces(b"['caf\xe9']\nleaps = [[1, 2]]"), 1, "UTF-8");
}

#[test]
fn a_legend_leaves_no_symbol_in_doubt() {
    let read =
        |text: &str, legend: &str| read_board(text, &Piece::rook(), &legend.parse().unwrap());
    assert_eq!(read(".X.", "x=wall").unwrap().value.count(Cell::Wall), 1);
    assert_eq!(read(".Xx", "x=wall,X=hole").unwrap().value.count(Cell::Wall), 1);
    assert_eq!(read("00\n00", "0=hole").unwrap().value.count(Cell::Hole), 4);
    assert_fault(read(".Xx", "x=wall"), 1, "names `x` but not `X`");
    assert_fault(read("001\n000", "0=open"), 1, "names `0` but not `1`");
    assert_fault(read("##.\n###", "#=open"), 1, "names `#` but not `.`");
}

#[test]
fn a_cover_with_two_readings_is_refused() {
    for (text, line, hint) in [
        ("a b c # items\na b\nc", 1, "a comment or"),
        ("a b %items\na b", 1, "a comment or"),
        ("a,b,c\n1,0,\n0,1,", 1, "could label 3 columns"),
        ("u,v,w\n1,0,\n0,1,", 1, "a title or a row"),
        ("4 3\n1 0 0 1\n0 1 0 1\n0 0 1 1", 1, "4 columns and 3 rows"),
        ("a b | x y\n1,0,1\n0,1,0", 1, "name the columns"),
        ("| one\na b\na\nb\n| two\nb a\na", 6, "second cover"),
        ("a b\na\nb\n\na b\na b", 5, "second cover"),
    ] {
        assert_fault(read_cover(text), line, hint);
    }
    assert!(read_cover("a,b,c").unwrap_err().to_string().contains("no options"));
    assert_eq!(read_cover("One, of, mine\nu,v,w\n1E+00,0,1\n0,1,0").unwrap().value.item_count(), 3);
    assert_eq!(
        read_cover("2 0\n1 1\n0 1").unwrap().value,
        read_cover("[[1, 1], [0, 1]]").unwrap().value
    );
    let two_forms = "1 0\n1 0\n0 1\n0 1";
    assert!(read_cover(two_forms).unwrap_err().to_string().contains("--cover-format"));
    assert_eq!(read_cover_as(two_forms, CoverFormat::Matrix).unwrap().value.option_count(), 4);
    assert_eq!(read_cover_as("a #\na #", CoverFormat::Knuth).unwrap().value.item_count(), 2);
}

#[test]
fn a_graph_is_read_as_dimacs_has_it() {
    let path = read_graph("p edge 3 2\ne 1 2\ne 2 3").unwrap().value;
    for text in [
        "cFILE: a\np edge 3 4\ne 1 2\ne 2 3",
        "p edge 3 2\nd 2 L2\nv 0.1 4\nx SEED 7\ne 1 2\ne 2 3",
    ] {
        assert_eq!(read_graph(text).unwrap().value, path);
    }
    assert_fault(read_graph("p ds 4 4\n1 2\n3 4"), 1, "promises 4");
    assert_fault(read_graph("n 1 5\np edge 2 1\ne 1 2"), 1, "weights");
    assert_fault(read_graph("p edge 2 1\nv 1 5\ne 1 2"), 2, "weights");
    assert_fault(read_graph("p edge 2 1\na 1 2"), 2, "direction");
}

#[test]
fn a_sudoku_keeps_its_symbols_or_is_refused() {
    let hex = format!("0F{}", ".".repeat(254));
    let sudoku = read_sudoku(&hex).unwrap().value;
    assert_eq!([0, 1].map(|column| sudoku.get(Square::new(0, column))), [Some(1), Some(16)]);
    assert_eq!(sudoku.to_string().replace('\n', ""), hex);
    assert_fault(read_sudoku(hex.replace('F', "G")), 1, "0 to F");
    assert_fault(read_sudoku(format!("01{}", ".".repeat(79))), 1, "the first value");
    assert_fault(read_sudoku("1.....1.........\n".repeat(16)), 1, "--cases");
    assert_fault(read_sudoku("?".repeat(81)), 1, "every cell");
    assert_fault(read_sudokus("1...\n....\n....\n\n....\n"), 5, "another Sudoku");
    assert_fault(read_sudokus("easy 100000200300004\n1000002003000004"), 1, "a title or");
    let padded = "My grid,,,\n,,,\n1,0,0,0\n0,0,0,0\n0,0,0,0\n0,0,0,0\n,,,";
    assert_eq!(
        read_sudoku(padded).unwrap().value,
        read_sudoku("1,,,\n,,,\n,,,\n,,,").unwrap().value
    );
    assert_fault(read_sudoku("[[1,0,0,0],[0,2,0],[0,3,0,0,0],[0,0,0,4]]"), 1, "this group");
    assert_fault(read_sudokus("1000002003000004\nNA\n1000002003000004"), 2, "a title or");
    assert_fault(read_sudokus("4\n1000002003000004\n1000002003000004"), 1, "number of Sudokus");
    for text in [
        "1\t\t\t\n\t\t2\t\n\t\t\t\n\t\t\t4",
        "A,B,C,D\n1,0,0,0\n0,0,2,0\n0,0,0,0\n0,0,0,4",
        "0,1,2,3\n1,0,0,0\n0,0,2,0\n0,0,0,0\n0,0,0,4",
        ",0,1,2,3\n0,1,,,\n1,,,2,\n2,,,,\n3,,,,4",
        "  12 34\nA 1.|..\nB ..|2.\n  --+--\nC ..|..\nD ..|.4",
    ] {
        assert_eq!(
            read_sudoku(text).expect(text).value,
            read_sudoku("1000002000000004").unwrap().value
        );
    }
    let numbered = format!("Puzzle 100\n{}", ".........\n".repeat(9)).repeat(2);
    assert_eq!(read_sudokus(numbered).unwrap().value.len(), 2);
}

#[test]
fn regions_may_have_coordinates() {
    for text in ["a b c\nA A B\nA C B\nC C B", "  A B C\n1 A A B\n2 A C B\n3 C C B"] {
        assert_eq!(
            read_regions(text).expect(text).value,
            read_regions("AAB\nACB\nCCB").unwrap().value
        );
    }
}

#[test]
fn a_first_number_of_cases_has_one_meaning() {
    let read = |text: &str| read_boards(text, &Piece::rook(), &Legend::default());
    assert_fault(read("1\n1\n0"), 1, "the number of boards");
    assert_fault(read("1\n.\n0\n1\n.\n0"), 3, "a size of 0");
    assert_eq!(read("1x1\n1\n0").unwrap().value.len(), 1);
}
