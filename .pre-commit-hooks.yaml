# Both hooks read the whole project: types are traced across modules, and half a migration does not run.
- id: a2a-migrate-scan
  name: a2a-migrate scan
  description: Fail while the project uses A2A 0.3.
  entry: a2a-migrate scan
  language: python
  pass_filenames: false

- id: a2a-migrate-apply
  name: a2a-migrate apply
  description: Rewrite A2A 0.3 usage for a2a-sdk 1.x.
  # Staged files count as uncommitted; pre-commit keeps their content in the index.
  entry: a2a-migrate apply --allow-dirty
  language: python
  pass_filenames: false
