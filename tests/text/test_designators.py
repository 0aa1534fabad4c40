"""Letters, numbers and signs that are part of a name are preserved in words, phrases and labels."""

import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array

from collegia.communities.labels import PaperPhrases
from collegia.text.vocabulary import encode_listed_words
from collegia.topics.summaries import label_topics
from tests.text.test_text import find_phrases, make_column, tokenize_texts

NAMES = {
    "hepatitis B and hepatitis C": "hepatitis-b hepatitis-c",
    "vitamin A, vitamin D, vitamin-E": "vitamin-a vitamin-d vitamin-e",
    "type 1 or type 2 diabetes (type II)": "type-1 type-2 diabetes type-ii",
    "IL-6, IL–10, anti-IL-1β, IL 17": "il-6 il-10 anti il-1β il-17",
    "T cells, B-cell, receptor T cells": "t-cells b-cell receptor t-cells",
    "COVID-19, SARS-CoV-2, H1N1, p53": "covid-19 sars-cov-2 h1n1 p53",
    "5G, 3-D, 16S rRNA, 5-HT": "5g 3d 16s rrna 5-ht",
    "C/C++, C#, C++-based, C++11": "c++ c# c++ c++",
    "CD4+CD25+ T cells, Ca2+": "cd4+ cd25+ t-cells ca2+",
    "X-ray, GPT-4, GPT-3.5, Industry 4.0": "x-ray gpt-4 gpt-3.5 industry-4.0",
    "TNF-α, β cells, protein kinase C": "tnf-α β-cells protein kinase-c",
    "apolipoprotein E-deficient, hepatitis B virus": "apolipoprotein-e deficient hepatitis-b virus",
}


@pytest.mark.parametrize("change_case", [str, str.lower, str.upper, str.title])
@pytest.mark.parametrize(("text", "expected"), NAMES.items())
def test_names_are_preserved_in_any_letter_case(text, expected, change_case):
    assert tokenize_texts(change_case(text)) == [expected.split()]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Figure 3, Table-2, page 41, pp. 12-19", "figure table page"),
        ("Terrence J. Smith and R. Martin B", "terrence smith martin"),
        ("matrix W, class k, n-dimensional, i-th, t-1, xt-1", "matrix class dimensional th xt"),
        ("protein 5 mg, protein 12%, virus e.g. mean+/-SD", "protein mg protein virus mean sd"),
        ("x+y i++ le-4 AFOSR-89-0506 SemEval-2019 once-a-day", "afosr semeval day"),
        ("les types d'erreurs, il y a", "types erreurs"),
    ],
)
def test_other_letters_and_numbers_are_dropped(text, expected):
    assert tokenize_texts(text) == [expected.split()]


def test_a_designator_does_not_cross_texts():
    expected = [["vitamin"], [], ["cells", "type-2"], ["mg"]]
    assert tokenize_texts("vitamin", "D T", "cells type 2", "mg") == expected


def test_a_rare_compound_counts_as_its_plain_word():
    texts = ["hepatitis B, hepatitis", "hepatitis B, hepatitis", "hepatitis E"]
    words = tokenize_texts(*texts, min_papers=2)
    assert words[1:] == [["hepatitis-b", "hepatitis"], ["hepatitis"]]


def test_extra_stop_words_apply_to_compounds():
    stop_words = ["covid", "IL-6", "cells"]
    assert tokenize_texts("COVID-19, IL-6, IL-10, T cells", stop_words=stop_words) == [["il-10"]]


def test_a_vocabulary_may_list_compounds_or_plain_words():
    words = encode_listed_words(make_column("IL-6, IL-10, hepatitis B"), ["IL-6", "hepatitis"])
    assert words.to_lists() == [["il-6", "hepatitis"]]


@pytest.mark.parametrize(
    "title", ["Hepatitis B", "Type 2 Diabetes", "T CELLS", "IL-6", "5G", "C++", "C#", "Vitamin D"]
)
def test_phrases_keep_names(title):
    assert find_phrases({"title": f"On {title}"})["phrase"].tolist() == [title.lower()]


def test_item_numbers_and_vague_compounds_are_not_phrases():
    assert find_phrases({"title": "1b: Large-Scale"}).empty


def test_a_community_name_contains_phrases_that_differ_in_a_designator():
    names = ["hepatitis b virus", "hepatitis c virus", "coral"]
    rows = pd.DataFrame({"paper_id": ["a", "a", "b"], "phrase": names, "weight": 1})
    paper_phrases = PaperPhrases.from_frame(rows, pd.Index(["a", "b"]))
    assert paper_phrases.find_distinctive_phrases(csr_array([[1.0, 0.0]])) == [names[:2]]


def test_a_topic_label_uses_the_phrase_of_a_compound():
    counts, vocabulary = np.array([[9.0], [5.0]]), ["type-2", "diabetes"]
    phrases = ["type 2 diabetes"]
    assert label_topics(counts, vocabulary, csr_array([[1.0]]), phrases) == phrases
