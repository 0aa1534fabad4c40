# The settings of the paper on community topics in NIPS 1987-1999 (docs/nips.md):
#
#   collegia run nipstxt --config config/nips.yaml

# The published tables reproduce only without this paper.
exclude: [nips12/1057]

authors:
  resolve: false

text:
  min_papers: 5

graphs:
  counting: full

cliques:
  k: [3, 4, 5]
  rule: published

topics:
  count: 100
  alpha: 0.5
  beta: 0.1
  sweeps: 2000
  interests: published
