"""Ranks rows from the most suspect, as cleanlab and TF-IDF do: `label-baselines.py ROWS EMBEDDINGS...`"""

import json
import sys

import numpy as np
from cleanlab.rank import get_label_quality_scores
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_predict
from sklearn.preprocessing import normalize

with open(sys.argv[1], encoding="utf-8") as lines:
    rows = [json.loads(line) for line in lines]
labels = np.unique([row["label"] for row in rows], return_inverse=True)[1]
parts = [np.fromfile(path, dtype=np.float32).reshape(len(rows), -1) for path in sys.argv[2:]]
embeddings = np.hstack([normalize(part - part.mean(axis=0)) for part in parts])
words = TfidfVectorizer(sublinear_tf=True).fit_transform([row["text"] for row in rows])

rankings = {}
for name, features, strengths in [("cleanlab", embeddings, [1, 10, 100]), ("TF-IDF", words, [10])]:
    for strength in strengths:
        model = LogisticRegression(C=strength, max_iter=500)
        probabilities = cross_val_predict(model, features, labels, cv=5, method="predict_proba")
        for method in ["self_confidence", "normalized_margin"]:
            quality = get_label_quality_scores(labels, probabilities, method=method)
            rankings.setdefault(name, []).append((np.argsort(quality) + 1).tolist())
json.dump(rankings, sys.stdout)
