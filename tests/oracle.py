"""Brute force, in exact fractions, straight from the definitions. Shares no code with sqlminer."""

from collections import Counter
from fractions import Fraction
from itertools import combinations
from math import comb, log, prod


def exact(number):
    return Fraction(str(number))


def subsets(items, most=None):
    items = sorted(items)
    for size in range(1, min(len(items), most or len(items)) + 1):
        yield from combinations(items, size)


def counts(baskets, max_size=None):
    """Every itemset that occurs."""
    return Counter(itemset for basket in baskets for itemset in subsets(set(basket), max_size))


def count(baskets, itemset):
    return sum(set(itemset) <= set(basket) for basket in baskets)


def frequent(baskets, min_support=0, min_count=1, max_size=None):
    return {
        itemset: n
        for itemset, n in counts(baskets, max_size).items()
        if n >= min_count and Fraction(n, len(baskets)) >= exact(min_support)
    }


def top(occurring, score, k, baskets=None):
    """The itemsets of a run with --top k, given the count and the score of all that occur."""
    ranked = sorted(
        (score[x] for x, n in occurring.items() if len(x) > 1 and n > 1 and score[x] > 0),
        reverse=True,
    )
    if len(ranked) < k:
        return {x: n for x, n in occurring.items() if n > 1}
    cut = ranked[k - 1]
    if sum(value >= cut for value in ranked) > 10 * k:
        higher = [value for value in ranked if value > cut]
        constants = {x[0] for x, n in occurring.items() if len(x) == 1 and n == baskets}
        if constants and not higher:
            return top({x: n for x, n in occurring.items() if constants.isdisjoint(x)}, score, k)
        if not higher:
            return {x: n for x, n in occurring.items() if score[x] > cut}
        cut = higher[-1]
    return {x: n for x, n in occurring.items() if score[x] >= cut}


def splits(itemset, max_consequent=1):
    if len(itemset) > 1:
        for consequent in subsets(itemset, min(max_consequent, len(itemset) - 1)):
            yield tuple(item for item in itemset if item not in consequent), consequent


def rules(itemsets, baskets_of, min_confidence=0, min_lift=0, max_consequent=1):
    """(antecedent, consequent): the four counts, among the baskets that the itemset is judged in."""
    found = {}
    for itemset in itemsets:
        baskets = baskets_of(itemset)
        for antecedent, consequent in splits(itemset, max_consequent):
            both, a, c = (count(baskets, x) for x in (itemset, antecedent, consequent))
            confidence, lift = Fraction(both, a), Fraction(both * len(baskets), a * c)
            if confidence >= exact(min_confidence) and lift >= exact(min_lift):
                found[antecedent, consequent] = both, a, c, len(baskets)
    return found


class Lifespans:
    """`timed` is a list of (time, basket); `shelf` maps items to (first, last)."""

    def __init__(self, timed, shelf=None):
        shelf = shelf or {}

        def on_sale(item, time):
            return item not in shelf or shelf[item][0] <= time <= shelf[item][1]

        self.timed = [(time, {i for i in basket if on_sale(i, time)}) for time, basket in timed]
        self.spans = {}
        for time, basket in sorted(self.timed, key=lambda row: row[0]):
            for item in basket:
                self.spans[item] = shelf.get(item) or (self.spans.get(item, [time])[0], time)

    def window(self, itemset):
        firsts, lasts = zip(*(self.spans[item] for item in itemset), strict=True)
        return max(firsts), min(lasts)

    def baskets(self, itemset):
        first, last = self.window(itemset)
        return [basket for time, basket in self.timed if first <= time <= last]

    def eligible(self, min_duration, obsolete_before=None):
        """The count and the support of every itemset that lasts long enough."""
        found = {}
        for itemset, n in counts(basket for _, basket in self.timed).items():
            first, last = self.window(itemset)
            if last - first + 1 >= min_duration and last >= (obsolete_before or last):
                found[itemset] = n
        return found, {x: Fraction(n, len(self.baskets(x))) for x, n in found.items()}


WEIGHTINGS = {
    "mean": lambda weights: sum(weights) / len(weights),
    "max": max,
    "sum": sum,
    "itw": lambda weights: prod(weights) / sum(weights),
}


def item_weighted(baskets, weights, weighting):
    """The weighted support of every itemset that occurs."""
    if weighting == "warm":
        means = [WEIGHTINGS["mean"]([exact(weights[i]) for i in set(b)] or [0]) for b in baskets]
        return basket_weighted(baskets, means)
    return {
        x: WEIGHTINGS[weighting]([exact(weights[i]) for i in x]) * Fraction(n, len(baskets))
        for x, n in counts(baskets).items()
    }


def share(baskets, weights, holds):
    total = sum(map(exact, weights))
    held = sum(exact(w) for basket, w in zip(baskets, weights, strict=True) if holds(set(basket)))
    return held / total if total else Fraction(0)


def basket_weighted(baskets, weights):
    return {x: share(baskets, weights, set(x).issubset) for x in counts(baskets)}


def with_ancestors(baskets, tree):
    """`tree` has rows (item, category, department). The wider baskets, and a test for itemsets."""
    paths = [[row[0], *(f"level{at}={v}" for at, v in enumerate(row) if at and v)] for row in tree]
    wider = [
        {*basket, *(v for path in paths if path[0] in basket for v in path)} for basket in baskets
    ]
    return wider, lambda itemset: all(len({*itemset} & {*path}) < 2 for path in paths)


def negative_rules(baskets, weights, min_support, min_confidence, min_chi_square, min_interest):
    supports = {
        x: s for x, s in basket_weighted(baskets, weights).items() if s >= exact(min_support)
    }
    found, n = {}, len(baskets)
    for x, a in supports.items():
        for y, b in supports.items():
            if len(y) > 1 or y[0] in x:
                continue
            p = share(baskets, weights, set(x + y).issubset)
            ra, rb, rp = (Fraction(count(baskets, z), n) for z in (x, y, x + y))
            if p == a * b or 1 in (ra, rb) or abs(p - a * b) < exact(min_interest):
                continue
            chi_square = n * (rp - ra * rb) ** 2 / (ra * (1 - ra) * rb * (1 - rb))
            forms = {"a=>!b": (a - p, a), "!a=>b": (b - p, 1 - a)}
            for form, (held, covered) in (
                forms if p < a * b else {"!a=>!b": (1 - a - b + p, 1 - a)}
            ).items():
                passes = held >= exact(min_support) and held >= exact(min_confidence) * covered
                if passes and chi_square >= exact(min_chi_square):
                    found[form, x, y] = held, held / covered, chi_square
    return found


def complex_rules(direct, alpha, norm, least=0):
    """From {(item, partner): confidence}: the partial, the complete and the complex rules."""
    partial = {
        (i, k, j): first * second
        for (i, k), first in direct.items()
        for (via, j), second in direct.items()
        if via == k and j != i
    }
    paths = Counter((i, j) for i, _, j in partial)
    sums = {pair: sum(c for (i, _, j), c in partial.items() if (i, j) == pair) for pair in paths}
    complete = {p: sums[p] / (paths[p] if norm == "mean" else max(paths.values())) for p in paths}
    complete = {pair: c for pair, c in complete.items() if c >= exact(least)}
    alpha = exact(alpha)
    both = {
        p: alpha * direct.get(p, 0) + (1 - alpha) * complete.get(p, 0) for p in {*direct, *complete}
    }
    return partial, complete, both


def unextended(itemsets, same_count):
    """The closed itemsets, or the maximal ones."""
    return {
        x: n
        for x, n in itemsets.items()
        if not any(set(x) < set(y) and (m == n or not same_count) for y, m in itemsets.items())
    }


def redundant(all_rules):
    confidence = {rule: Fraction(both, in_a) for rule, (both, in_a, *_) in all_rules.items()}
    return {
        (a, c)
        for a, c in confidence
        if any(confidence.get((b, c), 0) >= confidence[a, c] for b in subsets(a) if b != a)
    }


def improvements(all_rules):
    confidence = {rule: Fraction(both, in_a) for rule, (both, in_a, *_) in all_rules.items()}
    return {
        (a, c): own - max((confidence.get((b, c), 0) for b in subsets(a) if b != a), default=0)
        for (a, c), own in confidence.items()
    }


def fisher(both, a, c, n):
    return Fraction(
        sum(comb(a, k) * comb(n - a, c - k) for k in range(both, min(a, c) + 1)), comb(n, c)
    )


def strata_of(baskets, keys):
    strata = {}
    for basket, key in zip(map(set, baskets), keys, strict=True):
        if len(basket) > 1:
            strata.setdefault(((len(basket) - 1).bit_length(), key), []).append(basket)
    return list(strata.values())


def expected_of(strata, one, other):
    return sum(Fraction(count(s, one) * count(s, other), len(s)) for s in strata)


def surprise(seen, expected):
    return (seen and seen * log(seen / expected)) - (seen - expected)


def by_score(sound):
    """(*items, count, expected, score), by rank."""
    by_excess = sorted(sound, key=lambda items: (sound[items][1] - sound[items][0], items))
    scores = {
        items: (seen - expected)
        / prod([other for other in by_excess if item in other].index(items) + 1 for item in items)
        for items, (seen, expected) in sound.items()
    }
    return [(*x, *sound[x], scores[x]) for x in sorted(sound, key=lambda x: (-scores[x], x))]


def findings(
    baskets, months, floor, min_confidence, significance=0.05, differ=None, customers=None
):
    """(item, partner, count, expected, score), by rank."""
    strata, found = strata_of(baskets, months), frequent(baskets, min_count=floor, max_size=2)
    pairs, sound = [itemset for itemset in found if len(itemset) == 2], {}
    tested = comb(len(found) - len(pairs), 2)
    for a, b in pairs:
        seen, expected = found[a, b], expected_of(strata, [a], [b])
        share = len(trips(baskets, customers, (a, b))) / seen if customers else 1
        item, partner = (a, b) if found[a,] <= found[b,] else (b, a)
        passes = Fraction(seen, found[item,]) >= exact(min_confidence) and (
            not differ or differ(a, b)
        )
        stands_out = seen > expected and share * surprise(seen, expected) >= log(
            tested / significance
        )
        if passes and stands_out:
            sound[item, partner] = seen, expected
    return by_score(sound)


def strongest(baskets, found):
    """Each item's partners, the strongest first, with the finding's excess."""
    partners = {}
    for a, b, seen, expected, _ in found:
        squared = (seen - expected) ** 2 / (count(baskets, [a]) * count(baskets, [b]))
        for item, partner in ((a, b), (b, a)):
            partners.setdefault(item, []).append((-squared, partner, seen - expected))
    return {item: [row[1:] for row in sorted(rows)] for item, rows in partners.items()}


def families(baskets, found):
    """(sorted members, most common member, excess), by rank."""
    links = {item: partners[0] for item, partners in strongest(baskets, found).items()}
    family = {item: frozenset([item]) for item in links}
    for item, (partner, _) in links.items():
        family |= dict.fromkeys(joined := family[item] | family[partner], joined)
    rows = [
        (
            sorted(some),
            min(some, key=lambda i: (-count(baskets, [i]), i)),
            sum(links[i][1] for i in some),
        )
        for some in set(family.values())
    ]
    return sorted(rows, key=lambda row: (-row[2], row[0]))


def bundles(baskets, months, found, floor, significance=0.05, customers=None):
    """(*items, count, expected, score), by rank."""
    partners, strata, sound = strongest(baskets, found), strata_of(baskets, months), {}
    tested = comb(len(frequent(baskets, min_count=floor, max_size=1)), 3)
    for item, near in partners.items():
        for (a, _), (b, _) in combinations(near[:10], 2):
            triple = tuple(sorted((item, a, b)))
            if b not in dict(partners[a]) or (seen := count(baskets, triple)) < floor:
                continue
            expected = max(expected_of(strata, set(triple) - {one}, [one]) for one in triple)
            share = len(trips(baskets, customers, triple)) / seen if customers else 1
            if seen > expected and share * surprise(seen, expected) >= log(tested / significance):
                sound[triple] = seen, expected
    return by_score(sound)


def substitutes(baskets, customers, quarters, significance=0.05):
    """(item, partner, count, expected, customers), by rank."""
    items = sorted(item for (item,) in frequent(baskets, min_count=20, max_size=1))
    known = [at for at, customer in enumerate(customers) if customer is not None]
    baskets, keys = [baskets[at] for at in known], [(customers[at], quarters[at]) for at in known]
    strata, found = strata_of(baskets, keys), []
    buyers = {i: {c for b, (c, _) in zip(baskets, keys, strict=True) if i in b} for i in items}
    for a, b in combinations(items, 2):
        seen, expected = count(baskets, (a, b)), expected_of(strata, [a], [b])
        both = len(buyers[a] & buyers[b])
        bound = log(comb(len(items), 2) / significance)
        if seen <= expected / 2 and surprise(seen, expected) >= bound and both >= 5:
            found.append((a, b, seen, expected, both))
    return sorted(found, key=lambda row: (-round(surprise(*row[2:4]), 9), row[:2]))


def trips(baskets, customers, items):
    """Each customer's baskets that hold the items. One without a customer is its own."""
    found = {}
    for at, (basket, customer) in enumerate(zip(baskets, customers, strict=True)):
        if set(items) <= set(basket):
            found.setdefault(("own", at) if customer is None else customer, []).append(basket)
    return list(found.values())


def scatter(baskets, customers, antecedent, consequent, p):
    return sum(
        (count(theirs, consequent) - p * len(theirs)) ** 2
        for theirs in trips(baskets, customers, antecedent)
    )


def verdict(x, m, y, n, comparisons, significance=0.05, effect=1):
    if not (m and n):
        return "unseen"
    p = Fraction(x + y, m + n)
    cells = [(x, m * p), (m - x, m * (1 - p)), (y, n * p), (n - y, n * (1 - p))]
    if sum(o * log(o / e) for o, e in cells if o) / effect < log(2 * comparisons / significance):
        return "steady"
    return "stronger" if Fraction(y, n) > Fraction(x, m) else "weaker"


def next_rules(baskets, customers, times, within, min_count):
    """(item, later item): count, occasions, expected."""
    known = [
        (set(b), c, t) for b, c, t in zip(baskets, customers, times, strict=True) if c is not None
    ]
    eligible = [
        (
            basket,
            customer,
            {i for b, c, t in known if c == customer and time < t <= time + within for i in b},
        )
        for basket, customer, time in known
        if time + within <= max(times)
    ]
    found = Counter((a, b) for basket, _, future in eligible for a in basket for b in future)

    def habit(customer, item):
        futures = [future for _, c, future in eligible if c == customer]
        return Fraction(sum(item in future for future in futures), len(futures))

    return {
        (a, b): (
            n,
            len(having := [c for basket, c, _ in eligible if a in basket]),
            sum(habit(c, b) for c in having),
        )
        for (a, b), n in found.items()
        if n >= min_count
    }
