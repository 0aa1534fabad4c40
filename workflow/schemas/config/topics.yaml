topics:
  description: The topic model, and the topics of authors, links and communities.
  properties:
    model:
      description: >-
        `author-topic` learns which of a paper's authors brings which topic. `lda` is tomotopy's
        latent Dirichlet allocation, with each paper's topics shared equally among its authors.
      enum: [author-topic, lda]
      default: author-topic
    count:
      description: >-
        The number of topics. `auto` grows with the amount of text, up to 100. Given a list, such as
        `[20, 50, 100]`, each is tried and the one with the lowest held-out perplexity is used.
      oneOf:
        - {const: auto}
        - {type: integer, minimum: 1, maximum: 2000}
        - type: array
          items: {type: integer, minimum: 1, maximum: 2000}
          minItems: 1
          maxItems: 50
          uniqueItems: true
      default: auto
    alpha:
      description: >-
        The prior weight of each topic for an author, from 0.000001 to 1000. A smaller one gives
        authors fewer topics. `auto` suits it to the amount of text that an author has.
      oneOf:
        - {const: auto}
        - {type: number, minimum: 0.000001, maximum: 1000}
      default: auto
    beta:
      description: >-
        The prior weight of each word in a topic, from 0.000001 to 1000. A smaller one gives topics
        fewer words.
      oneOf:
        - {const: auto}
        - {type: number, minimum: 0.000001, maximum: 1000}
      default: auto
    sweeps:
      description: >-
        How many times the sampler passes over the text. `auto` goes from 500 for a small corpus to
        200 for a very large one.
      oneOf:
        - {const: auto}
        - {type: integer, minimum: 1, maximum: 1000000}
      default: auto
    holdout:
      description: >-
        The share of words, up to 0.9, to keep from the model and measure its perplexity on. A list
        of counts is compared on this share, or on 0.1 if it is 0.
      type: number
      minimum: 0
      maximum: 0.9
      default: 0
    interests:
      description: >-
        An author's interests are their ten likeliest topics. `evidence` leaves out those with no
        evidence above the prior; `published` keeps all ten, as the NIPS study did.
      enum: [evidence, published]
      default: evidence
    per_period:
      description: >-
        Also fit a model to each named period's papers alone, and give the period's authors, links
        and communities their topics under it. Comparisons of periods keep to the corpus's model.
      type: boolean
      default: false
