// User-facing definitions of the measures, terms and methods.

import { getSummary } from "./chunks.js";
import { attachTooltip, html } from "./dom.js";
import { formatPercent, formatRate } from "./format.js";

const DEFINITIONS = {
  affinity:
    "How alike two researchers' papers are in their wording, from 0 (no telling word in common) to 1. They need not have met.",
  "affinity group":
    "Researchers who write about the same things, whether or not they write together.",
  betweenness:
    "How often a researcher lies on the shortest chain of affinities between two others. It is high for those who connect different subjects. It does not measure merit.",
  coherence:
    "Whether the topic's leading words really occur together in papers. Higher is better; compare it only with this report's other topics.",
  community:
    "People who write papers with each other more than with outsiders: usually a research group, a laboratory or a long collaboration.",
  coverage: "The share of the authors with a co-author whom the method puts in a community.",
  dormant: "A lineage that has no community in one or more periods, and resumes later with people from its core.",
  drift:
    "How far the topics of a community's papers moved since its last period: 0% is the same mixture, 100% none in common. With few papers, or only their titles, much of it is chance.",
  "eigenvector centrality":
    "High for a researcher who is close to others who are themselves close to many: someone in the mainstream of the field. It does not measure merit.",
  "F-measure":
    "How well an author stands for a community, from 0 to 1. It is high when most of their collaboration is inside it, and they make up much of its collaboration.",
  giant:
    "A community that takes in a large part of the field, because many teams overlap a little. It is no research group. A larger k breaks it up.",
  kernel: "The authors who are salient in both the earlier and the later community: its lasting core.",
  "key phrases": "Phrases that are much more common in these papers than in the rest of the corpus.",
  lineage:
    "One community followed from period to period. It passes only to a community that carries its core, and can be dormant for some periods.",
  link: "Two people are linked if they wrote at least one paper together.",
  match:
    "Two communities of consecutive periods that have enough people in common to count as the same group, or as parts of one.",
  modularity:
    "How much more of the collaboration stays within communities than chance would give, up to 1. Above about 0.3, the division is a clear one.",
  "one-paper team": "A community that is no more than the authors of a single paper.",
  "overlapping author": "Someone who belongs to several communities at once, and so joins them.",
  "q-value":
    "The share of events at least this strong that are expected to be noise. It comes from repeating the analysis with the papers' years shuffled, so that nothing changes over time. Lower is stronger.",
  regroup:
    "The communities' boundaries differ between the periods, but no more than they do when the papers' years are shuffled. It may be noise.",
  salient:
    "The members who best stand for a community: those whose F-measure is above the average.",
  get significant() {
    return `An event whose q-value is at most ${getSummary().fdr}. Up to about ${formatRate(getSummary().fdr)} of significant events are expected to be noise.`;
  },
  stability:
    "How closely the same community is found again when some of the papers are left out at random. Near 100%, it does not hang on a few papers.",
  strength:
    "How closely two people work together: the weight of their link in the co-authorship network, which grows with their joint papers. It is not a count: by default, a paper with n authors adds 1/(n − 1).",
  get support() {
    return `How often this match is found again when some of the papers are left out at random, allowing for coincidence. Under ${formatPercent(getSummary().well_supported)}, take it as a hint only. It does not say that anything changed: the q-value does.`;
  },
  topic:
    "A set of words that tend to occur together, learnt from the papers' text. Each author writes on a mixture of topics.",
  unit: "The institution or department that a researcher belongs to.",
};

/** Return `text` with the definition of `name` as its tooltip. */
export function renderTerm(name, text = name) {
  const button = html("button", { type: "button", class: "term", "aria-description": DEFINITIONS[name] }, text);
  return attachTooltip(button, () => DEFINITIONS[name]);
}

const parseCliqueSize = (method) => method.match(/^k(\d+)$/)?.[1];

export function formatMethod(method) {
  if (method === "infomap") return "Infomap";
  return parseCliqueSize(method) ? `Cliques, k = ${parseCliqueSize(method)}` : method;
}

export function describeMethod(method) {
  const k = parseCliqueSize(method);
  if (k) {
    return `Clique percolation finds tight circles: chains of teams of ${k} people who have all written with each other. Someone can be in several, or in none.`;
  }
  return method === "infomap"
    ? "Infomap puts everyone who has a co-author in one community, so that few collaborations cross between communities."
    : `These communities were found by the method “${method}” of the cdlib library.`;
}
