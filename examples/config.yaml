# Copy this to ~/.config/sieve/config.yaml, with client.p12 beside it. A setting is a flag without its dashes.
# Relative paths start in this file's folder. See docs/nightly.md.

# For send, get and ls, whatever the remote:
keys: client.p12
retries: 5
exclude: ["*.tmp", ".git/"]

remotes:
  archive:                      # sieve send reports/ archive:
    url: sieve://archive.example.org:7483/reports
    bwlimit: 20M
  letters:                      # sieve send outbox/ letters:2031/
    url: sieve://archive.example.org:7483/letters
    marked: true                # what is outside <$S> and <$E> may travel clear
    compress: true

# For sieve serve DIR, which reads nothing else in this file:
serve:
  keys: server.p12
  per-client: true
  allow-get: true               # for get and ls
  on-exists: version
  audit-log: audit.jsonl
