import pytest

TABLE = [["name", "size", "count"], ["ant", 1.5, 2], ["bee", 2.5, 30], ["cat", 40.25, 4]]


def written(separator, decimal=".", end="\n"):
    return "".join(separator.join(map(str, row)) + end for row in TABLE).replace(".", decimal)


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", [",", ", ", ",\t", ";", "\t", "|", " | ", " ", "   "])
def test_the_separator_is_found(read, separator, end):
    assert read(written(separator, end=end)) == TABLE


@pytest.mark.parametrize("separator", [";", "\t", "|", " "])
def test_decimal_commas_are_not_separators(read, separator):
    assert read(written(separator, ",")) == TABLE
    assert read(f"1,5{separator}2,5\n3,5{separator}4,5\n") == [[1.5, 2.5], [3.5, 4.5]]


@pytest.mark.parametrize("separator", [",", ";", "\t", " "])
def test_titles_and_empty_lines_keep_their_rows(read, separator):
    rows = read("Animals; sizes, counts of 2024\n\n" + written(separator) + "\nSource: our own\n")
    assert rows[1:] == [[], *TABLE, [], ["Source: our own"]]


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("name;town\nLee, Al;Ayr, UK\nRay, Bo;Ely, UK\n", ["Ray, Bo", "Ely, UK"]),
        ("id,likes\n1,tea;jam;pie\n2,tea;ham;egg\n", [2, "tea;ham;egg"]),
        ("room,n\nRoom 12,5\nRoom 14,6\nRoom 15,7\n", ["Room 15", 7]),
        ("1,2\n3,4\n", [3, 4]),
        ("name\nAl Lee\nBo Ray\n", ["Bo Ray"]),
        ("price\n1,5\n2\n3,25\n", [3.25]),
    ],
)
def test_marks_inside_values_do_not_separate(read, text, last):
    assert read(text)[-1] == last


def test_a_sep_line_names_the_separator_and_keeps_its_row(read):
    assert read("sep=^\r\na^b,c\r\n") == [[], ["a", "b,c"]]


def test_the_option_names_the_separator(read):
    assert read("a:b,c\n1:2,x\n", separator=":") == [["a", "b,c"], [1, "2,x"]]
    assert read("a b,c\n1 x,y\n", separator="space")[1] == [1, "x,y"]


def test_runs_of_tabs_align_but_single_tabs_mark_blanks(read):
    assert read("name\t\tsize\tn\nant\t\t\t1\t2\nbumblebee\t3\t4\n")[1] == ["ant", 1, 2]
    assert read("a\tb\tc\n1\t\t3\n4\t5\n")[1:] == [[1, None, 3], [4, 5]]


def test_aligned_columns_may_hold_spaces_and_blanks(read):
    text = (
        "Home town   size   age\n"
        "New York     1.5    20\n"
        "Ayr                 30\n"
        "Ely         12.5     4\n"
    )
    assert read(text)[:3] == [
        ["Home town", "size", "age"],
        ["New York", 1.5, 20],
        ["Ayr", None, 30],
    ]


def test_a_label_after_numbers_may_have_any_number_of_words(read):
    rows = read("3 rect\n1 0 1 ant\n0 1 1 polar bear\n1 1 1\n0 0 1 cat\n")
    assert rows[:4] == [["3 rect"], [1, 0, 1, "ant"], [0, 1, 1, "polar bear"], [1, 1, 1]]


def test_a_missing_number_between_spaces_is_refused(read):
    error = read.refusal("a b c\n1 2 3\n4 6\n7 8 9\n")
    assert (error.code, error.message[:6]) == ("uneven_rows", "Line 3")


@pytest.mark.parametrize("separator", [" ", "\t"])
def test_row_names_without_a_header_do_not_shift_the_names(read, separator):
    text = '"x" "y"\n"a" 1 2\n"b" 3 4\n'.replace(" ", separator)
    assert read(text)[:2] == [[None, "x", "y"], ["a", 1, 2]]
    assert "row names" in read.notices


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ('"a, ""b"""', 'a, "b"'),
        ('"a\nb"', "a\nb"),
        ('"a" ', "a"),
        (r'"a \"b\", c"', 'a "b", c'),
        ('"C:\\"', "C:\\"),
        ('12" pipe', '12" pipe'),
        ("a\u2028b", "a\u2028b"),
        ("'80s", "'80s"),
    ],
)
def test_quotes_are_read_as_their_writer_meant(read, field, value):
    assert read(f"name,n\n{field},1\nz,2\n")[1:] == [[value, 1], ["z", 2]]


def test_single_quotes_around_every_text_are_quotes(read):
    assert read("'name','n'\n'a, b',1\n'c',2\n")[1] == ["a, b", 1]


@pytest.mark.parametrize("rest", ["", "c,3\n", '"c",3\n'])
def test_an_open_quote_does_not_swallow_rows(read, rest):
    error = read.refusal(f'name,n\na,1\n"b,2\n{rest}')
    assert (error.code, error.message[:6]) == ("open_quote", "Line 3")


@pytest.mark.parametrize("rest", ["", "d,4\n"])
def test_a_row_that_spills_over_is_refused(read, rest):
    error = read.refusal(f"name,n\na,1\nb,2\nLee, Al,3\n{rest}")
    assert (error.code, error.message[:5]) == ("uneven_rows", "Row 4")


def test_short_rows_trailing_separators_and_long_notes_are_kept(read):
    rows = read("a,b,c\n1,2,3\n4,5\n6,7,8,\n9,9,9\nRed, green, blue, and more\n")
    assert [len(row) for row in rows] == [3, 3, 2, 3, 3, 4]


@pytest.mark.parametrize("last", ["c,50", "c,3,100"])
def test_unquoted_thousands_in_most_rows_are_refused(read, last):
    assert read.refusal(f"name,amount\na,1,200\nb,2,300\n{last}\n").code == "uneven_rows"


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ('18.0   8  3504.\t"big car"\n9.5    4  2100.\t"old van"\n', [9.5, 4, 2100, "old van"]),
        ("name colour\nant red\nbee yellow\n", ["bee", "yellow"]),
        ("when n\n2024-01-31 06:00 1\n2024-01-31 18:00 2\n", ["2024-01-31 18:00", 2]),
        ("id,tags\n1,c\n2,d\n3,a\tb\n", [3, "a\tb"]),
    ],
)
def test_spaces_and_tabs_separate_only_where_they_make_a_table(read, text, last):
    assert read(text)[-1] == last


@pytest.mark.parametrize("cells", [["12 kg", "7 kg", "80 kg"], ["31 Jan 2024", "1 Feb 2024"]])
def test_values_with_spaces_under_one_name_are_one_column(read, cells):
    read("\n".join(["value", *cells]))
    assert [list(each) for each in read.grid.columns] == [["value", *cells]]


def test_a_ruler_below_aligned_names_is_no_header(read):
    text = "Home town  size\n---------  ----\nNew York    1.5\nAyr          30\nEly           4\n"
    assert read(text) == [["Home town", "size"], [], ["New York", 1.5], ["Ayr", 30], ["Ely", 4]]


def test_columns_that_start_far_down_or_end_early_keep_their_rows(read):
    rows = [[at, at + 0.5, *[7] * (at == 700)] for at in range(1200)]
    assert read("a,b,c\n" + "".join(",".join(map(str, row)) + "\n" for row in rows))[1:] == rows
