- id: volsync/source-not-found
  summary: A ReplicationSource names a claim, or a repository's Secret, that is not there.
  why: VolSync waits for both, and says so only in the status. No backup is made.
  effect: nothing is backed up
  help: use the name of an object in this namespace
  source: https://volsync.readthedocs.io/en/stable/usage/restic/index.html
  kinds: [ReplicationSource.volsync.backube]
  refers:
    - { at: spec.sourcePVC, to: PersistentVolumeClaim }
    - { at: [spec.restic.repository, spec.kopia.repository], to: Secret }
