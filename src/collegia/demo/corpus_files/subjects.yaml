# A synthetic field of research on ageing. The first phrase of a subject is its label.
subjects:
  - discipline: Neurology
    phrases: [Alzheimer dementia, amyloid plaques, tau tangles, hippocampal atrophy, cognitive decline,
      episodic memory, cerebrospinal biomarkers, amyloid imaging, cortical atrophy, memory impairment,
      cognitive reserve, vascular dementia]
  - discipline: Bone Health
    phrases: [bone density, hip fracture, postmenopausal osteoporosis, vertebral fracture, bone turnover,
      bisphosphonate therapy, calcium supplements, trabecular bone, femoral neck, fracture healing,
      osteoclast resorption, skeletal fragility]
  - discipline: Movement Science
    phrases: [gait speed, recurrent falls, postural balance, muscle strength, resistance exercise,
      grip strength, stride variability, walking aids, muscle wasting, balance training,
      treadmill walking, postural sway]
  - discipline: Cell Biology
    phrases: [cellular senescence, telomere shortening, oxidative stress, mitochondrial mutations,
      senescent fibroblasts, telomerase activity, DNA repair, oxidative damage, stem cells,
      mitochondrial respiration, protein aggregation, autophagy pathways]
  - discipline: Cardiology
    phrases: [heart failure, arterial stiffness, systolic hypertension, atrial fibrillation,
      blood pressure, aortic stenosis, coronary bypass, cardiac output, ventricular hypertrophy,
      valve replacement, myocardial infarction, coronary stents]
  - discipline: Nursing
    phrases: [nursing homes, family caregivers, caregiver burden, palliative care, respite care,
      hospice admission, nursing staff, advance directives, home visits, residential care,
      staff shortages, bereaved relatives]
  - discipline: Economics
    phrases: [pension reform, early retirement, labour supply, household savings, retirement income,
      pension funds, annuity markets, older workers, income inequality, wealth transfers,
      payroll taxes, labour markets]
  - discipline: Nutrition
    phrases: [caloric restriction, Mediterranean diet, dietary fibre, gut microbiota, insulin sensitivity,
      appetite loss, glucose metabolism, intermittent fasting, dietary patterns, fatty acids,
      abdominal obesity, meal timing]
  - discipline: Sleep Medicine
    phrases: [sleep quality, circadian rhythms, chronic insomnia, melatonin secretion, sleep apnoea,
      daytime napping, bright light, nocturnal awakenings, wrist actigraphy, circadian clock,
      daytime sleepiness, restless legs]
  - discipline: Immunology
    phrases: [influenza vaccination, immune response, antibody titres, thymic involution,
      inflammatory cytokines, pneumococcal vaccine, naive lymphocytes, cytomegalovirus infection,
      vaccine adjuvants, innate immunity, herpes zoster, booster doses]
  - discipline: Sensory Science
    phrases: [hearing loss, macular degeneration, cochlear implants, visual acuity, cataract surgery,
      speech perception, retinal pigment, auditory thresholds, contrast vision, hearing screening,
      glaucoma progression, cochlear synapses]
  - discipline: Pharmacy
    phrases: [drug interactions, inappropriate prescribing, medication adherence, anticholinergic drugs,
      pharmacist review, renal clearance, adverse reactions, medication errors, warfarin dosing,
      benzodiazepine withdrawal, prescribing criteria, hospital discharge]
titles:
  - "{0} and {1} in {people}"
  - "{0}, {1} and {2}"
  - "{0} after {1}: {design}"
  - "From {0} to {1}: {design}"
  - "The role of {0} in {1} and {2}"
  - "{0} with and without {1} among {people}"
  - "{0} as a predictor of {1} and {2}"
  - "Effects of {0} on {1}"
sentences:
  - "Little is known about how {0} relates to {1} in {people}."
  - "We examined {0} and {1} in {design}."
  - "We measured {0}, {1} and {2} at baseline and again after two years."
  - "Changes in {0} were associated with {1}, but not with {2}."
  - "The link between {0} and {1} was strongest among {people}."
  - "Earlier work on {0} has overlooked {1}."
  - "These findings suggest that {0} may explain differences in {1}."
  - "Both {0} and {1} varied with {2}."
people: [older adults, centenarians, older women, older men, rural elders, twins, octogenarians]
designs: [a cohort study, a randomised trial, a pilot study, a national survey, a systematic review]
