"""The review rows of selected datasets, with a row for every variety."""

import pandas as pd

from colexis.lexicon import summary
from colexis.progress import log
from colexis.services.context import ProjectContext
from colexis.services.data import review_matches

_STATUS_ORDER = ("pending", "unmatched", "set aside", "edited", "matched")


def list_matches(context: ProjectContext, datasets: list[str]) -> pd.DataFrame:
    lexicon = context.lexicon
    names = lexicon.resolve_dataset_names(datasets)
    for _, subject, _, remark in summary.list_warnings(lexicon, names):
        log.warning("%s: %s", subject, remark)
    rows = review_matches(context, None, apply=False)
    rows = rows[rows["dataset"].isin(names)]
    listed = set(rows[["kind", "dataset", "name"]].itertuples(index=False, name=None))
    varieties = lexicon.varieties.explode("datasets").query("datasets in @names")
    language_rows = []
    for variety in varieties.itertuples():
        if (key := ("language", variety.datasets, variety.id)) not in listed:
            languoids = (
                lexicon.languages.find(variety.glottocode) if pd.notna(variety.glottocode) else []
            )
            match = f"{languoids[0].glottocode} ({languoids[0].name})" if languoids else ""
            status = "matched" if match else "unmatched"
            flag = variety.flag if pd.notna(variety.flag) else ""
            language_rows.append((*key, match, status, "", flag, float("nan")))
    rows = pd.DataFrame([*rows.itertuples(index=False), *language_rows], columns=rows.columns)
    order = pd.DataFrame(
        {"kind": rows["kind"] != "language", "status": rows["status"].map(_STATUS_ORDER.index)}
    )
    return rows.loc[order.sort_values(["kind", "status"]).index].reset_index(drop=True)
