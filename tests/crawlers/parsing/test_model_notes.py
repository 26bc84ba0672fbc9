import json
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from crawlers.parsing.model_notes import read_model_notes, strip_model_notes

FIELDS = ("name", "height_cm", "bust_cm", "waist_cm", "hips_cm", "size")
SAMPLES = [
    json.loads(line) for line in Path(__file__).with_name("model-notes.jsonl").read_text().splitlines()
]

# text => name height bust waist hips size, with - for unknown and ; between models
SPELLINGS = r"""
Model is 175cm tall and wears a size 8. => - 175 - - - 8
Our model Ava is 5'9" and is wearing a size Small => Ava 175.3 - - - S
Ava Stone is 172 cm tall with a 92 cm bust, 74 cm waist and 100 cm hips. She wears size 12. => Ava_Stone 172 92 74 100 12
Model wears: UK 8/ EU 36/ US 4\nModel's height: 173cm/5'8" => - 173 - - - 8
Model's measurements: 32" bust, 24" waist, 34.5" hips => - - 81.3 61 87.6 -
Model Measurements: Height 5'10", Bust 32B, Waist 25", Hips 35½" => - 177.8 - 63.5 90.2 -
Model info\nHeight: 177 cm\nBust: 84 cm\nWaist: 61 cm\nHips: 89 cm\nSize worn: XS => - 177 84 61 89 XS
Model: 175cm / B84 W61 H89 / size S => - 175 84 61 89 S
Model H: 175 B: 84 W: 61 H: 89 => - 175 84 61 89 -
Model height 1m78, 86/62/90, wearing size 36 => - 178 86 62 90 36
Model: 178/86/62/90 => - 178 86 62 90 -
Model is 5 ft 9 in, bust/waist/hips 34/26/37 in => - 175.3 86.4 66 94 -
The model is five foot nine and wears a medium. => - 175.3 - - - M
Model is 5’9’’ wearing size 1X => - 175.3 - - - 1X
Model is 5"9 and wears a US 4 => - 175.3 - - - US_4
Model is 5'9.5" (176.5cm) tall => - 176.5 - - - -
Model is 6' and wears size L => - 182.9 - - - L
Model is 69 inches tall and is wearing size 2 => - 175.3 - - - 2
Model is 1.75m and is wearing size S/M => - 175 - - - S/M
Mia usually wears a size 10 but is wearing a size 12 here. She is 168cm. => Mia 168 - - - 12
Model is a size 8 and is wearing an XS => - - - - - XS
Model: height 180cm, shoe size 9, bra size 34C, dress size 10 => - 180 - - - 10
Worn by Zoë, 170 cm, size 14 => Zoë 170 - - - 14
Mae-Lee (5'7") wears size 10 => Mae-Lee 170.2 - - - 10
Sophie\nHeight: 176cm\nBust: 113cm\nWaist: 104cm\nHips: 132cm\nModel size: 18 => Sophie 176 113 104 132 18
Height\n176cm\nBust\n113cm\nWaist\n104cm\nHips\n132cm => - 176 113 104 132 -
Model\nHeight:\n176cm\nBust:\n113cm => - 176 113 - - -
RUBY IS 170CM AND WEARS A SIZE 12 => Ruby 170 - - - 12
Model Is Wearing Size M And Is 5'8" Tall => - 172.7 - - - M
Model 175cm bust 84 waist 61 hips 89 => - 175 84 61 89 -
Model has 84 bust 61 waist 89 hips => - - 84 61 89 -
Model wears size 10 bust 84cm waist 61cm hips 89cm => - - 84 61 89 10
Model wears size 10 Bust: 84cm Waist: 61cm => - - 84 61 - 10
Model: bust (cm) 84, waist (cm) 61 => - - 84 61 - -
Model is 34" in the bust, 26" at the waist and 37" around the hips => - - 86.4 66 94 -
Model has a 34-inch bust and a 26-inch waist => - - 86.4 66 - -
Her bust measures 96cm, her waist is 80cm and her hips are 104cm. => - - 96 80 104 -
Model: Height 175cm | Bust 86cm / 34B | Waist 63,5 cm | Hip 92cm => - 175 86 63.5 92 -
Model - Height - 175cm - Bust - 86cm - Waist - 63cm => - 175 86 63 - -
Model measures 34" - 26" - 37" and is 5'8" => - 172.7 86.4 66 94 -
Model is 5'8", 34-26-37, wearing a size 4 => - 172.7 86.4 66 94 4
Model is 173 cm, 86 x 66 x 94 cm => - 173 86 66 94 -
Model: height 175cm, bust 84cm, inseam 81cm, waist 61cm => - 175 84 61 - -
Model (Lena): 5'6", 135 lbs, size 6 => Lena 167.6 - - - 6
Our model, Priya, is 163cm and wears a size 16. => Priya 163 - - - 16
Priya's measurements: bust 104cm, waist 88cm, hips 116cm => Priya - 104 88 116 -
Shown in size 10 on Hana, who is 171cm tall => Hana 171 - - - 10
Pictured in AU 12 / US 8 B: 94CM W: 76CM H: 103CM => - - 94 76 103 12
Photographed in a UK10. Model height approx. 5ft 8 => - 172.7 - - - UK_10
Size shown: M. Model height: 5 feet 10 inches => - 177.8 - - - M
Das Model ist 178 cm groß und trägt Größe 36. => - 178 - - - 36
Le mannequin mesure 1m75 et porte une taille 38 => - 175 - - - 38
La modelo mide 1,76 m y lleva talla S => - 176 - - - S
Unser Model ist 1,76 m groß und trägt Größe 38. Maße: Brust 86 cm, Taille 64 cm, Hüfte 92 cm => - 176 86 64 92 38
Modelgröße: 178 cm\nGetragene Größe: S => - 178 - - - S
Le mannequin mesure 177 cm, tour de poitrine 84 cm, taille 62 cm, hanches 90 cm. Elle porte du 36. => - 177 84 62 90 36
La modelo lleva una talla M y mide 174 cm. Pecho: 88 cm, cintura: 66 cm, cadera: 95 cm => - 174 88 66 95 M
La modella è alta 178 cm e indossa la taglia 42 (IT) => - 178 - - - IT_42
Ons model is 1,75 m lang en draagt maat 38 => - 175 - - - 38
Sanne is 180 cm en draagt maat M => Sanne 180 - - - M
A modelo tem 1,72 m de altura e veste tamanho 38. Busto 86 cm, cintura 64 cm, quadril 94 cm => - 172 86 64 94 38
Imported\nOur model is 175cm => - 175 - - - -
Modelmaße: Größe 1,78 m, Brust 85 cm, Taille 62 cm. Model trägt S. => - 178 85 62 - S
Altura de la modelo: 177 cm. Talla de la modelo: S => - 177 - - - S
A modelo veste tamanho P => - - - - - P
Model wears W26 L32 => - - - - - W26_L32
Ava, 15, is 170cm tall and wears size 6 =>
Mia is 9 and wears a size 10 =>
Our model Mia is 9 years old. Cotton, with two deep pockets. Model wears size 10 =>
Acme is 10 years old! Ava wears size 8. => Ava - - - - 8
Das Kleid ist 150 cm lang. =>
La robe mesure 150 cm de long. =>
Peso: 61,8 kg\nLargura: 158 cm\nProfundidade: 198 cm =>
Made in Italy. Mira is wearing an Italian 40. => Mira - - - - IT_40
Mira is wearing the French 38. => Mira - - - - FR_38
Model wears size 12 Petite => - - - - - 12_Petite
Model: height 5'9½', bust 33 => - 176.5 83.8 - - -
Our model is 24 years old and 175cm tall => - 175 - - - -
Our model is 9 years old and wears size 10 =>
Mia is 9 years old. She is 140cm tall and wears size 10. =>
Mia, age 15, is 170cm and wears size 6 =>
Our 16-year-old model is 172cm and wears size 6 =>
Model is fifteen years old, 168cm, size 6 =>
Das Model ist 14 Jahre alt und trägt Größe 34 =>
La modella ha 12 anni e indossa la taglia S =>
Mia is 12 years old and wears an XS. Ava is 175cm and wears size 8. => Ava 175 - - - 8
The model is 180cm. He wears size M. =>
Bob is 6'2", Chest 38", Waist 31". =>
Ava is 175cm and wears size 8. Mia is 168cm and wears size 16. => Ava 175 - - - 8; Mia 168 - - - 16
Ava is 175cm and wears a size 8 and Mia is 168cm and wears a size 16 => Ava 175 - - - 8; Mia 168 - - - 16
Model is 175cm and wears an S. Curve model is 178cm and wears a 2X. => - 175 - - - S; - 178 - - - 2X
Model 1: 175cm, size 8\nModel 2: 180cm, size 18 => - 175 - - - 8; - 180 - - - 18
Ava wears size 8. Mia wears size 16. Ava is 175cm. Mia is 168cm. => Ava 175 - - - 8; Mia 168 - - - 16
Model is 175cm and wears size 8. Length 104cm, bust 98cm. => - 175 - - - 8
Model is 175cm and wears size 8. Bust 98cm, length 104cm. => - 175 - - - 8
Model is 175cm. Bust 98cm in a size 10. => - 175 - - - -
Model wears size 8\nBust: 98cm\nWaist: 80cm\nLength: 104cm => - - - - - 8
Model wears size 8. Garment measurements: bust 98cm, waist 80cm => - - - - - 8
Model wears size 8, which measures 98cm at the bust => - - - - - 8
Model is 175cm. Size 10: bust 98cm, waist 80cm. => - 175 - - - -
Model is 175cm. The dress has a 98cm bust. => - 175 - - - -
Model is 175cm tall. Waist 70cm (size 8) => - 175 - - - -
Bust 98cm, length 104cm, model is 175cm => - 175 - - - -
Model height: 175cm\nBust: 84cm\nWaist: 61cm\nLength: 104cm => - 175 84 61 - -
Model is 175cm. Length 104cm. She wears a size 8. => - 175 - - - 8
Model is wearing the regular length in size 8 => - - - - - 8
Measurements shown in size 10: bust 98cm, waist 80cm =>
Size 12 measures 100cm at the bust and 84cm at the waist. =>
Bust: 94cm Waist: 76cm Hips: 103cm =>
Shoulder to hem approx 145 cm (Size 12) =>
Ivy is 150cm long. =>
Fits heights 160-170cm, bust 88-92cm =>
This model is available in size 8 and has a 98cm bust =>
Model: XWSC61251. Height 185 cm. Width 60 cm. =>
Height: 180 cm\nWidth: 60 cm =>
I am 5'4" and wear a size 8 =>
Can be worn in 3 ways. Shown in navy. =>
"""


def stated(text):
    return [tuple(getattr(note, name) for name in FIELDS) for note in read_model_notes(text)]


@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample["text"][:30])
@pytest.mark.parametrize("layout", [str, lambda text: " ".join(text.split())], ids=["lines", "one line"])
def test_every_sample_note_is_read(sample, layout):
    expected = (None, *(sample[name] for name in FIELDS[1:]))
    assert stated(layout(sample["text"])) == ([pytest.approx(expected, abs=0.06)] if any(expected) else [])


@pytest.mark.parametrize("line", SPELLINGS.strip().splitlines())
def test_other_spellings_are_read(line):
    text, _, answer = line.partition(" =>")
    expected = []
    for model in filter(None, answer.split(";")):
        name, *lengths, size = (None if cell == "-" else cell.replace("_", " ") for cell in model.split())
        expected.append(pytest.approx((name, *(cm and float(cm) for cm in lengths), size), abs=0.06))
    assert stated(text.replace(r"\n", "\n")) == expected


@settings(max_examples=150, derandomize=True, deadline=None)
@given(
    inches=st.tuples(st.integers(60, 75), st.integers(30, 55), st.integers(23, 50), st.integers(32, 58)),
    unit=st.sampled_from(["cm", " cm", "CM", '"', "″", " in", " inches", "”"]),
    form=st.sampled_from(["{label}: {value}", "{label} {value}", "{value} {label}", "{label} - {value}"]),
    between=st.sampled_from([", ", "\n", " | ", "; ", " / ", ". ", " "]),
    order=st.permutations(range(3)),
)
def test_a_body_reads_the_same_in_any_unit_and_layout(inches, unit, form, between, order):
    metric = "cm" in unit.lower()
    height = f"{inches[0] * 2.54:.1f}{unit}" if metric else f"{inches[0] // 12}'{inches[0] % 12}\""
    values = [f"{value * 2.54:.1f}" if metric else str(value) for value in inches[1:]]
    parts = [form.format(label=("Bust", "Waist", "Hips")[at], value=values[at] + unit) for at in order]
    text = between.join([f"Model height {height}", *parts])
    assert stated(text) == [pytest.approx((None, *(value * 2.54 for value in inches), None), abs=0.06)]


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("Linen midi. Ava is 175cm and wears a size 8. Hand wash.", "Linen midi. Hand wash."),
        ("Boat neck\nModel info\nHeight: 177 cm\nBust: 84 cm\nLined", "Boat neck\nLined"),
        ("Soft jersey, model wears size 8", "Soft jersey"),
        ("Model is 175cm. Length 104cm.", "Length 104cm."),
        (
            "Linen wrap dress, pictured in size 10, with pockets, a V neck and a tiered hem.",
            "Linen wrap dress, with pockets, a V neck and a tiered hem.",
        ),
        ("Linen dress shown in size 10 with deep pockets.", "Linen dress with deep pockets."),
        ("Silk slip (model wears size 8) cut on the bias.", "Silk slip cut on the bias."),
        ("Lined. Our model, Priya, is 163cm, and usually a size 16.\nHand wash.", "Lined.\nHand wash."),
        ("Aus Leinen. Unser Model trägt Größe 36. Handwäsche.", "Aus Leinen. Handwäsche."),
        ("Cotton.\xa0\ufeffMia is 9 years old and 5’1” tall. Lined.", "Cotton. Lined."),
        (
            "Our best-selling model, in linen.\n\nBust 98cm.",
            "Our best-selling model, in linen.\n\nBust 98cm.",
        ),
    ],
)
def test_stripping_leaves_only_the_garment(text, left):
    assert strip_model_notes(text) == left


@pytest.mark.parametrize("filler", [" ", "size 10, ", "\n", "bust 84 "])
def test_a_note_is_read_beside_a_long_run_of_anything(filler):
    # At this length, a reader that took quadratic time would not finish.
    text = f"Linen. Ava is 175cm{filler * (200_000 // len(filler))}."

    assert read_model_notes(text)[0].height_cm == 175
    assert "Ava" not in strip_model_notes(text)


@pytest.mark.parametrize(
    ("text", "models"),
    [
        ("Worn by Mia, who is 170cm and a size 14, in size L.", [(170, "L")]),
        ("Our 5'10\" model wears a size small", [(177.8, "S")]),
        ("Ons model is 174 cm lang en draagt een maat S.", [(174, "S")]),
        ("El modelo mide 175 cm y lleva la talla S.", [(175, "S")]),
        ("El modelo mide 1,88 m y lleva la talla L.", []),
        ("Il modello è alto 187 cm e indossa la taglia 50.", []),
    ],
)
def test_a_note_gives_a_woman_s_height_and_the_size_that_she_is_shown_in(text, models):
    assert [(note.height_cm, note.size) for note in read_model_notes(text)] == models


def test_a_note_is_read_above_lines_that_start_with_a_size():
    assert [note.height_cm for note in read_model_notes("Model is 175cm\nS: a 1, b 2\nS: a 1, b 2")] == [175]
