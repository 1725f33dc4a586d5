"""The peer of the analyze job: what an analyst writes with gspread, pandas, MiniSom and sklearn.

It makes no report, stability check or saved model, so it does less than the job.
"""

import gspread
import numpy as np
import pandas as pd
import requests
from gspread.http_client import HTTPClient
from minisom import MiniSom
from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score

from sheets_adapter import GOOGLE


def segment(address: str, spreadsheet_id: str, token: str) -> None:
    class LocalClient(HTTPClient):
        def request(self, method, endpoint, *more, **named):
            return super().request(method, endpoint.replace(GOOGLE, address), *more, **named)

    session = requests.Session()
    session.headers["Authorization"] = f"Bearer {token}"
    book = gspread.Client(None, session=session, http_client=LocalClient).open_by_key(
        spreadsheet_id
    )
    header, *rows = book.sheet1.get_values(value_render_option="UNFORMATTED_VALUE")
    frame = pd.DataFrame(rows, columns=header).set_index(header[0])

    numbers = frame.select_dtypes("number")
    dummies = pd.get_dummies(frame.select_dtypes(exclude="number"), dtype=float)
    data = np.hstack([(numbers - numbers.mean()) / numbers.std(), dummies])

    side = int(np.sqrt(5 * np.sqrt(len(data))))  # MiniSom's own rule of thumb
    som = MiniSom(side, side, data.shape[1], sigma=side / 4, random_seed=0)
    som.pca_weights_init(data)
    som.train(data, 10_000, random_order=True)  # a tenth of one pass, which flatters its time
    winners = np.array([np.ravel_multi_index(som.winner(row), (side, side)) for row in data])

    codebook = som.get_weights().reshape(side * side, -1)
    choices = [KMeans(k, random_state=0).fit_predict(codebook) for k in range(2, 11)]
    best = max(choices, key=lambda labels: silhouette_score(codebook, labels))

    result = pd.DataFrame({"id": frame.index, "unit": winners, "segment": best[winners]})
    result["distance"] = np.linalg.norm(data - codebook[winners], axis=1).round(3)
    tab = book.add_worksheet(f"Segments {len(book.worksheets())}", len(result) + 1, 4)
    tab.update([list(result.columns), *result.values.tolist()])
