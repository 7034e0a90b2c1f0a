- id: drive-litter
  name: drive-litter
  description: Refuse a commit that adds litter, or a name that Windows cannot check out
  entry: drive-litter scan --project . --staged
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-commit, pre-merge-commit, manual]
  minimum_pre_commit_version: 3.2.0
- id: drive-litter-tracked
  name: drive-litter (whole repository)
  description: Report all litter in the repository, committed or not; for CI, where nothing is staged
  entry: drive-litter scan --project . --tracked
  language: node
  pass_filenames: false
  always_run: true
  stages: [pre-commit, manual]
  minimum_pre_commit_version: 3.2.0
