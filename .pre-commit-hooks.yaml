- id: msls
  name: msls
  description: Find faults in MindSpore code.
  entry: msls --check
  language: python
  types_or: [python, jupyter]
  # One process shares its work between the files, and starts its own workers.
  require_serial: true
  minimum_pre_commit_version: "2.9.2"
