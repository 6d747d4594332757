"""Self-training, from the paper's section 3. Importing this imports torch."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
import torch
from torch.nn.functional import nll_loss, normalize
from torch.optim.sgd import sgd

from ..core.arrays import Floats, Ints
from ..core.parallel import MAX_THREADS, cores, map_ahead
from ..core.progress import Progress, within
from .guided import Epoch
from .inputs import Document
from .model import AttentiveModel, Trace
from .settings import Recipe

CONFIDENT_SHARE = 0.9  # of each cluster, that an epoch learns from
SETTLED = 0.025  # training ends once a smaller share of the documents moves
MIN_STEPS = 20  # a small corpus is gone through several times an epoch
BATCH_WORDS = 4096  # for a thread: on fewer, threads mostly wait for each other
STAGE = "Training"


def train(
    model: AttentiveModel,
    documents: Sequence[Document],
    votes: Floats | None,
    rng: np.random.Generator,
    progress: Progress,
) -> Iterator[tuple[Epoch, Floats]]:
    """Train in place, and yield a record and p_kj before training and after each epoch."""
    recipe, N = model.recipe, len(model.cc)
    velocity = [torch.zeros_like(theta) for theta in model.parameters()]
    parts = 2 * recipe.epochs + 1

    first = None if votes is None else votes.argmax(axis=1)
    p, d = read(model, documents, first, within(progress, STAGE, 0, parts))
    yield Epoch(None, tuple(np.bincount(p.argmax(axis=1), minlength=N).tolist()), None), p
    for epoch in range(recipe.epochs):
        belief = p if votes is None else (votes + p) / 2 if epoch else votes
        belief = belief * model.in_use.numpy()
        t_hat = belief.argmax(axis=1)
        chosen: Ints = np.arange(len(documents))
        if recipe.balanced:
            chosen = most_confident(belief, CONFIDENT_SHARE)
        if recipe.update == "documents":
            for j in np.unique(t_hat[chosen]):
                move_halfway(model, j, torch.from_numpy(d[chosen[t_hat[chosen] == j]]))

        losses, report = [], within(progress, STAGE, 2 * epoch + 1, parts)
        batches = training_batches(documents, chosen, recipe, rng)
        has_targets = recipe.balanced or votes is not None  # or else each batch names its own
        for done, batch in enumerate(batches):
            report(STAGE, done, len(batches))
            seen = [drop_words(documents[k], recipe.word_dropout, rng) for k in batch]
            fixed = torch.from_numpy(t_hat[batch]) if has_targets else None
            with torch_threads(1 + sum(len(doc.emb) for doc in seen) // BATCH_WORDS):
                losses.append(step(model, seen, fixed, velocity))

        before = p.argmax(axis=1)
        p, d = read(model, documents, None, within(progress, STAGE, 2 * epoch + 2, parts))
        moved = float(np.mean(p.argmax(axis=1) != before))
        sizes = tuple(np.bincount(p.argmax(axis=1), minlength=N).tolist())
        yield Epoch(float(np.mean(losses)), sizes, moved), p
        if moved < SETTLED and epoch:
            return


def step(
    model: AttentiveModel,
    batch: Sequence[Document],
    t_hat: torch.Tensor | None,
    velocity: list[torch.Tensor],
) -> float:
    """Take one step of SGD on the NLL. Without given targets, the batch supplies its own."""
    recipe, trace = model.recipe, model(batch)
    p_k = trace.p_kj
    t_hat = p_k.argmax(dim=1) if t_hat is None else t_hat
    L = len(batch) if recipe.balanced else max(1, len(batch) * recipe.L // recipe.B)
    surest = p_k.gather(1, t_hat[:, None])[:, 0].topk(L).indices
    NLL = nll_loss(p_k[surest].clamp_min(1e-30).log(), t_hat[surest])

    model.zero_grad()
    NLL.backward()
    if recipe.update == "words":
        model.cc.grad.zero_()
    if recipe.max_gradient:
        torch.nn.utils.clip_grad_norm_(model.parameters(), recipe.max_gradient)
    theta = list(model.parameters())
    with torch.no_grad():  # the function, since the class takes seconds to import a compiler
        sgd(
            theta,
            [parameter.grad for parameter in theta],
            velocity,
            lr=recipe.learning_rate,
            momentum=recipe.momentum,
            weight_decay=0,
            dampening=0,
            nesterov=False,
            maximize=False,
        )
    if recipe.update == "words":
        move_to_words(model, batch, trace, t_hat.numpy())
    return NLL.item()


def move_to_words(
    model: AttentiveModel, batch: Sequence[Document], trace: Trace, t_hat: Ints
) -> None:
    """Move centroids to the G most attended words of the W surest documents (update 2)."""
    W, G = model.recipe.W, model.recipe.G
    p, attention = trace.p_kj.detach().numpy(), word_attention(batch, trace)
    for j in np.unique(t_hat):
        members = np.flatnonzero(t_hat == j)
        surest = members[np.argsort(-p[members, j], kind="stable")[:W]]
        words = [batch[k].emb[np.argsort(-attention[k][:, j], kind="stable")[:G]] for k in surest]
        move_halfway(model, j, torch.from_numpy(np.concatenate(words)))


def move_halfway(model: AttentiveModel, j: int, vectors: torch.Tensor) -> None:
    """Average cc_j with the mean of the vectors, as directions."""
    target = normalize(normalize(vectors, dim=-1).mean(dim=0), dim=0)
    model.cc.data[j] = normalize(normalize(model.cc.data[j], dim=0) + target, dim=0)


def most_confident(p: Floats, share: float) -> Ints:
    """Return the surest documents of each cluster, so that no cluster can crowd out the others."""
    t_hat, chosen = p.argmax(axis=1), []
    for j in np.unique(t_hat):
        members = np.flatnonzero(t_hat == j)
        count = int(np.ceil(share * len(members)))
        chosen.append(members[np.argsort(-p[members, j], kind="stable")[:count]])
    return np.concatenate(chosen)


def training_batches(
    documents: Sequence[Document], chosen: Ints, recipe: Recipe, rng: np.random.Generator
) -> list[Ints]:
    """Return random batches. To save padding, a few at a time may be sorted by shape."""
    batches: list[Ints] = []
    while len(batches) < MIN_STEPS:
        for pool in np.array_split(rng.permutation(chosen), -(-len(chosen) // (4 * recipe.B))):
            if recipe.sorted_batches:
                pool = pool[np.argsort([documents[k].T.max() for k in pool], kind="stable")]
            batches += np.array_split(pool, -(-len(pool) // recipe.B))
    return [batches[i] for i in rng.permutation(len(batches))]


def drop_words(document: Document, rate: float, rng: np.random.Generator) -> Document:
    """Return the document without a random share of its words. One always stays."""
    if not rate:
        return document
    keep = rng.random(len(document.emb)) >= rate
    keep[rng.integers(len(keep))] = True
    T = np.add.reduceat(keep.astype(np.int64), np.cumsum(document.T) - document.T)
    return replace(document, emb=document.emb[keep], is_stop=document.is_stop[keep], T=T[T > 0])


def traces(model: AttentiveModel, documents: Sequence[Document]) -> Iterator[tuple[Ints, Trace]]:
    """Read in batches of like shape. A word costs 1, and a sentence 1 for each cluster."""
    order = np.lexsort(np.array([(d.T.max(), np.log2(len(d.T)) // 0.5) for d in documents]).T)
    cost = np.cumsum([len(documents[k].emb) + len(documents[k].T) * len(model.cc) for k in order])
    batches = np.split(order, np.flatnonzero(np.diff(cost // BATCH_WORDS)) + 1)

    def forward(batch: Ints) -> tuple[Ints, Trace]:
        with torch.no_grad():
            return batch, model([documents[k] for k in batch])

    with torch_threads(1):  # each core takes a batch
        yield from map_ahead(forward, batches, min(cores(), MAX_THREADS))


@contextmanager
def torch_threads(count: int) -> Iterator[None]:
    before = torch.get_num_threads()
    torch.set_num_threads(min(count, before))
    try:
        yield
    finally:
        torch.set_num_threads(before)


def read(
    model: AttentiveModel, documents: Sequence[Document], t_hat: Ints | None, progress: Progress
) -> tuple[Floats, Floats]:
    """Return p_kj, and each document's d_kj for its target, by default its likeliest cluster."""
    p = np.empty((len(documents), len(model.cc)), dtype=np.float32)
    d, done = np.empty((len(documents), model.cc.shape[1]), dtype=np.float32), 0
    for batch, trace in traces(model, documents):
        p[batch] = trace.p_kj.numpy()
        j = p[batch].argmax(axis=1) if t_hat is None else t_hat[batch]
        d[batch] = trace.d_kj.numpy()[np.arange(len(batch)), j]
        progress(STAGE, done := done + len(batch), len(documents))
    return p, d


def word_attention(batch: Sequence[Document], trace: Trace) -> list[Floats]:
    """Return each document's α_i · α_it, (words, N): a word's share of the whole document."""
    T = np.concatenate([document.T for document in batch])
    share = trace.alpha_it.detach().numpy() * np.repeat(trace.alpha_i.detach().numpy(), T, axis=0)
    return np.split(share, np.cumsum([len(document.emb) for document in batch])[:-1])
