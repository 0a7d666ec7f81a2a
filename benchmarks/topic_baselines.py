"""LDA and a unigram model, at the vocabulary and folds of the shipped model's cross-validation.

python benchmarks/topic_baselines.py work/corpus
"""

import argparse
from pathlib import Path

import numpy
from scipy.sparse import csr_matrix
from scipy.special import digamma, gammaln
from sklearn.decomposition import LatentDirichletAllocation

from spacy_covid_disinfo.text.bag_of_words import choose_vocabulary, count_words, word_ids
from spacy_covid_disinfo.training.cross_validation import summarize
from spacy_covid_disinfo.training.encoded import part_names, read_docs
from spacy_covid_disinfo.training.head_fitting import OFF_TOPIC_PART
from spacy_covid_disinfo.training.metrics import npmi, perplexity

N_WORDS = 2000
N_TOPICS = 50


def score_lda(
    train: numpy.ndarray, test: numpy.ndarray, reference: numpy.ndarray, n_topics: int
) -> dict:
    lda = LatentDirichletAllocation(n_topics, random_state=0).fit(csr_matrix(train))
    topics = lda.components_ / lda.components_.sum(axis=1, keepdims=True)
    # scikit-learn's own perplexity charges the test set for the topics' prior as well. This is
    # the bound with the topics fixed, as the neural models' is.
    prior = lda.doc_topic_prior_
    posterior = lda.transform(csr_matrix(test), normalize=False)
    log_shares = digamma(posterior) - digamma(posterior.sum(axis=1, keepdims=True))
    bound = (test * numpy.log(numpy.exp(log_shares) @ topics)).sum()
    bound += ((prior - posterior) * log_shares + gammaln(posterior) - gammaln(prior)).sum()
    bound += (gammaln(prior * n_topics) - gammaln(posterior.sum(axis=1))).sum()
    return {
        "perplexity": perplexity(-bound, test),
        "topic_npmi": npmi(numpy.argsort(-topics, axis=1)[:, :10], reference),
    }


def main(corpus: Path) -> None:
    def texts_of(*patterns: str) -> list[str]:
        names = (name for name in part_names(corpus, *patterns) if name != OFF_TOPIC_PART)
        return [doc.text for name in names for doc in read_docs(corpus / f"{name}.spacy")]

    common, reference = texts_of("train/*", "unlabelled"), texts_of("folds/*/test")
    all_debunks = texts_of("train/claims", "unlabelled")
    folds = []
    for name in part_names(corpus, "folds/*/test"):
        other_folds = texts_of(name.replace("/test", "/train"))
        train = common + other_folds
        vocabulary = choose_vocabulary(train, N_WORDS, drop_filler=True)
        train_counts, test, reference_counts, debunks, in_folds = (
            count_words([word_ids(text, vocabulary) for text in texts], len(vocabulary))
            for texts in (train, texts_of(name), reference, all_debunks, other_folds)
        )
        # The hardest unigram model to beat: no posts, and half of it from the folds' own kind.
        shares = sum(part.sum(axis=0) / part.sum() for part in (debunks + 1e-4, in_folds)) / 2
        unigram = {"debunk_unigram": perplexity(-(test @ numpy.log(shares)).sum(), test)}
        folds.append(score_lda(train_counts, test, reference_counts, N_TOPICS) | unigram)
    summary = summarize(folds)
    print({"mean": summary["mean"], "std": summary["std"]})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    main(parser.parse_args().corpus)
