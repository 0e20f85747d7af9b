import pickle

import numpy as np
import pandas as pd
import pytest
from mock_llm import vector_of
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import homogeneity_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

import conspect

SUBJECTS = np.repeat([0, 1, 2], 30)


def embed_words(texts):
    return [vector_of(text) for text in texts]


@pytest.mark.parametrize("options", [{}, {"embedding_model": "lexical"}, {"embeddings": embed_words}])
def test_predict_agrees_with_fit_before_and_after_a_pickle(options, texts):
    model = conspect.ThemeModel(**options)
    labels = model.fit_predict([*texts, None])
    assert labels[-1] == -1 and labels.max() == len(model.theme_names_) - 1 > 0
    assert np.array_equal(model.predict([*texts, None]), labels)
    assert np.array_equal(pickle.loads(pickle.dumps(model)).predict(pd.Series([*texts, None])), labels)


def test_a_pickle_holds_no_record(texts):
    model = conspect.ThemeModel().fit([*texts, "The soup was cold at table 4711 on Friday"])
    assert b"table 4711" not in pickle.dumps(model)


def test_it_ends_a_pipeline_or_feeds_one(texts):
    first = FunctionTransformer(lambda frame: frame["review"].str.lower())
    labels = make_pipeline(first, conspect.ThemeModel()).fit_predict(pd.DataFrame({"review": texts}))
    assert homogeneity_score(SUBJECTS, labels) > 0.95
    assert (
        cross_val_score(make_pipeline(conspect.ThemeModel(), LogisticRegression()), texts, SUBJECTS, cv=2).min() > 0.8
    )


def test_parameters_clone_and_misuse_is_named(texts):
    model = clone(conspect.ThemeModel(embedding_model="lexical").set_params(themes=4))
    with pytest.raises(NotFittedError):
        model.predict(texts)
    with pytest.raises(conspect.InputError, match="one column of texts"):
        model.fit(np.ones((5, 3)))
    assert len(model.fit(texts).get_feature_names_out()) == 4
