//! Particular files: what each means, or why it is refused.

use super::{Format, Hints, NO_HINTS, as_format, read, task_names};

#[track_caller]
fn assert_all_read(hints: &Hints, expected: &str, texts: &[&str]) {
    let outcome = |text| read(text, hints).map(|labelled| task_names(&labelled).join(" "));
    let outcomes = texts.iter().map(|text| (text, outcome(text)));
    let wrong: Vec<_> = outcomes
        .filter(|(_, tasks)| tasks.as_deref() != Ok(expected))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[track_caller]
fn assert_all_refused(cases: &[(&str, &str)]) {
    let outcome = |text| read(text, &NO_HINTS).map(|labelled| task_names(&labelled).join(" "));
    let outcomes = (cases.iter()).map(|(text, phrase)| (text, phrase, outcome(text)));
    let wrong: Vec<_> = outcomes
        .filter(|(_, phrase, outcome)| !outcome.as_ref().is_err_and(|why| why.contains(**phrase)))
        .collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn plain_matrices() {
    let texts = [
        "1,1,0\n0,0,1",
        "1\t1\t0\r0\t0\t1\r",
        "1 | 1 | 0\n0 | 0 | 1\n",
        "   1.0000000e+00   1.0000000e+00   0.0000000e+00\n   0.0000000e+00   0.0000000e+00   1.0000000e+00\n",
        "TRUE,true,False\nFALSE,FALSE,TRUE\n",
        "1,0;1,0;0,0\n0,0;0,0;1,0\n",
        "sep=;\n1;1;0\n0;0;1\n",
        "# saved by hand\n1, 1, 0,\n\n% second input\n0, 0, 1,\n,,,\n",
        "Table 1\n1 1 0\n0 0 1\n",
        ",,,\n,1,1,0\n,0,0,1\n",
        "0,1,2\n1.0,1.0,0.0\n0.0,0.0,1.0\n",
        ",0,1,2\n0,1,1,0\n1,0,0,1\n",
    ];
    assert_all_read(&NO_HINTS, "0>0 0>1 1>2", &texts);
    assert_all_read(
        &NO_HINTS,
        "0>0 1>1",
        &["0.5,0\n0,2\n", "-1 0\n0 3\n", "TRUE,FALSE\nFALSE,TRUE\n"],
    );
}

#[test]
fn labelled_matrices() {
    let texts = [
        ",say,key,look\nhue,1,1,0\nword,0,0,1\n",
        "\"say\" \"key\" \"look\"\n\"hue\" 1 1 0\n\"word\" 0 0 1\n",
        "Stroop tasks;;;\n;;;\ninput;say;key;look\nhue;1;1;0\nword;0;0;1\n",
        "what,say,key,look\nhue,1,1,0\nword,0,0,1\n",
        ",Responses,,\n,say,key,look\nhue,1,1,0\nword,0,0,1\n",
        "say,key,look,name\n1,1,0,hue\n0,0,1,word\n",
        "say,key,look,\n1,1,0,hue\n0,0,1,word\n",
        ",name,say,key,look\n1,hue,1,1,0\n2,word,0,0,1\n",
        ",say,key,look\nhue,1,1,\nword,,,1\n",
        ",say,key,look\nhue,x,X,\nword,,,x\n",
        ",say,key,look\nhue,yes,yes,no\nword,no,no,yes\n",
        ",say,key,look\ntone,,,\nhue,1,1,\nword,,,1\n",
        ",say,key,look\nhue,4,12,0\nword,0,0,2\n",
        "species say key look\nhue 0.5 -1 0\n# so far\nword 0 0 2\n",
        "Pilot, March\nExported,2024\n,say,key,look\nhue,1,1,0\nword,0,0,1\n",
    ];
    assert_all_read(&NO_HINTS, "hue>key hue>say word>look", &texts);
    let two_outputs = ",name,say,key\n1,hue,1,0\n2,word,1,1\n";
    assert_all_read(&NO_HINTS, "hue>say word>key word>say", &[two_outputs]);
}

#[test]
fn labelled_edge_lists() {
    let texts = [
        "hue,say\nhue,key\nword,look\n",
        "hue say\nword look\nhue   key  # again\nhue say\n",
        "Stimulus dimension;Response\nhue;say\nhue;key\nword;look\n",
        "output,input\nsay,hue\nkey,hue\nlook,word\n",
        "task,input,output,notes\nnaming,hue,say,hard\npressing,hue,key,\nlooking,word,look,\n",
        "trial,input,output,rt\n0,hue,say,510\n1,hue,key,620\n2,word,look,300\n",
        ",0,1\n0,hue,say\n1,hue,key\n2,word,look\n",
        "\"V1\" \"V2\"\n\"1\" \"hue\" \"say\"\n\"2\" \"hue\" \"key\"\n\"3\" \"word\" \"look\"\n",
        "# note, with a comma\nhue,say\nhue,key\n# so far\nword,look\n",
        "Pilot, March\nfrom,to\nhue,say\nhue,key\nword,look\n",
        "input,output,weight\nhue,say,1\nhue,key,1\nword,say,0\nword,look,1\n",
        "hue say {}\nhue key {'weight': 2, 'rt': 3}\nword look {}\nword say {'weight': 0.0}\n",
        "input,output\nhue,say\ninput,output\nhue,key\nword,look\n",
        "The tasks that we used\nhue say\nhue key\nword look\n",
    ];
    assert_all_read(&NO_HINTS, "hue>key hue>say word>look", &texts);
}

#[test]
fn numbered_edge_lists() {
    let texts = [
        "0 8\n0 9\n1 9\n",
        "0 8 {}\n0 9 {}\n9 1 {}\n",
        "0 8 1.0\n0 9 0.5\n1 9 1.0\n",
        "2 10 3\n0 8\n0 9\n1 9\n",
        "# input,output\n0,8\n# 3,4\n0,9\n1,9\n",
        "% bip positive\n0 8 2 100\n0 9 1 101\n1 9 1 102\n0 8 1 103\n",
        "a,b\n0,8\n0,9\n1,9\n",
        "0.0000000e+00 8.0000000e+00\n0.0000000e+00 9.0000000e+00\n1 9\n",
    ];
    assert_all_read(&NO_HINTS, "0>8 0>9 1>9", &texts);
}

#[test]
fn a_task_is_not_taken_for_a_header() {
    assert_all_read(&NO_HINTS, "a>b a>d i>j", &["a,b\ni,j\na,d\n"]);
    assert_all_read(&NO_HINTS, "S1>say S2>key", &["S1,say\nS2,key\n"]);
    assert_all_read(&NO_HINTS, "0>1 2>3", &["0,1\n2,3\n0,1\n"]);
    assert_all_read(&NO_HINTS, "cue>action cue>key", &["cue,action\ncue,key\n"]);
    assert_all_read(&NO_HINTS, "A>y a>y", &["a,y\nA,y\n"]);
    assert_all_read(&NO_HINTS, "CS+>x CS->x", &["CS+,x\nCS-,x\n"]);
}

#[test]
fn hints_settle_what_the_contents_cannot() {
    let [matrix, edges, undirected] =
        [Format::Matrix, Format::Edges, Format::Undirected].map(as_format);
    assert_all_read(&matrix, "0>1 1>0 1>1", &["0,1\n1,1\n"]);
    assert_all_read(&edges, "0>1 1>1", &["0,1\n1,1\n"]);
    assert_all_read(
        &edges,
        "hue>key hue>say say>word",
        &["hue,say\nsay,word\nhue,key\n"],
    );
    assert_all_read(&undirected, "hue>say word>say", &["hue,say\nsay,word\n"]);
    assert_all_read(
        &edges,
        "Hue>NA Hue>say hue>say",
        &["hue,say\nHue,NA\nHue,say\n"],
    );
    let header = |given| Hints {
        header: Some(usize::from(given)),
        ..NO_HINTS
    };
    let text = ["Reiz,Antwort\nhue,say\nword,say\n"];
    assert_all_read(&header(true), "hue>say word>say", &text);
    assert_all_read(&header(false), "Reiz>Antwort hue>say word>say", &text);
    assert_all_read(&header(true), "0>3 2>4", &["0,1\n0,3\n2,4\n"]);
    assert_all_read(&header(false), "0>1 0>3 2>4", &["0,1\n0,3\n2,4\n"]);
    let row_labels = Hints {
        row_labels: Some(1),
        ..NO_HINTS
    };
    assert_all_read(&row_labels, "1>0 2>1", &["1,1,0\n2,0,1\n"]);
}

#[test]
fn a_file_with_two_readings_names_what_settles_it() {
    assert_all_refused(&[
        (
            "1,0\n1,1\n1,0\n",
            "a matrix: --format matrix\n  a line per task, with its input first: --format edges",
        ),
        ("hue,1\nword,0\n", "an edge list: --format edges"),
        ("0,8,1\n0,9,1\n1,9,1\n", "an edge list: --format edges"),
        ("6 4\n1 4\n1 5\n2 5\n3 6\n", "line of sizes): --header yes"),
        ("from,to\ns1,h1\nh1,r1\n", "`h1` is in both columns"),
        ("source,target\n0,1\n0,2\n1,3\n", "--format undirected"),
        ("2 1\n0 1\n3 2\n", "--format undirected"),
        ("0 2\n2 0\n1 3\n3 1\n", "--format undirected"),
        (
            "0,1,1\n1,0,1\n1,1,0\n",
            "--format matrix\n  an undirected graph whose edges are the tasks",
        ),
        ("0,1,0\n1,0,1\n0,1,0\n", "--format undirected"),
        (
            ",V1,V2,V3\n1,0,1,0\n2,1,0,1\n3,0,1,0\n",
            "--format undirected",
        ),
        ("2,0,0,0\n0,1,0,0\n1,1,1,0\n3,1,1,1\n", "--row-labels no"),
        ("1,2,2,4\n1,2,2,3\n", "--columns"),
        ("0.1,2.5\n1.5,2\n", "--threshold"),
        ("Reiz,Antwort\nhue,say\nword,say\n", "line 1 is a header"),
        ("x,y\nhue,say\nword,say\n", "line 1 is a header"),
        ("color,key\nred,f\ngreen,j\n", "line 1 is a header"),
        ("0,1\n0,0\n2,2\n", "--header yes"),
        ("0,1,2\n0,5,0.5\n1,6,1.0\n1,7,1.0\n", "--header yes"),
        ("hue,say\nsay,word\n", "--format undirected"),
        ("0 8\n8 1\n", "--format undirected"),
        ("0 1 {}\n0 2 {}\n1 2 {}\n", "--graph"),
        ("3,0,1\n0,4,0\n0,3,2\n1,0,5\n", "--format edges"),
        ("1,1,0\n2,0,1\n", "--row-labels yes"),
        (
            "input,output,block\nhue,say,1\nword,key,0\n",
            "`block` may say which tasks are absent",
        ),
        (
            "input,output,used,notes\nhue,say,yes,\nword,key,no,\n",
            "--columns input,output,used",
        ),
    ]);
}

#[test]
fn a_faulty_matrix_is_refused_at_its_fault() {
    assert_all_refused(&[
        ("", "no data"),
        ("# nothing\n\n", "no data"),
        ("1,0,1\n1,0\n0,0,1\n", "line 2: the rows are ragged"),
        ("1,0,1\n1,0,1,1\n0,0,1\n", "line 2: the rows are ragged"),
        (
            "1,0,1\n1,0,1,1\n",
            "line 1: the rows are ragged: this one has 3 cells, but line 2 has 4",
        ),
        ("1,O,1\n1,0,0\n", "line 1, column 2: `O`"),
        ("#DIV/0!,0,1\n1,0,0\n0,1,1\n", "line 1, column 1"),
        ("1,0,1\n1,NA,0\n", "`NA` is not a finite number"),
        ("1,0,1\n1,,0\n", "line 2, column 2: this cell is empty"),
        (
            ",a,b\nhue,,\nword,1,0\n",
            "line 2, column 2: this cell is empty",
        ),
        (
            ",a,b\nhue,yes,no\nword,1,0\ntone,0,1\n",
            "line 2, column 2: `yes`",
        ),
        (",a,b,c\nhue,x,,x\nword,,?,\n", "`x` is not a number"),
        (
            ",a,a\nhue,1,0\nword,0,1\n",
            "two columns have the label `a`",
        ),
        (",a,b\nhue,1,0\nhue,0,1\n", "two rows have the label `hue`"),
        (",a,b\nhue,1,0\nword,0,1\nTotal,1,1\n", "looks like a total"),
        (
            ",a,b\nhue,1,0,1\nword,0,1,1\n",
            "line 1: the rows are ragged",
        ),
        (",a,b\nhue,1,0\n\"word,0,1\n", "line 3: a quotation mark"),
        ("p td 2 1\n1 2\n", "a PACE graph"),
        (
            "%%MatrixMarket matrix coordinate real general\n2 2 2\n1 1 1\n",
            "promises 2 entries",
        ),
        (
            "%%MatrixMarket matrix coordinate real general\n2 2 1\n3 1 1\n",
            "line 3: there is no row 3",
        ),
        ("c graph\np edge 2 1\ne 1 2\n", "--graph or --clique"),
    ]);
}

#[test]
fn a_faulty_edge_list_is_refused_at_its_fault() {
    assert_all_refused(&[
        ("hue,say\nword\nhue,key\n", "line 2: a task needs"),
        (
            "hue,say\nhue,key\nword,key,look\n",
            "line 3: the rows are ragged",
        ),
        (
            "hue look say key\nword say\ntone key\n",
            "line 1: the rows are ragged",
        ),
        (
            "hue,say,1\nword,say,\n",
            "line 2, column 3: this row lacks the weight",
        ),
        ("hue,say,1\nhue,say,0\n", "weight 0 on one line"),
        (
            "hue,say\nHue,key\n",
            "line 2: `Hue` looks like another spelling of `hue`",
        ),
        ("hue,say\nword,say.\n", "another spelling of `say`"),
        ("grün,say\ngru\u{308}n,key\n", "another spelling of `grün`"),
        ("7,2\n07,3\n", "another spelling of `7`"),
        (
            "hue,say\nhue,key\nword,NA\n",
            "line 3: `NA` looks like a missing value",
        ),
        (
            "hue,say\nhue,key\nTotal,2\n",
            "line 3: `Total` looks like a total",
        ),
        ("1,2\n2,3\n3,1\n1O,4\n", "line 4: `1O` looks like a slip"),
    ]);
}

#[test]
fn a_first_line_that_no_tool_writes_as_a_header_is_a_task() {
    assert_all_read(&NO_HINTS, "0>1 0>2 1>0 2>2", &["0 1\n0 2\n1 0\n2 2\n"]);
    assert_all_read(&NO_HINTS, "A>X B>Y C>Y", &["A,X\nB,Y\nC,Y\n"]);
    assert_all_refused(&[("x,y\na,p\nb,p\n", "line 1 is a header")]);
}

#[test]
fn a_marked_line_that_could_be_a_row_is_one() {
    let matrices = [
        ",a,b\n# of items,1,0\n% correct,0,2\n",
        "Pilot\n,a,b\n# note\n# of items,1,0\n% correct,0,1\n# a, b\n",
    ];
    let lists = ["input,output\n# of items,a\n% correct,b\n"];
    assert_all_read(
        &NO_HINTS,
        "# of items>a % correct>b",
        &[&matrices[..], &lists].concat(),
    );
    assert_all_read(
        &NO_HINTS,
        "#1>say hue>key hue>say",
        &["hue,say\nhue,key\n#1,say\n"],
    );
    assert_all_read(
        &NO_HINTS,
        "#f00>a #f0f>a",
        &["#f00,a\n#f0f,a\n", "#f00 a\n#f0f a\n"],
    );
    assert_all_refused(&[(
        "hue,say\nhue,key\n# hue,look\n",
        "another spelling of `hue`",
    )]);
}

#[test]
fn weights_follow_their_tasks() {
    for text in [
        ",say,key\nhue,0.5,3\nword,0,-2\n",
        "hue;say;0,5\nword;key;-2\nhue;key;3\nword;say;0\n",
        "hue say {'weight': 0.5}\nword key {'weight': np.float64(-2.0)}\nhue key {'weight': 3}\n",
        "%%MatrixMarket matrix array real general\n2 2\n0.5\n0\n3\n-2\n",
    ] {
        assert_eq!(
            read(text, &NO_HINTS).map(|found| found.weights),
            Ok(Some(vec![0.5, 3.0, -2.0])),
            "{text}"
        );
    }
}

#[test]
fn two_rows_of_whole_numbers_may_list_a_task_in_each_column() {
    let text = "0 0 1 2\n0 2 1 2\n";
    assert_all_refused(&[(
        text,
        "a column per task, with its input on top: --format edges",
    )]);
    assert_all_read(&as_format(Format::Edges), "0>0 0>2 1>1 2>2", &[text]);
    assert_all_read(&as_format(Format::Matrix), "0>2 0>3 1>1 1>2 1>3", &[text]);
    assert_all_read(&NO_HINTS, "0>2 0>3 1>1", &["0 0 2 2\n0 5 0 0\n"]);
}

#[test]
fn a_graph_with_whole_weights_is_offered_as_undirected() {
    let path = "0 1 5\n1 2 5\n2 3 2\n3 4 7\n";
    assert_all_refused(&[(path, "outputs: --format undirected")]);
    assert_all_read(&as_format(Format::Undirected), "0>1 2>1 2>3 4>3", &[path]);
}

#[test]
fn totals_are_found_whatever_their_label() {
    let text = ",a,b,c\nx,1,0,4\ny,2,3,0\nz,0,1,0\nSumme,3,4,4\n";
    assert_all_refused(&[
        (text, "the last row is the sum of the others"),
        ("3,1,2,0\n4,0,3,1\n4,4,0,0\n", "first column is no total"),
    ]);
    assert!(read(text, &as_format(Format::Matrix)).is_ok());
}

#[test]
fn names_keep_their_spaces_under_a_short_header_with_tabs() {
    let text = "A a\tB b\tC\nX x\t1\t0\t2\nY y\t0\t4\t0\n";
    assert_all_read(&NO_HINTS, "X x>A a X x>C Y y>B b", &[text]);
}

#[test]
fn an_interference_matrix_may_have_a_full_diagonal() {
    let text = "1 1 0 0\n1 1 1 0\n0 1 1 1\n0 0 1 1\n";
    assert_all_refused(&[(text, "--graph")]);
    assert!(read(text, &as_format(Format::Matrix)).is_ok());
    assert_all_read(&NO_HINTS, "0>0 0>2 1>1 2>0 2>2", &["1 0 1\n0 1 0\n1 0 1\n"]);
}

#[test]
fn rules_and_number_signs_are_not_taken_for_tasks_or_remarks() {
    let texts = [
        "| input | output |\n|:--|--:|\n| hue | key # 1 |\n| word | key # 2 |\n",
        "Trial # ,input,output\n1,hue,key # 1\n2,word,key # 2 \n",
        ",key # 1,key # 2\nhue,1,0 # the first, by ink\nword,0,1\n",
    ];
    assert_all_read(&NO_HINTS, "hue>key # 1 word>key # 2", &texts);
}

#[test]
fn a_header_of_several_lines_is_counted_as_an_editor_shows_it() {
    let hints = |header| Hints {
        header: Some(header),
        row_labels: Some(2),
        ..NO_HINTS
    };
    let text = "Table 1\n\n,,L,,R\n,,a,b,a\nsense,cue,,,\nsee,hue,1,0,0\n,word,0,0,1\n";
    for header in [4, 5] {
        assert_all_read(&hints(header), "see / hue>L / a see / word>R / a", &[text]);
    }
}

#[test]
fn columns_that_could_be_others_are_not_guessed() {
    assert_all_refused(&[
        (
            "subject,cue,key\ns1,red,1\ns1,blue,2\ns2,red,1\n",
            "--columns cue,key",
        ),
        ("red -> left\nblue -> right\nred -> up\n", "--columns 1,3"),
        (
            "plant,a,b,\nrose,3,0,3\niris,0,2,2\n",
            "column 4: this column has no heading",
        ),
        (
            "input,output\nred,left,0.5\nblue,right,0.2\n",
            "line 1: the rows are ragged",
        ),
        (
            "kind,level,a,b,c\nx,2,1,0,0\nx,3,0,1,1\ny,2,0,0,1\n",
            "--row-labels 2",
        ),
        (
            ",left,right\nred,4,0\nblue,0,2\nMean,2,1\n",
            "looks like a total",
        ),
    ]);
}
