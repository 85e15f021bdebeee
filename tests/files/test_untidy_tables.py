"""Other files of each awkward kind."""

from datetime import date

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fitbench.engine.data.files import ReadOptions, read_like, read_table
from fitbench.engine.data.files.sheets import bulk, delimited

ROWS = "61,120,80,no\n45,135,90,yes\n70,110,70,no\n52,150,95,yes\n38,125,85,no\n"
NAMES = ["age", "high", "low", "ill"]
PLAIN = ",".join(NAMES) + "\n" + ROWS


@pytest.fixture
def read(tmp_path):
    def call(text, like=None, encoding="utf-8", **options):
        (path := tmp_path / "data.txt").write_bytes(text.encode(encoding))
        if like is None:
            return read_table(path, ReadOptions(**options))
        return read_like(path, like, names(like), like.class_attribute.name)

    return call


def names(table):
    return [each.name for each in table.attributes]


def cells(table, index):
    return [table.attributes[index].text(value) for value in table.values[:, index]]


def body(table):
    return "".join(
        ",".join(row) + "\n" for row in zip(*(cells(table, at) for at in range(4)), strict=True)
    )


@pytest.mark.parametrize(
    ("header", "expected"),
    [
        ("age,high,low,ill\ncontinuous,continuous,c,no yes\n,,,class\n", NAMES),
        ("age,high,low,ill\nc,c,c,d\n,,,\n", NAMES),
        ("C#age,C#high,low,cD#ill\n", NAMES),
        ("age,high,low,ill\nOpen-Ended Response,,,Response\n", NAMES),
        (
            "age,high,low,ill\nHow old?,Top,Bottom,ill\n"
            + ",".join(['"{""ImportId"":""Q1""}"'] * 4)
            + "\n",
            NAMES,
        ),
        ("age,high,low,ill\nAge in years,Top pressure,Bottom pressure,Is ill\n", NAMES),
        ("age,high,low,ill\n(years),mmHg,mmHg,\n", NAMES),
        ("age,high,low,ill\nyears,-,-,-\n", NAMES),
        ("age,high,low,ill\n-,,-,\n", NAMES),
        ("Audit,,,\n,Pressure,,Result\nage,high,low,ill\n", NAMES),
        ("Site,North\nDate,2021-04-03\n\nage,high,low,ill\n", NAMES),
        ("age,BP,,ill\n,high,low,\n", ["age", "BP high", "BP low", "ill"]),
        ("age,BP,BP,ill\n,high,low,\n", ["age", "BP high", "BP low", "ill"]),
        (",Left,Right,\nage,BP,BP,ill\n", None),
        ("Audit,,,\n\nage,BP,,ill\n,high,low,\n", ["age", "BP high", "BP low", "ill"]),
        (
            "age,Which?,,ill\nResponse,high,low,Response\n",
            ["age", "Which? high", "Which? low", "ill"],
        ),
    ],
)
def test_headers_of_several_rows(read, header, expected):
    table = read(header + ROWS)
    assert body(table) == ROWS
    assert names(table) == (expected or ["age", "Left BP", "Right BP", "ill"])


def test_orange_states_roles_and_types(read):
    table = read("y\tzone\tx\tw\nd\td\tc\tc\nclass\t\t\tmeta\na\t1\t2\t3\nb\t2\t5\t1\na\t1\t4\t4\n")
    assert (table.class_index, table.inputs, table.attributes[1].labels) == (0, [1, 2], ("1", "2"))


def test_a_survey_with_tick_boxes(read):
    table = read("id,Pets,,Happy?\n,Cat,Dog,Response\n5,Cat,,Yes\n7,,Dog,No\n9,Cat,Dog,Yes\n")
    assert (names(table), len(table)) == (["id", "Pets Cat", "Pets Dog", "Happy?"], 3)


@pytest.mark.parametrize(
    "first", ["west,ND,ND,yes", "west,absent,3,maybe", "west,absent,lost,no", "west,<1,<2,rare"]
)
def test_words_in_the_first_row_are_data(read, first):
    table = read(f"site,lead,zinc,safe\n{first}\n" + "south,3.4,2,no\nnorth,1.2,5,yes\n" * 3)
    assert (names(table)[0], len(table)) == ("site", 7)


@pytest.mark.parametrize(
    "text",
    [
        "x,y\nd,d\nc,c\nd,c\nc,d\n",
        "colour,pass\ngreen,c\nred,a\nblue,b\nred,a\nblue,b\n",
        "name,age,ill\nAnn,30,1\nBob,41,0\nEve,35,1\nMax,28,0\n",
        "state,x,y\nNY,3,a\nTX,4,b\nCA,5,a\nSD,6,\n",
        "name,x,y\nAnn Lee,3,a\nJo Day,,\nBob Ray,4,b\nAl Fox,5,a\nEve de Wit,,\n",
        "surgery,x,y\npartial,3,a\ntotal,4,b\npartial,5,a\ntotal,6,\n",
        "name\tx\ty\nAnn Lee\t\ta\nBob Ray\t1 234\tb\nAl Fox\t2 500\t\n",
    ],
)
def test_ordinary_rows_are_all_kept(read, text):
    table = read(text)
    assert names(table) == text.replace("\t", ",").split("\n")[0].split(",")
    assert len(table) == text.count("\n") - 1


@pytest.mark.parametrize(
    "text",
    [
        PLAIN + "Mean,128,84,\nSD,15,9.6,\nn,5,5,5\n",
        PLAIN + "\nAverage:,128,84,\n\nNote: taken sitting, at rest, by a nurse, twice, daily\n",
        PLAIN + "Std. dev.,15,9.6,\n* two were estimated,,,\n",
        PLAIN.replace("70,110", "Subtotal,255,170,\n70,110") + "Grand Total,640,420,\n",
        PLAIN.replace("70,110", "# the second ward\n70,110"),
        PLAIN.replace("70,110", "new cuff from here on,,,\n70,110"),
        PLAIN.replace(",", "\t").replace("\t90", "\t\t\t90").replace("38\t", "38 \t \t"),
        PLAIN.replace(",", "   ").replace("   no", "\tno").replace("   yes", '\t"yes"'),
        PLAIN.replace(",", " ").replace(" no", "\tno").replace(" yes", "\tyes"),
        PLAIN.replace(",", "    ").replace("\n", "\n  "),
        PLAIN.replace("no\n52", "no.\n52").replace("yes", "yes.", 1),
    ],
)
@pytest.mark.parametrize("bulk_bytes", [0, 10**6])
def test_summaries_remarks_and_gaps(read, text, bulk_bytes, monkeypatch):
    monkeypatch.setattr(delimited, "BULK_BYTES", bulk_bytes)
    table = read(text)
    assert (names(table), body(table)) == (NAMES, ROWS)
    assert table.notes


def test_lined_up_labels_keep_their_spaces(read):
    table = read("home town   x   y\nNew York    1   a\nRome        22  b\nSan Remo    3   a\n")
    assert cells(table, 0) == ["New York", "Rome", "San Remo"]


def test_spaces_may_separate_numbers_with_decimal_commas(read):
    assert cells(read("x y c\n1,5 2 a\n3,5 4 b\n"), 0) == ["1.5", "3.5"]
    assert names(read("Audit, 2021\nx y c\n1 2 a\n3 4 b\n5 6 a\n")) == ["x", "y", "c"]


def test_quotes_in_a_tab_separated_file(read):
    assert cells(read('a\tb\n"Big" pot\t1\n"lid\t2\ncup\t3\n'), 0) == ['"Big" pot', '"lid', "cup"]
    assert cells(read('a\tb\n"9"" pot"\t1\n"a\tlid"\t2\ncup\t3\n'), 0)[0] == '9" pot'


@pytest.mark.parametrize(
    "text",
    [
        '"x","y"\n"9",5,"a"\n"2",6,"b"\n"40",5,"a"\n',
        '"","x","y"\n"9",5,"a"\n"2",6,"b"\n"40",5,"a"\n',
        "x\ty\n9\t5\ta\n2\t6\tb\n40\t5\ta\n",
    ],
)
def test_row_names_are_not_learned_from(read, text):
    assert read(text).inputs == [1]


@pytest.mark.parametrize(
    ("written", "minutes"),
    [
        (["8:05 AM", "12:30 am", "1:15 PM"], [485, 30, 795]),
        (["08:05:30", "23:00", "36:00:00"], [485.5, 1380, 2160]),
        (["58:30", "1:02:00", "45:15"], [58.5, 62, 45.25]),
        (["1h 30m", "45m", "2 h"], [90, 45, 120]),
        (["1 day, 2:00:00", "0 days 00:10:00", "PT1H5M"], [1560, 10, 65]),
    ],
)
def test_times_and_durations_are_minutes(read, written, minutes):
    table = read("t\ty\n" + "".join(f"{time}\ta\n" for time in written))
    assert table.values[:, 0].tolist() == minutes


def test_a_test_file_follows_its_training_file(read):
    training = read("t,p,born,y\n58:30,85%,13/04/24,low\n1:02:00,5%,14/04/54,high\n")
    for percent in "40%", "0.4", "40":
        new = read(f"t,p,born,y\n30:30,{percent},15/04/25,low.\n", like=training)
        assert body(new) == "30.5,0.4,1925-04-15,low\n"
    assert "full stop" in " ".join(new.notes)
    assert cells(read("p,y\n40%,a\n", like=read("p,y\n85,a\n5,b\n")), 0) == ["40"]


@pytest.mark.parametrize("offsets", [(-102, -90, -70), (-95, -40, -20), (-30, -1, 2), (-1, 0, 1)])
def test_two_digit_years_stay_in_order(read, offsets):
    years = [date.today().year + offset for offset in offsets]
    table = read(
        "d,y\n" + "".join(f"23/04/{year % 100:02},a\n" for year in years), date_order="dmy"
    )
    assert cells(table, 0) == [f"{year}-04-23" for year in years]


def test_case_is_kept_only_where_it_tells_labels_apart(read):
    table = read("g,y\nBB,Yes\nBb,yes\nbb,YES\nnot typed,no\nNot typed,No\n")
    assert [len(each.labels) for each in table.attributes] == [4, 2]


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1252", "ikä;kylä;tila\n34;Hämeenlinna;hyvä\n71;Jyväskylä;kehno\n58;Töölö;hyvä\n"),
        ("cp1250", "wiek;miasto;płeć\n34;Łódź;mężczyzna\n71;Gdańsk;kobieta\n58;Poznań;kobieta\n"),
        ("cp1251", "возраст;город;исход\n34;Москва;здоров\n71;Казань;болен\n58;Самара;здоров\n"),
        ("cp932", "年齢,都市,結果\n34,東京,はい\n71,大阪,いいえ\n58,京都,はい\n"),
    ],
)
def test_code_pages_are_found_or_named(read, encoding, text):
    found = read(text, None, encoding)
    assert found.attributes == read(text).attributes
    assert "looks wrong" in found.notes[0]


def test_a_few_accents_are_not_drowned_by_figures(read):
    rows = "".join(f"{n % 97};{n % 13},5;{'ab'[n % 2]}\n" for n in range(1000))
    training = read("Étude;;\nÂge;Durée;y\n" + rows, encoding="cp1252")
    assert names(training) == ["Âge", "Durée", "y"]
    assert len(read("Âge;Durée;y\n1;2;a\n", training, "cp1252")) == 1


@pytest.mark.parametrize(
    "odd", ["8,2.5", "NA,NA", "3.5,7", "<5,1.5", ",?", "12345678901234567,inf"]
)
def test_a_late_odd_value_is_read_in_bulk_as_it_is_by_line(read, odd, monkeypatch):
    text = (
        "n,x,y\n" + "".join(f"{n % 7},{n % 5}.25,{'ab'[n % 2]}\n" for n in range(40)) + f"{odd},a\n"
    )
    by_line = read(text)
    monkeypatch.setattr(delimited, "BULK_BYTES", 0)
    monkeypatch.setattr(bulk, "PROBE_BYTES", 100)
    table = read(text)
    assert (table.attributes, table.notes) == (by_line.attributes, by_line.notes)
    assert [cells(table, at) for at in range(3)] == [cells(by_line, at) for at in range(3)]


COLUMNS = {
    "ill": lambda n: ["no", "yes"][n % 2],
    "grade": lambda n: n % 3,
    "Outcome": lambda n: ["home", "stay", "home"][n % 3],
    "mass": lambda n: 50.5 + n,
    "crp": lambda n: ["<0.5", 1.5, 2.5, 7.1][n % 4],
    "years": lambda n: "45+" if n > 37 else 20 + n % 15,
    "notes": lambda n: ["seen", "called"][n % 2],
    "story": lambda n: f"came in on day {n}",
    "extra": lambda n: "" if n % 4 else "ab"[n % 8 // 4],
    "label": lambda n: "" if n % 4 else "ab"[n % 8 // 4],
    "patient_id": lambda n: n // 4,
    "seen": lambda n: f"2021-04-{1 + n % 3:02}",
    "sure": lambda n: n % 2 if n else "unsure",
}


@pytest.mark.parametrize(
    ("order", "taken"),
    [
        *[(f"mass ill {last}", "ill") for last in ("crp", "years", "notes", "story", "extra")],
        *[(f"mass ill {last}", "ill") for last in ("label", "patient_id", "seen", "notes story")],
        ("Outcome mass ill", "Outcome"),
        ("grade mass", "grade"),
        ("ill grade", "grade"),
        ("ill sure", "sure"),
        ("story mass", "mass"),
    ],
)
def test_the_default_class_is_one_that_can_be(read, order, taken):
    titles = order.split()
    rows = (",".join(str(COLUMNS[title](n)) for title in titles) for n in range(40))
    table = read("\n".join([",".join(titles), *rows]))
    assert table.class_attribute.name == taken
    assert (f"Took “{taken}” as the class" in " ".join(table.notes)) == (taken != titles[-1])


numbers = st.integers(-50, 500).map(str) | st.sampled_from(["2.5", "0.75", "", "NA"])
rows = st.lists(
    st.tuples(st.integers(5, 99).map(str), numbers, st.sampled_from("ab")), min_size=4, max_size=12
)


@settings(max_examples=60)
@given(
    rows,
    st.sampled_from(",;\t"),
    st.sampled_from(["", "Audit\n", "Audit of 2021\n\n"]),
    st.booleans(),
)
def test_no_row_is_lost_or_gained(tmp_path_factory, rows, separator, title, is_named):
    lines = [("age", "dose", "ill")] * is_named + [("7", "3", "a"), *rows]
    path = tmp_path_factory.getbasetemp() / "rows.csv"
    path.write_text(title + "\n".join(map(separator.join, lines)))
    table = read_table(path)
    assert (table.reading.has_header, table.values.shape) == (is_named, (len(rows) + 1, 3))
